"""What a check or the judge says of one exercise."""

import textwrap
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["passed", "failed", "not attempted"]
MARKS = {"passed": "✓", "failed": "✗", "not attempted": "○"}
PARTLY = "◐"


@dataclass(frozen=True)
class Verdict:
    """Every word of it may be shown to the student."""

    name: str
    share: float
    message: str = ""
    mistake: str = ""
    attempted: bool = True
    calls: list[str] = field(default_factory=list)  # The earlier exercises that it calls.
    causes: list[str] = field(default_factory=list)  # Those of them that are wrong.
    rung: str = ""  # The baseline whose points a scored exercise earned.
    referred: bool = False  # Whether it is for a person to mark.
    # Where no known mistake matches, the grader fills these in when they are first wanted.
    advice: str = ""
    line: int = 0  # The one at fault, in the answer's cell.
    behaviour: str = ""  # Equal for answers that give the same results.

    @property
    def explanation(self) -> str:
        return f"{self.message}\n{self.advice}".strip()

    @property
    def status(self) -> Status:
        return "passed" if self.share == 1 else "failed" if self.attempted else "not attempted"

    @property
    def is_clean(self) -> bool:
        """Whether it is right as it stands, with no earlier exercise put right for it."""
        return self.share == 1 and not self.causes

    def points(self, maximum: float) -> float:
        return maximum if self.share == 1 else min(maximum, round(maximum * self.share, 2))

    def __str__(self) -> str:
        mark = PARTLY if self.rung and 0 < self.share < 1 else MARKS[self.status]
        heading = f"{mark} {self.name}"
        if not self.attempted:
            heading += ": not attempted"
        return f"{heading}\n{textwrap.indent(self.explanation, '  ')}".rstrip()
