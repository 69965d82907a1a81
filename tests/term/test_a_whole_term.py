"""Thirty students, three assignments and a total, on each platform, by the commands alone."""

import csv
import io
import json
import zipfile
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from course_utils.term.setup import init
from tests.support import Classroom, course, index_of, slow

ZONE = ZoneInfo("America/New_York")
SETTINGS = """
c.CourseGrader.timezone = "America/New_York"
c.CourseGrader.late_percent_per_day = 10
c.CourseGrader.slip_days = 2
c.CourseGrader.weights = {"00": 1, "01": 2, "03": 3}
c.CourseGrader.drop_lowest = 1
c.CourseGrader.never_drop = ["03"]
c.CourseGrader.columns = {"00": "Warm-up"}
"""
# The first is due last, so that slip days cannot be spent by name. The clocks change on 14 March.
DUE = {"01-probability": "2027-03-05", "03-regression": "2027-03-13", "00-start": "2027-03-26"}
TITLES = {
    "00-start": "Warm-up",
    "01-probability": "Lab 1: Probability",
    "03-regression": "Lab 3: Regression",
}
PAIRS = {0: 1, 2: 3, 4: 5}  # On 03 alone. The first of each hands in.
SLOW, ACCOMMODATED, EXTENDED, AGAIN, WEAK, ABSENT, EXCUSED = range(10, 17)
# Days after the class's due date on which each handed in, at half past eleven at night.
AFTER = {
    "01-probability": {2: 2, SLOW: 1, ACCOMMODATED: 2, AGAIN: -1},
    "03-regression": {2: 1, SLOW: 2, ACCOMMODATED: 5, EXTENDED: 3},
    "00-start": {SLOW: 3},
}
# Worked out by hand: 00, 01 and 03, out of 14 (after the regrade), 63 and 56; slip days; total.
EXPECTED = {
    # Spent both slip days on 01, so the pair's day on 03 costs 10%: (2 + 3 * 0.9) / 5.
    2: ["14", "63", "50.4", "2", "94"],
    3: ["14", "63", "56", "1", "100"],
    # One slip day on 01, one and a day's penalty on 03, three days on 00, which is dropped.
    SLOW: ["9.8", "63", "50.4", "2", "94"],
    # Two days are theirs. On 03, two slip days cover two of the other three.
    ACCOMMODATED: ["14", "63", "50.4", "2", "94"],
    # Their resubmission of 01 came a day late.
    AGAIN: ["14", "63", "56", "1", "100"],
    # Nothing on 01, which is dropped, and no `predict` on 03: (1 + 3 * 54 / 56) / 4.
    WEAK: ["14", "0", "54", "0", "97.32"],
    # Missed 00 and 03. Dropping 00 leaves 2 / 5.
    ABSENT: ["0", "63", "0", "0", "40"],
    EXCUSED: ["14", "EX", "56", "0", "100"],
}
FULL = ["14", "63", "56", "0", "100"]


def user(n):
    return f"u{n:02}"


def name(n):
    return "Sam Lee" if n in (20, 21) else f"Made Up{chr(65 + n % 26)}{'x' * (n // 26)}"


def table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def team(n):
    return next((f"Team {a}" for a, b in PAIRS.items() if n in (a, b)), "")


class Plain:
    def __init__(self, folder):
        self.folder = folder

    def id(self, n):
        return user(n)

    def roster(self, groups=False):
        rows = [[self.id(n), name(n), f"{user(n)}@example.edu", "A", team(n)] for n in range(30)]
        rows = [["id", "name", "email", "section", "group"], *rows]
        return table(self.folder / "roster.csv", [row[: 4 + groups] for row in rows])

    def before_pairs(self, root):
        course(root, "roster", self.roster(groups=True), "--assignment", "03")

    def download(self, assignment, work):
        """`work` holds each student's notebook, file name, time, and whether it is past the due date."""
        with zipfile.ZipFile(self.folder / "download.zip", "w") as archive:
            for path, data in self.files(assignment, work):
                archive.writestr(path, data)
        return [self.folder / "download.zip"]

    def files(self, assignment, work):
        for n, (data, file, time, _) in work.items():
            yield f"{user(n)}/{file}", data
            yield f"{user(n)}/timestamp.txt", time.strftime("%Y-%m-%d %I:%M %p")


class Canvas(Plain):
    uploads = 9000

    def id(self, n):
        return str(100 + n)

    def roster(self):
        titles = [f"{title} ({at})" for at, title in enumerate(TITLES.values(), 71)]
        rows = [
            ["Student", "ID", "SIS Login ID", "Section", *titles],
            ["    Points Possible", "", "", "", 14, 63, 56],
        ]
        return table(
            self.folder / "roster.csv",
            rows + [[name(n), 100 + n, user(n), "A", "", "", ""] for n in range(30)],
        )

    def before_pairs(self, root):
        rows = [[name(n), 100 + n, "", user(n), "A", team(n)] for n in range(30)]
        head = ["name", "canvas_user_id", "user_id", "login_id", "sections", "group_name"]
        course(
            root, "roster", table(self.folder / "groups.csv", [head, *rows]), "--assignment", "03"
        )

    def files(self, assignment, work):
        for n, (data, file, _, late) in work.items():
            self.uploads += 1
            paired = assignment == "03-regression" and team(n)
            who = paired.lower().replace(" ", "_") if paired else name(n).lower().replace(" ", "")
            yield f"{who}{'_LATE' * late}_{100 + n}_{self.uploads}_{file}", data


class Moodle(Plain):
    def id(self, n):
        return f"{user(n)}@example.edu"

    def roster(self):
        rows = [[*name(n).split(), self.id(n)] for n in range(30)]
        return table(
            self.folder / "roster.csv", [["First name", "Last name", "Email address"], *rows]
        )

    def before_pairs(self, root):
        """The worksheet has them."""

    def download(self, assignment, work):
        paired = assignment == "03-regression"
        rows = [
            [
                "Identifier",
                "Full name",
                "Email address",
                "Status",
                "Group",
                "Grade",
                "Maximum Grade",
                "Last modified (submission)",
            ]
        ]
        for n in range(30):
            holder = next((a for a, b in PAIRS.items() if paired and b == n), n)
            time = work[holder][2].strftime("%A, %d %B %Y, %I:%M %p") if holder in work else "-"
            group = paired and (team(n) or f"Alone {n}") or ""
            rows.append(
                [
                    f"Participant {int(assignment[:2]) * 100 + n + 1}",
                    name(n),
                    self.id(n),
                    "Submitted",
                    group,
                    "",
                    "100",
                    time,
                ]
            )
        rows = rows if paired else [row[:4] + row[5:] for row in rows]
        return [
            *super().download(assignment, work),
            "--roster",
            table(self.folder / "sheet.csv", rows),
        ]

    def files(self, assignment, work):
        for n, (data, file, _, _) in work.items():
            # A group's number can be some other participant's.
            group = f"{team(n) or f'Alone {n}'}_{330 - n}"
            who = (
                group
                if assignment == "03-regression"
                else f"{name(n)}_{int(assignment[:2]) * 100 + n + 1}"
            )
            yield f"{who}_assignsubmission_file/{file}", data


class Blackboard(Plain):
    def roster(self, groups=False):
        if groups:
            return super().roster(groups)
        titles = [f"{t} [Total Pts: {p} Score] |{p}" for t, p in zip(TITLES.values(), (14, 63, 56))]
        rows = [[*reversed(name(n).split()), user(n), "", "", "", ""] for n in range(30)]
        return table(
            self.folder / "roster.csv",
            [["Last Name", "First Name", "Username", "Student ID", *titles], *rows],
        )

    def files(self, assignment, work):
        for n, (data, file, time, _) in work.items():
            attempt = f"Lab_{user(n)}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            yield f"{attempt}_{file}", data
            yield f"{attempt}.txt", f"Name: {name(n)} ({user(n)})\n"


class Gradescope(Plain):
    uploads = 500

    def roster(self):
        rows = [[*name(n).split(), user(n), f"{user(n)}@example.edu", "Student"] for n in range(30)]
        return table(
            self.folder / "roster.csv", [["First Name", "Last Name", "SID", "Email", "Role"], *rows]
        )

    def before_pairs(self, root):
        """The download has them."""

    def files(self, assignment, work):
        index = ""
        for n, (data, file, time, _) in work.items():
            self.uploads += 1
            yield f"export/submission_{self.uploads}/{file}", data
            index += f"submission_{self.uploads}:\n  :created_at: {time.isoformat(' ')}\n  :submitters:\n"
            for m in [n, PAIRS[n]] if assignment == "03-regression" and n in PAIRS else [n]:
                index += f"  - :name: {name(m)}\n    :sid: {user(m)}\n"
        yield "export/submission_metadata.yml", index


def hand_in(room, notebook, days):
    time = datetime.fromisoformat(f"{DUE[room.assignment]} 23:30").replace(tzinfo=ZONE)
    return json.dumps(notebook), room.master.name, time + timedelta(days=days), days > 0


def mark(room, students):
    with room.course.gradebook() as book:
        for student in students:
            for cell, points in room.written().items():
                grade = book.find_grade(cell, room.master.stem, room.assignment, student)
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = points, False
        book.db.commit()


@pytest.mark.parametrize("kind", [Canvas, *slow(Moodle, Blackboard, Gradescope, Plain)])
def test_a_term(kind, tmp_path):
    take_a_term(kind, tmp_path)


@pytest.mark.full
def test_a_term_in_postgresql(tmp_path, postgres):
    take_a_term(Canvas, tmp_path, f"c.CourseDirectory.db_url = {postgres!r}")
    assert not (tmp_path / "course" / "gradebook.db").exists()


def take_a_term(kind, tmp_path, more_settings=""):
    root, platform = tmp_path / "course", kind(tmp_path)
    init(root, list(DUE))
    Classroom.at(root, "").configure(SETTINGS + more_settings)
    course(root, "roster", platform.roster())
    platform.before_pairs(root)
    course(root, "accommodate", platform.id(ACCOMMODATED), "--days", 2)
    course(root, "extend", "03", platform.id(EXTENDED), "--days", 3)
    course(root, "excuse", "01", platform.id(EXCUSED))

    for assignment, due in DUE.items():
        room, after = Classroom(root, assignment), AFTER[assignment]
        course(root, "due", assignment, f"{due} 23:59")
        notebooks = dict.fromkeys(range(30), room.solved())
        if assignment == "01-probability":
            notebooks |= {WEAK: room.blank(), AGAIN: room.mixed()}
            del notebooks[EXCUSED]
        else:
            del notebooks[ABSENT]
        if assignment == "03-regression":
            notebooks = {n: notebooks[n] for n in notebooks.keys() - PAIRS.values()}
            notebooks[WEAK] = room.solved(predict="")
        work = {n: hand_in(room, notebook, after.get(n, 0)) for n, notebook in notebooks.items()}
        course(root, "collect", assignment, *platform.download(assignment, work))
        assert f"{len(work)} graded" in course(root, "grade", assignment)
        mark(room, room.scores())
        if assignment == "01-probability":
            after, again = after | {AGAIN: 1}, {AGAIN: hand_in(room, room.solved(), 1)}
            course(root, "collect", assignment, *platform.download(assignment, again))
            assert "1 graded" in course(root, "grade", assignment)
        if kind is Canvas:  # Its zip has no times, so they are read off its pages.
            assert f"course late {assignment}" in course(root, "status")
            allowed = {ACCOMMODATED: 2, EXTENDED: 3}
            for n, days in after.items():
                course(root, "late", assignment, platform.id(n), "--days", days - allowed.get(n, 0))

    notebook = json.loads(room.master.read_bytes())
    first = notebook["cells"][index_of(notebook, f"check-{next(iter(room.exercises))}")]
    first["metadata"]["nbgrader"]["points"] += 2
    room.master.write_text(json.dumps(notebook))
    assert "12 to 14" in course(root, "grade", "00")

    def exported(*options):
        said = course(root, "export", "--to", "out.csv", *options)
        return said, list(csv.reader(io.StringIO((root / "out.csv").read_text("utf-8-sig"))))

    said, _ = exported("--format", "term")
    assert f"No total, since a grade is blank: {platform.id(ABSENT)}\n" in said
    _, (header, *rows) = exported("--format", "term", "--zero", "absent")
    assert header[:6] == ["student", *sorted(DUE), "slip_days_used", "total"]
    assert {row[0]: row[1:7] for row in rows} == {
        platform.id(n): [*EXPECTED.get(n, FULL), name(n)] for n in range(30)
    }
    if kind in (Canvas, Blackboard):
        said, rows = exported(
            "--format", kind.__name__.lower(), "--roster", platform.roster(), "--zero", "absent"
        )
        assert "new column" not in said and rows[-30 + SLOW][-3:] == ["9.80", "63.00", "50.40"]
        assert course(root, "status").count("nothing") == 3

    story = course(root, "status", platform.id(SLOW))
    assert "2 days late, 1 slip day spent, 5.6 points off" in story and "Total so far: 94%" in story
    assert (
        "graded again: 12 automatic points" in story
        and "mark changed by hand from none to" in story
    )
