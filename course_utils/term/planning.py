"""Reading an assignment into a `Plan`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import Execute
from sqlalchemy import make_url

from course_utils.authoring.assigned import assigned_topic
from course_utils.authoring.build import support_files
from course_utils.authoring.generate import generate, read_master
from course_utils.authoring.kit import KIT, imported_modules
from course_utils.authoring.master import check_layout
from course_utils.authoring.shorter import shortened
from course_utils.checks.fresh import fresh_checks
from course_utils.checks.suite import make_suite
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.files import digest
from course_utils.grading.guided import GuidedMaster
from course_utils.grading.master import Master
from course_utils.grading.ordinary import OrdinaryMaster
from course_utils.grading.plan import Plan
from course_utils.layout import PACKAGE, secret_of, topic_path
from course_utils.limits import Limits
from course_utils.sandbox.server import Server, Setting
from coursekit.checks.sheet import SUFFIX
from coursekit.notebook.cells import Cell, Role
from coursekit.notebook.outline import Outline

# The code that turns a submission into a result. When it changes, work is graded again.
GRADER = [PACKAGE / name for name in ("checks", "grading", "sandbox")]
GRADER += [KIT / name for name in ("notebook", "checks", "replay", "data")]
NO_TIMEOUT = 24 * 3600


def language_of(course: Course, assignment: str) -> str:
    """The first language other than Python among its notebooks, or "python"."""
    kernels = [
        read_master(path).metadata.get("kernelspec", {}) for path in course.masters(assignment)
    ]
    languages = [kernel.get("language", "python").lower() for kernel in kernels]
    return next((language for language in languages if language != "python"), "python")


def make_plan(
    course: Course,
    assignment: str,
    confined: bool,
    render: bool = False,
    diagnosing: bool = False,
    server: Server | None = None,
) -> Plan:
    """A `server` is told its setting first, so that it gets ready meanwhile."""
    paths = course.masters(assignment)
    ordinary = any(not topic_path(course.root, path.stem).exists() for path in paths)
    setting = _setting(course, paths, confined, every_cell=render or ordinary)
    if server:
        server.begin(setting)
    masters = [_master(course, assignment, path, diagnosing) for path in paths]
    support = support_files(course, course.path("source", assignment))
    contents = {
        name: path.read_bytes() for name, path in support.items() if not name.endswith(SUFFIX)
    }
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(assignment, [])
    limits = _limits(course, assignment, ordinary)

    # Autotests are salted afresh each time, so an ordinary notebook is known by its files.
    texts = _digests([*paths, course.root / "autotests.yml"])
    given = [cell.source for m in masters for cell in m.outline.with_role(Role.GIVEN)]
    context = digest(
        [
            texts if ordinary else given,
            {name: digest(data) for name, data in contents.items()},
            [editable, asdict(limits), setting.readable, setting.environment, confined],
            _digests(path for folder in GRADER for path in sorted(folder.glob("*.py"))),
        ]
    )
    asked = [[list(m.maxima), list(m.fingerprints.items())] for m in masters]
    fingerprint = digest([context, texts, asked])
    return Plan(assignment, masters, contents, editable, limits, setting, context, fingerprint)


def ordinary_master(course: Course, assignment: str, path: Path) -> OrdinaryMaster:
    """The notebook as nbgrader alone sees it, which is enough to read a student's copy."""
    notebook = read_master(path)
    recorded, release = generate(course, assignment, path, notebook)
    assigned = shortened(course, assignment, notebook)
    solved = [Cell.read(cell) for cell in assigned.cells]
    others = frozenset[str]()
    if assigned is not notebook:  # A student may have the longer release, and did not write it.
        _, longer = generate(course, assignment, path, notebook, whole=True)
        others = frozenset(Cell.read(cell).digest for cell in longer.cells)
    answers = {cell.grade_id: cell.source for cell in solved if cell.role.is_editable}
    outline = Outline([Cell.read(cell) for cell in _plain(release.cells)], answers, others)
    return OrdinaryMaster(
        path.stem, _plain(release.metadata), _plain(recorded.cells), outline, solved
    )


def _master(course: Course, assignment: str, path: Path, diagnosing: bool) -> Master:
    master, tests = ordinary_master(course, assignment, path), topic_path(course.root, path.stem)
    if not tests.exists():
        if any("course_utils.doors" in cell.source for cell in master.solved):
            raise CourseError(f"{tests} is missing. It holds the tests.")
        return master
    topic = assigned_topic(course, assignment, path.stem)
    check_layout(read_master(path), topic)
    suite = make_suite(topic, secret_of(course.root))
    fresh = fresh_checks(topic, f"{secret_of(course.root)} fresh") if diagnosing else {}
    return GuidedMaster(
        master.name, master.metadata, master.recorded, master.outline, master.solved, suite, fresh
    )


def _digests(paths: Iterable[Path]) -> list[tuple[str, str]]:
    return [(path.name, digest(path.read_bytes())) for path in paths if path.exists()]


def _plain(node: NotebookNode | list[NotebookNode]) -> Any:
    return json.loads(json.dumps(node))


def _limits(course: Course, assignment: str, ordinary: bool) -> Limits:
    if not ordinary:
        return course.settings.limits_for(assignment)
    # An ordinary course has already said how long a cell may take.
    timeout = Execute(config=course.config).timeout
    seconds = timeout if timeout and timeout > 0 else NO_TIMEOUT
    total = max(Limits.total_seconds, 20 * seconds)
    return course.settings.limits_for(assignment, seconds=seconds, total_seconds=total)


def _setting(course: Course, masters: list[Path], confined: bool, every_cell: bool) -> Setting:
    cells = [Cell.read(cell) for path in masters for cell in read_master(path).cells]
    sources = [cell.source for cell in cells if cell.is_code and (cell.grade_id or every_cell)]
    directory = course.directory
    steps = ["source", "release", "solution", "submitted", "autograded", "feedback"]
    private = [
        course.root,
        *(course.root / getattr(directory, f"{step}_directory") for step in steps),
    ]
    if (url := make_url(directory.db_url)).get_backend_name() == "sqlite":
        private.append(Path(url.database or "").absolute())
    private += [course.config.Exchange.get("root", "/usr/local/share/nbgrader/exchange")]
    return Setting(
        confined,
        figures=every_cell,
        modules=sorted(imported_modules(sources)),
        private=list(map(str, private)),
        readable=[str(course.root / path) for path in course.settings.readable],
        environment=course.settings.variables(),
    )
