"""BLEU and Self-BLEU as in Texygen: the mean of NLTK's `sentence_bleu`, with uniform weights and smoothing method 1.

NLTK goes through every reference for each sample. All that it needs of them is each n-gram's largest count, or the
second largest where the largest is the sample's own, and their lengths.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence

Sentence = Sequence[Hashable]

ORDERS = (2, 3, 4)
SMOOTHING = 0.1  # matches that an order with none is given


def bleu(samples: Sequence[Sentence], references: Sequence[Sentence]) -> dict[int, float]:
    """BLEU-2, 3 and 4, with every reference a reference for every sample."""
    return References(references).mean(samples)


def self_bleu(samples: Sequence[Sentence]) -> dict[int, float]:
    """Each sample against all the others, its own copies among them. It needs two samples."""
    return References(samples).mean(samples, leave_out=True)


def ngrams(sentence: Sentence, order: int) -> Counter[tuple[Hashable, ...]]:
    return Counter(zip(*(sentence[start:] for start in range(order)), strict=False))


class References:
    def __init__(self, references: Sequence[Sentence]) -> None:
        self._lengths = Counter(map(len, references))
        self._largest: dict[tuple[Hashable, ...], tuple[int, int]] = {}
        for reference in references:
            for order in range(1, max(ORDERS) + 1):
                for ngram, count in ngrams(reference, order).items():
                    first, second = self._largest.get(ngram, (0, 0))
                    self._largest[ngram] = (count, first) if count > first else (first, max(count, second))

    def mean(self, samples: Sequence[Sentence], leave_out: bool = False) -> dict[int, float]:
        scores = [self._scores(sample, leave_out) for sample in samples]
        return {
            order: math.fsum(column) / len(samples)
            for order, column in zip(ORDERS, zip(*scores, strict=True), strict=True)
        }

    def _scores(self, sample: Sentence, leave_out: bool) -> list[float]:
        logs, length = [], len(sample)
        for order in range(1, max(ORDERS) + 1):
            matches = 0
            for ngram, count in ngrams(sample, order).items():
                first, second = self._largest.get(ngram, (0, 0))
                matches += min(count, second if leave_out and count == first else first)
            if not matches and order == 1:
                return [0.0] * len(ORDERS)
            logs.append(math.log((matches or SMOOTHING) / max(1, length - order + 1)))
        lengths = (other for other, count in self._lengths.items() if count > (leave_out and other == length))
        closest = min(lengths, key=lambda other: (abs(other - length), other))
        return [math.exp(min(0, 1 - closest / length) + sum(logs[:order]) / order) for order in ORDERS]
