"""What `course_utils.reference` means to a course that owns its answers.

Known mistakes are edits to an answer's text, so a course must keep the very text that it was made
with. Its masters have that text, and each `course_utils.reference.<topic>` is made from them.
"""

import ast
import builtins
import contextlib
import importlib.abc
import linecache
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

import course_utils
from course_utils.authoring.held import Notebooks
from course_utils.checks.topic import REFERENCE
from course_utils.errors import CourseError
from course_utils.files import digest
from course_utils.layout import PACKAGE, topic_path
from coursekit.notebook.code import Names, as_python, names_in


class Absent:
    """Stands for a name that nothing defines, which is no fault until something uses it."""

    def __init__(self, name: str, reason: str) -> None:
        self.__name__, self.reason = name, reason

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise CourseError(self.reason)


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    file: str
    names: Names


class Definitions:
    """Fills a module with just the statements that it needs.

    A read-only cell may also load data or the plotting library, which grading has no use for.
    """

    def __init__(self, module: ModuleType, layers: Iterator[list[Statement]]) -> None:
        self.namespace, self.unread = vars(module), layers
        self.statements: dict[str, list[Statement]] = {}
        self.tried: set[str] = set()
        self.errors: dict[str, Exception] = {}

    def get(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        self.define(name)
        reason = f"`{name}` is in neither this course's master nor {self.namespace['__name__']}."
        if name in self.errors:
            reason = f"The master's `{name}` cannot be defined: {self.errors[name]!r}."
        return self.namespace.get(name, Absent(name, reason))

    def define(self, name: str) -> None:
        if name in self.tried:
            return
        self.tried.add(name)
        for statement in self._binding(name):
            for needed in sorted(statement.names.read):
                self.define(needed)
            try:
                code = compile(ast.Module([statement.node], []), statement.file, "exec")
                exec(code, self.namespace)
            except Exception as error:
                self.errors[name] = error

    def _binding(self, name: str) -> list[Statement]:
        """The statements that bind a name, in the first layer that has any."""
        if self.statements and hasattr(builtins, name):  # No reason to read another layer.
            return self.statements.get(name, [])
        while name not in self.statements and (layer := next(self.unread, None)) is not None:
            for new in {bound for each in layer for bound in each.names.bound} - {*self.statements}:
                self.statements[new] = [each for each in layer if new in each.names.bound]
        return self.statements.get(name, [])


class OwnedReference(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """The reference as one module of `autograder/` sees it."""

    def __init__(self, notebooks: Notebooks, topic: str) -> None:
        self.notebooks, self.topic = notebooks, topic
        self.tests = topic_path(notebooks.root, topic).read_text("utf-8-sig", errors="replace")

    @contextlib.contextmanager
    def in_place(self) -> Iterator[None]:
        """Answer every import of the reference, and then put the installed one back."""
        installed, attribute = _taken_out(), vars(course_utils).pop("reference", None)
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            _taken_out()
            sys.modules.update(installed)
            vars(course_utils).pop("reference", None)
            vars(course_utils).update({"reference": attribute} if attribute else {})

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=name == REFERENCE) if _is_ours(name) else None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ == REFERENCE:
            return
        wanted = module.__name__.rpartition(".")[2]
        # A master may have been renamed or copied, so the module's own comes first, unless the
        # module is borrowing from a second topic.
        borrows = re.search(rf"reference(\.| import .*)\b{re.escape(self.topic)}\b", self.tests)
        topics = list(dict.fromkeys([wanted] if borrows else [self.topic, wanted]))
        written = _written_in(self.tests)
        held = [_statements(self.notebooks.code(topic)) for topic in topics]
        shipped = [[each for each in layer if not each.names.bound & written] for layer in held]

        def layers() -> Iterator[list[Statement]]:
            yield from shipped
            if (path := PACKAGE / "reference" / f"{wanted}.py").exists():
                yield _statements([path.read_text(encoding="utf-8")])
            yield from held

        definitions = Definitions(module, layers())
        vars(module)["__getattr__"] = definitions.get
        filled = {cell.defines for topic in topics for cell in self.notebooks.cells(topic)}
        for name in sorted((filled - written | self._imports_used(shipped)) - {""}):
            definitions.define(name)

    def _imports_used(self, layers: list[list[Statement]]) -> set[str]:
        """A known mistake may use a library that none of the remaining answers does."""
        return set(re.findall(r"\w+", self.tests)) & {
            name
            for layer in layers
            for each in layer
            if isinstance(each.node, (ast.Import, ast.ImportFrom))
            and "coursekit" not in ast.unparse(each.node)
            for name in each.names.bound
        }


def _is_ours(name: str) -> bool:
    return f"{name}.".startswith(f"{REFERENCE}.")


def _taken_out() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if _is_ours(name)}


def _written_in(tests: str) -> set[str]:
    """The instructor's own functions. The master's cells of these names are only their copies."""
    names = set(re.findall(r"(?m)^(?:def|class) +(\w+)", tests))
    for imported in re.findall(r"(?m)^from +\.[\w.]* +import +(\([^)]*|.*)", tests):
        names.update(re.findall(r"\w+", imported))
    return names


def _statements(sources: Iterable[str]) -> list[Statement]:
    found = []
    for source in sources:
        code = (as_python(source) or "") + "\n"
        file, lines = f"<answers {digest(code)}>", code.splitlines(keepends=True)
        linecache.cache[file] = (len(code), None, lines, file)  # An exercise reads its source back.
        body = ast.parse(code).body
        for node in body:
            names = names_in(code if len(body) == 1 else ast.unparse(node))
            if "Checker" not in names.read:
                found.append(Statement(node, file, names))
    return found
