"""Feedback through the exchange, to students who have only stock nbgrader."""

import json
import os
import shutil
from pathlib import Path

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default
from traitlets.config import Config

from course_utils.gradebook.groups import save_groups
from course_utils.term.feedback import write_feedback
from tests.term.returning import START, small_class, words

SCRATCH = json.dumps({"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


class Hub:
    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch, self.room = folder, monkeypatch, small_class(folder)
        (folder / "exchange").mkdir()
        self.room.configure(f"c.Exchange.root = {str(folder / 'exchange')!r}")
        self.instructor("release_assignment")

    def instructor(self, action):
        course = self.room.course
        done = getattr(NbGraderAPI(course.directory, config=course.config), action)(START)
        assert done["success"], done
        return done.get("log", "")

    def student(self, name, action, **options):
        (self.folder / name).mkdir(exist_ok=True)
        self.monkeypatch.setattr("nbgrader.exchange.default.submit.get_username", lambda: name)
        places = {"root": "exchange", "cache": f"{name}/.cache", "assignment_dir": name}
        config = Config({"Exchange": {k: str(self.folder / v) for k, v in places.items()}})
        directory = CourseDirectory(course_id="machine-learning", assignment_id=START)
        return action(directory, Authenticator(), config=config, **options).start()

    def submit(self, name, files):
        """The fetched folder, with these files written, or deleted if None."""
        shutil.rmtree(self.folder / name / START, ignore_errors=True)
        self.student(name, default.ExchangeFetchAssignment)
        for file, text in files.items():
            path = self.folder / name / START / file
            path.parent.mkdir(exist_ok=True)
            path.unlink() if text is None else path.write_text(text)
        self.student(name, default.ExchangeSubmit)

    def give_back(self):
        self.instructor("collect")
        self.room.grade()
        said = write_feedback(self.room.course, START).lines()
        self.instructor("release_feedback")
        return "\n".join(said)

    def fetched(self, name):
        """The pages behind the Assignment List's link."""
        self.student(name, default.ExchangeFetchFeedback)
        assert all(p.stat().st_mode & 0o004 for p in self.folder.glob(f"{name}/*/feedback/*/*"))
        (listed,) = self.student(name, default.ExchangeList, cached=True)
        link = listed["submissions"][-1]["local_feedback_path"]
        assert link, "the Assignment List has no link"
        return {path.stem: words(path.read_text()) for path in Path(link).iterdir()}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    usual = os.umask(0o077)  # An instructor's, who keeps their files private.
    yield Hub(tmp_path, monkeypatch)
    os.umask(usual)


def test_feedback_arrives_whatever_the_notebooks_are_called(hub):
    solved = json.dumps(hub.room.solved())
    hub.room.configure('c.CourseGrader.limits = {"*": {"file_mb": 1}}')
    work = {
        "ada": {"start.ipynb": None, "my work (1).v2.ipynb": solved},
        "bob": {"start.ipynb": solved, "Untitled.ipynb": SCRATCH},
        "cy": {"start.ipynb": solved[:500]},
        "dee": {"start.ipynb": solved, "big.csv": "0" * 2**21},
        "eve": {"start.ipynb": None, "inner/start.ipynb": solved},
        "fay": {"start.ipynb": solved},
    }
    for student, files in work.items():
        hub.submit(student, files)
    next(hub.folder.glob("exchange/*/inbound/fay+*/submission_secret.txt")).write_bytes(b"\xff")
    assert "run this again: eve, fay\nNext: `nbgrader release_feedback" in hub.give_back()
    total = f"{hub.room.standing('ada').earned:g} of"
    assert f"for Ada Okoye {total}" in hub.fetched("ada")["my work (1).v2"]
    assert [f"for Bob Lindqvist {total}" in p for p in hub.fetched("bob").values()] == [True, True]
    assert "The reason: start.ipynb cannot be read" in hub.fetched("cy")["start"]
    assert "The reason: big.csv is over the limit of 1 MB" in hub.fetched("dee")["start"]


def test_a_member_with_no_work_gets_feedback_by_submitting_the_blank(hub):
    solved = {"start.ipynb": json.dumps(hub.room.solved())}
    save_groups(hub.room.course, START, dict.fromkeys(["ada", "bob", "cy"], "Owls"))
    hub.submit("ada", solved)
    hub.submit("cy", solved)
    assert "run this again: bob\n" in hub.give_back()
    earned = hub.room.standing("ada").earned
    hub.submit("bob", {})  # It is the group's latest, and so would count if it were work.
    hub.submit("dee", {})
    assert "cannot reach" not in hub.give_back()
    for student, name in [("ada", "Ada Okoye"), ("bob", "Bob Lindqvist"), ("cy", "Cy <i>Tran</i>")]:
        assert f"for {name}, in the group Owls {earned:g} of" in hub.fetched(student)["start"]
    assert earned and "for Dee Marsh 0 of" in hub.fetched("dee")["start"]
