"""Every file in a download ends up under the right student, or is listed."""

import pytest

from course_utils.errors import CourseError
from course_utils.gradebook.groups import read_groups, save_groups
from course_utils.gradebook.hand_ins import read_hand_in
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.people import read_people
from course_utils.term.rosters import ROSTERS
from tests.support import REGRESSION
from tests.term.hand_ins import (
    CANVAS_GROUPS,
    WORKSHEET,
    collected,
    filed,
    gradescope,
    imported,
    table,
    zipped,
)

NOTEBOOK = "regression.ipynb"


def owners(room):
    return {text: student for student, files in filed(room).items() for text in files.values()}


def groups(room):
    return {g.holder: g.members for g in read_groups(room.course, REGRESSION).values()}


@pytest.mark.parametrize(
    "names",
    [
        {"2027_001_regression.ipynb": "2027_001", "2027_002_regression.ipynb": "2027_002"},
        {"2027_101_regression.ipynb": "2027_101"},
        {"cs_27_001_regression.ipynb": "cs_27_001", "cs_27_002_Regression (1).ipynb": "cs_27_002"},
        {"007.ipynb": "007", "7.ipynb": "7"},
        {"ada/regression (1).ipynb": "ada", "ada/notes.txt": "ada"},
        {"submissions/ada.ipynb": "ada"},
        {"week 3/ann_1_11_regression.ipynb": "1"},
        {
            "anon_aB3x9_51_regression.ipynb": "anon_aB3x9",
            "LATE_anon_12345_52_regression.ipynb": "anon_12345",
        },
    ],
)
def test_names_that_can_be_read_one_way(room, names):
    result = collected(room, {name: name for name in names})
    assert owners(room) == names and not result.unplaced
    assert result.late == [student for name, student in names.items() if "LATE" in name]


@pytest.mark.parametrize(
    ("names", "roster"),
    [
        ({"ada/homework.ipynb": "ada"}, ["id", "ada"]),
        ({"week 3/ada.ipynb": "ada"}, ["id", "ada"]),
        ({"team_7_1001_5001_regression.ipynb": "1001"}, [CANVAS_GROUPS, "A,7", "B,1001,,,,Team_7"]),
        ({"leeann_7_1001_2027_regression.ipynb": "7"}, [CANVAS_GROUPS, "Ann Lee,7", "B,1001"]),
        ({"Lab_3_s_1_attempt_2027-01-15-10-00-00_a.ipynb": "s_1"}, ["username", "s_1"]),
    ],
)
def test_the_roster_decides_a_name_that_can_be_read_two_ways(room, names, roster):
    files = {name: name for name in names}
    ((name, reason),) = collected(room, files, zone="UTC").unplaced.items()
    assert name in names and "--roster" in reason and not filed(room)
    assert not collected(room, files, zone="UTC", roster=table(room, *roster)).unplaced
    assert owners(room) == names


def test_ids_that_look_like_canvas_are_asked_about(room):
    files = {f"cs_2027_{n}_regression.ipynb": f"cs_2027_{n}" for n in (101, 102)}
    with pytest.raises(CourseError, match="--platform plain"):
        collected(room, files)
    assert not filed(room)
    imported(room, "id", *files.values())
    collected(room, files)
    assert owners(room) == {student: student for student in files.values()}


def test_a_roster_reads_odd_plain_names_and_lists_strangers(room):
    imported(room, "id,email", "ada,ada@example.edu", "2027,", "0042,")
    names = ["ada_final v2.ipynb", "ada_data.csv", "42.ipynb", "2027_9.ipynb", "zed.ipynb"]
    result = collected(room, {name: name for name in names})
    assert owners(room) == dict(zip(names, ["ada", "ada", "0042"]))
    assert list(result.unplaced) == names[3:]


def test_clashing_names_in_one_attempt_are_all_kept(room):
    names = [NOTEBOOK, "regression-1.ipynb", "data-1.csv", "data-2.csv", "a.py", "a.py", "b-1.py"]
    files = {f"ann_1_{10 + at}_{name}": str(at) for at, name in enumerate(names)}
    collected(room, files | {"ann_1_30_more.zip": zipped({"A.py": "7"})})
    kept = [*names[:5], "a (2).py", "b-1.py", "A (3).py"]
    assert filed(room)["1"] == {name: str(at) for at, name in enumerate(kept)} | {"b.py": "6"}


@pytest.mark.parametrize(
    ("names", "reply_to"),
    [
        ([NOTEBOOK, "work.zip", "notes.pdf"], "ann_1_10_feedback.ipynb"),
        (["work.zip", "notes.pdf"], "ann_1_10_feedback.zip"),
        (["notes.pdf", "regression.ipynb.txt"], "ann_1_11_feedback.ipynb"),
    ],
)
def test_feedback_on_canvas_answers_the_upload_that_holds_the_notebook(room, names, reply_to):
    work = zipped({"other.ipynb": "{}"})
    collected(room, {f"ann_1_{10 + at}_{name}": work for at, name in enumerate(names)})
    assert Origin.read(room.course.path("submitted", REGRESSION, "1")).reply_to == reply_to


def test_text_typed_into_canvas_is_nobodys_upload(room):
    result = collected(room, {"team_7_1001_text.html": "a", f"ann_1_11_{NOTEBOOK}": "b"})
    assert owners(room) == {"b": "1"} and "typed" in result.unplaced["team_7_1001_text.html"]


def test_a_name_cannot_lead_out_of_the_students_folder(room):
    name = "Ann_1_assignsubmission_file_../x.txt"
    result = collected(room, {name: "x", f"Ann_1_assignsubmission_file/{NOTEBOOK}": "a"})
    assert list(result.unplaced) == [name] and not list(room.root.rglob("x.txt"))


@pytest.mark.parametrize("home", ["", "work/", "venv/"])
def test_a_huge_folder_is_left_out_and_the_notebook_is_placed(room, home):
    venv = {f"{home}venv/lib/{n}.py": "" for n in range(10_500)} | {f"{home}venv/a/b.ipynb": ""}
    own = {home + NOTEBOOK: "mine", f"{home}data/x.csv": "1"}
    result = collected(room, {"ann_1_11_work.zip": zipped(venv | own)})
    assert filed(room) == {"1": own}
    assert list(result.unplaced) == [f"ann_1_11_work.zip/{home}venv/"]


def test_canvas_ids_lead_to_the_rosters_students_whose_names_stay(room):
    imported(room, "id,name,email", "s1,Ann Lee,ann@example.edu")
    files = {"leeann_1001_51_regression.ipynb": "a", "newbo_1002_52_regression.ipynb": "b"}
    assert len(collected(room, files).unplaced) == 2 and not filed(room)
    imported(room, "Student,ID,SIS User ID", '"Lee, Ann",1001,s1')
    assert collected(room, files).lists["Not on the roster"] == ["1002"]
    assert owners(room) == {"a": "s1", "b": "1002"}
    people = read_people(room.course)
    assert (people["s1"].name, people["1002"].name) == ("Ann Lee", "newbo")
    assert people["1002"].ids == {"canvas": "1002"} and not people["1002"].on_roster


def test_a_canvas_group_is_filed_once_and_an_unknown_one_is_named(room):
    files = {"team7_1002_51_regression.ipynb": "ours"}
    said = [k for k, names in collected(room, files).lists.items() if "team7 (user 1002)" in names]
    assert "no group is known" in said[0] and read_people(room.course)["1002"].name == ""
    roster = table(room, CANVAS_GROUPS, "Ann Lee,1001,,,,Team 7", "Bo Ma,1002,,,,Team 7")
    assert said[0] not in collected(room, files, roster=roster).lists
    assert groups(room) == {"1002": ["1001", "1002"]} and list(filed(room)) == ["1002"]
    assert read_people(room.course)["1001"].name == "Ann Lee"


def test_a_moodle_groups_number_is_not_a_participants(room):
    room.configure('c.CourseGrader.timezone = "Europe/Berlin"')
    save_groups(room.course, REGRESSION, {"x": "Kept", "y": "Kept"})
    files = {f"{n}_assignsubmission_file/{NOTEBOOK}": n for n in ("Group A_12", "The Owls_13")}
    rows = [
        f'Participant {n},Made Up,u{n},{n}00,{n}@example.edu,Submitted,{group},,38,"Friday, 15 January 2027, 11:30 PM"'
        for n, group in [(11, "Group A"), (12, "The_Owls"), (13, "Group A")]
    ]
    result = collected(room, {name: text for name, text in files.items() if "Group" in name})
    assert "worksheet" in "".join(result.unplaced.values()) and not filed(room)
    collected(room, files, roster=table(room, WORKSHEET, *rows))
    ann, bo, cy = (f"{n}@example.edu" for n in (11, 12, 13))
    assert owners(room) == {"Group A_12": ann, "The Owls_13": bo}
    assert groups(room) == {ann: [ann, cy], bo: [bo], "": ["x", "y"]}
    assert str(read_hand_in(room.course, REGRESSION, ann)[1]) == "2027-01-15 22:30:00"
    origin = Origin.read(room.course.path("submitted", REGRESSION, ann))
    assert origin.reply_to == "Group A_12_assignsubmission_file_/"


def test_another_assignments_worksheet_places_nothing(room):
    roster = table(room, WORKSHEET, "Participant 12,Bo Ma,bo,2,bo@example.edu,,,,38,-")
    result = collected(room, {f"Ann Lee_12_assignsubmission_file/{NOTEBOOK}": "a"}, roster=roster)
    assert "this assignment's grading worksheet" in "".join(result.unplaced.values())
    assert not filed(room)


def test_gradescope_partners_share_one_copy_and_may_part(room):
    collected(room, gradescope((1, 9, "a", "ann"), (2, 10, "b", "bo"), (3, 9, "c", "cy", "di")))
    assert groups(room) == {"cy": ["cy", "di"]} and "di" not in filed(room)
    # Bo joins Ann's first hand-in, although his own was later.
    collected(room, gradescope((1, 9, "a", "bo", "ann"), (3, 9, "c", "cy"), (4, 11, "d", "di")))
    ((holder, members),) = groups(room).items()
    assert members == ["ann", "bo"] and filed(room)[holder] == {NOTEBOOK: "a"}
    assert (owners(room)["c"], owners(room)["d"]) == ("cy", "di")
    collected(room, gradescope((2, 10, "b", "bo")), made=(2027, 1, 16, 0, 0, 0))
    assert groups(room) == {holder: members}  # An old download parts nobody.


def test_the_attempt_that_is_active_on_gradescope_counts(room):
    first, second = gradescope((1, 9, "first", "ann")), gradescope((2, 10, "second", "ann"))
    for day, files, counts, hour in [
        (16, second, "second", 10),
        (18, first, "first", 9),
        (17, second, "first", 9),  # An old download changes nothing.
        (19, second, "second", 10),
    ]:
        collected(room, files, made=(2027, 1, day, 0, 0, 0))
        assert owners(room) == {counts: "ann"}
        assert read_hand_in(room.course, REGRESSION, "ann")[1].hour == hour
    assert len(list(room.root.glob("submitted/**/*.ipynb"))) == 2


def test_export_finds_students_in_each_layout(room):
    worksheet = table(room, WORKSHEET, "Participant 5,Bo Ma,bo,22,bo@example.edu,,,,38,-")
    moodle = ROSTERS["moodle"](worksheet)
    assert moodle.ids(moodle.students()[0]) == ["5", "bo@example.edu", "bo", "22"]
    canvas = ROSTERS["canvas"](table(room, "LastName,FirstName,ID", "Ma,Bo,1002"))
    assert [canvas.ids(row) for row in canvas.students()] == [["1002"]]
