"""What an instructor can set in `nbgrader_config.py`, as `c.CourseGrader.<name>`."""

import os
from dataclasses import fields
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from traitlets import Bool, Dict, Float, Int, List, Unicode
from traitlets.config import Configurable

from course_utils.errors import CourseError
from course_utils.layout import named_by
from course_utils.limits import Limits
from course_utils.times import zone_named


class CourseGrader(Configurable):
    enabled = Bool(False, help="Whether `nbgrader autograde` uses this grader.").tag(config=True)
    unconfined = Bool(False, help="Run student code without a sandbox.").tag(config=True)
    limits = Dict(help='Changes to `Limits`, by assignment. "*" stands for all.').tag(config=True)
    readable = List(Unicode(), help="More folders that student code may read.").tag(config=True)
    environment = List(Unicode(), help="Variables that student code inherits.").tag(config=True)
    leave_out = Dict(List(Unicode()), help="Exercises or tags, by assignment.").tag(config=True)
    late_percent_per_day = Float(0, min=0, max=100).tag(config=True)
    late_grace_minutes = Float(0, min=0).tag(config=True)
    late_cap_percent = Float(100, min=0, max=100).tag(config=True)
    slip_days = Int(0, min=0, help="Free late days for the term.").tag(config=True)
    timezone = Unicode("", help="Of times that name none, as in Europe/Berlin.").tag(config=True)
    weights = Dict(help="Of each assignment in the term's total.").tag(config=True)
    drop_lowest = Int(0, min=0, help="How many assignments the total leaves out.").tag(config=True)
    never_drop = List(Unicode(), help="Assignments that always count.").tag(config=True)
    columns = Dict(help="The platform's title for each assignment.").tag(config=True)
    canvas_url = Unicode("", help="As in https://canvas.example.edu.").tag(config=True)
    canvas_course = Int(0, min=0, help="The number after /courses/ there.").tag(config=True)

    @cached_property
    def zone(self) -> ZoneInfo | None:
        return zone_named(self.timezone) if self.timezone else None

    def variables(self) -> dict[str, str]:
        """The environment variables that the course names, with their values."""
        if missing := [name for name in self.environment if name not in os.environ]:
            raise CourseError(
                f"c.CourseGrader.environment names variables that are not set: {', '.join(missing)}"
                ". Set them where the grader runs, or take them off the list."
            )
        return {name: os.environ[name] for name in self.environment}

    def limits_for(self, assignment: str, **defaults: Any) -> Limits:
        values = dict(defaults)
        for key in ["*", *(key for key in self.limits if named_by(key, [assignment])), assignment]:
            values |= self.limits.get(key, {})
        known = [field.name for field in fields(Limits)]
        for name, value in values.items():
            if name not in known or not isinstance(value, (int, float)) or value <= 0:
                raise CourseError(
                    f"c.CourseGrader.limits has {name!r}: {value!r}. "
                    f"Each limit is a positive number, and one of: {', '.join(known)}."
                )
        return Limits(**values)
