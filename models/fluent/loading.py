"""An adapter on its base model, loaded for the machine at hand."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from wordweave.models.fluent.base import base_folder
from wordweave.models.fluent.compiled import compile_adapter
from wordweave.models.fluent.config import T5Config
from wordweave.models.fluent.cpu import CpuStepModel
from wordweave.models.fluent.speller import T5Speller
from wordweave.models.search.step import StepModel


class PromptedStepModel(StepModel[Any], Protocol):
    def start(self, prompt: Sequence[int]) -> Any:
        """The state of one row that has read the prompt."""


class Adapted:
    def __init__(self, speller: T5Speller, model: PromptedStepModel) -> None:
        self.speller, self.model = speller, model

    @classmethod
    def load(cls, adapter: Path, data_dir: Path) -> "Adapted":
        base = base_folder(data_dir)
        config = T5Config.read(base)
        model = _on_gpu(base, adapter) or CpuStepModel(config, compile_adapter(adapter, data_dir))
        return cls(T5Speller(base, config.vocab_size), model)


def _on_gpu(base: Path, adapter: Path) -> PromptedStepModel | None:
    if not shutil.which("nvidia-smi"):  # Without a driver, spare the seconds and memory that importing torch takes.
        return None
    from wordweave.models.devices import best_device
    from wordweave.models.fluent.gpu import GpuStepModel

    device = best_device()
    return GpuStepModel(base, adapter, device) if device.type == "cuda" else None
