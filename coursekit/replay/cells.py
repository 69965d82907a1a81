"""The cells of a saved notebook, whichever editor saved it, and which of them need to run."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from coursekit.checks.sheet import Sheet
from coursekit.notebook.code import as_python, cell_digest, compiles, names_in

MAX_CELLS = 5000
MAX_CODE_CHARACTERS = 2_000_000
MAX_PIECES = 4  # The most cells over which one split function is put together again.
STUB = re.compile(r"(# YOUR CODE HERE\s+raise NotImplementedError\(\)|\AYOUR ANSWER HERE)\s*\Z")
READS_ANY_NAME = {"globals", "vars", "eval", "exec"}


class Unreadable(Exception):
    """The file is not a notebook, or is past a limit."""


@dataclass(frozen=True)
class Cell:
    kind: str  # "code" or "markdown"
    source: str
    grade_id: str = ""
    id: str = ""

    @property
    def is_blank(self) -> bool:
        """Whether it is an answer cell that still ends in its stub."""
        return bool(STUB.search(self.source))


@dataclass(frozen=True)
class Step:
    """A cell to run. `index` is its place among the cells that it came from, if it has one."""

    source: str
    index: int = -1
    given: bool = False
    test: bool = False


@dataclass(frozen=True)
class Options:
    """With `exercises`, a cell goes on past a line that fails. Without, it stops as in Jupyter."""

    exercises: tuple[str, ...] = ()
    figures: bool = False
    output_limit: int = 100_000


def read_cells(data: bytes) -> list[Cell]:
    """Only sources and ids are read, so outputs and metadata may break the schema freely."""
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError) as error:
        kind = "a PDF" if data.startswith(b"%PDF") else "cut short, or not a notebook"
        raise Unreadable(f"it is {kind if data else 'empty'}") from error
    try:
        sheets = [notebook] if "cells" in notebook else notebook["worksheets"]
        cells = [_cell(cell) for sheet in sheets for cell in sheet["cells"]]
    except (KeyError, TypeError, AttributeError) as error:
        raise Unreadable("it is JSON, but not a notebook") from error
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells")
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MAX_CODE_CHARACTERS:
        raise Unreadable(
            f"it has more than the limit of {MAX_CODE_CHARACTERS:,} characters of code"
        )
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    text = "".join(cell.get("source") or cell.get("input") or "")
    metadata = _mapping(cell.get("metadata"))
    return Cell(
        "code" if cell.get("cell_type") == "code" else "markdown",
        text.replace("\r\n", "\n").encode(errors="replace").decode(),
        str(_mapping(metadata.get("nbgrader")).get("grade_id") or ""),
        str(cell.get("id") or metadata.get("id") or ""),
    )


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def rejoined(cells: Sequence[Cell]) -> list[Cell]:
    """The cells, with any code that was split in mid-statement put together again."""
    cells, at = list(cells), 0
    while at < len(cells):
        if cells[at].kind == "code" and not compiles(cells[at].source):
            start, stop = _span_that_compiles(cells, at)
            source = "\n".join(cell.source for cell in cells[start:stop])
            keeper = next((cell for cell in cells[start:stop] if cell.grade_id), cells[start])
            cells[start:stop], at = [replace(keeper, source=source)], start
        at += 1
    return cells


def _span_that_compiles(cells: list[Cell], at: int) -> tuple[int, int]:
    for size in range(2, MAX_PIECES + 1):
        for start in range(max(0, at - size + 1), min(at, len(cells) - size) + 1):
            pieces = cells[start : start + size]
            if {cell.kind for cell in pieces} != {"code"} or pieces[0].source[:1] in (" ", "\t"):
                continue
            # IPython runs an indented cell that stands alone, so such a cell is left alone.
            whole = all(as_python(cell.source) is not None for cell in pieces)
            if not whole and compiles("\n".join(cell.source for cell in pieces)):
                return start, start + size
    return at, at + 1


def as_answered(cells: Sequence[Cell], sheet: Sheet) -> list[Cell]:
    """Mend the answers: one turned to Markdown is code again, and one split in two is whole."""

    def is_answer(cell: Cell) -> bool:
        defined = re.findall(r"(?m)^def (\w+)\(", cell.source)
        ours = cell.grade_id in sheet.checks or cell.id in sheet.checks
        return ours or (any(name in sheet.checks for name in defined) and compiles(cell.source))

    return rejoined(
        [replace(c, kind="code") if c.kind != "code" and is_answer(c) else c for c in cells]
    )


def program(cells: Sequence[Cell], sheet: Sheet, everything: bool = False) -> list[Step]:
    """The given cells, then the student's, with only those demonstrations that they lean on."""
    given = {cell_digest(source) for source in sheet.given}
    code = {i: cell.source for i, cell in enumerate(cells) if cell.kind == "code"}
    digests = {i: cell_digest(source) for i, source in code.items()}
    skipped = {i for i in code if digests[i] in sheet.demonstrations and not everything}
    added = {i for i in code if digests[i] not in given} - skipped
    running: set[int] = set()
    while added:
        running |= added
        needed = set().union(*(names_in(code[i]).read for i in added))
        added = {i for i in skipped if needed & READS_ANY_NAME or needed & names_in(code[i]).bound}
        skipped -= added
    steps = [Step(source, given=True) for source in sheet.given]
    return steps + [Step(code[i], i) for i in sorted(running)]


def is_stub(statement: ast.stmt) -> bool:
    """Whether this defines a function with no code, or none but `raise NotImplementedError`."""
    if not isinstance(statement, ast.FunctionDef):
        return False
    body = statement.body[1:] if ast.get_docstring(statement) else statement.body
    return not body or (
        len(body) == 1
        and isinstance(body[0], ast.Raise)
        and "NotImplementedError" in ast.dump(body[0])
    )
