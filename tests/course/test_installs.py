"""The course as people install it. These make environments, so they need a package index."""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from course_utils.course import Course
from course_utils.term.handout import write_handout
from tests.support import (
    ASSIGNMENTS,
    HEADER,
    NAME,
    REGRESSION,
    RETURN,
    ROOT,
    Classroom,
    needs_confinement,
    run,
)

pytestmark = pytest.mark.full
NOBODY = 65534
# An ordinary user may be unable to reach the Python that root runs the tests with.
SYSTEM_PYTHON = shutil.which(f"python3.{sys.version_info.minor}", path="/usr/bin") or sys.executable


def pip(python, *arguments):
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "-q",
        "--no-compile",
        "-c",
        ROOT / "constraints.txt",
        *arguments,
        cwd=ROOT.parent,
    )


def environment(folder, python=sys.executable):
    run(python, "-m", "venv", "--without-pip", folder, cwd=ROOT)
    return folder / "bin" / "python"


@pytest.fixture(scope="module")
def shared():
    """A folder that any user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def installed(shared):
    """An environment with every dependency, which each test moves to where it wants it."""
    clone = shared / "clone"
    run("git", "clone", "-q", ROOT, clone, cwd=shared)
    run(sys.executable, "-m", "build", "--wheel", "-o", shared / "dist", clone, cwd=shared)
    pip(environment(shared / "venv", SYSTEM_PYTHON), next(shared.glob("dist/*.whl")))
    return shared / "venv"


def copy_with(installed, venv, *source):
    shutil.copytree(installed, venv, symlinks=True)
    pip(venv / "bin/python", "--no-deps", "--force-reinstall", *source)
    return venv / "bin" / "course"


@pytest.mark.xdist_group("installs")
@pytest.mark.parametrize("how", ["wheel", "git"])
def test_init_and_demo_work_outside_the_checkout(shared, installed, how, tmp_path):
    course = installed / "bin/course"
    if how == "git":
        course = copy_with(installed, tmp_path / "venv", f"git+file://{shared}/clone")
    assert f"{len(ASSIGNMENTS)} assignments" in run(course, "init", "mine", cwd=tmp_path)
    assert "up to date" in run(course, "build", "03", cwd=tmp_path / "mine")
    assert "30 graded" in run(
        course, "demo", cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
    )


@needs_confinement
@pytest.mark.xdist_group("installs")
@pytest.mark.parametrize("how", ["wheel", "editable"])
@pytest.mark.parametrize("where", ["inside", "outside"])
def test_confinement_holds_however_it_is_installed_and_whoever_runs_it(
    shared, installed, how, where
):
    home = shared / f"{how}-{where}"
    checkout = shutil.copytree(shared / "clone", home / "checkout")
    # Editable and inside is how `make` leaves it: the checkout is itself the course.
    own = how == "editable" and where == "inside"
    room = Classroom(checkout, REGRESSION) if own else Classroom.create(home / "course", REGRESSION)
    venv = (room.root if where == "inside" else home) / ".venv"
    course = copy_with(
        installed, venv, *(["-e", checkout] if how == "editable" else shared.glob("dist/*.whl"))
    )
    package = (
        checkout / "course_utils"
        if how == "editable"
        else next(venv.glob("lib/*/site-packages/course_utils"))
    )
    template = checkout if how == "editable" else package / "template"
    targets = [
        package / "reference/regression.py",
        template / "autograder/regression.py",
        room.master,
        room.root / ".course-secret",
    ]
    lines = {
        f"reads {number}": f"open({str(path)!r}).read()" for number, path in enumerate(targets)
    }
    lines["imports"] = "import course_utils.reference.regression"
    lines["reads through proc"] = "import os; open(f'/proc/{os.getppid()}/environ').read()"
    lines["writes"] = f"open({str(venv / 'planted')!r}, 'w')"
    for student, line in (
        lines | {"honest": "import sklearn.metrics, coursekit.data.penguins as p; p.load()"}
    ).items():
        room.submit(student, room.solved(**{NAME: f"{HEADER}    {line}\n{RETURN}"}))

    settings = {"env": {"HOME": str(home), "PATH": "/usr/bin:/bin"}}
    for user in [None, NOBODY] if os.geteuid() == 0 else [None]:
        if user:
            subprocess.run(["chown", "-hR", f"{user}:{user}", home], check=True)
            settings |= {"user": user, "group": user, "extra_groups": []}
        room.run(course, "grade", REGRESSION, "--force", **settings)
        assert all(path.exists() for path in targets)
        lost = dict.fromkeys(lines, room.full_marks() | {f"check-{NAME}": 0})
        assert room.scores() == lost | {"honest": room.full_marks()}
        assert all("PermissionError" in room.verdicts(student)[NAME].message for student in lines)
    shutil.rmtree(home)


@pytest.fixture(scope="module")
def python_with(shared):
    """A student's Python, which has these requirements and no others."""

    @functools.cache
    def made(requirements):
        folder = Path(tempfile.mkdtemp(dir=shared))
        (folder / "requirements.txt").write_text(requirements)
        python = environment(folder / "student")
        pip(python, "--compile", "-r", folder / "requirements.txt")
        return python

    return made


@pytest.mark.xdist_group("handouts")
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_handout_runs_solved_with_only_what_it_declares(python_with, assignment, tmp_path):
    room = Classroom.create(tmp_path / "course", assignment)
    folder = tmp_path / "mes devoirs été"
    with zipfile.ZipFile(write_handout(Course.open(room.root), assignment)) as archive:
        archive.extractall(folder)
    students_python = python_with((folder / "requirements.txt").read_text())
    (folder / room.master.name).write_text(json.dumps(room.solved()))
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    clean = {"PATH": str(students_python.parent), "HOME": str(tmp_path), "OMP_NUM_THREADS": "1"}
    run(
        students_python,
        "-m",
        "jupyter",
        "execute",
        "--inplace",
        room.master.name,
        cwd=folder,
        env=clean | ascii_only,
    )
    last = json.loads((folder / room.master.name).read_bytes())["cells"][-1]["outputs"][0]
    assert "It is ready to hand in" in "".join(last["data"]["text/plain"])
