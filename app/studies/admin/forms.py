"""The settings form, read through the same table of settings as the file and the command line."""

from contextlib import suppress
from typing import Any

from flask import request

from wordweave.app.studies import limits
from wordweave.app.studies.protocol import SETTINGS, read_settings

KNOWN_PARTS = ("keywords", "prompt", "better", "worse", "feedback")


def posted_settings() -> dict[str, Any]:
    """The settings that the form holds. A value of the wrong kind stays text, for the protocol to refuse."""
    values: dict[str, Any] = {}
    for name, entry in SETTINGS.items():
        if name not in request.form:
            continue
        if entry.type is bool:
            values[name] = "on" in request.form.getlist(name)  # a hidden field says that the box was on the page
        elif entry.type in (int, float, str):
            values[name] = request.form[name]
            with suppress(ValueError):
                values[name] = entry.type(request.form[name])
        else:
            rows = zip(*(request.form.getlist(f"{name}.{part}") for part in KNOWN_PARTS), strict=False)
            values[name] = [dict(zip(KNOWN_PARTS, row, strict=True)) for row in rows if any(map(str.strip, row))]
    return values


def uploaded_settings() -> dict[str, Any]:
    upload = request.files.get("settings")
    return read_settings(upload.read(limits.MAX_SETTINGS_BYTES + 1), str(upload.filename)) if upload else {}
