"""An exercise as its author writes it: an answer, cases and known mistakes."""

import builtins
import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from course_utils.checks.cases import Call, Rng
from course_utils.checks.definition import Definition, functions_of, source_of
from course_utils.errors import CourseError
from coursekit.checks.compare import Tolerance
from coursekit.notebook.code import names_in

Function = Callable[..., Any]
Change = str | Mapping[str, str]
AS_GIVEN = "It still does what it did when you got it."
MEND_HERE = "# This runs, but it is wrong. Mend it here."


@dataclass(frozen=True)
class Mistake:
    name: str
    hint: str
    source: str
    bodies: list[str]


class Exercise:
    """One function or class for students to write. docs/exercises.md describes each argument.

    The answer is not read until it is needed, so an exercise that a course has dropped cannot
    stop that course, whatever has become of its answer.
    """

    def __init__(
        self,
        answer: Function,
        public: Iterable[tuple[Any, ...]] = (),
        *,
        driver: Function | None = None,
        view: Function | None = None,
        forbidden: Sequence[str] = (),
        rtol: float = Tolerance.relative,
        atol: float = Tolerance.absolute,
    ) -> None:
        self.answer = answer
        self.name: str = getattr(answer, "__name__", type(answer).__name__)
        is_list = isinstance(public, Iterable) and not isinstance(public, Call)
        self.public = list(public) if is_list else [public]
        self.driver = portable_source(driver)
        self.view = portable_source(view)
        self.forbidden = (forbidden,) if isinstance(forbidden, str) else tuple(forbidden)
        self.tolerance = Tolerance(rtol, atol)
        self.groups: list[Callable[[Rng], Any]] = []
        self.equivalents: dict[str, str] = {}
        self._driver = driver
        self._changes: list[tuple[str, str, Change, str]] = []
        self._bug: tuple[Change, str] | None = None

    def hidden(self, group: Callable[[Rng], Any]) -> Callable[[Rng], Any]:
        """Add a group of hidden cases. Its docstring names it in a student's feedback."""
        if not group.__doc__:
            raise CourseError(f"{self.name}: the hidden group {group.__name__} needs a docstring.")
        self.groups.append(group)
        return group

    def mistake(self, name: str, hint: str, change: Change, method: str = "") -> None:
        """Add a known mistake: a whole wrong body, or `{old: new}` edits to the answer's body."""
        self._changes.append((name, hint, change, method))

    def bug(self, change: Change, method: str = "") -> None:
        """Give students this wrong code to mend, in place of a stub. It is written as a mistake."""
        self._bug = change, method

    def equivalent(self, line: str, reason: str) -> None:
        """Record that the mutant holding this line is a right answer too, and why."""
        self.equivalents[line] = reason

    def validate(self) -> None:
        """Refuse what cannot be an exercise, and say why."""
        if self.definition and not self.public:
            raise CourseError(f"{self.name} has no public case. List at least one `call(...)`.")
        if not self.driver and inspect.isgeneratorfunction(inspect.unwrap(self.answer)):
            raise CourseError(
                f"{self.name} is a generator. Return a list, or give it a driver that makes one."
            )

    @cached_property
    def source(self) -> str:
        return source_of(self.answer)

    @cached_property
    def definition(self) -> Definition:
        return Definition.read(self.source)

    @property
    def header(self) -> str:
        """The signatures and docstrings, which students are given."""
        return self.definition.with_bodies([""] * len(self.definition.parts))

    @property
    def body(self) -> str:
        return "".join(part.body for part in self.definition.parts)

    @property
    def parameters(self) -> list[str]:
        if self.methods:
            return []
        return list(inspect.signature(self._driver or self.answer).parameters)[bool(self.driver) :]

    @property
    def methods(self) -> dict[str, list[str]]:
        """The parameters of each method, if the cases are calls of methods."""
        if self.driver or not isinstance(self.answer, type):
            return {}
        return {
            method.__name__: [
                name for name in inspect.signature(method).parameters if name not in ("self", "cls")
            ]
            for method in functions_of(self.answer)
        }

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return [self._mistake(*each) for each in self._changes]

    @cached_property
    def starter(self) -> Mistake | None:
        """What a debugging exercise gives students."""
        return self._bug and self._mistake("as given", AS_GIVEN, *self._bug)

    @property
    def released(self) -> str:
        """The code that a student starts from."""
        return f"{MEND_HERE}\n{self.starter.source}" if self.starter else self.definition.stub

    def _mistake(self, name: str, hint: str, change: Change, method: str) -> Mistake:
        try:
            bodies = self._changed(change, method)
        except CourseError as error:
            raise CourseError(f"{self.name}: the mistake '{name}' {error}.") from None
        return Mistake(name, hint, self.definition.with_bodies(bodies), bodies)

    def _changed(self, change: Change, method: str) -> list[str]:
        parts = self.definition.parts
        bodies = [part.body for part in parts]
        chosen = [at for at, part in enumerate(parts) if method in ("", part.name)]
        if not chosen:
            raise CourseError(f"is in the method {method!r}, which the answer does not have")
        if isinstance(change, str):
            if len(chosen) > 1:
                raise CourseError(f'is a whole body. Say whose, as in method="{parts[-1].name}"')
            bodies[chosen[0]] = parts[chosen[0]].indented(change)
            return bodies
        if not isinstance(change, Mapping):
            raise CourseError("must be a wrong body as a string, or `{old: new}` edits")
        for old, new in change.items():
            if not any(old in bodies[at] for at in chosen):
                raise CourseError(f"edits {old!r}, which is not in the answer")
            for at in chosen:
                bodies[at] = bodies[at].replace(old, new)
        return bodies


def portable_source(function: Function | None) -> str:
    """The source of a function that is copied to students, and so must stand alone."""
    if function is None:
        return ""
    # A metric's decorator would mean nothing there.
    source = re.sub(r"\A@(higher|lower)\n", "", source_of(function))
    if not function.__doc__:
        raise CourseError(f"{function.__name__} needs a docstring: a failed check shows it.")
    names = names_in("from __future__ import annotations\n" + source)
    if outside := names.read - names.bound - {"np"} - set(vars(builtins)):
        raise CourseError(
            f"{function.__name__} uses {', '.join(sorted(outside))} from outside itself. "
            "Students get a copy, so it may use only `np` and what it imports or defines itself."
        )
    return source
