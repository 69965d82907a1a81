"""Which of Canvas's assignments and students are which of ours."""

from collections import Counter
from dataclasses import replace

from course_utils.canvas.api import Api, Json
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.people import Person
from course_utils.term.identity import Directory
from course_utils.term.rosters import titled
from course_utils.wording import listed


def match_assignments(course: Course, api: Api, wanted: list[str]) -> dict[str, Json]:
    """Each of those wanted, or else all that Canvas has, by the rule of `course export`."""
    # Without that flag, `due_at` may be an override's.
    theirs = api.every("assignments", override_assignment_dates=False)
    titles, found = course.by_assignment(course.settings.columns), dict[str, Json]()
    labels = {f"{each['name']} ({each['id']})": each for each in theirs}
    for name in course.assignments():
        pairs = [(each["name"], label) for label, each in labels.items()]
        best = [pairs[at][1] for at in titled(name, titles.get(name, ""), pairs)]
        if len(best) == 1:
            found[name] = labels[best[0]]
        elif name in wanted or (not wanted and (best or name in titles)):
            raise CourseError(
                f"Canvas has {'several assignments' if best else 'no assignment'} named like "
                f'{titles.get(name, name)}. Set c.CourseGrader.columns = {{"{name}": "TITLE"}}, '
                f"with one of: {listed(best or list(labels)) or '(it has none)'}."
            )
    uses = Counter(each["id"] for each in found.values())
    if shared := [name for name, each in found.items() if uses[each["id"]] > 1]:
        raise CourseError(
            f"{listed(shared)} match the same assignment in Canvas. "
            "Name each one's title in c.CourseGrader.columns."
        )
    return {name: found[name] for name in wanted} if wanted else found


def match_students(course: Course, users: list[Json], people: dict[str, Person]) -> dict[int, str]:
    """Our id for each user's, by the rule of `course roster`."""
    collected = {
        student: {"canvas": origin.id}
        for assignment, students in course.hand_ins(course.assignments()).items()
        for student in students
        if (origin := Origin.read(course.path("submitted", assignment, student))).platform
        == "canvas"
        and origin.id.isdecimal()
    }
    people = {student: Person(student) for student in collected} | people
    known = [replace(each, ids=collected.get(s, {}) | each.ids) for s, each in people.items()]
    found, problems = Directory(known).resolve({user["id"]: person_of(user) for user in users})
    if problems:
        which = "; ".join(f"user {user}: {why}" for user, why in problems.items())
        raise CourseError(f"Canvas's roster does not fit this course's. Look at {which}.")
    return found


def person_of(user: Json) -> Person:
    fields = {"canvas": "id", "sis": "sis_user_id", "login": "login_id"}
    ids = {kind: str(user[name]) for kind, name in fields.items() if user.get(name)}
    return Person(ids["canvas"], user["name"], user.get("email") or "", ids=ids, on_roster=True)


def students_of(api: Api) -> list[Json]:
    return api.every("search_users", enrollment_type=["student"], include=["email", "enrollments"])


def groups_of(api: Api, assignment: Json) -> list[Json]:
    """An assignment's groups, each with the ids of its `members`."""
    category = assignment.get("group_category_id")
    return [
        group | {"members": [user["id"] for user in api.every(f"/groups/{group['id']}/users")]}
        for group in (api.every(f"/group_categories/{category}/groups") if category else [])
    ]
