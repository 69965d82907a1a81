"""Mutants that are wrong only on what smooth random cases lack: zeros, ties, index 0, small sums."""

import ast
import inspect
import re
from collections.abc import Callable, Iterator

from course_utils.checks.exercise import Exercise

ORDERING = re.compile(r"\b(arg)?(max|min|sort|sorted|unique)\(")
TROUBLES = {
    "an array holds a zero": "not np.all(each)",
    "an array has ties": "len(np.unique(each)) < each.size",
}

Passes = Callable[[str], bool]  # Whether this source earns full points.


def blind_spots(exercise: Exercise, passes: Passes) -> Iterator[str]:
    """Each is tried only where a probe shows that the values are floats, or may be indices."""
    source = exercise.source
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.BinOp(op=ast.Div(), right=d) | ast.AugAssign(op=ast.Div(), value=d):
                is_fixed = not any(isinstance(each, ast.Name) for each in ast.walk(d))
                whole = _replaced(source, d, "np.asarray({}).astype(int, casting='safe')")
                if not is_fixed and not passes(whole):
                    yield _replaced(source, d, "np.maximum({}, 1)")
            case ast.Compare(x, [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]):
                negation = "not " * isinstance(test, ast.Is)
                yield _replaced(source, node, f"({negation}np.any({ast.unparse(x)}))")
            case ast.If(test) | ast.IfExp(test) | ast.While(test):
                text = str(ast.get_source_segment(source, test))
                if (new := re.sub(r"len\((\w+)\)(?= [=>]=? 0|$)", r"np.any(\1)", text)) != text:
                    yield _replaced(source, test, new)
    if not isinstance(exercise.answer, type):
        yield from _troubled(exercise, passes)


def _troubled(exercise: Exercise, passes: Passes) -> Iterator[str]:
    (part,) = exercise.definition.parts

    def after(line: str) -> str:
        return exercise.definition.with_bodies([part.indented(line) + part.body])

    arrays = [
        name
        for name in inspect.signature(exercise.answer).parameters
        if not passes(after(f"assert getattr({name}, 'dtype', None) != float"))
    ]
    for trouble, test in TROUBLES.items():
        if arrays and ("ties" not in trouble or ORDERING.search(part.body)):
            found = f"any({test} for each in map(np.asarray, [{', '.join(arrays)}]))"
            yield after(f"if {found}: return None  # Wrong if {trouble}.")


def _replaced(source: str, node: ast.expr, template: str) -> str:
    lines = source.encode().splitlines(keepends=True)  # Columns count bytes.
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    last = node.end_lineno or node.lineno
    after = lines[last - 1][node.end_col_offset :] + b"".join(lines[last:])
    new = template.replace("{}", str(ast.get_source_segment(source, node)))
    return before.decode() + new + after.decode()
