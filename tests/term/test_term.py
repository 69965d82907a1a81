"""A class of 30, from each platform's download to its upload."""

import csv
import html
import json
import zipfile
from dataclasses import dataclass

import pytest

from course_utils.errors import CourseError
from course_utils.gradebook.standings import read_standings
from course_utils.term.collect import collect
from course_utils.term.export import export
from course_utils.term.feedback import write_feedback
from tests.support import QUESTION, REGRESSION, slow

LATE, AGAIN, ABSENT, TWIN, OTHER_TWIN, ACCENTED, CORRUPT, UNMARKED = range(8)


@dataclass
class Person:
    number: int

    @property
    def name(self):
        special = {
            TWIN: "Sam Lee",
            OTHER_TWIN: "Sam Lee",
            ACCENTED: "Zoë Muñoz",
            8: "=cmd() Formula",
        }
        return special.get(self.number, f"Made Up{self.number}")

    @property
    def user(self):
        return f"s_{self.number:02}"

    @property
    def time(self):
        """In Berlin, an hour ahead of the deadline's UTC: half an hour early, or 25 hours late."""
        return "2027-01-17 02:00:00" if self.number == LATE else "2027-01-16 00:30:00"


CLASS = [Person(number) for number in range(30)]


def canvas(person, second):
    late = "_LATE" if person.number == LATE else ""
    name = "".join(filter(str.isalpha, person.name.lower()))
    return f"{name}{late}_{100 + person.number}_{9000 + 100 * second + person.number}_regression{'-1' * second}.ipynb"


def moodle(person, second):
    return f"{person.name}_{700 + person.number}_assignsubmission_file{'_' * (person.number % 2)}/regression.ipynb"


def blackboard(person, second):
    time = "2027-01-16 00:45:00" if second else person.time
    return (
        f"Lab_3_{person.user}_attempt_{time.replace(' ', '-').replace(':', '-')}_regression.ipynb"
    )


def gradescope(person, second):
    return f"assignment_1_export/submission_{500 + 50 * second + person.number}/regression.ipynb"


def plain(person, second):
    return f"{person.user}/regression.ipynb" if person.number % 2 else f"{person.user}.ipynb"


def download(path, platform, work, second=False):
    with zipfile.ZipFile(path, "w") as archive:
        index = ""
        for number, data in work.items():
            person = CLASS[number]
            again = second and number == AGAIN
            name = platform(person, again)
            archive.writestr(name, data)
            if platform is blackboard:
                archive.writestr(
                    name.removesuffix("_regression.ipynb") + ".txt",
                    f"Name: {person.name} ({person.user})\n",
                )
            if platform is gradescope:
                time = "2027-01-16 00:45:00" if again else person.time
                index += f"{name.split('/')[1]}:\n  :submitters:\n  - :name: '{person.name}'\n    :sid: {person.user}\n  :created_at: {time}.000000000 +01:00\n"
        if index:
            archive.writestr("assignment_1_export/submission_metadata.yml", index)
        archive.writestr("__MACOSX/._junk", "")
    return path


def roster(path, platform):
    if platform is canvas:
        rows = [
            ["Student", "ID", "SIS Login ID", "Section", "Regression (77)"],
            ["", "", "", "", "Manual Posting"],
            ["    Points Possible", "", "", "", "56.00"],
        ]
        rows += [[p.name, 100 + p.number, p.user, "A", ""] for p in CLASS]
    elif platform is moodle:
        rows = [
            [
                "Identifier",
                "Full name",
                "Email address",
                "Status",
                "Grade",
                "Maximum Grade",
                "Grade can be changed",
                "Last modified (submission)",
                "Last modified (grade)",
                "Feedback comments",
            ]
        ]
        when = {
            True: "Sunday, 17 January 2027, 2:00 AM",
            False: "Saturday, 16 January 2027, 12:30 AM",
        }
        rows += [
            [
                f"Participant {700 + p.number}",
                p.name,
                f"{p.user}@example.edu",
                "Submitted",
                "",
                "56.00",
                "Yes",
                when[p.number == LATE],
                "-",
                "",
            ]
            for p in CLASS
        ]
    elif platform is blackboard:
        rows = [
            [
                "Last Name",
                "First Name",
                "Username",
                "Student ID",
                "Regression [Total Pts: 56 Score] |55",
            ]
        ]
        rows += [[*reversed(p.name.split()), p.user, "", ""] for p in CLASS]
    else:
        rows = [
            ["id", "name", "section", "year", "03-regression"],
            *([p.user, p.name, "A", "1", ""] for p in CLASS),
        ]
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path, **dialect):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, **dialect))


@pytest.mark.parametrize("platform", [moodle, *slow(canvas, blackboard, gradescope, plain)])
def test_the_whole_cycle(room, tmp_path, platform):
    room.configure(
        "c.CourseGrader.late_percent_per_day = 10", "c.CourseGrader.late_grace_minutes = 15"
    )
    solved, weak = (
        json.dumps(n)
        for n in (room.solved(), room.solved(predict=room.exercises["predict"].mistakes[0].source))
    )
    work = {p.number: solved for p in CLASS if p.number != ABSENT} | {
        AGAIN: weak,
        TWIN: weak,
        CORRUPT: solved[:900],
    }
    first = download(tmp_path / "first.zip", platform, work)
    second = download(tmp_path / "second.zip", platform, work | {AGAIN: solved}, second=True)
    people = roster(tmp_path / "roster.csv", platform)
    ids = [
        str(100 + p.number)
        if platform is canvas
        else p.user + "@example.edu" * (platform is moodle)
        for p in CLASS
    ]

    said = room.run(
        "course", "collect", "03", first, "--roster", people, "--timezone", "Europe/Berlin"
    )
    assert f"from a {platform.__name__} download: 29 new." in said
    room.grade()
    assert collect(room.course, REGRESSION, second, zone="Europe/Berlin", roster=people).outcomes[
        "resubmitted"
    ] == [ids[AGAIN]]
    assert read_standings(room.course, REGRESSION).students[ids[AGAIN]].status == "ungraded"
    older = collect(room.course, REGRESSION, first, zone="Europe/Berlin", roster=people)
    assert (
        older.outcomes["older than the one here"] == [ids[AGAIN]]
        and len(older.outcomes["unchanged"]) == 28
    )
    assert [p.read_text() for p in (room.root / "submitted" / ids[AGAIN]).glob(".*/*/*.ipynb")] == [
        weak
    ]

    said = room.run("course", "grade", "03", status=3)
    assert (
        "1 graded (0 after repair), 27 unchanged, 1 set aside" in said
        and f"{ids[AGAIN]}: 51 to 53" in said
    )
    with room.course.gradebook() as book:
        book.update_or_create_assignment(REGRESSION, duedate="2027-01-15 19:00:00 America/New_York")
    for number in set(range(30)) - {ABSENT, CORRUPT, UNMARKED}:
        room.mark(ids[number], QUESTION, 3, "Clear & <correct>.")

    kind = platform.__name__ if platform in (canvas, moodle, blackboard) else "csv"
    target = tmp_path / "upload.csv"
    said = room.run("course", "export", "--format", kind, "--roster", people, "--to", target)
    timed = platform in (moodle, blackboard, gradescope)
    expected = dict.fromkeys(range(30), "56.00") | {
        TWIN: "54.00",
        LATE: "44.80" if timed else "" if platform is canvas else "56.00",
    }
    assert [row[4] for row in read(target)[-30:]] == list(
        (expected | dict.fromkeys([ABSENT, CORRUPT, UNMARKED], "")).values()
    )
    # A platform's own cells go back unchanged. Any other file is for a spreadsheet.
    guard = "'" if kind == "csv" else ""
    assert [row[:4] for row in read(target)] == [
        [guard * cell.startswith("=") + cell for cell in row[:4]] for row in read(people)
    ]
    assert "In the roster but not the gradebook" in said
    assert ("may be late" in said) == (platform is plain)
    assert ("`course late 03-regression` decides" in said) == (platform is canvas)

    room.run("course", "extend", "03", ids[LATE], "--days", 2)
    export(room.course, [REGRESSION], kind, target, people, zero=["absent", "unmarked"])
    grades = [row[4] for row in read(target)[-30:]]
    assert [grades[n] for n in (LATE, ABSENT, UNMARKED, CORRUPT)] == ["56.00", "0.00", "53.00", ""]

    written = write_feedback(room.course, REGRESSION)
    assert (written.pages, written.set_aside, written.ungraded) == (28, [ids[CORRUPT]], [])
    page = (room.root / "feedback" / ids[TWIN] / REGRESSION / "regression.html").read_text()
    assert "The bias <code>b</code> is missing" in page and "Clear &amp; &lt;correct&gt;." in page
    assert "X @ w + b" not in page and "Model answer" not in page
    prefix = {canvas: "samlee_103_9003_", moodle: "Sam Lee_703_assignsubmission_file_/"}.get(
        platform, "s_03/"
    )
    with zipfile.ZipFile(written.archive) as archive:
        if platform is canvas:
            (cell,) = json.loads(archive.read(prefix + "feedback.ipynb"))["cells"]
            assert html.unescape(cell["source"]) in html.unescape(page)
        else:
            assert archive.read(prefix + "feedback-regression.html").decode() == page
    room.run("course", "report", "03")
    report = (room.root / "reports" / f"{REGRESSION}.html").read_text()
    assert "predict: no bias</strong>, 1 student" in report and "cut short" in report


def test_what_cannot_be_placed_is_listed_and_nothing_escapes(room, tmp_path):
    room.configure('c.CourseGrader.limits = {"*": {"file_mb": 1}}')
    inner = tmp_path / "inner.zip"
    with zipfile.ZipFile(inner, "w") as archive:
        archive.writestr("week 3/regression.ipynb", json.dumps(room.solved()))
        archive.writestr("timestamp.txt", "2000-01-01 00:00:00 UTC")
        archive.writestr("../../escape.txt", "")
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(inner, "ann_1_11_work.zip")
        archive.writestr("bo_2_12_regression.ipynb", bytes(2 * 2**20))
        archive.writestr("cy_3_13_work.zip", "not a zip")
        archive.writestr("notes.txt", "")
    said = room.run("course", "collect", "03", tmp_path / "all.zip", status=3)
    for reason in (
        "escape.txt: its path leads outside",
        "limit of 1 MB",
        "work.zip: it is damaged",
        "notes.txt: its name",
    ):
        assert reason in said
    assert not list(tmp_path.rglob("escape.txt")) and not list(room.root.rglob("timestamp.txt"))
    summary = room.grade()
    assert summary.graded == ["1"] and set(summary.set_aside) == {"2", "3"}


def test_times_without_a_zone_are_not_guessed(room, tmp_path):
    with pytest.raises(CourseError, match="--timezone"):
        collect(room.course, REGRESSION, download(tmp_path / "all.zip", blackboard, {0: "{}"}))
    assert not (room.root / "submitted").exists()


@pytest.mark.parametrize(
    ("handed_in", "points"),
    [
        ("00:15:00", 53),
        ("00:15:01", 47.7),
        ("23:59:59", 47.7),
        ("+1 00:00:01", 42.4),
        ("+8 12:00:00", 39.75),
    ],
)
def test_the_grace_period_the_daily_rate_and_the_cap(room, handed_in, points):
    room.configure(
        *(
            f"c.CourseGrader.late_{s}"
            for s in ("percent_per_day = 10", "grace_minutes = 15", "cap_percent = 25")
        )
    )
    days, _, time = handed_in.rpartition(" ")
    room.submit("someone", room.solved())
    room.submit("someone", f"2027-03-{10 + int(days or 0)} {time} UTC".encode(), "timestamp.txt")
    room.grade()
    with room.course.gradebook() as book:
        book.update_or_create_assignment(REGRESSION, duedate="2027-03-10 09:00:00 Asia/Tokyo")
    assert read_standings(room.course, REGRESSION).students["someone"].points == points


def test_rosters_keep_their_dialect_their_excuses_and_their_scale(room, tmp_path):
    for student in ("101", "102", "=1+1"):
        room.submit(student, room.solved(fit_line=""))
    room.grade()
    source, target = tmp_path / "in.csv", tmp_path / "out.csv"

    def filled(kind, text, encoding="cp1252"):
        source.write_bytes(text.encode(encoding))
        report = export(room.course, [REGRESSION], kind, target, source, zero=["unmarked"])
        return target.read_bytes().decode(encoding), report

    text = "Student;ID;03 Regression (5)\r\n    Points Possible;;28,00\r\nZoë;101;\r\nBo;102;EX\r\n"
    written, report = filled("canvas", text + ";;\r\n")
    assert written == text.replace("101;", "101;25,00")
    assert report.lists["In the gradebook but not the roster"] == ["=1+1"]
    assert (
        filled("blackboard", "Username\tQuiz\n101\t7.5\n", "utf-16")[0]
        == "Username\tQuiz\t03-regression\n101\t7.5\t50.00\n"
    )
    with pytest.raises(CourseError, match="more than one row for 101"):
        filled("canvas", text + "Zoë;101;\r\n")
    with pytest.raises(CourseError, match="not a Canvas gradebook"):
        filled("canvas", "a,b\n1,2\n")
    with room.course.gradebook() as book:
        book.update_or_create_student("101", email="z@example.edu")
    german = 'ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in102,Zoë,z@example.edu,ok,,"112,00",Ja\n'
    assert filled("moodle", german, "utf-8")[0] == german.replace("ok,,", 'ok,"100,00",')
    export(room.course, [REGRESSION], "csv", target)
    assert read(target)[-1][1:5] == ["'=1+1", "", "unmarked", ""]
