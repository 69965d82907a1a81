"""What a grading run tells the instructor."""

from dataclasses import dataclass, field

from course_utils.gradebook.receipts import Receipt
from course_utils.wording import count, printable


@dataclass
class Summary:
    assignment: str
    before: dict[str, float]
    language: str = "python"
    after: dict[str, float] = field(default_factory=dict)
    graded: list[str] = field(default_factory=list)
    unchanged: int = 0
    repaired: dict[str, list[str]] = field(default_factory=dict)
    set_aside: dict[str, str] = field(default_factory=dict)
    unscored: dict[str, list[str]] = field(default_factory=dict)

    def add(self, student: str, receipt: Receipt, fresh: bool) -> None:
        if receipt.set_aside:
            self.set_aside[student] = receipt.set_aside
        elif fresh:
            self.graded.append(student)
            if receipt.repairs:
                self.repaired[student] = receipt.repairs
        else:
            self.unchanged += 1
        for test in receipt.unscored:
            self.unscored.setdefault(test, []).append(student)

    @property
    def seen(self) -> int:
        return len(self.graded) + self.unchanged + len(self.set_aside)

    @property
    def needs_a_person(self) -> bool:
        return bool(self.set_aside or self.unscored)

    def lines(self) -> list[str]:
        lines = [
            f"{self.assignment}: {len(self.graded)} graded ({len(self.repaired)} after repair), "
            f"{self.unchanged} unchanged, {len(self.set_aside)} set aside."
        ]
        if self.language != "python":
            lines.append(
                f"Its kernel is {self.language}, so nbgrader's executor ran it, unconfined."
            )
        changed = [
            s for s in self.graded if self.before.get(s, self.after.get(s)) != self.after.get(s)
        ]
        sections = {
            "Repaired:": {s: "; ".join(notes) for s, notes in self.repaired.items()},
            "Grades that changed:": {
                s: f"{self.before[s]:g} to {self.after[s]:g}" for s in changed
            },
            "Set aside for you to look at, with no grade:": self.set_aside,
            "Broken tests, which fail on the course's own solution or give more than their points. "
            "Nobody is charged. Fix them, or mark these by hand:": {
                test: count(len(students), "submission") for test, students in self.unscored.items()
            },
        }
        for heading, rows in sections.items():
            if rows:
                lines += [heading, *(printable(f"  {key}: {rows[key]}") for key in sorted(rows))]
        return lines
