"""Syntax trees with some nodes swapped for others. The trees that are read are never changed."""

import ast
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

Swaps = dict[Any, Any]  # A statement may be swapped for a list of them, even an empty one.


@dataclass(frozen=True)
class Edit:
    kind: str
    blamed: Any  # The node whose line is at fault.
    swaps: Swaps
    piece: str = ""
    cost: int = 0  # The less like a slip that people make, the more.
    label: object = None  # Edits with one label can be made together, as one slip made twice.

    @property
    def line(self) -> int:
        return int(self.blamed.lineno)


def like(template: str, **parts: ast.AST) -> Any:
    """The expression in `template`, with these parts in place of their names."""
    return _filled(_parsed(template), parts)


@functools.lru_cache(maxsize=1024)
def _parsed(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def _filled(node: Any, parts: dict[str, ast.AST]) -> Any:
    if isinstance(node, list):
        return [_filled(each, parts) for each in node]
    if isinstance(node, ast.Name) and node.id in parts:
        return parts[node.id]
    if not isinstance(node, ast.AST):
        return node
    return type(node)(*(_filled(getattr(node, name, None), parts) for name in node._fields))


def altered(node: Any, **fields: Any) -> Any:
    """A shallow copy, with other values in these fields."""
    new = type(node)(*(fields.get(name, getattr(node, name, None)) for name in node._fields))
    return ast.copy_location(new, node)


def same(node: ast.AST) -> ast.AST:
    return node


@dataclass
class Tree:
    """Copies of `root`, each node passed through `finish`. They share all that is not swapped."""

    root: ast.stmt
    finish: Callable[[ast.AST], ast.AST] = same
    parents: dict[ast.AST, ast.AST] = field(default_factory=dict)
    _copies: dict[ast.AST, ast.AST] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for parent in ast.walk(self.root):
            self.parents |= dict.fromkeys(ast.iter_child_nodes(parent), parent)

    def above(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def with_swaps(self, swaps: Swaps) -> Any:
        touched = {each for node in swaps for each in self.above(node)}
        return self._copy(self.root, dict(swaps), touched, self.root.lineno)

    def _copy(self, node: Any, swaps: Swaps, touched: set[ast.AST], line: int) -> Any:
        if isinstance(node, list):
            copies = [self._copy(each, swaps, touched, line) for each in node]
            flat = [x for each in copies for x in (each if isinstance(each, list) else [each])]
            return flat or [ast.Pass(lineno=line, col_offset=0)] * bool(node)
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        line = getattr(node, "lineno", line)
        if node in swaps:
            new = swaps.pop(node)  # It may hold the node that it replaces.
            copy = self._copy(new, swaps, touched | {node}, line) if new != [] else []
            swaps[node] = new
            return copy
        shared = node in self.parents and node not in touched
        if not shared or node not in self._copies:
            fields = (
                self._copy(getattr(node, n, None), swaps, touched, line) for n in node._fields
            )
            place: dict[str, Any] = {"lineno": line, "col_offset": 0}
            copy = self.finish(type(node)(*fields, **place))
            if not shared:
                return copy
            self._copies[node] = copy
        return self._copies[node]
