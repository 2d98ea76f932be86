import json

import pytest

from benchmarks.studies.postgres import INITDB, postgres


@pytest.fixture(scope="session")
def postgres_databases():
    if not INITDB:
        pytest.skip("needs PostgreSQL's initdb")
    with postgres("fsync=off") as new_database:
        yield new_database


@pytest.fixture
def app(request, make_app):
    """On SQLite, unless a test asks for "postgresql" by indirect parametrisation."""
    on_postgres = getattr(request, "param", None) == "postgresql"
    app = make_app(DATABASE_URL=request.getfixturevalue("postgres_databases")() if on_postgres else "")
    yield app
    app.extensions["store"].engine.dispose()


@pytest.fixture
def run(runner):
    """Runs a command, and checks that it works or that it `fails` with this message."""

    def run(*arguments, fails=None):
        result = runner.invoke(args=list(map(str, arguments)), catch_exceptions=False)
        assert (result.exit_code != 0) == bool(fails), result.output
        assert not fails or fails in result.stderr
        return result

    return run


@pytest.fixture
def results(run):
    return lambda *arguments: json.loads(
        run("export-results", *arguments, "--format", "json").stdout, parse_constant=pytest.fail
    )


@pytest.fixture
def vote_file(tmp_path):
    def write(*lines, header="item,rater,left,right,winner", name="votes.csv"):
        (tmp_path / name).write_text("\n".join([header, *lines]), encoding="utf-8")
        return tmp_path / name

    return write
