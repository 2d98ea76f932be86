"""Turns every failure into one clear answer: JSON under /api, and a page everywhere else."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from wordweave.models.errors import UnavailableError, WordweaveError

RETRY_SECONDS = 2

_PLAIN_WORDS = {
    404: "There is nothing at this address.",
    500: "Something went wrong on our side. Please try again.",
}
_HEADINGS = {404: "Not found", 413: "That is too large", 500: "Something went wrong", 503: "Not available just now"}


def status_of(error: WordweaveError) -> tuple[int, dict[str, str]]:
    """The HTTP status and headers that go with an expected failure."""
    return (503, {"Retry-After": str(RETRY_SECONDS)}) if isinstance(error, UnavailableError) else (400, {})


def _answer(code: str, message: str, status: int, headers: dict[str, str]) -> Response:
    if request.path.startswith("/api/"):
        return make_response(jsonify(error={"code": code, "message": message}), status, headers)
    page = render_template("error.html", heading=_HEADINGS.get(status, "That did not work"), message=message)
    return make_response(page, status, headers)


def _expected(error: WordweaveError) -> Response:
    return _answer(error.code, error.message, *status_of(error))


def _http(error: HTTPException) -> Response:
    status = error.code or 500
    message = error.description or error.name
    if message == type(error).description:  # Werkzeug's stock wording, not a view's own
        message = _PLAIN_WORDS.get(status, message)
        if status == 413 and (limit := request.max_content_length):
            size = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
            message = f"The request is larger than the limit of {size}."
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    return _answer("too_large" if status == 413 else error.name.lower().replace(" ", "_"), message, status, headers)


def init_app(app: Flask) -> None:
    app.register_error_handler(WordweaveError, _expected)
    app.register_error_handler(HTTPException, _http)
