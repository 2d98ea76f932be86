"""`dba`: beam search on the forward model, with dynamic beam allocation (Post and Vilar 2018)."""

from wordweave.models.generators.drafting import Attempt, Draft
from wordweave.models.generators.lstm import Lstms
from wordweave.models.generators.spelling import Spelling
from wordweave.models.search.allocation import dynamic_allocation
from wordweave.models.search.beam import Problem
from wordweave.models.search.rules import Rightwards

BEAM = 24
NOISE = {"focused": 0.0, "balanced": 0.3, "adventurous": 0.8}


class DynamicBeamAllocation:
    def __init__(self, models: Lstms) -> None:
        self.models = models

    def draft(self, attempt: Attempt) -> list[Draft]:
        request = attempt.request
        spelling = Spelling(self.models.speller, request)
        limits = attempt.limits(spelling, usual_minimum=request.keyword_words + 3)
        rules = Rightwards(spelling.alphabet, spelling.constraints(), limits)
        problem = Problem(rules, BEAM, dynamic_allocation, NOISE[request.variety or "balanced"], attempt.rng)
        return [Draft.of(hypothesis, spelling) for hypothesis in self.models.forward.search([problem])[0]]
