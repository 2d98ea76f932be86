"""A report as headings, paragraphs, lists and tables of plain text, for the text formats to lay out."""

from collections.abc import Iterator
from typing import NamedTuple

from wordweave.training.reports import wording
from wordweave.training.reports.report import Report
from wordweave.training.statistics.records import Estimates


class Heading(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    text: str


class Bullets(NamedTuple):
    lines: list[str]


class Grid(NamedTuple):
    """A table whose first `names` columns are text, and the rest figures."""

    caption: str
    headers: list[str]
    rows: list[list[str]]
    names: int


Block = Heading | Paragraph | Bullets | Grid


def report_blocks(report: Report, with_methods: bool = True) -> Iterator[Block]:
    results = report.results
    yield Heading(f"{report.study}: {wording.size(results)}", level=1)
    yield from _estimates(results, "")
    if report.identical:
        rows = [[pair.a, pair.b, f"{pair.items:,}"] for pair in report.identical]
        yield Grid("Same sentence from both systems, not shown to raters", ["A", "B", "Items"], rows, 2)
    yield Heading("Overall")
    yield Bullets([f"{label}: {text}" for label, text in wording.overall(report)])
    if results.excluded_raters:
        rows = [[rater.rater, rater.reason, f"{rater.votes:,}"] for rater in results.excluded_raters]
        yield Grid("Excluded raters", ["Rater", "Reason", "Votes"], rows, 2)
    if results.with_excluded:
        yield Paragraph(wording.changed_verdicts(report))
        yield from _estimates(results.with_excluded, ", with excluded raters")
    if with_methods:
        yield Heading("Methods")
        yield Paragraph(wording.methods(report))
    yield Paragraph(report.signature)


def _estimates(estimates: Estimates, suffix: str) -> Iterator[Block]:
    if estimates.pairs:
        headers = ["A", "B", "A won", "Tied", "B won", "Margin", "95% interval", "p (Holm)"]
        yield Grid(f"Pairs of systems{suffix}", headers, _pair_rows(estimates), 2)
        if not suffix:
            yield Bullets([pair.verdict for pair in estimates.pairs])
    if estimates.systems:
        headers = ["System", "Won", "Tied", "Lost", "Best-worst", "Bradley-Terry", "95% interval"]
        yield Grid(f"Systems{suffix}", headers, _system_rows(estimates), 1)
    if estimates.notes and not suffix:
        yield Heading("Cautions")
        yield Bullets(estimates.notes)


def _pair_rows(estimates: Estimates) -> list[list[str]]:
    return [
        [
            pair.a,
            pair.b,
            *(f"{votes:,} ({wording.percent(votes / pair.votes)})" for votes in (pair.a_wins, pair.ties, pair.b_wins)),
            wording.signed(pair.margin),
            wording.margin_interval(pair.margin_ci),
            wording.p_value(pair.p_holm),
        ]
        for pair in estimates.pairs
    ]


def _system_rows(estimates: Estimates) -> list[list[str]]:
    return [
        [
            system.name,
            *(f"{votes:,}" for votes in (system.wins, system.ties, system.losses)),
            wording.signed(system.best_worst),
            wording.strength(system.bradley_terry),
            wording.strength_interval(system.bradley_terry_ci),
        ]
        for system in estimates.systems
    ]
