"""The source of an answer, cut into what students are given and what they write."""

import ast
import inspect
import linecache
import re
import sysconfig
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any

from course_utils.errors import CourseError

LIBRARIES = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
MARKER = re.compile(r"^[ \t]*### (BEGIN|END) SOLUTION *(\n|\Z)", re.MULTILINE)


def without_markers(source: str) -> str:
    return MARKER.sub("", source).rstrip()


@dataclass(frozen=True)
class Part:
    """A function or method. `given` is all that stands between its body and the one before."""

    name: str
    given: str
    body: str
    indent: str
    docstring: str

    def indented(self, code: str) -> str:
        return textwrap.indent(textwrap.dedent(code).strip("\n").rstrip(), self.indent) + "\n"


@dataclass(frozen=True)
class Definition:
    parts: tuple[Part, ...]
    rest: str  # What a class holds after its last method.

    @classmethod
    def read(cls, source: str) -> "Definition":
        lines, top = source.splitlines(keepends=True), ast.parse(source).body[0]
        if not isinstance(top, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            raise CourseError("An answer is one `def` or `class` statement.")
        if not ast.get_docstring(top):
            raise CourseError(f"{top.name} needs a docstring: it is part of the question.")
        is_class, parts, done = isinstance(top, ast.ClassDef), [], 0
        for node in top.body if is_class else [top]:
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                start = _start_of_body(node, f"{top.name}.{node.name}" if is_class else node.name)
                indent = lines[node.body[0].lineno - 1][: node.body[0].col_offset]
                end = _end_of_body(lines, node.end_lineno or 0, indent) if is_class else len(lines)
                given, body = "".join(lines[done:start]), "".join(lines[start:end])
                parts.append(Part(node.name, given, body, indent, ast.get_docstring(node) or ""))
                done = end
        return cls(tuple(parts), "".join(lines[done:]))

    def with_bodies(self, bodies: Sequence[str]) -> str:
        return "".join(part.given + body for part, body in zip(self.parts, bodies)) + self.rest

    @property
    def stub(self) -> str:
        return self.with_bodies([p.indented("raise NotImplementedError()") for p in self.parts])

    @property
    def marked(self) -> str:
        """With nbgrader's solution markers around each body, as a master holds it."""
        bodies = [
            p.indented("### BEGIN SOLUTION") + p.body + p.indented("### END SOLUTION")
            for p in self.parts
        ]
        return self.with_bodies(bodies).rstrip()


def _start_of_body(node: ast.FunctionDef | ast.AsyncFunctionDef, name: str) -> int:
    """The number of lines up to the end of its docstring."""
    if isinstance(node, ast.AsyncFunctionDef):
        raise CourseError(f"{name} is async, and a check cannot await it. Use a plain `def`.")
    if not ast.get_docstring(node):
        raise CourseError(f"{name} needs a docstring: it is part of the question.")
    if len(node.body) == 1:
        raise CourseError(f"{name} has only a docstring, so there is nothing to write.")
    if node.body[1].lineno == node.body[0].end_lineno or node.body[0].lineno == node.lineno:
        raise CourseError(f"{name} needs its `def`, its docstring and its code on separate lines.")
    return node.body[0].end_lineno or 0


def _end_of_body(lines: list[str], end: int, indent: str) -> int:
    """A comment under a method's last statement is part of the answer too."""
    for at, line in enumerate(lines[end:], start=end + 1):
        if line.startswith(indent) and line.strip():
            end = at
        elif line.strip():
            break
    return end


def functions_of(value: Any) -> Iterator[FunctionType]:
    """The function under any decorators, or those that a class statement defines."""
    members = vars(value).values() if isinstance(value, type) else [value]
    for member in members:
        member = inspect.unwrap(getattr(member, "fget", getattr(member, "func", member)))
        # A dataclass's own methods are generated, and have no source.
        if isinstance(member, FunctionType) and member.__code__.co_qualname.startswith(
            f"{value.__qualname__}." if isinstance(value, type) else ""
        ):
            yield member


def source_of(value: Any) -> str:
    """The statement that defines a function or class, which must work when copied elsewhere."""
    if problem := _why_not_copied(value):
        name = getattr(value, "__name__", f"<{type(value).__name__}>")
        raise CourseError(f"{name if name.isidentifier() else f'The given {name}'} {problem}")
    code = next(functions_of(value)).__code__
    if not (lines := _lines(code.co_filename)):
        raise CourseError(f"{value.__name__} has no source to copy. Write it in a file.")
    first = code.co_firstlineno
    if isinstance(value, type):  # `inspect` would look for it by name, in an imported module.
        first = max(
            node.decorator_list[0].lineno if node.decorator_list else node.lineno
            for node in ast.walk(ast.parse("".join(lines)))
            if isinstance(node, ast.ClassDef) and node.name == value.__name__
            if node.lineno <= first
        )
    source = textwrap.dedent("".join(inspect.getblock(lines[first - 1 :])))
    return without_markers(source) + "\n"  # It may have been copied out of a master.


def _lines(file: str) -> list[str]:
    linecache.checkcache(file)
    return linecache.getlines(file)


def _why_not_copied(value: Any) -> str:
    if not callable(value):
        return "is not a function or class. Pass the function itself, without calling it."
    if inspect.ismethod(value) or not hasattr(value, "__name__"):
        return "is an object or its method, which has no source of its own. Write a `def`."
    function = next(functions_of(value), None)
    if function is None and isinstance(value, type):
        return "is a class with no methods written in it."
    if function is None or _is_from_a_library(function):
        return "is built in or comes from a library. Write a `def` of your own, which may call it."
    if function.__code__.co_name == "<lambda>":
        return "is a lambda, which has no name or docstring. Write it with `def`."
    if outside := sorted(set(function.__code__.co_freevars) - {"__class__"}):
        return (
            f"uses `{outside[0]}` from the function around it, which would not be copied with it. "
            "If a decorator made it, remove that, or have it use functools.wraps."
        )
    if not isinstance(value, type) and function.__code__.co_name != value.__name__:
        return f"was renamed from {function.__code__.co_name}. Define it under its new name."
    return ""


def _is_from_a_library(function: FunctionType) -> bool:
    file = function.__code__.co_filename
    installed = file.startswith("<frozen") or any(map(Path(file).is_relative_to, LIBRARIES))
    return installed and not function.__module__.startswith("course_utils.")
