"""`course gradescope`: the zip that Otter generates, with our grader and one assignment in it."""

import importlib.metadata
import json
import pickle
import sys
import tempfile
import zipfile
from pathlib import Path

from course_utils.authoring.build import support_files
from course_utils.authoring.kit import KIT
from course_utils.authoring.requirements import distributions
from course_utils.course import Course
from course_utils.doors.otter import LAUNCHER, PLACEHOLDER, PLAN
from course_utils.doors.otter.container import Packed
from course_utils.errors import CourseError, require_extra
from course_utils.files import write, write_zip
from course_utils.grading.plan import Plan
from course_utils.layout import PACKAGE
from course_utils.term.planning import language_of, make_plan

CONFIG = {"plugins": ["course_utils.doors.otter.plugin.Plugin"], "logo": False}
# The plan holds the expected values, so the reference and the secret stay at home.
GRADER = [
    "*.py",
    "doors/__init__.py",
    "doors/otter/*.py",
    "checks/*.py",
    "grading/*.py",
    "markup/__init__.py",
    "sandbox/*.py",
]
REQUIRED = """
    nh3 pillow psutil py-landlock pyseccomp scikit-learn scipy threadpoolctl
""".split()  # noqa: SIM905
OPEN_PYTHON = b"""
# Python is under /root, and student code that runs as another user must be able to import from it.
chmod a+x /root
"""


def write_autograder(course: Course, assignment: str, extra: list[str]) -> tuple[Path, Plan]:
    require_extra("otter", "otter")
    if (language := language_of(course, assignment)) != "python":
        raise CourseError(f"{assignment} is in {language}. The Gradescope zip grades only Python.")
    plan = make_plan(course, assignment, confined=True, diagnosing=True)
    packed = Packed(plan, list(course.directory.ignore), course.settings.unconfined)
    with tempfile.TemporaryDirectory() as scratch:
        entries = _generated_by_otter(Path(scratch), [*_requirements(course, plan), *extra])
        write_zip(packages := Path(scratch, "packages.zip"), _packages().items())
        entries[packages.name] = packages.read_bytes()
    entries["setup.sh"] += OPEN_PYTHON
    # Otter's own launcher gives up on a damaged notebook, or on two, before any plugin is loaded.
    entries[LAUNCHER] = Path(__file__).with_name("launch.py").read_bytes()
    entries[PLAN] = pickle.dumps(packed)
    entries[f"files/{PLACEHOLDER}"] = b""
    entries["tests/README"] = f"Otter needs this folder. The tests are in {PLAN}.\n".encode()
    path = course.root / "gradescope" / f"{assignment}.zip"
    write_zip(path, entries.items())
    path.chmod(0o600)
    return path, plan


def _generated_by_otter(scratch: Path, requirements: list[str]) -> dict[str, bytes]:
    from otter.generate import main as generate

    write(config := scratch / "config.json", json.dumps(CONFIG))
    write(listed := scratch / "requirements.txt", "\n".join(requirements))
    generate(
        tests_dir=str(scratch / "tests"),
        output_path=str(scratch / "otter.zip"),
        config=str(config),
        requirements=str(listed),
        no_environment=True,
        python_version=f"{sys.version_info.major}.{sys.version_info.minor}",
    )
    with zipfile.ZipFile(scratch / "otter.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _requirements(course: Course, plan: Plan) -> list[str]:
    """What the grader and the masters import, at the versions that made the expected values."""
    cells = [cell for master in plan.masters for cell in master.solved]
    support = support_files(course, course.path("source", plan.assignment))
    names, _ = distributions(
        (cell.source for cell in cells if cell.is_code),
        {name: path.read_bytes() for name, path in support.items()},
    )
    return [_pinned(name) for name in sorted(names.union(REQUIRED))]


def _pinned(name: str) -> str:
    try:
        return f"{name}=={importlib.metadata.version(name).partition('+')[0]}"
    except importlib.metadata.PackageNotFoundError:  # Those for Linux, on another system.
        return name


def _packages() -> dict[str, bytes]:
    grader = [path for pattern in GRADER for path in PACKAGE.glob(pattern)]
    kit = [path for path in KIT.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for package, paths in ((PACKAGE, grader), (KIT, kit))
        for path in sorted(paths)
    }
