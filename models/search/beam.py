"""Beam search for several problems in one batch. Each keeps its own rules, beam and random state."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from wordweave.models.search.constraints import Progress, Tokens
from wordweave.models.search.step import State, StepModel
from wordweave.models.vocabulary import END, START

# Vocabularies put frequent tokens first, so the best few of these rule out nearly all the rest without a sort.
COMMON_TOKENS = 512


class Hypothesis(NamedTuple):
    tokens: Tokens
    log_probability: float  # the model's own, forced tokens included
    priority: float  # the same, less the rules' penalties
    luck: float  # the sum of the noise that it has drawn
    words: int
    progress: Progress
    row: int  # its parent's place in the batch
    steps: tuple[float, ...] = ()  # each token's log-probability

    @property
    def score(self) -> float:
        return self.log_probability / len(self.tokens)


class Rules(Protocol):
    """What may be written. `wordweave.models.search.rules` has ours."""

    start: Progress

    def choices(self, hypothesis: Hypothesis) -> tuple[np.ndarray | None, Sequence[int]]:
        """A mask of the tokens that may be chosen freely, and tokens to try whatever their odds."""

    def extend(self, hypothesis: Hypothesis, token: int, wanted: bool) -> tuple[float, int, Progress] | None:
        """The token's penalty, and the word count and progress after it; or None if it leads to no allowed sentence."""


Allocation = Callable[[list[Hypothesis], int], list[Hypothesis]]  # (candidates best first, width) -> the next beam


def best_first(candidates: list[Hypothesis], width: int) -> list[Hypothesis]:
    return candidates[:width]


@dataclass
class Problem:
    """With a width of 1, `noise` is the temperature of top-k sampling (by the Gumbel-max trick)."""

    rules: Rules
    width: int
    allocate: Allocation = best_first
    noise: float = 0.0
    rng: np.random.Generator | None = None
    length_exponent: float = 1.0
    enough: int | None = None  # finished hypotheses after which the search may stop; by default, the width
    spare_choices: int = 0  # free tokens to try beyond the width, for when some of the best leave their row's beam

    def merit(self, hypothesis: Hypothesis) -> float:
        """What finished sentences are ranked by. The raw total would favour fragments."""
        return hypothesis.priority / len(hypothesis.tokens) ** self.length_exponent

    @property
    def choices_a_row(self) -> int:
        return max(self.width + self.spare_choices, 30 if self.width == 1 and self.noise else 6)


def beam_search(model: StepModel[State], state: State, problems: Sequence[Problem]) -> list[list[Hypothesis]]:
    """Each problem's finished hypotheses, best first. `state` has one row a problem."""
    beams = [[Hypothesis((), 0.0, 0.0, 0.0, 0, problem.rules.start, row)] for row, problem in enumerate(problems)]
    finished: list[list[Hypothesis]] = [[] for _ in problems]
    while live := [hypothesis for beam in beams for hypothesis in beam]:
        state = model.reorder(state, [hypothesis.row for hypothesis in live])
        log_probabilities, state = model.step(state, [h.tokens[-1] if h.tokens else START for h in live])
        rows = iter(enumerate(log_probabilities))
        for index, problem in enumerate(problems):
            candidates = [child for parent in beams[index] for child in _children(problem, parent, *next(rows))]
            beams[index] = _next_beam(problem, candidates, finished[index])
    return [sorted(done, key=problem.merit, reverse=True) for problem, done in zip(problems, finished, strict=True)]


def _children(problem: Problem, parent: Hypothesis, row: int, log_probabilities: np.ndarray) -> Iterable[Hypothesis]:
    mask, wanted = problem.rules.choices(parent)
    free = [] if mask is None else top_tokens(log_probabilities, mask, problem.choices_a_row)
    tokens = list(dict.fromkeys([*wanted, *free]))
    noise = (
        problem.rng.gumbel(0, problem.noise, len(tokens)) if problem.rng and problem.noise else np.zeros(len(tokens))
    )
    for token, value, luck in zip(tokens, log_probabilities[tokens].tolist(), noise.tolist(), strict=True):
        if outcome := problem.rules.extend(parent, token, token in wanted):
            penalty, words, progress = outcome
            total, priority = parent.log_probability + value, parent.priority + value - penalty
            steps = (*parent.steps, value)
            yield Hypothesis((*parent.tokens, token), total, priority, parent.luck + luck, words, progress, row, steps)


def top_tokens(values: np.ndarray, allowed: np.ndarray, count: int) -> list[int]:
    """The `count` allowed tokens with the largest values, largest first."""
    common = values[:COMMON_TOKENS][allowed[:COMMON_TOKENS]]
    floor = np.partition(common, -count)[-count] if len(common) >= count else -np.inf
    tokens = np.flatnonzero((values >= floor) & allowed)
    return tokens[np.argsort(-values[tokens], kind="stable")[:count]].tolist()


def _next_beam(problem: Problem, candidates: list[Hypothesis], finished: list[Hypothesis]) -> list[Hypothesis]:
    candidates.sort(key=lambda hypothesis: -hypothesis.priority - hypothesis.luck)
    beam = problem.allocate(candidates, problem.width)
    finished += [hypothesis for hypothesis in beam if hypothesis.tokens[-1] == END]
    beam = [hypothesis for hypothesis in beam if hypothesis.tokens[-1] != END]
    if beam and len(finished) >= (problem.enough or problem.width):
        return beam if max(map(problem.merit, beam)) > max(map(problem.merit, finished)) else []
    return beam
