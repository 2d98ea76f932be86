"""The admin page of a study's results, and its downloads. Everything under /admin needs the login."""

from urllib.parse import quote

from flask import Blueprint, Response, abort, render_template, request, stream_with_context

from wordweave.app.results.downloads import FORMATS, encoded
from wordweave.app.results.stored import StoredVotes
from wordweave.app.studies.catalogue import find_study

blueprint = Blueprint("results", __name__, url_prefix="/admin")


@blueprint.get("/studies/<name>/results")
def page(name: str) -> str:
    from wordweave.app.results.exporting import Selection, build_report
    from wordweave.training.reports.html import fragment

    stored = _stored(name)
    report = fragment(build_report(Selection(stored)))
    return render_template("results/page.html", study=stored.study, tab="results", report=report)


@blueprint.get("/studies/<name>/<any(results, votes):what>.<suffix>")
def download(name: str, what: str, suffix: str) -> Response:
    from wordweave.app.results.exporting import Selection, export

    form = next((form for form in FORMATS if FORMATS[form].suffix == f".{suffix}"), None) or abort(404)
    stored = _stored(name, platform_ids=request.args.get("platform_ids") == "1")
    chunks = export([Selection(stored)], form, votes=what == "votes")
    return Response(
        stream_with_context(encoded(chunks, for_spreadsheet=form == "csv")),
        mimetype=FORMATS[form].media_type,
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(f'{name}-{what}.{suffix}')}"},
    )


@blueprint.get("/results.css")
def stylesheet() -> Response:
    """The rules that the HTML report embeds, so that both draw the same pictures."""
    from wordweave.training.reports import html

    return Response(html.stylesheet(), mimetype="text/css")


def _stored(name: str, platform_ids: bool = False) -> StoredVotes:
    study = find_study(name)
    if study is None or study.state == "building":
        abort(404, "There is no such study.")
    return StoredVotes(study, platform_ids)
