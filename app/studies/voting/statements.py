"""Runs the few SQL statements of a vote. They are plain SQL that both databases take, prepared once."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection, text

_compiled = cache(text)


def run(connection: Connection, statement: str, **values: Any) -> Sequence[Sequence[Any]]:
    """The statement's rows, if it has any. Its parameters are written `:name`."""
    result = connection.execute(_compiled(statement), values)
    return result.all() if result.returns_rows else ()
