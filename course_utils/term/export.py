"""`course export`: grades in a file for upload. What has no grade is left as it was, never 0."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from course_utils import files
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.decisions import STRANGERS, strangers
from course_utils.gradebook.history import note_sent
from course_utils.gradebook.made_up import refuse_a_mixed_class
from course_utils.gradebook.people import Person, alias_key
from course_utils.gradebook.standing import Standing, Standings
from course_utils.gradebook.standings import read_term
from course_utils.spreadsheet import as_text
from course_utils.term import details
from course_utils.term.diagnoses import diagnosed
from course_utils.term.rosters import ROSTERS, Roster
from course_utils.term.tables import Row, Table
from course_utils.term.totals import Scheme

WHY_BLANK = {
    "absent": "nothing handed in",
    "set-aside": "set aside",
    "ungraded": "handed in, but not graded yet",
    "unmarked": "waiting for a manual mark",
}
HEADER = "assignment,student,name,status,points,maximum,days late,late penalty"
EXCUSED = "EX"
OWN_FORMATS = ("csv", "term", "details")


@dataclass
class Exported:
    """`zero` names the statuses that count as 0. For "unmarked", only the unmarked answers do."""

    zero: Collection[str] = ()
    has_policy: bool = False
    sent: dict[tuple[str, str], float | None] = field(default_factory=dict)
    rows: int = 0  # Of the details, which are not grades.
    notes: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def points(self, each: Standing, assignment: str) -> float | None:
        """What goes out, if anything can. Whoever is left blank is listed."""
        if each.status == "excused":
            return None
        if each.status != "graded" and each.status not in self.zero:
            self.lists[f"{assignment}, left blank ({WHY_BLANK[each.status]})"].append(each.student)
            return None
        if not each.has_scores:
            return 0
        if each.held:
            how = f"`course late {assignment}` decides" if each.days_late is None else "settle that"
            self.lists[f"{assignment}, left blank ({each.held}; {how})"].append(each.student)
            return None
        if self.may_be_late(each):
            heading = f"{assignment}, may be late, but has no time or due date, so not penalised"
            self.lists[heading].append(each.student)
        return each.points

    def may_be_late(self, each: Standing) -> bool:
        # Canvas flags what is late. From anywhere else, work with no time could be.
        timeless = self.has_policy and each.deadline and each.origin.platform != "canvas"
        return each.days_late is None and bool(each.flagged_late or timeless)


def graded_term(course: Course, assignments: list[str] | None = None) -> list[Standings]:
    """The named assignments, or all on which any work has been graded or set aside."""
    term = read_term(course, assignments)
    for standings in term if assignments else []:
        if not standings.maxima:
            name = standings.assignment
            raise CourseError(f"{name} has not been graded. Run `course grade {name}`.")
    if not (term := [each for each in term if assignments or each.is_begun]):
        raise CourseError("Nothing has been graded yet. Run `course grade` first.")
    return term


def export(
    course: Course,
    assignments: list[str] | None,
    kind: str,
    target: Path,
    roster_path: Path | None = None,
    zero: Collection[str] = (),
    column: str = "",
) -> Exported:
    if kind not in OWN_FORMATS and roster_path is None:
        raise CourseError(
            f"Export the gradebook from {kind.title()} first, and name it with --roster."
        )
    if kind in ("term", "details") and roster_path:
        raise CourseError(f"--format {kind} writes a table of its own, and takes no --roster.")
    if roster_path and target.exists() and target.samefile(roster_path):
        raise CourseError("--to names the roster itself. Choose another name, so that it is kept.")
    refuse_a_mixed_class(course)
    term = graded_term(course, assignments)
    if len(term) != 1 and (kind == "moodle" or column):
        raise CourseError("Name one assignment: a Moodle worksheet, or --column, is for one alone.")
    report = Exported(zero, course.has_late_policy)
    report.lists[STRANGERS] += strangers(course)
    if roster_path:
        roster, titles = ROSTERS[kind](roster_path), course.by_assignment(course.settings.columns)
        # The platform's own cells go back unchanged: it would not take our mark off them.
        table, filled = roster.table, dict[int, str]()
        for standings in term:
            title = column or titles.get(standings.assignment, "")
            _fill(roster, kind, standings, title, filled, report)
    elif kind == "details":
        table = Table(details.HEADER.split(","), [])
        for each in term:
            standings, note = diagnosed(course, each.assignment)
            table.rows += details.detail_rows(standings)
            report.notes += filter(None, [note])
        report.rows = len(table.rows)
    else:
        table = _term_table(course, term, report) if kind == "term" else _own_table(term, report)
    if kind in OWN_FORMATS:
        table.rows = [[as_text(cell) for cell in row] for row in table.rows]
    files.write(target, table.encoded())
    if kind not in ("term", "details"):
        note_sent(course, f"a {kind} file", report.sent)
    return report


def _own_table(term: list[Standings], report: Exported) -> Table:
    table, more = Table(HEADER.split(","), []), []
    for standings in term:
        for each in standings.students.values():
            points = _send(each, standings.assignment, report)
            late = "unknown" if report.may_be_late(each) else str(each.days_late or 0)
            table.rows.append(
                [standings.assignment, each.student, each.name, each.status]
                + [_number(points), _number(standings.maximum)]
                + ([late, _number(each.penalty)] if each.has_scores else ["", ""])
            )
            more.append([each.slip_days, each.person.section, each.group and each.group.name])
    for heading, values in zip(["slip days", "section", "group"], zip(*more)):
        if any(values):
            table.header.append(heading)
            for row, value in zip(table.rows, values):
                row.append(str(value or ""))
    return table


def _term_table(course: Course, term: list[Standings], report: Exported) -> Table:
    maxima = {each.assignment: each.maximum for each in term}
    scheme, rows = Scheme.of(course, maxima), []
    for student, first in term[0].students.items():
        theirs = {each.assignment: each.students[student] for each in term}
        points = {name: _send(each, name, report) for name, each in theirs.items()}
        counted = [n for n in points if theirs[n].status != "excused" and scheme.weights[n]]
        shares = {n: score / maxima[n] for n in counted if (score := points[n]) is not None}
        total, dropped = scheme.total(shares) if len(shares) == len(counted) else (None, [])
        if total is None:
            report.lists["No total, since a grade is blank"].append(student)
        cells = [EXCUSED if theirs[n].status == "excused" else _number(points[n]) for n in points]
        slip = sum(each.slip_days for each in theirs.values())
        about = [first.name, first.person.section, " ".join(dropped)]
        rows.append([student, *cells, str(slip), _number(total), *about])
    weights = ", ".join(f"{name} {weight:g}" for name, weight in scheme.weights.items())
    report.notes.append(f"The total is a percentage. Weights: {weights}. Dropped: {scheme.drop}.")
    return Table(
        ["student", *maxima, "slip_days_used", "total", "name", "section", "dropped"], rows
    )


def _send(each: Standing, assignment: str, report: Exported) -> float | None:
    points = report.points(each, assignment)
    if points is not None or each.status == "excused":
        report.sent[assignment, each.student] = points
    return points


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"


def _fill(
    roster: Roster,
    kind: str,
    standings: Standings,
    title: str,
    filled: dict[int, str],
    report: Exported,
) -> None:
    assignment, table = standings.assignment, roster.table
    width, column = len(table.header), roster.column_for(assignment, standings.maximum, title)
    heading = table.header[column.index]
    if filled.setdefault(column.index, assignment) != assignment:
        raise CourseError(
            f"{filled[column.index]} and {assignment} would both go in {heading!r}. "
            "Name each one's column in c.CourseGrader.columns."
        )
    scale = column.maximum / standings.maximum if column.maximum and standings.maximum else 1
    where, how = f"the column {heading!r}", ""
    if column.index == width:
        where, how = (
            f"the new column {heading!r}",
            ". c.CourseGrader.columns can name an existing one",
        )
    elif not column.maximum:
        how = f", out of {standings.maximum:g} points: the file gives it no maximum"
    elif scale != 1:
        how = f", scaled from {standings.maximum:g} to {column.maximum:g} points"
    report.notes.append(f"{assignment} is in {where}{how}.")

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
        if row[column.index].strip().upper() == EXCUSED:
            report.lists[f"{assignment}, left excused"].append(label)
        elif standing and standing.status == "excused":
            _write_excuse(row, column.index, kind, standing, assignment, report)
        elif standing or "absent" in report.zero:
            points = _send(standing or Standing(Person(label)), assignment, report)
            if kind == "moodle" and (points or 0) > standings.maximum:
                report.lists[f"{assignment}, capped, as Moodle takes no extra credit"].append(label)
                points = standings.maximum
            if points is not None:
                row[column.index] = table.format(points * scale)
    unlisted = [
        s.student
        for s in standings.students.values()
        if s.status != "absent" and s.student not in counts
    ]
    report.lists["In the gradebook but not the roster"] += unlisted


def _write_excuse(
    row: Row, index: int, kind: str, each: Standing, assignment: str, report: Exported
) -> None:
    _send(each, assignment, report)
    if kind in ("canvas", "csv"):
        row[index] = EXCUSED
    else:
        report.lists[f"{assignment}, to excuse on {kind.title()} by hand"].append(each.student)


def _match(roster: Roster, kind: str, standings: Standings) -> list[Standing | None]:
    """The student on each row. One whose id on this platform is known is known by that alone."""
    by_platform, others = {}, []
    for each in standings.students.values():
        collected = each.origin.platform == kind and not each.group
        if known := each.person.ids.get(kind) or (collected and each.origin.id):
            by_platform[alias_key(known)] = each
        if not known or kind == "moodle":
            others.append(each)
    by_name = {alias_key(alias): each for each in others for alias in each.person.aliases}
    by_name |= {alias_key(each.student): each for each in others}
    found = []
    for row in roster.students():
        first, *rest = ids = [alias_key(name) for name in roster.ids(row)]
        names = rest if kind == "moodle" else ids  # A participant's number is no one's lasting id.
        found.append(
            by_platform.get(first) or next((by_name[n] for n in names if n in by_name), None)
        )
    return found
