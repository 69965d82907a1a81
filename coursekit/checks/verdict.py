"""What a check or the judge says of one exercise."""

import textwrap
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["passed", "failed", "not attempted"]
MARKS = {"passed": "✓", "failed": "✗", "not attempted": "○"}


@dataclass(frozen=True)
class Verdict:
    """Every word of it may be shown to the student. A public check's `share` is 0 or 1."""

    name: str
    share: float
    message: str = ""
    mistake: str = ""
    attempted: bool = True
    calls: list[str] = field(default_factory=list)  # The earlier exercises that it calls.
    causes: list[str] = field(default_factory=list)  # Those of them that are wrong.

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
        heading = f"{MARKS[self.status]} {self.name}"
        if not self.attempted:
            heading += ": not attempted"
        return f"{heading}\n{textwrap.indent(self.message, '  ')}".rstrip()
