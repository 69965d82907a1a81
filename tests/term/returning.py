"""A small class whose work goes back to it, for the tests of feedback and the report."""

import html
import json
import re
import zipfile
from datetime import datetime

from course_utils.gradebook.decisions import set_due
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.people import Person, save_people
from tests.support import Classroom

START = "00-start"
NAMES = {"ada": "Ada Okoye", "bob": "Bob Lindqvist", "cy": "Cy <i>Tran</i>", "dee": "Dee Marsh"}
# Two days and an hour after the deadline.
DUE, LATE = datetime(2027, 1, 15, 12), b"2027-01-17 13:00:00 UTC"


def small_class(folder, *settings):
    room = Classroom.create(folder / "course", START)
    room.configure(*(f"c.CourseGrader.{each}" for each in settings))
    save_people(room.course, [Person(s, name, on_roster=True) for s, name in NAMES.items()])
    set_due(room.course, START, DUE)
    return room


def came_from(room, student, platform, reply_to="", **more):
    origin = Origin(platform, student, reply_to=reply_to, **more)
    origin.write(room.course.path("submitted", room.assignment, student))


def words(page):
    """What a reader sees of a page, or of a notebook that holds one."""
    page = page.decode() if isinstance(page, bytes) else page
    if page.startswith("{"):
        (page,) = (cell["source"] for cell in json.loads(page)["cells"])
    return " ".join(html.unescape(re.sub(r"(?s)<head>.*</head>|<[^>]*>", "", page)).split())


def page_of(room, student):
    folder = room.course.path("feedback", room.assignment, student)
    return words((folder / f"{room.master.stem}.html").read_text())


def unzipped(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
