"""pandas values as plain data, and back. pandas is imported only once a value is one."""

import re
import sys
from typing import Any

# The name of a type may come from a student's process, so pandas is given no other.
DTYPES = re.compile(
    r"(u?int|U?Int|[fF]loat)\d\d?|bool|boolean|str|string|period\[[\w-]+\]"
    r"|(datetime|timedelta)64\[[mun]?s(, (?!dateutil)\w[\w/+:-]*)?\]"
)


def is_table(value: Any) -> bool:
    return hasattr(type(value), "iloc") and _is_one_of(value, "DataFrame", "Series")


def is_scalar(value: Any) -> bool:
    return _is_one_of(value, "Timestamp", "Timedelta", "Period", "Interval")


def _is_one_of(value: Any, *kinds: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, k, ()) for k in kinds))


def cells(column: Any) -> list[Any]:
    """The values of a Series or Index, with None for each kind of missing value."""
    if getattr(column, "nlevels", 1) > 1:
        return list(zip(*(cells(column.get_level_values(n)) for n in range(column.nlevels))))
    return [None if missing else item for item, missing in zip(column.tolist(), column.isna())]


def columns(table: Any) -> list[Any]:
    """By position, since labels may repeat. A Series is its own one column."""
    return [table] if table.ndim == 1 else [column for _, column in table.items()]


def taken_apart(value: Any) -> list[Any]:
    """A table or scalar as its kind and its parts, which `put_together` takes."""
    import pandas as pd

    match value:
        case pd.DataFrame():
            data = [_column(each) for each in columns(value)]
            return ["DataFrame", _axis(value.index), _axis(value.columns), data]
        case pd.Series():
            return ["Series", _axis(value.index), _column(value)]
        case pd.Timestamp():
            return ["Timestamp", value.isoformat()]
        case pd.Timedelta():
            return ["Timedelta", value.isoformat()]
        case pd.Period():
            return ["Period", str(value), value.freqstr]
    return ["Interval", value.left, value.right, value.closed]


def put_together(parts: list[Any]) -> Any:
    import pandas as pd

    match parts:
        case ["DataFrame", index, labels, data]:
            rows = _index(index)
            numbered = {at: _series(column) for at, column in enumerate(data)}
            frame = pd.DataFrame(numbered, index=range(len(rows)))
            return frame.set_axis(rows).set_axis(_index(labels), axis=1)
        case ["Series", index, column]:
            return _series(column).set_axis(_index(index))
        case ["Timestamp", str(text)]:
            return pd.Timestamp(text)
        case ["Timedelta", str(text)]:
            return pd.Timedelta(text)
        case ["Period", str(text), str(frequency)]:
            return pd.Period(text, frequency)
    _, left, right, closed = parts
    return pd.Interval(left, right, closed)


def _axis(index: Any) -> list[Any]:
    return [_column(index.get_level_values(level)) for level in range(index.nlevels)]


def _column(column: Any) -> list[Any]:
    kind: Any = str(column.dtype)
    if kind == "category":
        kind = [_column(column.dtype.categories), bool(column.dtype.ordered)]
    return [column.name, kind, cells(column)]


def _index(levels: list[Any]) -> Any:
    import pandas as pd

    arrays = [_series(level) for level in levels]
    return pd.MultiIndex.from_arrays(arrays) if len(arrays) > 1 else pd.Index(arrays[0])


def _series(column: list[Any]) -> Any:
    import pandas as pd

    name, kind, values = column
    if isinstance(kind, list):
        kind = pd.CategoricalDtype(_series(kind[0]).tolist(), bool(kind[1]))
    elif not DTYPES.fullmatch(kind):
        kind = object
    return pd.Series(list(values), dtype=kind, name=name)
