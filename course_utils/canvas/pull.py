"""`course canvas pull`: the roster, then each assignment's groups, dates and work."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from course_utils.canvas.api import Api, Json, moment
from course_utils.canvas.deadlines import merge, own_deadlines
from course_utils.canvas.matching import (
    groups_of,
    match_assignments,
    match_students,
    person_of,
    students_of,
)
from course_utils.canvas.memory import remembering
from course_utils.canvas.preview import DESTINATION
from course_utils.canvas.work import fetch_work
from course_utils.course import Course
from course_utils.gradebook import decisions
from course_utils.gradebook.groups import save_groups
from course_utils.gradebook.history import read_sent
from course_utils.gradebook.made_up import refuse_a_mixed_class
from course_utils.gradebook.people import Person, read_people, save_people
from course_utils.term.identity import merged
from course_utils.times import shown
from course_utils.wording import count


@dataclass
class Pulled:
    """The roster, or one assignment."""

    headline: str
    lists: dict[str, list[str]]
    unplaced: dict[str, str] = field(default_factory=dict)
    to_grade: str = ""


def pull(course: Course, assignments: list[str]) -> Iterator[Pulled]:
    api = Api(course.settings)
    refuse_a_mixed_class(course, adding_real=True)
    with course.lock("canvas"):
        matched = match_assignments(course, api, assignments)
        users, people = students_of(api), read_people(course)
        ids = match_students(course, users, people)
        sections = {each["id"]: each["name"] for each in api.every("sections")}
        save_people(course, [_person(u, ids[u["id"]], people, sections) for u in users])
        enrolled = set(ids.values())
        lists = {
            "New": sorted(enrolled - people.keys()),
            "Known here, but not students in Canvas": sorted(people.keys() - enrolled),
            "Assignments with no match in Canvas (c.CourseGrader.columns can name one)": [
                name for name in assignments or course.assignments() if name not in matched
            ],
        }
        yield Pulled(f"Canvas's roster has {count(len(users), 'student')}.", lists)
        for name, theirs in matched.items():
            yield _assignment(course, api, name, theirs, users, ids)


def _person(user: Json, id: str, people: dict[str, Person], sections: dict[int, str]) -> Person:
    names = {sections.get(each["course_section_id"], "") for each in user.get("enrollments", [])}
    theirs = replace(person_of(user), section=", ".join(sorted(names - {""})))
    return merged(people.get(id, Person(id)), theirs)


def _assignment(
    course: Course, api: Api, name: str, theirs: Json, users: list[Json], ids: dict[int, str]
) -> Pulled:
    path, groups = f"assignments/{theirs['id']}", groups_of(api, theirs)
    deadlines = own_deadlines(api.every(f"{path}/overrides"), users, groups)
    rows = api.every(f"{path}/submissions", include=["submission_history"])
    submissions = {ids[row["user_id"]]: row for row in rows if row["user_id"] in ids}
    uses = Counter(group["name"] for group in groups)
    members = {
        ids[user]: group["name"] + f" ({group['id']})" * (uses[group["name"]] > 1)
        for group in groups
        for user in group["members"]
        if user in ids
    }
    if due := moment(theirs["due_at"]):
        decisions.set_due(course, name, due)
    with remembering(course, name) as memory:
        if members != memory.groups:  # Otherwise groups that were given here stand.
            save_groups(course, name, members)
            memory.groups = members
        extended, excused = decisions.decided(course, name)
        extensions = merge(
            {ids[user]: until for user, until in deadlines.items() if user in ids},
            extended,
            memory.extensions,
            lambda student, until: decisions.extend(course, name, student, until=moment(until)),
        )
        # An excuse that was pushed from here is not Canvas's to give back.
        sent = read_sent(course, DESTINATION)
        echoes = {s for (a, s), row in sent.items() if a == name and row.points is None}
        echoes -= memory.excuses.keys()
        excuses = merge(
            {s: "excused" for s, row in submissions.items() if row["excused"] and s not in echoes},
            excused,
            memory.excuses,
            lambda student, word: decisions.excuse(course, name, student, bool(word)),
        )
        work = fetch_work(course, api, name, submissions, memory)
    lists = {"Resubmitted": work.outcomes["resubmitted"]}
    for what, changes in (("Own deadline", extensions), ("Excuse", excuses)):
        hows = "taken from Canvas", "withdrawn, as in Canvas", "differs from Canvas's, and stays"
        lists |= {f"{what} {how}": students for how, students in zip(hows, changes)}
    counts = ", ".join(f"{len(who)} {what}" for what, who in work.outcomes.items() if who)
    when = f"due {shown(due, course.settings.zone)}" if due else "no due date in Canvas"
    teams = f", {count(len(groups), 'group')}" * bool(groups)
    headline = f'{name} ("{theirs["name"]}", {when}{teams}): {counts or "no work"}.'
    changed = work.outcomes["new"] or work.outcomes["resubmitted"]
    return Pulled(headline, lists, work.unplaced, name if changed else "")
