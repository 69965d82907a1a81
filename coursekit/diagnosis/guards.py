"""Limits on edited code, which may do anything. They count steps and sizes, and never time."""

import ast
import contextlib
import functools
import math
import os
import random
import sys
import threading
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

LONGEST = 3000  # Of an array's axis. Broadcasting can square it.
LARGEST = 10**6
DEEPEST = 12
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_TRUNC
OUTWARD = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "builtins.", "webbrowser.")
HARMLESS = {"os.listdir", "os.scandir", "os.walk", "builtins.id"}
_state = threading.local()


class Stop(BaseException):
    """Code has gone past a limit. It is not an Exception, so that the code cannot catch it."""


def small(value: Any) -> Any:
    kind = type(value)
    if kind is np.ndarray:
        if value.size > LONGEST and (value.size > LARGEST or max(value.shape) > LONGEST):
            raise Stop
    elif kind is int:
        if value.bit_length() > 10**5:
            raise Stop
    elif kind in (list, tuple, str, range):
        if value[LARGEST:] or _is_deep(value):
            raise Stop
    elif kind.__module__ == "itertools":  # It could run for ever inside `list` or `sum`.
        return _counted(value)
    return value


def _is_deep(value: Any) -> bool:
    """NumPy takes for ever over a list that holds itself."""
    for _ in range(DEEPEST):
        if type(value) not in (list, tuple) or not value:
            return False
        value = value[0] if type(value[0]) in (list, tuple) else value[-1]
    return True


def _counted(items: Iterator[Any]) -> Iterator[Any]:
    for count, item in enumerate(items):
        if count > LARGEST // 10:
            raise Stop
        yield item


def size(value: Any, limit: float = 1e12) -> Any:
    """An argument, which may say how much to make. Past `limit`, making it would fail at once."""
    parts = value if type(value) is tuple and len(value) < 9 else (value,)
    whole = all(isinstance(part, (int, np.integer)) for part in parts)
    if whole and LARGEST < math.prod(map(int, parts)) < limit:
        raise Stop
    return small(value)


def count(value: Any) -> Any:
    """An argument of `factorial` or the like, whose work grows without limit."""
    if isinstance(value, (int, np.integer)) and value > 10**4:
        raise Stop
    return value


def power(base: Any, exponent: Any) -> Any:
    if type(base) is int and type(exponent) is int and base.bit_length() * exponent > 10**5:
        raise Stop
    return base**exponent


NAMES = {"_small": small, "_size": size, "_count": count, "_power": power, "_np": np}


def guarded(node: ast.AST) -> ast.AST:
    """This new node, whose children are guarded already, with a guard on whatever can grow."""

    def through(guard: str, *values: ast.expr) -> ast.expr:
        if isinstance(values[0], (ast.Constant, ast.Starred)) and not values[1:]:
            return values[0]
        name = ast.copy_location(ast.Name(guard, ast.Load()), node)
        return ast.copy_location(ast.Call(name, list(values), []), node)

    match node:
        case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name)):
            guard = "_count" if name in ("factorial", "comb", "perm") else "_size"
            node.args = [through(guard, each) for each in node.args]
        case ast.keyword() | ast.Assign() | ast.AugAssign() | ast.Return(value=ast.expr()):
            node.value = through("_size" if isinstance(node, ast.keyword) else "_small", node.value)  # type: ignore[arg-type]
            if isinstance(node, ast.AugAssign) and isinstance(node.op, (ast.Pow, ast.LShift)):
                node.value = through("_count", node.value)
        case ast.BinOp(op=ast.Pow()):
            return through("_power", node.left, node.right)
        case ast.BinOp(op=ast.LShift()):
            node.right = through("_count", node.right)
        case ast.BinOp(ast.List() | ast.Tuple(), ast.Mult()):
            node.right = through("_size", node.right)
        case ast.ExceptHandler(type=None | ast.Name("BaseException")):
            node.type = ast.copy_location(ast.Name("Exception", ast.Load()), node)
    return node


@contextlib.contextmanager
def without_effects() -> Iterator[None]:
    """Nothing is written or started, and the global random generators end as they began."""
    _listen()
    generators, tracer = (random.getstate(), np.random.get_state()), sys.gettrace()
    try:
        random.seed(0)
        np.random.seed(0)
        with warnings.catch_warnings(), np.errstate(all="ignore"), np.printoptions():
            warnings.simplefilter("ignore")
            _state.active = True
            yield
    finally:
        _state.active = False
        sys.settrace(tracer)
        random.setstate(generators[0])
        np.random.set_state(generators[1])


@functools.cache
def _listen() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not getattr(_state, "active", False) or event in HARMLESS:
        return
    if event.startswith(OUTWARD) or (event == "open" and arguments[2] & WRITING):
        raise PermissionError(f"{event} is not allowed while the check looks for the mistake")
