"""Which assignments have been touched since they were last built on this machine."""

import json
from collections.abc import Iterable
from pathlib import Path

from course_utils import files
from course_utils.authoring.kit import KIT
from course_utils.course import Course
from course_utils.layout import CONFIG_FILE, PACKAGE

RECORD = ".last-build"


def touched(course: Course, assignments: list[str]) -> list[str]:
    built, now = _recorded(course), _states(course, assignments)
    return [name for name in assignments if built.get(name) != now[name]]


def record(course: Course, assignments: list[str]) -> None:
    files.write(course.root / RECORD, json.dumps(_recorded(course) | _states(course, assignments)))


def _recorded(course: Course) -> dict[str, str]:
    path = course.root / RECORD
    return json.loads(path.read_bytes()) if path.exists() else {}


def _states(course: Course, assignments: list[str]) -> dict[str, str]:
    """Any answer, test or setting may bear on any assignment. Its own folders bear only on it."""
    shared = [course.root / name for name in (CONFIG_FILE, "autotests.yml")]
    shared += course.path("source", ".").glob("*.ipynb")  # Headers and footers.
    for folder in (course.root / "autograder", PACKAGE, KIT):
        shared += folder.rglob("*")
    common, steps = _state(shared), ("source", "release", "solution")
    return {
        name: common + _state(path for step in steps for path in course.path(step, name).rglob("*"))
        for name in assignments
    }


def _state(paths: Iterable[Path]) -> str:
    found = {str(p): p.stat() for p in paths if p.is_file() and "__pycache__" not in p.parts}
    return files.digest({name: [each.st_size, each.st_mtime_ns] for name, each in found.items()})
