"""Writing exercises and building notebooks. A module in `autograder/` imports these names."""

from course_utils.checks.cases import Cases, Rng, call, seed
from course_utils.checks.exercise import Exercise
from coursekit.checks.codec import Seed

__all__ = ["Cases", "Exercise", "Rng", "Seed", "call", "seed"]
