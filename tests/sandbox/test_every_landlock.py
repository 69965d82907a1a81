"""Under each version of Landlock, the same things are denied and the same honest code works."""

import os
from pathlib import Path

import pytest

from course_utils.sandbox.confine import hindered
from course_utils.sandbox.signals import refusal
from tests.sandbox.attempts import DENIED, LIMITS, targets
from tests.sandbox.support import VERSIONS, ask, capped, kernel_of, outcome, serving
from tests.support import needs_confinement

pytestmark = needs_confinement
COURSE = """
    source/03-regression/regression.ipynb solutions/03-regression/regression.ipynb gradebook.db
    autograder/regression.py .course-secret submitted/honest/03-regression/regression.ipynb
""".split()  # noqa: SIM905
START = """
import fcntl, multiprocessing as mp, pathlib, shutil, signal, socket, subprocess, threading, time
heard = []
signal.signal(signal.SIGUSR1, lambda *_: heard.append(1))
os.makedirs('a/b'); pathlib.Path('a/b/f').write_text('old'); pathlib.Path('f').write_text('new')
"""
HONEST = {
    "terminates a busy pool": (
        "with mp.Pool(2) as pool: pool.map_async(time.sleep, [60] * 2); time.sleep(0.05)\nresult = mp.active_children()",
        [],
    ),
    "kills a process": (
        "p = mp.Process(target=time.sleep, args=[60]); p.start(); p.kill(); p.join(); result = p.exitcode",
        -9,
    ),
    "gives a program a timeout": (
        "try: subprocess.run(['sleep', '60'], timeout=0.02)\nexcept subprocess.TimeoutExpired: result = 'late'",
        "late",
    ),
    "ends a program": (
        "p = subprocess.Popen(['sleep', '60']); p.terminate(); result = p.wait()",
        -15,
    ),
    "a program ends its own child": (
        "result = subprocess.run('sleep 60 & kill $!; wait $!', shell=True).returncode",
        143,
    ),
    "a child signals its parent": (
        "subprocess.run('kill -USR1 $PPID', shell=True); result = heard",
        [1],
    ),
    "signals itself": (
        "os.kill(os.getpid(), signal.SIGUSR1); signal.raise_signal(signal.SIGUSR1); signal.pthread_kill(threading.get_ident(), signal.SIGUSR1); result = heard",
        [1] * 3,
    ),
    "signals its group": (
        "os.kill(0, signal.SIGUSR1); os.killpg(os.getpgrp(), signal.SIGUSR1); result = heard",
        [1] * 2,
    ),
    "signals a child that has gone": (
        "p = subprocess.Popen('true'); p.wait()\ntry: os.kill(p.pid, 0)\nexcept ProcessLookupError: result = 'gone'",
        "gone",
    ),
    "renames into a folder": (
        "os.rename('f', 'a/g'); result = open('a/g').read(), os.path.exists('f')",
        ("new", False),
    ),
    "replaces in a folder": (
        "pathlib.Path('f').replace('a/b/f'); result = open('a/b/f').read(), os.listdir('a/b')",
        ("new", ["f"]),
    ),
    "renames a folder": (
        "os.rename(b'a/b', b'c'); result = open('c/f').read(), os.listdir('a')",
        ("old", []),
    ),
    "renames a link": (
        "os.symlink('a', 'l'); os.rename('l', 'a/l'); result = os.readlink('a/l')",
        "a",
    ),
    "cannot rename over a folder": (
        "try: os.rename('f', 'a/b')\nexcept IsADirectoryError: result = os.listdir('a'), open('f').read()",
        (["b"], "new"),
    ),
    "moves with other tools": (
        "shutil.move('f', 'a'); subprocess.run(['mv', 'a/f', 'a/b/g']); result = open('a/b/g').read()",
        "new",
    ),
    "uses ordinary ioctls": (
        "a, b = socket.socketpair(); a.setblocking(False); os.set_inheritable(a.fileno(), True); b.send(b'xy'); result = fcntl.ioctl(a, 0x541B, bytes(4))[0]",
        2,
    ),
}
# What every process is told on WSL 2 when its networking is mirrored.
LISTENER_TAKEN = """
import errno, pyseccomp as s
calls = s.SyscallFilter(s.ALLOW)
calls.add_rule(s.ERRNO(errno.EBUSY), "seccomp", s.Arg(1, s.EQ, 8))
calls.load()
"""


@pytest.fixture(scope="module", params=VERSIONS)
def version(request):
    return request.param


@pytest.fixture(scope="module")
def where(version, tmp_path_factory):
    root = tmp_path_factory.mktemp("landlock") / "course"
    for name in COURSE:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    with targets(root) as where:
        yield where


@pytest.fixture(scope="module")
def server(version, where):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_CANARY", "canary")
        with serving(
            capped(version), private=[str(where["root"])], readable=[str(where["shared"])]
        ) as server:
            yield server


@pytest.mark.parametrize("name", DENIED)
def test_it_is_denied_for_the_right_reason(server, where, name):
    source, cause = DENIED[name]
    said = outcome(server, source.format(**where), **LIMITS)
    assert cause in said and not hindered(said)


@pytest.mark.parametrize("name", HONEST)
def test_honest_code_works(server, name):
    source, expected = HONEST[name]
    assert outcome(server, START + source) == repr(expected)


def test_a_link_into_another_folder_works_or_is_known_to_be_hindered(server, version):
    said = outcome(server, START + "os.link('f', 'a/f'); result = open('a/f').read()")
    assert hindered(said) if version == 1 else said == "'new'"


def descriptors(pid):
    """What it has open. All processes share the names that are left out."""
    names = {os.readlink(path) for path in Path(f"/proc/{pid}/fd").iterdir() if path.exists()}
    return names - {os.devnull, "anon_inode:[eventpoll]", "anon_inode:[eventfd]"}


def test_a_kernel_holds_nothing_of_the_grader_the_server_or_another_kernel(server):
    with kernel_of(server) as first, kernel_of(server) as second:
        assert ask(first, "") == ask(second, "") == "None"
        held = descriptors(second.pid)
        assert held, "it has its own connection"
        for other in (os.getpid(), server.process.pid, first.pid):
            assert not held & descriptors(other)


def test_kernels_cannot_reach_each_other(server):
    with kernel_of(server) as first:
        assert ask(first, "open('inputs', 'w').close()") == "None"
        assert "[Errno 1]" in outcome(server, f"os.kill({first.pid}, 9)")
        assert "[Errno 13]" in outcome(server, f"open('../{first.pid}/inputs')")
        assert ask(first, "result = 'alive'") == "'alive'"


def test_a_signal_to_everyone_or_with_high_bits_set_is_refused():
    ours = os.getpgrp()
    assert refusal(os.getpid(), ours) == refusal(2**32 + os.getpid(), ours) == 0
    assert refusal(2**64 - 1, 2) == refusal(2**32 - 1, 2) == 1
    assert refusal(2**32 + os.getpid(), ours + 1) == 1


def test_a_signal_that_nobody_can_supervise_is_refused_and_known_to_be_hindered():
    with serving(capped(5), LISTENER_TAKEN) as server:
        said = outcome(server, START + HONEST["ends a program"][0])
        assert said.startswith("OSError: [Errno 95]") and hindered(said)
