"""`course simulate`: a made-up class, built from the answers and the known mistakes."""

import json
import random
from typing import Any

from course_utils import files
from course_utils.authoring.assigned import assigned_topic
from course_utils.checks.exercise import Exercise
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.made_up import (
    MADE_UP,
    add_made_up,
    refuse_a_mixed_class,
    remove_made_up,
)

WRITTEN = "This is a made-up answer from a simulated student."


def simulate(course: Course, assignment: str, students: int, seed: int = 0) -> list[str]:
    """Each notebook differs, and carries the solved notebook's figures, as a saved one would."""
    topics = {each[1]: assigned_topic(course, *each) for each in course.topics([assignment])}
    if not topics:
        raise CourseError(f"{assignment} has no tests in autograder/, so no known mistakes to use.")
    refuse_a_mixed_class(course, adding_made_up=True)
    remove_made_up(course, assignment)
    steps = [course.path(step, assignment) for step in ("release", "solution")]
    texts = {
        name: [json.loads((step / f"{name}.ipynb").read_bytes()) for step in steps]
        for name in topics
    }
    names = [f"student-{number:0{max(3, len(str(students)))}}" for number in range(1, students + 1)]
    add_made_up(course, names)
    for student in names:
        rng = random.Random(f"{seed} {assignment} {student}")
        skill = rng.betavariate(5, 1.5)
        contents = {MADE_UP: b"Made up by `course simulate`.\n"}
        contents["timestamp.txt"] = (
            f"2027-01-15 {rng.randrange(24):02}:{rng.randrange(60):02}:00 UTC".encode()
        )
        for name, (release, solved) in texts.items():
            answers = {n: _attempt(e, skill, rng) for n, e in topics[name].asked.items()}
            notebook = answered(release, {n: text for n, text in answers.items() if text}, WRITTEN)
            for cell, shown in zip(notebook["cells"], solved["cells"]):
                if "outputs" in cell and "nbgrader" not in cell["metadata"]:
                    cell["outputs"] = shown["outputs"]
            contents[f"{name}.ipynb"] = json.dumps(notebook, indent=1).encode()
        files.write_folder(course.path("submitted", assignment, student), contents)
    return names


def answered(release: dict[str, Any], answers: dict[str, str], written: str = "") -> dict[str, Any]:
    """A copy of a released notebook, with this source in the answer cells of these ids."""
    cells = []
    for cell in release["cells"]:
        role = cell["metadata"].get("nbgrader", {})
        default = written if role.get("solution") and cell["cell_type"] == "markdown" else ""
        source = answers.get(role.get("grade_id", ""), default) or "".join(cell["source"])
        cells.append(cell | {"source": source})
    return release | {"cells": cells}


def _attempt(exercise: Exercise, skill: float, rng: random.Random) -> str:
    source = exercise.source
    if rng.random() > skill:
        if rng.random() < 0.15 or not exercise.mistakes:
            return ""
        weights = [1 / rank**2 for rank in range(1, len(exercise.mistakes) + 1)]
        source = rng.choices(exercise.mistakes, weights)[0].source
    return f"# Attempt {rng.randrange(10**6)}\n{source}"
