"""Imports run one way, and heavy libraries load only where they are needed."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.live_server import clean_environment

ROOT = Path(__file__).resolve().parents[2]
WEB = ("wordweave.app", "flask", "werkzeug", "sqlalchemy")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(("package", "banned"), [("models", (*WEB, "wordweave.training")), ("training", WEB)])
def test_imports_run_one_way(package, banned):
    paths = list((ROOT / package).rglob("*.py"))
    assert paths
    assert [(path, name) for path in paths for name in imports_of(path) if name.startswith(banned)] == []


VOTE_AND_EXPORT = """
import sys
from lxml import html
from wordweave.app import create_app

def report():
    print(sorted({"torch", "spacy", "gensim", "onnxruntime", "pandas", "scipy"} & set(sys.modules)))

app = create_app()
runner, client = app.test_cli_runner(), app.test_client()
assert runner.invoke(args=["study", "create", "pets", "--outputs", sys.argv[1]]).exit_code == 0
assert client.get("/").status_code == 200
page, voted = client.get("/study/pets"), False
while not voted:
    form = html.fromstring(page.text).forms[0]
    button = form.xpath(".//button")[0]
    voted = button.get("name") == "choice"
    fields = {**form.fields, button.get("name", "go"): button.get("value", "")}
    page = client.post(form.action, data=fields, follow_redirects=True)
report()
assert '"votes": 1' in runner.invoke(args=["export-results", "pets", "--format", "json"]).stdout
report()
"""


def test_voting_loads_no_heavy_library_and_exporting_no_model_library(tmp_path):
    outputs = tmp_path / "outputs.csv"
    outputs.write_text("keywords,one,two\nrun,A dog ran.,The dogs run.\n")
    command = [sys.executable, "-c", VOTE_AND_EXPORT, outputs]
    result = subprocess.run(command, cwd=tmp_path, env=clean_environment({}), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    after_voting, after_exporting = map(ast.literal_eval, result.stdout.splitlines())
    assert after_voting == []
    assert set(after_exporting) <= {"pandas", "scipy"}
