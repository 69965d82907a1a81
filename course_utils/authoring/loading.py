"""Loading a notebook's exercises from the course's `autograder/` folder."""

import functools
import importlib
import sys
import traceback
from pathlib import Path
from types import ModuleType

from course_utils.checks.exercise import Exercise
from course_utils.checks.topic import Topic
from course_utils.errors import CourseError
from course_utils.files import digest
from course_utils.layout import topic_path


def load_topic(root: Path, notebook: str) -> Topic:
    """The exercises of a notebook. They are read again when a file in `autograder/` changes."""
    path = topic_path(root, notebook)
    files = sorted(path.parent.rglob("*.py"))
    return _load(path, digest([(str(file), file.stat().st_mtime_ns) for file in files]))


@functools.cache
def _load(path: Path, version: str) -> Topic:
    package = ModuleType(f"autograder_{version}")
    package.__path__ = [str(path.parent)]
    sys.modules.setdefault(package.__name__, package)
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(f"{package.__name__}.{path.stem}")
    except CourseError as error:
        raise CourseError(f"autograder/{path.name}: {error}") from error
    except Exception as error:
        detail = "".join(traceback.format_exception(error, limit=-1)[1:]).rstrip()
        raise CourseError(f"autograder/{path.name} does not load:\n{detail}") from error
    exercises = [value for value in vars(module).values() if isinstance(value, Exercise)]
    return Topic(path.stem, {exercise.name: exercise for exercise in exercises})
