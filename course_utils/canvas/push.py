"""`course canvas push`: carrying out a preview. It may be stopped at any point, and repeated."""

from course_utils.canvas.api import Api
from course_utils.canvas.memory import remembering
from course_utils.canvas.preview import (
    DESTINATION,
    EXCUSED,
    Change,
    Preview,
    grade_in,
    preview,
    worded,
)
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.history import note_sent


def push(course: Course, api: Api, agreed: Preview) -> Preview:
    """What was done. Canvas is read again first, as the question may have stood for hours."""
    with course.lock("canvas"):
        now = preview(course, api, agreed.assignment, agreed.report.zero)
        for student, change in list(now.changes.items()):
            if change.is_needed and change != agreed.changes.get(student):
                del now.changes[student]
                now.left[student] = "something has changed since the preview. Push again"
        try:
            _send_grades(course, api, now)
            for change in now.changes.values():
                if change.comment:
                    _send_pages(api, f"{now.path}/submissions/{change.user}", change)
        except CourseError as error:
            raise CourseError(
                f"{error}\nSome grades or pages may have arrived. It is safe to push again."
            ) from None
    return now


def _send_grades(course: Course, api: Api, plan: Preview) -> None:
    path = f"{plan.path}/submissions"
    moving = {s: each for s, each in plan.changes.items() if each.old != each.new or each.waive}
    with remembering(course, plan.assignment) as memory:
        for student, each in moving.items():
            memory.sending.setdefault(student, []).extend([each.old, each.new])
    # Excuses go first, since a group's grade is not copied to an excused member.
    for each in moving.values():
        if each.new == EXCUSED:
            api.call("PUT", f"{path}/{each.user}", submission={"excuse": True})
    together = {}
    for each in moving.values():
        grade = {"posted_grade": str(each.new)}
        if each.waive:  # A job cannot set the status, and the grade must never be without it.
            api.call(
                "PUT", f"{path}/{each.user}", submission=grade | {"late_policy_status": "none"}
            )
        elif each.new != EXCUSED:
            together[str(each.user)] = grade
    if together:
        api.finish(api.call("POST", f"{path}/update_grades", grade_data=together))
    held = {row["user_id"]: grade_in(row) for row in (api.every(path) if moving else [])}
    for student, each in moving.items():
        if (there := held.get(each.user)) != each.new:
            del plan.changes[student]
            plan.left[student] = f"{worded(each.new)} was sent, but Canvas shows {worded(there)}"
    sent = {(plan.assignment, student): each.points for student, each in plan.changes.items()}
    note_sent(course, DESTINATION, sent, plan.note)
    with remembering(course, plan.assignment) as memory:
        memory.sending = {s: each for s, each in memory.sending.items() if s not in plan.changes}


def _send_pages(api: Api, path: str, change: Change) -> None:
    ids = [api.upload(f"{path}/comments/files", *page) for page in change.pages.items()]
    comment = {"text_comment": change.comment, "file_ids": ids, "group_comment": False}
    api.call("PUT", path, comment=comment)
