"""Reading an assignment into a `Plan`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import Execute

from course_utils.authoring.build import support_files
from course_utils.authoring.generate import generate, read_master
from course_utils.authoring.kit import imported_modules
from course_utils.authoring.loading import load_topic
from course_utils.authoring.master import check_layout, sheet_of
from course_utils.checks.suite import make_suite
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.files import digest
from course_utils.grading.records import Master, Plan, role
from course_utils.layout import secret_of, topic_path
from course_utils.limits import Limits
from course_utils.sandbox.server import Setting
from coursekit.checks.sheet import SUFFIX, Sheet

NO_TIMEOUT = 24 * 3600


def language_of(course: Course, assignment: str) -> str:
    """The first language other than Python among its notebooks, or "python"."""
    kernels = [
        read_master(path).metadata.get("kernelspec", {}) for path in course.masters(assignment)
    ]
    languages = [kernel.get("language", "python").lower() for kernel in kernels]
    return next((language for language in languages if language != "python"), "python")


def make_plan(course: Course, assignment: str, confined: bool, render: bool = False) -> Plan:
    paths = course.masters(assignment)
    masters = [_master(course, assignment, path) for path in paths]
    support = support_files(course, course.path("source", assignment))
    contents = {
        name: path.read_bytes() for name, path in support.items() if not name.endswith(SUFFIX)
    }
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(assignment, [])
    limits = _limits(course, assignment, masters)
    setting = _setting(course, masters, confined, render)

    # Autotests are salted afresh each time, so an ordinary notebook is known by its files.
    files = [*paths, course.root / "autotests.yml"]
    texts = {path.stem: digest(path.read_bytes()) for path in files if path.exists()}
    context = digest(
        [
            [m.sheet.given if m.sheet else texts for m in masters],
            {name: digest(data) for name, data in contents.items()},
            [editable, asdict(limits), setting.readable],
        ]
    )
    tests = [[test.fingerprint for test in master.suite.values()] for master in masters]
    fingerprint = digest([context, texts, tests])
    return Plan(assignment, masters, contents, editable, limits, setting, context, fingerprint)


def _master(course: Course, assignment: str, path: Path) -> Master:
    notebook = read_master(path)
    recorded, release = generate(course, assignment, path, notebook)
    released = {
        role(cell)["grade_id"]: cell.source for cell in release.cells if role(cell).get("grade_id")
    }
    plain = (
        path.stem,
        _plain(release.metadata),
        _plain(recorded.cells),
        released,
        _plain(notebook.cells),
    )
    if not topic_path(course.root, path.stem).exists():
        if any("course_utils.doors" in cell.source for cell in notebook.cells):
            raise CourseError(
                f"{topic_path(course.root, path.stem)} is missing. It holds the tests."
            )
        return Master(*plain)
    topic = load_topic(course.root, path.stem)
    check_layout(notebook, topic)
    sheet = sheet_of(notebook, topic)
    return Master(
        *plain, Sheet.read(sheet), make_suite(topic, secret_of(course.root), sheet["exercises"])
    )


def _plain(node: NotebookNode | list[NotebookNode]) -> Any:
    return json.loads(json.dumps(node))


def _limits(course: Course, assignment: str, masters: list[Master]) -> Limits:
    if all(master.sheet for master in masters):
        return course.settings.limits_for(assignment)
    # An ordinary course has already said how long a cell may take.
    timeout = Execute(config=course.config).timeout
    seconds = timeout if timeout and timeout > 0 else NO_TIMEOUT
    total = max(Limits.total_seconds, 20 * seconds)
    return course.settings.limits_for(assignment, seconds=seconds, total_seconds=total)


def _setting(course: Course, masters: list[Master], confined: bool, render: bool) -> Setting:
    sources = []
    for master in masters:
        code = [cell for cell in master.solved if cell["cell_type"] == "code"]
        sources += [c["source"] for c in code if role(c) or render or not master.sheet]
    directory = course.directory
    steps = ["source", "release", "solution", "submitted", "autograded", "feedback"]
    private = [
        course.root,
        *(course.root / getattr(directory, f"{step}_directory") for step in steps),
    ]
    private += [directory.db_url.removeprefix("sqlite:///")]
    private += [course.config.Exchange.get("root", "/usr/local/share/nbgrader/exchange")]
    return Setting(
        confined,
        figures=render or not all(master.sheet for master in masters),
        modules=sorted(imported_modules(sources)),
        private=[str(path) for path in private if "://" not in str(path)],
        readable=[str(course.root / path) for path in course.settings.readable],
    )
