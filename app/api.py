"""The JSON API and the health check."""

import difflib
import json
from importlib.metadata import version
from typing import Any

from flask import Blueprint, Flask, Response, jsonify, request
from sqlalchemy import text
from sqlalchemy.exc import SQLAlchemyError

from wordweave.app import generation
from wordweave.app.database import db
from wordweave.models.errors import InputError, UnavailableError
from wordweave.models.request import Request

blueprint = Blueprint("api", __name__)

FIELDS = (
    *("keywords", "generator", "n", "seed", "inflect", "ordered", "avoid", "language"),
    *("min_words", "max_words", "variety"),
)


@blueprint.post("/api/generate")
def generate() -> Response:
    fields = _fields()
    return jsonify(generation.generate(Request.build(fields.pop("keywords", []), **fields)).to_dict())


def _fields() -> dict[str, Any]:
    """The body as JSON, whatever its Content-Type says. A null field is one left out."""
    try:
        body = json.loads(request.get_data())
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InputError('The body must be a JSON object, such as {"keywords": ["dog", "park"]}.', "bad_json")
    for name in body:
        if name not in FIELDS:
            [nearest] = difflib.get_close_matches(name[:40], FIELDS, n=1, cutoff=0)
            raise InputError(f"There is no field {name[:40]!r}. The nearest is {nearest!r}.", "unknown_field")
    return {name: value for name, value in body.items() if value is not None}


@blueprint.get("/api/generators")
def generators() -> Response:
    return jsonify(generation.describe())


@blueprint.get("/healthz")
def health() -> tuple[Response, int]:
    """Healthy means able to take a vote. Models that are still loading are reported, but requests wait for them."""
    try:
        db.session.execute(text("SELECT 1"))
        database = "ready"
    except (SQLAlchemyError, UnavailableError):
        database = "unavailable"
    db.session.close()
    healthy = database == "ready"
    status = "ok" if healthy else "failing"
    answer = jsonify(status=status, database=database, models=generation.state(), version=version("wordweave"))
    return answer, 200 if healthy else 503


def init_app(app: Flask) -> None:
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(blueprint)
