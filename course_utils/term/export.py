"""`course export`: grades in a file for upload. What has no grade is left as it was, never 0."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from course_utils import files
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.standings import Standing, Standings, read_standings
from course_utils.gradebook.students import refuse_a_mixed_class
from course_utils.spreadsheet import as_text
from course_utils.term.rosters import ROSTERS, Roster
from course_utils.term.tables import Row, Table

WHY_BLANK = {
    "absent": "nothing handed in",
    "set-aside": "set aside",
    "ungraded": "handed in, but not graded yet",
    "unmarked": "waiting for a manual mark",
}
HEADER = [
    "assignment",
    "student",
    "name",
    "status",
    "points",
    "maximum",
    "days late",
    "late penalty",
]


@dataclass
class Exported:
    grades: int = 0
    notes: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def export(
    course: Course,
    assignments: list[str],
    kind: str,
    target: Path,
    roster_path: Path | None = None,
    zero: Collection[str] = (),
    column: str = "",
) -> Exported:
    """`zero` names the statuses that count as 0. For "unmarked", only the unmarked answers do."""
    if kind != "csv" and roster_path is None:
        raise CourseError(
            f"Export the gradebook from {kind.title()} first, and name it with --roster."
        )
    if len(assignments) != 1 and (kind == "moodle" or column):
        raise CourseError("Name one assignment: a Moodle worksheet, or --column, is for one alone.")
    if roster_path and target.exists() and target.samefile(roster_path):
        raise CourseError("--to names the roster itself. Choose another name, so that it is kept.")
    refuse_a_mixed_class(course)
    report = Exported()
    everything = [read_standings(course, assignment) for assignment in assignments]
    if roster_path is None:
        table = Table(HEADER, [row for each in everything for row in _own_rows(each, zero, report)])
    else:
        roster = ROSTERS[kind](roster_path)
        table = roster.table
        for standings in everything:
            _fill(roster, kind, standings, zero, column, report)
    table.rows = [[as_text(cell) for cell in row] for row in table.rows]
    files.write(target, table.encoded())
    return report


def _points(
    standing: Standing, assignment: str, zero: Collection[str], report: Exported
) -> float | None:
    if standing.status != "graded" and standing.status not in zero:
        report.lists[f"{assignment}, left blank ({WHY_BLANK[standing.status]})"].append(
            standing.student
        )
        return None
    if standing.late_by_unknown_time:
        heading = f"{assignment}, may be late, but has no time or due date, so not penalised"
        report.lists[heading].append(standing.student)
    report.grades += 1
    return standing.points if standing.has_scores else 0


def _own_rows(standings: Standings, zero: Collection[str], report: Exported) -> list[Row]:
    rows = []
    for each in standings.students.values():
        points = _points(each, standings.assignment, zero, report)
        late = "unknown" if each.late_by_unknown_time else str(each.days_late)
        figures = ["" if points is None else f"{points:g}", f"{standings.maximum:g}"]
        lateness = [late, f"{round(each.penalty, 2):g}"] if each.has_scores else ["", ""]
        rows.append(
            [standings.assignment, each.student, each.name, each.status, *figures, *lateness]
        )
    return rows


def _fill(
    roster: Roster,
    kind: str,
    standings: Standings,
    zero: Collection[str],
    title: str,
    report: Exported,
) -> None:
    assignment, table = standings.assignment, roster.table
    width, column = len(table.header), roster.column_for(assignment, standings.maximum, title)
    scale = column.maximum / standings.maximum if column.maximum and standings.maximum else 1
    where = "the new column" if column.index == width else "the column"
    scaled = (
        f", scaled from {standings.maximum:g} to {column.maximum:g} points" if scale != 1 else ""
    )
    if column.index < width and not column.maximum:
        scaled = f", out of {standings.maximum:g} points: the file gives it no maximum"
    report.notes.append(f"{assignment} is in {where} {table.header[column.index]!r}{scaled}.")

    matched = list(zip(roster.students(), _match(roster, kind, standings)))
    counts = Counter(standing.student for _, standing in matched if standing)
    if twice := [student for student, number in counts.items() if number > 1]:
        raise CourseError(f"{roster.path} has more than one row for {', '.join(twice)}. Keep one.")
    if not counts:
        raise CourseError(f"No id in {roster.path} is in the gradebook. Is it the right file?")
    for row, standing in matched:
        label = next(filter(None, roster.ids(row)))
        if standing is None:
            report.lists["In the roster but not the gradebook"].append(label)
        if row[column.index].strip().upper() == "EX":
            report.lists[f"{assignment}, left excused"].append(label)
        elif standing or "absent" in zero:
            points = _points(standing or Standing(label), assignment, zero, report)
            if points is not None:
                row[column.index] = table.format(points * scale)
    strangers = [
        s.student
        for s in standings.students.values()
        if s.status != "absent" and s.student not in counts
    ]
    report.lists["In the gradebook but not the roster"] += strangers


def _match(roster: Roster, kind: str, standings: Standings) -> list[Standing | None]:
    """The student on each row. One collected from this platform is known by its id alone."""
    everyone = standings.students.values()
    by_platform = {_key(s.origin.id): s for s in everyone if s.origin.platform == kind}
    others = [s for s in everyone if s.origin.platform != kind]
    by_name = {_key(alias): s for s in others for alias in s.aliases if alias}
    by_name |= {_key(s.student): s for s in others}
    found = []
    for row in roster.students():
        first, *rest = ids = [_key(name) for name in roster.ids(row)]
        names = rest if kind == "moodle" else ids  # A participant's number is no one's lasting id.
        found.append(
            by_platform.get(first) or next((by_name[n] for n in names if n in by_name), None)
        )
    return found


def _key(name: str) -> str:
    """An id, whatever a spreadsheet did to its case, its leading zeros or its type."""
    name = name.strip().casefold().removeprefix("'")
    whole = name.removesuffix(".0")
    return whole.lstrip("0") or "0" if whole.isdecimal() else name
