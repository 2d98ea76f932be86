"""The application's one way to the generators: through the model process under `serve`, and directly otherwise."""

import threading
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from flask import Flask, current_app

from wordweave.models.errors import UnavailableError, WordweaveError
from wordweave.models.registry import Registry
from wordweave.models.request import Request, Result


class Backend(Protocol):
    def generate(self, request: Request) -> Result: ...

    def status(self) -> dict[str, Any]: ...


class _InProcess:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._lock = threading.Lock()  # `flask run` has threads, and no model process to batch their requests

    def generate(self, request: Request) -> Result:
        with self._lock:
            return self._registry.generate(request)

    def status(self) -> dict[str, Any]:
        try:
            device = self._registry.device
        except UnavailableError:
            device = None
        running = int(self._lock.locked())
        return {
            "models": "ready",
            "device": device,
            "waiting": 0,
            "running": running,
            "damaged": self._registry.damaged(),
        }


def init_app(app: Flask) -> None:
    registry = Registry(app.config["WORDWEAVE_DATA"], app.config.get("WORDWEAVE_DEVICE"))
    app.extensions["wordweave.registry"] = registry
    use_backend(app, _InProcess(registry))


def use_backend(app: Flask, backend: Backend) -> None:
    app.extensions["wordweave.backend"] = backend


def generate(request: Request) -> Result:
    """Raises UnavailableError when the models are busy, late or restarting: the same request may work later."""
    return current_app.extensions["wordweave.backend"].generate(request)


def generate_each(requests: Iterable[Request]) -> Iterator[Result | WordweaveError]:
    """For a command: many requests' answers in order, decoded in batches in this process."""
    return current_app.extensions["wordweave.registry"].generate_each(requests)


def state() -> str:
    """`ready`, or `starting` while the model process loads its models."""
    return status()["models"]


def describe() -> list[dict[str, Any]]:
    """What each generator is and supports. This reads only manifests, so it never waits for a model."""
    return current_app.extensions["wordweave.registry"].describe()


def status() -> dict[str, Any]:
    """`models` (the state), `device`, the requests `waiting` and `running`, and a message for each `damaged` bundle."""
    return current_app.extensions["wordweave.backend"].status()
