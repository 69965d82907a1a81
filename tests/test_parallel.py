"""Workers keep to a core each, and end with their parent's error."""

from tests.support import ROOT, run

INTERRUPTED = """
import time
from course_utils.parallel import forked
for n in range(20):
    try:
        with forked(lambda item: bytes(10**7), 2) as submit:
            futures = [submit(bytes(10**6)) for _ in range(20)]
            futures[0].result()
            time.sleep(n / 1000)
            raise KeyboardInterrupt
    except KeyboardInterrupt:
        print(n)
"""
LOADED_LATE = """
import os
os.environ.update(OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="2")
import numpy
from threadpoolctl import threadpool_info
from course_utils.parallel import forked
def pools(_):
    import sklearn.ensemble
    return {f"{pool['user_api']}={pool['num_threads']}" for pool in threadpool_info()}
with forked(pools, 2) as submit:
    print(*sorted(submit(None).result()))
"""


def test_a_library_has_one_thread_whether_it_loads_before_the_fork_or_after():
    assert run("python", "-c", LOADED_LATE, cwd=ROOT).split() == ["blas=1", "openmp=1"]


def test_an_interruption_in_mid_answer_does_not_hang():
    assert run("python", "-c", INTERRUPTED, cwd=ROOT, timeout=120).split() == [*map(str, range(20))]
