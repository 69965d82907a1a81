"""Writing exercises and building notebooks. A module in `autograder/` imports these names."""

from course_utils.authoring import metrics
from course_utils.checks.cases import Cases, Rng, call, seed
from course_utils.checks.exercise import Exercise
from course_utils.checks.scored import Scored, higher, lower, sample
from coursekit.checks.codec import Seed

__all__ = [
    "Cases",
    "Exercise",
    "Rng",
    "Scored",
    "Seed",
    "call",
    "higher",
    "lower",
    "metrics",
    "sample",
    "seed",
]
