"""A corpus as arrays of token ids, and the batches that the two directions train on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from wordweave.models.manifest import write_whole
from wordweave.models.vocabulary import END, START

FUNCTION_WORD, CONTENT_WORD, VERB = 1, 2, 3  # 0 marks a token where no word ends
# How likely a token is to be drawn as a split. Function words get a little, since a phrase can end in one.
SPLIT_WEIGHTS = np.array([1e-6, 0.2, 1.0, 1.0])
SPLITS_PER_SENTENCE = 2


@dataclass(frozen=True)
class Sentences:
    tokens: np.ndarray  # all sentences end to end
    roles: np.ndarray  # one a token
    ends: np.ndarray  # one a sentence

    @property
    def starts(self) -> np.ndarray:
        return np.concatenate([[0], self.ends[:-1]])

    def save(self, path: Path) -> None:
        write_whole(path, save(vars(self)))

    @classmethod
    def load(cls, path: Path) -> "Sentences":
        return cls(**load_file(path))

    def forward_batches(self, size: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Rows of `<start> w_1 ... w_m <end>`."""
        return self._batches(self.starts, self.ends - self.starts, 1, size, rng)

    def backward_batches(self, size: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Rows of `<start> w_s ... w_1 <end>`, for splits s drawn afresh on each call.

        Predicting w_s from `<start>` as well gives the backward model a keyword-free start.
        """
        starts = self.starts
        sentence = np.repeat(np.arange(len(starts)), self.ends - starts)
        draws = rng.exponential(size=len(sentence)) / SPLIT_WEIGHTS[self.roles]  # a weighted shuffle
        order = np.lexsort((draws, sentence))
        splits = order[np.arange(len(sentence)) - starts[sentence] < SPLITS_PER_SENTENCE]
        return self._batches(splits, splits - starts[sentence[splits]] + 1, -1, SPLITS_PER_SENTENCE * size, rng)

    def _batches(
        self, firsts: np.ndarray, lengths: np.ndarray, direction: int, size: int, rng: np.random.Generator
    ) -> list[np.ndarray]:
        """Batches of `size` rows, padded with -1.

        Rows of like length share a batch, but the edges are blurred: a batch whose rows all ended at the same step
        would pull the end token's probability hard one way.
        """
        order = np.argsort(lengths * rng.uniform(0.8, 1.25, len(lengths)))
        batches = []
        for rows in np.split(order, range(size, len(order), size)):
            steps, length = np.arange(lengths[rows].max() + 1), lengths[rows, None]
            body = self.tokens.take(firsts[rows, None] + direction * steps, mode="clip")
            body = np.where(steps < length, body, np.where(steps == length, END, -1))
            batches.append(np.pad(body, ((0, 0), (1, 0)), constant_values=START).astype(np.int32))
        return [batches[index] for index in rng.permutation(len(batches))]
