"""Whatever happened to the file, a student gets the points that their answers earn."""

import json
import os
import random

import nbformat
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from course_utils.grading.plan import Submission
from course_utils.grading.submission import grade_submission
from course_utils.sandbox.confine import unavailable
from course_utils.sandbox.server import Server
from course_utils.term.planning import make_plan
from tests.damage import HARMLESS, SAVERS
from tests.support import DOORS, REGRESSION, ROOT, Classroom, code, sampled, slow

pytestmark = pytest.mark.xdist_group("damage")
NAMES = [
    "regression (1).ipynb",
    "week 3/regression.ipynb",
    "[final] régression.ipynb",
    "regression.ipynb.txt",
]
SET_ASIDE = {
    "truncated": "cut short",
    "pdf": "only regression.pdf",
    "renamed pdf": "a PDF",
    "empty": "it is empty",
    "other assignment": "not this assignment's notebook",
    "two versions": "more than one version",
    "link": "links are not followed",
    "too large": "limit of 80 MB",
    "too deep": "not a notebook",
    "too many cells": "limit of 5,000 cells",
    "truncated beside a blank copy": "cut short",
}


@pytest.fixture(scope="module", params=sampled(DOORS, "course grade"))
def graded(request, tmp_path_factory):
    """A class in which everyone gave the same answers, and something different went wrong."""
    room = Classroom.create(tmp_path_factory.mktemp("damage") / "course", REGRESSION)
    room.configure('c.CourseGrader.limits = {"*": {"file_mb": 80}}')
    clean = room.submit("clean", room.mixed())
    for name, damage in HARMLESS.items():
        notebook = room.mixed()
        damage(notebook, random.Random(name))
        room.submit(name, notebook)
    for name, save in SAVERS.items():
        room.submit(name, save(room.mixed()))
    for number, name in enumerate(NAMES):
        room.submit(f"name [{number}] é", room.mixed(), name)
    heavy = room.mixed()
    heavy["cells"].append(
        code("")
        | {"outputs": [{"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}]}
    )
    room.submit("50 MB of outputs", heavy)
    room.submit("litter", room.mixed(), "regression.ipynb/regression.ipynb")
    room.submit("litter", b"", "regression.ipynb/notes.txt")
    for name in (".ipynb_checkpoints/regression-checkpoint.ipynb", "__MACOSX/._regression.ipynb"):
        room.submit("litter", room.solved(), name)
    room.submit("litter", room.blank(), "original.ipynb")
    room.submit("litter", b"raise SystemExit", "coursekit/__init__.py")

    room.submit("truncated", clean.read_bytes()[:5000])
    room.submit("pdf", b"%PDF-1.7", "regression.pdf")
    room.submit("renamed pdf", b"%PDF-1.7")
    room.submit("empty", b"").unlink()
    room.submit(
        "other assignment", (ROOT / "solutions/01-probability/probability.ipynb").read_bytes()
    )
    room.submit("two versions", room.solved())
    room.submit("two versions", room.mixed(), "regression (1).ipynb")
    link = room.submit("link", b"")
    link.unlink()
    link.symlink_to(room.root / "solutions" / REGRESSION / "regression.ipynb")
    os.truncate(room.submit("too large", b""), 10 * 2**30)
    room.submit("too deep", b"[" * 10**6)
    room.submit("too many cells", room.solved() | {"cells": [code("")] * 6000})
    room.submit("truncated beside a blank copy", clean.read_bytes()[:5000], "mine.ipynb")
    room.submit("truncated beside a blank copy", room.blank())

    said = room.run(
        *request.param.split(), REGRESSION, status=3 if "course" in request.param else 1
    )
    return room, room.scores(), said


@pytest.mark.parametrize(
    "student",
    [
        *HARMLESS,
        *SAVERS,
        *(f"name [{n}] é" for n in range(len(NAMES))),
        "50 MB of outputs",
        "litter",
    ],
)
def test_it_earns_what_the_clean_notebook_earns(graded, student):
    room, scores, _ = graded
    assert scores[student] == scores["clean"] != room.full_marks()
    written = room.root / "autograded" / student / REGRESSION / "regression.ipynb"
    nbformat.validate(json.loads(written.read_bytes()))
    assert "My written answer." in written.read_text()


@pytest.mark.parametrize("student", SET_ASIDE)
def test_what_cannot_be_graded_is_set_aside_with_its_reason(graded, student):
    _, scores, said = graded
    assert student not in scores
    assert SET_ASIDE[student] in next(
        line for line in said.splitlines() if f"  {student}: " in line
    )


def test_the_instructor_sees_the_counts_and_the_repairs(graded):
    _, scores, said = graded
    assert f"{len(scores)} graded (" in said and f"{len(SET_ASIDE)} set aside." in said
    assert "tests deleted: put back missing cells" in said
    assert "found the notebook as regression (1).ipynb" in said
    assert "  clean:" not in said


@pytest.mark.parametrize("assignment", [REGRESSION, *slow("01-probability", "10-decision-trees")])
def test_any_combination_of_harmless_damage_leaves_the_points_unchanged(assignment, tmp_path):
    room = Classroom.create(tmp_path / "course", assignment)
    plan = make_plan(room.course, assignment, confined=not unavailable())
    with Server() as server:
        server.prepare(plan.setting)

        def points(name, data):
            result = grade_submission(plan, server, Submission("someone", {name: data}))
            assert not result.set_aside
            return result.notebooks[room.master.stem].scores

        expected = points(room.master.name, json.dumps(room.mixed()).encode())

        @settings(
            max_examples=40,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],  # Shrinking would take minutes.
            suppress_health_check=list(HealthCheck),
        )
        @given(
            st.sets(st.sampled_from(list(HARMLESS)), min_size=2),
            st.sampled_from(list(SAVERS)),
            st.sampled_from(NAMES),
            st.integers(0, 10**6),
        )
        def holds(kinds, saver, name, seed):
            notebook, rng = room.mixed(), random.Random(seed)
            for kind in filter(kinds.__contains__, HARMLESS):
                HARMLESS[kind](notebook, rng)
            assert points(name, SAVERS[saver](notebook)) == expected

        holds()
