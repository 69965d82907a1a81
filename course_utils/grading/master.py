"""One notebook of an assignment. `guided.py` and `ordinary.py` hold its two kinds."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from course_utils.sandbox.watched import Sandbox
from coursekit.notebook.cells import Cell, RawCell
from coursekit.notebook.outline import Outline, Placed
from coursekit.notebook.repair import Repaired
from coursekit.replay.floor import Verdicts
from coursekit.replay.outputs import Output


@dataclass(frozen=True)
class Tested:
    """What running a notebook showed."""

    scores: dict[str, float | None]  # By the grade id of each test.
    outputs: dict[int, list[Output]]  # By place in the repaired notebook.
    obstacles: dict[str, str]
    verdicts: Verdicts = field(default_factory=dict)


@dataclass(frozen=True)
class Master(ABC):
    name: str
    metadata: dict[str, Any]
    recorded: list[RawCell]  # As the gradebook holds them: stubs, and hidden tests.
    outline: Outline  # As students got it.
    solved: list[Cell]

    @cached_property
    def slots(self) -> dict[str, RawCell]:
        """The recorded cells that have a role, by grade id."""
        return {name: cell for cell in self.recorded if (name := Cell.read(cell).grade_id)}

    @cached_property
    def maxima(self) -> dict[str, float]:
        return {
            name: float(self.slots[name]["metadata"]["nbgrader"].get("points", 0))
            for name, cell in self.outline.slots.items()
            if cell.role.has_points
        }

    @property
    def fingerprints(self) -> dict[str, str]:
        """Those of the tests that can run again alone, by exercise."""
        return {}

    @property
    def budget(self) -> float:
        """The seconds that its scored exercises are given, in all."""
        return 0

    def title(self, test: str) -> str:
        """What a student calls the test of this grade id."""
        return test

    def rehearsed(self, sandbox: Callable[[], Sandbox]) -> Self:
        return self

    @abstractmethod
    def test(
        self, cells: list[Cell], repaired: Repaired, sandbox: Sandbox, known: Verdicts, render: bool
    ) -> Tested:
        """Run a student's cells, and score each test."""

    @abstractmethod
    def source_of(self, grade_id: str) -> str:
        """A read-only cell's text, as a marker sees it."""

    @abstractmethod
    def is_under(self, test: str, placed: Placed) -> bool:
        """Whether the test's score is about this cell of the student's code."""
