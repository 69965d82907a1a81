"""Canvas's due dates and excuses. What was decided here is never replaced by them."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from course_utils.canvas.api import Json
from course_utils.times import read_time, stamped

# For an override with no due date. The gradebook has no other way to say so.
NEVER = stamped(datetime(2999, 12, 31))


def own_deadlines(overrides: list[Json], users: list[Json], groups: list[Json]) -> dict[int, str]:
    """As in Canvas, one given by name wins. Of a student's groups and sections, the latest does."""
    members = defaultdict(list, {("group", each["id"]): each["members"] for each in groups})
    for user in users:
        for enrolment in user.get("enrollments", []):
            members["section", enrolment["course_section_id"]].append(user["id"])
    named, shared = dict[int, str](), dict[int, str]()
    for each in [each for each in overrides if "due_at" in each]:  # Others only lock or unlock.
        due = stamped(read_time(each["due_at"], None)) if each["due_at"] else NEVER
        named |= dict.fromkeys(each.get("student_ids", []), due)
        covered = members["group", each.get("group_id")]
        covered = covered + members["section", each.get("course_section_id")]
        for id in [user["id"] for user in users] if "course_id" in each else covered:
            shared[id] = max(due, shared.get(id, due))
    return shared | named


def merge(
    theirs: dict[str, str],
    ours: dict[str, str],
    taken: dict[str, str],
    decide: Callable[[str, str], None],
) -> tuple[list[str], list[str], list[str]]:
    """Those for whom it is set, withdrawn, and left as it is here. `taken` came from Canvas."""
    given, withdrawn, kept = list[str](), list[str](), list[str]()
    for student in sorted(theirs.keys() | taken.keys()):
        new, here, old = (each.get(student, "") for each in (theirs, ours, taken))
        if new != here and (here == old or (not here and new != old)):
            decide(student, new)
            taken[student] = new
            (given if new else withdrawn).append(student)
        elif new and new != here:
            kept.append(student)
        if not new:
            del taken[student]
    return given, withdrawn, kept
