"""An exercise as its author writes it: an answer, cases and known mistakes."""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from course_utils.errors import CourseError
from coursekit.checks.attempt import Case
from coursekit.checks.codec import Seed
from coursekit.checks.compare import Tolerance
from coursekit.notebook.code import names_in

Rng = np.random.Generator
Cases = Iterator[Case]
Function = Callable[..., Any]


def call(*args: Any, **kwargs: Any) -> Case:
    """One case: the arguments of a call."""
    return args, kwargs


def seed(rng: Rng) -> Seed:
    """An `rng` argument for a hidden case."""
    return Seed(int(rng.integers(2**31)))


@dataclass(frozen=True)
class Mistake:
    name: str
    hint: str
    source: str


class Exercise:
    """One function for students to write. docs/exercises.md describes each argument."""

    def __init__(
        self,
        answer: Function,
        public: Sequence[Case],
        *,
        driver: Function | None = None,
        view: Function | None = None,
        forbidden: Sequence[str] = (),
        rtol: float = Tolerance.relative,
        atol: float = Tolerance.absolute,
    ) -> None:
        self.answer = answer
        self.name = answer.__name__
        self.public = list(public)
        self.driver = _portable_source(driver)
        self.view = _portable_source(view)
        self.forbidden = tuple(forbidden)
        self.tolerance = Tolerance(rtol, atol)
        self.parameters = list(inspect.signature(driver or answer).parameters)[bool(driver) :]
        self.groups: list[Callable[[Rng], Cases]] = []
        self.mistakes: list[Mistake] = []
        self.equivalents: dict[str, str] = {}

    def hidden(self, group: Callable[[Rng], Cases]) -> Callable[[Rng], Cases]:
        """Add a group of hidden cases. Its docstring names it in a student's feedback."""
        if not group.__doc__:
            raise CourseError(f"{self.name}: the hidden group {group.__name__} needs a docstring.")
        self.groups.append(group)
        return group

    def mistake(self, name: str, hint: str, change: str | Mapping[str, str]) -> None:
        """Add a known mistake: a whole wrong body, or `{old: new}` edits to the answer's body."""
        if isinstance(change, str):
            body = textwrap.indent(textwrap.dedent(change).strip("\n").rstrip(), "    ") + "\n"
        else:
            body = self.body
            for old, new in change.items():
                if old not in body:
                    raise CourseError(
                        f"{self.name}: the mistake '{name}' edits {old!r}, "
                        "which is not in the answer."
                    )
                body = body.replace(old, new)
        self.mistakes.append(Mistake(name, hint, self.header + body))

    def equivalent(self, line: str, reason: str) -> None:
        """Record that the mutant holding this line is a right answer too, and why."""
        self.equivalents[line] = reason

    @cached_property
    def source(self) -> str:
        return textwrap.dedent(inspect.getsource(self.answer))

    @cached_property
    def header(self) -> str:
        """The signature and docstring, which students are given."""
        if not self.answer.__doc__:
            raise CourseError(f"{self.name} needs a docstring: it is part of the question.")
        definition: Any = ast.parse(self.source).body[0]
        return "".join(self.source.splitlines(keepends=True)[: definition.body[0].end_lineno])

    @property
    def body(self) -> str:
        return self.source.removeprefix(self.header)


def _portable_source(function: Function | None) -> str:
    """The source of a driver or view, which is copied to students and so must stand alone."""
    if function is None:
        return ""
    if not function.__doc__:
        raise CourseError(f"{function.__name__} needs a docstring: a failed check shows it.")
    source = textwrap.dedent(inspect.getsource(function))
    names = names_in("from __future__ import annotations\n" + source)
    if outside := names.read - names.bound - {"np"} - set(vars(builtins)):
        raise CourseError(
            f"{function.__name__} uses {', '.join(sorted(outside))} from outside itself. "
            "A driver or view may use only `np` and what it imports or defines in its own body."
        )
    return source
