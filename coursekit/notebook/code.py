"""Reading a cell without running it: whether it parses, and which names it reads and binds."""

import ast
import functools
import hashlib
import re
import symtable
import warnings
from dataclasses import dataclass

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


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
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except UNPARSABLE:
        return False
    return True


@functools.lru_cache(maxsize=256)
def names_in(source: str) -> Names:
    """The notebook-wide names that a cell reads and binds, inside its functions too."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            top = symtable.symtable(as_python(source) or "", "<cell>", "exec")
    except UNPARSABLE:
        return Names()
    read, bound, waiting = set(), set(), [top]
    while waiting:
        table = waiting.pop()
        waiting.extend(table.get_children())
        for symbol in table.get_symbols():
            if table is top or symbol.is_global():
                if symbol.is_referenced():
                    read.add(symbol.get_name())
                if symbol.is_assigned() or symbol.is_imported():
                    bound.add(symbol.get_name())
    return Names(frozenset(read), frozenset(bound))
