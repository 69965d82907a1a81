"""The exercises of one notebook, and the namespace in which their answers run."""

from dataclasses import dataclass
from types import FunctionType
from typing import Any

from course_utils.checks.exercise import Exercise
from coursekit.checks.attempt import Namespace


@dataclass(frozen=True)
class Topic:
    """The exercises of one notebook, in the order in which a student meets them."""

    name: str
    exercises: dict[str, Exercise]

    def namespace(self) -> Namespace:
        """A private copy of the answers' modules, as a solved notebook would hold them."""
        namespace: Namespace = {}
        modules = [exercise.answer.__globals__ for exercise in self.exercises.values()]
        for module in modules:
            namespace.update(module)
        namespace.update({name: exercise.answer for name, exercise in self.exercises.items()})
        for name, value in namespace.items():
            if isinstance(value, FunctionType) and any(value.__globals__ is m for m in modules):
                namespace[name] = _rehomed(value, namespace)
        return namespace

    def with_source(self, source: str) -> Namespace:
        """The solved notebook, after running `source` in it."""
        namespace = self.namespace()
        exec(compile(source, "<answer>", "exec"), namespace)
        return namespace


def _rehomed(function: Any, namespace: Namespace) -> FunctionType:
    copy = FunctionType(
        function.__code__, namespace, function.__name__, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
