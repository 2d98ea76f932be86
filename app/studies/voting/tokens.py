"""The signed tokens in raters' forms. They stand in for a cookie, and can be read but not altered."""

import json
from typing import Any

from flask import current_app
from itsdangerous import BadData, Signer, base64_decode, base64_encode

from wordweave.models.errors import InputError


def sign(purpose: str, value: object) -> str:
    return _signer(purpose).sign(base64_encode(json.dumps(value))).decode()


def read(purpose: str, token: str) -> Any:
    try:
        return json.loads(base64_decode(_signer(purpose).unsign(token)))
    except BadData:
        raise InputError("This form is damaged or out of date. Go back and reload the page.", "bad_token") from None


def _signer(purpose: str) -> Signer:
    return Signer(current_app.config["SECRET_KEY"], salt=f"wordweave.rater.{purpose}")
