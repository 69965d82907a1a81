"""Days late, slip days and penalties. None is stored, so a new date or policy needs no regrade."""

import logging
import math
from collections.abc import Callable
from datetime import datetime, timedelta

from nbgrader.preprocessors import AssignLatePenalties

from course_utils.course import Course
from course_utils.gradebook.standing import Standing, Standings
from course_utils.settings import CourseGrader
from course_utils.times import on_the_clock

DAY = timedelta(days=1)
Plugin = Callable[[str, float, float], float | None]


def days_late(handed_in: datetime, due: datetime, policy: CourseGrader) -> int:
    """Each day begun since the deadline, or 0 within the grace period. Both are in UTC."""
    if handed_in - due <= timedelta(minutes=policy.late_grace_minutes):
        return 0
    late = on_the_clock(handed_in, policy.zone) - on_the_clock(due, policy.zone)
    return max(1, math.ceil(late / DAY))


def charge(course: Course, term: list[Standings]) -> None:
    """Spend each student's slip days in order of due date, and penalise the days that are left."""
    policy, plugin = course.settings, _plugin(course)
    matters = course.has_late_policy
    left: dict[str, int] = {}
    in_doubt: dict[str, str] = {}  # The first assignment on which they spent an unknown number.
    for standings in sorted(term, key=lambda each: (each.due or datetime.max, each.assignment)):
        for student, each in standings.students.items():
            if each.status in ("absent", "excused"):
                continue
            if each.days_late is None:
                if each.flagged_late and matters:
                    each.held = "flagged late, with no time or due date to count days from"
                    in_doubt.setdefault(student, standings.assignment)
                continue
            each.slip_days = min(each.days_late, left.setdefault(student, policy.slip_days))
            left[student] -= each.slip_days
            if each.slip_days and student in in_doubt:
                each.held = f"its slip days depend on how late {in_doubt[student]} was"
            if policy.late_percent_per_day:
                percent = (each.days_late - each.slip_days) * policy.late_percent_per_day
                each.penalty = each.earned * min(policy.late_cap_percent, percent) / 100
            elif plugin:
                each.penalty = _by_plugin(plugin, each)


def _plugin(course: Course) -> Plugin | None:
    """nbgrader's own, if the course has one."""
    if not course.has_late_plugin:
        return None
    step = AssignLatePenalties(config=course.config, log=logging.getLogger(__name__))
    step.init_plugin()
    return step.plugin_inst.late_submission_penalty


def _by_plugin(plugin: Plugin, each: Standing) -> float:
    assert each.days_late is not None
    if each.days_late == each.slip_days:
        return 0
    timed = each.handed_in and each.deadline and not each.late_by_decision
    late = each.handed_in - each.deadline if timed else each.days_late * DAY  # type: ignore[operator]
    seconds = max(1, (late - each.slip_days * DAY).total_seconds())
    scores = each.notebooks.values()
    return sum(min(score, max(0, plugin(each.student, score, seconds) or 0)) for score in scores)
