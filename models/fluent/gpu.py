"""T5 as a step model through PyTorch, in half precision: the path for a CUDA GPU."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from wordweave.models.devices import has_fast_bfloat16
from wordweave.models.fluent.t5 import T5, Memory


class State(NamedTuple):
    source: list[Memory]  # one row, which every hypothesis shares
    padding: Tensor
    past: list[Memory] | None


class GpuStepModel:
    def __init__(self, base: Path, adapter: Path | None, device: torch.device) -> None:
        # T5 was trained in bfloat16 and overflows float16, so a GPU without bfloat16 gets float32.
        self.model = T5.load(base, adapter, device, torch.bfloat16 if has_fast_bfloat16(device) else torch.float32)
        self.device = device

    @torch.inference_mode()
    def start(self, prompt: Sequence[int]) -> State:
        return State(*self.model.encode(torch.tensor([prompt], device=self.device)), None)

    @torch.inference_mode()
    def step(self, state: State, tokens: Sequence[int]) -> tuple[np.ndarray, State]:
        logits, past = self.model.decode(torch.tensor(tokens, device=self.device)[:, None], *state)
        return logits[:, 0].log_softmax(-1, dtype=torch.float32).numpy(force=True), state._replace(past=past)

    def reorder(self, state: State, rows: Sequence[int]) -> State:
        index = torch.tensor(rows, device=self.device)
        return state._replace(past=state.past and [Memory(keys[index], values[index]) for keys, values in state.past])
