"""The demo page: keywords in, sentences out."""

from wordweave.app.demo.views import init_app

__all__ = ["init_app"]
