"""On generated downloads, each file is under the student who handed it in, or is listed."""

import random
from dataclasses import dataclass

import pytest

from course_utils.gradebook.groups import read_groups
from tests.support import REGRESSION
from tests.term.hand_ins import CANVAS_GROUPS, WORKSHEET, collected, filed, imported, table, zipped

NAMES = ["Sam Lee", "Sam Lee", "Zoë Muñoz", "李 明", "Ann O'Neil-Ray", "Late Anon"]
IDS = ["{}", "00{}", "2027_{}", "s_{}_x", "A.b-{}", "é{}", "cs_27_0{}"]
GROUPS = ["Team_{}", "Group {}", "{}_9", "Les Hiboux {}"]
FILES = [
    *["regression.ipynb", "regression-1.ipynb", "Regression.ipynb", "2027_regression.ipynb"],
    *["data-1.csv", "data-2.csv", "data.csv", "data", "receipt.txt", "my [wörk] (1).ipynb"],
    *["timestamp.txt", "LATE_3_4_notes.txt", "work.zip", "n" * 240 + ".txt"],
]
# Nothing else in a download gives a reason to list a file, when there is a roster.
UNUSABLE = ("timestamp.txt", "nnn.txt", "data/x.csv")


@dataclass
class Student:
    number: int
    name: str
    own_id: str
    group: str

    @property
    def email(self):
        return f"u{self.number}@example.edu"


def canvas(members, file, serial, rng):
    first = members[0]
    name = "".join(c for c in first.group or first.name if c.isalnum() or c == "_").lower()
    return f"{name}{'_LATE' * (first.number % 3 == 0)}_{first.number}_{serial}_{file}"


def moodle(members, file, serial, rng):
    # A group's number is often some participant's too.
    first = members[0]
    name = first.group.replace("_", " ") or first.name.replace("'", "")
    gap = rng.choice(["/", "_/", "_"])
    return f"{name}_{first.number + 3 * bool(first.group)}_assignsubmission_file{gap}{file}"


def blackboard(members, file, serial, rng):
    return f"Lab_3_{members[0].own_id}_attempt_2027-01-15-10-00-00_{file}"


def gradescope(members, file, serial, rng):
    return f"submission_{members[0].number}/{file}"


def plain(members, file, serial, rng):
    student = members[0].own_id
    return f"{student}_{file}" if file == FILES[0] and serial % 2 else f"{student}/{file}"


def roster_of(platform, students):
    if platform is canvas:
        return [CANVAS_GROUPS, *([s.name, s.number, s.own_id, "", "", s.group] for s in students)]
    if platform is moodle:
        rows = (
            [f"Participant {s.number}", s.name, "", s.own_id, s.email, "", s.group]
            for s in students
        )
        return [WORKSHEET, *rows]
    return ["id,name,email", *([s.own_id, s.name, s.email] for s in students)]


def id_of(student, platform, has_roster):
    if platform is moodle:
        return student.email if has_roster else f"participant-{student.number}"
    return str(student.number) if platform is canvas else student.own_id


def parties_of(platform, size, has_roster, rng):
    # Without a worksheet, only a name such as "Group 3" tells Moodle's group from a student.
    names = GROUPS if has_roster or platform is not moodle else GROUPS[:2]
    parties, numbers = [], iter(range(1, 10**4))
    for at in range(size):
        is_group = platform in (canvas, moodle, gradescope) and rng.random() < 0.3
        group = rng.choice(names).format(at + 1) * is_group
        theirs = [next(numbers) for _ in range(rng.randint(2, 3) if group else 1)]
        parties.append(
            [Student(n, rng.choice(NAMES), rng.choice(IDS).format(n), group) for n in theirs]
        )
    return parties


def download_of(platform, parties, rng):
    """Its entries, and for each file's unique text, its name and who handed it in."""
    entries, sent, index = [], {}, ""
    for members in parties:
        for file in [FILES[0], *rng.choices(FILES, k=rng.randint(0, 3))]:
            if platform is plain and file == "timestamp.txt":
                continue  # There it is the instructor's, and says when the work came.
            serial = 50_000 + len(sent)
            name, text = platform(members, file, serial, rng), f"text {serial}"
            if file == "work.zip":
                inner = rng.choice([*FILES[:7], "data/x.csv", "timestamp.txt"])
                entries.append((name, zipped({inner: text})))
                sent[text] = f"{name}/{inner}", members
            else:
                entries.append((name, text))
                sent[text] = name, members
        first = members[0]
        if platform is blackboard:
            receipt = platform(members, "", 0, rng).removesuffix("_") + ".txt"
            entries.append((receipt, text := f"Name: {first.name} ({first.own_id})"))
            sent[text] = receipt, members
        people = "".join(f"  - :sid: '{s.own_id}'\n    :email: {s.email}\n" for s in members)
        index += f"submission_{first.number}:\n  :submitters:\n{people}"
    rng.shuffle(entries)
    return entries + [("submission_metadata.yml", index)] * (platform is gradescope), sent


@pytest.mark.parametrize(
    ("size", "roster"), [(1, ""), (1, "imported"), (40, ""), (40, "imported"), (200, "given")]
)
@pytest.mark.parametrize("platform", [canvas, moodle, blackboard, gradescope, plain])
def test_every_file_is_under_the_right_student_or_is_listed(room, platform, size, roster):
    rng = random.Random(f"{platform.__name__} {size} {roster}")
    parties = parties_of(platform, size, bool(roster), rng)
    entries, sent = download_of(platform, parties, rng)
    rows = roster_of(platform, [student for members in parties for student in members])
    if roster == "imported":
        imported(room, *rows)
    given = table(room, *rows) if roster == "given" or (roster and platform is moodle) else None
    wrapper = rng.choice(["", "submissions/"])
    result = collected(room, [(wrapper + n, data) for n, data in entries], roster=given, zone="UTC")

    assert result.platform == platform.__name__
    where = {}
    for student, files in filed(room).items():
        for text in files.values():
            assert where.setdefault(text, student) == student
    groups = read_groups(room.course, REGRESSION)
    for text, (name, members) in sent.items():
        ids = sorted(id_of(student, platform, bool(roster)) for student in members)
        if text not in where:
            assert name in result.unplaced or name.partition(".zip/")[0] + ".zip" in result.unplaced
            two_ways = platform in (canvas, moodle) and (members[0].group or "_" in name[-20:])
            assert name.endswith(UNUSABLE) or (two_ways and not roster), result.unplaced[name]
            continue
        assert where[text] in ids, name
        if members[1:] and (roster or platform is gradescope):
            assert (groups[ids[-1]].members, groups[ids[-1]].holder) == (ids, where[text])
