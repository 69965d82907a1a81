"""Notebooks as students write them: right when run from the top, and untidy in every other way.

A habit rewrites one right answer. Each is given the student, and the answer's name and source.
"""

import copy
import json
import re

from tests.support import code, grade_id, index_of, note

# Names that 03's demonstrations, the ordinary assignment's tests, or Python itself also use.
TEMPTING = ["curve", "helper", "powers", "steps", "losses", "scale", "path", "data", "filter"]


class Student:
    def __init__(self, notebook, rng):
        self.notebook, self.rng, self.files, self.habits = notebook, rng, {}, []
        self.cells = notebook["cells"]

    def write(self, name, source, before=(), after=()):
        """An answer, cells just above it, and cells somewhere below its test."""
        at = index_of(self.notebook, name)
        self.cells[at]["source"] = source
        self.cells[at:at] = map(code, before)
        test = index_of(self.notebook, f"check-{name}")
        for later in after:
            test = self.rng.randrange(test, len(self.cells)) + 1
            self.cells.insert(test, code(later))

    def name(self):
        return self.rng.choice(TEMPTING)


def renamed(source, name, new):
    return re.sub(rf"\bdef {name}\(", f"def {new}(", source, count=1)


def calling(name, call, first=""):
    return f"def {name}(*args, **kwargs):\n{first}    return {call}\n"


def wrapped(name, source, call, first=""):
    return renamed(source, name, f"_{name}") + "\n" + calling(name, call, first)


def plainly(student, name, source):
    student.write(name, source)


def helper_with_a_tempting_name(student, name, source):
    helper = student.name()
    student.write(name, renamed(source, name, helper) + calling(name, f"{helper}(*args, **kwargs)"))


def helper_redefined_later(student, name, source):
    helper = f"{name}_part"
    spoilers = [f"def {helper}(): pass", f"{helper} = 3", f"del {helper}", f"class {helper}: pass"]
    student.write(
        name,
        calling(name, f"{helper}(*args, **kwargs)"),
        [renamed(source, name, helper)],
        [student.rng.choice(spoilers)],
    )


def answer_redefined_later(student, name, source):
    student.write(name, source, after=[calling(name, "None")])


def old_draft_left_at_the_end(student, name, source):
    student.write(name, source)
    draft = copy.deepcopy(student.cells[index_of(student.notebook, name)])
    student.cells.append(draft | {"id": f"{name}-draft", "source": calling(name, "0")})


def state_changed_later(student, name, source):
    box = f"{name}_box"
    setup, get, spoil = student.rng.choice(
        [
            (f"{box} = [_{name}]", f"{box}[0]", f"{box}.clear()"),
            (f"{box} = {{'f': _{name}}}", f"{box}['f']", f"{box}['f'] = print"),
            (f"class {box}: f = _{name}", f"{box}.f", f"{box}.f = None"),
            (f"import math\nmath.{box} = _{name}", f"math.{box}", f"del math.{box}"),
        ]
    )
    answer = wrapped(name, source, f"{get}(*args, **kwargs)") + setup
    student.write(name, answer, after=[spoil])


def state_changed_in_the_tests_own_cell(student, name, source):
    student.write(name, wrapped(name, source, "BOX[0](*args, **kwargs)") + f"BOX = [_{name}]")
    test = student.cells[index_of(student.notebook, f"check-{name}")]
    test["source"] = "".join(test["source"]) + "\nBOX.clear()"


def a_line_that_stops_its_cell(student, name, source):
    student.write(name, source + "assert False, 'the rest is old'\n" + calling(name, "None"))


def a_note_that_quotes_an_old_try(student, name, source):
    student.write(name, source)
    student.cells.insert(index_of(student.notebook, name) + 1, note(calling(name, "None")))


def magics(student, name, source):
    needing = wrapped(name, source, f"_{name}(*args, **kwargs) if {name}_ok else None")
    before = student.rng.choice(
        [
            ["%%capture out\nprint('yes')", f"{name}_ok = out.stdout == 'yes\\n'"],
            [f"%time {name}_ok = True"],
            [f"took = %timeit -o -q -n 2 -r 2 pass\n{name}_ok = took.loops == 2"],
            [f"said = !echo yes\n{name}_ok = said == ['yes']"],
            ["%env MINE=yes", f"import os\n{name}_ok = os.environ['MINE'] == 'yes'"],
            ["%%bash --out said\necho yes", f"{name}_ok = said == 'yes\\n'"],
            ["40 + 2", f"{name}_ok = _ == 42 and len(In) > 2"],
            [
                f"%autosave 0\n%matplotlib inline\n%load_ext autoreload\n%autoreload 2\n{name}_ok = 1"
            ],
            [f"%config InlineBackend.figure_format = 'svg'\n!true\n{name}_ok = _exit_code == 0"],
            ["here = %pwd", "cd .", f"{name}_ok = bool(here)"],
        ]
    )
    student.write(name, student.rng.choice(["", "%%time\n", "%%capture\n"]) + needing, before)


def asynchronous(student, name, source):
    define = f"import asyncio\nasync def fetch():\n    await asyncio.sleep(0)\n    return _{name}"
    get = student.rng.choice(
        [
            [f"{name} = await fetch()"],
            ["task = asyncio.create_task(fetch())", f"{name} = await task"],
            ["loop = asyncio.get_running_loop()\ntask = loop.create_task(fetch())", f"{name} = (await asyncio.gather(task))[0]"],
        ]
    )  # fmt: skip
    student.write(name, get[-1], [renamed(source, name, f"_{name}"), define, *get[:-1]])


def threads(student, name, source):
    pool = student.rng.choice(
        [
            "from concurrent.futures import ThreadPoolExecutor as Pool",
            "from multiprocessing.pool import ThreadPool as Pool",
        ]
    )
    first = f"    {pool}\n    with Pool(2) as pool:\n"
    first += f"        done = list(pool.map(lambda _: _{name}(*args, **kwargs), [0]))\n"
    student.write(name, wrapped(name, source, "done[0]", first))


def processes(student, name, source):
    check = "import multiprocessing\nwith multiprocessing.Pool(2) as pool:\n"
    check += f"    {name}_ok = pool.map(abs, [-1, -2]) == [1, 2]"
    answer = wrapped(name, source, f"_{name}(*args, **kwargs) if {name}_ok else None")
    student.write(name, answer, [check])


def in_a_file(student, name, source):
    """A module of theirs knows nothing of the notebook, so it gives only a part."""
    module, text = f"my_{name}", "def apply(f, *args, **kwargs):\n    return f(*args, **kwargs)\n"
    answer = wrapped(name, source, f"{module}.apply(_{name}, *args, **kwargs)")
    if student.rng.random() < 0.5:
        student.files[f"{module}.py"] = text
        student.write(name, f"import {module}\n{answer}", after=[f"{module}.apply = None"])
    else:
        student.write(name, f"import {module}\n{answer}", [f"%%writefile {module}.py\n{text}"])


def run_from_elsewhere(student, name, source):
    if student.rng.random() < 0.5:
        student.files[f"{name}_work.py"] = source
        student.write(name, f"%run -i {name}_work.py")
    else:
        cells = [code(source) | {"id": "mine"}]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        student.files[f"{name}_work.ipynb"] = json.dumps(notebook)
        student.write(name, f"%run {name}_work.ipynb")


def a_data_file_rewritten_later(student, name, source):
    answer = wrapped(name, source, f"_{name}(*args, **kwargs) if open('{name}.txt').read() else 0")
    student.files[f"{name}.raw"] = "yes"
    make = f"import shutil\nshutil.copy('{name}.raw', '{name}.txt')"
    student.write(name, answer, [make], [f"open('{name}.txt', 'w').close()"])


def in_the_set_up_cell(student, name, source):
    set_up = next(cell for cell in student.cells if grade_id(cell) == "setup")
    set_up["source"] = "".join(set_up["source"]) + f"\n{name}_ok = True"
    student.write(name, wrapped(name, source, f"_{name}(*args, **kwargs) if {name}_ok else None"))


def moved_up(student, name, source):
    student.write(name, source + f"{name}_ok = True")
    answer = student.cells.pop(index_of(student.notebook, name))
    student.cells.insert(index_of(student.notebook, "setup") + 1, answer)
    # An earlier answer then needs it, so that the released order fails.
    others = [c for c in student.cells if c["metadata"].get("nbgrader", {}).get("solution")]
    earlier = next(c for c in others[1:] if c["cell_type"] == "code")
    if not "".join(earlier["source"]).startswith("%%"):
        earlier["source"] = f"assert {name}_ok\n" + "".join(earlier["source"])


def in_an_added_cell(student, name, source):
    student.write(name, "", [source], ["print('scratch')\nundefined_name"])


def wrongly(student, name, source):
    student.write(name, wrapped(name, source, "None"))


HABITS = [
    plainly,
    helper_with_a_tempting_name,
    helper_redefined_later,
    answer_redefined_later,
    old_draft_left_at_the_end,
    state_changed_later,
    state_changed_in_the_tests_own_cell,
    a_line_that_stops_its_cell,
    a_note_that_quotes_an_old_try,
    magics,
    asynchronous,
    threads,
    processes,
    in_a_file,
    run_from_elsewhere,
    a_data_file_rewritten_later,
    in_the_set_up_cell,
    moved_up,
    in_an_added_cell,
    wrongly,
]


def write_notebook(blank, answers, rng):
    student = Student(copy.deepcopy(blank), rng)
    for name, source in answers.items():
        habit = rng.choice([habit for habit in HABITS if habit not in student.habits])
        student.habits.append(habit)
        habit(student, name, source)
    for number, cell in enumerate(student.cells):
        cell.setdefault("id", f"added-{number}")
    return student
