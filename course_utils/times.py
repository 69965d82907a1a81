"""Times as people and platforms write them. The gradebook holds them in UTC, with no zone."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from course_utils.errors import CourseError

ZONE_NAME = re.compile(r"\b[A-Za-z]+(/[A-Za-z][\w+-]*){1,2}$")
NUMBERS_FIRST = re.compile(r"(?<![\d:./-])(\d\d?)[./-](\d\d?)[./-]\d{2,4}\b")
EXAMPLE = '"2027-01-15 23:59"'


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CourseError(
            f"There is no time zone {name!r}. Try one like America/Chicago."
        ) from None


def read_time(text: str, zone: ZoneInfo | None) -> datetime:
    """The moment, in UTC. `zone` is for a time that names none. Nothing is guessed."""
    words = " ".join(text.split())[:200]
    if named := ZONE_NAME.search(words):
        words, zone = words[: named.start()], zone_named(named[0])
    # dateutil reads "UTC+1" as an hour behind, as POSIX does and nobody else.
    words = re.sub(r"\b(UTC|GMT) ?(?=[+-]\d)", "", words)
    if (date := NUMBERS_FIRST.search(words)) and int(date[1]) != int(date[2]) <= 12 >= int(date[1]):
        raise CourseError(
            f"{text!r} could have its day or its month first. Write it like {EXAMPLE}."
        )
    said: list[str] = []

    def zone_of(name: str | None, offset: int | None) -> tzinfo | None:
        said.extend([name] if name and offset is None else [])
        return None if offset is None else timezone(timedelta(seconds=offset))

    try:
        # What the text leaves out comes from the default, so two defaults show it.
        time, other = (
            parser.parse(words, default=default, tzinfos=zone_of)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
        )
    except (ValueError, OverflowError):
        raise CourseError(f"{text!r} is not a time in English. Write it like {EXAMPLE}.") from None
    if time != other:
        raise CourseError(f"{text!r} lacks a full date or a time of day. Write it like {EXAMPLE}.")
    if time.tzinfo is None:
        time = _in_zone(time, zone, said[0] if said else "", text)
    return time.astimezone(UTC).replace(tzinfo=None)


def _in_zone(time: datetime, zone: ZoneInfo | None, abbreviation: str, text: str) -> datetime:
    if zone is None and not abbreviation:
        raise CourseError(
            f"{text!r} names no time zone. Set the course's, as in "
            'c.CourseGrader.timezone = "Europe/Berlin", or write one after the time.'
        )
    # Several zones share an abbreviation, so it is known only if it is the course's at that time.
    for local in [time.replace(tzinfo=zone, fold=fold) for fold in (0, 1)] if zone else []:
        if abbreviation in ("", local.tzname()):
            return local
    raise CourseError(
        f"{text!r} is in {abbreviation}, which is not the course's time zone on that day and could "
        "mean several. Write an offset such as -0800, or a name such as America/Los_Angeles."
    )


def on_the_clock(time: datetime, zone: ZoneInfo | None) -> datetime:
    """What the course's clocks showed. Days are counted on these, so 23:59 stays 23:59."""
    return time.replace(tzinfo=UTC).astimezone(zone).replace(tzinfo=None) if zone else time


def days_after(time: datetime, days: float, zone: ZoneInfo | None) -> datetime:
    if not days:
        return time
    later = on_the_clock(time, zone) + timedelta(days=days)
    return later.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None) if zone else later


def shown(time: datetime, zone: ZoneInfo | None) -> str:
    return time.replace(tzinfo=UTC).astimezone(zone or UTC).strftime("%a %Y-%m-%d %H:%M %Z")


def stamped(time: datetime) -> str:
    """As nbgrader writes `timestamp.txt`."""
    return time.strftime("%Y-%m-%d %H:%M:%S UTC")
