"""Other people's files of votes, and our own export."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from wordweave.models.errors import InputError
from wordweave.training.reading.cells import header_key
from wordweave.training.reading.table import Required, Table

KINDS = ("compare", "gold", "attention", "practice")
MAX_SYSTEMS = 300
MAX_NAME_CHARACTERS = 200
ON_REQUEST = "excluded on request"
DETAILS_COLUMN = "study_details"

_SIDES = {
    **dict.fromkeys(("left", "a", "first", "modela", "systema"), "left"),
    **dict.fromkeys(("right", "b", "second", "modelb", "systemb"), "right"),
    **dict.fromkeys(("tie", "tied", "draw", "equal", "same", "both", "neither", "tie(bothbad)", "bothbad"), "tie"),
}
_BOOLEANS = {"": None, "true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class VoteRow(NamedTuple):
    """A row of `export-results --votes`. The first five columns are all that a file needs."""

    item: str
    rater: str
    left: str
    right: str
    winner: str
    left_sentence: str | None = None
    right_sentence: str | None = None
    pair_kind: str = "compare"
    check_passed: bool | None = None
    seconds: float | None = None
    voted_at: float | None = None
    exclusion: str | None = None


class BadRow(NamedTuple):
    line: int
    cause: str


NEEDED = VoteRow._fields[:5]


class Columns:
    """Which of a file's columns holds each of ours, from options such as `item=dataset+item`."""

    def __init__(self, options: Iterable[str] = ()) -> None:
        self.given: dict[str, str] = {}
        for option in options:
            ours, _, theirs = (part.strip() for part in option.partition("="))
            ours = ours.lower()
            if ours not in VoteRow._fields or not theirs.strip("+"):
                raise InputError(f"--column takes OURS=THEIRS, not {option!r}. Ours are {', '.join(VoteRow._fields)}.")
            if self.given.setdefault(ours, theirs) != theirs:
                raise InputError(f"--column names {ours} twice. To join two columns, write {ours}=first+second.")

    def required(self) -> Required:
        """A header with a plus in it counts, as well as the first of the headers that the plus would join."""
        wanted = {name: name for name in NEEDED} | self.given
        return [tuple(dict.fromkeys((theirs.split("+")[0], theirs))) for theirs in wanted.values()]

    def getter(self, table: Table, ours: str) -> Callable[[list[str]], str]:
        theirs = self.given.get(ours, ours)
        whole = table.find(theirs)
        if whole is not None:
            return lambda cells: cells[whole]
        if ours not in self.given:
            return lambda cells: ""
        parts = []
        for name in theirs.split("+"):
            if (position := table.find(name)) is None:
                raise table.error(f"no column is called {name}. The columns found are: {', '.join(table.headers)}.")
            parts.append(position)
        return lambda cells: _joined([cells[position] for position in parts])


class VoteReader:
    """Iterating gives each row as a vote or a `BadRow`, then raises if the file as a whole is ambiguous.

    `winner_means` is `side` or `system`, for files whose systems have names such as A and B.
    """

    def __init__(self, table: Table, columns: Columns, winner_means: str | None = None) -> None:
        self.systems: set[str] = set()
        self.details: list[tuple[int, str]] = []
        self._table = table
        self._getters = [columns.getter(table, name) for name in VoteRow._fields]
        self._details = table.find(DETAILS_COLUMN)
        self._means = winner_means or (None if self._details is None else "side")
        self._side_words: dict[str, int] = {}  # each winner that was read as a side, and its first line

    def __iter__(self) -> Iterator[VoteRow | BadRow]:
        for line, cells, problem in self._table.rows_and_problems():
            try:
                if problem:
                    raise ValueError(problem)
                if self._details is not None and cells[self._details]:
                    self.details.append((line, cells[self._details]))
                yield self._vote(line, [get(cells) for get in self._getters])
            except ValueError as error:
                yield BadRow(line, str(error))
            if len(self.systems) > MAX_SYSTEMS:
                cause = f"there are more than {MAX_SYSTEMS} systems. Do left and right name systems, not sentences?"
                raise self._table.error(cause, line)
        self._refuse_ambiguity()

    def _vote(self, line: int, cells: list[str]) -> VoteRow:
        item, rater, left, right, winner, left_text, right_text, kind, passed, seconds, time, exclusion = cells
        if not all(cells[:5]):
            raise ValueError(
                f"has no {' or '.join(name for name, cell in zip(NEEDED, cells, strict=False) if not cell)}"
            )
        if max(len(rater), len(left), len(right)) > MAX_NAME_CHARACTERS:
            raise ValueError(f"names a rater or system with more than {MAX_NAME_CHARACTERS} characters")
        kind = kind.lower() or "compare"
        if kind not in KINDS:
            raise ValueError(f"has the pair_kind {kind[:40]!r}, which is none of {', '.join(KINDS)}")
        if passed.lower() not in _BOOLEANS:
            raise ValueError(f"has the check_passed {passed[:40]!r}, which is neither true nor false")
        if kind == "compare" and left == right:
            raise ValueError(f"compares {left} with itself")
        vote = VoteRow(
            *(str(item), str(rater), str(left), str(right), self._winner(line, winner, left, right)),
            *(str(left_text) or None, str(right_text) or None, kind, _BOOLEANS[passed.lower()]),
            *(_seconds(seconds) if seconds else None, _time(time) if time else None, str(exclusion) or None),
        )
        if kind == "compare":
            self.systems.update(vote[2:4])
        return vote

    def _winner(self, line: int, winner: str, left: str, right: str) -> str:
        word = _word(winner)
        side = _SIDES.get(word)
        if self._means != "side" and (self._means == "system" or side is None):
            if winner in (left, right):
                return "left" if winner == left else "right"
            if (word == _word(left)) != (word == _word(right)):
                return "left" if word == _word(left) else "right"
        if side is None or (self._means == "system" and side != "tie"):
            expected = {"side": "left, right, tie, A or B", "system": f"{left}, {right} or tie"}
            choices = expected.get(self._means or "", f"left, right, tie, A, B, {left} or {right}")
            raise ValueError(f"has the winner {winner[:40]!r}, which is not {choices}")
        self._side_words.setdefault(word, line)
        return side

    def _refuse_ambiguity(self) -> None:
        for system in sorted(self.systems) if self._means is None else ():
            if (line := self._side_words.get(_word(system))) is not None:
                raise self._table.error(
                    f"the winner {system!r} could be a side or the system of that name. "
                    "Say which, with --winner-means side or --winner-means system.",
                    line,
                )


@lru_cache(maxsize=4096)
def _word(text: str) -> str:
    return header_key(unicodedata.normalize("NFKC", text).rstrip("."))


def _joined(parts: list[str]) -> str:
    """Different parts never join to the same text."""
    return "/".join(part.replace("\\", "\\\\").replace("/", "\\/") for part in parts) if any(parts) else ""


def _seconds(text: str) -> float | None:
    if text.lower() in ("na", "n/a", "nan", "null"):
        return None
    try:
        seconds = float(text.replace(",", ".", 1))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ValueError(f"has the seconds {text[:40]!r}, which is not a number from 0 up")
    return seconds


def _time(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
        if not 1970 <= moment.year < 3000:
            raise ValueError(text)
    except ValueError:
        raise ValueError(f"has the voted_at {text[:40]!r}; write times like 2026-03-01T14:30:00Z") from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
