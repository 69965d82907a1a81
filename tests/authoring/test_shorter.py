"""`c.CourseGrader.leave_out`: what a shorter lab holds, and what it earns through each door."""

import builtins
import json
import shutil
from dataclasses import replace

import nbformat
import pytest

from course_utils.authoring import build
from course_utils.authoring.assigned import assigned_topic
from course_utils.authoring.contract import breaches, losses
from course_utils.authoring.generate import generate, read_master
from course_utils.authoring.held import Notebooks
from course_utils.authoring.shorter import shortened
from course_utils.authoring.solution import solved
from course_utils.checks.suite import make_suite
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.site.build import build_site
from course_utils.term.feedback import write_feedback
from course_utils.term.simulate import simulate
from coursekit.carry import carry
from coursekit.checks.sheet import Sheet
from coursekit.notebook.cells import GIVEN_SOLVED, Cell, Role, read_cells
from coursekit.notebook.code import names_in
from coursekit.notebook.outline import Outline
from coursekit.replay.program import forgiving
from tests.authoring.test_building import edit
from tests.grading.ordinary import CELLS, KERNEL, answer, check, part
from tests.support import (
    ASSIGNMENTS,
    QUESTION,
    REGRESSION,
    ROOT,
    Classroom,
    code,
    index_of,
    note,
    sampled,
)

# Most of 03. `loss_gradient` calls `predict`, which stays, and `fit_by_descent` calls both.
GIVEN = ["mean_squared_error", "fit_line", "loss_gradient", "numerical_gradient", "descend"]
GIVEN += ["standardise", "polynomial_features", "fit_ridge"]
# Only the demonstration under it uses `decaying_steps`, and the fixture tags them both.
LEFT_OUT = {"03": [*GIVEN, QUESTION], "*": ["challenge", "debugging", "library"]}
OPEN_WORK = ["fit_library_ridge", "seasonal_forecast", "price_diamonds"]
REMAINING = {"check-predict": 2, "check-fit_by_descent": 4, "check-held_out_error": 3}


def leave_out(room, setting):
    room.configure(f"c.CourseGrader.leave_out = {setting!r}")


def rebuild(room):
    build.apply(build.changes(room.course, [room.assignment]))


def shipped(setting):
    course = Course.open(ROOT)
    course.settings.leave_out = setting
    return course


def every_other(assignment):
    cells = read_cells(next(ROOT.glob(f"source/{assignment}/*.ipynb")).read_bytes())
    return [cell.grade_id for cell in cells if cell.role.is_editable][::2]


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    """A course before and after it is shortened."""
    longer = Classroom.create(tmp_path_factory.mktemp("longer") / "course", REGRESSION)

    def tag(notebook):
        at = index_of(notebook, "decaying_steps")
        for cell in (notebook["cells"][at], notebook["cells"][at + 2]):
            cell["metadata"]["tags"] = ["challenge"]

    edit(longer.master, tag)
    rebuild(longer)
    shorter = Classroom(shutil.copytree(longer.root, longer.root.with_name("short")), REGRESSION)
    leave_out(shorter, LEFT_OUT)
    rebuild(shorter)
    return longer, shorter


@pytest.fixture
def longer(releases, tmp_path):
    return Classroom(shutil.copytree(releases[0].root, tmp_path / "longer"), REGRESSION)


@pytest.fixture
def shorter(releases, tmp_path):
    return Classroom(shutil.copytree(releases[1].root, tmp_path / "shorter"), REGRESSION)


def done(room, **changed):
    """Solved by a student who leaves the given cells alone."""
    return room.solved(**dict.fromkeys(GIVEN, "") | changed)


def wrong(room, name):
    return room.exercises[name].mistakes[0].source


@pytest.mark.parametrize("assignment", sampled(ASSIGNMENTS, *ASSIGNMENTS[::5]))
def test_every_assignment_can_be_halved(assignment):
    names = every_other(assignment)
    course = shipped({assignment: names})
    (path,) = course.masters(assignment)
    master = read_master(path)
    _, release = generate(course, assignment, path, master)
    nbformat.validate(release)
    cells = [Cell.read(cell) for cell in solved(release, master).cells]
    before = [Cell.read(cell).grade_id for cell in master.cells if Cell.read(cell).role.has_points]
    marked = [cell.grade_id for cell in cells if cell.role.has_points]
    assert marked == [name for name in before if name.removeprefix("check-") not in names]
    assert sum("**Question" in c.source for c in cells) == sum(
        c.role is Role.WRITTEN for c in cells
    )

    known, namespace = set(vars(builtins)), {}
    for cell in filter(lambda cell: cell.is_code, cells):
        known |= names_in(cell.source).bound
        if cell.role in (Role.GIVEN, Role.ANSWER):
            exec(cell.source.replace("Checker(", "str("), namespace)
        else:
            assert names_in(cell.source).read <= known, cell.source
    suite = make_suite(assigned_topic(course, assignment, path.stem), "a secret")
    assert [f"check-{name}" for name in suite] == [n for n in marked if n.startswith("check-")]
    assert losses(suite, namespace) == {}


@pytest.mark.full
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_halved_assignment_runs_leaks_nothing_and_earns_its_maximum(assignment, tmp_path):
    room = Classroom.create(tmp_path / "course", assignment)
    whole = room.full_marks()
    leave_out(room, {assignment: every_other(assignment)})
    rebuild(room)
    assert breaches(room.course, assignment, room.master.stem, ["trial-0"]) == []
    room.submit("solved", (room.root / "solutions" / assignment / room.master.name).read_bytes())
    room.submit("blank", room.blank())
    summary = room.grade()
    assert not summary.repaired and not summary.needs_a_person
    assert room.scores()["solved"] == room.full_marks() != whole
    assert set(room.scores()["blank"].values()) == {0}


def test_the_release_gives_what_is_needed_and_drops_the_rest(longer, shorter):
    assert shorter.master.read_bytes() == longer.master.read_bytes()
    assert shorter.full_marks() == REMAINING
    cells = [Cell.read(cell) for cell in shorter.blank()["cells"]]
    assert [c.grade_id for c in cells if c.is_given_solved and c.role is Role.GIVEN] == GIVEN
    text = "\n".join(cell.source for cell in cells)
    assert "*The exercise here, `decaying_steps`, is left out of this lab.*" in text
    assert "decaying_steps(" not in text and "A classmate" not in text
    assert "That is **underfitting**." in text
    sheet = Sheet.load(shorter.master.with_suffix(".checks.json"))
    assert [f"check-{name}" for name in sheet.checks] == list(REMAINING)
    assert "fit_ridge" in sheet.checks["held_out_error"].job.exercises, "it keeps its own rules"


def test_only_what_is_given_solved_may_reach_students(shorter):
    assert breaches(shorter.course, REGRESSION, "regression", ["trial-0"]) == []
    for answers in (True, False):
        site = build_site(shorter.course, [REGRESSION], shorter.root / "site", answers)
        page = site.contents[f"{REGRESSION}/regression.html"].decode()
        shown, _, to_download = page.partition('id="chapter-data"')
        assert shown.count(GIVEN_SOLVED) == to_download.count(GIVEN_SOLVED) == len(GIVEN)
        assert "classmate" not in page
    names = ["decaying_steps", "fit_by_descent"]
    leak = "\n".join(shorter.exercises[name].source for name in names)
    (shorter.root / "release" / REGRESSION / "notes.txt").write_text(leak)
    found = breaches(shorter.course, REGRESSION, "regression", ["trial-0"])
    assert [each.partition(":")[0] for each in found] == names
    with pytest.raises(CourseError, match="notes.txt holds an answer"):
        build_site(shorter.course, [REGRESSION], shorter.root / "site", answers=False)


def test_a_simulated_class_leaves_the_given_cells_alone(shorter):
    simulate(shorter.course, REGRESSION, 2)
    summary = shorter.grade()
    assert len(summary.graded) == 2 and not summary.repaired


def test_the_longer_release_is_graded_on_what_remains(longer):
    longer.submit("ada", longer.solved())
    longer.submit("bob", longer.solved(loss_gradient=wrong(longer, "loss_gradient"), fit_ridge=""))
    longer.submit("eve", longer.blank())
    longer.grade()
    longer.mark("ada", QUESTION, 2.5)
    leave_out(longer, LEFT_OUT)
    summary = longer.grade()
    assert not summary.repaired and not summary.needs_a_person
    nothing = dict.fromkeys(REMAINING, 0)
    assert longer.scores() == {"ada": REMAINING, "bob": REMAINING, "eve": nothing}
    assert f"ada,{QUESTION},manual_score,2.5" in (longer.root / "dropped-marks.csv").read_text()
    write_feedback(longer.course, REGRESSION)
    page = (longer.root / "feedback" / "eve" / REGRESSION / "regression.html").read_text()
    assert "held_out_error" in page and "descend" not in page and "decaying_steps" not in page


def test_a_question_alone_can_come_back(room):
    room.submit("ada", room.solved(**{QUESTION: "YOUR ANSWER HERE"}))
    leave_out(room, {"regression": [QUESTION]})
    room.grade()
    assert QUESTION not in room.scores()["ada"]
    leave_out(room, {})
    room.grade()
    assert room.scores()["ada"][QUESTION] == 0


def test_a_given_solution_earns_nothing_unnoticed_when_its_exercise_comes_back(shorter):
    shorter.submit("ada", done(shorter))
    shorter.grade()
    assert shorter.scores()["ada"] == REMAINING
    leave_out(shorter, {})
    summary = shorter.grade()
    unscored = {f"check-{name}": None for name in GIVEN}
    assert shorter.scores()["ada"] == REMAINING | unscored | {
        **{f"check-{name}": 0 for name in ["decaying_steps", *OPEN_WORK]},
        QUESTION: None,
    }
    assert summary.needs_a_person
    assert "check-descend: it was given solved" in "\n".join(summary.lines())


def test_an_emptied_answer_that_is_given_solved_is_still_the_courses_own(shorter):
    before = Notebooks.of(shorter.root).code("regression")
    edit(shorter.master, lambda n: n["cells"][index_of(n, "descend")].update(source=""))
    assert Notebooks.of(shorter.root).code("regression") == before


def test_a_given_solution_may_build_on_the_students_class():
    stub = Cell("code", "class Base: pass", "a", "Base", Role.ANSWER)
    given = Cell("code", f"{GIVEN_SOLVED}\nclass Child(Base): pass", "b", "Child", Role.GIVEN)
    outline, mine = Outline([stub, given]), replace(stub, source="class Base: x = 1")
    steps = forgiving(outline.place([mine, given]), outline).steps
    assert [step.source for step in steps[-2:]] == [mine.source, given.source]
    assert not any(step.given for step in steps), "its failure would stop the grading"


def test_carrying_over_loses_nothing_either_way(longer, shorter):
    old, new = (r.root / "release" / REGRESSION / r.master.name for r in (longer, shorter))
    mine = {name: wrong(longer, name) for name in ("loss_gradient", "decaying_steps")}
    blank, work = old.read_bytes(), longer.solved(**mine)
    old.write_text(json.dumps(work))
    carry(old, new)
    shorter.submit("ada", new.read_bytes())
    assert not shorter.grade().repaired and shorter.scores()["ada"] == REMAINING
    old.write_bytes(blank)
    carry(new, old)
    for path in (new, old):
        cells = read_cells(path.read_bytes())
        text = "\n".join(cell.source for cell in cells)
        assert all(each.strip() in text for each in [*mine.values(), "My written answer."])
    assert GIVEN_SOLVED not in text


@pytest.mark.full
def test_all_three_graders_agree(shorter):
    from tests.doors.test_gradescope import otter_run, points

    mistakes = {name: wrong(shorter, name) for name in ("predict", "held_out_error")}
    path = shorter.submit("ada", done(shorter, **mistakes))
    shorter.grade()
    ours = shorter.scores()
    assert ours["ada"] != REMAINING and ours["ada"]["check-fit_by_descent"] == 4
    shorter.run("course", "gradescope", "03")
    assert points(otter_run(shorter, path)) == ours["ada"]
    (shorter.root / "gradebook.db").unlink()
    shorter.configure("c.CourseGrader.enabled = False")
    shorter.run("nbgrader", "generate_assignment", REGRESSION, "--force")
    shorter.run("nbgrader", "autograde", REGRESSION, "--force")
    assert shorter.scores() == ours


def test_stock_nbgrader_generates_the_same_release(shorter):
    release = shorter.blank()
    shorter.run("nbgrader", "generate_assignment", REGRESSION, "--force")
    assert shorter.blank() == release


def test_a_tagged_cell_stays_only_if_something_needs_it(room):
    def tagged(cell):
        return cell | {"metadata": cell["metadata"] | {"tags": ["library"]}}

    def exercise(name, body):
        return [tagged(answer(name, f"def {name}():", body)), check(f"check-{name}", "", 1)]

    cells = [
        code("X = 1"),
        tagged(note("## On your own")),
        *exercise("unused", "return 0"),
        *exercise("inner", "return 1"),
        *exercise("outer", "return inner()"),
        *exercise("named", "return 2"),
        tagged(code("X = unused()")),
        tagged(code("result = outer()")),
        code("print(X, result)"),
        answer("last", "def last():", '"""Twice `named`."""'),
        check("check-last", "", 1),
        note("Why?"),
        tagged(part("why", "Because.", "markdown", grade=True, solution=True, points=1)),
    ]
    leave_out(room, {"*": ["library"]})
    shorter = shortened(room.course, REGRESSION, nbformat.from_dict({"cells": cells}))
    assert [cell.grade_id or cell.source for cell in map(Cell.read, shorter.cells)] == [
        *["X = 1", "inner", "outer", "named", "result = outer()", "print(X, result)"],
        *["last", "check-last", "Why?", "*This question is left out of this lab.*"],
    ]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"03": ["decend"]}, "'decend', which is not .* in 03-regression. Did you mean 'descend'"),
        ({"03": ["check-descend"]}, "'check-descend', which is not an exercise"),
        ({"03": ["no-such-tag"]}, "'no-such-tag', which is not"),
        ({"*": ["chalenge"]}, "'chalenge', which is not .* in any assignment"),
        ({"33": ["descend"]}, "leave_out: There is no assignment '33'"),
        (
            {"03": [*GIVEN, *OPEN_WORK, *(n[6:] for n in REMAINING), "decaying_steps", QUESTION]},
            "nothing to",
        ),
    ],
)
def test_a_setting_that_cannot_be_meant_is_refused(setting, message):
    with pytest.raises(CourseError, match=message):
        assigned_topic(shipped(setting), REGRESSION, "regression")


def test_an_entry_for_all_assignments_need_not_match_in_each():
    course = shipped({"*": ["descend", "debugging"]})
    assert assigned_topic(course, REGRESSION, "regression").given_solved == {"descend"}
    assert "descend" not in assigned_topic(course, "00-start", "start").left_out


def test_an_ordinary_notebook_is_refused_only_if_an_entry_matches_it(room):
    master = nbformat.from_dict({"cells": CELLS, "metadata": KERNEL})
    (folder := room.root / "source" / "ps").mkdir()
    (folder / "work.ipynb").write_text(json.dumps(master))
    leave_out(room, {"*": ["descend", "challenge"]})
    assert shortened(room.course, "ps", master) is master
    leave_out(room, {"ps": ["square"]})
    with pytest.raises(CourseError, match="'square' out of ps: work.ipynb is an ordinary"):
        shortened(room.course, "ps", master)
