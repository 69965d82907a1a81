"""Baselines in order of merit, and the share of the points that a score earns among them."""

import inspect
import warnings
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from coursekit.checks.attempt import compiled


@dataclass(frozen=True)
class Metric:
    source: str  # Of a function of `(actual, predicted)`, whose docstring is its name.
    lower_is_better: bool

    @property
    def name(self) -> str:
        return str(inspect.getdoc(compiled(self.source))).rstrip(".")

    def __call__(self, actual: Any, predicted: Any) -> float:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return float(compiled(self.source)(actual, predicted))

    def lead(self, score: float, other: float) -> float:
        """By how much `score` is the better of the two."""
        return other - score if self.lower_is_better else score - other


@dataclass(frozen=True)
class Rung:
    name: str
    share: float
    score: float  # That of its baseline.


@dataclass(frozen=True)
class Ladder:
    """A rung's bar is halfway up from the rung below, so that to equal its baseline is enough."""

    metric: Metric
    rungs: list[Rung]  # From the lowest, which earns nothing.

    @property
    def bars(self) -> dict[Rung, float]:
        """Should two baselines change places on some split, each still reaches its own rung."""
        easier = max if self.metric.lower_is_better else min
        return {b: easier((a.score + b.score) / 2, b.score) for a, b in pairwise(self.rungs)}

    def reached(self, score: float) -> Rung:
        met = [rung for rung, bar in self.bars.items() if self.metric.lead(score, bar) >= 0]
        return met[-1] if met else self.rungs[0]

    def lines(self, score: float) -> list[str]:
        """From the top, with an arrow at the rung that this score reaches."""
        side, bars = "less" if self.metric.lower_is_better else "more", self.bars
        return [
            f"{'→' if rung is self.reached(score) else '·'} {rung.share:.0%} of the points"
            + (f" for {figure(bars[rung])} or {side}" if rung in bars else "")
            + f": {rung.name}, which scores {figure(rung.score)}"
            for rung in reversed(self.rungs)
        ]


def figure(number: float, digits: int = 3) -> str:
    """So many significant digits, or all of a large number's whole ones."""
    return f"{number:,.0f}" if abs(number) >= 10 ** (digits - 1) else f"{number:#.{digits}g}"
