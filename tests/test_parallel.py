"""Workers end with their parent's error, whatever they were doing."""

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


def test_an_interruption_in_mid_answer_does_not_hang():
    assert run("python", "-c", INTERRUPTED, cwd=ROOT, timeout=120).split() == [*map(str, range(20))]
