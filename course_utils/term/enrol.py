"""`course roster`: a list of the class into the gradebook. Nobody is ever removed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.groups import EVERY, read_memberships, save_groups
from course_utils.gradebook.made_up import refuse_a_mixed_class
from course_utils.gradebook.people import Person, read_people, save_people
from course_utils.term.class_lists import ClassList, Listing, read_class_list
from course_utils.term.identity import Directory, merged
from course_utils.wording import count


@dataclass
class Enrolled:
    source: ClassList
    students: int = 0
    added: list[str] = field(default_factory=list)
    changed: dict[str, list[str]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)


def match_rows(directory: Directory, source: ClassList) -> list[tuple[Person, Listing]]:
    """Each row, with its student as the row leaves them. The rest join `source.problems`."""
    rows = defaultdict(list)
    for row in source.rows:  # A student in two sections may have two rows.
        if row.person.id:
            rows[tuple(row.person.aliases)].append(row)
    students, problems = directory.resolve({key: each[0].person for key, each in rows.items()})
    newcomers = Counter(key[0] for key, s in students.items() if s not in directory.people)
    matched = []
    for key, (first, *others) in rows.items():
        if newcomers[key[0]] > 1 or any(row.groups != first.groups for row in others):
            problems[key] = f"the file has rows for {key[0]} that disagree. Keep one"
        if key in problems:
            source.problems.append(f"{first.person.name or key[0]}: {problems[key]}")
        else:
            old = directory.people.get(students[key], Person(students[key]))
            matched.append((merged(old, first.person), first))
    return matched


def enrol(course: Course, path: Path, assignments: list[str] | None = None) -> Enrolled:
    refuse_a_mixed_class(course, adding_real=True)
    source, known = read_class_list(course, path), read_people(course)
    matched, result = match_rows(Directory(known.values()), source), Enrolled(source)
    if nameless := sum(not row.person.id for row in source.rows):
        source.problems.append(f"{count(nameless, 'participant')}: no id or email address is given")
    columns = defaultdict[str, dict[str, str]](dict)
    for person, row in matched:
        for assignment, group in row.groups.items():
            columns[assignment][person.id] = group
    # An export has its column of groups even where the course has none.
    groups = {assignment: each for assignment, each in columns.items() if any(each.values())}
    if assignments and EVERY not in groups:
        raise CourseError(f"--assignment is for a column named group, and {path} has none filled.")
    if assignments:
        groups = dict.fromkeys(assignments, groups.pop(EVERY)) | groups

    people = {person.id: person for person, _ in matched}
    result.students = len(people)
    result.added = [student for student in people if student not in known]
    result.missing = sorted(known.keys() - people.keys())
    for student in people:
        if student in known and (changes := _changes(known[student], people[student])):
            result.changed[student] = changes
    save_people(course, [person for person in people.values() if person != known.get(person.id)])
    for assignment, given in groups.items():
        old = read_memberships(course, assignment, own_only=True)
        new = {student: group for student, group in (old | given).items() if group}
        save_groups(course, assignment, new)
        where = assignment or "every assignment that has no groups of its own"
        sizes = Counter(new.values())
        result.groups.append(
            f"{count(len(sizes), 'group')} of up to {max(sizes.values())}, for {where}."
        )
        for student in given:
            if student in known and old.get(student, "") != given[student]:
                change = _change(f"group {assignment}".strip(), old.get(student), given[student])
                result.changed.setdefault(student, []).append(change)
    return result


def class_table(course: Course) -> list[list[str]]:
    """A header, and a row for each student. Columns that are empty are left out."""
    groups = {
        f"group {assignment}".strip(): read_memberships(course, assignment, own_only=True)
        for assignment in [EVERY, *course.assignments()]
    }
    rows = [
        {"id": student, "name": person.name, "email": person.email, "section": person.section}
        | {heading: members.get(student, "") for heading, members in groups.items()}
        | {"other ids": " ".join(sorted(set(person.ids.values()) - {student, person.email}))}
        | {"note": "" if person.on_roster else "not on the roster"}
        for student, person in sorted(read_people(course).items())
    ]
    header = [key for key in rows[0] if any(row[key] for row in rows)] if rows else []
    return [header, *([row[key] for key in header] for row in rows)]


def _changes(old: Person, new: Person) -> list[str]:
    before, after = (
        {"name": each.name, "email": each.email, "section": each.section}
        | {"id" if kind == "id" else f"{kind} id": value for kind, value in each.ids.items()}
        for each in (old, new)
    )
    changes = [_change(k, before.get(k), v) for k, v in after.items() if v != before.get(k, "")]
    return changes + ["now on the roster"] * (not old.on_roster)


def _change(what: str, old: str | None, new: str) -> str:
    return f"{what} {new or 'none'}" + (f" (was {old})" if old else "")
