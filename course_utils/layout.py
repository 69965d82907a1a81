"""Where things are, for code that cannot afford to import nbgrader."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from course_utils.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"
SECRET_FILE = ".course-secret"
PACKAGE = Path(__file__).resolve().parent
# The course as we ship it: inside the package in a wheel, and around it in a checkout.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent


def find_root(start: Path) -> Path:
    """The course directory that holds `start`."""
    start = start.resolve()
    if (start / "source").is_dir():
        return start
    for folder in (start, *start.parents):
        if (folder / CONFIG_FILE).exists():
            return folder
    raise CourseError(
        f"{start} is not in a course: it has no {CONFIG_FILE} and no source/. "
        "Change to a course directory, or make one with `course init DIR`."
    )


def topic_path(root: Path, notebook: str) -> Path:
    """Where the tests of the notebook of this name are, if it has any."""
    return root / "autograder" / f"{notebook.replace('-', '_')}.py"


def problems_path(root: Path, notebook: str) -> Path:
    """Where its problems by hand are, if it has any."""
    return root / "autograder" / "problems" / topic_path(root, notebook).name


def holds_reference(root: Path) -> bool:
    """Whether the course is a checkout of this project, as against one made from it."""
    return (root / "course_utils" / "reference").is_dir()


def secret_of(root: Path) -> str:
    """The seed of this course's hidden cases. First use creates it."""
    path = root / SECRET_FILE
    if not path.exists():
        # Linked into place when complete, so that two first uses agree.
        with tempfile.NamedTemporaryFile("w", dir=root, prefix=SECRET_FILE) as new:
            print(secrets.token_hex(16), file=new, flush=True)
            with contextlib.suppress(FileExistsError):
                os.link(new.name, path)
    secret = path.read_text(encoding="utf-8-sig").strip()
    if not secret:
        raise CourseError(f"{path} is empty. Restore it from a backup, or delete it for a new one.")
    return secret


def resolve(wanted: str, names: list[str]) -> str:
    """An assignment's full name. `3`, `03` or `regression` is enough for `03-regression`."""
    if len(found := named_by(wanted, names)) == 1:
        return found[0]
    raise CourseError(f"There is no assignment {wanted!r}. This course has: {', '.join(names)}.")


def named_by(wanted: str, names: list[str]) -> list[str]:
    """Those of these assignments that a full or short name fits best."""
    wanted = wanted.rstrip("/")
    return (
        [name for name in names if name == wanted]
        or [name for name in names if wanted in name.split("-", 1)]
        or [name for name in names if wanted.isdigit() and name.split("-")[0] == wanted.zfill(2)]
    )
