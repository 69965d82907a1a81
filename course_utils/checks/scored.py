"""An exercise with no one right answer, as its author writes it: data, a metric and baselines."""

from collections.abc import Callable, Sequence
from typing import Any

from course_utils.checks.cases import Rng
from course_utils.checks.exercise import Change, Exercise, Function, portable_source
from course_utils.errors import CourseError
from coursekit.checks.ladder import Metric
from coursekit.checks.trial import rows

SECONDS = 50


class Scored(Exercise):
    """A function of `(X, y, X_new)` that returns predictions. docs/open-work.md has the rest.

    A baseline is written like a known mistake, and serves as one wherever a lesser answer is
    wanted. The answer is the top rung.
    """

    def __init__(
        self,
        answer: Function,
        public: Function,
        metric: Metric,
        *,
        top: str = "a tuned model",
        seconds: float = SECONDS,
        forbidden: Sequence[str] = (),
    ) -> None:
        super().__init__(answer, forbidden=forbidden)
        self.loader = portable_source(public)
        self.metric, self.top, self.seconds = metric, top, seconds
        self.shares: list[float] = []

    def baseline(self, name: str, share: float, change: Change) -> None:
        """Add the next rung up, which earns this share of the points."""
        self.mistake(name, name, change)
        self.shares.append(share)

    @property
    def rungs(self) -> list[tuple[str, float, str]]:
        """The name, share and source of each, from the lowest."""
        lower = [(m.name, share, m.source) for m, share in zip(self.mistakes, self.shares)]
        return [*lower, (self.top, 1, self.source)]

    def validate(self) -> None:
        shares = [*self.shares, 1]
        if isinstance(self.answer, type) or len(self.parameters) != 3:
            problem = "must be a function of the training examples, their labels and new examples"
        elif not isinstance(self.metric, Metric):
            problem = "needs a metric from `metrics`, or one made by `higher` or `lower`"
        elif len(self.groups) != 1:
            problem = "needs one `hidden` function, which returns X, y, X_new and y_new"
        elif len(self._changes) != len(self.shares) or self.starter:
            problem = "is scored, so it has baselines, and no known mistakes or bug"
        elif shares[0] != 0 or shares != sorted(set(shares)):
            problem = "needs baselines whose shares start at 0, rise, and stay below 1"
        elif not self.seconds > 0:
            problem = "needs a positive number of seconds"
        else:
            return
        raise CourseError(f"{self.name} {problem}.")


def higher(function: Callable[[Any, Any], float]) -> Metric:
    """A metric of `(actual, predicted)` on which higher is better. Its docstring is its name."""
    return Metric(portable_source(function), lower_is_better=False)


def lower(function: Callable[[Any, Any], float]) -> Metric:
    """The same, where lower is better."""
    return Metric(portable_source(function), lower_is_better=True)


def sample(rng: Rng, count: int, *columns: Any) -> tuple[Any, ...]:
    """The same `count` rows of each array, list or table, drawn without replacement."""
    chosen = rng.choice(len(columns[0]), count, replace=False)
    return tuple(rows(column, chosen) for column in columns)
