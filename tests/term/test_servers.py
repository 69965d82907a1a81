"""Grading on a Dask cluster and into PostgreSQL, each started here on this machine."""

import os
import shutil
import signal

import pytest

from course_utils.gradebook.standings import read_standings
from course_utils.sandbox.server import Server
from course_utils.term.grade import Request, grade
from course_utils.term.simulate import simulate
from tests.support import REGRESSION, Classroom

pytestmark = pytest.mark.full


@pytest.fixture
def expected(room, tmp_path):
    simulate(room.course, REGRESSION, 40)
    local = Classroom(shutil.copytree(room.root, tmp_path / "local"), REGRESSION)
    local.grade()
    return local.scores()


def test_a_cluster_gives_the_same_points_and_survives_losing_a_worker(room, expected, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        victim, hidden = cluster.workers[0].pid, tmp_path / "out of reach"

        def lose_a_worker(done, total):
            if done == 10:
                os.kill(victim, signal.SIGKILL)
                # Its replacement must manage without the course's files, as on another machine.
                (room.root / "autograder").rename(hidden)

        with Server() as server:
            request = Request(REGRESSION, scheduler=cluster.scheduler_address)
            summary = grade(room.course, request, server, lose_a_worker)
        assert len(summary.graded) == 40 and room.scores() == expected
        hidden.rename(room.root / "autograder")
        room.run("course", "grade", REGRESSION, "--force", "--scheduler", cluster.scheduler_address)
        assert room.scores() == expected


def test_the_gradebook_can_be_postgresql(room, expected, postgres):
    (room.root / "gradebook.db").unlink()  # Making up the class began one.
    room.configure(f"c.CourseDirectory.db_url = {postgres!r}")
    room.run("course", "grade", REGRESSION)
    assert room.scores() == expected and not (room.root / "gradebook.db").exists()
    room.mark("student-001", "choosing-hyperparameters", 2, "Fine.")
    assert "40 graded" in room.run("course", "grade", REGRESSION, "--force")
    standing = read_standings(room.course, REGRESSION).students["student-001"]
    assert standing.points == 2 + sum(filter(None, expected["student-001"].values()))
