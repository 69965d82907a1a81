"""A released notebook small enough to read, and ways to change a copy of it."""

from dataclasses import replace

from coursekit.notebook.cells import Cell, Role
from coursekit.notebook.outline import Outline

STUB = 'def {}(x):\n    """Doc."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'


def slot(name, source, role, kind="code"):
    return Cell(kind, source, name, name, role)


RELEASED = [
    Cell("markdown", "# Title\nName:", "title"),
    slot("setup", "import math\nLIMIT = 3", Role.GIVEN),
    slot("f", STUB.format("f"), Role.ANSWER),
    slot("check-f", 'check("f")', Role.TEST),
    Cell("code", "data = [1, 2]\ndef curve(): return f(data)", "demo"),
    slot("g", STUB.format("g"), Role.ANSWER),
    slot("check-g", 'check("g")', Role.TEST),
    Cell("markdown", "Why?\nSay.", "question"),
    slot("why", "YOUR ANSWER HERE", Role.WRITTEN, "markdown"),
    Cell("code", "print(data)", "last"),
]
OUTLINE = Outline(RELEASED)


def code(source):
    return Cell("code", source)


def note(source):
    return Cell("markdown", source)


def copy(**changes):
    """By id: a cell's new source, or a list of what stands in its place, with `...` for itself."""
    cells = []
    for cell in RELEASED:
        change = changes.get(cell.id.replace("-", "_"), [...])
        for each in change if isinstance(change, list) else [change]:
            cells.append(
                cell
                if each is ...
                else replace(cell, source=each)
                if isinstance(each, str)
                else each
            )
    return cells
