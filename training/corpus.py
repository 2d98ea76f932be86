"""Corpus files to distinct sentences, each in one of the train, dev and test parts."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordweave.models.errors import InputError

PARTS = ("train", "dev", "test")
DEV_SHARE, TEST_SHARE = 0.02, 0.03
FEWEST_SENTENCES = 200
MOST_WORDS = 35


@dataclass(frozen=True)
class Corpus:
    train: list[str]
    dev: list[str]
    test: list[str]

    def summary(self) -> dict[str, Any]:
        """The sizes and a hash, for a manifest."""
        digest = hashlib.sha256()
        for part in PARTS:
            for sentence in getattr(self, part):
                digest.update(f"{sentence}\n".encode())
        return {"sha256": digest.hexdigest(), **{part: len(getattr(self, part)) for part in PARTS}}


def read_corpus(paths: Sequence[Path], seed: int) -> Corpus:
    """Read, drop repeats and over-long lines, and split.

    A sentence's part follows from the seed and its own letters. So copies that differ in case or punctuation are one
    sentence, and a sentence held out from one corpus is held out from every other that is split with the same seed.
    """
    from wordweave.training.reading import read_sentences

    corpus, seen = Corpus([], [], []), set()
    for path in paths:
        for line in read_sentences(path):
            words = unicodedata.normalize("NFC", line).replace("’", "'").split()
            sentence = " ".join(words)
            letters = re.sub(r"\W", "", sentence.casefold())
            key = int.from_bytes(hashlib.blake2b(f"{seed} {letters}".encode(), digest_size=8).digest())
            if letters and len(words) <= MOST_WORDS and key not in seen:
                seen.add(key)
                share = key / 2**64
                part = corpus.dev if share < DEV_SHARE else corpus.test if share > 1 - TEST_SHARE else corpus.train
                part.append(sentence)
    if len(seen) < FEWEST_SENTENCES or not (corpus.dev and corpus.test):
        raise InputError(
            f"The corpus is too small to split into train, dev and test parts: it has {len(seen)} distinct sentences "
            f"of at most {MOST_WORDS} words. Give one sentence a line: at least {FEWEST_SENTENCES}, and better thousands.",
            "corpus_too_small",
        )
    return corpus
