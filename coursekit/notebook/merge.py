"""One cell that both a student and a correction have changed."""

import ast
import difflib

from coursekit.notebook.code import compiles
from coursekit.notebook.outline import PROMPT

Edit = tuple[int, int, list[str]]  # The lines that take the place of those from start to stop.
DOCUMENTED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def merged(base: str, mine: str, new: str) -> str | None:
    """`base` with both sets of edits, or None where they touch the same lines."""
    lines = base.split("\n")
    edits = _edits(lines, mine)
    edits += [edit for edit in _edits(lines, new) if edit not in edits]
    result, at = list[str](), 0
    for start, stop, text in sorted(edits, key=lambda edit: edit[:2]):
        if start < at:
            return None
        result, at = [*result, *lines[at:start], *text], stop
    return "\n".join(result + lines[at:])


def with_new_docstrings(base: str, mine: str, new: str) -> str:
    """An answer that does just what it did, with each docstring that has been corrected."""
    lines, old, corrected = mine.split("\n"), _docstrings(base), _docstrings(new)
    for name, (start, stop, _) in sorted(_docstrings(mine).items(), key=lambda item: -item[1][0]):
        if name in corrected and (name not in old or old[name][2] != corrected[name][2]):
            lines[start:stop] = corrected[name][2]
    return swapped if compiles(swapped := "\n".join(lines)) else mine


def lines_not_in(text: str, *others: str) -> list[str]:
    known = {line.strip() for other in others for line in other.split("\n")} | {""}
    return [
        s for s in text.split("\n") if s.strip() not in known and not PROMPT.fullmatch(s.strip())
    ]


def _edits(lines: list[str], text: str) -> list[Edit]:
    other = text.split("\n")
    steps = difflib.SequenceMatcher(None, lines, other, autojunk=False).get_opcodes()
    return [(start, stop, other[a:b]) for tag, start, stop, a, b in steps if tag != "equal"]


def _docstrings(source: str) -> dict[str, Edit]:
    """Where each is, by the name that it documents. One that shares its lines is left out."""
    lines, found = source.split("\n"), {}
    for node in ast.walk(ast.parse(source)) if compiles(source) else ():
        if isinstance(node, DOCUMENTED) and ast.get_docstring(node):
            start, stop = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            if start >= node.lineno and all(each.lineno > stop for each in node.body[1:]):
                found[node.name] = start, stop, lines[start:stop]
    return found
