"""Runs many requests at once, so that their searches share each pass over a network's weights.

A generator is a coroutine. Where it needs a beam search, it yields a `Search` and is sent the answer. Where it has
long work of its own, it yields None now and then, to let others go on and to let a deadline stop it.
"""

import time
from collections.abc import Generator, Hashable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol, TypeVar

from wordweave.models.search.beam import Beams, Hypothesis, Problem
from wordweave.models.search.constraints import Tokens
from wordweave.models.search.step import StepModel

MOST_REQUESTS, MOST_ROWS = 16, 400  # in one batch

T = TypeVar("T")


class Searchable(StepModel[Any], Protocol):
    def start(self, prompts: Sequence[Tokens]) -> Any:
        """The state of one row for each prompt. They are of one length, which for an LSTM is 0."""


class Search(NamedTuple):
    model: Searchable
    problems: Sequence[Problem]
    prompt: Tokens = ()
    beams: int = 1  # the most that a problem keeps side by side

    @property
    def rows(self) -> int:
        return self.beams * sum(problem.width for problem in self.problems)


Work = Generator[Search | None, list[list[Hypothesis]], T]


@dataclass
class _Task:
    work: Work[Any]
    bundle: Hashable
    future: Future[Any]
    search: Search | None = None
    alone: bool = False  # once a batch that it was in has failed

    @property
    def lane(self) -> Hashable:
        return self.bundle if self.search else None

    def resume(self, found: Any = None) -> None:
        try:
            self.search = self.work.send(found)
        except StopIteration as end:
            self.future.set_result(end.value)
        except Exception as error:
            self.future.set_exception(error)


class Batcher:
    """Each bundle has a lane that runs one batch at a time, for its oldest request and all that want the same network.

    The lanes get equal time, so a slow model never holds up a quick one for more than a step. Use it from one thread.
    """

    def __init__(self) -> None:
        self._tasks: list[_Task] = []
        self._batches: dict[Hashable, tuple[Iterator[int], int]] = {}  # its steps, and how many it still serves
        self._seconds: dict[Hashable, float] = {}

    @property
    def working(self) -> int:
        """The requests that are being decoded, as against waiting for their batch. Any thread may ask."""
        return sum(unsolved for _, unsolved in list(self._batches.values())) + (None in self._seconds)

    def submit(self, work: Work[T], bundle: Hashable) -> Future[T]:
        """Cancelling the future stops the work at its next step."""
        task = _Task(work, bundle, Future())
        self._tasks.append(task)
        task.resume()
        return task.future

    def turn(self) -> None:
        """Take one step in the lane that has had the least time."""
        self._tasks = [task for task in self._tasks if not task.future.done()]
        lanes = dict.fromkeys(task.lane for task in self._tasks)
        least = min((self._seconds[lane] for lane in lanes if lane in self._seconds), default=0.0)
        self._seconds = {lane: self._seconds.get(lane, least) for lane in lanes}
        self._batches = {lane: batch for lane, batch in self._batches.items() if lane in lanes}
        if lanes:
            lane, started = min(lanes, key=self._seconds.__getitem__), time.perf_counter()
            self._step(lane, [task for task in self._tasks if task.lane == lane])
            self._seconds[lane] += time.perf_counter() - started

    def _step(self, lane: Hashable, tasks: list[_Task]) -> None:
        if lane is None:
            tasks[0].resume()
            return
        steps = self._batches[lane][0] if lane in self._batches else _together(_companions(tasks))
        if unsolved := next(steps, 0):
            self._batches[lane] = steps, unsolved
        else:
            self._batches.pop(lane, None)


def _companions(tasks: list[_Task]) -> list[tuple[_Task, Search]]:
    asked = [(task, task.search) for task in tasks if task.search]
    (first, own), *others = asked
    batch, rows = [(first, own)], own.rows
    for task, search in others:
        alike = search.model is own.model and len(search.prompt) == len(own.prompt)
        has_room = len(batch) < MOST_REQUESTS and rows + search.rows <= MOST_ROWS
        if alike and has_room and not (first.alone or task.alone):
            batch.append((task, search))
            rows += search.rows
    return batch


def _together(batch: list[tuple[_Task, Search]]) -> Iterator[int]:
    """After each step, how many requests are unsolved. Each goes on as soon as its own problems are solved."""
    model, problems = batch[0][1].model, [problem for _, search in batch for problem in search.problems]
    bounds = pairwise(accumulate((len(search.problems) for _, search in batch), initial=0))
    waiting = [(task, slice(*own)) for (task, _), own in zip(batch, bounds, strict=True)]
    luck = [problem.rng.bit_generator.state if problem.rng else None for problem in problems]
    try:
        beams = Beams(model, model.start([s.prompt for _, s in batch for _ in s.problems]), problems)
        while waiting:
            beams.step()
            unsolved = []
            for task, own in waiting:
                if task.future.cancelled():
                    beams.abandon(own)
                elif beams.is_solved(own):
                    task.resume(beams.finished(own))
                else:
                    unsolved.append((task, own))
            waiting = unsolved
            yield len(waiting)
    except Exception as error:  # one request's fault, or too little memory for all: each starts its search again alone
        for task, own in waiting:
            for problem, state in zip(problems[own], luck[own], strict=True):
                if problem.rng and state:
                    problem.rng.bit_generator.state = state
            task.alone = True
            if len(batch) == 1 and not task.future.done():
                task.future.set_exception(error)
