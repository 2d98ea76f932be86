"""The `backup` command: a consistent copy of a live SQLite database."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import click
from flask import current_app
from flask.cli import with_appcontext

from wordweave.models.errors import InputError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_appcontext
def backup(file: Path) -> None:
    """Copy the SQLite database to FILE, while votes keep arriving."""
    database: Path | None = current_app.extensions["store"].path
    if database is None:
        raise InputError("backup copies SQLite databases. For PostgreSQL, use pg_dump.")
    if not database.exists():
        raise InputError(f"There is no database at {database} yet.")
    if file.exists():
        raise InputError(f"{file} already exists. Choose another name, or remove it first.")
    try:
        copy_database(database, file)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"Could not write {file}: {getattr(error, 'strerror', None) or error}.") from error
    click.echo(file)


def copy_database(database: Path, file: Path) -> None:
    """Write one snapshot as a single file that only its owner can read. It appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
        draft = Path(folder, "copy.db")
        draft.touch(0o600)
        with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        os.replace(draft, file)
