"""`python -m benchmarks [PART...]`. Whole commands are timed, from start to exit."""

import argparse
import os
import platform
from pathlib import Path

from benchmarks import goals, others


def main() -> None:
    parts = {part.__name__: part for part in (*goals.PARTS, *others.PARTS)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"Any of: {', '.join(parts)}. By default, those with a goal."
    )
    parser.add_argument("--assignment", default="03-regression")
    parser.add_argument("--only", nargs="+", help="Which ones `guided` and `challenges` take.")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, default=3, help="How many a slow grader is given.")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000], help="For `scale`.")
    parser.add_argument(
        "--public",
        type=Path,
        nargs="+",
        default=[],
        metavar="FOLDER",
        help="For `public`: assignments in the source/ of other nbgrader courses. They are run.",
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    if options.sample < 2:
        parser.error("--sample must be at least 2")
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    found: list[goals.Goal] = []
    try:
        for part in [parts[name] for name in options.parts] or goals.PARTS:
            print(f"\n{part.__doc__}", flush=True)
            found += part(options) or []
    finally:  # An hour's results outlast a part that fails.
        show(found)


def show(found: list[goals.Goal]) -> None:
    if found:
        print("\n| Work | Measured | Goal | Met |\n|---|---|---|---|")
    for goal in found:
        print(f"| {goal.work} | {goal.measured} | {goal.target} | {'Yes' if goal.met else 'No'} |")


main()
