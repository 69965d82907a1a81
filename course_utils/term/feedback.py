"""`course feedback`: a page for each student, put where their hub or platform will find it."""

import secrets
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from course_utils import files
from course_utils.course import Course
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.standing import Standing
from course_utils.grading.master import Master
from course_utils.parallel import side_by_side
from course_utils.term.diagnoses import diagnosed
from course_utils.term.feedback_page import Feedback, feedback_for
from course_utils.term.feedback_zip import FeedbackZip
from course_utils.term.hub import SECRET, HubAddress, hub_address
from course_utils.term.planning import ordinary_master
from course_utils.times import stamped
from course_utils.wording import count, listed

UPLOADS = {
    "canvas": "upload {zip} with Canvas's Re-Upload Submissions. Canvas gives each file the name "
    "of the student's own, so a student who handed in a notebook gets a notebook.",
    "moodle": "upload the worksheet from `course export {assignment} --format moodle` first, and "
    "{zip} second. The zip counts as a change to each grade, and Moodle skips the rows of a "
    "worksheet that was downloaded before such a change.",
}


@dataclass
class Written:
    assignment: str
    folder: Path
    note: str = ""
    pages: int = 0  # Those with marks on them.
    unmarked: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    ungraded: list[str] = field(default_factory=list)
    on_hub: bool = False
    not_on_hub: list[str] = field(default_factory=list)
    archive: Path | None = None
    zipped: FeedbackZip = field(default_factory=lambda: FeedbackZip({}))

    def lines(self, show: Callable[[Path], str] = str) -> list[str]:
        name, where = self.assignment, show(self.folder)
        lists = {
            "With answers not marked yet": self.unmarked,
            f"Told that their points are not final, until `course late {name}` decides": self.held,
            "Set aside, and given only a note that says so": self.set_aside,
            f"No page until `course grade {name}` has graded their latest work": self.ungraded,
            "One file for the whole group, with no member's penalty or slip days. It reaches "
            "them all if the platform has this as a group assignment": self.zipped.groups,
            "Not in the zip, as the download has no file of theirs that feedback can answer. "
            f"Send them their pages from {where}/": self.zipped.left_out,
            "The hub cannot reach these, as no notebook of theirs came through it. Send them "
            "their pages, or have members of a group submit the assignment untouched, then "
            "collect and run this again": self.not_on_hub,
        }
        steps = [f"`nbgrader release_feedback {name}`."] * self.on_hub
        if self.archive:
            uploads = [UPLOADS.get(each, "upload {zip}.") for each in sorted(self.zipped.platforms)]
            uploads = uploads or ["send each student their folder from {zip}."]
            steps += [each.format(zip=show(self.archive), assignment=name) for each in uploads]
        if self.pages and not steps:
            steps = [f"send each student their page from {where}/."]
        return [
            f"Wrote {count(self.pages, 'page')} under {where}/.",
            *filter(None, [self.note]),
            *(f"{heading}: {listed(each, len(each))}" for heading, each in lists.items() if each),
            *(f"Next: {step}" for step in steps),
        ]


def write_feedback(course: Course, assignment: str, students: list[str] | None = None) -> Written:
    """With `students`, only their pages are written. The zip is always the whole class's."""
    standings, note = diagnosed(course, assignment)
    masters: list[Master] = [
        ordinary_master(course, assignment, p) for p in course.masters(assignment)
    ]
    folders = {s: course.path("submitted", assignment, s) for s in standings.students}
    origins = {s: _own_origin(each, folders[s]) for s, each in standings.students.items()}
    addresses = {student: hub_address(folder) for student, folder in folders.items()}
    on_hub = {student for student, each in addresses.items() if each and each.notebooks}
    zipping = any(origin.platform for origin in origins.values())
    result = Written(
        assignment,
        course.root / course.directory.feedback_directory,
        note,
        on_hub=any(addresses.values()),
        zipped=FeedbackZip(origins),
    )
    wanted, paged = set(students or standings.students), []
    for student, standing in standings.students.items():
        if not (standing.has_scores or standing.status == "set-aside"):
            # A page on an earlier attempt would mislead.
            shutil.rmtree(course.path("feedback", assignment, student), ignore_errors=True)
            result.ungraded += [student] * (student in wanted and standing.status == "ungraded")
        elif student in wanted or zipping:
            paged.append(student)

    def write(student: str) -> dict[str, bytes] | None:
        """The result is their part of the zip, if it is for them."""
        feedback = feedback_for(course, standings, standings.students[student], masters)
        if student in wanted:
            _write(course.path("feedback", assignment, student), feedback, addresses[student])
        is_zipped = zipping and (origins[student].platform or student not in on_hub)
        return result.zipped.files_for(feedback) if is_zipped else None

    for student, found in zip(paged, side_by_side(write, paged), strict=True):
        standing = standings.students[student]
        if found is not None:
            result.zipped.add(standing, found)
        if student in wanted:
            result.pages += len(masters) * standing.has_scores
            result.unmarked += [student] * (standing.status == "unmarked")
            result.held += [student] * (standing.has_scores and bool(standing.held))
            result.set_aside += [student] * (not standing.has_scores)
            result.not_on_hub += [student] * (result.on_hub and not (student in on_hub or zipping))
    archive = result.folder / f"{assignment}.zip"
    archive.unlink(missing_ok=True)
    if result.zipped.entries:
        files.write_zip(archive, result.zipped.entries.items())
        result.archive = archive
    return result


def _own_origin(standing: Standing, folder: Path) -> Origin:
    """A member's standing has the holder's."""
    return Origin.read(folder) if standing.group else standing.origin


def _write(folder: Path, feedback: Feedback, address: HubAddress | None) -> None:
    pages = {f"{name}.html": feedback.html([name]) for name in feedback.parts}
    # The hub asks by the names that the student gave their notebooks.
    if others := [n for n in (address.notebooks if address else []) if n not in feedback.parts]:
        pages |= dict.fromkeys((f"{name}.html" for name in others), feedback.html())
    # `nbgrader release_feedback` needs both files, even for work that came another way.
    # It names the released page after the secret, so a stand-in must not be guessable.
    time = feedback.standing.handed_in
    extras = {
        "timestamp.txt": stamped(time).encode() if time else b"",
        SECRET: address.secret if address else secrets.token_hex().encode(),
    }
    files.write_folder(folder, pages | extras)
    for path in (folder / name for name in pages if address):
        path.chmod(path.stat().st_mode | 0o044)  # The copy that the student must read keeps this.
