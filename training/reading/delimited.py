"""Rows of a text file with commas, semicolons, tabs or bars between its cells."""

import csv
from collections import deque
from collections.abc import Generator, Iterator

from wordweave.training.reading.cells import Row, flaw, tidy, unguard
from wordweave.training.reading.source import Document

SEPARATORS = (",", ";", "\t", "|")
_BAD_QUOTE = 'has a quotation mark that is not closed, or text after a closing one. Write a quote in a cell as ""'


def delimited_rows(document: Document, separator: str, one_column: bool = False) -> Generator[Row, None, None]:
    """Every row that is not empty. With `one_column`, a separator outside quotes is part of the text."""
    with document.text() as text:
        lines = _Lines(text)
        for line in lines:
            number = lines.number
            cells = line.split(separator) if '"' not in line else _quoted(line, lines, separator)
            if one_column and (cells is None or (lines.number == number and any(map(str.strip, cells[1:])))):
                cells = [line]
            elif cells is None and separator == "\t":  # most programs write tabs with no quoting at all
                cells = line.split(separator)
            if cells is None:
                yield Row(number, [], _BAD_QUOTE)
                continue
            if line.isascii() and "'" not in line and "\0" not in line and lines.number == number:
                cells, problem = [cell.strip() for cell in cells], None
            else:
                cells, problem = [unguard(tidy(cell)) for cell in cells], flaw("".join(cells))
            if any(cells) and not (cells[0].startswith("```") and not any(cells[1:])):
                yield Row(number, cells, problem)


class _Lines:
    """Numbered lines that can be put back, so that one broken row does not swallow those after it."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.number = 0
        self._lines = lines
        self._returned: deque[str] = deque()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.number += 1
        return line

    def put_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))
        self.number -= len(lines)


def _quoted(first: str, lines: _Lines, separator: str) -> list[str] | None:
    """The cells of a row that may run over several lines, or None if its quotes are broken."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        yield first
        for line in lines:
            taken.append(line)
            yield line

    try:
        return next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        lines.put_back(taken)
        return None
