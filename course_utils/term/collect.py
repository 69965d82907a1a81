"""`course collect`: a platform's download into `submitted/`. No earlier work is ever deleted."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser
from nbgrader.utils import parse_utc

from course_utils import files
from course_utils.authoring.build import support_files
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.made_up import refuse_a_mixed_class
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.people import Person, read_people, save_people
from course_utils.grading.intake import BOOKKEEPING, fingerprint_of
from course_utils.limits import MAX_FILES, MAX_PATH_BYTES, MB, Limits
from course_utils.term.downloads import DAMAGED, opened, unpacked
from course_utils.term.platforms import Claim, sort_out
from course_utils.term.rosters import Participant, moodle_participants
from coursekit.checks.sheet import SUFFIX

FOLDER_NAME = re.compile(r"(?!\.)[^/\\*?\[\]]{1,100}")


@dataclass
class Collected:
    platform: str
    outcomes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    late: list[str] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)


def collect(
    course: Course,
    assignment: str,
    source: Path,
    platform: str = "",
    roster: Path | None = None,
    zone: str = "",
) -> Collected:
    refuse_a_mixed_class(course, adding_real=True)
    support = support_files(course, course.path("source", assignment))
    expected = [path.name for path in course.masters(assignment)]
    expected += [name for name in support if not name.endswith(SUFFIX)]
    limits = course.settings.limits_for(assignment)
    with opened(source) as entries:
        download = sort_out(entries, expected, assignment, platform)
        result = Collected(download.platform, unplaced=download.unplaced)
        people = moodle_participants(roster) if roster and download.platform == "moodle" else {}
        attempts = defaultdict(list)
        for claim in download.claims:
            attempts[claim.id, claim.attempt].append(claim)
        # Every time is read before anything is written, so that a bad one changes nothing.
        times = {
            key: _utc(people.get(key[0], Participant()).time or c[0].time, zone)
            for key, c in attempts.items()
        }
        known = _known_students(course, assignment, download.platform)
        names, outcomes = dict[str, str](), dict[str, str]()
        for key in sorted(attempts, key=times.__getitem__):
            claims = sorted(attempts[key], key=lambda claim: claim.order)
            last = claims[-1]
            default = f"participant-{last.id}" if download.platform == "moodle" else last.id
            student = known.get(last.id) or people.get(last.id, Participant()).email or default
            if not (FOLDER_NAME.fullmatch(student) and student.isprintable()):
                result.unplaced[last.entry.name] = "that id cannot be a folder's name"
                continue
            contents = _contents(claims, limits, result.unplaced, download.platform == "plain")
            origin = Origin(
                download.platform,
                last.id,
                last.name,
                last.late,
                last.reply_to,
                last.order,
                times[key],
                fingerprint_of(contents),
            )
            outcome = _place(course.path("submitted", assignment, student), contents, origin)
            outcomes[student] = "new" if outcomes.get(student) == "new" else outcome
            names[student] = last.name
            if last.late:
                result.late.append(student)
    for student, outcome in outcomes.items():
        result.outcomes[outcome].append(student)
    save_people(course, [Person(s, n) for s, n in names.items() if s not in read_people(course)])
    return result


def _known_students(course: Course, assignment: str, platform: str) -> dict[str, str]:
    """Whoever was collected before keeps their folder, with or without a roster."""
    students = course.students("submitted", assignment)
    origins = {s: Origin.read(course.path("submitted", assignment, s)) for s in students}
    return {origin.id: s for s, origin in origins.items() if origin.platform == platform}


def _utc(text: str, zone: str) -> str:
    if not text:
        return ""
    try:
        time = parser.parse(text)
    except (ValueError, OverflowError):
        raise CourseError(
            f"{text!r} is not a time that can be read. Download the file in English."
        ) from None
    if time.tzinfo is None:
        if not zone:
            raise CourseError(
                f"The platform gives times such as {text!r} with no time zone. "
                "Name the one that it shows you, as in --timezone Europe/Berlin."
            )
        try:
            time = time.replace(tzinfo=ZoneInfo(zone))
        except (ZoneInfoNotFoundError, ValueError):
            raise CourseError(
                f"There is no time zone {zone!r}. Try one like America/Chicago."
            ) from None
    return time.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def _contents(
    claims: list[Claim], limits: Limits, unplaced: dict[str, str], trusted: bool
) -> dict[str, bytes]:
    """An attempt's files, with its zips opened one level deep."""
    contents: dict[str, bytes] = {}
    waiting = [(claim.file, claim.entry, claim.entry.name, True) for claim in claims]
    total = 0
    for name, entry, label, outer in waiting:
        total += entry.size
        clash = any(
            name.startswith(other + "/") or other.startswith(name + "/") for other in contents
        )
        if entry.problem or clash or _is_too_long(name):
            unplaced[label] = entry.problem or "its name cannot be used"
        elif entry.size > limits.file_mb * MB:
            unplaced[label], total = (
                f"it is over the limit of {limits.file_mb:g} MB",
                total - entry.size,
            )
        elif total > limits.disk_mb * MB or len(waiting) > MAX_FILES:
            unplaced[label] = (
                f"the submission is over the limit of {limits.disk_mb:g} MB or {MAX_FILES:,} files"
            )
            break
        # A student's own timestamp.txt must not say when they handed in.
        elif name.rpartition("/")[2] not in BOOKKEEPING or (trusted and outer):
            try:
                contents[name] = entry.read()
                if outer and name.lower().endswith(".zip"):
                    waiting += [
                        (e.name, e, f"{label}/{e.name}", False) for e in unpacked(contents[name])
                    ]
                    del contents[name]
            except DAMAGED as error:
                unplaced[label] = f"it is damaged ({error})"
    return contents


def _is_too_long(name: str) -> bool:
    path = name.encode(errors="replace")
    return len(path) > MAX_PATH_BYTES or max(map(len, path.split(b"/"))) > 240


def _place(folder: Path, contents: dict[str, bytes], origin: Origin) -> str:
    """Make this attempt the current one, unless a later one is here. The other is kept too."""
    history = folder.with_name(f".{folder.name}.earlier")
    current = Origin.read(folder)
    if origin.time:
        contents = contents | {"timestamp.txt": origin.time.encode()}
    if not folder.exists():
        files.write_folder(folder, contents)
        origin.write(folder)
        return "new"
    same = current.contents == origin.contents
    if same and (origin.time or current.time, origin.order, origin.late) == (
        current.time,
        current.order,
        current.late,
    ):
        return "unchanged"
    seen = any(history.glob(f"*-{origin.contents}"))
    if _is_older(origin, current, folder, seen):
        if not seen and not same:
            files.write_folder(history / f"0-{origin.contents}", contents)
        return "older than the one here"
    number = len(list(history.glob("*"))) + 1
    files.write_folder(folder, contents, keep_old_as=history / f"{number}-{current.contents}")
    origin.write(folder)
    return "resubmitted"


def _is_older(origin: Origin, current: Origin, folder: Path, seen: bool) -> bool:
    stamp = folder / "timestamp.txt"
    then: datetime | None = parse_utc(stamp.read_text().strip() or None) if stamp.exists() else None
    if origin.time and then and parse_utc(origin.time) != then:
        return bool(parse_utc(origin.time) < then)
    if origin.order and current.order:
        return origin.order < current.order
    return seen
