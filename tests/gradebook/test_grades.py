"""The gradebook holds all that a grade depends on, and no grade outlasts the work under it."""

import shutil
import sqlite3

import pytest

from course_utils.errors import CourseError
from course_utils.gradebook.grades import Grades
from course_utils.gradebook.made_up import remove_made_up
from course_utils.term import planning
from course_utils.term.collect import collect
from course_utils.term.export import export
from course_utils.term.feedback import write_feedback
from course_utils.term.report import write_report
from course_utils.term.simulate import simulate
from tests.support import HEADER, NAME, QUESTION, REGRESSION, RETURN, Classroom

TEST = f"check-{NAME}"
WRONG = f"{HEADER}    return 0"


def dispose(room):
    for folder in ("autograded", "feedback", "reports"):
        shutil.rmtree(room.root / folder, ignore_errors=True)


def waiting(room, student):
    return {cell for (_, cell), score in room.standing(student).scores.items() if score is None}


def test_the_generated_folders_are_disposable(room):
    room.submit("ada", room.mixed())
    room.submit("cut short", b"{")
    room.grade()
    room.mark("ada", QUESTION, 2, "Fine.")

    def returned():
        export(room.course, [REGRESSION], "csv", room.root / "grades.csv")
        write_feedback(room.course, REGRESSION)
        write_report(room.course, REGRESSION)
        return {
            p: p.read_bytes()
            for kind in ("*.csv", "[fr]e[ep]*/**/*.html")
            for p in room.root.glob(kind)
        }

    before, notebook = returned(), room.root / "autograded/ada" / REGRESSION / room.master.name
    graded = notebook.read_bytes()
    dispose(room)
    assert len(before) == 4 and returned() == before
    room.run("course", "export", "--to", "grades.csv")
    room.grade()
    assert notebook.read_bytes() == graded and returned() == before


def test_what_a_person_did_needs_another_look_only_under_new_work(room):
    marks = {
        "written": (QUESTION, 1),
        "override": (TEST, 2),
        "extra credit": (TEST, None, None, 1),
        "comment": (TEST, None),
    }
    for student in marks:
        room.submit(student, room.solved(**{NAME: WRONG}))
    room.grade()
    for student, mark in marks.items():
        room.mark(student, QUESTION, 3)
        room.mark(student, *mark)
    with room.course.gradebook() as book:
        book.find_comment(NAME, "regression", REGRESSION, "comment").manual_comment = "Hm."
        book.db.commit()

    def after(**changes):
        dispose(room)
        for student in marks:
            room.submit(student, room.solved(**{NAME: WRONG} | changes))
        said = "\n".join(room.grade().lines())
        return {student: cells for student in marks if (cells := waiting(room, student))}, said

    assert after(fit_line="")[0] == {}
    flagged, said = after(**{NAME: WRONG + " + 1"})
    assert flagged == dict.fromkeys(["override", "extra credit", "comment"], {TEST})
    assert f"Marks to look at again, since the work under them is new:\n  comment: {TEST}" in said
    room.grade(force=True)
    assert waiting(room, "comment") == {TEST}
    assert after(**{QUESTION: "More."})[0]["written"] == {QUESTION}
    with room.course.gradebook() as book:
        assert book.find_grade(QUESTION, "regression", REGRESSION, "written").manual_score == 1


def test_a_resubmission_that_is_set_aside_has_no_grade_and_keeps_its_marks(room):
    good = room.submit("ada", room.solved()).read_bytes()
    room.grade()
    room.mark("ada", QUESTION, 3)
    room.submit("ada", good[:900])
    room.grade()
    dispose(room)
    assert room.standing("ada").status == "set-aside" and not any(room.scores()["ada"].values())
    shutil.rmtree(room.root / "submitted")
    assert room.standing("ada").status == "set-aside"
    room.submit("ada", good)
    room.grade()
    assert (room.standing("ada").status, room.standing("ada").points) == ("graded", 56)


def test_a_grade_and_its_record_are_one_transaction(room, monkeypatch):
    room.submit("ada", room.solved(**{NAME: WRONG}))
    room.grade()
    room.submit("ada", room.solved())
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            Grades, "_store_notebook", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt)
        )
        room.grade()
    assert room.standing("ada").status == "ungraded" and room.verdicts("ada")[NAME].share == 0
    assert room.grade().graded == ["ada"] and room.scores()["ada"] == room.full_marks()


def test_work_is_tried_again_when_a_missing_file_arrives_or_the_grader_changes(
    room, tmp_path, monkeypatch
):
    (data := tmp_path / "data").mkdir()
    room.configure(f"c.CourseGrader.readable = [{str(data)!r}]")
    reading = f"open('{data}/n.txt').close()\\ncheck = Checker("
    room.master.write_text(room.master.read_text().replace("check = Checker(", reading))
    room.submit("ada", room.solved(**{NAME: HEADER + RETURN}))
    assert "FileNotFoundError" in room.grade().set_aside["ada"]
    (data / "n.txt").touch()
    assert room.grade().graded == ["ada"] and room.grade().unchanged == 1
    (data / "newer.py").touch()
    monkeypatch.setattr(planning, "GRADER", [*planning.GRADER, data])
    assert room.grade().graded == ["ada"]


@pytest.mark.parametrize("name", ["what?", "50%41 #1"])
def test_the_gradebook_is_in_the_course_whatever_its_folder_is_called(tmp_path, name):
    room = Classroom.create(tmp_path / name / "course", REGRESSION)
    room.submit("ada", room.solved())
    room.grade()
    assert "ada" in room.run("nbgrader", "db", "student", "list")
    assert (room.root / "gradebook.db").stat().st_size and [p.name for p in tmp_path.iterdir()] == [
        name
    ]


def test_a_gradebook_that_went_astray_is_brought_in(room, tmp_path):
    room.submit("ada", room.solved())
    room.grade()
    (room.root / "gradebook.db").rename(tmp_path / "what")
    moved = Classroom(room.root.rename(tmp_path / "what?"), REGRESSION)
    assert moved.scores() == {"ada": moved.full_marks()}


def test_a_gradebook_of_a_later_format_is_refused(room):
    room.submit("ada", room.solved())
    room.grade()
    with sqlite3.connect(room.root / "gradebook.db") as db:
        db.execute("update course_format set version = version + 1")
    with pytest.raises(CourseError, match="newer release"):
        room.grade()


def test_made_up_and_real_students_are_never_mixed(room, tmp_path):
    simulate(room.course, REGRESSION, 3)
    room.grade()
    assert len(simulate(room.course, REGRESSION, 2)) == 2
    assert room.grade().graded and set(room.scores()) == {"student-001", "student-002"}
    (download := tmp_path / "download").mkdir()
    (download / "ada.ipynb").write_bytes(room.master.read_bytes())
    shutil.rmtree(room.root / "submitted")  # The gradebook still has them.
    with pytest.raises(CourseError, match="simulate --remove"):
        collect(room.course, REGRESSION, download)
    real = room.submit("ada", room.solved())
    for command in (room.grade, lambda: export(room.course, [REGRESSION], "csv", tmp_path / "x")):
        with pytest.raises(CourseError, match="simulate --remove"):
            command()
    assert remove_made_up(room.course) == 2
    room.grade()
    assert set(room.scores()) == {"ada"}
    with pytest.raises(CourseError, match="real work"):
        simulate(room.course, REGRESSION, 3)
    assert real.exists()
