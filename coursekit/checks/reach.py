"""What a student's function calls: other exercises, and library code that it may not use."""

import dis
import os
from collections.abc import Collection, Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

LIBRARY_NAME_OPS = {"LOAD_ATTR", "LOAD_METHOD", "IMPORT_NAME", "IMPORT_FROM"}


def home_of(name: str, namespace: dict[str, Any]) -> dict[str, Any]:
    """The names that an answer sees: the notebook's, or those of the student's file that has it."""
    home = getattr(namespace.get(name), "__globals__", namespace)
    file = str(home.get("__file__"))
    own = "-packages" not in file and os.path.abspath(file).startswith(os.getcwd() + os.sep)
    return home if own and home.get(name) is namespace.get(name) else namespace


def reached_names(name: str, namespace: dict[str, Any], stop: Collection[str] = ()) -> set[str]:
    """The names that `name` mentions, directly or through its own helpers, defined or not."""
    seen, waiting = {name}, [name]
    while waiting:
        new = _mentions(namespace.get(waiting.pop()), namespace) - seen
        seen |= new
        waiting.extend(new.difference(stop))
    return seen - {name}


def _mentions(value: Any, namespace: dict[str, Any]) -> set[str]:
    codes = list(code_of(value, namespace))
    if not isinstance(value, type):
        return {name for code in codes for name in code.co_names}
    # `co_names` is quicker, but would take `self.predict` for an exercise called `predict`.
    steps = (step for code in codes for step in dis.get_instructions(code))
    bases = {base.__name__ for base in value.__bases__ if namespace.get(base.__name__) is base}
    return bases | {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}


def forbidden_use(
    name: str, namespace: dict[str, Any], forbidden: Collection[str], exercises: Collection[str]
) -> str:
    """The first of `forbidden` that `name` uses, or "". Other exercises have their own rules."""
    if not forbidden:
        return ""
    used = _library_names(namespace[name], namespace)
    for helper in {name} | (reached_names(name, namespace, exercises) - set(exercises)):
        for code in code_of(namespace.get(helper), namespace):
            for step in dis.get_instructions(code):
                if step.opname in LIBRARY_NAME_OPS:
                    used.update(step.argval.split("."))
                elif step.opname == "LOAD_GLOBAL" and step.argval not in exercises:
                    used |= _library_names(namespace.get(step.argval), namespace)
                elif "MATRIX_MULTIPLY" in step.opname or (
                    step.opname == "BINARY_OP" and step.argrepr.startswith("@")
                ):
                    used.add("@")
    return next((word for word in forbidden if word in used), "")


def _library_names(value: Any, namespace: dict[str, Any]) -> set[str]:
    """An imported thing's real name and package, whatever the student calls it."""
    if isinstance(value, ModuleType):
        return {value.__name__.partition(".")[0]}
    if isinstance(value, type) and value.__module__ == namespace.get("__name__"):
        # A class of the student's own may inherit a library's work, or hold it as an attribute.
        held = [*value.__bases__, *map(_unwrapped, vars(value).values())]
        return set().union(*(_library_names(each, namespace) for each in held))
    if not callable(value) or any(code_of(value, namespace)):
        return set()
    package = str(getattr(value, "__module__", "")).partition(".")[0]
    return {str(getattr(value, "__name__", "")), package}


def _unwrapped(member: Any) -> Any:
    """The function inside a property, or a static or class method."""
    if isinstance(member, (staticmethod, classmethod)):
        return member.__func__
    if isinstance(member, cached_property):
        return member.func
    return member.fget if isinstance(member, property) else member


def code_of(value: Any, namespace: dict[str, Any]) -> Iterator[CodeType]:
    """The code of a function or class written in the notebook, nested functions included."""
    if isinstance(value, type):
        members = list(map(_unwrapped, vars(value).values()))
    else:
        members = [value] if callable(value) else []
    members += [getattr(member, "__wrapped__", None) for member in members]
    waiting = [
        member.__code__
        for member in members
        if isinstance(member, FunctionType) and member.__globals__ is namespace
    ]
    while waiting:
        code = waiting.pop()
        yield code
        waiting.extend(const for const in code.co_consts if isinstance(const, CodeType))
