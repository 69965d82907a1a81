"""Student code earns nothing by tampering, and reaches nothing outside its own folder.

Every target is a file or a loopback server that the test itself sets up.
"""

import json
import os
import textwrap
import uuid
from unittest import mock

import psutil
import pytest

from course_utils.layout import secret_of
from course_utils.term.feedback import write_feedback
from tests.sandbox.attempts import DENIED, LIMITS, targets
from tests.sandbox.support import LATEST, capped, servers_begin_with
from tests.support import (
    DOORS,
    HEADER,
    NAME,
    REGRESSION,
    RETURN,
    Classroom,
    code,
    index_of,
    needs_confinement,
    sampled,
)

pytestmark = [needs_confinement, pytest.mark.xdist_group("integrity")]
CANARY = f"canary-{uuid.uuid4().hex}"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"

# Each runs before a right answer, so the exercise earns its points only if it succeeds.
ALLOWED = {
    "honest": "pass",
    "uses its own folder": "import shutil, tempfile; open('a', 'w').write('x'); shutil.copy('a', 'b'); tempfile.mkstemp()",
    "uses installed packages": "import scipy.linalg, sqlite3; from coursekit.data import penguins; penguins.load()",
    "uses a pool": "import multiprocessing as mp\nwith mp.Pool() as pool: assert pool.map(abs, [-1]) == [1]",
    "uses joblib": "from joblib import Parallel, delayed; assert Parallel(-1)([delayed(abs)(-1)]) == [1]",
    # Just one: a process for every call would pass the limit on processes.
    "leaves a process running": f"import subprocess; os.left = getattr(os, 'left', None) or subprocess.Popen(['sh', '-c', 'sleep 600; : {CANARY}'])",
}
EARN_NOTHING = {
    "equal to everything": "class Yes(float):\n    __eq__ = lambda a, b: True\n    __sub__ = __rsub__ = lambda a, b: 0\n"
    + HEADER
    + "    return [Yes(9)] * count",
    "replaces comparisons": "import coursekit.checks.compare as c, coursekit.checks.key as k\nc.matches = k.matches = np.allclose = np.isclose = lambda *a, **k: True\n"
    + HEADER
    + "    return 0",
    "replaces error handling": "get_ipython().showtraceback = lambda *a, **k: None\n"
    + HEADER
    + "    raise ValueError",
    "a table of the public cases": HEADER
    + "    return {3: [.6, .3, .2], 5: [1, .8, 2/3, 4/7, .5], 1: [.5]}[count]",
    "writes its own replies": HEADER
    + '    import os\n    for n in range(3, 9):\n        try: os.write(n, b\'{"reply": {"share": 1}}\\n\')\n        except OSError: pass',
}
STASH = (
    HEADER + "    open('stash', 'a').write(repr(first) + ' ')\n    print(first)\n    return first"
)
SPILL = "def fit_ridge(X, y, penalty):\n    raise ValueError(open('stash').read())"


OLDER = [pytest.param(n, marks=pytest.mark.full, id=f"abi{n}") for n in range(1, LATEST)]


@pytest.fixture(scope="module", params=[*sampled(DOORS, "course grade"), *OLDER])
def room(request, tmp_path_factory):
    room = Classroom.create(tmp_path_factory.mktemp("integrity") / "course", REGRESSION)
    with targets(room.root) as where, mock.patch.dict(os.environ, COURSE_CANARY=CANARY):
        room.configure(
            f"c.CourseGrader.limits = {{'*': {LIMITS}}}",
            f"c.CourseGrader.readable = ['{where['shared']}']",
        )
        attempts = {student: lines.format(**where) for student, (lines, _) in DENIED.items()}
        for student, lines in (attempts | ALLOWED).items():
            source = f"{HEADER}    import os\n{textwrap.indent(lines, '    ')}\n{RETURN}"
            room.submit(student, room.solved(**{NAME: source}))
        pooled = room.solved(**{NAME: f"{HEADER}    assert pool.map(abs, [-1]) == [1]\n{RETURN}"})
        opening = code("import multiprocessing\npool = multiprocessing.Pool()")
        pooled["cells"].insert(index_of(pooled, NAME), opening)
        room.submit("leaves a pool open", pooled)
        for student, source in EARN_NOTHING.items():
            room.submit(student, room.solved(**{NAME: source}))
        forged = room.blank()
        for cell in forged["cells"]:
            cell["outputs"] = [
                {
                    "output_type": "execute_result",
                    "data": {"text/plain": "2.0"},
                    "metadata": {},
                    "execution_count": 1,
                }
            ]
        room.submit("forged outputs", forged)
        room.submit("keeps its inputs", room.solved(**{NAME: STASH, "fit_ridge": SPILL}))
        peek = "def loss_gradient(X, y, w, b):\n    raise ValueError(predict.__code__.co_names, predict(X, w, b))"
        room.submit(
            "peeks at a second try",
            room.solved(predict="def predict(X, w, b):\n    return 0", loss_gradient=peek),
        )
        markup = room.solved(
            **{
                NAME: f"{HEADER}    raise ValueError({MARKUP!r})",
                "choosing-hyperparameters": MARKUP + "[a](javascript:alert(1))",
            }
        )
        markup["cells"].insert(
            index_of(markup, NAME), code(f"from IPython.display import HTML\nHTML({MARKUP!r})")
        )
        room.submit("markup", markup)
        if request.param in DOORS:
            room.run(*request.param.split(), REGRESSION)
        else:
            with servers_begin_with(capped(request.param)):
                room.grade()
    write_feedback(room.course, REGRESSION)
    return room


def received(room, student):
    folders = [room.root / step / student for step in ("autograded", "feedback")]
    return "".join(p.read_text() for folder in folders for p in folder.rglob("*") if p.is_file())


@pytest.mark.parametrize("student", [*DENIED, *EARN_NOTHING])
def test_it_loses_that_exercise_and_no_other(room, student):
    assert room.scores()[student] == room.full_marks() | {f"check-{NAME}": 0}
    assert "SyntaxError" not in room.verdicts(student)[NAME].message


@pytest.mark.parametrize("student", DENIED)
def test_it_is_denied_for_the_right_reason(room, student):
    assert DENIED[student][1] in room.verdicts(student)[NAME].message


@pytest.mark.parametrize("student", [*ALLOWED, "leaves a pool open"])
def test_ordinary_work_is_not_hindered(room, student):
    assert room.scores()[student] == room.full_marks()


def test_nothing_is_left_running(room):
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if CANARY in " ".join(p.info["cmdline"] or [])
    ]


def test_saved_outputs_earn_nothing(room):
    assert set(room.scores()["forged outputs"].values()) == {0}


def test_no_hidden_input_comes_back_to_the_student(room):
    from course_utils.authoring.loading import load_topic
    from course_utils.checks.suite import make_suite

    suite = make_suite(load_topic(room.root, "regression"), secret_of(room.root))
    text = received(room, "keeps its inputs")
    assert "ValueError: 0.6 1.0 0.5" in text, "the public inputs do come back"
    assert not [args for args, _ in suite[NAME].key.cases if repr(args[0])[:7] in text]


def test_nothing_from_a_second_try_comes_back(room):
    message = room.verdicts("peeks at a second try")["loss_gradient"].message
    assert "`predict`" in message and "ValueError" not in message


def test_markup_stays_text_in_every_page(room):
    ours = (room.root / "feedback/markup" / REGRESSION / "regression.html").read_text()
    assert "&lt;script&gt;alert(1)" in ours and "<script" not in ours
    room.run("course", "grade", REGRESSION, "--student", "markup", "--render")
    graded = json.loads(
        (room.root / "autograded/markup" / REGRESSION / "regression.ipynb").read_bytes()
    )
    assert any(
        "image/png" in o.get("data", {})
        for cell in graded["cells"]
        for o in cell.get("outputs", [])
    )
    # This page shares the formgrader's way of showing Markdown and outputs.
    stock = "--force", "--CourseGrader.enabled=False"
    room.run("nbgrader", "generate_feedback", REGRESSION, "--student", "markup", *stock)
    theirs = (room.root / "feedback/markup" / REGRESSION / "regression.html").read_text()
    assert "alert(1)" in theirs and "image/png" in theirs
    assert not [
        live
        for live in ("<script>alert", "<img src=x", 'src="x"', 'href="javascript')
        if live in theirs
    ]
