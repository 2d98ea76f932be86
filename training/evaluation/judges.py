"""Perplexity under a model that no generator uses."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from wordweave.models.errors import UnavailableError

DISCOUNT = 0.75
MOST_SENTENCES = 200_000  # that the trigram model learns from
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:'\w+)?|\S")


def tokenize(sentence: str) -> list[str]:
    """Lower-case words, marks and Chinese characters."""
    return _TOKEN.findall(sentence.lower())


class Judge(Protocol):
    def score(self, sentence: str) -> tuple[float, int]:
        """The sentence's log-probability, and the number of tokens that it covers."""


def perplexity(judge: Judge, sentences: Sequence[str]) -> float:
    totals, counts = zip(*map(judge.score, sentences), strict=True)
    return math.exp(-sum(totals) / sum(counts))


class Trigrams:
    """Interpolated Kneser-Ney. It needs no download and suits any language, but sees only three words at a time."""

    def __init__(self, sentences: Sequence[str]) -> None:
        counts: Counter[tuple[str, ...]] = Counter()
        for sentence in sentences[:: 1 + len(sentences) // (MOST_SENTENCES + 1)]:
            counts.update(_trigrams(sentence))
        # Shortest first: the counts, and for each context their sum and their number.
        self._orders: list[tuple[Counter, Counter, Counter]] = []
        for _ in range(3):
            totals: Counter[tuple[str, ...]] = Counter()
            for ngram, count in counts.items():
                totals[ngram[:-1]] += count
            self._orders.insert(0, (counts, totals, Counter(ngram[:-1] for ngram in counts)))
            counts = Counter(ngram[1:] for ngram in counts)  # a shorter n-gram counts the words that it has followed

    def probability(self, trigram: tuple[str, ...]) -> float:
        value = 1 / (len(self._orders[0][0]) + 1)  # every unseen word shares one place
        for length, (counts, totals, kinds) in enumerate(self._orders, 1):
            ngram = trigram[-length:]
            if total := totals[ngram[:-1]]:
                value = (max(counts[ngram] - DISCOUNT, 0) + DISCOUNT * kinds[ngram[:-1]] * value) / total
        return value

    def score(self, sentence: str) -> tuple[float, int]:
        trigrams = _trigrams(sentence)
        return sum(math.log(self.probability(trigram)) for trigram in trigrams), len(trigrams)


def _trigrams(sentence: str) -> list[tuple[str, ...]]:
    tokens = ["", "", *tokenize(sentence), " "]  # neither the start nor the end can be a token
    return list(zip(tokens, tokens[1:], tokens[2:], strict=False))


class Pretrained:
    """A causal language model from the model hub or a folder, such as openai-community/gpt2."""

    def __init__(self, name: str) -> None:
        try:
            from transformers import AutoModelForCausalLM, AutoTokenizer
        except ImportError:
            raise UnavailableError("A pretrained judge needs transformers: pip install transformers") from None
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model = AutoModelForCausalLM.from_pretrained(name, use_safetensors=True).requires_grad_(False)
        except (OSError, ValueError) as error:
            raise UnavailableError(f"The judge {name!r} cannot be loaded: {str(error).splitlines()[0]}") from None

    def score(self, sentence: str) -> tuple[float, int]:
        import torch

        tokens = self._tokenizer.encode(sentence, add_special_tokens=False)
        start = self._tokenizer.bos_token_id
        row = torch.tensor([[self._tokenizer.eos_token_id if start is None else start, *tokens]])
        return -self._model(row, labels=row).loss.item() * len(tokens), len(tokens)
