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


def corrected_answer(base: str, mine: str, new: str, is_code: bool) -> str:
    """The answer, doing just what it did. Docstrings are corrected, and the rest is quoted."""
    if is_code and compiles(mine) and compiles(new):
        old, theirs = _docstrings(base), _docstrings(mine)
        lines = mine.split("\n")
        for name, (start, stop, _) in sorted(theirs.items(), key=lambda item: -item[1][0]):
            if (text := _docstrings(new).get(name)) and (
                name not in old or old[name][2] != text[2]
            ):
                lines[start:stop] = text[2]
        mine = swapped if compiles(swapped := "\n".join(lines)) else mine
    known = set(map(str.strip, [*base.split("\n"), *mine.split("\n"), ""]))
    quoted = [
        s for s in new.split("\n") if s.strip() not in known and not PROMPT.fullmatch(s.strip())
    ]
    if not quoted:
        return mine
    mark = "# " if is_code else "> "
    notice = ["The corrected notebook has these lines here too:", *quoted]
    return "\n".join([mine.rstrip(), "", *(mark + line for line in notice)])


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
