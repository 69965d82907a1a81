"""Each platform's gradebook file: who is on each row, and where an assignment's grade goes."""

import re
from dataclasses import dataclass
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.term.tables import Row, Table, find, number, tidy

PARTICIPANT = re.compile(r"\s*\D*[^\W\d]\D*?(\d+)\s*")
EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
# Not "Quiz 3: Regression", whose grades are someone else's.
LAB = re.compile(r"(?i)(lab|homework|hw|assignment|notebook|problem set|ps)\W*\d*\W+(?P<topic>.+)")
BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?)\s*\[total pts: (up to )?(?P<points>[\d.,]+)[^\]]*\].*"
)


@dataclass(frozen=True)
class Column:
    index: int
    maximum: float | None  # What the platform marks it out of.


class Roster:
    """A plain list of students, with an id column. Each platform's file is a kind of this."""

    what = "a roster with an id column"
    id_headings: tuple[str, ...] = ("id", "student id", "student", "username", "email")

    def __init__(self, path: Path) -> None:
        self.path = path
        self.table = Table.read(path, self.find_header, self.what)
        self.id_columns = [
            c for name in self.id_headings if (c := self.table.column(name)) is not None
        ]

    def find_header(self, rows: list[Row]) -> int | None:
        return next(
            (at for at, row in enumerate(rows[:20]) if find(row, *self.id_headings) is not None),
            None,
        )

    def students(self) -> list[Row]:
        return [row for row in self.table.rows if any(self.ids(row))]

    def ids(self, row: Row) -> list[str]:
        """What this row's student may be called in the gradebook, best first."""
        return [row[column].strip() for column in self.id_columns]

    def title(self, index: int) -> str:
        return self.table.header[index]

    def maximum(self, index: int) -> float | None:
        return None

    def new_column(self, assignment: str, maximum: float) -> int:
        return self.table.add_column(assignment)

    def column_for(self, assignment: str, maximum: float, title: str = "") -> Column:
        """The column of that title, or one named like the assignment, or else a new one."""
        headings = self.table.header
        found = titled(assignment, title, [(self.title(i), h) for i, h in enumerate(headings)])
        if len(found) > 1:
            both = " and ".join(repr(headings[i]) for i in found)
            raise CourseError(
                f"{self.path} has {both}. Choose one with --column or c.CourseGrader.columns."
            )
        if found:
            return Column(found[0], self.maximum(found[0]))
        if title:
            raise CourseError(
                f"{self.path} has no column {title!r}. It has: {', '.join(self.table.header)}."
            )
        return Column(self.new_column(assignment, maximum), None)


class Canvas(Roster):
    what = "a Canvas gradebook, which has the columns Student (or LastName) and ID"
    id_headings = ("ID", "SIS Login ID", "SIS User ID")

    def find_header(self, rows: list[Row]) -> int | None:
        return next(
            (
                at
                for at, row in enumerate(rows[:20])
                if None not in (find(row, "Student", "LastName"), find(row, "ID"))
            ),
            None,
        )

    def title(self, index: int) -> str:
        return re.sub(r"\(\d+\)\s*$", "", tidy(self.table.header[index]))

    def maximum(self, index: int) -> float | None:
        return next((number(row[index]) for row in self._points_rows()), None)

    def new_column(self, assignment: str, maximum: float) -> int:
        index = self.table.add_column(assignment)
        for row in self._points_rows():
            row[index] = self.table.format(maximum)
        return index

    def _points_rows(self) -> list[Row]:
        return [row for row in self.table.rows if find(row, "Points Possible") is not None]


class Blackboard(Roster):
    what = "a Blackboard Grade Center file, which has a Username column"
    id_headings = ("Username", "Student ID")

    def title(self, index: int) -> str:
        match = BLACKBOARD_COLUMN.fullmatch(tidy(self.table.header[index]))
        return match["title"] if match else self.table.header[index]

    def maximum(self, index: int) -> float | None:
        match = BLACKBOARD_COLUMN.fullmatch(tidy(self.table.header[index]))
        return number(match["points"]) if match else None


class Moodle(Roster):
    """Its headings follow the site's language, so its columns are known by what they hold."""

    what = "a Moodle grading worksheet, whose rows begin like 'Participant 123'"
    id_headings = ("Username", "ID number")

    def find_header(self, rows: list[Row]) -> int | None:
        return worksheet_header(rows)

    def ids(self, row: Row) -> list[str]:
        match = PARTICIPANT.fullmatch(row[0])
        # The site chooses which of a user's fields come between the name and the status.
        emails = [cell.strip() for cell in row[2:] if EMAIL.fullmatch(cell.strip())]
        return [match[1], *emails, *filter(None, super().ids(row))] if match else []

    def column_for(self, assignment: str, maximum: float, title: str = "") -> Column:
        index = self.maximum_column()
        return Column(index - 1, number(self.students()[0][index]))

    def maximum_column(self) -> int:
        """The last column that holds the same number for everyone. The grade is just before it."""
        if (index := self.table.column("Maximum Grade")) is None:
            values = [
                {number(row[i]) for row in self.students()} for i in range(len(self.table.header))
            ]
            index = max(
                (i for i, seen in enumerate(values) if len(seen) == 1 and None not in seen),
                default=0,
            )
        if index < 2 or not number(self.students()[0][index]):
            raise CourseError(
                f"{self.path} has no numeric maximum grade. Set its grade type to Point."
            )
        return index


ROSTERS = {"csv": Roster, "canvas": Canvas, "moodle": Moodle, "blackboard": Blackboard}


def worksheet_header(rows: list[Row]) -> int | None:
    people = (
        at
        for at, row in enumerate(rows[:20])
        if at and len(row) > 4 and PARTICIPANT.fullmatch(row[0])
    )
    return next((at - 1 for at in people if len(rows[at - 1]) > 4), None)


def titled(assignment: str, title: str, labels: list[tuple[str, str]]) -> list[int]:
    """Which of a platform's assignments, each a title and a title with its id, this one may be."""
    topic = assignment.partition("-")[2] or assignment
    for name in map(_plain, [title] if title else [assignment, topic]):
        if found := [at for at, each in enumerate(labels) if name in map(_plain, each)]:
            return found
    labs = [LAB.fullmatch(each[0].strip()) if not title else None for each in labels]
    return [at for at, lab in enumerate(labs) if lab and _plain(lab["topic"]) == _plain(topic)]


def _plain(title: str) -> str:
    return re.sub(r"[\W_]+", "", title).casefold()
