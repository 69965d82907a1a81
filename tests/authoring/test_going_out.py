"""What leaves the course is up to date, says what it needs, and holds no answer."""

import os
import shutil
import zipfile

import pytest

from course_utils.authoring import build, current
from course_utils.authoring.generate import read_master
from course_utils.authoring.requirements import distributions
from course_utils.errors import CourseError
from course_utils.site.build import build_site
from course_utils.term.handout import write_handout
from tests.authoring.test_building import edit, snapshot
from tests.grading.ordinary import ordinary
from tests.support import REGRESSION, index_of

COMMANDS = [
    ("course", "handout", "03"),
    *(
        pytest.param(command, marks=pytest.mark.full)
        for command in [
            ("course", "verify", "03", "--secrets", "1"),
            ("course", "site"),
            ("course", "gradescope", "03"),
            ("course", "simulate", "03", "--students", "1"),
            ("nbgrader", "release_assignment", REGRESSION, "--force"),
        ]
    ),
]


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[1])
def test_an_edited_master_is_built_first_or_refused(room, tmp_path, command):
    (exchange := tmp_path / "exchange").mkdir()
    room.configure(f"c.Exchange.root = {str(exchange)!r}")
    replace_in(room.master, "Ernst Engel", "E. Engel")
    assert f"Built {REGRESSION} first" in room.run(*command)
    assert "E. Engel" in (room.root / "release" / REGRESSION / room.master.name).read_text()
    assert all("E. Engel" in path.read_text() for path in exchange.rglob("*.ipynb"))
    replace_in(room.master, "X @ w + b", "b + X @ w")
    said = room.run(*command, status=1)
    assert "'predict' was edited in the master" in said and "Traceback" not in said


def test_an_unchanged_course_is_compared_once_and_left_alone(room, monkeypatch):
    before, said = snapshot(room.root), []
    current.build_first(room.course, [REGRESSION], said.append)
    monkeypatch.delattr(build, "changes")
    current.build_first(room.course, [REGRESSION], said.append)
    assert snapshot(room.root) == before and said == []


def test_an_ordinary_assignment_is_refused_only_when_its_release_would_differ(tmp_path):
    room = ordinary(tmp_path)
    replace_in(room.master, "return x * x", "return x**2")
    os.utime(room.master.with_name("helper.py"))
    before = snapshot(room.root)
    assert "Wrote" in room.run("course", "site")
    assert snapshot(room.root) == before and not (tmp_path / "solution").exists()
    replace_in(room.master, "Draw it.", "Draw it well.")
    assert "nbgrader generate_assignment ps --force" in room.run("course", "handout", status=1)
    replace_in(room.master, "Draw it well.", "Draw it.")
    room.master.with_name("helper.py").write_text("SCALE = 3")
    with pytest.raises(CourseError, match="helper.py has changed"):
        current.refuse_outdated(room.course, ["ps"])


@pytest.mark.full
def test_an_ordinary_assignments_old_answers_stay_off_the_site(tmp_path):
    room = ordinary(tmp_path)
    shutil.copytree(tmp_path / "source", tmp_path / "solution")
    replace_in(room.master, "return x * x", "return x**2")
    with pytest.raises(CourseError, match="older answers"):
        current.refuse_outdated(room.course, ["ps"], solutions=True)


def requirements(room):
    with zipfile.ZipFile(write_handout(room.course, room.assignment)) as archive:
        return archive.read("requirements.txt").decode().splitlines(), archive.namelist()


def test_a_handout_requires_what_it_imports(room):
    least = ["ipython", "jupyterlab>=4", "matplotlib>=3.8", "numpy>=2"]
    assert requirements(room)[0] == [*least, "psutil", "scikit-learn>=1.5"]
    release = room.root / "release" / REGRESSION
    (release / "mine.py").write_text("import os, PIL.Image\nfrom coursekit.data import storms")
    setup = {"source": "%matplotlib inline\nimport coursekit, mine, yaml, nowhere"}
    edit(release / room.master.name, lambda n: n["cells"][index_of(n, "setup")].update(setup))
    replace_in(room.master, "return X @ w + b", "import scipy.linalg")
    replace_in(room.master, "import course_utils.doors.cell", "import pytest")
    lines, names = requirements(room)
    more = ["pandas", "pillow", "psutil", "pyyaml", "scikit-learn>=1.5", "scipy>=1.13"]
    assert lines[:-1] == [*least, *more]
    assert lines[-1].startswith("#") and lines[-1].endswith("nowhere")
    assert "coursekit/data/storms.py" in names


def test_a_check_may_need_what_no_cell_imports():
    sheet = (
        b"""{"exercises": {"f": {"driver": "import yaml", "view": "", "cases": {"pandas": []}}}}"""
    )
    assert {"pyyaml", "pandas"} <= distributions([], {"own.checks.json": sheet})[0]


@pytest.mark.parametrize("kind", ["backup", "module", "model answer"])
def test_a_site_without_answers_refuses_a_file_that_holds_one(room, kind):
    cells = read_master(room.master).cells
    text = {
        "backup": room.master.read_text(),
        "module": room.exercises["descend"].source,
        "model answer": next(c.source for c in cells if "Model answer" in c.source),
    }[kind]
    (room.root / "release" / REGRESSION / "notes.txt").write_text(text)
    with pytest.raises(CourseError, match="notes.txt holds an answer"):
        build_site(room.course, [REGRESSION], room.root / "site", answers=False)
    assert not (room.root / "site").exists()
