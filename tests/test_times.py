"""A time is read rightly, or refused with the reason."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from course_utils.errors import CourseError
from course_utils.times import days_after, read_time

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-15 23:30",
        "2027-01-15 11:30 PM",
        "  2027-01-15\t23:30:00 EST\n",
        "Friday, 15 January 2027, 11:30 PM",
        "1/15/2027 23:30",
        "15.01.2027 23:30",
        "2027-01-16 05:30:00 +0100",
        "2027-01-16 05:30:00.000000000 +01:00",
        "2027-01-16 05:30 UTC+1",
        "2027-01-15 20:30 GMT-8",
        "2027-01-16T04:30:00Z",
        "2027-01-16 04:30:00.000000 UTC",
        "2027-01-16 13:30:00 Asia/Tokyo",
        "2027-01-16 01:30 America/Argentina/Buenos_Aires",
    ],
)
def test_one_moment_however_it_is_written(text):
    assert read_time(text, NEW_YORK) == datetime(2027, 1, 16, 4, 30)


@pytest.mark.parametrize(
    ("text", "zone", "why"),
    [
        ("2027-01-15 23:30", None, "names no time zone"),
        ("2027-01-15 23:30 PST", NEW_YORK, "could mean several"),
        ("2027-01-15 23:30 CST", None, "could mean several"),
        ("2027-07-15 23:30 EST", NEW_YORK, "on that day"),
        ("11:30 PM", NEW_YORK, "lacks a full date"),
        ("2027-01-15", NEW_YORK, "time of day"),
        ("Jan 15 23:30", NEW_YORK, "lacks a full date"),
        ("01/02/2027 23:30", NEW_YORK, "day or its month first"),
        ("2027-01-15 23:30 Mars/Base", NEW_YORK, "no time zone 'Mars/Base'"),
        ("2027-01-15 23:30 +9900", NEW_YORK, "not a time"),
        ("Freitag, 15. Januar 2027, 23:30", NEW_YORK, "in English"),
    ],
)
def test_nothing_is_guessed(text, zone, why):
    with pytest.raises(CourseError, match=why):
        read_time(text, zone)


def test_two_more_days_end_at_the_same_time_on_the_clock():
    due = read_time("2027-03-13 23:59", NEW_YORK)  # The clocks go forward the next night.
    assert days_after(due, 2, NEW_YORK) == read_time("2027-03-15 23:59", NEW_YORK)
