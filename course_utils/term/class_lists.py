"""Who is in a platform's export or a plain table, whichever of them the file is."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.groups import EVERY
from course_utils.gradebook.people import Person, alias_key
from course_utils.term.identity import slug
from course_utils.term.rosters import EMAIL, PARTICIPANT, worksheet_header
from course_utils.term.tables import Row, Table, find, tidy

WHAT = "a roster, which has a column such as id, username or email"
GROUP_WORDS = ("group", "team", "gruppe", "groupe", "grupo", "gruppo", "groep")
HEADINGS = {
    "id": ("id",),
    "canvas": ("canvas user id", "canvas id"),
    "sis": ("sis user id", "student id", "student number", "id number", "sid", "user id"),
    "login": ("sis login id", "login id", "username", "login"),
    "email": ("email", "email address", "e-mail", "e-mail address"),
    "name": ("full name", "name", "student name", "student"),
    "first": ("first name", "firstname", "given name", "vorname", "prénom", "nombre"),
    "last": ("last name", "lastname", "surname", "family name", "nachname", "nom", "apellido(s)"),
    "section": ("section", "sections", "section name"),
    "group": ("group name", *GROUP_WORDS, "groups", "gruppen", "groupes", "grupos"),
    "participant": ("identifier",),
    "role": ("role", "roles"),
    "time": ("last modified (submission)",),
}
IDS = ("id", "canvas", "sis", "login")
STAFF = {"instructor", "ta", "reader", "teacher", "non-editing teacher", "manager", "observer"}
NO_GROUP = {"", "-", "default group", "no groups"}
ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Kind:
    title: str
    first_ids: tuple[str, ...]  # A newcomer's id is the first of these that they have.


PLAIN = Kind("a plain table", ("id", "sis", "login", "email", "canvas"))
CANVAS = Kind("a Canvas gradebook", ("canvas",))
CANVAS_GROUPS = Kind("Canvas's list of groups", ("canvas",))
BLACKBOARD = Kind("a Blackboard Grade Center file", ("login",))
GRADESCOPE = Kind("a Gradescope roster", ("sis", "email"))
MOODLE = Kind("Moodle's participants or grades", ("email", "login", "sis"))
WORKSHEET = Kind("a Moodle grading worksheet", MOODLE.first_ids)


@dataclass(frozen=True)
class Listing:
    """One row. The id is the one that they get as a newcomer, or "" if the row has none."""

    person: Person
    groups: dict[str, str]  # By assignment, or `EVERY` for a column that names none.
    participant: str = ""  # Moodle's number for them on one assignment.
    time: str = ""


@dataclass
class ClassList:
    kind: Kind
    rows: list[Listing] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # Staff, and the platform's test student.
    problems: list[str] = field(default_factory=list)


def read_class_list(course: Course, path: Path) -> ClassList:
    table = Table.read(path, _find_header, WHAT)
    result = ClassList(kind := _recognise(table))
    columns, group_columns = _columns(table, kind), _group_columns(course, path, table)
    several = table.column("groups", "gruppen", "groupes", "grupos")
    spellings = dict.fromkeys(NO_GROUP, "")  # A group's name is typed once for each member.
    for row in table.rows:
        if row == table.header or (kind is CANVAS and not row[columns["canvas"]].strip()):
            continue  # Canvas's rows of points and posting policies have no id.
        cells = dict.fromkeys(HEADINGS, "") | {k: _clean(row[at]) for k, at in columns.items()}
        number = PARTICIPANT.fullmatch(cells["participant"]) if kind is WORKSHEET else None
        person = _person(kind, cells)
        label = person.name or person.id or " ".join(row).strip()
        if _is_no_student(kind, person, cells["role"]):
            result.left_out.append(label)
        elif rounded := next(filter(ROUNDED.fullmatch, person.aliases), None):
            result.problems.append(f"{label}: a spreadsheet has rounded their id to {rounded}")
        elif not (slug(person.id) or number):
            result.problems.append(f"{label}: the row has no id or email address")
        else:
            groups = {
                assignment: spellings.setdefault(tidy(row[at]).rstrip("."), _clean(row[at]))
                for assignment, at in group_columns.items()
            }
            if kind is MOODLE and several is not None and ", " in groups.get(EVERY, ""):
                names = groups.pop(EVERY)
                result.problems.append(f"{label}: put in no group, as they have several: {names}")
            time = cells["time"].strip("-")
            result.rows.append(Listing(person, groups, number[1] if number else "", time))
    if not result.rows:
        raise CourseError(" ".join([f"{path} lists no students.", *result.problems[:1]]))
    return result


def _find_header(rows: list[Row]) -> int | None:
    """A row that names an id. In another language, the one above the first email address."""
    headings = [name for kind in (*IDS, "email") for name in HEADINGS[kind]] + ["student"]
    for at, row in enumerate(rows[:20]):
        if find(row, *headings) is not None:
            return at
        if any(EMAIL.fullmatch(cell.strip()) for cell in row):
            # With the wrong delimiter, the header is narrower than a row with "Lee, Ann" in it.
            return at - 1 if at and len(rows[at - 1]) >= len(row) > 1 else None
    return worksheet_header(rows)


def _recognise(table: Table) -> Kind:
    def has(*names: str) -> bool:
        return table.column(*names) is not None

    points = any(find(row, "Points Possible") is not None for row in table.rows[:3])
    if has("canvas user id") and has("group name"):
        return CANVAS_GROUPS
    if has("id") and (points or has("sis login id", "sis user id")):
        return CANVAS
    # In any language, each row has the same word there, and then a number.
    at = table.column("identifier") or 0
    words = Counter(re.sub(r"\d+", "#", tidy(row[at])) for row in table.rows)
    numbered = any(
        re.fullmatch(r"[^#]{6,}#", word) and 2 * times >= len(table.rows)
        for word, times in words.items()
    )
    if numbered and (has("identifier") or (len(table.header) > 6 and not has("email", "section"))):
        return WORKSHEET
    if has("id"):
        return PLAIN
    if has("username") and has("student id", "last access", "availability"):
        return BLACKBOARD
    if has("sid") and has("email"):
        return GRADESCOPE
    return MOODLE if has(*HEADINGS["first"]) and not has("email", "student id") else PLAIN


def _columns(table: Table, kind: Kind) -> dict[str, int]:
    columns = {k: at for k, names in HEADINGS.items() if (at := table.column(*names)) is not None}
    if kind is CANVAS:
        columns["canvas"] = columns.pop("id")
    if kind is WORKSHEET:
        columns.setdefault("participant", 0)
        columns.pop("id", None)  # It heads the participants' numbers in some languages.
    if "email" not in columns:
        for at in range(len(table.header)):
            cells = [row[at].strip() for row in table.rows if row[at].strip()]
            # A column of tutors' addresses has repeats.
            if cells and all(map(EMAIL.fullmatch, cells)) and len(set(cells)) == len(cells):
                columns["email"] = at
    if kind is WORKSHEET and columns.get("email", 0) > 1:
        columns.setdefault("name", 1)
    if columns.keys().isdisjoint(IDS) and (student := table.column("student")) is not None:
        # It holds ids, as in this course's own exports, unless it is all that could hold names.
        holds_ids = "email" not in columns or columns["name"] != student
        if holds_ids:
            return {k: at for k, at in columns.items() if at != student} | {"id": student}
    return columns


def _group_columns(course: Course, path: Path, table: Table) -> dict[str, int]:
    columns = {}
    if (at := table.column(*HEADINGS["group"])) is not None:
        columns[EVERY] = at
    for at, heading in enumerate(table.header):
        if named := re.fullmatch(r"(?i)\s*group[\s_:-]+(.+?)\s*", heading):
            try:
                columns[course.assignment(named[1])] = at
            except CourseError as error:
                if named[1][0].isdigit():  # Others, such as "group id", name no assignment.
                    raise CourseError(f"{path} has a column {heading!r}. {error}") from None
    return columns


def _clean(cell: str) -> str:
    return " ".join(cell.split())


def _person(kind: Kind, cells: dict[str, str]) -> Person:
    name = f"{cells['first']} {cells['last']}".strip()
    name = name if cells["first"] and cells["last"] else cells["name"] or name
    if kind in (CANVAS, CANVAS_GROUPS) and name.count(",") == 1:
        name = " ".join(part.strip() for part in reversed(name.split(",")))
    # A spreadsheet marks text with an apostrophe, and may write a whole number as 1001.0.
    ids = {k: re.sub(r"^'?(\d+)(\.0)?$", r"\1", cells[k]) for k in IDS if cells[k].strip("-")}
    if "canvas" in ids:
        ids["canvas"] = alias_key(ids["canvas"])
    usable = ids | {"email": next(filter(EMAIL.fullmatch, [cells["email"], cells["login"]]), "")}
    first = next(filter(None, map(usable.get, kind.first_ids)), "")
    if first and kind is BLACKBOARD:
        ids["blackboard"] = first
    return Person(first, name[:128], usable["email"], cells["section"], ids, on_roster=True)


def _is_no_student(kind: Kind, person: Person, role: str) -> bool:
    return (
        tidy(role) in STAFF
        or (kind in (CANVAS, CANVAS_GROUPS) and tidy(person.name) == "test student")
        or (kind is BLACKBOARD and person.id.endswith("_previewuser"))
    )
