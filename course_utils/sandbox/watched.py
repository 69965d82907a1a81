"""A forked kernel, and the thread that holds it to its limits from outside."""

import contextlib
import json
import os
import pickle
import signal
import socket
import threading
from dataclasses import dataclass
from typing import IO, Any, cast

import psutil

from course_utils.errors import CourseError
from course_utils.limits import MB, Limits
from course_utils.sandbox.server import Server
from course_utils.sandbox.signals import supervise

TICK = 0.1
COST_OF_A_START = 0.5  # So that a notebook of instant crashes runs out of time too.
MAX_SCRATCH_FILES = 20_000
MAX_GREETING_BYTES = 2**16
AT_WORK = {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}


class OutOfTime(Exception):
    """The submission as a whole has used its time."""


@dataclass
class Sandbox:
    """One submission's kernels, which share its files and its total time."""

    server: Server
    limits: Limits
    files: dict[str, bytes]
    spent: float = 0

    def start(self) -> "Watched":
        self.spent += COST_OF_A_START
        if self.spent > self.limits.total_seconds:
            raise OutOfTime
        return Watched(self)


class Watched:
    """Time is the processor time used plus the time asleep, so a busy machine costs nothing."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox, self.limits = sandbox, sandbox.limits
        with sandbox.server.fork() as connection:
            self.incoming = cast(IO[bytes], connection.makefile("rb"))
            self.outgoing = cast(IO[bytes], connection.makefile("wb"))
            pickle.dump((sandbox.files, self.limits), self.outgoing)
            self.outgoing.flush()
            # The kernel says nothing more until it is asked.
            greeting, listeners, *_ = socket.recv_fds(connection, MAX_GREETING_BYTES, 1)
        self.pid = json.loads(greeting or '"the server has gone"')
        if not isinstance(self.pid, int):
            raise CourseError(f"Cannot start a process for student code: {self.pid}")
        self.reason, self.request, self.budget = "", 0, 0.0
        self.children: IO[bytes] | None = None
        with contextlib.suppress(OSError):
            self.children = open(f"/proc/{self.pid}/task/{self.pid}/children", "rb", 0)  # noqa: SIM115
        self.stopped = threading.Event()
        self.watchdog = threading.Thread(target=self._watch, daemon=True)
        self.watchdog.start()
        for listener in listeners:
            arguments = listener, self.pid, self.stopped
            threading.Thread(target=supervise, args=arguments, daemon=True).start()

    def restart_clock(self, budget: float = 0) -> None:
        self.request += 1
        self.budget = budget

    def left_too_much(self) -> bool:
        """The watchdog might notice leftover processes only during the next exercise."""
        with contextlib.suppress(OSError):
            if self.children and os.pread(self.children.fileno(), 1, 0):
                self.reason = self.reason or self._breach(0, self._group())
        return bool(self.reason)

    def stop(self) -> str:
        self.stopped.set()
        self._kill()
        self.watchdog.join()
        for stream in filter(None, (self.incoming, self.outgoing, self.children)):
            with contextlib.suppress(OSError):
                stream.close()
        self.sandbox.server.release(self.pid)
        return self.reason

    def _kill(self) -> None:
        # The server does not reap a kernel until it is released, so the id cannot be another's.
        with contextlib.suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)

    def _watch(self) -> None:
        request, used, counted = self.request, 0.0, 0.0
        while not self.stopped.wait(TICK):
            group = self._group()
            if group.get(self.pid, {}).get("status") in (None, psutil.STATUS_ZOMBIE):
                break
            total = sum(sum(member["cpu_times"][:4]) for member in group.values())
            asleep = not any(member["status"] in AT_WORK for member in group.values())
            step, counted = max(total - counted, TICK if asleep else 0), total
            # A budget is on top of the total, so that to use it up costs that exercise alone.
            self.sandbox.spent += 0 if self.budget else step
            request, used = self.request, used + step if request == self.request else 0
            if reason := self._breach(used, group):
                self.reason = reason
                break
        self._kill()

    def _group(self) -> dict[int, dict[str, Any]]:
        members = {}
        for pid in psutil.pids():
            with contextlib.suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self.pid:
                    info = psutil.Process(pid).as_dict(["status", "cpu_times", "num_threads"])
                    members[pid] = info | {"cpu_times": info["cpu_times"] or ()}
        return members

    def _breach(self, used: float, group: dict[int, dict[str, Any]]) -> str:
        limits = self.limits
        if used > (seconds := self.budget or limits.seconds):
            return f"It did not finish within {seconds:g} seconds."
        if self.sandbox.spent > limits.total_seconds:
            return f"The notebook did not finish within {limits.total_seconds:g} seconds."
        threads = sum(member["num_threads"] or 1 for member in group.values())
        if len(group) > limits.processes or threads > 16 * limits.processes:
            return f"It started more than the limit of {limits.processes} processes."
        # The system limits each process. Only several together can get past that.
        if len(group) > 1 and sum(map(_memory, group)) > limits.memory_mb * MB:
            return f"It used more than the limit of {limits.memory_mb:g} MB of memory."
        if self._disk_is_full():
            return f"It wrote more than the limit of {limits.disk_mb:g} MB of files."
        return ""

    def _disk_is_full(self) -> bool:
        size = count = 0
        waiting = [f"{self.sandbox.server.root}/{self.pid}"]
        while waiting and count <= MAX_SCRATCH_FILES:
            with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        given = sum(map(len, self.sandbox.files.values()))
        return count > MAX_SCRATCH_FILES or size - given > self.limits.disk_mb * MB


def _memory(pid: int) -> int:
    try:
        return int(psutil.Process(pid).memory_full_info().uss)
    except psutil.Error:
        return 0
