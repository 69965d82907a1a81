"""What a grading run tells the instructor."""

from collections import defaultdict
from dataclasses import dataclass, field

from course_utils.gradebook.grades import CellKey
from course_utils.gradebook.record import Record
from course_utils.wording import count, listed, printable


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
    obstacles: dict[tuple[str, CellKey], str] = field(default_factory=dict)
    waiting: dict[tuple[str, CellKey], bool] = field(default_factory=dict)  # As `Grades.waiting`.

    def add(self, student: str, record: Record, fresh: bool) -> None:
        if record.set_aside:
            self.set_aside[student] = record.set_aside
        elif fresh:
            self.graded.append(student)
            if record.repairs:
                self.repaired[student] = record.repairs
        else:
            self.unchanged += 1
        for notebook, reasons in record.obstacles.items():
            self.obstacles |= {(student, (notebook, test)): why for test, why in reasons.items()}

    @property
    def seen(self) -> int:
        return len(self.graded) + self.unchanged + len(self.set_aside)

    @property
    def needs_a_person(self) -> bool:
        return bool(self.set_aside or self.obstacles.keys() & self.waiting)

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
        blocked, again = defaultdict(list), defaultdict(list)
        for (student, cell), seen in self.waiting.items():
            if why := self.obstacles.get((student, cell)):
                blocked[f"{', '.join(cell)}: {why}"].append(student)
            elif seen and student not in self.set_aside:
                again[student].append(cell[1])
        sections = {
            "Repaired:": {s: "; ".join(notes) for s, notes in self.repaired.items()},
            "Grades that changed:": {
                s: f"{self.before[s]:g} to {self.after[s]:g}" for s in changed
            },
            "Set aside for you to look at, with no grade:": self.set_aside,
            "Tests with no score, for which nobody is charged. Remove the cause and grade again, "
            "or mark them by hand:": {
                why: f"{count(len(students), 'submission')} ({listed(sorted(students), 5)})"
                for why, students in blocked.items()
            },
            "Marks to look at again, since the work under them is new:": {
                student: listed(sorted(cells)) for student, cells in again.items()
            },
        }
        for heading, rows in sections.items():
            if rows:
                lines += [heading, *(printable(f"  {key}: {rows[key]}") for key in sorted(rows))]
        return lines
