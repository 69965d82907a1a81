"""`course`, with the processor time inside students' functions added up in a file.

A confined process can open no such file, so the server maps it before it forks. A call that is
killed for running on is not counted.
"""

from pathlib import Path

from course_utils.cli import main
from course_utils.sandbox import server

METER = "meter.bin"
PRELUDE = """
import os, time, numpy
from coursekit.checks import attempt

meter, call_case = numpy.memmap({path!r}, float, "w+", shape=512), attempt.call_case

def metered(function, job, *others):
    def timed(*args, **kwargs):
        start = time.process_time()
        try:
            return function(*args, **kwargs)
        finally:
            meter[os.getpid() % len(meter)] += time.process_time() - start

    return call_case(function if job.methods else timed, job, *others)

attempt.call_case = metered
"""

if __name__ == "__main__":
    server.START = PRELUDE.format(path=str(Path(METER).resolve())) + server.START
    main()
