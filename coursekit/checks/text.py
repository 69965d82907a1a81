"""Values written out for a student to read."""

import re
from typing import Any

import numpy as np

from coursekit.checks.codec import Opaque, Seed

MAX_CHARACTERS = 400


def show(value: Any) -> str:
    """`value` on one line, much as a student would type it."""
    text = _show(value)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " ..."


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        with np.printoptions(precision=6, threshold=60, suppress=True, legacy=False):
            text = np.array2string(value, separator=", ")
        return re.sub(r"(?<=\[) | (?=[,\]])", "", " ".join(text.split()))
    if isinstance(value, np.generic):
        return _show(value.item())
    if isinstance(value, float):
        return repr(float(f"{value:.8g}"))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_show(k)}: {_show(v)}" for k, v in value.items()) + "}"
    if isinstance(value, (set, frozenset)):
        return "{" + ", ".join(sorted(map(_show, value))) + "}" if value else "set()"
    if isinstance(value, list):
        return "[" + ", ".join(map(_show, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(_show, value)) + (",)" if len(value) == 1 else ")")
    if isinstance(value, Seed):
        return f"np.random.default_rng({value.number})"
    if isinstance(value, Opaque):
        return kind_of(value)
    return repr(value)


def kind_of(value: Any) -> str:
    """The type of `value` in words, with its article."""
    if isinstance(value, (bool, np.bool_)):
        return "True or False"
    if isinstance(value, (int, float, np.number)):
        return "a number"
    if value is None:
        return "None"
    name = value.kind if isinstance(value, Opaque) else type(value).__name__
    name = {"ndarray": "array", "str": "string", "dict": "dictionary"}.get(name, name)
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"
