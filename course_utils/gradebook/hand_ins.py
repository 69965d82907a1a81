"""A student's folder in `submitted/`, as the gradebook needs to know it."""

import contextlib
import os
from datetime import datetime
from pathlib import Path

from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.files import digest
from course_utils.gradebook.origin import Origin
from course_utils.grading.intake import read_folder, walk_folder
from course_utils.grading.result import SetAside
from course_utils.limits import Limits
from course_utils.times import read_time


def read_hand_in(
    course: Course, assignment: str, student: str
) -> tuple[dict[str, bytes], datetime | None]:
    """Its files, and when it was handed in, if that is known."""
    folder, limits = (
        course.path("submitted", assignment, student),
        course.settings.limits_for(assignment),
    )
    try:
        files = read_folder(folder, limits, course.directory.ignore)
    except OSError as error:
        raise SetAside(str(error)) from error
    text = files.get("timestamp.txt", b"").decode("utf-8-sig", errors="replace").strip()
    try:
        return files, read_time(text[:80], course.settings.zone) if text else None
    except CourseError as error:
        raise SetAside(f"its timestamp.txt cannot be used: {str(error).rstrip('.')}") from None


def stamp_of(folder: Path, limits: Limits, ignore: list[str]) -> str:
    """It changes whenever the files or their origin do, and is found without reading them."""
    try:
        found = {name: entry.stat() for name, entry in walk_folder(folder, limits, ignore).items()}
    except (SetAside, OSError):
        return ""
    with contextlib.suppress(FileNotFoundError):
        found[""] = os.stat(Origin.path(folder))
    return digest({name: [s.st_size, s.st_mtime_ns, s.st_ctime_ns] for name, s in found.items()})
