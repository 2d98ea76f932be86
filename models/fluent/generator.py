"""`fluent`: prompt the adapted model with the keywords, and hold it to them with the shared search."""

from functools import partial

from wordweave.models.fluent.loading import Adapted
from wordweave.models.fluent.prompt import write_prompt
from wordweave.models.generators.drafting import Attempt, Draft
from wordweave.models.generators.spelling import Spelling
from wordweave.models.search.allocation import look_ahead
from wordweave.models.search.beam import Problem, beam_search
from wordweave.models.search.rules import Rightwards

BEAM = 8
KEYWORD_COST = 1.0
DEALT = 1
NOISE = {"focused": 0.0, "balanced": 0.3, "adventurous": 0.8}
HINT = None


class Fluent:
    def __init__(self, adapted: Adapted) -> None:
        self.speller, self.model = adapted.speller, adapted.model

    def draft(self, attempt: Attempt) -> list[Draft]:
        request = attempt.request
        spelling = Spelling(self.speller, request)
        limits = attempt.limits(spelling, usual_minimum=request.keyword_words + 3)
        keywords = [spelling.as_read(index) for index in range(len(request.keywords))]
        prompt = write_prompt(
            keywords,
            inflect=request.inflect,
            ordered=request.ordered and len(keywords) > 1,
            words=HINT and HINT(request),
        )
        rules = Rightwards(spelling.alphabet, spelling.constraints(), limits)
        allocate = partial(look_ahead, cost=KEYWORD_COST, dealt=DEALT)
        problem = Problem(rules, BEAM, allocate, NOISE[request.variety or "focused"], attempt.rng)
        (finished,) = beam_search(self.model, self.model.start(self.speller.encode(prompt)), [problem])
        return [Draft.of(hypothesis, spelling) for hypothesis in finished]
