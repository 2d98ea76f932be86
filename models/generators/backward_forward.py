"""`bf-mle`: write leftwards from the keyword to the start, then rightwards to the end (Mou et al.; Liu et al.)."""

from dataclasses import replace

from wordweave.models.generators.drafting import Attempt, Draft
from wordweave.models.generators.lstm import Lstms
from wordweave.models.generators.spelling import Spelling
from wordweave.models.search.beam import Hypothesis, Problem
from wordweave.models.search.constraints import Constraints, Phrase, Tokens
from wordweave.models.search.rules import Leftwards, Limits, Rightwards

LEFT_HALVES = 6
RIGHT_BEAM = 3
# The sampling temperature of the left half and of the right half. At 0, that half is found by beam search.
TEMPERATURES = {"focused": (0.0, 0.0), "balanced": (0.7, 0.0), "adventurous": (0.9, 0.8)}


class BackwardForward:
    def __init__(self, models: Lstms) -> None:
        self.models = models

    def draft(self, attempt: Attempt) -> list[Draft]:
        spelling = Spelling(self.models.speller, attempt.request)
        limits = attempt.limits(spelling, usual_minimum=attempt.request.keyword_words + 4)
        return [Draft.of(hypothesis, spelling) for hypothesis in self.grow(spelling.phrases[0], limits, attempt)]

    def grow(self, phrases: list[Phrase], limits: Limits, attempt: Attempt) -> list[Hypothesis]:
        """Whole sentences around any one of a keyword's phrases, best first under the forward model."""
        left_temperature, right_temperature = TEMPERATURES[attempt.request.variety or "balanced"]
        alphabet = self.models.speller.alphabet
        problems = [
            Problem(
                Rightwards(alphabet, Constraints([], alphabet.joins), limits, prefix=left),
                width=1 if right_temperature else RIGHT_BEAM,
                noise=right_temperature,
                rng=attempt.rng,
            )
            for left in self._left_halves(phrases, limits, left_temperature, attempt)
        ]
        sentences = [hypothesis for finished in self.models.forward.search(problems) for hypothesis in finished]
        return sorted(sentences, key=problems[0].merit, reverse=True) if problems else []

    def _left_halves(self, phrases: list[Phrase], limits: Limits, temperature: float, attempt: Attempt) -> list[Tokens]:
        """Beginnings of sentences, each up to and including the keyword."""
        forms = [phrase for phrase in phrases if not phrase.opening]
        may_open = len(forms) < len(phrases)
        problems = []
        for index in range(max(LEFT_HALVES, len(forms)) if temperature else len(forms)):
            form = forms[index % len(forms)]
            least = sum(form.words) + (not may_open)
            rules = Leftwards(
                self.models.speller.alphabet,
                replace(limits, min_words=least, max_words=max(least, limits.max_words - 2 * (limits.max_words > 8))),
                prefix=form.tokens[::-1],
            )
            problems.append(Problem(rules, 1 if temperature else LEFT_HALVES, noise=temperature, rng=attempt.rng))
        halves = [hypothesis for finished in self.models.backward.search(problems) for hypothesis in finished]
        halves.sort(key=problems[0].merit, reverse=True)
        return list(dict.fromkeys(hypothesis.tokens[-2::-1] for hypothesis in halves))[:LEFT_HALVES]
