"""A student's attempts: the one that counts is their folder, and the others are kept beside it."""

import contextlib
import itertools
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from course_utils import files
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.history import log
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.schema import open_gradebook
from course_utils.times import read_time
from course_utils.wording import count

STAMP = "timestamp.txt"
OLDER, BESIDE_CHOICE = "older than the one here", "kept beside the attempt that you chose"


@dataclass(frozen=True)
class HandIn:
    folder: Path
    origin: Origin
    time: datetime | None


def attempts(folder: Path, zone: ZoneInfo | None = None) -> list[HandIn]:
    """All of them, earliest first. Choosing one does not change the order."""
    current, origins = Origin.read(folder), {}
    for kept in sorted(_history(folder).glob("[0-9]*-*/")):
        if Origin.path(kept).exists():
            origins[kept] = Origin.read(kept)
        else:  # Only its folder's name and its timestamp tell of it.
            rank, _, contents = kept.name.partition("-")
            origins[kept] = replace(
                current,
                order=0,
                time="",
                contents=contents,
                rank=int(rank) if rank.isdecimal() else 0,
                late_is_assumed=current.late,
            )
    if folder.exists():
        above = 1 + max((origin.rank or 0 for origin in origins.values()), default=0)
        origins[folder] = replace(current, rank=above if current.rank is None else current.rank)
    found = [
        HandIn(path, origin, _time(stamp.read_bytes() if stamp.is_file() else b"", zone))
        for path, origin in origins.items()
        for stamp in [path / STAMP]
    ]
    timed, ordered = all(a.time for a in found), all(a.origin.order for a in found)
    return sorted(
        found,
        key=lambda a: (timed and a.time, ordered and a.origin.order, _rank(a), a.origin.contents),
    )


def place(folder: Path, contents: dict[str, bytes], origin: Origin) -> str:
    """Make this attempt the current one, unless a later or a chosen one is here. All are kept.

    The result is "new", "unchanged", "resubmitted", `OLDER` or `BESIDE_CHOICE`.
    """
    if origin.time:
        contents = contents | {STAMP: origin.time.encode()}
    if not folder.exists():
        files.write_folder(folder, contents)
        origin.write(folder)
        return "new"
    known, time = attempts(folder), _time(contents.get(STAMP, b""), None)
    latest = max(known, key=_rank)
    twin = next((a for a in [latest, *known] if _is_same(origin, time, a)), None)
    if twin is latest and origin.late == latest.origin.late:
        if origin.snapshot > latest.origin.snapshot:
            _record(known)
            replace(latest.origin, snapshot=origin.snapshot).write(latest.folder)
        return "unchanged"
    older, is_chosen = _is_older(origin, time, latest, known), Origin.read(folder).chosen
    if older and twin:
        return OLDER
    _record(known)
    kept = twin.folder if twin else _vacancy(folder, origin)
    origin = replace(
        origin, rank=0 if older else _rank(latest) + 1, chosen=is_chosen and kept == folder
    )
    origin.write(kept)
    if not twin:
        files.write_folder(kept, contents)
    if older or (is_chosen and kept != folder):
        return OLDER if older else BESIDE_CHOICE
    _make_current(folder, kept, origin)
    return "resubmitted"


def choose(course: Course, assignment: str, student: str, number: int | None) -> None:
    """Make the attempt of this number count, whatever comes later. None goes back to the latest."""
    folder = course.path("submitted", assignment, student)
    known = attempts(folder, course.settings.zone)
    if not known or (number is not None and not 1 <= number <= len(known)):
        raise CourseError(
            f"{student} has {count(len(known), 'attempt')} at {assignment}. "
            f"`course attempt {assignment} {student}` lists them."
        )
    wanted = max(known, key=_rank) if number is None else known[number - 1]
    _record(known)
    _make_current(folder, wanted.folder, replace(wanted.origin, chosen=number is not None))
    which = f"attempt {known.index(wanted) + 1} of {len(known)}"
    text = f"{which} chosen to count" if number else f"the latest counts again: {which}"
    with open_gradebook(course) as book, book.engine.begin() as db:
        log(db, assignment, student, text)


def _history(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.earlier")


def _vacancy(folder: Path, origin: Origin) -> Path:
    paths = (_history(folder) / f"{number}-{origin.contents}" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def _rank(attempt: HandIn) -> int:
    return attempt.origin.rank or 0


def _time(stamp: bytes, zone: ZoneInfo | None) -> datetime | None:
    """Grading reports a timestamp that cannot be read."""
    with contextlib.suppress(CourseError):
        return read_time(stamp.decode("utf-8-sig", errors="replace"), zone) if stamp else None
    return None


def _record(known: list[HandIn]) -> None:
    """What `attempts` works out from the folders would come out otherwise once they move."""
    for each in known:
        if Origin.read(each.folder).rank is None:
            each.origin.write(each.folder)


def _make_current(folder: Path, kept: Path, origin: Origin) -> None:
    """Folders are only renamed, each after its origin is written, so a stop loses nothing."""
    if kept != folder and folder.exists():
        current = replace(Origin.read(folder), chosen=False)
        current.write(vacancy := _vacancy(folder, current))
        folder.rename(vacancy)
    origin.write(folder)
    if kept != folder:
        kept.rename(folder)
        Origin.path(kept).unlink()


def _is_same(origin: Origin, time: datetime | None, other: HandIn) -> bool:
    return (
        origin.contents == other.origin.contents
        and (origin.time in ("", other.origin.time) or time == other.time)
        and other.origin.order in (0, origin.order)
    )


def _is_older(origin: Origin, time: datetime | None, latest: HandIn, known: list[HandIn]) -> bool:
    others = [each.origin for each in known if each is not latest]
    if origin.snapshot and origin.snapshot != latest.origin.snapshot:
        # A student may go back to an earlier attempt, so it is the download's age that matters.
        made, latest_made = (o.snapshot.partition(" ")[0] for o in (origin, latest.origin))
        return made < latest_made or any(o.snapshot == origin.snapshot for o in others)
    if time and latest.time and time != latest.time:
        return time < latest.time
    if origin.order and latest.origin.order:
        return origin.order < latest.origin.order
    return any(other.contents == origin.contents for other in others)
