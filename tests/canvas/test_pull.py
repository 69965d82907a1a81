import io
import json
import shutil
import zipfile
from datetime import datetime

from course_utils.gradebook.groups import read_groups, save_groups
from course_utils.gradebook.made_up import add_made_up
from course_utils.gradebook.people import Person, read_people, save_people
from course_utils.gradebook.standings import read_term

FIRST, SECOND, THIRD = (f"2027-01-{day}T12:00:00Z" for day in (10, 11, 17))


def pull(room, *words, **options):
    return room.command("canvas", "pull", *words, **options)


def work(room, student):
    folder = room.course.path("submitted", "00-start", student)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def kept(room, student):
    return {p.read_bytes() for p in (room.root / "submitted" / student).rglob("*.ipynb")}


def everyone(room):
    return read_term(room.course)[0].students


def days(room):
    return {student: each.deadline.day for student, each in everyone(room).items()}


def on(day):
    return {"due_at": f"2027-01-{day}T23:59:00Z"}


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_the_roster_has_names_and_sections_and_keeps_known_ids(room):
    known = [Person("ada", email="ADA@example.edu"), Person("77")]
    save_people(room.course, [*known, Person("102", email="someone.else@example.edu")])
    text = pull(room)
    people = read_people(room.course)
    assert {s: (p.name, p.section, p.ids["canvas"]) for s, p in people.items() if p.on_roster} == {
        "ada": ("Ada Quill", "Mon", "101"),
        "102-2": ("Bo Marsh", "Mon", "102"),
        "77": ("Cy Ferré", "Tue", "103"),
        "104": ("Di Okoro", "Tue", "104"),
    }
    assert "New: 102-2, 104" in text and "not students in Canvas: 102" in text
    assert "New" not in pull(room) and read_people(room.course) == people


def test_a_user_who_fits_two_students_stops_the_pull(room):
    save_people(room.course, [Person(id, email="ada@example.edu") for id in ("ada", "adele")])
    assert "user 101: its ids fit ada and adele alike" in pull(room, status=1)
    assert read_people(room.course).keys() == {"ada", "adele"}


def test_every_attempt_is_kept_and_fetched_once(room, canvas):
    canvas.hand_in(101, FIRST, {"start.ipynb": b"one"})
    canvas.hand_in(101, SECOND, {"start-1.ipynb": b"two"})
    canvas.hand_in(104, FIRST, {"w.zip": zipped({"start.ipynb": "z"})})
    assert "2 new" in pull(room)
    assert work(room, "101") == {"start.ipynb": b"two", "timestamp.txt": b"2027-01-11 12:00:00 UTC"}
    assert work(room, "104") == {"start.ipynb": b"z", "timestamp.txt": b"2027-01-10 12:00:00 UTC"}
    assert "2 unchanged" in pull(room) and canvas.downloads() == 3

    canvas.hand_in(101, THIRD, {"start-2.ipynb": b"three"})
    shutil.rmtree(room.root / "submitted" / "104")
    assert "Resubmitted: 101" in pull(room, "00") and canvas.downloads() == 5
    assert kept(room, "101") == {b"one", b"two", b"three"} and kept(room, "104") == {b"z"}
    assert everyone(room)["101"].days_late == 2


def test_it_mixes_with_zips(room, canvas, tmp_path):
    canvas.hand_in(101, FIRST, {"start.ipynb": b"one"})
    (file,) = canvas.hand_in(101, SECOND, {"start-1.ipynb": b"two"})
    download = tmp_path / "submissions.zip"
    download.write_bytes(zipped({f"quillada_101_{file['id']}_start-1.ipynb": "two"}))
    room.command("collect", "00", str(download))
    pull(room)
    assert "1 unchanged" in room.command("collect", "00", str(download))
    assert work(room, "101") == {"start.ipynb": b"two", "timestamp.txt": b"2027-01-11 12:00:00 UTC"}
    assert kept(room, "101") == {b"one", b"two"}
    assert read_people(room.course)["101"].name == "Ada Quill"

    download.write_bytes(zipped({f"quillada_LATE_101_{file['id']}_start-1.ipynb": "two"}))
    room.command("collect", "00", str(download))
    pull(room)
    assert everyone(room)["101"].handed_in == datetime(2027, 1, 11, 12)


def test_what_cannot_be_placed_is_listed_until_it_can(room, canvas):
    room.configure('c.CourseGrader.limits = {"*": {"file_mb": 0.001}}')
    forged = zipped({"timestamp.txt": "1999", "submission_secret.txt": "mine"})
    canvas.hand_in(101, FIRST, {"a.zip": forged, "big.csv": b"x" * 2000, "..": b"b"})
    canvas.hand_in(102, FIRST, {})
    (lost,) = canvas.hand_in(103, FIRST, {"start.ipynb": b"c"})
    (longer,) = canvas.hand_in(104, FIRST, {"start.ipynb": b"<html>Log in</html>"})
    file, longer["size"] = canvas.files.pop(lost["id"]), 4
    for _ in range(2):
        text = pull(room, status=3)
        assert "101, attempt 1, big.csv: it is over the limit of 0.001 MB" in text
        assert "101, attempt 1, ..: its name cannot be used" in text
        assert "102, attempt 1: it has no files" in text
        assert "103, attempt 1: it could not be downloaded (error 404)" in text
        assert "104, attempt 1: it could not be downloaded (its size" in text
    assert canvas.downloads() == 1 + 2 * 2
    assert room.course.students("submitted", "00-start") == ["101"]
    assert work(room, "101") == {"timestamp.txt": b"2027-01-10 12:00:00 UTC"}
    canvas.files[lost["id"]] = file
    room.configure("c.CourseGrader.limits = {}")
    pull(room, status=3)
    assert "big.csv" in work(room, "101") and work(room, "103")["start.ipynb"] == b"c"


def test_a_groups_work_is_filed_once_and_stays_with_its_holder(room, canvas):
    canvas.team(1, "Owls", 102, 103)
    canvas.team(2, "Owls", 104)
    canvas.hand_in(103, FIRST, {"start.ipynb": b"one"})
    pull(room)
    canvas.team(1, "Owls", 101, 102, 103)
    canvas.hand_in(101, SECOND, {"start.ipynb": b"two"})
    pull(room)
    assert room.course.students("submitted", "00-start") == ["102"] and canvas.downloads() == 2
    group = read_groups(room.course, "00-start")["101"]
    assert (group.members, group.holder) == (["101", "102", "103"], "102")
    canvas.assignment["group_category_id"] = None
    pull(room)
    assert read_groups(room.course, "00-start") == {}


def test_groups_given_here_stand_where_canvas_has_none(room):
    save_groups(room.course, "00-start", {"101": "pair", "102": "pair"})
    pull(room)
    assert read_groups(room.course, "00-start")["101"].members == ["101", "102"]


def test_overrides_rank_as_in_canvas_and_go_when_it_drops_them(room, canvas):
    canvas.team(1, "Owls", 103)
    canvas.overrides = [
        {"course_section_id": 2} | on(20),
        {"group_id": 1} | on(22),
        {"student_ids": [104]} | on(18),
        {"student_ids": [101], "lock_at": THIRD},
    ]
    pull(room)
    assert days(room) == {"101": 15, "102": 15, "103": 22, "104": 18}
    canvas.overrides = [{"student_ids": [104], "due_at": None}]
    assert "Own deadline withdrawn, as in Canvas: 103" in pull(room)
    assert days(room)["103"] == 15 and everyone(room)["104"].deadline > datetime(2100, 1, 1)


def test_what_was_decided_here_stays(room, canvas):
    canvas.overrides = [{"student_ids": [102]} | on(20)]
    canvas.grade(104, excuse=True)
    pull(room)
    assert everyone(room)["104"].status == "excused"
    room.command("extend", "00", "101", "--days", "2")
    room.command("extend", "00", "102", "--until", "2027-01-25 10:00 UTC")
    room.command("excuse", "00", "103")
    canvas.overrides = [{"student_ids": [101, 102]} | on(21)]
    assert "differs from Canvas's, and stays: 101, 102" in pull(room)
    canvas.overrides = []
    canvas.grade(104, None)
    pull(room)
    assert days(room) == {"101": 17, "102": 25, "103": 15, "104": 15}
    assert [s for s, each in everyone(room).items() if each.status == "excused"] == ["103"]


def test_an_assignment_is_matched_by_title_or_setting(room, canvas):
    canvas.assignment["name"] = "Lab 0"
    assert "no match in Canvas (c.CourseGrader.columns can name one): 00-start" in pull(room)
    assert "Essay (49), Lab 0 (50)" in pull(room, "00", status=1)
    canvas.assignments[0]["name"] = "lab-0"
    room.configure('c.CourseGrader.columns = {"00": "Lab 0"}')
    assert "several assignments" in pull(room, status=1)
    room.configure('c.CourseGrader.columns = {"00": "Lab 0 (50)"}')
    assert '00-start ("Lab 0", due Fri 2027-01-15 23:59 UTC)' in pull(room)


def test_it_refuses_beside_made_up_students(room, canvas):
    add_made_up(room.course, ["student-1"])
    assert "course simulate --remove" in pull(room, status=1)
    assert list(read_people(room.course)) == ["student-1"]


def test_a_later_format_is_refused(room):
    pull(room)
    (path,) = (room.root / "submitted" / ".canvas").iterdir()
    path.write_text(json.dumps({"format": 2}))
    assert "newer release" in pull(room, status=1)
