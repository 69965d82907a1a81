"""The roster: who is in the course, and what each platform calls them."""

import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.history import log
from course_utils.gradebook.schema import PEOPLE, STUDENTS, open_gradebook, put


@dataclass(frozen=True)
class Person:
    id: str  # Their folder's name, and their id in nbgrader's tables.
    name: str = ""
    email: str = ""
    section: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # By platform or kind, such as "canvas".
    extra_days: float = 0  # A standing accommodation.
    on_roster: bool = False

    @property
    def aliases(self) -> list[str]:
        return list(filter(None, [self.id, self.email, *self.ids.values()]))


def alias_key(name: str) -> str:
    """An id, whatever a spreadsheet did to its case, its leading zeros or its type."""
    name = name.strip().casefold().removeprefix("'")
    whole = name.removesuffix(".0")
    return whole.lstrip("0") or "0" if whole.isdecimal() else name


def people_in(db: Connection) -> dict[str, Person]:
    ours, people = {row.student: row for row in db.execute(select(PEOPLE))}, {}
    for row in db.execute(select(STUDENTS)):
        name, more = " ".join(filter(None, [row.first_name, row.last_name])), ours.get(row.id)
        ids = ({"lms": row.lms_user_id} if row.lms_user_id else {}) | json.loads(
            more and more.ids or "{}"
        )
        rest = (
            (more.section or "", ids, more.extra_days or 0, bool(more.on_roster))
            if more
            else ("", ids)
        )
        people[row.id] = Person(row.id, name, row.email or "", *rest)
    return people


def read_people(course: Course) -> dict[str, Person]:
    with open_gradebook(course) as book, book.engine.connect() as db:
        return people_in(db)


def save_people(course: Course, people: Iterable[Person]) -> None:
    """Add or update them. A blank leaves what was known, and no accommodation changes."""
    with open_gradebook(course) as book, book.engine.begin() as db:
        known = people_in(db)
        for new in people:
            old = known.get(new.id, Person(new.id))
            values = {"id": new.id} | ({"email": new.email[:128]} if new.email else {})
            if new.name and new.name != old.name:  # Platforms do not say where a name divides.
                values |= {"first_name": "", "last_name": new.name[:128]}
            put(db, STUDENTS, values)
            ours = {
                "section": new.section or old.section,
                "on_roster": new.on_roster or old.on_roster,
            }
            put(db, PEOPLE, ours | {"student": new.id, "ids": json.dumps(old.ids | new.ids)})


def accommodate(course: Course, student: str, days: float) -> None:
    with open_gradebook(course) as book, book.engine.begin() as db:
        put(db, STUDENTS, {"id": student})
        put(db, PEOPLE, {"student": student, "extra_days": days})
        log(db, "", student, f"accommodation set to {days:g} more days for every assignment")


def find_person(course: Course, wanted: str) -> Person | None:
    """By any id, email address or full name. None for a newcomer to a course with no roster."""
    people = read_people(course)
    if wanted in people:
        return people[wanted]
    names = {p.id: {*map(alias_key, filter(None, [*p.aliases, p.name]))} for p in people.values()}
    found = [student for student, keys in names.items() if alias_key(wanted) in keys]
    if len(found) > 1:
        raise CourseError(f"{wanted!r} could be any of {', '.join(found)}. Use one of those ids.")
    if found:
        return people[found[0]]
    handed_in = any(course.path("submitted", a, wanted).is_dir() for a in course.assignments())
    if handed_in or not any(person.on_roster for person in people.values()):
        return Person(wanted) if handed_in else None
    close = difflib.get_close_matches(alias_key(wanted), set().union(*names.values()), n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise CourseError(f"{wanted!r} is not on the roster.{hint}")
