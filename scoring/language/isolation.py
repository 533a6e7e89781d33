"""Parsing in a child process, so that a review that crashes or hangs the parser's C code fails alone."""

import gc
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

from scoring.language.prepare import Failed, Prepared, Tag, prepare, warm_up
from scoring.language.review import Review

# Processor time, so that a busy machine fails nothing. Parsing is some thirty times quicker than this.
SPARE_SECONDS = 10.0
CHARACTERS_A_SECOND = 1000
STUCK_SECONDS = 600  # for a hang that uses no processor
CRASHED = Failed("The parser crashed or hung on this text.")


class Child(NamedTuple):
    pid: int
    pipe: Connection
    tag: Tag


_child: Child | None = None  # it serves many calls, since a fork for each made parsing 40% slower


def prepare_apart(reviews: Sequence[Review], tag: Tag) -> list[Prepared | Failed]:
    """What `prepare` gives. A review fails only if it ends the child twice, the second time alone."""
    plain = [
        SimpleNamespace(text=each.text, drug=each.drug, condition=each.condition, sections=each.sections)
        for each in reviews
    ]
    return _attempt(plain, tag) or [(_attempt([review], tag) or [CRASHED])[0] for review in plain]


def _attempt(reviews: list[SimpleNamespace], tag: Tag) -> list[Prepared | Failed] | None:
    global _child
    if _child is None or _child.tag != tag:
        end_child()
        _child = _fork(tag)
    results = None
    try:
        with suppress(EOFError, OSError):
            _child.pipe.send(reviews)
            results = _child.pipe.recv() if _child.pipe.poll(STUCK_SECONDS) else None
    finally:
        if results is None:  # also when interrupted, or this answer would go to the next question
            end_child()
    return results


def _fork(tag: Tag) -> Child:
    warm_up()  # first, so that both share the parser's memory and a new child is ready at once
    ours, theirs = Pipe()
    if not (pid := os.fork()):
        _answer(theirs, tag)
    theirs.close()
    return Child(pid, ours, tag)


def _answer(pipe: Connection, tag: Tag) -> NoReturn:
    try:
        gc.freeze()  # collecting would write to the shared memory, and so copy it
        # The parent's sockets, locks and pipes must end with the parent.
        os.closerange(3, pipe.fileno())
        os.closerange(pipe.fileno() + 1, max(map(int, os.listdir("/dev/fd"))) + 1)  # noqa: PTH208
        # Celery's pool has a Python handler for it, which would never run during a hang in C code.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        while True:
            reviews: list[Any] = pipe.recv()  # fails once the parent is gone
            seconds = SPARE_SECONDS + sum(len(review.text) for review in reviews) / CHARACTERS_A_SECOND
            signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process
            pipe.send(list(prepare(reviews, tag)))
    finally:
        os._exit(0)


def end_child() -> None:
    global _child
    if child := _child:
        _child = None
        child.pipe.close()
        os.kill(child.pid, signal.SIGKILL)
        os.waitpid(child.pid, 0)
