"""Stored votes to a report, or to the rows of `--votes`."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import pandas as pd
from pandas.api.types import union_categoricals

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
    raters = set(selection.raters).intersection(table["rater"].cat.categories)  # some never voted
    results = analyse(table, exclude_raters=raters, exclude_systems=selection.systems, systems=details.systems)
    if results.contrasts:
        sentences = vote_table(stored, _SENTENCES, [contrast.item for contrast in results.contrasts])
        results = replace(results, contrasts=with_sentences(results.contrasts, sentences))
    return Report(stored.study.name, results, details.design, details.without(set(selection.systems)).identical)


def vote_table(stored: StoredVotes, columns: Sequence[str] = _ANALYSED, items: list[str] | None = None) -> pd.DataFrame:
    """Text becomes categories batch by batch, so that a million votes never exist as strings at once."""
    parts: dict[str, list[pd.Series[Any]]] = {name: [_column(name, ())] for name in columns}
    for batch in stored.batches(columns, items):
        for name, values in batch.items():
            parts[name].append(_column(name, values))
    return pd.DataFrame(
        {
            name: pd.concat(series, ignore_index=True) if name == "seconds" else union_categoricals(series)
            for name, series in parts.items()
        }
    )


def _column(name: str, values: Sequence[Any]) -> "pd.Series[Any]":
    if name == "seconds":
        return pd.Series(values, dtype=float)
    codes, labels = pd.factorize(pd.Series(values, dtype=object).to_numpy())
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels, dtype=object)))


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
