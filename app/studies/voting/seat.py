"""One rater's row, locked for a transaction. Everything that a rater does passes through this lock."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from wordweave.app.studies.voting.plan import Plan, plan_of
from wordweave.app.studies.voting.statements import run
from wordweave.app.studies.voting.tally import Tally

LOAD = """
    SELECT study.revision, rater.tally, study.id, study.state, study.frozen_at, rater.id, rater.platform_id,
           rater.outcome, rater.finished_at, rater.step, rater.pair_id, rater.flipped, rater.shown_at,
           rater.lease_ends, rater.votes
    FROM rater JOIN study ON study.id = rater.study_id
    WHERE rater.key = :key AND study.kind = 'paired' AND study.state <> 'building'"""
SAVE = """
    UPDATE rater SET outcome = :outcome, finished_at = :finished_at, step = :step, pair_id = :pair_id,
        flipped = :flipped, shown_at = :shown_at, lease_ends = :lease_ends, votes = :votes, tally = :tally,
        excluded_by_rule = :excluded_by_rule
    WHERE id = :id"""


@dataclass
class Seat:
    key: str
    plan: Plan
    tally: Tally
    study_id: int
    state: str
    frozen_at: float | None
    id: int
    platform_id: str | None
    outcome: str | None
    finished_at: float | None
    step: int
    pair_id: int | None
    flipped: bool
    shown_at: float
    lease_ends: float | None
    votes: int

    def __post_init__(self) -> None:
        self.flipped = bool(self.flipped)
        self._stored = self._columns()

    @classmethod
    def lock(cls, connection: Connection, key: str) -> "Seat | None":
        statement = LOAD if connection.dialect.name == "sqlite" else LOAD + " FOR UPDATE OF rater"
        for revision, tally, study_id, *columns in run(connection, statement, key=key):
            return cls(key, plan_of(study_id, revision), Tally.from_json(tally), study_id, *columns)
        return None

    def save(self, connection: Connection) -> None:
        if (columns := self._columns()) != self._stored:
            run(connection, SAVE, excluded_by_rule=self.tally.broken_rule(self.plan.protocol, self.votes), **columns)

    @property
    def kind(self) -> str | None:
        """The kind of the pair in hand."""
        if self.pair_id is None:
            return None
        return "practice" if self.pair_id in self.plan.practice else self.plan.checks.get(self.pair_id, "compare")

    def _columns(self) -> dict[str, Any]:
        names = ("id", "outcome", "finished_at", "step", "pair_id", "flipped", "shown_at", "lease_ends", "votes")
        return {name: getattr(self, name) for name in names} | {"tally": self.tally.to_json()}
