"""Files with one thing a line: corpora and keyword lists. Either may also come as a table."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from wordweave.training.reading.cells import Row, flaw, header_key, header_keys, keywords_of, tidy
from wordweave.training.reading.delimited import delimited_rows
from wordweave.training.reading.official import official_sentences
from wordweave.training.reading.records import json_cell, json_records
from wordweave.training.reading.source import Document, Source, open_document
from wordweave.training.reading.table import Table, find_table, first_rows, missing_columns, row_sources

SENTENCE_COLUMNS = ("sentence", "text", "sentences", "caption")
KEYWORD_COLUMNS = ("keywords", "keyword", "keyword 1")


class KeywordSet(NamedTuple):
    """`keywords` is typed text, or a list with one keyword a string. `parse_keywords` takes either."""

    line: int
    keywords: str | list[str]


def read_sentences(source: Source, *, name: str | None = None) -> Iterator[str]:
    """Stream a corpus: plain lines, a table's `sentence` or `text` column, SNLI or reviews. Spaces are single."""
    with open_document(source, name) as document:
        empty = True
        for sentence in official_sentences(document) or _sentences(document):
            empty = False
            yield sentence
        if empty:
            raise document.error("the file holds no sentences.")


def _sentences(document: Document) -> Iterator[str]:
    for line, cells, _ in _entries(document, SENTENCE_COLUMNS):
        if len(cells) > 1:
            raise document.error("has several cells, and no header says which is the sentence or text.", line)
        for sentence in getattr(cells[0], "items", cells):
            yield " ".join(sentence.split())


def read_keyword_sets(source: Source, *, name: str | None = None) -> list[KeywordSet]:
    """Read keyword sets: plain lines, JSON lists, a `keywords` column, or rows with a keyword in each cell."""
    with open_document(source, name) as document:
        sets = [
            KeywordSet(line, keywords_of(cells[0]) if len(cells) == 1 else cells)
            for line, cells, _ in _entries(document, KEYWORD_COLUMNS, keep_gaps=True)
        ]
        if not any(entry.keywords for entry in sets):
            raise document.error("the file holds no keywords.")
        return sets


def _entries(document: Document, columns: Sequence[str], keep_gaps: bool = False) -> Iterator[Row]:
    """Rows of the cells that matter. With `keep_gaps`, a record that lacks them has one empty cell."""
    for line, cells, problem in _rows(document, columns):
        if problem:
            raise document.error(f"{problem}.", line)
        filled = [cell for cell in cells if cell]
        if filled or keep_gaps:
            yield Row(line, filled or [""])


def _rows(document: Document, columns: Sequence[str]) -> Iterator[Row]:
    if document.kind == "text" and not _starts_with_header(document, columns):
        return _plain_lines(document)
    if document.kind == "json" and not _holds_objects(document):
        return _json_values(document)
    table, nearest = find_table(document, [columns])
    if table is not None:
        return _column(table, columns)
    if document.kind == "json":
        raise document.error(missing_columns([columns], nearest))
    return _headerless(document, one_column=columns is SENTENCE_COLUMNS)


def _column(table: Table, columns: Sequence[str]) -> Iterator[Row]:
    chosen = table.find(*columns)
    assert chosen is not None
    numbered = table.numbered("keyword")
    positions = numbered if chosen in numbered else [chosen]
    return (Row(row.line, [row.cells[position] for position in positions]) for row in table)


def _starts_with_header(document: Document, columns: Sequence[str]) -> bool:
    """Whether a plain text file is really a table, such as a spreadsheet's "Unicode text" or piped CSV."""
    rows = first_rows(lambda: delimited_rows(document, "\t"))
    names = set(map(header_key, columns))
    if any(len(row.cells) > 1 and any(names & header_keys(cell) for cell in row.cells) for row in rows):
        return True
    if not rows or not rows[0].cells:
        return False
    first = [header_keys(cell.strip('" ')) for cell in re.split("[,;]", rows[0].cells[0])]
    return any(header_key(columns[0]) in keys for keys in first) and (len(first) == 1 or document.suffix != ".txt")


def _plain_lines(document: Document) -> Iterator[Row]:
    with document.text() as text:
        for number, line in enumerate(text, 1):
            if line := tidy(line):
                yield Row(number, [line], flaw(line))


def _holds_objects(document: Document) -> bool:
    with closing(json_records(document)) as records:
        return any(isinstance(record.value, dict) for record in [next(records, None)] if record)


def _json_values(document: Document) -> Iterator[Row]:
    for line, value, problem in json_records(document):
        parts = value if isinstance(value, list) else [value]
        if not problem and not all(isinstance(part, str) for part in parts):
            problem = "is neither a string nor a list of strings"
        cell = json_cell(value)
        yield Row(line, [cell], problem or flaw(cell))


def _headerless(document: Document, one_column: bool) -> Iterator[Row]:
    layouts = row_sources(document)
    samples = {layout: first_rows(rows) for layout, rows in layouts.items()}
    if document.kind == "workbook":
        filled = [sheet for sheet, rows in samples.items() if rows]
        return layouts[filled[0]]() if filled else iter(())
    separator = max(samples, key=lambda layout: sum(len(row.cells) > 1 for row in samples[layout]))
    widths = {len(row.cells) for row in samples[separator]}
    is_grid = len(widths) == 1 and len(samples[separator]) > 1
    return delimited_rows(document, separator, one_column=one_column and not is_grid)
