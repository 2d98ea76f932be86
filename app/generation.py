"""The application's one way to the generators: through the model process under `serve`, and directly otherwise."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any, Protocol

from flask import Flask, current_app

if TYPE_CHECKING:
    from wordweave.models.registry import Registry
    from wordweave.models.request import Request, Result


class Backend(Protocol):
    def generate(self, request: Request) -> Result: ...

    def state(self) -> str: ...


class _InProcess:
    def __init__(self) -> None:
        self._lock = threading.Lock()  # `flask run` has threads, and a model serves one request at a time

    def generate(self, request: Request) -> Result:
        with self._lock:
            return _registry().generate(request)

    def state(self) -> str:
        return "ready"


def init_app(app: Flask) -> None:
    use_backend(app, _InProcess())


def use_backend(app: Flask, backend: Backend) -> None:
    app.extensions["wordweave.backend"] = backend


def generate(request: Request) -> Result:
    """Raises UnavailableError when the models are busy, late or restarting: the same request may work later."""
    return _backend().generate(request)


def state() -> str:
    """`ready`, or `starting` while the model process loads its models."""
    return _backend().state()


def describe() -> list[dict[str, Any]]:
    """What each generator is and supports. This reads only manifests, so it never waits for a model."""
    return _registry().describe()


def _backend() -> Backend:
    backend: Backend = current_app.extensions["wordweave.backend"]
    return backend


def _registry() -> Registry:
    from wordweave.models.registry import Registry  # commands that generate nothing start sooner without it

    if "wordweave.registry" not in current_app.extensions:
        current_app.extensions["wordweave.registry"] = Registry(current_app.config["WORDWEAVE_DATA"])
    registry: Registry = current_app.extensions["wordweave.registry"]
    return registry
