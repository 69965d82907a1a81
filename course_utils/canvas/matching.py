"""Which of Canvas's assignments and students are which of ours."""

from collections import Counter

from course_utils.canvas.api import Api, Json
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.people import Person, alias_key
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
    """Our id for each user's. One whose id in Canvas is known is known by that alone."""
    known = {
        origin.id: student
        for assignment, students in course.hand_ins(course.assignments()).items()
        for student in students
        if (origin := Origin.read(course.path("submitted", assignment, student))).platform
        == "canvas"
    } | {person.ids["canvas"]: s for s, person in people.items() if "canvas" in person.ids}
    found = {user["id"]: known[str(user["id"])] for user in users if str(user["id"]) in known}
    taken = set(known.values())
    free = {s: set(map(alias_key, each.aliases)) for s, each in people.items() if s not in taken}
    # Canvas's own number comes last, as it may by chance be another student's number here.
    for kind in ("email", "sis_user_id", "login_id", "id"):
        for user in [user for user in users if user["id"] not in found and user.get(kind)]:
            key = alias_key(str(user[kind]))
            fits = [student for student, aliases in free.items() if key in aliases]
            if len(fits) == 1 and not (
                kind == "id" and people[fits[0]].email and user.get("email")
            ):
                found[user["id"]] = fits[0]
                del free[fits[0]]
    for id in {user["id"] for user in users} - found.keys():
        found[id] = f"canvas-{id}" if str(id) in people else str(id)
    return found


def students_of(api: Api) -> list[Json]:
    return api.every("search_users", enrollment_type=["student"], include=["email", "enrollments"])


def groups_of(api: Api, assignment: Json) -> list[Json]:
    """An assignment's groups, each with the ids of its `members`."""
    category = assignment.get("group_category_id")
    return [
        group | {"members": [user["id"] for user in api.every(f"/groups/{group['id']}/users")]}
        for group in (api.every(f"/group_categories/{category}/groups") if category else [])
    ]
