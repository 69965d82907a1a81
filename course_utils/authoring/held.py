"""The code that a course's masters hold, as it was last built.

A kernel under stock nbgrader reads it too, so nbgrader is imported only for an unusual layout.
"""

import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from course_utils.checks.definition import Definition, without_markers
from course_utils.errors import CourseError
from course_utils.layout import CONFIG_FILE, topic_path
from coursekit.notebook.cells import GIVEN_SOLVED, Cell, RawCell, Role
from coursekit.notebook.code import cell_digest
from coursekit.notebook.outline import GIVEN_PREFIX


@dataclass(frozen=True)
class HeldCell:
    """A read-only cell or an answer cell."""

    id: str
    source: str
    is_answer: bool
    built: str  # The digest of what `course build` last put in it.

    @property
    def defines(self) -> str:
        """The function or class that the build fills it with, or ""."""
        filled = self.is_answer or self.id.startswith(GIVEN_PREFIX)
        return self.id.removeprefix(GIVEN_PREFIX) if filled else ""


@dataclass(frozen=True)
class Notebooks:
    root: Path
    masters: list[Path]
    solutions: list[Path]

    @classmethod
    def of(cls, root: Path) -> "Notebooks":
        config = root / CONFIG_FILE
        settings = config.read_bytes() if config.exists() else b""
        folders = [[*root.glob(f"{step}/[!.]*")] for step in ("source", "solutions")]
        if re.search(rb"_directory|directory_structure", settings) or (settings and not folders[0]):
            from course_utils.course import Course

            course = Course.open(root)
            names = course.assignments()
            folders = [[course.path(step, n) for n in names] for step in ("source", "solution")]
        masters, solutions = (
            sorted(path for folder in each for path in folder.glob("[!.]*.ipynb"))
            for each in folders
        )
        return cls(root, masters, solutions)

    def cells(self, topic: str) -> list[HeldCell]:
        """Those of the topic's master, in whichever assignment it is. It may have none."""
        return next(map(_read, self._named(topic, self.masters)), [])

    def folder(self, topic: str) -> Path:
        return next((path.parent for path in self._named(topic, self.masters)), self.root)

    def code(self, topic: str) -> list[str]:
        """Each cell's source. A filled cell that was then edited or emptied is as it was built."""
        return [
            without_markers(self._as_built(cell, topic) if cell.defines else cell.source)
            for cell in self.cells(topic)
        ]

    def _as_built(self, cell: HeldCell, topic: str) -> str:
        if cell_digest(cell.source) == cell.built:
            return cell.source
        # The digest finds it even if the master has been renamed since.
        for path in [*self._named(topic, self.solutions), *(self.solutions if cell.built else [])]:
            with contextlib.suppress(CourseError):
                for old in _read(path):
                    if old.id == cell.id and (not cell.built or cell.built in _digests(old)):
                        return old.source
        return "" if cell.built else cell.source

    def _named(self, topic: str, paths: list[Path]) -> Iterator[Path]:
        return (path for path in paths if topic_path(self.root, path.stem).stem == topic)


def _digests(solved: HeldCell) -> Iterator[str]:
    """Those that a solved notebook's cell may have had in the master."""
    yield cell_digest(solved.source)
    with contextlib.suppress(SyntaxError, IndexError):
        yield cell_digest(Definition.read(solved.source + "\n").marked)


def _read(path: Path) -> list[HeldCell]:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [held for cell in cells if (held := _held(cell))]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook: {error}") from error


def _held(raw: RawCell) -> HeldCell | None:
    cell = Cell.read(raw)
    if not cell.is_code or cell.role not in (Role.GIVEN, Role.ANSWER):
        return None
    built = raw["metadata"].get("course", {}).get("built", "")
    source = cell.source.removeprefix(f"{GIVEN_SOLVED}\n")
    return HeldCell(cell.grade_id, source, cell.role is Role.ANSWER, built)
