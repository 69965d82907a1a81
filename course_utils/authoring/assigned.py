"""A notebook's exercises, knowing which of them the course leaves out."""

from dataclasses import replace

from course_utils.authoring.generate import read_master
from course_utils.authoring.loading import load_topic
from course_utils.authoring.shorter import shortened
from course_utils.checks.topic import Topic
from course_utils.course import Course
from coursekit.notebook.cells import Cell, Role


def assigned_topic(course: Course, assignment: str, notebook: str) -> Topic:
    topic = load_topic(course.root, notebook)
    master = read_master(course.path("source", assignment) / f"{notebook}.ipynb")
    whole, shorter = (
        {cell.grade_id: cell.role for cell in map(Cell.read, each.cells)}
        for each in (master, shortened(course, assignment, master))
    )
    left_out = {name for name in topic.exercises if whole.get(name) != shorter.get(name)}
    solved = {name for name in left_out if shorter.get(name) is Role.GIVEN}
    return replace(topic, left_out=frozenset(left_out), given_solved=frozenset(solved))
