"""Who works together on an assignment, and whose hand-in counts for them all."""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from course_utils.course import Course
from course_utils.gradebook.hand_ins import read_hand_in
from course_utils.gradebook.history import log
from course_utils.gradebook.schema import GROUPS, RECORDS, open_gradebook
from course_utils.grading.intake import BOOKKEEPING, fingerprint_of
from course_utils.grading.result import SetAside

EVERY = ""  # In place of an assignment: the groups of each one that has none of its own.


@dataclass(frozen=True)
class Group:
    name: str
    members: list[str]
    holder: str = ""  # The member in whose folder the work is graded and marked, if any has work.
    problem: str = ""  # Why there is work and no holder.


def save_groups(course: Course, assignment: str, groups: Mapping[str, str]) -> None:
    """Replace an assignment's groups with these, by student. With none, it is individual work."""
    with open_gradebook(course) as book, book.engine.begin() as db:
        old = {
            row.student: row for row in db.execute(select(GROUPS).filter_by(assignment=assignment))
        }
        db.execute(GROUPS.delete().filter_by(assignment=assignment))
        # The row with no student says that the assignment has groups of its own, even if none.
        for student, name in {"": "", **groups}.items():
            same = student in old and old[student].name == name
            row = {"student": student, "name": name, "chosen": same and old[student].chosen}
            db.execute(insert(GROUPS), row | {"assignment": assignment})
            if student and not same:
                log(db, assignment, student, f"put in the group {name}")
        for student in old.keys() - groups.keys() - {""}:
            log(db, assignment, student, f"taken out of the group {old[student].name}")


def memberships(db: Connection, assignment: str) -> dict[str, str]:
    """The name of each student's group."""
    for name in (assignment, EVERY):
        if rows := db.execute(
            select(GROUPS.c.student, GROUPS.c.name).filter_by(assignment=name)
        ).all():
            return {student: group for student, group in rows if student}
    return {}


def read_memberships(course: Course, assignment: str, own_only: bool = False) -> dict[str, str]:
    """With `own_only`, an assignment that has no groups of its own has none."""
    with open_gradebook(course) as book, book.engine.connect() as db:
        has_own = db.execute(select(GROUPS).filter_by(assignment=assignment)).first()
        return memberships(db, assignment) if has_own or not own_only else {}


def read_groups(course: Course, assignment: str) -> dict[str, Group]:
    with open_gradebook(course) as book, book.engine.connect() as db:
        return groups_in(db, course, assignment, set(course.students("submitted", assignment)))


def groups_in(
    db: Connection, course: Course, assignment: str, handed_in: Collection[str]
) -> dict[str, Group]:
    """Each member's group. `handed_in` is those who have a folder."""
    members = defaultdict(list)
    for student, name in sorted(memberships(db, assignment).items()):
        members[name].append(student)
    if not members:
        return {}
    own = dict(
        db.execute(select(GROUPS.c.student, GROUPS.c.chosen).filter_by(assignment=assignment)).all()
    )
    graded = set(db.scalars(select(RECORDS.c.student).filter_by(assignment=assignment)))
    groups: dict[str, Group] = {}
    for name, students in members.items():
        having = [s for s in students if s in handed_in] or [s for s in students if s in graded]
        having = [s for s in having if own.get(s)] or sorted(having, key=lambda s: s not in graded)
        holder = (
            _one_of(course, assignment, having, by_time=bool(own))
            if having[1:]
            else "".join(having)
        )
        problem = (
            f"{' and '.join(having)} of the group {name} handed in different work. "
            f"`course attempt {assignment} {having[0]} --for-group` makes that one count for all, "
            f"and `course roster --individual {assignment}` grades each alone"
            if having and not holder
            else ""
        )
        groups |= dict.fromkeys(students, Group(name, students, holder, problem))
    return groups


def choose_holder(course: Course, assignment: str, student: str) -> None:
    """Make this member's hand-in the one that counts for their group."""
    groups = read_memberships(course, assignment)
    save_groups(course, assignment, groups)
    with open_gradebook(course) as book, book.engine.begin() as db:
        theirs = update(GROUPS).filter_by(assignment=assignment, name=groups[student])
        db.execute(theirs.values(chosen=GROUPS.c.student == student))
        log(
            db,
            assignment,
            student,
            f"their hand-in chosen to count for the group {groups[student]}",
        )


def _one_of(course: Course, assignment: str, students: list[str], by_time: bool) -> str:
    """The first if their work is the same. Otherwise the latest, but only where the groups were
    given for this very assignment, since it may be individual work."""
    contents, times = set(), dict[str, datetime | None]()
    for student in students:
        with contextlib.suppress(SetAside):
            files, times[student] = read_hand_in(course, assignment, student)
            contents.add(fingerprint_of({n: d for n, d in files.items() if n not in BOOKKEEPING}))
    if len(times) == len(students) and len(contents) == 1:
        return students[0]
    known = {time: student for student, time in times.items() if time}
    return known[max(known)] if by_time and len(known) == len(students) else ""
