"""`course attempt`: which of a student's attempts counts."""

import json

import pytest

from course_utils.errors import CourseError
from course_utils.gradebook.groups import read_groups
from course_utils.gradebook.history import read_history
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.standings import read_term
from course_utils.term.attempts import BESIDE_CHOICE, attempts, choose
from tests.support import REGRESSION
from tests.term.hand_ins import collected, filed, imported


def hand_in(room, number, late=""):
    return collected(room, {f"leeann{late}_1_{50 + number}_regression.ipynb": f"try {number}"})


def folder(room):
    return room.course.path("submitted", REGRESSION, "1")


def texts(room):
    return [(each.folder / "regression.ipynb").read_text() for each in attempts(folder(room))]


def counting(room):
    return filed(room)["1"]["regression.ipynb"], Origin.read(folder(room)).late


def test_a_choice_stands_until_it_is_undone(room):
    hand_in(room, 3, "_LATE")
    hand_in(room, 1)
    hand_in(room, 2)
    assert counting(room) == ("try 3", True)
    choose(room.course, REGRESSION, "1", 2)
    assert hand_in(room, 3, "_LATE").outcomes == {"unchanged": ["1"]}
    result = hand_in(room, 4, "_LATE")
    assert result.outcomes == {BESIDE_CHOICE: ["1"]} and not result.late
    assert [names for heading, names in result.lists.items() if "--latest" in heading] == [["1"]]
    assert counting(room) == ("try 2", False)
    assert texts(room) == ["try 1", "try 2", "try 3", "try 4"]
    choose(room.course, REGRESSION, "1", None)
    assert counting(room) == ("try 4", True)
    assert hand_in(room, 5).outcomes == {"resubmitted": ["1"]} and len(texts(room)) == 5
    assert [row.text for row in read_history(room.course, {"1"})] == [
        "attempt 2 of 3 chosen to count",
        "the latest counts again: attempt 4 of 4",
    ]
    for number in (0, 6):
        with pytest.raises(CourseError, match="has 5 attempts"):
            choose(room.course, REGRESSION, "1", number)


def test_a_late_flag_that_the_platform_takes_back_is_no_new_attempt(room):
    hand_in(room, 1, "_LATE")
    hand_in(room, 1)
    assert counting(room) == ("try 1", False) and len(texts(room)) == 1


def test_attempts_kept_with_no_origin_can_be_chosen(room):
    kept = folder(room).with_name(f".{REGRESSION}.earlier")
    for number, path in enumerate([kept / "0-cc", kept / "2-bb", kept / "10-aa", folder(room)], 1):
        path.mkdir(parents=True)
        (path / "regression.ipynb").write_text(f"try {number}")
    origin = {"platform": "canvas", "id": "1", "late": True, "order": 54, "contents": "dd"}
    Origin.path(folder(room)).write_text(json.dumps(origin))
    for number in (3, 1, None):
        choose(room.course, REGRESSION, "1", number)
        assert counting(room) == (f"try {number or 4}", True)
        assert texts(room) == ["try 1", "try 2", "try 3", "try 4"]
    assert [each.origin.late_is_assumed for each in attempts(folder(room))] == [True] * 3 + [False]


def test_the_command(room):
    room.configure('c.CourseGrader.timezone = "Europe/Berlin"')
    imported(room, "id,name,group", "ann,Ann Lee,Owls", "bo,Bo Ma,Owls")
    times = [("ann", 15), ("ann", 17), ("bo", 16)]
    collected(room, {f"Lab_{u}_attempt_2027-01-{d}-10-00-00_a.ipynb": f"{d}" for u, d in times})
    with room.course.gradebook() as book:
        book.update_or_create_assignment(REGRESSION, duedate="2027-01-15 22:00:00 UTC")
    assert not read_groups(room.course, REGRESSION)["bo"].holder
    said = room.run("course", "attempt", "03", "ann lee", 1, "--for-group")
    assert [" ".join(line.split()) for line in said.splitlines()[1:3]] == [
        "1 Fri 2027-01-15 10:00 CET no a.ipynb counts, by your choice",
        "2 Sun 2027-01-17 10:00 CET 2 days a.ipynb",
    ]
    standing = read_term(room.course)[0].students["bo"]
    assert (standing.holder, str(standing.handed_in)) == ("ann", "2027-01-15 09:00:00")
