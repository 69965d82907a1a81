"""`course roster`: each platform's list of the class, into the gradebook."""

import pytest

from course_utils.errors import CourseError
from course_utils.gradebook.groups import EVERY, read_memberships
from course_utils.gradebook.people import read_people
from course_utils.term.enrol import enrol
from tests.support import REGRESSION
from tests.term.hand_ins import CANVAS_GROUPS, WORKSHEET, collected, imported, table

EMAIL = "zoe@example.edu"
# The rows, a word of what the file is taken for, and Zoë's id, section and group.
EXPORTS = [
    (
        [
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab (7)",
            ",,,,,Manual Posting",
            "    Points Possible,,,,,38",
            f'"Muñoz, Zoë",1001,s1,{EMAIL},A,',
            '"Student, Test",1999,,4f9c,A,',
        ],
        "Canvas gradebook|1001|A|",
    ),
    (
        [
            "LastName,FirstName,ID,SIS Login ID,Section",
            f"Muñoz,Zoë,1001.0,{EMAIL},A",
            "Student,Test,9,,A",
        ],
        "Canvas gradebook|1001|A|",
    ),
    ([CANVAS_GROUPS, f'"Muñoz, Zoë",1001,s1,{EMAIL},A,Owls,5,'], "Canvas's list|1001|A|Owls"),
    (
        ["First name,Last name,Email address,Groups", f"Zoë,Muñoz,{EMAIL},Owls"],
        f"Moodle's|{EMAIL}||Owls",
    ),
    (
        [
            "First name,Surname,ID number,Email address,Course total (Real)",
            f"Zoë,Muñoz,s1,{EMAIL},-",
        ],
        f"Moodle's|{EMAIL}||",
    ),
    (
        ["Vorname,Nachname,E-Mail-Adresse,Gruppen", f"Zoë,Muñoz,{EMAIL},Owls"],
        f"Moodle's|{EMAIL}||Owls",
    ),
    (
        [WORKSHEET, f"Participant 7,Zoë Muñoz,zoe,s1,{EMAIL},,Owls,,38,-"],
        f"worksheet|{EMAIL}||Owls",
    ),
    (
        [
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung",
            f"Teilnehmer/in7,Zoë Muñoz,{EMAIL},,Owls,,38",
        ],
        f"worksheet|{EMAIL}||Owls",
    ),
    (
        ["Last Name,First Name,Username,Student ID,Email", f"Muñoz,Zoë,zoe,s1,{EMAIL}"],
        "Blackboard|zoe||",
    ),
    (
        [
            "First Name,Last Name,SID,Email,Role,Section",
            f"Zoë,Muñoz,s1,{EMAIL},Student,A",
            "T,A,,ta@example.edu,TA,",
        ],
        "Gradescope|s1|A|",
    ),
    (
        ["id,name,email,section,group", f"student1,Zoë Muñoz,{EMAIL},A,Owls"],
        "plain|student1|A|Owls",
    ),
    (["student,name,email", f"007,Zoë Muñoz,{EMAIL}"], "plain|007||"),
]


@pytest.mark.parametrize(("rows", "expected"), EXPORTS)
def test_each_export_is_recognised_and_safe_to_repeat(room, rows, expected):
    title, student, section, group = expected.split("|")
    result = imported(room, *rows)
    assert title in result.source.kind.title and result.added == [student]
    assert not result.source.problems
    (zoe,) = read_people(room.course).values()
    assert (zoe.name, zoe.email, zoe.section, zoe.on_roster) == ("Zoë Muñoz", EMAIL, section, True)
    assert read_memberships(room.course, REGRESSION) == ({student: group} if group else {})
    again = imported(room, *rows)
    assert not (again.added or again.changed or again.missing)


def test_all_the_exports_are_of_one_person(room):
    for rows, _ in EXPORTS:
        imported(room, *rows)
    assert list(read_people(room.course)) == ["1001"]


def test_people_are_matched_by_id_and_never_by_name(room):
    collected(room, {"leesam_1001_51_regression.ipynb": "a"})
    imported(room, "id,name", "s2,Sam Lee", "s3,Sam Lee", "s9,Gone")
    # One student's number is another's id on Canvas.
    rows = ["Sam Lee,1001,1004", "Sam Lee,1002,S2", "Sam Lee,1004,1001"]
    result = imported(room, "Student,ID,SIS User ID", *rows)
    assert (result.added, result.missing) == (["1004"], ["s3", "s9"])
    assert "name Sam Lee (was leesam)" in result.changed["1001"]
    assert "canvas id 1002" in result.changed["s2"]
    assert not imported(room, "Student,ID,SIS User ID", *rows).changed


def test_rows_that_cannot_be_trusted_are_listed(room):
    imported(room, "id,email", "a,a@example.edu", "b,b@example.edu")
    rows = ["a,Mixed,b@example.edu", "1.23E+08,Rounded,", ",Blank,", "x/y,Slash,", "ok,Fine,"]
    result = imported(
        room, "id,name,email", *rows, "c,Twice,c@example.edu", "c,Twice,d@example.edu"
    )
    names = sorted(problem.partition(":")[0] for problem in result.source.problems)
    assert names == ["Blank", "Mixed", "Rounded", "Slash", "Twice", "Twice"]
    assert sorted(read_people(room.course)) == ["a", "b", "ok"]


def test_groups_go_where_the_column_or_the_option_says(room):
    result = imported(room, "id,group,Group 03", "a,Owls,1", "b,Owls,", "c,,1")
    assert "every assignment" in result.groups[0] and REGRESSION in result.groups[1]
    assert read_memberships(room.course, EVERY) == {"a": "Owls", "b": "Owls"}
    assert read_memberships(room.course, REGRESSION) == {"a": "1", "c": "1"}
    imported(room, "id,group", "b,1", "c,", assignments=[REGRESSION])
    assert read_memberships(room.course, REGRESSION) == {"a": "1", "b": "1"}
    assert read_memberships(room.course, EVERY) == {"a": "Owls", "b": "Owls"}
    with pytest.raises(CourseError, match="no assignment '99'"):
        imported(room, "id,group 99", "z,1")
    with pytest.raises(CourseError, match="column named group"):
        imported(room, "id", "z", assignments=[REGRESSION])
    assert "z" not in read_people(room.course)


def test_a_file_that_cannot_be_decoded_is_blamed_on_its_encoding(room, tmp_path):
    (path := tmp_path / "class.csv").write_bytes("id,name\n1,山田　花子\n".encode("shift_jis"))
    with pytest.raises(CourseError, match="encoding.*CSV UTF-8"):
        enrol(room.course, path)


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        (f"Student;ID;SIS Login ID\nMuñoz, Zoë;1;{EMAIL}\nLee, Ann;2;a@example.edu", {}),
        ("Student\tID\tSIS User ID\nMa, Bo\t1\t\nLee, Ann\t2\t\nStudent, Test\t3\t", {}),
        ("Class of 2027\n\nGroup\tID\nOwls\t1\nowls.\t2\n```", {"1": "Owls", "2": "Owls"}),
        ("Username,Identifier\n1,Participant 7\n2,Participant 8\n,Total", {}),
    ],
)
def test_lists_as_people_save_them(room, tmp_path, text, groups):
    (path := tmp_path / "class.csv").write_text(text, encoding="cp1252")
    assert enrol(room.course, path).added == ["1", "2"]
    assert read_memberships(room.course, EVERY) == groups


def test_a_first_student_is_not_taken_for_a_header(room):
    with pytest.raises(CourseError, match="not a roster"):
        imported(room, "Ann,a@example.edu", "Bo,b@example.edu")


def test_the_command(room):
    path = table(room, "id,name,group", "a,Ann Lee,Owls", "b,Bo Ma,Owls", ",Nobody,")
    said = room.run("course", "roster", path, status=3)
    assert "Added: a, b" in said and "Not imported: Nobody" in said
    assert "b   Bo Ma    Owls" in room.run("course", "roster")
    room.run("course", "roster", "--individual", "03")
    assert not read_memberships(room.course, REGRESSION) and read_memberships(room.course, EVERY)
