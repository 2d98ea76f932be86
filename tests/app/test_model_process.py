"""The queue, the deadline and the threads' limit, over a real socket, with a generator that waits to be told."""

import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.live_server import wait_for
from wordweave.app.serving import model_process
from wordweave.app.serving.model_client import ModelClient
from wordweave.models.errors import InputError, UnavailableError
from wordweave.models.request import Request, Result, Sentence


class ScriptedRegistry:
    def __init__(self):
        self.go = threading.Event()
        self.asked = []
        self.generators = [{"name": "small", "ready": True}, {"name": "large", "ready": False}]
        self.times_warmed = 0

    def describe(self):
        return self.generators

    def warm(self):
        self.times_warmed += 1

    def generate(self, request):
        [word] = request.keywords
        self.asked.append(word)
        self.go.wait()
        if word == "refused":
            raise InputError("Not that word.", "no_such_word")
        if word == "fault":
            raise ZeroDivisionError
        return Result(request.keywords, "small", request.seed, [Sentence(f"{word}.", [(0, len(word))], -1.5)])


@pytest.fixture
def registry():
    return ScriptedRegistry()


@pytest.fixture
def path():
    folder = Path(tempfile.mkdtemp())  # pytest's own paths are too long for a socket
    yield folder / "models"
    shutil.rmtree(folder)


@pytest.fixture
def process(registry, path, monkeypatch):
    monkeypatch.setattr(model_process, "IDLE_SECONDS", 0.02)
    process = model_process.ModelProcess(registry, socket.create_server(str(path), family=socket.AF_UNIX), 1)
    thread = threading.Thread(target=process.run)
    thread.start()
    yield process
    registry.go.set()
    process.stop()
    thread.join()


def ask(client, word):
    try:
        return client.generate(Request.build([word], seed=1)).sentences[0].text
    except (InputError, UnavailableError) as error:
        return type(error), error.code


def test_results_and_errors_cross_the_socket_and_a_fault_stops_nothing(process, registry, path):
    registry.go.set()
    client = ModelClient(path, slots=1, deadline=60)
    assert ask(client, "refused") == (InputError, "no_such_word")
    assert ask(client, "fault") == (UnavailableError, "generator_failed")
    assert ask(client, "東京") == "東京."


def test_a_full_queue_refuses_at_once_and_stopping_finishes_the_rest(process, registry, path):
    client = ModelClient(path, slots=9, deadline=60)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(ask, client, "first")
        wait_for(lambda: registry.asked, "the first request")
        queued = pool.submit(ask, client, "second")
        wait_for(process._jobs.full, "the second request")
        assert ask(client, "third") == (UnavailableError, "busy")
        process.stop()
        registry.go.set()
        assert [running.result(), queued.result()] == ["first.", "second."]


def test_no_more_threads_wait_than_there_are_slots(process, registry, path):
    client = ModelClient(path, slots=1, deadline=60)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(ask, client, "first")
        wait_for(lambda: registry.asked, "the first request")
        assert ask(client, "second") == (UnavailableError, "busy")
        registry.go.set()
        assert running.result() == "first."
    assert ask(client, "third") == "third."


def test_a_request_past_its_deadline_is_refused_and_never_run(process, registry, path):
    patient = ModelClient(path, slots=1, deadline=60)
    with ThreadPoolExecutor() as pool:
        pool.submit(ask, patient, "first")
        wait_for(lambda: registry.asked, "the first request")
        assert ask(ModelClient(path, slots=1, deadline=0.05), "late") == (UnavailableError, "deadline")
        wait_for(process._jobs.full, "the late request")
        registry.go.set()
    wait_for(process._jobs.empty, "the queue to empty")
    assert ask(patient, "last") == "last."
    assert registry.asked == ["first", "last"]


def test_a_model_that_becomes_ready_is_loaded_before_anyone_asks(process, registry, path):
    wait_for(lambda: ModelClient(path, slots=1, deadline=60).state() == "ready", "the models")
    assert registry.times_warmed == 1
    registry.generators[1]["ready"] = True
    wait_for(lambda: registry.times_warmed == 2, "the second load")
    assert registry.asked == []


STUCK = """
import socket, sys, time
from types import SimpleNamespace
from wordweave.app.serving import model_process

model_process.STUCK_SECONDS = 0
registry = SimpleNamespace(describe=list, warm=list, generate=lambda request: time.sleep(600))
model_process.ModelProcess(registry, socket.create_server(sys.argv[1], family=socket.AF_UNIX), 1).run()
"""


def test_a_search_that_never_ends_ends_the_process(path):
    with subprocess.Popen([sys.executable, "-c", STUCK, path], stderr=subprocess.DEVNULL) as child:
        try:
            client = ModelClient(path, slots=1, deadline=0.2)
            wait_for(lambda: ask(client, "dog") and child.poll(), "the process to end")
        finally:
            child.kill()
    assert child.returncode == 1


def test_with_no_model_process_the_answer_is_to_try_again(path):
    client = ModelClient(path, slots=1, deadline=60)
    assert (ask(client, "dog"), client.state()) == ((UnavailableError, "restarting"), "starting")
