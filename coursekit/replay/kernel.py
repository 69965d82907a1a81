"""The process that runs a notebook's code. Requests come as pickles, and replies leave as JSON."""

import ast
import builtins
import inspect
import json
import linecache
import os
import pickle
import random
import sys
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO, cast

import numpy as np

from coursekit.checks.attempt import Job, Namespace, define, replaced, run_job
from coursekit.checks.reach import reached_names
from coursekit.notebook.code import UNPARSABLE, as_python
from coursekit.replay.bindings import Bindings
from coursekit.replay.cells import Options, Step
from coursekit.replay.shell import Outputs, Stream, warm_shell


class Kernel:
    def __init__(self, options: Options, tell: Callable[[Any], None]) -> None:
        self.options, self.tell = options, tell
        self.shell = warm_shell()
        self.formatter = cast(Any, self.shell.display_formatter)
        self.formatter.active_types = ["text/plain"] + ["image/png"] * options.figures
        self.namespace: Namespace = self.shell.user_ns
        self.bindings = Bindings(self.namespace, options.exercises)
        self.given: Namespace = {}
        self.too_early: list[tuple[ast.stmt, str]] = []
        self.folder, self.builtins = os.getcwd(), dict(vars(builtins))
        self.recursion_limit = sys.getrecursionlimit()
        # The same submission earns the same points every time, even if it forgot to seed.
        random.seed(0)
        np.random.seed(0)

    def cell(self, number: int, step: Step, lost: dict[int, str]) -> Any:
        """Run a cell. `lost` holds its statements that hung or crashed an earlier process."""
        file, source = f"<cell {number}>", as_python(step.source) or step.source
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        outputs = self.shell.outputs = Outputs(self.options.output_limit)
        sys.stdout, sys.stderr = Stream(outputs), Stream(outputs, file if step.test else "")
        try:
            tree = ast.parse(source, file)
        except UNPARSABLE as error:
            return [["error", "".join(traceback.format_exception_only(error))]]
        self.bindings.start_cell(tree)
        for at, statement in enumerate(tree.body):
            shown = statement is tree.body[-1] and not source.rstrip().endswith(";")
            problem = lost.get(at)
            if problem is None and not self.bindings.is_leftover(statement):
                self.tell({"at": at})
                problem = self._statement(statement, file, shown)
            if problem:
                outputs.add("error", problem)
                if not self.options.exercises:
                    break
        self.bindings.end_cell()
        if step.given:
            self.given = dict(self.namespace)
        if self.options.figures:
            sys.stderr = sys.stdout
            self.shell.events.trigger("post_execute")
        return outputs.items

    def finish(self) -> None:
        """Give one more try to each definition that stood above something that it needs."""
        for statement, file in list(self.too_early):
            targets = getattr(statement, "targets", [])
            names = [getattr(statement, "name", ""), *(getattr(t, "id", "") for t in targets)]
            if any(name and name not in self.namespace for name in names):
                self._statement(statement, file, False)
        self.bindings.end_cell()

    def job(self, job: Job, reference: str, replacing: tuple[str, ...]) -> Any:
        os.chdir(self.folder)
        values = self.bindings.for_exercise(job.name) | define(reference, replacing, self.given)
        with replaced(self.namespace, values):
            # Said first, in case the function never returns.
            self.tell({"reached": sorted(reached_names(job.name, self.namespace))})
            return run_job(job, self.namespace, fatal=(MemoryError,))

    def _statement(self, statement: ast.stmt, file: str, shown: bool) -> str:
        try:
            try:
                value = self._evaluate(statement, file)
            finally:
                self._undo_side_effects()
            if shown and value is not None:
                self.namespace["_"] = value
                value = value.item() if isinstance(value, np.generic) else value
                self.shell.outputs.add_bundle("result", self.formatter.format(value)[0])
        except MemoryError:
            raise
        except BaseException as error:
            if isinstance(error, NameError):
                self.too_early.append((statement, file))
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename.startswith("<cell")][-8:]
            return "".join(traceback.format_list(own) + traceback.format_exception_only(error))
        finally:
            self.bindings.after(statement)
        return ""

    def _evaluate(self, statement: ast.stmt, file: str) -> Any:
        with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            if isinstance(statement, ast.Expr):
                code = self.shell.compile(ast.Expression(statement.value), file, "eval")
            else:
                code = self.shell.compile(ast.Module([statement], []), file, "exec")
        value = eval(code, self.namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            return asyncio.run(value)
        return value

    def _undo_side_effects(self) -> None:
        # An ordinary test may patch a built-in on purpose, as in mocking `input`.
        if self.options.exercises:
            builtins.__dict__.update(self.builtins)
            sys.setrecursionlimit(max(sys.getrecursionlimit(), self.recursion_limit))


def serve(incoming: BinaryIO, outgoing: BinaryIO) -> None:
    """Answer requests until the other end closes."""
    encode, load, process = json.JSONEncoder().encode, pickle.load, os.getpid()

    def tell(message: Any) -> None:
        if os.getpid() != process:  # A student's own fork has come back this far.
            os._exit(0)
        outgoing.write(encode(message).encode() + b"\n")
        outgoing.flush()

    os.environ["NBGRADER_EXECUTION"] = "autograde"
    packages = [at for at, folder in enumerate(sys.path) if folder.endswith("-packages")]
    sys.path.insert(min(packages, default=len(sys.path)), os.getcwd())  # Where IPython puts it.
    kernel = Kernel(load(incoming), tell)
    try:
        while True:
            method, arguments = load(incoming)
            tell({"reply": getattr(kernel, method)(*arguments)})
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
