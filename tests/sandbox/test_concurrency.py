"""Threads and processes give right results in the sandbox, on a machine of any size."""

import pytest

from tests.sandbox.support import VERSIONS, ask, capped, kernel_of, outcome, serving
from tests.support import needs_confinement

pytestmark = needs_confinement
MANY_CORES = (
    "import os; os.cpu_count = lambda: 64; os.sched_getaffinity = lambda pid: set(range(64))"
)
START = """
import concurrent.futures as futures, multiprocessing as mp, multiprocessing.pool, operator, os
import subprocess, sys, time
import joblib, numpy as np

def square(x):
    return x * x

def run(target, *arguments, context=mp, count=1):
    started = [context.Process(target=target, args=arguments) for _ in range(count)]
    for step in ("start", "join"):
        for process in started:
            getattr(process, step)()
"""
SQUARES = [0, 1, 4]
WORKS = {
    "Pool": ("with mp.Pool() as pool: result = pool.map(square, range(3))", SQUARES),
    "ThreadPool": (
        "with mp.pool.ThreadPool() as pool: result = pool.map(square, range(3))",
        SQUARES,
    ),
    "ProcessPoolExecutor": (
        "with futures.ProcessPoolExecutor() as pool: result = list(pool.map(square, range(3)))",
        SQUARES,
    ),
    "ThreadPoolExecutor": (
        "with futures.ThreadPoolExecutor() as pool: result = list(pool.map(square, range(3)))",
        SQUARES,
    ),
    "pools sized by the cores": (
        "import psutil; pools = [mp.Pool(n) for n in (mp.cpu_count() - 2, psutil.cpu_count(), len(os.sched_getaffinity(0)), joblib.cpu_count())]; result = pools[0].map(square, range(3))",
        SQUARES,
    ),
    "a pool a call, never closed": (
        "def call(): pool = mp.Pool(); return pool.map(square, range(3))\nfor _ in range(12): result = call()",
        SQUARES,
    ),
    "Queue": (
        "queue = mp.Queue(); run(queue.put, 7, count=2); result = [queue.get(), queue.get()]",
        [7, 7],
    ),
    "Lock and Value": (
        "def add(lock, total):\n    for _ in range(20):\n        with lock: seen = total.value; time.sleep(1e-4); total.value = seen + 1\ntotal = mp.Value('i'); run(add, mp.Lock(), total, count=3); result = total.value",
        60,
    ),
    "Array": (
        "array = mp.Array('i', 3); run(array.__setitem__, 1, 5); result = array[:]",
        [0, 5, 0],
    ),
    "Event, Barrier and Semaphore": (
        "event, barrier, two = mp.Event(), mp.Barrier(2), mp.Semaphore(2)\nrun(lambda: (barrier.wait(), two.acquire(), event.set()), count=2); result = event.is_set(), two.acquire(timeout=0.01)",
        (True, False),
    ),
    "more locks than descriptors": (
        "result = all([lock.acquire(False) for lock in [mp.Lock() for _ in range(1000)]])",
        True,
    ),
    "Manager": (
        "with mp.Manager() as manager: shared = manager.list(); run(shared.append, 'x' * 10**5, count=3); result = [len(x) for x in shared]",
        [10**5] * 3,
    ),
    "a manager's queue in a pool": (
        "queue = mp.Manager().Queue()\nwith mp.Pool() as pool: pool.map(queue.put, [4, 1, 0])\nresult = sorted(queue.get() for _ in range(3))",
        SQUARES,
    ),
    "a manager outlives its callers": (
        "shared = mp.Manager().list([1])\nfor n in range(40): caller = mp.Process(target=shared.count, args=[1]); caller.start(); time.sleep(n / 10**4); caller.kill(); caller.join()\nrun(shared.append, 2); result = shared[:]",
        [1, 2],
    ),
    "shared_memory": (
        "from multiprocessing.shared_memory import SharedMemory\ndef fill(name): memory = SharedMemory(name); memory.buf[0] = 9\nmemory = SharedMemory(create=True, size=4); run(fill, memory.name); memory.unlink(); result = memory.buf[0], os.listdir()",
        (9, []),
    ),
    "spawn": (
        "with mp.get_context('spawn').Pool(2) as pool: result = pool.starmap(operator.mul, [(n, n) for n in range(3)])",
        SQUARES,
    ),
    "a spawned lock leaves no file": (
        "lock = mp.get_context('spawn').Lock(); made = len(os.listdir()); del lock; result = made, os.listdir()",
        (1, []),
    ),
    "forkserver": (
        "context = mp.get_context('forkserver'); value = context.Value('i'); run(setattr, value, 'value', 3, context=context); result = value.value",
        3,
    ),
    "a script": (
        "result = subprocess.check_output([sys.executable, '-c', 'import multiprocessing as mp, joblib; print(mp.Pool().map(abs, [-1]), mp.cpu_count(), joblib.Parallel(2)(joblib.delayed(abs)(n) for n in [-2]))'])",
        b"[1] 4 [2]\n",
    ),
    **{
        f"joblib with {backend}": (
            f"result = joblib.Parallel(-1, {backend!r})(joblib.delayed(square)(n) for n in range(3))",
            SQUARES,
        )
        for backend in ("loky", "multiprocessing", "threading")
    },
    "joblib with a large array": (
        "big = np.ones(10**6); result = joblib.Parallel(2)(joblib.delayed(lambda a: int(a.sum()))(big) for _ in range(2))",
        [10**6] * 2,
    ),
    "joblib's workers change only copies": (
        "mine = []; joblib.Parallel(2)(joblib.delayed(mine.append)(n) for n in range(2)); result = mine",
        [],
    ),
    "joblib's workers draw different numbers": (
        "np.random.seed(0)\ndef draw(): time.sleep(0.05); return np.random.rand()\nresult = len(set(joblib.Parallel(4)(joblib.delayed(draw)() for _ in range(8))))",
        8,
    ),
    "joblib after an error": (
        "try: joblib.Parallel(2)(joblib.delayed(time.sleep)(n) for n in ['x', 60])\nexcept TypeError: result = joblib.Parallel(2)(joblib.delayed(square)(n) for n in range(3))",
        SQUARES,
    ),
    "scikit-learn": (
        "from sklearn.ensemble import RandomForestClassifier as Forest\nfrom sklearn.model_selection import cross_val_score\nX = np.arange(60)[:, None] % 2; result = cross_val_score(Forest(5, n_jobs=-1), X, X[:, 0], n_jobs=-1).tolist()",
        [1.0] * 5,
    ),
}


# Signals and renaming are all that differs, so the oldest and the newest stand for the rest.
@pytest.fixture(scope="module", params=VERSIONS[:1] + VERSIONS[1:][-1:])
def server(request):
    with serving(capped(request.param), MANY_CORES, modules=["sklearn.ensemble"]) as server:
        yield server


@pytest.mark.parametrize("name", WORKS)
def test_it_gives_the_right_result(server, name):
    source, expected = WORKS[name]
    assert outcome(server, START + source) == repr(expected)


@pytest.mark.parametrize("processes", [2, 8, 32])
def test_a_pool_left_open_breaks_no_limit(server, processes):
    with kernel_of(server, processes=processes, seconds=1, memory_mb=200) as kernel:
        assert ask(kernel, START + "pool = mp.Pool()") == "None"
        for _ in range(2):
            assert ask(kernel, "time.sleep(0.12); result = pool.map(square, [3])") == "[9]"


def test_shared_memory_is_not_shared_between_kernels(server):
    start = "from multiprocessing.shared_memory import SharedMemory\n"
    with kernel_of(server) as first:
        assert ask(first, start + "kept = SharedMemory('inputs', True, 8)") == "None"
        assert "FileNotFoundError" in outcome(server, start + "SharedMemory('inputs')")
    assert "FileNotFoundError" in outcome(server, start + "SharedMemory('inputs')")


def test_pools_fit_the_limit_unconfined_too():
    with serving(MANY_CORES, confined=False) as server:
        assert outcome(server, START + "pool = mp.Pool(); result = pool.map(square, [3])") == "[9]"
