"""Rows of an .xlsx workbook, as the text that a person sees in its cells."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from wordweave.models.errors import InputError
from wordweave.training.reading.cells import Merged, Row, flaw, tidy, unguard
from wordweave.training.reading.source import Document

MAX_UNPACKED_BYTES = 1 << 30
_CHUNK_BYTES = 1 << 20
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")


class Workbook:
    def __init__(self, document: Document) -> None:
        self._document = document
        with self._damage():
            if sum(member.file_size for member in zipfile.ZipFile(document.stream).infolist()) > MAX_UNPACKED_BYTES:
                raise document.error("the workbook unpacks to more than 1 GB. Save it as CSV.")
            self._typed = self._load(data_only=False)
        self.sheets: list[str] = [sheet.title for sheet in self._typed.worksheets if sheet.sheet_state == "visible"]

    def rows(self, sheet: str) -> Generator[Row, None, None]:
        """Every row that is not empty. A formula gives its saved result, or its own text if it has none.

        A merged cell counts in its first column, on each of its rows that holds anything else.
        """
        results: Iterator[tuple[int, Any]] | None = None
        with self._damage():
            merges = _merges(self._typed[sheet])
            above: dict[int, tuple[int, Merged]] = {}  # for a column, the last line of its merge and the text
            for line, cells in _numbered(self._typed[sheet]):
                if any(cell.data_type == "f" for cell in cells):
                    results = results or _numbered(self._computed[sheet])
                    saved = next(row for number, row in results if number == line)
                    cells = [cell if new.value is None else new for cell, new in zip(cells, saved, strict=True)]
                texts = [_text(cell) for cell in cells]
                if any(texts):
                    above = {column: merge for column, merge in above.items() if line <= merge[0]}
                    for column, (_, text) in above.items():
                        texts += [""] * (column + 1 - len(texts))
                        texts[column] = text
                    for column, last in merges.get(line, {}).items():
                        if column < len(texts) and texts[column]:
                            above[column] = last, Merged(texts[column])
                    errors = (f"holds the spreadsheet error {cell.value}" for cell in cells if cell.data_type == "e")
                    yield Row(line, texts, next(errors, None) or flaw("".join(texts)))

    @cached_property
    def _computed(self) -> Any:
        return self._load(data_only=True)

    def _load(self, data_only: bool) -> Any:
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            return openpyxl.load_workbook(self._document.stream, read_only=True, data_only=data_only)

    @contextmanager
    def _damage(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
            raise self._document.error("this is not an .xlsx workbook, or it is damaged.") from error


def _merges(sheet: Any) -> dict[int, dict[int, int]]:
    """Each merge's last line, by its first line and column. openpyxl tells these only for a sheet loaded whole."""
    from openpyxl.utils import column_index_from_string

    merges: dict[int, dict[int, int]] = {}
    with sheet._get_source() as xml:
        text = b""
        while chunk := xml.read(_CHUNK_BYTES):
            text = text[-100:] + chunk  # a tag may lie across two chunks
            for letters, first, last in _MERGE.findall(text):
                merges.setdefault(int(first), {})[column_index_from_string(letters.decode()) - 1] = int(last)
    return merges


def _numbered(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs record a wrong size
    return enumerate(sheet.iter_rows(), 1)


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return unguard(tidy(value.replace("_x000D_", "\r").replace("\r\n", "\n")))
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value)
