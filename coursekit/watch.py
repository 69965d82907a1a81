"""Stopping a check whose function is stuck in a loop, without slowing one that is not."""

import contextlib
import ctypes
import sys
import threading
import time
from collections.abc import Iterator
from types import FrameType
from typing import Any

from coursekit.checks.attempt import Namespace

SECONDS = 2  # Of processor time, in one call of the student's function on one tiny example.
SECONDS_ASLEEP = 10
MEMORY = 500 * 2**20
TICK = 0.02


class Stuck(BaseException):
    """Raised inside the student's code. It is not an Exception, so that it is not caught there."""


@contextlib.contextmanager
def watched(namespace: Namespace) -> Iterator[None]:
    """Raise `Stuck` if one call of a function in this namespace runs on, or fills the memory."""
    done, caller = threading.Event(), threading.get_ident()
    watcher = threading.Thread(target=_watch, args=(caller, namespace, done), daemon=True)
    try:
        watcher.start()
    except RuntimeError:  # Python in a browser has no threads.
        yield
        return
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _watch(thread: int, namespace: Namespace, done: threading.Event) -> None:
    call, since = None, (0.0, 0.0, 0)
    while not done.wait(TICK):
        import psutil  # Jupyter's kernel needs it too. Most checks are over before this line.

        now = time.process_time(), time.monotonic(), psutil.Process().memory_info().rss
        running = _outermost_call(sys._current_frames().get(thread), namespace)
        if running is None or running is not call:
            call, since = running, now
        elif any(b - a > most for a, b, most in zip(since, now, (SECONDS, SECONDS_ASLEEP, MEMORY))):
            raise_in: Any = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(Stuck))


def _outermost_call(frame: FrameType | None, namespace: Namespace) -> FrameType | None:
    """None while a library is being imported, which can take seconds."""
    call = None
    while frame and frame.f_code.co_name != "run_job":
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return None
        call, frame = frame if frame.f_globals is namespace else call, frame.f_back
    return call if frame else None
