"""What earlier commands took from Canvas for an assignment, or were about to give it."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course_utils import files
from course_utils.course import Course
from course_utils.errors import CourseError

FORMAT = 1


@dataclass
class Memory:
    """Each is by student. No grade depends on it: without it, less is changed on either side."""

    format: int = FORMAT
    groups: dict[str, str] = field(default_factory=dict)
    extensions: dict[str, str] = field(default_factory=dict)
    excuses: dict[str, str] = field(default_factory=dict)
    attempts: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    sending: dict[str, list[Any]] = field(default_factory=dict)  # Grades that may have arrived.


def recall(course: Course, assignment: str) -> Memory:
    path = _path(course, assignment)
    data = json.loads(path.read_bytes()) if path.exists() else {}
    if data.get("format", FORMAT) > FORMAT:
        raise CourseError(f"A newer release of this package wrote {path}. Update.")
    return Memory(**data)


@contextlib.contextmanager
def remembering(course: Course, assignment: str) -> Iterator[Memory]:
    """It is saved even after an error, since what was done until then stays done."""
    memory = recall(course, assignment)
    try:
        yield memory
    finally:
        files.write(_path(course, assignment), json.dumps(asdict(memory)))


def _path(course: Course, assignment: str) -> Path:
    return course.root / course.directory.submitted_directory / ".canvas" / f"{assignment}.json"
