"""Driving a kernel from outside. A hang or crash costs one statement or exercise, and no more."""

import contextlib
import json
import pickle
import re
import time
from collections import defaultdict
from collections.abc import Callable
from typing import IO, Any, Protocol, Self

from coursekit.checks.attempt import Attempt, Job
from coursekit.notebook.code import DEFINITION, as_python, compiles
from coursekit.replay.outputs import Output
from coursekit.replay.program import Program, Step

MAX_REPLY_BYTES = 32 * 2**20
CRASHED = "It ended the Python process."
OUT_OF_MEMORY = "It used more than the limit of memory."
WHOLE_CELL = -1
SPARE_SECONDS = 3  # For all the cells that no answer needs. Any further ones are passed over.
PASSED_OVER = "Not run, to save time, since no answer needs it. `course grade --render` runs it."


class Process(Protocol):
    """A running kernel, which something else stops if a request takes too long."""

    incoming: IO[bytes]
    outgoing: IO[bytes]

    def restart_clock(self, budget: float = 0) -> None:
        """For the next request, which has the usual limit unless it has a budget of its own."""

    def left_too_much(self) -> bool:
        """Whether the request that it has just answered left it past a limit."""

    def stop(self) -> str:
        """End it. The result is the limit that it broke, if it broke one."""


class SetupFailed(Exception):
    """A cell that came with the notebook does not run."""


class _Lost(Exception):
    """The process is gone, for the reason given."""


class Session:
    """A program's steps, run as far as each exercise needs, and again when a process is lost."""

    def __init__(
        self, start: Callable[[], Process], program: Program, output_limit: int = 0
    ) -> None:
        self.start, self.program, self.output_limit = start, program, output_limit
        self.process: Process | None = None
        self.done = 0  # How many steps that process has run.
        self.lost: dict[int, dict[int, str]] = defaultdict(dict)
        self.can_finish = bool(program.forgiven)
        self.notices: dict[str, Any] = {}
        self.outputs: dict[int, list[Output]] = {}  # Each step's, from its first run.
        self.first_attempts: dict[str, Attempt] = {}
        self.patience: float = SPARE_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()

    def twin(self) -> "Session":
        """The same program in a process of its own, which need not wait for the same hangs."""
        twin = Session(self.start, self.program)
        twin.lost, twin.patience = self.lost, SPARE_SECONDS if self.patience > 0 else 0
        return twin

    def shown(self) -> dict[int, list[Output]]:
        """The outputs so far, by the index of each step's cell."""
        return {self.program.steps[number].index: each for number, each in self.outputs.items()}

    def run_steps(self, count: int | None = None) -> None:
        """Have a process that has run just so many steps, or all."""
        steps = self.program.steps
        count = len(steps) if count is None else count
        if self.done > count:
            self._stop()
        while self.process is None or self.done < count:
            if self.process is None:
                self.process, self.done = self.start(), 0
                self.process.outgoing.write(
                    pickle.dumps((self.program.forgiven, self.output_limit))
                )
            with contextlib.suppress(_Lost):
                while self.done < count:
                    self._run_step(self.done, steps[self.done])
                    self.done += 1
                if self.can_finish:
                    self.can_finish = False  # It stays so if finishing loses the process.
                    self.can_finish = self._ask("finish", (), lambda reply: True)

    def run(self, job: Job, reference: str = "", replacing: tuple[str, ...] = ()) -> Attempt:
        self.run_steps(self.program.moments.get(job.name))
        try:
            attempt = self._ask("job", (job, reference, replacing), Attempt.read, job.budget)
        except _Lost as lost:
            said = self.notices.get("reached")
            reached = {name for name in job.exercises if isinstance(said, list) and name in said}
            attempt = Attempt([], frozenset(reached), str(lost), stopped=True)
        else:
            if attempt.problem and (error := self._error_in_definition(job.name)):
                attempt = Attempt([], attempt.reached, f"{attempt.problem}\n{error}")
        self.first_attempts.setdefault(job.name, attempt)
        return attempt

    def locate(
        self, question: Any, reference: str, replacing: tuple[str, ...], seconds: float
    ) -> Any:
        """What the kernel says of the line at fault, unchecked, or None."""
        self.run_steps()
        try:
            return self._ask("locate", (question, reference, replacing), lambda said: said, seconds)
        except _Lost:
            return None

    def _run_step(self, number: int, step: Step) -> None:
        lost = self.lost[number]
        if WHOLE_CELL in lost:
            outputs = [Output("error", lost[WHOLE_CELL])]
        elif not step.source and not step.job:
            outputs = []
        elif step.spare and self.patience <= 0:
            outputs = [Output("display", PASSED_OVER)]
        else:
            start = time.monotonic()
            try:
                outputs = self._ask("cell", (step, self._python(step), lost), _read_outputs)
            except _Lost as error:
                at = self.notices.get("at")
                lost[at if isinstance(at, int) and at not in lost else WHOLE_CELL] = str(error)
                raise
            finally:
                self.patience -= step.spare * (time.monotonic() - start)
        self.outputs.setdefault(number, outputs)
        if step.given and (error_text := first_error(outputs)):
            raise SetupFailed(last_line(error_text))

    def _python(self, step: Step) -> str | None:
        """Found here, where it is already known, and not again in each kernel."""
        return as_python(step.source) if self.program.forgiven or compiles(step.source) else None

    def _error_in_definition(self, name: str) -> str:
        for number in reversed(range(self.done)):
            if name in DEFINITION.findall(self.program.steps[number].source):
                text = first_error(self.outputs[number])
                return re.sub(r'File "<cell \d+>", line', "At line", text).strip()[:600]
        return ""

    def _ask(
        self, method: str, arguments: tuple[Any, ...], read: Callable[[Any], Any], budget: float = 0
    ) -> Any:
        assert self.process
        self.notices = {}
        self.process.restart_clock(budget)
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
                    if budget:  # What is left of it may not last while the baselines train.
                        self.process.restart_clock(budget)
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


def first_error(outputs: list[Output]) -> str:
    return next((output.text for output in outputs if output.kind == "error"), "")


def last_line(error: str) -> str:
    return error.strip().rpartition("\n")[2]


def _read_outputs(items: Any) -> list[Output]:
    return [Output(*(str(x).encode(errors="replace").decode() for x in item)) for item in items]
