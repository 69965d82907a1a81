"""A course directory, as its `nbgrader_config.py` describes it."""

import contextlib
import logging
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbgrader.api
from filelock import FileLock
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, make_url
from sqlalchemy.exc import OperationalError, SADeprecationWarning, SAWarning
from traitlets import TraitError
from traitlets.config import Config, PyFileConfigLoader

from course_utils.errors import CourseError
from course_utils.layout import CONFIG_FILE, find_root, resolve, topic_path
from course_utils.settings import CourseGrader

# nbgrader 0.9 trips these under SQLAlchemy 2.1, and nobody running a course can act on them.
warnings.filterwarnings("ignore", category=SAWarning)
warnings.filterwarnings("ignore", category=SADeprecationWarning)


def _schema_version() -> str | None:
    from alembic.script import ScriptDirectory

    return ScriptDirectory(ALEMBIC_DIR).get_current_head()


# For a new gradebook nbgrader runs `alembic` by name. That takes seconds, and fails in an
# environment that is not activated.
nbgrader.api.get_alembic_version = _schema_version


def _gradebook_url(directory: CourseDirectory) -> str:
    """nbgrader does not quote the path, so a `?` or `%` in it would lead out of the course."""
    path = Path(directory.root, "gradebook.db").absolute()
    astray = Path(make_url(f"sqlite:///{path}").database or "")
    if astray != path and astray.is_file():
        # Without our configuration, nbgrader's own commands would go on using that file.
        if "enabled" not in directory.config.CourseGrader:
            raise CourseError(
                f"nbgrader misreads the name of {path.parent}, and keeps its gradebook in "
                f"{astray}. Move that file into the course as gradebook.db, and rename the folder."
            )
        if not path.exists():
            shutil.copyfile(astray, path)  # Not moved, as another course may have shared it.
    return URL.create("sqlite", database=str(path)).render_as_string()


CourseDirectory._db_url_default.func = _gradebook_url


@dataclass(frozen=True)
class Course:
    config: Config
    directory: CourseDirectory
    settings: CourseGrader

    @classmethod
    def open(cls, start: Path | None = None) -> "Course":
        """The course in or above `start`, with the configuration that nbgrader would load."""
        root, config = find_root(start or Path.cwd()), Config()
        if str(root) not in sys.path:
            sys.path.append(str(root))  # A configuration may name a plugin that lies beside it.
        for folder in [*reversed(jupyter_config_path()), str(root)]:
            if (path := Path(folder, CONFIG_FILE)).exists():
                try:
                    loader = PyFileConfigLoader(str(path), log=logging.getLogger(__name__))
                    config.merge(loader.load_config())
                except Exception as error:
                    raise CourseError(f"{path} does not load: {error!r}") from error
        config.CourseDirectory.root = str(root / config.CourseDirectory.get("root", "."))
        try:
            return cls(config, CourseDirectory(config=config), CourseGrader(config=config))
        except TraitError as error:
            raise CourseError(f"{root / CONFIG_FILE}: {error}") from error

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        """A folder of one of nbgrader's steps, such as "source", "submitted" or "solution"."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def assignments(self, wanted: list[str] | None = None) -> list[str]:
        """The full names of the wanted assignments, or of all."""
        found = self._fill("source", "{}", ".")
        names = [name for name in found if any(self.path("source", name).glob("*.ipynb"))]
        return [resolve(name, names) for name in wanted] if wanted else names

    def assignment(self, wanted: str) -> str:
        return self.assignments([wanted])[0]

    def students(
        self, step: str, assignment: str, like: Callable[[str], object] = bool
    ) -> list[str]:
        """Those who have a folder for this assignment at this step."""
        return self._fill(step, assignment, "{}", like)

    def hand_ins(self, assignments: list[str]) -> dict[str, set[str]]:
        excluded = set(self.directory.student_id_exclude.split(","))
        return {name: set(self.students("submitted", name)) - excluded for name in assignments}

    def by_assignment(self, setting: dict[str, Any]) -> dict[str, Any]:
        """A setting's values by each assignment's full name. "*" stays as it is."""
        return {
            key if key == "*" else self.assignment(key): value for key, value in setting.items()
        }

    @property
    def has_late_policy(self) -> bool:
        return bool(
            self.settings.late_percent_per_day or self.settings.slip_days or self.has_late_plugin
        )

    @property
    def has_late_plugin(self) -> bool:
        return bool(
            self.config.get("LateSubmissionPlugin") or self.config.get("AssignLatePenalties")
        )

    def masters(self, assignment: str) -> list[Path]:
        return sorted(self.path("source", assignment).glob("[!.]*.ipynb"))

    def topics(self, wanted: list[str] | None = None) -> list[tuple[str, str]]:
        """The assignment and name of each notebook that has its tests in `autograder/`."""
        return [
            (assignment, path.stem)
            for assignment in self.assignments(wanted)
            for path in self.masters(assignment)
            if topic_path(self.root, path.stem).exists()
        ]

    def resources(self, assignment: str, notebook: str) -> dict[str, Any]:
        """What nbgrader's preprocessors are told of a notebook."""
        names = {"notebook": notebook, "assignment": assignment, "db_url": self.directory.db_url}
        where = {"path": str(self.path("source", assignment)), "name": notebook}
        return {"nbgrader": names, "metadata": where}

    def lock(self, purpose: str) -> FileLock:
        """Named so that the `.gitignore` of every course leaves it out."""
        return FileLock(self.root / f"gradebook.db.{purpose}.lock")

    @contextlib.contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        try:
            with Gradebook(
                self.directory.db_url, self.directory.course_id or "default_course"
            ) as book:
                yield book
        except OperationalError as error:
            raise CourseError(f"The gradebook cannot be used: {error.orig}") from error

    def _fill(
        self, step: str, assignment: str, student: str, like: Callable[[str], object] = bool
    ) -> list[str]:
        """The names that, put in place of "{}", give a folder that exists."""
        parts = self.path(step, assignment, student).parts
        at = parts.index("{}")
        parent, rest = os.path.join(*parts[:at]), os.sep.join(parts[at + 1 :])
        names = sorted(filter(like, os.listdir(parent))) if os.path.isdir(parent) else []
        return [
            name for name in names if name[0] != "." and os.path.isdir(f"{parent}/{name}/{rest}")
        ]
