"""Stored votes to a report, or to the rows of `--votes`."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from wordweave.app.results.stored import StoredVotes
from wordweave.training.reading.votes import DETAILS_COLUMN, NEEDED, ON_REQUEST, VoteRow
from wordweave.training.reports.formats import render, render_votes
from wordweave.training.reports.report import Report
from wordweave.training.statistics import analyse
from wordweave.training.statistics.contrasts import with_sentences

VOTE_HEADER = ("study", *VoteRow._fields, DETAILS_COLUMN)
_ANALYSED = (*NEEDED, "pair_kind", "check_passed", "seconds", "exclusion")
_SENTENCES = ("item", "left", "right", "left_sentence", "right_sentence")


@dataclass(frozen=True)
class Selection:
    """A study's votes, and the raters (as exports name them) and systems to leave out."""

    votes: StoredVotes
    raters: Collection[str] = ()
    systems: Collection[str] = ()


def export(selections: Sequence[Selection], form: str, votes: bool, as_list: bool = False) -> Iterable[str]:
    if votes:
        return render_votes(VOTE_HEADER, (row for selection in selections for row in _vote_rows(selection)), form)
    return render([build_report(selection) for selection in selections], form, as_list)


def build_report(selection: Selection) -> Report:
    stored, details = selection.votes, selection.votes.details
    table = vote_table(stored)
    raters = [rater for rater in selection.raters if rater in table["rater"].cat.categories]  # some never voted
    results = analyse(table, exclude_raters=raters, exclude_systems=selection.systems, systems=details.systems)
    if results.contrasts:
        sentences = vote_table(stored, _SENTENCES, [contrast.item for contrast in results.contrasts])
        results = replace(results, contrasts=with_sentences(results.contrasts, sentences))
    return Report(stored.study.name, results, details.design, details.without(set(selection.systems)).identical)


def vote_table(stored: StoredVotes, columns: Sequence[str] = _ANALYSED, items: list[str] | None = None) -> pd.DataFrame:
    """Text becomes category codes batch by batch, so that a million votes never exist as strings at once."""
    numbers = {name: defaultdict(count().__next__, {None: -1}) for name in columns if name != "seconds"}
    parts: dict[str, list[np.ndarray]] = {name: [np.zeros(0, np.int32)] for name in columns}
    for batch in stored.batches(columns, items):
        for name, values in batch.items():
            coded = np.fromiter(map(numbers[name].__getitem__, values), np.int32) if name in numbers else None
            parts[name].append(np.array(values, float) if coded is None else coded)
    table: dict[str, Any] = {name: np.concatenate(arrays) for name, arrays in parts.items()}
    for name, labels in numbers.items():
        table[name] = pd.Categorical.from_codes(table[name], pd.Index(list(labels)[1:], dtype=object))
    return pd.DataFrame(table)


def _vote_rows(selection: Selection) -> Iterator[tuple[Any, ...]]:
    """Excluded raters' rows stay, with the reason. An excluded system's rows go."""
    name, dropped = selection.votes.study.name, set(selection.systems)
    details: str | None = json.dumps(selection.votes.details.without(dropped).to_dict(), separators=(",", ":"))
    for vote in selection.votes.rows():
        if vote.pair_kind == "compare" and (vote.left in dropped or vote.right in dropped):
            continue
        time = (
            None if vote.voted_at is None else datetime.fromtimestamp(vote.voted_at, UTC).isoformat("T", "microseconds")
        )
        exclusion = vote.exclusion or (ON_REQUEST if vote.rater in selection.raters else None)
        yield name, *vote[:-2], time, exclusion, details
        details = None
