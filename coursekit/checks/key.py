"""Cases with their right outputs, and the test of an attempt against them."""

import pickle
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from coursekit.checks.attempt import Attempt, Case, Outcome, compiled
from coursekit.checks.codec import Opaque, decode, encode
from coursekit.checks.compare import Tolerance, matches

UNVIEWABLE = Opaque("value of another form")


@dataclass(frozen=True)
class Key:
    """`expected[i]` is what the `view` of a right answer to `cases[i]` looks like."""

    cases: list[Case]
    expected: list[Any]
    tolerance: Tolerance
    view: str = ""

    def seen(self, index: int, outcome: Outcome) -> Any:
        """The part of a returned value that has to be right."""
        if not self.view or outcome.error:
            return outcome.value
        try:
            return apply_view(self.view, outcome.value, self.cases[index])
        except Exception:
            return UNVIEWABLE

    def is_right(self, index: int, attempt: Attempt) -> bool:
        is_whole = len(attempt.outcomes) == len(self.cases)
        return is_whole and self.accepts(index, attempt.outcomes[index])

    def accepts(self, index: int, outcome: Outcome) -> bool:
        if outcome.error or outcome.changed:
            return False
        return matches(self.seen(index, outcome), self.expected[index], self.tolerance)


def apply_view(view: str, value: Any, case: Case) -> Any:
    """Call a view on copies, so that one student's result cannot alter the next one's case."""
    value, (args, kwargs) = pickle.loads(pickle.dumps((value, case)))  # Faster than deepcopy.
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return decode(encode(compiled(view)(value, *args, **kwargs), packed=True))
