"""Cases as an author writes them, and as a job holds them."""

import io
import json
import pickle
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from course_utils.errors import CourseError
from coursekit.checks.attempt import Case
from coursekit.checks.codec import Opaque, Seed, encode
from coursekit.checks.methods import MethodCall
from coursekit.checks.text import kind_of

Rng = np.random.Generator
PLAIN_DATA = (
    "numbers, strings, None, dates, arrays, pandas tables, lists, tuples, sets and dictionaries"
)


class Call(tuple[Any, ...]):
    """One case, as `(args, kwargs)`. For a class it goes on: `call(k=1).fit(X, y).predict(Z)`."""

    _steps: tuple[MethodCall, ...]

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_"):
            return super().__getattribute__(name)
        return _of_steps(*self._steps, (name, None, {}))

    def __call__(self, /, *args: Any, **kwargs: Any) -> "Call":
        *before, (name, given, _) = self._steps
        if given is None:
            return _of_steps(*before, (name, args, kwargs))
        return _of_steps(*self._steps, ("__call__", args, kwargs))


def _of_steps(*steps: MethodCall) -> Call:
    case = Call(steps[0][1:])
    case._steps = steps
    return case


Cases = Iterator[tuple[Any, ...]]


def call(*args: Any, **kwargs: Any) -> Call:
    """One case: the arguments of a call."""
    return _of_steps(("__init__", args, kwargs))


def seed(rng: Rng) -> Seed:
    """An `rng` argument for a hidden case."""
    return Seed(int(rng.integers(2**31)))


def as_cases(calls: Iterable[Any], of_methods: bool) -> list[Case]:
    """A case of methods has its steps as its arguments."""
    cases: list[Case] = []
    for each in calls:
        match each:
            case Call():
                steps = each._steps
            case (tuple(args), dict(kwargs)):
                steps = (("__init__", args, kwargs),)
            case _:
                raise CourseError(f"a case is {kind_of(each)}, and must be written `call(...)`")
        if of_methods and len(steps) == 1:
            raise CourseError(
                "a case makes the object and calls no method. "
                "Write it like `call(...).fit(X, y).predict(X_new)`"
            )
        if not of_methods and len(steps) > 1:
            raise CourseError(
                f"a case goes on to `.{steps[1][0]}`, which only a class with no driver can do"
            )
        cases.append((steps, {}) if of_methods else (steps[0][1] or (), steps[0][2]))
    if kind := not_plain(cases):
        raise CourseError(
            f"a case holds {kind}, which is not plain data ({PLAIN_DATA}). "
            "Use `Seed(3)` or `seed(rng)` for a random generator, and a driver to build the rest"
        )
    _Trial(io.BytesIO()).dump(cases)
    return cases


def broken(exercise: str, what: str) -> CourseError:
    return CourseError(
        f"The test of {exercise} is broken: {what}. "
        "This is the course's fault, and no student is charged for it."
    )


class _Trial(pickle.Pickler):
    """Refuses what a student's process, which cannot import the course, could not unpickle."""

    def reducer_override(self, value: Any) -> Any:
        ours = ("autograder", "course_utils")
        if isinstance(value, (type, FunctionType)) and value.__module__.startswith(ours):
            raise CourseError(
                f"a case depends on `{value.__name__}`, which only the course defines. "
                "Use a plain tuple, list or dictionary, or a driver"
            )
        return NotImplemented


def not_plain(value: Any) -> str:
    """The kind of the first thing in `value` that JSON cannot carry, or ""."""
    _, found, rest = json.dumps(encode(value)).partition('{"other": ')
    return kind_of(Opaque(json.JSONDecoder().raw_decode(rest)[0])) if found else ""
