"""A check for the book's *Check* button. It runs in Pyodide, where an unzipped handout is at hand.

Each check starts afresh from the given cells and the answers above it. SciPy and its like are large
downloads, so a statement that needs one is passed over until something uses what it defines.
"""

import ast
import builtins
import contextlib
import json
import linecache
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coursekit.checker import examine
from coursekit.checks.attempt import CappedText
from coursekit.checks.sheet import SUFFIX, Sheet
from coursekit.notebook.cells import Role
from coursekit.notebook.code import names_in

PACKAGES = {"scipy": "scipy", "pandas": "pandas", "sklearn": "scikit-learn"}  # By what they import.
MOST_PRINTED = 5000


class Needs(BaseException):
    """Names a package to load before trying again. The reader's code does not catch it."""


class Broken(BaseException):
    """Says that an earlier exercise's cell fails, where this one needs it."""


class Unloaded:
    """The last of the import system's finders, so it is asked only for what is not there."""

    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
        importer = next(file for file in files if not file.startswith("<frozen"))
        if name in PACKAGES and "-packages" not in importer:  # A library may be only asking.
            raise Needs(PACKAGES[name])


class Builtins(dict[str, Any]):
    """Python looks here last, so this is where the use of a name that was passed over shows."""

    def __init__(self) -> None:
        super().__init__(vars(builtins))
        self.passed_over: dict[str, BaseException] = {}

    def __missing__(self, name: str) -> Any:
        raise self.passed_over.get(name, KeyError(name))


class Page:
    def __init__(self, notebook: str) -> None:
        self.sheet = Sheet.load(Path(notebook + SUFFIX))

    def reply(self, request: str) -> str:
        """From JSON with `name` and `answers`, to JSON with `needs` or else a verdict."""
        asked, printed = json.loads(request), CappedText(MOST_PRINTED)
        name = asked["name"]
        try:
            with _noting_imports():
                status, text = self._check(name, asked["answers"], printed)
        except Needs as needed:
            return json.dumps({"needs": str(needed)})
        except Broken as broken:
            status, text = "failed", f"✗ {name}\n  {broken}"
        return json.dumps({"status": status, "text": text, "printed": printed.getvalue()})

    def _check(self, name: str, answers: dict[str, str], printed: CappedText) -> tuple[str, str]:
        if name not in self.sheet.outline.slots:
            raise Broken("The book has changed since this page was opened. Reload the page.")
        namespace = {"__name__": "__main__", "__builtins__": Builtins()}
        for cell in self.sheet.outline.cells:
            source = answers.get(cell.grade_id, cell.source)
            if cell.grade_id == name:
                with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
                    _run_own(name, source, namespace)
                break
            if cell.is_code and cell.role in (Role.GIVEN, Role.ANSWER):
                with contextlib.redirect_stdout(CappedText(0)):
                    _run_earlier(cell.grade_id, source, namespace)
        verdict = examine(self.sheet, name, namespace)
        return verdict.status, str(verdict)


@contextlib.contextmanager
def _noting_imports() -> Iterator[None]:
    sys.meta_path.append(Unloaded)
    try:
        yield
    finally:
        sys.meta_path.remove(Unloaded)


def _statements(name: str, source: str) -> list[ast.stmt]:
    """Messages and the search for a mistake read the cell's lines from `linecache`."""
    linecache.cache[f"<{name}>"] = (len(source), None, source.splitlines(True), f"<{name}>")
    return ast.parse(source, f"<{name}>").body


def _run(name: str, statement: ast.stmt, namespace: dict[str, Any]) -> None:
    """As at a prompt, so that an expression shows its value."""
    exec(compile(ast.Interactive([statement]), f"<{name}>", "single"), namespace)


def _run_own(name: str, source: str, namespace: dict[str, Any]) -> None:
    try:
        for statement in _statements(name, source):
            _run(name, statement, namespace)
    except (Exception, SystemExit) as error:
        raise Broken(f"Its code does not run. {_described(name, error)}") from None


def _run_earlier(name: str, source: str, namespace: dict[str, Any]) -> None:
    """A name that the cell fails to define is noted, with the reason."""
    reasons = namespace["__builtins__"].passed_over

    def broken(error: BaseException) -> Broken:
        return Broken(f"This needs `{name}`, above, which does not run. {_described(name, error)}")

    try:
        statements = _statements(name, source)
    except (SyntaxError, ValueError) as error:
        statements, reasons[name] = [], broken(error)
    for statement in statements:
        try:
            _run(name, statement, namespace)
        except (Needs, Broken, Exception, SystemExit) as error:
            reason = error if isinstance(error, (Needs, Broken)) else broken(error)
            reasons |= dict.fromkeys(names_in(ast.unparse(statement)).bound, reason)


def _described(name: str, error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == f"<{name}>"]
    if isinstance(error, SyntaxError):
        return f"Line {error.lineno}: {type(error).__name__}: {error.msg}"
    return "".join(f"Line {line}: " for line in lines[-1:]) + f"{type(error).__name__}: {error}"
