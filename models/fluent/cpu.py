"""T5 as a step model on the CPU, through ONNX Runtime. `graph.py` explains the shared cache."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from wordweave.models.fluent.config import T5Config, position_buckets

HIDDEN = -1e9  # an attention bias that hides a token


class State(NamedTuple):
    source: dict[str, np.ndarray]
    cache: list[np.ndarray]
    ancestors: np.ndarray  # (rows, steps): where in the cache each row's earlier tokens are


class CpuStepModel:
    def __init__(self, config: T5Config, folder: Path) -> None:
        self.config = config
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # no two steps have the same shapes
        options.add_session_config_entry("session.x64quantprecision", "1")  # or int8 sums saturate on CPUs without VNNI
        self._encoder, self._decoder = (
            onnxruntime.InferenceSession(folder / f"{name}.onnx", options, ["CPUExecutionProvider"])
            for name in ("encoder", "decoder")
        )
        self._embedding, self._encoder_positions, self._decoder_positions = (
            np.load(folder / f"{table}.npy", mmap_mode="r")
            for table in ("embedding", "encoder.positions", "decoder.positions")
        )

    def start(self, prompt: Sequence[int]) -> State:
        """The state of one row that has read the prompt."""
        heads, width = self.config.num_heads, self.config.d_kv
        bias = self._encoder_positions[position_buckets(self.config, len(prompt), decoder=False)].transpose(2, 0, 1)
        memories = self._encoder.run(None, {"x": self._embedding[None, prompt], "bias": bias[None].copy()})
        source = {
            f"source{place}": memory.reshape(1, -1, heads, width).transpose(0, 2, 1, 3).copy()
            for place, memory in enumerate(memories)
        }
        return State(source, [np.zeros((1, heads, 0, width), np.float32)] * len(source), np.zeros((1, 0), np.int64))

    def step(self, state: State, tokens: Sequence[int]) -> tuple[np.ndarray, State]:
        rows, cached = np.arange(len(tokens)), state.cache[0].shape[2]
        visible = np.column_stack([state.ancestors, cached + rows])
        bias = np.full((self.config.num_heads, len(rows), cached + len(rows)), HIDDEN, np.float32)
        buckets = position_buckets(self.config, visible.shape[1], decoder=True)[-1]
        bias[:, rows[:, None], visible] = self._decoder_positions[buckets].T[:, None]
        past = {f"past{place}": memory for place, memory in enumerate(state.cache)}
        inputs = {"x": self._embedding[None, tokens], "bias": bias[None], **state.source, **past}
        log_probabilities, *cache = self._decoder.run(None, inputs)
        return log_probabilities[0], State(state.source, cache, visible)

    def reorder(self, state: State, rows: Sequence[int]) -> State:
        return state._replace(ancestors=state.ancestors[list(rows)])


def _threads() -> int:
    """OMP_NUM_THREADS if it is set, as for torch. A step is bound by memory, so many threads add nothing."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(wanted) if wanted.isdigit() else min(cores, 8)
