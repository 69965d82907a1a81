"""Reading code without running it: whether it parses, and which names it reads and binds."""

import ast
import functools
import hashlib
import re
import symtable
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
DEFINITION = re.compile(r"^(?:async\s+def|def|class)\s+(\w+)", re.MULTILINE)
_READING = threading.RLock()  # In Python 3.11.7, `ast.parse` can fail when two threads are in it.


@dataclass(frozen=True)
class Names:
    read: frozenset[str] = frozenset()
    bound: frozenset[str] = frozenset()


def cell_digest(source: str) -> str:
    """A cell's identity, whatever an editor did to the ends of its lines."""
    text = "\n".join(map(str.rstrip, source.strip().splitlines()))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


@functools.lru_cache(maxsize=256)
def as_python(source: str) -> str | None:
    """The cell as plain Python, with IPython's magics spelled out. None if it does not compile."""
    if compiles(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        # These only wrap the cell, and would hide its statements in a string.
        source = re.sub(r"\A\s*%%(time|capture)\b.*", "", source)
        source = TransformerManager().transform_cell(source)
    except Exception:
        return None
    return source if compiles(source) else None


@functools.lru_cache(maxsize=256)
def compiles(source: str) -> bool:
    return bool(_quietly(compile, source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True))


@functools.lru_cache(maxsize=256)
def statements(source: str) -> list[ast.stmt]:
    """A cell's top-level statements. One that does not compile has none."""
    tree = _quietly(ast.parse, as_python(source) or "")
    return tree.body if tree else []


@functools.lru_cache(maxsize=256)
def names_in(source: str) -> Names:
    """The notebook-wide names that a cell reads and binds, inside its functions too."""
    top = _quietly(symtable.symtable, as_python(source) or "", "<cell>", "exec")
    read, bound, waiting = set(), set(), [top] if top else []
    while waiting:
        table = waiting.pop()
        waiting.extend(table.get_children())
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                if symbol.is_referenced():
                    read.add(symbol.get_name())
                if symbol.is_assigned() or symbol.is_imported():
                    bound.add(symbol.get_name())
    if "get_ipython" in read:  # A magic's code is in a string.
        magics = source if re.match(r"\s*%%", source) else re.findall(r"[%!].*", source)
        read.update(re.findall(r"\w+", "".join(magics)))
    return Names(frozenset(read), frozenset(bound))


def is_stub(statement: ast.stmt) -> bool:
    """Whether this defines a function, or a class of them, that only raises NotImplementedError."""
    if not isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return False
    body = statement.body[1:] if ast.get_docstring(statement) else statement.body
    if isinstance(statement, ast.ClassDef):
        return all(map(is_stub, body))
    return not body or (
        len(body) == 1
        and isinstance(body[0], ast.Raise)
        and "NotImplementedError" in ast.dump(body[0])
    )


def _quietly(read: Callable[..., Any], *arguments: Any) -> Any:
    try:
        with _READING, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return read(*arguments)
    except UNPARSABLE:
        return None
