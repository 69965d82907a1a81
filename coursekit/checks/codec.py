"""Values as JSON, so that nothing but plain data leaves a student's process."""

import base64
import json
import numbers
from collections import deque
from collections.abc import KeysView, Mapping, ValuesView
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import numpy as np

from coursekit.checks import frames

DTYPES = {"b": bool, "i": np.int64, "u": np.int64, "f": np.float64, "U": str}
MAX_ARRAY_CHARACTERS = 10**7
PLAIN = frozenset({type(None), bool, int, float, str})


@dataclass(frozen=True)
class Seed:
    """An argument that reaches the function as `np.random.default_rng(number)`."""

    number: int


@dataclass(frozen=True, eq=False)
class Opaque:
    """A value that is not plain data. It equals nothing."""

    kind: str


def encode(value: Any, tables: bool = True, packed: bool = False) -> Any:
    """`value` as something `json.dumps` takes. Subclasses lose their own behaviour.

    Without `tables`, a DataFrame or Series is only the array of its values. With `packed`, an
    array of numbers is its bytes, which are quicker than digits and only for this machine.
    """
    if type(value) in PLAIN:
        return value
    if type(value) is np.ndarray:
        return _encode_array(value, packed)
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, (int, np.integer)):
        return int(value)
    if isinstance(value, (float, numbers.Real, Decimal)):
        return float(value)
    if isinstance(value, tuple):
        return {"tuple": [encode(item, tables, packed) for item in value]}
    if isinstance(value, (list, range, deque, ValuesView)):
        return [encode(item, tables, packed) for item in value]
    if isinstance(value, Mapping):
        return {"dict": [[encode(k), encode(item, tables, packed)] for k, item in value.items()]}
    if isinstance(value, (set, frozenset, KeysView)):
        return {"set": sorted((encode(item) for item in value), key=json.dumps)}
    if isinstance(value, Seed):
        return {"seed": value.number}
    if isinstance(value, Opaque):
        return {"other": value.kind}
    if frames.is_scalar(value) or (tables and frames.is_table(value)):
        return {"pandas": encode(frames.taken_apart(value))}
    if type(value) in (date, datetime):
        return {type(value).__name__: value.isoformat()}
    if hasattr(value, "__array__"):
        return _encode_array(np.asarray(value), packed)
    return {"other": type(value).__name__}


def _encode_array(array: np.ndarray, packed: bool) -> Any:
    array = np.real_if_close(array)
    if array.dtype.kind == "c":
        return {"other": "complex number"}
    if array.ndim == 0 and isinstance(array.item(), (str, numbers.Real)):
        return encode(array.item())
    form = {"shape": array.shape, "kind": (kind := array.dtype.kind)}
    if packed and kind in "fi":
        return {"bytes": base64.b64encode(array.astype(DTYPES[kind]).tobytes()).decode()} | form
    if kind in DTYPES:
        return {"array": array.ravel().tolist()} | form
    return encode(array.tolist()) if array.ndim else {"other": str(array.dtype)}


def decode(data: Any) -> Any:
    """The inverse of `encode`. Malformed data raises, and never runs anything."""
    if isinstance(data, list):
        return [item if type(item) in PLAIN else decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    if "bytes" in data:
        kind = {"f": np.float64, "i": np.int64}[data["kind"]]
        return np.frombuffer(base64.b64decode(data["bytes"]), kind).reshape(data["shape"]).copy()
    if "array" in data:
        items = data["array"]
        if data["kind"] == "U":
            items = [str(item) for item in items]
            # NumPy pads every string to the longest.
            if len(items) * max(map(len, items), default=0) > MAX_ARRAY_CHARACTERS:
                return Opaque("very large array of text")
        return np.array(items, dtype=DTYPES[data["kind"]]).reshape(data["shape"])
    if "tuple" in data:
        return tuple(decode(item) for item in data["tuple"])
    if "dict" in data:
        return {_hashable(decode(key)): decode(item) for key, item in data["dict"]}
    if "set" in data:
        return {_hashable(decode(item)) for item in data["set"]}
    if "seed" in data:
        return Seed(int(data["seed"]))
    if "pandas" in data:
        return frames.put_together(decode(data["pandas"]))
    if "date" in data:
        return date.fromisoformat(data["date"])
    if "datetime" in data:
        return datetime.fromisoformat(data["datetime"])
    return Opaque(str(data["other"]))


def holds_pandas(encoded: Any) -> bool:
    return '{"pandas": ' in json.dumps(encoded)


def _hashable(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_hashable(item) for item in value)
    return frozenset(value) if isinstance(value, set) else value
