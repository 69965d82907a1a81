"""What the failing cases have in common, and the passing ones lack."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from coursekit.checks.attempt import Case

ENOUGH = 3  # On each side. With fewer, some feature would part them by chance.
FEATURES: dict[str, Callable[[np.ndarray], Any]] = {
    "is not square": lambda a: a.ndim == 2 and a.shape[0] != a.shape[1],
    "has more than one axis": lambda a: a.ndim > 1,
    "has ties": lambda a: a.ndim and any(len(set(v)) < len(v) for v in np.atleast_2d(a).tolist()),
    "holds a 0": lambda a: a.ndim and (a == 0).any(),
    "is 0": lambda a: not a.ndim and a == 0,
    "holds a negative number": lambda a: (a < 0).any(),
    "has a single row": lambda a: a.ndim and len(a) == 1,
    "holds integers": lambda a: a.ndim and a.dtype.kind == "i",
}


def pattern(cases: Sequence[Case], right: Mapping[int, bool], parameters: Sequence[str]) -> str:
    """A sentence, or ""."""
    failing = {case for case in right if not right[case]}
    features = {case: set(_features(cases[case], parameters)) for case in right}
    shared = set.intersection(*(features[case] for case in failing)) if failing else set()
    shared = shared.difference(*(features[case] for case in right.keys() - failing))
    least = 1 if any(what == "is empty" for _, what in shared) else ENOUGH
    if len(shared) != 1 or len(failing) < least or len(right) - len(failing) < ENOUGH:
        return ""
    return "Of the examples tried, it fails only where `{}` {}.".format(*shared.pop())


def _features(case: Case, parameters: Sequence[str]) -> Iterator[tuple[str, str]]:
    for name, value in (dict(zip(parameters, case[0])) | case[1]).items():
        if isinstance(value, (list, tuple, dict, set, str, np.ndarray)) and not len(value):
            yield name, "is empty"
        elif isinstance(value, (np.ndarray, int, float)) and np.ndim(value) <= 2:
            array = np.asarray(value)
            features = FEATURES.items() if array.dtype.kind in "if" else ()
            yield from ((name, what) for what, has in features if has(array))
