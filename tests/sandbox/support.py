"""Driving the sandbox with no notebook, on this system or on one that is made to look older."""

import contextlib
import json
import pickle
from unittest import mock

import pytest

from course_utils.limits import Limits
from course_utils.sandbox import server
from course_utils.sandbox.confine import unavailable
from course_utils.sandbox.watched import Sandbox

if unavailable():
    LATEST = 0
else:
    from py_landlock import get_abi_version

    LATEST = get_abi_version()

# The others add nothing that the sandbox depends on.
DISTINCT = {1, 2, 3, 5, 6, LATEST}
VERSIONS = [
    pytest.param(
        n,
        marks=[pytest.mark.xdist_group(f"abi{n}"), *[pytest.mark.full] * (n not in DISTINCT)],
        id=f"abi{n}",
    )
    for n in range(1, LATEST + 1)
]
BARE_KERNEL = """
import json, pickle, sys
from coursekit.replay import kernel

def serve(incoming, outgoing):
    while True:
        source, names = pickle.load(incoming), vars(sys.modules["__main__"])
        try:
            exec(source, names)
            reply = repr(names.pop("result", None))
        except Exception as error:
            reply = f"{type(error).__name__}: {error}"
        outgoing.write(json.dumps(reply).encode() + b"\\n")
        outgoing.flush()

kernel.serve = serve
"""


def capped(version):
    return f"import py_landlock.landlock as library; library.get_abi_version = lambda: {version}"


def servers_begin_with(*preludes):
    """A warm server is a new Python, so what is simulated must come before its own code."""
    first = "".join(f"exec({prelude!r}, {{}}); " for prelude in preludes)
    return mock.patch.object(server, "START", first + server.START)


@contextlib.contextmanager
def serving(*preludes, confined=True, **setting):
    with servers_begin_with(BARE_KERNEL, *preludes):
        started = server.Server()
    with started:
        started.prepare(server.Setting(confined, **setting))
        yield started


def ask(kernel, source):
    """The repr of the `result` that it binds, or its error, or the limit that it broke."""
    kernel.restart_clock()
    kernel.outgoing.write(pickle.dumps(source))
    kernel.outgoing.flush()
    reply = kernel.incoming.readline()
    return json.loads(reply) if reply and not kernel.left_too_much() else kernel.reason or "died"


@contextlib.contextmanager
def kernel_of(started, **limits):
    kernel = Sandbox(started, Limits(**limits), {}).start()
    try:
        yield kernel
    finally:
        kernel.stop()


def outcome(started, source, **limits):
    with kernel_of(started, **limits) as kernel:
        return ask(kernel, f"import os\n{source}")
