"""`course grade` on courses that know nothing of ours, beside stock nbgrader."""

import json
import shutil
from pathlib import Path

import nbgrader
import pytest

from course_utils.sandbox.confine import unavailable
from course_utils.sandbox.watched import Sandbox
from course_utils.term.simulate import answered
from tests.grading.ordinary import CELLS, KERNEL, RIGHT, check, ordinary, work
from tests.support import Classroom, code

EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


def both_graders(room):
    room.run("nbgrader", "autograde", room.assignment, "--Execute.timeout=60")
    stock = room.scores()
    with room.course.gradebook() as book:
        for student in stock:
            book.remove_submission(room.assignment, student)
    shutil.rmtree(room.root / "autograded")
    room.run("course", "grade", room.assignment)
    return stock, room.scores()


def test_well_behaved_work_earns_what_stock_nbgrader_gives(tmp_path):
    room = ordinary(tmp_path)
    room.submit("right", work(room))
    room.submit("right", b"SCALE = 100", "helper.py")
    room.submit("partly", work(room, double="return 42", square="return 2 * x"))
    room.submit("blank", room.blank())
    stock, ours = both_graders(room)
    assert ours == stock
    assert ours["right"] == RIGHT and ours["partly"] == RIGHT | {"test-double": 0, "test-square": 1}
    assert "image/png" in (tmp_path / "autograded/right/ps/work.ipynb").read_text()
    room.run("course", "feedback", "ps")
    assert "31337" not in (tmp_path / "feedback/partly/ps/work.html").read_text()


def test_an_undamaged_notebook_runs_once_and_keeps_what_its_answers_print(tmp_path, monkeypatch):
    room, starts, start = ordinary(tmp_path), tmp_path / "starts", Sandbox.start

    def counted(sandbox):
        with starts.open("a") as file:
            file.write(".")
        return start(sandbox)

    monkeypatch.setattr(Sandbox, "start", counted)
    room.submit("wrong", work(room, double="return 42\nprint('from ' + 'the answer')"))
    room.grade()
    assert starts.read_text() == "..", "once for the course's own solution, and once for theirs"
    assert "from the answer" in (tmp_path / "autograded/wrong/ps/work.ipynb").read_text()


def test_a_figure_that_is_never_shown_is_drawn_once_and_kept(tmp_path):
    room = ordinary(tmp_path)
    notebook = work(room)
    notebook["cells"] += [
        code(
            "import matplotlib.pyplot as plt\ndraws = []\nplt.plot([1, 2])\n"
            "plt.gcf().canvas.mpl_connect('draw_event', draws.append);"
        ),
        code("print('drawn', len(draws))"),
    ]
    room.submit("ada", notebook)
    room.grade()
    *_, figure, count = json.loads((tmp_path / "autograded/ada/ps/work.ipynb").read_bytes())[
        "cells"
    ]
    assert "image/png" in figure["outputs"][0]["data"]
    assert "drawn 1" in "".join(count["outputs"][0]["text"])


@pytest.mark.full
@pytest.mark.parametrize("assignment", ["ps1", "ps1_autotest"])
def test_nbgraders_own_example_course(assignment, tmp_path):
    shutil.copytree(EXAMPLE / "source", tmp_path / "source")
    shutil.copy(EXAMPLE / "autotests.yml", tmp_path)
    room = Classroom(tmp_path, assignment)
    room.configure(
        "c = get_config()",
        "c.IncludeHeaderFooter.header = 'source/header.ipynb'",
        f"c.CourseGrader.unconfined = {bool(unavailable())}",
    )
    room.run("nbgrader", "generate_assignment", assignment)
    if assignment == "ps1":
        shutil.copytree(EXAMPLE / "submitted", tmp_path / "submitted")
    else:
        for path in (tmp_path / "release" / assignment).glob("*.ipynb"):
            master = json.loads((tmp_path / "source" / assignment / path.name).read_bytes())
            roles = [
                (c["metadata"].get("nbgrader", {}), "".join(c["source"])) for c in master["cells"]
            ]
            answers = {role["grade_id"]: text for role, text in roles if role.get("solution")}
            room.submit("solved", answered(json.loads(path.read_bytes()), answers), path.name)
            room.submit("blank", path.read_bytes(), path.name)
    stock, ours = both_graders(room)
    assert ours == stock
    assert len({json.dumps(scores, sort_keys=True) for scores in ours.values()}) == 2


def test_accidents_that_stock_nbgrader_gets_wrong(tmp_path):
    room = ordinary(tmp_path)
    room.submit(
        "warns", work(room, double="import sys; np.log(0); print(x, file=sys.stderr); return 2 * x")
    )
    room.submit("crashes", work(room, double="import os; os._exit(1)"))
    room.submit("hangs", work(room, double="while True: pass"))
    room.submit(
        "hides errors",
        work(room, double="return 0\nget_ipython().showtraceback = lambda *a, **k: None"),
    )
    damaged = {name: work(room) for name in ("duplicated", "no tests", "no metadata", "reversed")}
    damaged["duplicated"]["cells"] *= 2
    damaged["no tests"]["cells"] = [
        c for c in damaged["no tests"]["cells"] if "test" not in c["id"]
    ]
    damaged["no metadata"]["cells"] = [
        c | {"metadata": {}, "id": ""} for c in damaged["no metadata"]["cells"]
    ]
    damaged["reversed"]["cells"].reverse()
    for student, notebook in damaged.items():
        room.submit(student, notebook)
    assert not room.grade().needs_a_person
    lost = dict.fromkeys(["crashes", "hangs", "hides errors"], RIGHT | {"test-double": 0})
    assert room.scores() == dict.fromkeys(["warns", *damaged], RIGHT) | lost


def test_what_a_tests_last_value_and_its_stderr_mean(tmp_path):
    endings = {"numpy": "np.float64(0.5)", "false": "double(1) == 2", "negative": "double(1) - 1.0"}
    endings["stderr"] = "import sys\nif double(1) != 2: print('wrong', file=sys.stderr)"
    room = ordinary(
        tmp_path, cells=CELLS[:2] + [check(name, source, 1) for name, source in endings.items()]
    )
    room.submit("wrong", work(room, double="return 0"))
    room.grade()
    assert room.scores()["wrong"] == {"numpy": 0.5, "false": 0, "negative": 0, "stderr": 0}


def test_a_test_that_the_solution_fails_is_charged_to_nobody(tmp_path):
    room = ordinary(tmp_path, cells=[*CELLS, check("broken", "assert dubble(1) == 2", 5)])
    room.submit("right", work(room))
    assert (
        "work, broken: the course's own solution fails it: NameError: name 'dubble' is not defined"
        ": 1 submission (right)"
    ) in room.run("course", "grade", "ps", status=3)
    assert room.scores()["right"] == RIGHT | {"broken": None}


def test_nbgraders_late_plugin_and_excluded_files_are_honoured(tmp_path):
    room = ordinary(tmp_path)
    room.configure(
        "c.LateSubmissionPlugin.penalty_method = 'zero'",
        "c.Autograde.exclude_overwriting = {'ps': ['helper.py']}",
    )
    with room.course.gradebook() as book:
        book.update_or_create_assignment("ps", duedate="2027-01-01 00:00:00 UTC")
    room.submit("late", work(room, double="return SCALE * x"))
    room.submit("late", b"SCALE = 3", "helper.py")
    room.submit("late", b"2027-01-02 00:00:00 UTC", "timestamp.txt")
    room.grade()
    assert room.scores()["late"]["test-double"] == 0
    with room.course.gradebook() as book:
        assert book.find_submission("ps", "late").late_submission_penalty == 2


def test_another_language_goes_to_nbgraders_executor(tmp_path):
    # The kernel is still Python's, so that the test needs no other. The notebook says otherwise.
    room = ordinary(
        tmp_path,
        metadata={"kernelspec": KERNEL["kernelspec"] | {"language": "R"}},
        cells=[
            check(
                "t",
                "import ipykernel; assert type(get_ipython()).__name__ == 'ZMQInteractiveShell'",
                1,
            )
        ],
    )
    room.configure("c.Execute.timeout = 60")
    room.submit("someone", room.blank())
    room.configure("c.CourseGrader.unconfined = False")
    assert "ps is in r, and the sandbox runs only Python" in room.run(
        "course", "grade", "ps", status=1
    )
    assert not (tmp_path / "autograded").exists()
    assert "nbgrader's executor ran it, unconfined" in room.run(
        "course", "grade", "ps", "--unconfined"
    )
    assert room.scores() == {"someone": {"t": 1}}


def test_nbgraders_feedback_leaks_no_hidden_test_with_our_configuration(tmp_path):
    room = ordinary(tmp_path)
    room.configure("from course_utils.doors.nbgrader import configure", "configure(c)")
    room.submit("prints", work(room, double="print(x); return 42"))
    room.run("nbgrader", "autograde", "ps")
    assert "31337" in (tmp_path / "autograded/prints/ps/work.ipynb").read_text()
    for enabled in (True, False):
        room.configure(f"c.CourseGrader.enabled = {enabled}")
        room.run("nbgrader", "generate_feedback", "ps", "--force")
        page = (tmp_path / "feedback/prints/ps/work.html").read_text()
        assert "31337" not in page and ("Feedback on ps" in page) == enabled


def test_a_hidden_test_spares_a_students_own_name_but_not_one_that_it_means(tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
    tests = [
        check(
            "accident", hidden("for factor in (0, 5):\n    assert double(factor) == 2 * factor"), 1
        ),
        check("meant", hidden("text, DATA = DATA, '0'\nassert double(int(text)) == 42"), 1),
    ]
    room = ordinary(tmp_path, cells=CELLS[:2] + tests)
    room.submit("own name", work(room, double="return factor * x\nfactor = 2"))
    room.submit("uses the global", work(room, double="return 2 * int(DATA)\nDATA = '21'"))
    room.grade()
    assert room.scores() == {
        "own name": {"accident": 1, "meant": 1},
        "uses the global": {"accident": 0, "meant": 0},
    }
