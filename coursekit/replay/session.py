"""Driving a kernel from outside. A hang or crash costs one statement or exercise, and no more."""

import contextlib
import json
import pickle
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import IO, Any, Protocol, Self

from coursekit.checks.attempt import Attempt, Job
from coursekit.replay.cells import Options, Step

MAX_REPLY_BYTES = 32 * 2**20
CRASHED = "It ended the Python process."
OUT_OF_MEMORY = "It used more than the limit of memory."
WHOLE_CELL = -1


class Process(Protocol):
    """A running kernel, which something else stops if a request takes too long."""

    incoming: IO[bytes]
    outgoing: IO[bytes]

    def restart_clock(self) -> None: ...

    def left_too_much(self) -> bool:
        """Whether the request that it has just answered left it past a limit."""

    def stop(self) -> str:
        """End it. The result is the limit that it broke, if it broke one."""


class SetupFailed(Exception):
    """A cell that came with the notebook does not run."""


class _Lost(Exception):
    """The process is gone, for the reason given."""


class Session:
    """A notebook's steps, run when first needed and again whenever the process is lost."""

    def __init__(
        self, start: Callable[[], Process], steps: Sequence[Step], options: Options
    ) -> None:
        self.start, self.steps, self.options = start, steps, options
        self.process: Process | None = None
        self.lost: dict[int, dict[int, str]] = defaultdict(dict)
        self.can_finish = bool(options.exercises)
        self.notices: dict[str, Any] = {}
        # Each step's `(kind, text)` outputs from its first run, before any job was sent.
        self.outputs: dict[int, list[tuple[str, str]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()

    def run_steps(self) -> None:
        while self.process is None:
            self.process = self.start()
            self.process.outgoing.write(pickle.dumps(self.options))
            with contextlib.suppress(_Lost):
                for number, step in enumerate(self.steps):
                    self._run_step(number, step)
                if self.can_finish:
                    self.can_finish = False  # It stays so if finishing loses the process.
                    self.can_finish = self._ask("finish", (), lambda reply: True)

    def run(self, job: Job, reference: str = "", replacing: tuple[str, ...] = ()) -> Attempt:
        self.run_steps()
        try:
            attempt = self._ask("job", (job, reference, replacing), Attempt.read)
        except _Lost as lost:
            said = self.notices.get("reached")
            reached = {name for name in job.exercises if isinstance(said, list) and name in said}
            return Attempt([], frozenset(reached), str(lost), stopped=True)
        if attempt.problem and (error := self._error_in_definition(job.name)):
            return Attempt([], attempt.reached, f"{attempt.problem}\n{error}")
        return attempt

    def _run_step(self, number: int, step: Step) -> None:
        lost = self.lost[number]
        if WHOLE_CELL in lost:
            outputs = [("error", lost[WHOLE_CELL])]
        else:
            try:
                outputs = self._ask("cell", (number, step, lost), _read_outputs)
            except _Lost as error:
                at = self.notices.get("at")
                lost[at if isinstance(at, int) and at not in lost else WHOLE_CELL] = str(error)
                raise
        self.outputs.setdefault(number, outputs)
        if step.given and (errors := [text for kind, text in outputs if kind == "error"]):
            raise SetupFailed(errors[0].strip().splitlines()[-1])

    def _error_in_definition(self, name: str) -> str:
        for number, step in reversed(list(enumerate(self.steps))):
            if re.search(rf"\bdef\s+{name}\b", step.source):
                errors = [text for kind, text in self.outputs[number] if kind == "error"]
                return re.sub(r'File "<cell \d+>", line', "At line", "".join(errors[:1])).strip()[
                    :600
                ]
        return ""

    def _ask(self, method: str, arguments: tuple[Any, ...], read: Callable[[Any], Any]) -> Any:
        assert self.process
        self.notices = {}
        self.process.restart_clock()
        try:
            self.process.outgoing.write(pickle.dumps((method, arguments)))
            self.process.outgoing.flush()
            while True:
                line = self.process.incoming.readline(MAX_REPLY_BYTES)
                if len(line) == MAX_REPLY_BYTES:
                    raise _Lost(f"Its result is over the limit of {MAX_REPLY_BYTES // 2**20} MB.")
                message = json.loads(line)
                if "reply" in message:
                    if self.process.left_too_much():
                        raise _Lost(CRASHED)
                    return read(message["reply"])
                if "out of memory" in message:
                    raise _Lost(OUT_OF_MEMORY)
                self.notices = dict(message)
        except Exception as error:  # Whatever the student's process sends, it cannot stop ours.
            reason = self._stop()
            raise _Lost(reason or (str(error) if isinstance(error, _Lost) else CRASHED)) from None

    def _stop(self) -> str:
        process, self.process = self.process, None
        return process.stop() if process else ""


def _read_outputs(items: Any) -> list[tuple[str, str]]:
    return [(str(kind), str(text).encode(errors="replace").decode()) for kind, text in items]
