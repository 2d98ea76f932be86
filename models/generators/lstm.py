"""A bundle as the searches need it: its networks as step models, and its lexicon as a speller."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import regex
import torch

from wordweave.models.bundle import Bundle, Lexicon
from wordweave.models.generators.spelling import starts_with_vowel
from wordweave.models.inflection import tags_of
from wordweave.models.manifest import Manifest
from wordweave.models.network import LanguageModel, State
from wordweave.models.offensive import OFFENSIVE
from wordweave.models.search.alphabet import Alphabet, Kind
from wordweave.models.search.beam import Hypothesis, Problem, beam_search
from wordweave.models.search.constraints import Tokens
from wordweave.models.vocabulary import START, UNKNOWN

_TAG_BY_SHAPE = (
    (r"[\d$€£][\d.,:]*", "CD"),
    (r"\P{Ll}.*", "NNP"),
    (r".+ly", "RB"),
    (r".+ing", "VBG"),
    (r".+ed", "VBD"),
    (r".+[^su]s", "NNS"),
)


class LstmStepModel:
    def __init__(self, network: LanguageModel) -> None:
        self.network = network

    def search(self, problems: Sequence[Problem]) -> list[list[Hypothesis]]:
        return beam_search(self, self.network.initial_state(len(problems)), problems)

    @torch.inference_mode()
    def step(self, state: State, tokens: Sequence[int]) -> tuple[np.ndarray, State]:
        features, state = self.network.advance(self.network.embed(torch.tensor(tokens)), state)
        return self.network.log_probabilities(features).numpy(), state

    def reorder(self, state: State, rows: Sequence[int]) -> State:
        index = torch.tensor(rows)
        hidden, cell = (tuple(layer[index] for layer in layers) for layers in state[:2])
        return State(hidden, cell, state.query[index], state.keys[index], state.values[index])

    @torch.inference_mode()
    def scores(self, sentences: Sequence[Tokens]) -> list[float]:
        """The mean log-probability a token of whole sequences, each with its end token."""
        width = max(map(len, sentences))
        totals = self.network(torch.tensor([[START, *tokens, *[-1] * (width - len(tokens))] for tokens in sentences]))
        return [total / len(tokens) for total, tokens in zip(totals.sum(dim=1).tolist(), sentences, strict=True)]


class LexiconSpeller:
    """A word that the vocabulary lacks is played by its nearest FastText neighbour with the same part of speech."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, vocabulary = lexicon, lexicon.vocabulary
        self.cased_openings = False
        self.by_character = vocabulary.unit == "character"
        self.alphabet = Alphabet(vocabulary.pieces, OFFENSIVE.search, *((12, 8) if self.by_character else (2, 2)))
        self.vectors = lexicon.vectors.table(vocabulary.pieces)
        self._words = (
            list(lexicon.tags) if self.by_character else [piece[1:] for piece in vocabulary.pieces if piece[:1] == " "]
        )
        self._words = [word for word in self._words if word.isalnum() and not OFFENSIVE.search(word)]
        self._word_vectors = lexicon.vectors.table(self._words)
        self._word_tags = np.array([self.tag(word) for word in self._words])
        self._word_vowels = np.array([starts_with_vowel(word) for word in self._words])

    def exact(self, word: str) -> Tokens | None:
        vocabulary = self.lexicon.vocabulary
        if self.by_character:
            pieces = [" ", *word]
        else:
            pieces = (
                [f" {word[:-2]}", "'s"] if word.endswith("'s") and f" {word}" not in vocabulary.ids else [f" {word}"]
            )
        tokens = tuple(vocabulary.encode(pieces))
        return None if UNKNOWN in tokens or self.alphabet.kinds[tokens[-1]] is Kind.OTHER else tokens

    def stand_ins(self, word: str) -> Iterator[Tokens]:
        bare = regex.sub(r"^\p{P}+|\p{P}+$", "", word.replace("’", "'")) or word
        yield from filter(None, map(self.exact, (bare, bare.lower(), bare.capitalize())))
        fit = self._word_vectors @ self.lexicon.vectors[bare]
        fit += 2 * (self._word_tags == self.tag(bare)) + (self._word_vowels == starts_with_vowel(bare))
        if not self.lexicon.vectors.knows(
            bare
        ):  # Its vector is only a guess from its letters, so prefer a common word.
            fit -= np.linspace(0, 1, len(fit))
        yield from filter(None, (self.exact(self._words[index]) for index in np.argsort(-fit)))

    def tag(self, word: str) -> str:
        """The corpus's commonest tag for the word, else the dictionary's, else one that its shape suggests."""
        if tag := self.lexicon.tags.get(word):
            return tag
        tags = tags_of(word) or [tag for shape, tag in _TAG_BY_SHAPE if regex.fullmatch(shape, word)]
        return min(tags, key=lambda tag: tag != "NN", default="NN")


class Lstms:
    """A loaded backward/forward bundle, which all of its generators share."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        bundle = Bundle.load(folder, manifest)
        self.speller = LexiconSpeller(bundle.lexicon)
        self.backward, self.forward = LstmStepModel(bundle.backward), LstmStepModel(bundle.forward)
