"""The names that an edit of one function may use."""

import ast
from dataclasses import dataclass
from functools import cached_property

from coursekit.checks.attempt import Namespace
from coursekit.diagnosis.trees import Tree


@dataclass(frozen=True)
class Scope:
    function: ast.FunctionDef
    tree: Tree
    notebook: Namespace

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Those of its body, from the top, without its docstring or any print."""
        body = self.function.body[bool(ast.get_docstring(self.function)) :]
        found, waiting = [], list[ast.AST](reversed(body))
        while waiting:
            node = waiting.pop()
            if called(node) != "print" and not isinstance(node, (ast.Assert, ast.Raise, ast.arg)):
                found.append(node)
                returns = getattr(node, "returns", getattr(node, "annotation", None))
                waiting += reversed([c for c in ast.iter_child_nodes(node) if c is not returns])
        return found

    @cached_property
    def parameters(self) -> list[str]:
        return [each.arg for each in self.function.args.args]

    @cached_property
    def variables(self) -> list[str]:
        stored = [n.id for n in self.nodes if isinstance(n, ast.Name) and not is_read(n)]
        inner = [n.arg for n in ast.walk(self.function) if isinstance(n, ast.arg)]
        return [name for name in dict.fromkeys([*inner, *stored]) if name != "_"]

    @cached_property
    def unused(self) -> set[str]:
        read = {node.id for node in self.nodes if isinstance(node, ast.Name) and is_read(node)}
        return set(self.variables) - read

    def known_at(self, node: ast.AST) -> list[str]:
        """The variables that can have a value by the time that this node runs."""
        loops = [each for each in self.tree.above(node) if isinstance(each, (ast.For, ast.While))]
        line = max(getattr(each, "end_lineno", 0) or each.lineno for each in [node, *loops])  # type: ignore[attr-defined]
        return [name for name in self.variables if self._first_lines.get(name, 0) <= line]

    @cached_property
    def _first_lines(self) -> dict[str, int]:
        stores = [n for n in self.nodes if isinstance(n, ast.Name) and not is_read(n)]
        return {n.id: n.lineno for n in reversed(stores) if n.id not in self.parameters}


def is_read(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def called(node: ast.AST) -> str:
    """The last name of what a call calls, or ""."""
    match node:
        case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def piece(node: ast.AST) -> str:
    """Its code, or the start of that."""
    text = ast.unparse(node)
    return text if len(text) <= 40 else text[:37] + "..."
