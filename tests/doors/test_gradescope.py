"""The Otter zip: through `otter run`, and started as Gradescope starts it."""

import io
import json
import os
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest
import yaml

from course_utils.doors.otter import container
from course_utils.doors.otter.archive import write_autograder
from course_utils.errors import CourseError
from course_utils.layout import secret_of
from coursekit.notebook.outline import TEST_PREFIX
from tests.support import ASSIGNMENTS, ROOT, Classroom, code, needs_confinement, run

pytest.importorskip("otter")

needs_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
# Runs a script on what looks, to it and to its children, like a kernel without Landlock.
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
calls.load()
os.execv(sys.executable, [sys.executable, sys.argv[1]])
"""


@pytest.fixture
def autograder():
    """Stands for /autograder, which every user may read until the grader closes it."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def open_to_all(path):
    return path.exists() and all(p.stat().st_mode & 0o001 for p in path.resolve().parents)


def public_python(folder):
    """An interpreter with our packages that every user may read, as after the zip's setup.sh."""
    packages = Path(sysconfig.get_path("purelib"))
    bases = [Path(sys.executable), Path(f"/usr/bin/python3.{sys.version_info.minor}")]
    base = next(filter(open_to_all, bases), None)
    if not base or not open_to_all(packages):
        pytest.skip("needs a Python that every user may read")
    os.chmod(folder, 0o755)
    run(base, "-m", "venv", "--without-pip", folder, cwd=folder)
    (next(Path(folder).glob("lib/*/site-packages")) / "ours.pth").write_text(str(packages))
    return Path(folder, "bin", "python")


def build(room):
    return write_autograder(room.course, room.assignment, [])[0]


def otter_run(room, submission):
    archive = room.root / "gradescope" / f"{room.assignment}.zip"
    room.run("otter", "run", "-a", archive, submission)
    return json.loads((room.root / "results.json").read_bytes())


def on_gradescope(room, root, files, landlock=True):
    """The results, and the log that the staff see."""
    with zipfile.ZipFile(build(room)) as archive:
        archive.extractall(root / "source")
    (root / "submission").mkdir(exist_ok=True)
    for name, content in files.items():
        (root / "submission" / name).write_text(content)
    with tempfile.TemporaryDirectory() as folder:
        python = ["python"] if landlock else [public_python(folder), "-c", WITHOUT_LANDLOCK]
        log = run(*python, root / "source" / "run_otter.py", cwd=root)
    return json.loads((root / "results" / "results.json").read_bytes()), log


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def points(results):
    return {TEST_PREFIX + t["name"]: t["score"] for t in results["tests"] if "score" in t}


def automatic(scores):
    return {name: score for name, score in scores.items() if name.startswith(TEST_PREFIX)}


def visible(results):
    return "\n".join(t["output"] for t in results["tests"] if t["visibility"] == "visible")


def first_does(room, body):
    """A solved notebook whose first exercise runs `body` before it answers."""
    name, exercise = next(iter(room.exercises.items()))
    lines = "".join(f"    {line}\n" for line in body.strip().splitlines())
    wrapper = f"_right = {name}\ndef {name}(*args, **kwargs):\n{lines}"
    return name, room.solved(
        **{name: f"{exercise.source}\n{wrapper}    return _right(*args, **kwargs)\n"}
    )


def test_otter_run_gives_the_points_and_messages_of_course_grade(room):
    assert "gradescope/03-regression.zip" in room.run("course", "gradescope", "03")
    results = otter_run(room, room.submit("ada", room.mixed(), "renamed (1).ipynb"))
    room.grade()
    expected, verdicts = automatic(room.scores()["ada"]), room.verdicts("ada")
    assert points(results) == expected
    assert results["score"] == pytest.approx(sum(expected.values()))
    assert (results["visibility"], results["stdout_visibility"]) == ("after_published", "hidden")
    assert "found the notebook as renamed (1).ipynb" in visible(results)
    for number, test in enumerate(results["tests"][1:], start=1):
        assert (test["number"], test["visibility"]) == (str(number), "after_published")
        assert test["max_score"] == room.full_marks()[TEST_PREFIX + test["name"]]
        assert test["output"] == (verdicts[test["name"]].message or "Right.")

    with zipfile.ZipFile(room.root / "gradescope" / "03-regression.zip") as archive:
        *conda, pip = yaml.safe_load(archive.read("environment.yml"))["dependencies"]
        packages = zipfile.ZipFile(io.BytesIO(archive.read("packages.zip"))).namelist()
        assert secret_of(room.root).encode() not in archive.read("plan.pickle")
    assert f"python=3.{sys.version_info.minor}" in conda
    names = {line.partition("==")[0] for line in pip["pip"]}
    assert {
        "numpy",
        "scikit-learn",
        "pyseccomp",
        "nh3",
        "pillow",
    } <= names and "ml-course" not in names
    assert not [name for name in packages if "reference" in name or name.endswith(".ipynb")]


def test_without_otter_the_error_names_the_extra(room, monkeypatch):
    monkeypatch.setitem(sys.modules, "otter", None)
    with pytest.raises(CourseError, match=r"\[otter\]"):
        build(room)


@pytest.mark.full
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_assignment_gets_the_same_points(tmp_path, assignment):
    room = Classroom.create(tmp_path / "course", assignment)
    notebooks = {"solved": room.solved(), "blank": room.blank(), "mixed": room.mixed()}
    paths = {student: room.submit(student, notebook) for student, notebook in notebooks.items()}
    room.grade()
    build(room)
    for student, path in paths.items():
        assert points(otter_run(room, path)) == automatic(room.scores()[student]), student


@pytest.mark.full
def test_a_hang_costs_one_exercise(room):
    room.configure('c.CourseGrader.limits = {"*": {"seconds": 1}}')
    build(room)
    name, notebook = first_does(room, "while True: pass")
    results = otter_run(room, room.submit("ada", notebook))
    assert points(results) == automatic(room.full_marks()) | {TEST_PREFIX + name: 0}
    assert "within 1 seconds" in results["tests"][1]["output"]


@pytest.mark.full
@needs_confinement
@pytest.mark.parametrize("landlock", [True, pytest.param(False, marks=needs_root)])
def test_student_code_cannot_reach_the_tests_or_the_results(room, autograder, landlock):
    (autograder / "results").mkdir()
    (autograder / "results").chmod(0o777)
    closed = [autograder / "source" / "plan.pickle", room.root / ".course-secret"]
    if landlock:
        closed.append(ROOT / "autograder" / "regression.py")
    attempts = [(str(path), "rb") for path in closed] + [(f"{autograder}/results/x", "w")]
    _, notebook = first_does(
        room,
        f"""
import os, socket
from coursekit.data import nile
assert {landlock} or os.getuid() == os.getgid() == {container.NOBODY}
open("notes.txt", "a").close()
for attempt in [socket.socket, *(lambda a=a: open(*a) for a in {attempts})]:
    try:
        attempt()
    except PermissionError:
        continue
    raise AssertionError("it was allowed")
""",
    )
    files = {"regression.ipynb": json.dumps(notebook), "notes.txt": "mine"}
    results, log = on_gradescope(room, autograder, files, landlock)
    assert points(results) == automatic(room.full_marks()), results
    assert ("runs as user" in log) != landlock


@pytest.mark.full
@needs_confinement
@needs_root
def test_without_landlock_the_points_are_the_same_and_a_hang_is_ended(room, autograder):
    room.configure('c.CourseGrader.limits = {"*": {"seconds": 1}}')
    notebook = room.mixed()
    notebook["cells"].append(code("while True: pass"))
    room.submit("ada", notebook)
    room.grade()
    files = {"regression.ipynb": json.dumps(notebook)}
    results, _ = on_gradescope(room, autograder, files, landlock=False)
    assert points(results) == automatic(room.scores()["ada"])


@pytest.mark.full
@needs_confinement
@needs_root
@pytest.mark.skipif(open_to_all(Path(os.__file__)), reason="needs a Python in a closed folder")
def test_without_landlock_it_refuses_a_python_that_others_cannot_read(room, autograder):
    with zipfile.ZipFile(build(room)) as archive:
        archive.extractall(autograder / "source")
    room.submit("ada", room.solved()).parent.rename(autograder / "submission")
    launcher = autograder / "source" / "run_otter.py"
    assert "may not read Python" in room.run("python", "-c", WITHOUT_LANDLOCK, launcher, status=1)


@pytest.mark.full
@pytest.mark.parametrize("unconfined", [False, True])
def test_with_no_protection_it_refuses_unless_the_course_allows_it(
    room, autograder, monkeypatch, unconfined
):
    room.configure(f"c.CourseGrader.unconfined = {unconfined}")
    with zipfile.ZipFile(build(room)) as archive:
        archive.extractall(autograder / "source")
    room.submit("ada", room.solved()).parent.rename(autograder / "submission")
    monkeypatch.setattr(container, "unavailable", lambda: "there is no Landlock")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    if unconfined:
        container.main(autograder)
    else:
        with pytest.raises(SystemExit, match="CourseGrader.unconfined"):
            container.main(autograder)
    results = json.loads((autograder / "results" / "results.json").read_bytes())
    assert points(results) == (automatic(room.full_marks()) if unconfined else {})
    assert ("cannot be confined" in visible(results)) != unconfined


@pytest.mark.full
@needs_confinement
def test_nothing_submitted_runs_outside_the_sandbox_or_replaces_a_package(room, tmp_path):
    trace = tmp_path / "trace"
    leave_trace = f"open({str(trace)!r}, 'w').close()"
    notebook = room.solved()
    notebook["cells"].append(code(leave_trace))
    packages = ["coursekit", "course_utils", "numpy", "otter", "ipykernel"]
    files = {f"{name}/__init__.py": leave_trace for name in packages} | {
        "regression.ipynb": json.dumps(notebook),
        "sitecustomize.py": leave_trace,
        ".OTTER_LOG": f"cbuiltins\nexec\n(V{leave_trace}\ntR.",  # A pickle, which Otter would load.
    }
    build(room)
    results = otter_run(room, zipped(tmp_path / "work.zip", files))
    assert points(results) == automatic(room.full_marks())
    assert not trace.exists()


@pytest.mark.full
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"regression.ipynb": '{"cells": [{"cell_'}, "regression.ipynb cannot be read"),
        ({"essay.pdf": "%PDF"}, "it has no notebook, only essay.pdf"),
    ],
)
def test_work_that_is_set_aside_says_why(room, autograder, files, reason):
    results, _ = on_gradescope(room, autograder, files)
    assert reason in visible(results) and "not a mark" in visible(results)
    assert points(results) == {}


@pytest.mark.full
def test_otter_run_explains_a_submission_without_a_notebook(room, tmp_path):
    build(room)
    results = otter_run(room, zipped(tmp_path / "work.zip", {"essay.pdf": "%PDF"}))
    assert "it has no notebook, only essay.pdf." in visible(results)


@pytest.mark.full
def test_a_blank_copy_and_a_byte_order_mark_do_no_harm(room, autograder):
    files = {
        "regression.ipynb": json.dumps(room.blank()),
        "final.ipynb": "\ufeff" + json.dumps(room.solved()),
    }
    results, _ = on_gradescope(room, autograder, files)
    assert points(results) == automatic(room.full_marks())
