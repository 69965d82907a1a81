"""The course's settings, for nbgrader and for `course`. docs/instructors.md leads to each."""

from pathlib import Path

from course_utils.doors.nbgrader import configure

c = get_config()  # noqa: F821
configure(c)

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "machine-learning"
