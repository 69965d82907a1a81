"""The process that runs a notebook's code. Requests come as pickles, and replies leave as JSON."""

import ast
import asyncio
import builtins
import contextlib
import json
import os
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import astuple
from typing import Any, BinaryIO, cast

import numpy.random

from coursekit.checks.attempt import Job, Namespace, define, replaced, run_job
from coursekit.checks.public import PublicCheck
from coursekit.checks.reach import home_of, reached_names
from coursekit.replay.bindings import Bindings
from coursekit.replay.outputs import Outputs, Stream
from coursekit.replay.program import Step
from coursekit.replay.shell import Compiler, Run, warm_shell

FIGURES = -2  # Drawing a cell's figures can hang like a statement, so it has a number too.


class Kernel:
    """With no `forgiven` exercises, it does what Jupyter's kernel does."""

    def __init__(
        self, forgiven: tuple[str, ...], output_limit: int, tell: Callable[[Any], None]
    ) -> None:
        self.output_limit, self.tell = output_limit, tell
        self.shell = warm_shell()
        self.shell.supervise = self._supervise
        self.formatter = cast(Any, self.shell.display_formatter)
        self.namespace: Namespace = self.shell.user_ns
        self.bindings = Bindings(self.namespace, forgiven) if forgiven else None
        self.given: Namespace = {}
        self.lost: dict[int, str] = {}
        self.started = 0  # How many statements of this cell have begun.
        self.too_early: list[tuple[ast.stmt, Run]] = []
        self.folder, self.builtins = os.getcwd(), dict(vars(builtins))
        self.recursion_limit = sys.getrecursionlimit()
        sys.stdout, sys.stderr = Stream(self.shell, 1), Stream(self.shell, 2)
        # The same submission earns the same points every time, even if it forgot to seed.
        random.seed(0)
        numpy.random.seed(0)

    async def cell(self, step: Step, python: str | None, lost: dict[int, str]) -> Any:
        """Run a cell. `lost` holds its statements that hung or crashed an earlier process."""
        shell, self.lost, self.started = self.shell, lost, 0
        outputs = shell.outputs = Outputs(self.output_limit * step.shown)
        shell.test_file = f"<cell {Compiler.cells + 1}>" if step.test else ""
        types = self.formatter.format_types if step.shown else ["text/plain"]
        if types != self.formatter.active_types:
            self.formatter.active_types = types
        if step.job:
            run_job(step.job, self.namespace, fatal=(MemoryError,))
        python, error = self._translated(step.source, python)
        result = await shell.run_cell_async(
            step.source, True, transformed_cell=python, preprocessing_exc_tuple=error
        )
        shell.write_errors(result.error_before_exec)
        shell.test_file = ""
        if self.bindings:
            self.bindings.end_cell()
            self.bindings.at_check(step.checked)
        if step.given:
            self.given = dict(self.namespace)
        if FIGURES not in lost:
            if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
                self.tell({"at": FIGURES})
            shell.events.trigger("post_execute")
            shell.events.trigger("post_run_cell", result)
            shell.errors.clear()  # A figure that cannot be drawn fails no test.
        return outputs.items

    async def finish(self) -> None:
        """Give one more try to each definition that stood above something that it needs."""
        self.lost = {}
        for statement, run in list(self.too_early):
            targets = getattr(statement, "targets", [])
            names = [getattr(statement, "name", ""), *(getattr(t, "id", "") for t in targets)]
            if any(name and name not in self.namespace for name in names):
                await self._supervise(statement, run)
        cast(Bindings, self.bindings).end_cell()

    async def job(self, job: Job, reference: str, replacing: tuple[str, ...]) -> Any:
        with self._as_checked(job, reference, replacing) as home:
            # Said first, in case the function never returns.
            self.tell({"reached": sorted(reached_names(job.name, home))})
            return run_job(job, self.namespace, fatal=(MemoryError,))

    async def locate(
        self, question: tuple[PublicCheck, int, bool], reference: str, replacing: tuple[str, ...]
    ) -> Any:
        from coursekit.diagnosis.locate import Effort, locate

        check, steps, hung = question
        with self._as_checked(check.job, reference, replacing):
            finding = locate(check, self.namespace, Effort(steps), hung).finding
        return finding and astuple(finding)

    @contextlib.contextmanager
    def _as_checked(
        self, job: Job, reference: str, replacing: tuple[str, ...]
    ) -> Iterator[Namespace]:
        """The names that an exercise sees, with these earlier ones put right."""
        right = define(reference, replacing, self.given or self.namespace)
        if self.bindings:
            os.chdir(self.folder)
        with replaced(
            self.namespace, self.bindings.for_exercise(job.name) if self.bindings else {}
        ):
            home = home_of(job.name, self.namespace)
            with replaced(home, right):
                yield home

    def _translated(self, source: str, python: str | None) -> tuple[str, Any]:
        """IPython's translation is slow, and does nothing to Python that is not a lone word."""
        if python and ("\n" in python.strip() or "(" in python):
            return python, None
        try:
            return self.shell.transform_cell(source), None
        except Exception:
            return source, sys.exc_info()

    async def _supervise(self, statement: ast.stmt, run: Run) -> BaseException | None:
        at, self.started = self.started, self.started + 1
        if at in self.lost:
            self.shell.outputs.add("error", self.lost[at])
            return None if self.bindings else RuntimeError(self.lost[at])
        if self.bindings and self.bindings.is_leftover(statement):
            return None
        self.tell({"at": at})
        error = await run()
        if self.bindings:  # An ordinary test may patch a built-in on purpose, such as `input`.
            builtins.__dict__.update(self.builtins)
            sys.setrecursionlimit(max(sys.getrecursionlimit(), self.recursion_limit))
        if isinstance(error, MemoryError):
            raise error
        self.shell.write_errors(error)
        if not self.bindings:
            return error
        self.bindings.after(statement)
        if isinstance(error, NameError):
            self.too_early.append((statement, run))
        return None


def serve(incoming: BinaryIO, outgoing: BinaryIO) -> None:
    """Answer requests until the other end closes. As in Jupyter, an event loop is running."""
    encode, load, process = json.JSONEncoder().encode, pickle.load, os.getpid()

    def tell(message: Any) -> None:
        if os.getpid() != process:  # A student's own fork has come back this far.
            os._exit(0)
        outgoing.write(encode(message).encode() + b"\n")
        outgoing.flush()

    async def answer() -> None:
        kernel = Kernel(*load(incoming), tell)  # type: ignore[call-arg]
        while True:
            method, arguments = load(incoming)
            tell({"reply": await getattr(kernel, method)(*arguments)})
            await asyncio.sleep(0)  # Tasks that a cell has started get their turn.

    os.environ["NBGRADER_EXECUTION"] = "autograde"
    packages = [at for at, folder in enumerate(sys.path) if folder.endswith("-packages")]
    sys.path.insert(min(packages, default=len(sys.path)), os.getcwd())  # Where IPython puts it.
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    try:
        loop.run_until_complete(answer())
    except EOFError:
        pass
    except MemoryError:  # Whatever filled the memory may still hold it, so this process is done.
        os.write(outgoing.fileno(), b'{"out of memory": true}\n')


def silence() -> None:
    """Point the standard streams at nothing, so that `input()` fails at once."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    os.close(nothing)


def main() -> None:
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    silence()
    serve(incoming, outgoing)
