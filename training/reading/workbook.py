"""Rows of an .xlsx workbook, as the text that a person sees in its cells."""

import datetime
import warnings
import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from wordweave.models.errors import InputError
from wordweave.training.reading.cells import Row, flaw, tidy, unguard
from wordweave.training.reading.source import Document

MAX_UNPACKED_BYTES = 1 << 30


class Workbook:
    def __init__(self, document: Document) -> None:
        self._document = document
        with self._damage():
            if sum(member.file_size for member in zipfile.ZipFile(document.stream).infolist()) > MAX_UNPACKED_BYTES:
                raise document.error("the workbook unpacks to more than 1 GB. Save it as CSV.")
            self._typed = self._load(data_only=False)
        self.sheets: list[str] = [sheet.title for sheet in self._typed.worksheets if sheet.sheet_state == "visible"]

    def rows(self, sheet: str) -> Generator[Row, None, None]:
        """Every row that is not empty. A formula gives its saved result, or its own text if it has none."""
        results: Iterator[tuple[int, Any]] | None = None
        with self._damage():
            for line, cells in _numbered(self._typed[sheet]):
                if any(cell.data_type == "f" for cell in cells):
                    results = results or _numbered(self._computed[sheet])
                    saved = next(row for number, row in results if number == line)
                    cells = [cell if new.value is None else new for cell, new in zip(cells, saved, strict=True)]
                texts = [_text(cell) for cell in cells]
                if any(texts):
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
