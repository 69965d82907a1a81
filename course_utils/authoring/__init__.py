"""Writing exercises and building notebooks. A module in `autograder/` imports these names."""

from course_utils.checks.exercise import Cases, Exercise, Rng, call, seed
from coursekit.checks.codec import Seed

__all__ = ["Cases", "Exercise", "Rng", "Seed", "call", "seed"]
