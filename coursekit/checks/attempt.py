"""Calling a student's function on some cases. This runs in the student's process."""

import ast
import contextlib
import functools
import io
import linecache
import pickle
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coursekit.checks import methods
from coursekit.checks.codec import Seed, decode, encode
from coursekit.checks.frames import is_table
from coursekit.checks.reach import forbidden_use, home_of, reached_names
from coursekit.notebook.code import is_stub, statements

Case = tuple[tuple[Any, ...], dict[str, Any]]
Namespace = dict[str, Any]
Errors = tuple[type[BaseException], ...]


@dataclass(frozen=True)
class Job:
    """What the student's process is told. It holds no expected value."""

    name: str
    cases: tuple[bytes, ...]  # One pickle each, so that a changed argument spoils no other case.
    driver: str = ""
    forbidden: tuple[str, ...] = ()
    exercises: tuple[str, ...] = ()
    methods: bool = False  # Whether each case's arguments are steps for `methods.perform`.
    tables: bool = False  # Whether the answer returns pandas tables, so that their labels count.
    budget: float = 0  # A scored exercise's seconds. It may also change its arguments.


@dataclass(frozen=True)
class Outcome:
    """What one call did."""

    value: Any = None
    error: str = ""  # The type of the exception, if it raised one.
    detail: str = ""
    changed: str = ""  # The position or keyword of an argument that it changed.
    printed: str = ""
    begun: str = ""  # The function that raised the stub's error, if it holds other code too.

    @classmethod
    def read(cls, data: dict[str, Any]) -> "Outcome":
        words = {key: str(item) for key, item in data.items() if key != "value"}
        return cls(decode(data.get("value")), **words)


@dataclass(frozen=True)
class Attempt:
    """What a function did on a job's cases, or the `problem` that kept it from running."""

    outcomes: list[Outcome] = field(default_factory=list)
    reached: frozenset[str] = frozenset()
    problem: str = ""
    stopped: bool = False  # The process hung or died, so the problem is in our words, not its own.

    @property
    def is_of_a_stub(self) -> bool:
        stubs = [each.error == "NotImplementedError" and not each.begun for each in self.outcomes]
        return bool(stubs) and all(stubs)

    @classmethod
    def read(cls, data: dict[str, Any]) -> "Attempt":
        outcomes = [Outcome.read(item) for item in data["outcomes"]]
        return cls(outcomes, frozenset(map(str, data["reached"])), str(data["problem"]))


Run = Callable[[Job], Attempt]


class CappedText(io.StringIO):
    """A stream that keeps only the start of what is written to it."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self.limit = limit

    def write(self, text: str) -> int:
        super().write(text[: max(0, self.limit - self.tell())])
        return len(text)


def pack(cases: Sequence[Case]) -> tuple[bytes, ...]:
    """Cases as a `Job` holds them. Pickles only ever travel towards the student's code."""
    return tuple(pickle.dumps(case) for case in cases)


@functools.cache
def compiled(source: str) -> Callable[..., Any]:
    """The driver, view, loader or metric that `source` defines."""
    defined: Namespace = {}
    exec(
        compile("from __future__ import annotations\n" + source, "<check>", "exec"),
        {"np": np},
        defined,
    )
    return defined.popitem()[1]


def run_job(job: Job, namespace: Namespace, fatal: Errors = ()) -> dict[str, Any]:
    """Run the job on the function of that name in `namespace`. `Attempt.read` takes the result."""
    function = namespace.get(job.name)
    if not callable(function):
        problem = (
            f"`{job.name}` is not a function any more. Has another line assigned to that name?"
            if job.name in namespace
            else f"`{job.name}` is not defined. Its cell is missing, was not run, or has an error."
        )
        return {"outcomes": [], "reached": [], "problem": problem}
    namespace = home_of(job.name, namespace)
    reached = sorted(reached_names(job.name, namespace).intersection(job.exercises))
    if word := forbidden_use(job.name, namespace, job.forbidden, job.exercises):
        problem = f"This uses `{word}`, which earns nothing here: the exercise is to write it."
        return {"outcomes": [], "reached": reached, "problem": problem}
    if job.driver:
        function = functools.partial(compiled(job.driver), function)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        outcomes = [call_case(function, job, case, namespace, fatal) for case in job.cases]
    return {"outcomes": outcomes, "reached": reached, "problem": ""}


@contextlib.contextmanager
def replaced(namespace: Namespace, values: Namespace) -> Iterator[None]:
    """Bind some names for a while."""
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    heirs = _rebase(namespace, before)
    try:
        yield
    finally:
        for heir, bases in heirs.items():
            heir.__bases__ = bases
        for name in values:
            namespace.pop(name, None)
        namespace.update(before)


def _rebase(namespace: Namespace, old: Namespace) -> dict[type, tuple[type, ...]]:
    """Make what inherits from a replaced class inherit from the new one. Returns the old bases."""
    new = {
        kind: namespace[name]
        for name, kind in old.items()
        if isinstance(kind, type) and kind is not namespace[name]
    }
    heirs = {
        each: each.__bases__
        for each in namespace.values()
        if new and isinstance(each, type) and not new.keys().isdisjoint(each.__bases__)
    }
    for heir, bases in list(heirs.items()):
        try:
            heir.__bases__ = tuple(new.get(base, base) for base in bases)
        except TypeError:  # The new one is no class, or Python refuses its layout.
            del heirs[heir]
    return heirs


def define(source: str, names: Sequence[str], given: Namespace) -> Namespace:
    """The functions of those names in `source`, run apart from the student's own names."""
    private = dict(given)
    exec(compile(source, "<given>", "exec"), private)
    return {name: private[name] for name in names}


def call_case(
    function: Callable[..., Any], job: Job, case: bytes, namespace: Namespace, fatal: Errors = ()
) -> dict[str, Any]:
    args, kwargs = pickle.loads(case)
    printed = CappedText(600)
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            if job.methods:
                value = methods.perform(function, args, _live)
            else:
                value = function(*map(_live, args), **{k: _live(v) for k, v in kwargs.items()})
            outcome = {"value": encode(value, job.tables, packed=True)}
    except fatal:
        raise
    except (Exception, SystemExit) as error:
        outcome = {"error": type(error).__name__, **_explain(error, namespace)}
    after = _arguments(job, (args, kwargs))
    before = {} if job.budget else _arguments(job, pickle.loads(case))
    if changed := [key for key in before if not is_unchanged(before[key], after[key])]:
        outcome["changed"] = str(changed[0])
    if printed.tell():
        outcome["printed"] = printed.getvalue()
    return outcome


def _arguments(job: Job, case: Case) -> dict[Any, Any]:
    args, kwargs = case
    return methods.arguments(args) if job.methods else dict(enumerate(args)) | kwargs


def _live(argument: Any) -> Any:
    return np.random.default_rng(argument.number) if isinstance(argument, Seed) else argument


def is_unchanged(before: Any, after: Any) -> bool:
    if type(before) is not type(after):
        return False
    if is_table(before):
        names = [[*(axis.names for axis in each.axes), _name(each)] for each in (before, after)]
        return names[0] == names[1] and bool(before.equals(after))
    if isinstance(before, np.ndarray) and before.dtype == object:  # Its bytes are addresses.
        return is_unchanged(before.tolist(), after.tolist())
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    if isinstance(before, dict):
        return before.keys() == after.keys() and all(
            is_unchanged(before[k], after[k]) for k in before
        )
    if isinstance(before, (list, tuple)):
        return len(before) == len(after) and all(map(is_unchanged, before, after))
    return bool(before == after or before != before)


def _name(table: Any) -> Any:
    return table.name if table.ndim == 1 else None


def _explain(error: BaseException, namespace: Namespace) -> dict[str, str]:
    """The error's message and the student's own line that raised it, without our frames."""
    message = str(error).strip()[:300]
    steps = traceback.walk_tb(error.__traceback__)
    own = [(frame.f_code, line) for frame, line in steps if frame.f_globals is namespace]
    if not own:
        return {"detail": message}
    code, number = own[-1]
    line = linecache.getline(code.co_filename, number).strip()[:200]
    said = {"detail": f"{message}\nIn `{code.co_name}`, at line {number} of its cell:  {line}"}
    if isinstance(error, NotImplementedError):
        for top in statements("".join(linecache.getlines(code.co_filename))):
            for node in top.body if isinstance(top, ast.ClassDef) else [top]:
                if node.lineno < number <= (node.end_lineno or 0) and not is_stub(node):
                    said["begun"] = code.co_name
    return said
