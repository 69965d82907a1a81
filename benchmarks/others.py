"""The parts of the benchmark that have no goal."""

import json
import shutil
import statistics

from benchmarks.bench import Bench, Options, race, require_equal, row, scratch, simulated
from benchmarks.marking import vary_written_answers, waits
from benchmarks.term import graded_term
from course_utils.course import Course
from course_utils.learning.workspace import prepare
from course_utils.term.setup import init


def headline(options: Options) -> None:
    """One assignment through every door, with nbgrader grading the whole class."""
    with scratch() as root:
        bench = simulated(root, options.assignment, options.students)
        name, door = bench.assignment, bench.copy("door")
        _, slow = race(bench, f"course grade {name}, {options.students}")
        row("nbgrader autograde, our configuration", door.time(f"nbgrader autograde {name}"), slow)
        require_equal(bench.scores(), door.scores())
        theirs = Bench(root.with_name("stock"), name).time(f"nbgrader generate_feedback {name}")
        row("course feedback", bench.time(f"course feedback {name}"), theirs)
    with scratch() as root:
        race(simulated(root, name, 1), "one submission, from a cold start")


def rivals(options: Options) -> None:
    """Two nbgrader shards, and `otter run`, each on a sample and scaled up."""
    with scratch() as root:
        students, sample = options.students, options.sample
        bench = simulated(root, options.assignment, students)
        name, ours = bench.assignment, bench.copy("ours")
        fast = ours.time(f"course grade {name}")
        shards = [bench.copy(f"shard-{n}", slice(n, 2 * sample, 2), stock=True) for n in (0, 1)]
        both = [f"env -C {shard.root} nbgrader autograde {name}" for shard in shards]
        slow, start_up = bench.time(*both), bench.time(*both)
        require_equal(ours.scores(), shards[0].scores() | shards[1].scores())
        row(
            "course grade, against two shards",
            fast,
            start_up + (slow - start_up) * students / sample / 2,
        )
        ours.time(f"course gradescope {name}")
        seconds = []
        for student, scores in sorted(ours.scores().items())[:sample]:
            notebook = next((ours.root / "submitted" / student / name).glob("*.ipynb"))
            seconds.append(ours.time(f"otter run -a gradescope/{name}.zip {notebook}"))
            tests = json.loads((ours.root / "results.json").read_bytes())["tests"]
            if (
                abs(sum(t.get("score", 0) for t in tests) - sum(filter(None, scores.values())))
                > 1e-6
            ):
                raise SystemExit(f"Otter's points differ for {student}.")
        row("course grade, against otter run", fast, statistics.mean(seconds) * students)


def term(options: Options) -> None:
    """The commands that read a whole term, with 1,000 students and 12 assignments."""
    with scratch() as root:
        bench = graded_term(root, students=1000, assignments=12)
        for command in ("status", "status s0500", "export --format term --to term.csv"):
            row(command, bench.best(f"course {command}"))
        row("export --to grades.csv, the first time", bench.time("course export --to grades.csv"))
        row("status, after that", bench.best("course status"))


def exam(options: Options) -> None:
    """300 versions of an exam of about 20 problems, in each format."""
    with scratch() as root:
        names = " ".join(init(root, ["01", "02", "03", "04", "05", "06"]))
        for form in ("paper", "canvas", "moodle"):
            request = f"{names} --minutes 68 --versions 300 --format {form} --to {form}"
            seconds = Bench(root, "").time(f"course exam {request}")
            problems = len((root / form / "plan.csv").read_text().splitlines()) - 1
            row(f"exam, {form}", seconds, note=f"{problems} problems")


def marking(options: Options) -> None:
    """The wait for the next answer on the marking page, in a class of 1,000."""
    with scratch() as root:
        bench = simulated(root, options.assignment, 1000)
        vary_written_answers(bench)
        bench.time(f"course grade {bench.assignment}")
        found = list(waits(bench, 60))
        note = f"the median of {len(found)}; the longest took {max(found):.3f} s"
        row("the next answer", statistics.median(found), note=note)


def authoring(options: Options) -> None:
    """What an author or a reader waits for, in the whole course."""
    with scratch() as root:
        init(root)
        name = Course.open(root).assignment(options.assignment)
        bench = Bench(root, name)
        best = bench.best
        row("import numpy", best("python -c 'import numpy'"))
        row("course --help", best("course --help"))
        stack = "python -c 'import numpy, matplotlib.pyplot{}'"
        kit = best(stack.format(", coursekit, coursekit.plots.regression")) - best(stack.format(""))
        row("the kit's import, after NumPy and matplotlib", kit)
        master = next((root / "source" / name).glob("*.ipynb"))
        run = f"jupyter execute solutions/{name}/{master.name}"
        row(
            "jupyter execute, the solved notebook",
            bench.time(f"env NBGRADER_EXECUTION=validate {run}"),
        )
        row("build, the first time", bench.time("course build"))
        row("build, nothing changed", bench.time("course build"))
        for label, command in [("build, one notebook edited", ""), ("the same, naming it", name)]:
            master.write_text(
                master.read_text().replace("import numpy as np", "import numpy as np ")
            )
            row(label, bench.time(f"course build {command}"))
        prepare(root)
        row("check, nothing attempted", bench.time("course check"))
        shutil.copytree(root / "solutions", root / "my-work", dirs_exist_ok=True)
        for command in (
            f"check {name}",
            "check",
            f"handout {name}",
            "handout",
            f"site {name}",
            "site",
        ):
            row(command, bench.time(f"course {command}"))
        row("verify", bench.time("course verify"))


PARTS = headline, rivals, term, exam, marking, authoring
