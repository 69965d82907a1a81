"""Values written out for a student to read."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from coursekit.checks.codec import Opaque, Seed
from coursekit.checks.frames import is_table

MAX_CHARACTERS = 400
MAX_TABLE_CHARACTERS = 1200


def show(value: Any) -> str:
    """`value` on one line, much as a student would type it. A table has lines of its own."""
    text = _show(value)
    limit = MAX_TABLE_CHARACTERS if "\n" in text else MAX_CHARACTERS
    return text if len(text) <= limit else text[:limit] + " ..."


def show_arguments(args: Sequence[Any], kwargs: dict[str, Any]) -> str:
    return ", ".join([*map(show, args), *(f"{key}={show(item)}" for key, item in kwargs.items())])


def tidied(sentences: str) -> str:
    """Without the spaces and punctuation that a table leaves stranded in a sentence."""
    return re.sub(r" *\n(?:, |\. ?| (?=[a-z]))?\n?", "\n", sentences).rstrip()


def _show(value: Any) -> str:
    if is_table(value):
        size = {"max_rows": 10} | ({"max_cols": 8, "max_colwidth": 30} if value.ndim > 1 else {})
        grid = value.to_string(float_format=lambda number: _show(float(number)), **size)
        return f"\n{textwrap.indent(grid, '    ')}\n"
    if isinstance(value, np.ndarray):
        # Six places after the point would turn a tiny number into 0.
        tiny = value.dtype.kind == "f" and ((value != 0) & (np.abs(value) < 1e-4)).any()
        each: Any = {"float": lambda number: _show(float(number))} if tiny else None
        with np.printoptions(
            precision=6, threshold=60, suppress=True, formatter=each, legacy=False
        ):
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
