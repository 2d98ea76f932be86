"""The application's one way to the generators: through the model process under `serve`, and directly otherwise."""

import threading
from typing import Any, Protocol

from flask import Flask, current_app

from wordweave.models.registry import Registry
from wordweave.models.request import Request, Result


class Backend(Protocol):
    def generate(self, request: Request) -> Result: ...

    def state(self) -> str: ...


class _InProcess:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._lock = threading.Lock()  # `flask run` has threads, and a model serves one request at a time

    def generate(self, request: Request) -> Result:
        with self._lock:
            return self._registry.generate(request)

    def state(self) -> str:
        return "ready"


def init_app(app: Flask) -> None:
    app.extensions["wordweave.registry"] = registry = Registry(app.config["WORDWEAVE_DATA"])
    use_backend(app, _InProcess(registry))


def use_backend(app: Flask, backend: Backend) -> None:
    app.extensions["wordweave.backend"] = backend


def generate(request: Request) -> Result:
    """Raises UnavailableError when the models are busy, late or restarting: the same request may work later."""
    return current_app.extensions["wordweave.backend"].generate(request)


def state() -> str:
    """`ready`, or `starting` while the model process loads its models."""
    return current_app.extensions["wordweave.backend"].state()


def describe() -> list[dict[str, Any]]:
    """What each generator is and supports. This reads only manifests, so it never waits for a model."""
    return current_app.extensions["wordweave.registry"].describe()


def status() -> dict[str, Any]:
    return {"models": state(), "device": None, "waiting": 0, "running": 0, "damaged": {}}
