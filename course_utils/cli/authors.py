"""Commands for writing the course."""

import textwrap
from collections import Counter
from typing import Annotated

import typer

from course_utils.cli.common import Assignments, build_first, near, open_course
from course_utils.wording import count

app = typer.Typer()


@app.command()
def build(
    assignments: Assignments = None,
    check: Annotated[
        bool, typer.Option("--check", help="Rerun all, and only report drift.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Rerun unchanged notebooks too.")] = False,
) -> None:
    """Regenerate release/ and solutions/ from the masters, answers and tests."""
    from course_utils.authoring import build, freshness

    course = open_course()
    names, rerun = course.assignments(assignments), check or force
    changes = build.changes(course, names if rerun else freshness.touched(course, names), rerun)
    if not check:
        build.apply(changes)
        freshness.record(course, names)
    for path, content in changes.items():
        print("Out of date:" if check else "Removed" if content is None else "Wrote", near(path))
    if not changes:
        print("Everything is up to date.")
    elif check:
        print("Run `course build --force` to update them.")
        raise typer.Exit(1)
    else:
        print("Next: `course verify` tests the exercises, and `course handout` zips them.")


@app.command()
def verify(
    assignments: Assignments = None,
    secrets: Annotated[int, typer.Option(min=1, help="How many made-up secrets to try.")] = 3,
) -> None:
    """Test the tests: stubs earn nothing, known mistakes are caught and named, nothing leaks."""
    from course_utils.authoring.assigned import assigned_topic
    from course_utils.authoring.contract import breaches
    from course_utils.checks.scored import Scored
    from course_utils.parallel import side_by_side

    course, failed = open_course(), False
    build_first(course, course.assignments(assignments))
    topics, trials = course.topics(assignments), [f"trial-{n}" for n in range(secrets)]
    results = side_by_side(lambda topic: breaches(course, *topic, trials), topics)
    for (assignment, notebook), found in zip(topics, results, strict=True):
        exercises = assigned_topic(course, assignment, notebook).asked.values()
        mistakes = sum(len(each.mistakes) for each in exercises if not isinstance(each, Scored))
        sizes = f"{count(len(exercises), 'exercise')}, {count(mistakes, 'known mistake')}"
        print(f"{assignment}: {sizes}, {count(len(found), 'problem')}")
        for problem in found:
            print(textwrap.indent(problem, "  "))
        failed |= bool(found)
    raise typer.Exit(failed)


@app.command()
def mutate(
    assignments: Assignments = None,
    secret: Annotated[str, typer.Option(help="The made-up secret to use.")] = "trial-0",
) -> None:
    """Grade automatic mutants of every answer, and list those that the hidden tests miss."""
    from course_utils.authoring.assigned import assigned_topic
    from course_utils.authoring.mutation import Mutant, grade_mutants
    from course_utils.checks.suite import make_suite
    from course_utils.parallel import side_by_side

    course, failed = open_course(), False
    topics = course.topics(assignments)

    def graded(names: tuple[str, str]) -> list[Mutant]:
        topic = assigned_topic(course, *names)
        return list(grade_mutants(topic, make_suite(topic, secret)))

    for (assignment, _), mutants in zip(topics, side_by_side(graded, topics), strict=True):
        for mutant in mutants:
            if mutant.fate not in ("caught", "equivalent"):
                print(f"{mutant.exercise}: {mutant.fate}\n{textwrap.indent(mutant.change, '  ')}")
        fates = Counter(mutant.fate for mutant in mutants)
        changing = len(mutants) - fates["equivalent"]
        caught = changing - fates["survived"]
        print(
            f"{assignment}: caught {caught} of {changing} ({caught / max(changing, 1):.1%}), "
            f"{fates['caught']} by the public check too. {fates['equivalent']} more are equivalent."
        )
        failed |= caught < 0.98 * changing
    raise typer.Exit(failed)
