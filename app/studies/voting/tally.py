"""What assignment remembers about one rater, so that no step has to read their votes again."""

import json
from collections import Counter
from dataclasses import dataclass, field

from wordweave.app.studies.protocol import Protocol

VOTES_TO_JUDGE_SPEED = 5


@dataclass
class Tally:
    lean: dict[str, int] = field(default_factory=dict)  # by matchup: times shown a first, less times b first
    missed: list[int] = field(default_factory=list)  # pairs seen, but given to others when the lease ran out
    missed_steps: list[int] = field(default_factory=list)  # their steps: a vote sent again is refused again
    practised: int = 0
    practice_choice: str | None = None  # set while its feedback is on the screen
    checks: int = 0
    failed_checks: int = 0
    failed_attention: int = 0
    hasty: int = 0

    @classmethod
    def from_json(cls, stored: str) -> "Tally":
        return cls(**json.loads(stored))

    def to_json(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if value})

    def count_side(self, matchup: str, flipped: bool) -> None:
        if lean := self.lean.pop(matchup, 0) + (-1 if flipped else 1):
            self.lean[matchup] = lean

    def lean_by_system(self) -> Counter[str]:
        """For each system, times shown first less times shown second."""
        leans: Counter[str] = Counter()
        for matchup, lean in self.lean.items():
            a, b = matchup.split()
            leans[a] += lean
            leans[b] -= lean
        return leans

    def broken_rule(self, protocol: Protocol, votes: int) -> str | None:
        """Why the study's own rules exclude this rater, if they do."""
        if self.failed_checks > protocol.max_failed_checks:
            return f"failed {self.failed_checks} of {self.checks} checks"
        if votes >= VOTES_TO_JUDGE_SPEED and 2 * self.hasty > votes:
            return f"most votes took under {protocol.min_seconds:g} s"
        return None
