"""Small edits of arithmetic, comparisons, numbers and names."""

import ast
from collections.abc import Iterator
from types import ModuleType

from coursekit.diagnosis.scope import Scope, called, is_read, piece
from coursekit.diagnosis.trees import Edit, altered, like

SIGNS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
}
OPERATORS = {sign: kind() for kind, sign in SIGNS.items()}
MIXED_UP = {
    **{"+": "- * |", "-": "+ /", "*": "@ / + **", "/": "* // -", "//": "/ %", "%": "// /"},
    **{"**": "*", "@": "*", "&": "|", "|": "& ^", "^": "**"},
    **{"<": "<= > >= !=", "<=": "< >= > ==", ">": ">= < <= != ==", ">=": "> <= < =="},
    **{"==": "!= <= >= < > in", "!=": "== < >", "in": "==", "is": "==", "is not": "!="},
}
FOR_A_NUMBER = {0: ["-{}"], 1: ["_np.eye(len({}))"]}
SPECIAL = {("^", "**"): "caret", ("//", "/"): "truncation"}
STARTS = (ast.Assign, ast.Return, ast.Tuple)  # Where the best so far gets its first value.


def operator_edits(node: ast.AST, scope: Scope) -> Iterator[Edit]:
    match node:
        case ast.BinOp() | ast.AugAssign():
            sign = SIGNS.get(type(node.op), "")
            for other in MIXED_UP.get(sign, "").split():
                kind, new = (
                    SPECIAL.get((sign, other), "operator"),
                    altered(node, op=OPERATORS[other]),
                )
                yield Edit(kind, node, {node: new}, sign, int(kind == "operator"), (sign, other))
            if isinstance(node, ast.BinOp):
                yield from _of_arithmetic(node, sign)
        case ast.Compare(left, [test], [right]):
            sign = SIGNS[type(test)]
            for at, other in enumerate(MIXED_UP.get(sign, "").split()):
                new = altered(node, ops=[OPERATORS[other]])
                yield Edit("comparison", node, {node: new}, sign, min(at, 1), (sign, other))
            for side in (left, right):
                yield from _out_by_one(side, 3)
        case ast.BoolOp(op, values):
            new = altered(node, op=ast.Or() if isinstance(op, ast.And) else ast.And())
            yield Edit("logic", node, {node: new}, cost=1)
            for value in values:
                rest = [each for each in values if each is not value]
                new = altered(node, values=rest) if rest[1:] else rest[0]
                yield Edit("logic", node, {node: new}, cost=2)
        case ast.UnaryOp(op, operand) if not isinstance(operand, ast.Constant):
            kind = "sign" if isinstance(op, ast.USub) else "condition"
            yield Edit(kind, node, {node: operand}, cost=1, label="no minus")
            if isinstance(op, ast.Invert):  # On whole numbers it is not "not".
                yield Edit("operator", node, {node: like("1 - x", x=operand)}, "~", 1)
            if isinstance(operand, ast.BinOp):
                new = altered(operand, left=altered(node, operand=operand.left))
                yield Edit("brackets", node, {node: new}, cost=1)
        case ast.Constant() | ast.UnaryOp():
            yield from _of_constant(node, scope)
        case ast.Name(name) if is_read(node):
            yield from _of_name(node, name, scope)
        case ast.Slice():
            for bound in filter(None, (node.lower, node.upper)):
                yield from _out_by_one(bound, 1)
            for part, end in [("lower", 1), ("upper", -1)]:
                new = altered(node, **{part: None if getattr(node, part) else ast.Constant(end)})
                yield Edit("bound", scope.tree.parents[node], {node: new}, cost=2)
        case ast.Subscript(slice=index):
            for each in index.elts if isinstance(index, ast.Tuple) else [index]:
                yield from _out_by_one(each, 2) if not isinstance(each, ast.Slice) else ()
        case ast.Call(args=args) if called(node) in ("range", "arange"):
            yield from _of_range(node, args)
    if isinstance(node, (ast.If, ast.While, ast.IfExp)):
        yield from _of_test(node.test)


def _of_arithmetic(node: ast.BinOp, sign: str) -> Iterator[Edit]:
    left, right = node.left, node.right
    if sign == "+":  # Lists are joined by it, and arrays are not.
        yield Edit("operator", node, {node: like("_np.hstack([a, b])", a=left, b=right)}, sign, 2)
    if sign != "*":
        yield Edit("order", node, {node: altered(node, left=right, right=left)}, cost=1, label=sign)
    for kept, lost in [(left, right), (right, left)]:
        yield Edit("extra term", node, {node: kept}, cost=2, label=(sign, ast.dump(lost)))
    if sign == "*":
        for a, b in [(left, right), (right, left)]:  # A factor beside a logarithm.
            yield Edit(
                "operator", node, {node: like("_np.log(a) + b", a=a, b=b)}, sign, 3, a is left
            )
    if sign == "*" and isinstance(left, ast.List) and len(left.elts) == 1:
        apart = like("[x for _ in range(n)]", x=left.elts[0], n=right)
        yield Edit("alias", node, {node: apart}, piece(left.elts[0]), 0)
    last: ast.expr = left
    while isinstance(last, ast.BinOp):  # It belonged with the last operand, however deep that is.
        last = last.right
        yield Edit("brackets", node, {node: left, last: altered(node, left=last)}, cost=1)
    if isinstance(left, ast.BinOp):
        # (a + b) / n, where only a was to be divided.
        yield Edit(
            "brackets", node, {node: altered(left, left=altered(node, left=left.left))}, "", 2
        )
    if isinstance(right, ast.BinOp):
        inner = altered(node, right=right.left)
        yield Edit("brackets", node, {node: altered(right, left=inner)}, cost=1)
    for side, call in [("left", left), ("right", right)]:
        if isinstance(call, ast.Call) and (call.args or isinstance(call.func, ast.Attribute)):
            inside = call.args[0] if call.args else call.func.value  # type: ignore[attr-defined]
            swaps = {node: call, inside: altered(node, **{side: inside})}
            yield Edit("brackets", node, swaps, cost=1)


def _of_constant(node: ast.Constant | ast.UnaryOp, scope: Scope) -> Iterator[Edit]:
    parent = scope.tree.parents[node]
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError):
        return
    others: list[float]
    if isinstance(value, bool):
        others = [not value]
    elif isinstance(value, (int, float)) and not isinstance(parent, ast.UnaryOp):
        others = [value + 1, value - 1, -value, 0, 1, 2, 0.5, value * 2, value / 2]
        others += [value * 10, value / 10] * isinstance(value, float)
        others += [float("inf"), -float("inf")] * isinstance(parent, STARTS)
    elif value is None and isinstance(parent, ast.Return):
        others = [0]
    else:
        return
    text = piece(node)
    for other in (each for each in dict.fromkeys(others) if each != value):
        yield Edit("number", node, {node: ast.Constant(other)}, text, 2, (value, other))
    if type(value) is int and isinstance(parent, (ast.Assign, ast.List, ast.Call)):
        yield Edit("truncation", node, {node: ast.Constant(float(value))}, cost=1)
    for name in scope.known_at(node):
        cost = 1 if name in scope.unused else 3
        yield Edit("fixed value", node, {node: like(name)}, text, cost, (value, name))
        for template in FOR_A_NUMBER.get(value, []) + ["len({})"]:
            new = like(template.format(name))
            yield Edit("fixed value", node, {node: new}, text, 4, (value, name, template))


def _of_name(node: ast.Name, name: str, scope: Scope) -> Iterator[Edit]:
    is_own, value = name in scope.variables, scope.notebook.get(name, len)
    if not is_own and (name not in scope.notebook or isinstance(value, (ModuleType, type))):
        return
    for other in scope.known_at(node) if is_own else scope.parameters:
        if other != name and (is_own or not callable(value) or other in scope.unused):
            kind, cost = ("variable", 2) if is_own else ("notebook variable", 0)
            cost -= is_own and other in scope.unused
            yield Edit(kind, node, {node: like(other)}, name, cost, (name, other))
            if is_own:
                yield Edit(kind, node, {node: like(f"len({other})")}, name, 4, (name, other, len))


def _out_by_one(node: ast.expr, cost: int) -> Iterator[Edit]:
    for template in ("x + 1", "x - 1") if not isinstance(node, ast.Constant) else ():
        yield Edit("bound", node, {node: like(template, x=node)}, "", cost, (template, piece(node)))


def _of_range(node: ast.Call, args: list[ast.expr]) -> Iterator[Edit]:
    for each in args[:2]:
        yield from _out_by_one(each, 1)
    if len(args) == 1:
        for end in (args[0], like("x + 1", x=args[0])):
            yield Edit("bound", node, {node: altered(node, args=[ast.Constant(1), end])}, cost=1)
    elif len(args) == 2:
        for end in (args[1], like("x - 1", x=args[1])):
            yield Edit("bound", node, {node: altered(node, args=[end])}, cost=1)


def _of_test(test: ast.expr) -> Iterator[Edit]:
    yield Edit("condition", test, {test: like("not x", x=test)}, cost=2)
    value = test.operand if isinstance(test, ast.UnaryOp) else test
    if isinstance(value, (ast.Name, ast.Subscript, ast.Call)):
        new = like("x is not None", x=value)
        yield Edit("zero is false", test, {value: new}, piece(value), 1)
