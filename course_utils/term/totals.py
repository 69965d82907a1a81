"""A student's total for the term: a weighted mean, with the lowest assignments dropped."""

from collections.abc import Mapping
from dataclasses import dataclass

from course_utils.course import Course
from course_utils.errors import CourseError


@dataclass(frozen=True)
class Scheme:
    weights: dict[str, float]
    drop: int
    never_drop: set[str]

    @classmethod
    def of(cls, course: Course, maxima: Mapping[str, float]) -> "Scheme":
        """With no weights set, each assignment weighs its points."""
        settings = course.settings
        given = course.by_assignment(settings.weights)
        for name, weight in given.items():
            if not isinstance(weight, (int, float)) or weight < 0:
                raise CourseError(f"c.CourseGrader.weights has {name}: {weight!r}. Give a number.")
        if missing := [name for name in maxima if given and not {name, "*"} & given.keys()]:
            raise CourseError(
                f"c.CourseGrader.weights leaves out {', '.join(missing)}. Give each a weight, "
                'which may be 0, or give all the others one under "*".'
            )
        weights = {n: given.get(n, given.get("*", most)) * (most > 0) for n, most in maxima.items()}
        kept = set(course.assignments(settings.never_drop)) if settings.never_drop else set()
        return cls(weights, settings.drop_lowest, kept)

    def total(self, shares: Mapping[str, float]) -> tuple[float | None, list[str]]:
        """The percentage, and what is dropped: whichever assignments leave it highest."""
        weights = {name: self.weights[name] for name in shares if self.weights[name]}
        if not weights:
            return None, []
        droppable = [name for name in weights if name not in self.never_drop]
        count = min(self.drop, len(droppable), len(weights) - 1)

        def mean(dropped: list[str]) -> float:
            kept = [name for name in weights if name not in dropped]
            return sum(weights[n] * shares[n] for n in kept) / sum(weights[n] for n in kept)

        # With unequal weights the lowest share is not always the best to drop. Dropping what
        # pulls hardest on the best mean so far, until that stops rising, finds the best there is.
        best = droppable[:count]
        while True:
            level = mean(best)
            dropped = sorted(droppable, key=lambda n: weights[n] * (shares[n] - level))[:count]
            if mean(dropped) <= level + 1e-12:
                return 100 * level, sorted(best)
            best = dropped
