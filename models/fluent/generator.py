"""`fluent`: prompt the adapted model with the keywords, and hold it to them with the shared search.

The settings were chosen on CommonGen dev's even rows and on the dev part of the everyday sentences.
"""

from functools import partial

from wordweave.models.fluent.loading import Adapted
from wordweave.models.fluent.prompt import write_prompt
from wordweave.models.generators.drafting import Attempt, Draft
from wordweave.models.generators.spelling import Spelling
from wordweave.models.generators.tracing import left_to_right
from wordweave.models.search.allocation import look_ahead
from wordweave.models.search.beam import Problem, beam_search
from wordweave.models.search.rules import Limits, Rightwards

BEAM = 8
KEYWORD_COST = 1.0  # nats
LENGTH_EXPONENT = 0.75  # at 1, sentences run on
ENOUGH_SENTENCES = 2
NOISE = {"focused": 0.0, "balanced": 0.3, "adventurous": 0.8}
FEW_KEYWORDS = 2


class Fluent:
    def __init__(self, adapted: Adapted) -> None:
        self.speller, self.model = adapted.speller, adapted.model

    def draft(self, attempt: Attempt) -> list[Draft]:
        request = attempt.request
        spelling = Spelling(self.speller, request)
        limits = attempt.limits(spelling, usual_extra=1, comma_penalty=0)
        has_freedom = len(request.keywords) <= FEW_KEYWORDS or attempt.number > 0
        variety = request.variety or ("balanced" if has_freedom else "focused")
        steered = has_freedom or variety != "focused" or request.min_words or request.max_words
        prompt = write_prompt(
            [spelling.as_read(index) for index in range(len(request.keywords))],
            inflect=request.inflect,
            ordered=request.ordered and len(request.keywords) > 1,
            words=_length_to_ask_for(attempt, limits, variety) if steered else None,
        )
        problem = Problem(
            Rightwards(spelling.alphabet, spelling.constraints(), limits),
            BEAM,
            partial(look_ahead, cost=KEYWORD_COST),
            NOISE[variety],
            attempt.rng,
            LENGTH_EXPONENT,
            ENOUGH_SENTENCES,
        )
        (finished,) = beam_search(self.model, self.model.start(self.speller.encode(prompt)), [problem])
        return [left_to_right(hypothesis, spelling) for hypothesis in finished]


def _length_to_ask_for(attempt: Attempt, limits: Limits, variety: str) -> int:
    """Left to itself, the model answers one keyword with "It is a garden." A length makes it say something."""
    request = attempt.request
    spread = (
        attempt.number % 4 if variety == "focused" else int(attempt.rng.integers(6 if variety == "adventurous" else 4))
    )
    return min(
        max(request.keyword_words + max(6, len(request.keywords) + 2) + spread, limits.min_words), limits.max_words
    )
