"""Blind paired comparisons."""

from flask import Flask

from wordweave.app.studies.commands import study


def init_app(app: Flask) -> None:
    app.cli.add_command(study)
