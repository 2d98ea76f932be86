"""Finds the encoding of a file's bytes."""

import codecs
import logging
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

from wordweave.models.errors import InputError

log = logging.getLogger(__name__)

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# What spreadsheets write, the likeliest first: among readings that look equally clean, the first wins.
_LATIN = ["cp1252", "cp1250", "mac_roman"]
_OTHER = ["gb18030", "cp932", "cp949", "cp950", "cp1251", "cp1253", "cp1255", "cp1256"]
_SAMPLE_LINES = 500
_CLEARLY_CLEANER = 0.08


def find_encoding(stream: IO[bytes], name: str) -> str:
    """The encoding in which the whole stream decodes."""
    stream.seek(0)
    start = stream.read(4096)
    declared = next((encoding for mark, encoding in _MARKS if start.startswith(mark)), None) or _bare_utf16(start)
    encoding = declared or "utf-8"
    line = _first_bad_line(stream, encoding)
    if line is None:
        return encoding
    guess = None if declared else _code_page(stream)
    if guess:
        line = _first_bad_line(stream, guess)
        if line is None:
            log.warning("%s is not UTF-8; reading it as %s. If letters look wrong, save it as UTF-8.", name, guess)
            return guess
    shown = (guess or encoding).removesuffix("-sig").upper()
    raise InputError(f"{name}, line {line}: these bytes are not {shown} text. Save the file as UTF-8.", "bad_file")


def _bare_utf16(start: bytes) -> str | None:
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(len(start) / 5, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _first_bad_line(stream: IO[bytes], encoding: str) -> int | None:
    stream.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    while True:
        chunk = stream.read(1 << 20)
        try:
            line += decoder.decode(chunk, final=not chunk).count("\n")
        except UnicodeDecodeError as error:
            return line + error.object[: error.start].decode(error.encoding, "replace").count("\n")
        if not chunk:
            return None


def _unusual_lines(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    return (line for block in stream for line in block.splitlines() if not line.isascii())


def _is_utf8(line: bytes) -> bool:
    return line.decode("utf-8", "ignore").encode() == line


def _code_page(stream: IO[bytes]) -> str | None:
    """The legacy code page of the stream, or None if it is damaged UTF-8 or not text at all."""
    lines = list(islice(_unusual_lines(stream), _SAMPLE_LINES))
    sample = b"\n".join(lines)
    # Latin text has an accent here and there; other scripts come in runs.
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    latin = sum(run for run in runs if run <= 2) >= 0.7 * sum(runs)
    valid = sum(map(_is_utf8, lines))
    if b"\0" in sample or valid >= (1 if latin else len(lines) / 2):
        return None
    for pages in (_LATIN, _OTHER) if latin else (_OTHER, _LATIN):
        oddness = {page: odd for page in pages if (odd := _oddness(sample, page)) is not None}
        if oddness:
            likeliest, cleanest = next(iter(oddness)), min(oddness, key=oddness.__getitem__)
            return cleanest if oddness[likeliest] - oddness[cleanest] > _CLEARLY_CLEANER else likeliest
    return None


def _oddness(sample: bytes, page: str) -> float | None:
    """How unlike writing the sample looks in this code page, or None if it cannot be in it."""
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=[page], threshold=0.5, preemptive_behaviour=False).best()
    if match is None or re.search("[\uff61-\uff9f]{3}", str(match)):  # half-width kana: how cp932 misreads others
        return None
    return match.chaos if page in _LATIN else match.chaos - match.coherence / 2
