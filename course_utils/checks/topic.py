"""The exercises of one notebook, and the namespace in which their answers run."""

from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import Any

from course_utils.checks.definition import functions_of, source_of
from course_utils.checks.exercise import Exercise, Function
from coursekit.checks.attempt import Namespace

REFERENCE = "course_utils.reference"


@dataclass(frozen=True)
class Topic:
    """The exercises of one notebook, in the order in which a student meets them."""

    name: str
    exercises: dict[str, Exercise]
    given: dict[str, Function] = field(default_factory=dict)  # Those written beside the tests.
    left_out: frozenset[str] = frozenset()  # Exercises that students are not asked for.
    given_solved: frozenset[str] = frozenset()  # Those of them that the notebook needs.
    folder: Path = Path()  # The master's, where a scored exercise finds its public data.
    variables: dict[str, str] = field(default_factory=dict)  # Each exercise's, in its module.

    @property
    def asked(self) -> dict[str, Exercise]:
        return {name: each for name, each in self.exercises.items() if name not in self.left_out}

    def namespace(self) -> Namespace:
        """A private copy of the answers' modules, as a solved notebook would hold them."""
        defined = self.given | {name: each.answer for name, each in self.exercises.items()}
        modules = [next(functions_of(value)).__globals__ for value in defined.values()]
        namespace: Namespace = {}
        # What an instructor wrote takes the place of what the reference has under that name.
        for module in sorted(modules, key=lambda each: not each["__name__"].startswith(REFERENCE)):
            namespace.update(module)
        namespace.update(defined)
        for name, value in namespace.items():
            if isinstance(value, FunctionType) and any(value.__globals__ is m for m in modules):
                namespace[name] = _rehomed(value, namespace)
        for name, value in defined.items():
            # A class or a decorator holds on to its functions, so it is made afresh.
            if next(functions_of(value)) is not value:
                source = self.exercises[name].source if name in self.exercises else source_of(value)
                _run(source, namespace)
        return namespace

    def with_source(self, source: str) -> Namespace:
        """The solved notebook, after running `source` in it."""
        namespace = self.namespace()
        _run(source, namespace)
        return namespace


def _run(source: str, namespace: Namespace) -> None:
    exec(compile(source, "<answer>", "exec"), namespace)


def _rehomed(function: Any, namespace: Namespace) -> FunctionType:
    copy = FunctionType(
        function.__code__, namespace, function.__name__, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
