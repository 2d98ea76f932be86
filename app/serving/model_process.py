"""The one process that owns the models. One thread takes requests into a bounded queue, and the main one answers."""

import contextlib
import faulthandler
import logging
import queue
import shutil
import signal
import socket
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from wordweave.app.serving import protocol
from wordweave.app.serving.children import become_child
from wordweave.models.errors import UnavailableError, WordweaveError
from wordweave.models.registry import Registry
from wordweave.models.request import Request

IDLE_SECONDS = 2  # how often an idle process looks for a new default model to load
STUCK_SECONDS = 120  # a search this far past its deadline will never end, so the process does

log = logging.getLogger("wordweave")


@dataclass
class Job:
    connection: socket.socket
    message: protocol.Message


class ModelProcess:
    def __init__(self, registry: Registry, listener: socket.socket, queue_size: int) -> None:
        self._registry = registry
        self._listener = listener
        self._jobs: queue.Queue[Job] = queue.Queue(queue_size)
        self._warmed: list[str] | None = None
        self._stopping = False

    def run(self) -> None:
        threading.Thread(target=self._take_requests, daemon=True).start()
        self._warm()
        while not (self._stopping and self._jobs.empty()):
            try:
                job = self._jobs.get(timeout=IDLE_SECONDS)
            except queue.Empty:
                self._warm()
            else:
                self._answer(job)

    def stop(self) -> None:
        """Finish what is in the queue, and then return from `run`."""
        self._stopping = True

    def _warm(self) -> None:
        """Load the default models at the start, and again after a pull, so that no visitor waits for that."""
        ready = [generator["name"] for generator in self._registry.describe() if generator["ready"]]
        if ready != self._warmed:
            try:
                self._registry.warm()
            except WordweaveError as error:
                log.error(error.message)
            self._warmed = ready

    def _take_requests(self) -> None:
        while True:
            connection, _ = self._listener.accept()
            connection.settimeout(5)
            try:
                self._admit(Job(connection, protocol.receive(connection)))
            except (OSError, ValueError):
                connection.close()

    def _admit(self, job: Job) -> None:
        if "request" not in job.message:
            _reply(job, {"state": "starting" if self._warmed is None else "ready"})
            return
        try:
            self._jobs.put_nowait(job)
        except queue.Full:
            _reply(job, protocol.pack_error(protocol.busy()))

    def _answer(self, job: Job) -> None:
        seconds_left = job.message["expires"] - time.time()
        if seconds_left <= 0:  # the worker has already told its visitor
            job.connection.close()
            return
        faulthandler.dump_traceback_later(seconds_left + STUCK_SECONDS, exit=True, file=2)
        try:
            answer = {"result": self._registry.generate(Request.from_dict(job.message["request"])).to_dict()}
        except WordweaveError as error:
            answer = protocol.pack_error(error)
        except Exception:  # one request's fault must not cost those in the queue their answers
            log.exception("A generator failed.")
            answer = protocol.pack_error(UnavailableError("The generator failed on this request.", "generator_failed"))
        finally:
            faulthandler.cancel_dump_traceback_later()
        _reply(job, answer)


def _reply(job: Job, answer: protocol.Message) -> None:
    with job.connection, contextlib.suppress(OSError):
        protocol.send(job.connection, answer)


def main(parent: str, descriptor: str, data_dir: str, queue_size: str, device: str = "auto") -> None:
    listener = socket.socket(fileno=int(descriptor))
    folder = Path(listener.getsockname()).parent
    become_child(int(parent), niceness=5, when_orphaned=lambda: shutil.rmtree(folder, ignore_errors=True))
    process = ModelProcess(Registry(Path(data_dir)), listener, int(queue_size))
    signal.signal(signal.SIGTERM, lambda *_: process.stop())
    process.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
