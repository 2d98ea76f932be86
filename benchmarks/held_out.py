"""Keyword sets drawn from sentences that no shipped model was trained on."""

import random
import re
from pathlib import Path

from wordweave.training.corpus import read_corpus
from wordweave.training.tagging import is_content, tag_sentences

_AUXILIARY = re.compile(r"am|is|are|was|were|be|been|being|has|have|had|do|does|did|not|so|very")


def keyword_sets(corpora: list[Path], counts: list[int], each: int, part: str = "test") -> list[tuple[list[str], str]]:
    """`each` (keywords, the sentence they came from) for every count. The keywords are content words, shuffled.

    Seed 0 is the shipped models' split, and a sentence's part depends on nothing but the seed and its own letters.
    Sentences with a name are left out, since the training mix varies names and so may hold a near copy.
    """
    rng = random.Random(0)
    sentences = [s for s in getattr(read_corpus(corpora, seed=0), part) if re.fullmatch(r"[A-Z][a-z ,']+[.!?]", s)]
    rng.shuffle(sentences)
    tagged = zip(sentences, tag_sentences(sentences), strict=True)
    sets = []
    for count in (count for count in counts for _ in range(each)):
        for sentence, words in tagged:
            content = {word.text.lower() for word in words if is_content(word.tag) and word.text.isalpha()}
            content = {word for word in content if not _AUXILIARY.fullmatch(word)}
            if len(content) >= count and not words[0].tag.startswith("NNP"):
                sets.append((rng.sample(sorted(content), count), sentence))
                break
    return sets
