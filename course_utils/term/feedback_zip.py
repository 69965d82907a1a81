"""The zip of feedback, named and packed as the platform that the work came from needs it."""

import io
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from course_utils.gradebook.origin import Origin
from course_utils.gradebook.standing import Standing
from course_utils.grading.intake import NOTEBOOK_NAME
from course_utils.term.feedback_page import Feedback


@dataclass
class FeedbackZip:
    """Canvas and Moodle read whose a file is from its name. Any other zip has a folder each."""

    origins: dict[str, Origin]  # Each student's own, and not their group's.
    entries: dict[str, bytes] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)  # Those that get one file for all.
    platforms: set[str] = field(init=False)  # Those that take the zip as an upload.

    def __post_init__(self) -> None:
        self.platforms = {each.platform for each in self.origins.values() if each.reply_to}

    def files_for(self, feedback: Feedback) -> dict[str, bytes]:
        student, group = feedback.standing.student, feedback.standing.group
        if not self.platforms:
            return _pages(feedback, f"{student}/")
        # Both platforms give a file that is sent to one member of a group to every member.
        members = group.members if group else [student]
        feedback, found = replace(feedback, shared=len(members) > 1), dict[str, bytes]()
        for origin in dict.fromkeys(self.origins[s] for s in members if s in self.origins):
            if origin.reply_to and origin.platform == "canvas":
                found |= _for_canvas(feedback, origin.reply_to)
            elif origin.reply_to:
                found |= _pages(feedback, origin.reply_to)
        return found

    def add(self, standing: Standing, found: dict[str, bytes]) -> None:
        self.entries |= found
        if not found:
            self.left_out.append(standing.student)
        elif self.platforms and standing.group and standing.group.members[1:]:
            self.groups.append(standing.group.name)


def _pages(feedback: Feedback, prefix: str) -> dict[str, bytes]:
    return {f"{prefix}feedback-{name}.html": feedback.html([name]) for name in feedback.parts}


def _for_canvas(feedback: Feedback, reply_to: str) -> dict[str, bytes]:
    """Canvas gives the file the name of the student's own, so it must be of the same type.

    `reply_to` is a whole name that ends as that file's does. Format 1 stored only the ids that
    begin such a name, and the file is then taken to be a notebook.
    """
    name = reply_to + "feedback.ipynb" if reply_to.endswith("_") else reply_to
    suffix = PurePosixPath(name).suffix.lower()
    if NOTEBOOK_NAME.search(name):
        return {name: feedback.notebook()}
    if suffix == ".zip":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("feedback.html", feedback.html())
        return {name: packed.getvalue()}
    return {name: feedback.html()} if suffix in (".html", ".htm") else {}
