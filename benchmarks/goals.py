"""The parts of the benchmark that have a goal. Each prints its times, and returns how it did."""

import itertools
import shutil
import statistics
import sys
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks import metered
from benchmarks.bench import Bench, Options, race, require_equal, row, scratch, simulated
from benchmarks.marking import wait_for_the_page
from benchmarks.plain import borrowed_course, plain_course
from course_utils.layout import TEMPLATE, resolve
from coursekit.checks.scored import ScoredCheck
from coursekit.checks.sheet import SUFFIX, Sheet


@dataclass(frozen=True)
class Goal:
    work: str
    measured: str
    target: str
    met: bool


def times(work: str, ratio: float, target: int) -> Goal:
    return Goal(work, f"{ratio:.1f} times", f"{target} times", ratio >= target)


def assignments(options: Options) -> list[str]:
    names = sorted(path.name for path in (TEMPLATE / "source").iterdir())
    return [resolve(name, names) for name in options.only or names]


def guided(options: Options) -> list[Goal]:
    """Every assignment, with scored challenges blank. nbgrader's time is scaled from a sample."""
    ratios = []
    for name in assignments(options):
        with scratch() as root:
            bench = simulated(root, name, max(options.students, options.sample))
            stock = bench.copy("stock", slice(options.sample), stock=True)
            fast = bench.time(f"course grade {name}")
            slow = stock.time(f"nbgrader autograde {name}")
            require_equal(bench.scores(), stock.scores())
            # The time from one graded notebook to the next leaves out start-up.
            ends = sorted(p.stat().st_mtime for p in stock.root.glob("autograded/*/*/*.ipynb"))
            each = statistics.median_low(b - a for a, b in itertools.pairwise(ends))
            slow += each * (len(bench.scores()) - options.sample)
            row(name, fast, slow)
            ratios.append(slow / fast)
    work = f"Guided exercises, {options.students} submissions"
    return [
        times(f"{work}: the median of {len(ratios)} assignments", statistics.median(ratios), 100),
        times(f"{work}: the least", min(ratios), 40),
    ]


def challenges(options: Options) -> list[Goal]:
    """The same with scored challenges solved: processor time in students' functions, and ours."""
    spent = []
    for name in assignments(options):
        (sheet,) = TEMPLATE.glob(f"source/{name}/*{SUFFIX}")
        if any(isinstance(check, ScoredCheck) for check in Sheet.load(sheet).checks.values()):
            with scratch() as root:
                bench = simulated(root, name, options.students, trained=True)
                seconds = bench.time(f"python {metered.__file__} grade {name}")
                theirs = float(np.fromfile(root / metered.METER).sum())
                spent.append((ours := bench.busy - theirs, theirs))
                row(name, seconds, note=f"ours {ours:.1f} s, theirs {theirs:.1f} s")
    if not spent:
        return []
    shares = sorted(ours / theirs for ours, theirs in spent)
    share = np.divide(*np.sum(spent, axis=0))
    measured = f"{share:.0%} over {len(spent)} assignments: {shares[0]:.0%} to {shares[-1]:.0%}"
    work = "With challenges solved: our own cost, as a share of the students' code"
    return [Goal(work, measured, "Under 20%", share < 0.2)]


def plain(options: Options) -> list[Goal]:
    """An ordinary nbgrader assignment, every cell run. nbgrader grades the whole class."""
    with scratch() as root:
        fast, slow = race(plain_course(root, options.students), "course grade")
    return [times("An ordinary assignment with six figures", slow / fast, 18)]


def public(options: Options) -> list[Goal]:
    """Other courses' assignments, likewise. A made-up class is made from their solutions."""
    goals = []
    for folder in options.public:
        with scratch() as root:
            fast, slow = race(borrowed_course(root, folder, options.students), folder.name)
        goals.append(times(f"Another course's assignment, {folder.name}", slow / fast, 12))
    unasked = Goal("Other courses' assignments", "None was given to --public", "12 times", False)
    return goals or [unasked]


def commands(options: Options) -> list[Goal]:
    """Each command of an instructor's, run again with nothing changed, on a class of 300."""
    with scratch() as root:
        bench = simulated(root, options.assignment, 300)
        name, students = bench.assignment, _download(bench)
        rows = [f"{number},Student {number}" for number in students]
        (root / "class.csv").write_text("\n".join(["id,name", *rows]))
        found = {}
        for command in [
            "build",
            "roster class.csv",
            "roster",
            f"due {name} '2027-01-15 23:59 UTC'",
            f"handout {name}",
            f"gradescope {name}",
            f"site {name}",
            f"exam {name} --plan",
            f"collect {name} download.zip",
            f"grade {name}",
            f"extend {name} 1 --days 2",
            "accommodate 2 --days 1",
            f"excuse {name} 3",
            f"late {name} --days 0",
            f"attempt {name} 4",
            f"report {name}",
            f"feedback {name}",
            f"export {name} --to grades.csv",
            f"export {name} --format details --to details.csv",
            "export --format term --to term.csv",
            "status",
            "status 5",
        ]:
            bench.time(f"course {command}")
            found[command] = _in_imports(bench, command, partial(bench.time, f"course {command}"))
        found["mark"] = _in_imports(
            bench, "mark, until it listens", partial(wait_for_the_page, bench)
        )
    slowest = max(found, key=found.__getitem__)
    ratio, label = found[slowest], slowest.split()[0]
    work = f"The slowest of {len(found)} commands with nothing to redo, on a class of 300"
    return [Goal(work, f"{ratio:.2f} imports of nbgrader, `{label}`", "Under 1.5", ratio < 1.5)]


def install(options: Options) -> list[Goal]:
    """The demonstration in a fresh clone. Each way is run twice, so that its cache is warm."""
    python = sys._base_executable  # type: ignore[attr-defined]
    pip = ".venv/bin/python -m pip install -q -c constraints.txt -e ."
    found = []
    for way in (
        f"make demo PYTHON={python}",
        f"sh -c '{python} -m venv .venv && {pip} && .venv/bin/course demo'",
    ):
        for _ in range(2):
            with scratch() as root:
                Bench(root.parent, "").time(f"git clone -q {TEMPLATE} {root}")
                seconds = Bench(root, "").time(f"env TMPDIR={root.parent} {way}")
        found.append(seconds)
    ours, theirs = found
    row("make demo, against pip", ours, theirs)
    measured = f"{ours / theirs:.2f}: {ours:.0f} s against {theirs:.0f} s"
    work = "`make demo` in a fresh clone, as a share of the same with pip"
    return [Goal(work, measured, "A third", ours <= theirs / 3)]


def scale(options: Options) -> list[Goal]:
    """Each command of a term, on classes of each size."""
    found = []
    for students in sorted(options.sizes):
        with scratch() as root:
            bench = simulated(root, options.assignment, students)
            name = bench.assignment
            _download(bench)
            row(f"collect, {students}", bench.time(f"course collect {name} download.zip"))
            seconds, peak = bench.time_and_memory(f"course grade {name}")
            found.append((1000 * seconds / students, peak))
            row(f"grade, {students}", seconds, note=f"{peak:.0f} MB at most")
            for command in ("grade", "export --to grades.csv", "feedback", "report"):
                label = "grade again" if command == "grade" else command.split()[0]
                row(f"{label}, {students}", bench.time(f"course {command} {name}"))
    (before, _), (each, peak) = found[0], found[-1]
    measured = f"{each:.0f} ms each, against {before:.0f} for {min(options.sizes):,}; {peak:.0f} MB"
    met = each < 1.1 * before and peak < 1024
    return [Goal(f"{students:,} submissions", measured, "Flat within 10%, under 1 GiB", met)]


def _in_imports(bench: Bench, label: str, timed: Callable[[], float]) -> float:
    """The best of three, over the best of three imports. They take turns, as machines drift."""
    pairs = [(timed(), bench.time("python -c 'import nbgrader'")) for _ in range(3)]
    seconds, unit = np.min(pairs, axis=0)
    row(label, seconds, note=f"{seconds / unit:.2f} imports")
    return float(seconds / unit)


def _download(bench: Bench) -> range:
    """Move the made-up class into a download from Canvas. Returns the students' ids there."""
    paths = sorted(bench.root.glob("submitted/*/*/*.ipynb"))
    with zipfile.ZipFile(bench.root / "download.zip", "w") as archive:
        for number, path in enumerate(paths, 1):
            archive.write(path, f"student_{number}_{number}_{path.name}")
    shutil.rmtree(bench.root / "submitted")
    (bench.root / "gradebook.db").unlink()
    bench.register()
    return range(1, len(paths) + 1)


PARTS = guided, challenges, plain, public, commands, install, scale
