"""The web application and the command line."""

from wordweave.app.factory import create_app

__all__ = ["create_app"]
