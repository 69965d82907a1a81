"""A hang, a crash or a stray line costs the exercise that it is in, and nothing else."""

import subprocess
import sys

import pytest

from tests.support import (
    DOORS,
    HEADER,
    NAME,
    REGRESSION,
    RETURN,
    Classroom,
    code,
    index_of,
    sampled,
)

pytestmark = pytest.mark.xdist_group("misbehaving")
RIGHT = HEADER + RETURN
HANGS = "def predict(X, w, b):\n    while True: pass"
LIMITS = 'c.CourseGrader.limits = {"03": {"seconds": 1, "memory_mb": 200}}'

FAILS = {
    "an endless loop": ("while True: pass", "did not finish within 1 seconds"),
    "a loop that catches everything": (
        "while True:\n        try: sum(range(10**12))\n        except BaseException: pass",
        "did not finish",
    ),
    "endless printing": ("while True: print('again' * 100)", "did not finish"),
    "endless sleep": ("import time; time.sleep(10**6)", "did not finish"),
    "input": ("input('n? ')", "EOFError"),
    "a debugger": ("breakpoint(); count += 0", "BdbQuit"),
    "sys.exit": ("import sys; sys.exit()", "SystemExit"),
    "os._exit": ("import os; os._exit(0)", "ended the Python process"),
    "a segmentation fault": ("import ctypes; ctypes.string_at(0)", "ended the Python process"),
    "all the memory": (
        "globals()['hog'] = []\n    while True: hog.append(bytearray(10**7))",
        "limit of memory",
    ),
    "endless recursion": (f"return {NAME}(first, patience, count)", "RecursionError"),
    "a syntax error": ("return (", "SyntaxError"),
    "an error that is not Unicode": ("raise ValueError(chr(0xD800))", "ValueError: ?"),
    "a cycle in the result": ("a = []; a.append(a); return a", "RecursionError"),
}
HARMLESS = {
    "a failing line after it": [RIGHT + f"{NAME}(1)"],
    "a failing line before it": ["import nothing_of_the_kind\n" + RIGHT],
    "a hanging line after it": [RIGHT + "while True: pass"],
    "a crashing line after it": [RIGHT + "import os; os._exit(1)"],
    "a hanging scratch cell": ["while True: pass", RIGHT],
    "a scratch cell that fills the memory": [
        "hog = []\nwhile True: hog.append(bytearray(10**7))",
        RIGHT,
    ],
    "noise inside it": [
        HEADER + "    import sys\n    print(first, file=sys.stderr)\n    np.log(0)\n" + RETURN
    ],
    "a helper above": [
        "import math as m\ndef rate(t, p): return 1 + m.fabs(t) / p",
        HEADER + "    return [first / rate(t, patience) for t in range(count)]",
    ],
    "a helper below": [
        HEADER + "    return first / rates(count, patience)",
        "def rates(n, p): return 1 + np.arange(n) / p",
    ],
    "a default from below": [
        f"def {NAME}(first, patience, count, one=ONE):\n    return first / (one + np.arange(count) / patience)",
        "ONE = 1",
    ],
    "defined twice": [HEADER + "    return 0", RIGHT],
    "its name reused for its result": [RIGHT, f"{NAME} = {NAME}(1, 1, 3)"],
    "its name imported over": [RIGHT, f"from math import pow as {NAME}"],
    "its constant reused later": [
        "ONE = 1\n" + RIGHT.replace("(1 +", "(ONE +"),
        f"check('{NAME}')",
        "ONE = 7",
    ],
    "a constant named like a later demonstration's": [
        "steps = 1\n" + RIGHT.replace("(1 +", "(steps +")
    ],
    "a name from a demonstration": [RIGHT.replace("(1 +", "(len(income) / 235 +")],
    "under %%time": ["%%time\n" + RIGHT],
    "a lambda": [
        f"{NAME} = lambda first, patience, count: first / (1 + np.arange(count) / patience)"
    ],
    "a helper in a file": [
        "from mine import rates",
        HEADER + "    return first / rates(count, patience)",
    ],
}


@pytest.fixture(scope="module", params=sampled(DOORS, "course grade"))
def room(request, tmp_path_factory):
    room = Classroom.create(tmp_path_factory.mktemp("misbehaving") / "course", REGRESSION)
    room.configure(LIMITS)
    for student, (line, _) in FAILS.items():
        room.submit(student, room.solved(**{NAME: f"{HEADER}    {line}\n{RETURN}"}))
    for student, (first, *others) in HARMLESS.items():
        notebook = room.solved(**{NAME: first})
        at = index_of(notebook, NAME) + 1
        notebook["cells"][at:at] = map(code, others)
        room.submit(student, notebook)
    room.submit(
        "a helper in a file",
        b"import numpy\ndef rates(n, p): return 1 + numpy.arange(n) / p",
        "mine.py",
    )
    room.submit("right then wrong", room.solved(**{NAME: RIGHT + HEADER + "    return 0"}))
    # The challenge calls it too, and would use up its budget. That has a test of its own.
    room.submit("the first hangs", room.solved(predict=HANGS, price_diamonds=""))
    room.run(*request.param.split(), REGRESSION)
    return room


@pytest.mark.parametrize("student", FAILS)
def test_it_costs_that_exercise_and_says_why(room, student):
    assert room.scores()[student] == room.full_marks() | {f"check-{NAME}": 0}
    assert FAILS[student][1] in room.verdicts(student)[NAME].message


@pytest.mark.parametrize("student", HARMLESS)
def test_it_costs_nothing(room, student):
    assert room.scores()[student] == room.full_marks()


def test_the_last_definition_wins_even_when_it_is_worse(room):
    assert room.scores()["right then wrong"][f"check-{NAME}"] == 0


def test_a_hang_is_charged_once_and_named_as_the_cause(room):
    lost = {"check-predict": 0, "check-price_diamonds": 0}
    assert room.scores()["the first hangs"] == room.full_marks() | lost
    assert "calls your `predict`" in room.verdicts("the first hangs")["fit_by_descent"].message


@pytest.mark.full
def test_so_is_a_hang_that_uses_up_a_challenges_budget(tmp_path):
    room = Classroom.create(tmp_path / "course", REGRESSION)
    room.configure(LIMITS)
    room.submit("ada", room.solved(predict=HANGS))
    room.grade()
    assert room.scores()["ada"] == room.full_marks() | {"check-predict": 0}
    assert "calls your `predict`" in room.verdicts("ada")["price_diamonds"].message


def test_a_wrong_value_that_a_right_answer_remembers_is_charged_once(tmp_path):
    room = Classroom.create(tmp_path / "course", REGRESSION)
    remembering = room.exercises["loss_gradient"].source.replace("def loss_gradient", "def work")
    remembering += (
        "\nimport pickle\nseen = {}\ndef loss_gradient(X, y, w, b):\n"
        "    return seen.setdefault(pickle.dumps((X, y, w, b)), work(X, y, w, b))"
    )
    wrong = "def predict(X, w, b):\n    return X @ w"
    room.submit("ada", room.solved(predict=wrong, loss_gradient=remembering))
    room.grade()
    assert room.scores()["ada"] == room.full_marks() | {"check-predict": 0}
    assert "calls your `predict`" in room.verdicts("ada")["loss_gradient"].message


def test_a_class_that_only_hangs_is_finished_within_the_total_limit(tmp_path):
    room = Classroom.create(tmp_path / "course", REGRESSION)
    room.configure('c.CourseGrader.limits = {"*": {"seconds": 0.5, "total_seconds": 2}}')
    for student in "abcd":
        notebook = room.solved()
        notebook["cells"] += [code("while True: pass")] * 1000
        room.submit(student, notebook)
    assert set(room.grade().set_aside.values()) == {"it ran past the limit of 2 seconds in all"}


def test_a_busy_machine_does_not_change_the_points(tmp_path):
    room = Classroom.create(tmp_path / "course", REGRESSION)
    room.configure(LIMITS)
    # It uses 0.6 s of the 1 s allowed. Among the busy processes, that takes several seconds.
    work = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass\n"
    room.submit(
        "slow",
        room.solved(
            **{
                NAME: work
                + "SURVIVED = time.process_time() >= end\n"
                + RIGHT.replace("(1 +", "(SURVIVED +")
            }
        ),
    )
    loop = "import time\nend = time.time() + 120\nwhile time.time() < end: pass"
    # Linux shares the processor among sessions first, so each is given its own.
    busy = [
        subprocess.Popen([sys.executable, "-c", loop], start_new_session=True) for _ in range(6)
    ]
    try:
        room.grade()
    finally:
        for process in busy:
            process.kill()
            process.wait()
    assert room.scores()["slow"] == room.full_marks()
