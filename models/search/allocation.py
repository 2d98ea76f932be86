"""Ways to spend a beam on hypotheses that have met different numbers of keywords."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain, zip_longest

from wordweave.models.search.beam import Hypothesis


def dynamic_allocation(candidates: list[Hypothesis], width: int) -> list[Hypothesis]:
    """Post and Vilar 2018: deal the places across banks of constraint tokens met, the most advanced bank first."""
    return _deal(candidates, lambda hypothesis: hypothesis.progress.tokens_needed)[:width]


def look_ahead(candidates: list[Hypothesis], width: int, cost: float, dealt: int) -> list[Hypothesis]:
    """Charge `cost` for each keyword still to be placed."""
    ranked = sorted(candidates, key=lambda h: cost * len(h.progress.unmet) - h.priority - h.luck)
    by_score = ranked[: width - dealt]
    covered = {len(hypothesis.progress.unmet) for hypothesis in by_score}
    rest = ranked[width - dealt :]
    furthest = min(covered, default=0)
    ahead = _deal([h for h in rest if len(h.progress.unmet) < furthest], lambda h: len(h.progress.unmet))[
        : min(dealt, 1)
    ]
    return by_score + ahead + [h for h in rest if h not in ahead][: dealt - len(ahead)]


def _deal(candidates: list[Hypothesis], bank_of: Callable[[Hypothesis], int]) -> list[Hypothesis]:
    """Each bank's best, then each bank's second best, and so on."""
    banks = defaultdict(list)
    for candidate in candidates:
        banks[bank_of(candidate)].append(candidate)
    return [hypothesis for hypothesis in chain(*zip_longest(*(banks[bank] for bank in sorted(banks)))) if hypothesis]
