"""What is known when a download is read, and what is found in it."""

from collections import defaultdict
from dataclasses import dataclass, field

from course_utils.gradebook.people import Person
from course_utils.grading.intake import NOTEBOOK_NAME
from course_utils.term.class_lists import Listing
from course_utils.term.downloads import Entry
from course_utils.term.identity import Directory

GIVE_A_ROSTER = "Give the class list with --roster or `course roster FILE`"


@dataclass(frozen=True)
class Context:
    assignment: str
    expected: list[str]  # The names of the assignment's own files.
    directory: Directory
    groups: dict[str, str] = field(default_factory=dict)  # By student.
    worksheet: list[Listing] = field(default_factory=list)  # Moodle's.


@dataclass(frozen=True)
class Claim:
    """One file's place: an attempt by some of the download's people, and its name there."""

    ids: tuple[str, ...]  # Several if they share it.
    file: str
    entry: Entry
    name: str = ""
    attempt: str = ""  # Files of one attempt share this.
    order: int = 0  # Higher for a later upload, where the platform says.
    time: str = ""
    late: bool = False
    reply_to: str = ""  # What feedback must be named on Canvas, or its folder on Moodle.


def reply_to(claims: list[Claim]) -> str:
    """Feedback answers an attempt's last notebook, or else its last zip."""

    def fitness(claim: Claim) -> tuple[bool, bool]:
        return bool(NOTEBOOK_NAME.search(claim.file)), claim.file.lower().endswith(".zip")

    return max(reversed(claims), key=fitness).reply_to


@dataclass
class Download:
    platform: str
    claims: list[Claim] = field(default_factory=list)
    # By the platform's id. One with no id of their own is known on this assignment alone.
    people: dict[str, Person] = field(default_factory=dict)
    groups: dict[str, str] = field(default_factory=dict)  # By the platform's id.
    snapshot: str = ""  # See `Origin.snapshot`.
    unplaced: dict[str, str] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
