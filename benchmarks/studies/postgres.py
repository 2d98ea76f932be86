"""A throw-away PostgreSQL server on a free loopback port, for the benchmarks and the tests."""

import contextlib
import itertools
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pg8000.native

INITDB = shutil.which("initdb") or max(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)


@contextlib.contextmanager
def postgres(*settings: str) -> Iterator[Callable[[], str]]:
    """Yields a function that makes an empty database and gives its URL."""
    assert INITDB, "PostgreSQL is not installed"
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    password = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(password)
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)

        def run(program: str, *arguments: str) -> None:
            command = [str(Path(INITDB).with_name(program)), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        def new_database() -> str:
            name = f"study_{next(numbers)}"
            with pg8000.native.Connection("wordweave", "127.0.0.1", "postgres", port, password) as connection:
                connection.run(f"CREATE DATABASE {name}")
            return f"postgresql://wordweave:{password}@127.0.0.1:{port}/{name}"

        numbers = itertools.count()
        run("initdb", "-U", "wordweave", "-A", "md5", "--pwfile=password", "-E", "UTF8", "--locale=C", "--no-sync")
        options = (f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=''", *settings)
        run("pg_ctl", "start", "-w", "-l", "log", "-o", " ".join(f"-c {option}" for option in options))
        try:
            yield new_database
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
