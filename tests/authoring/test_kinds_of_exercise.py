"""Classes, tables, and what cannot be an exercise."""

import json
import re
import textwrap
import zipfile

import pytest

from course_utils.authoring import build
from course_utils.authoring.contract import breaches
from course_utils.authoring.loading import load_topic
from course_utils.checks.judge import LocalRunner, judge
from course_utils.checks.suite import make_suite
from course_utils.errors import CourseError
from course_utils.site.build import build_site
from course_utils.term.handout import write_handout
from tests.authoring.own import add_notebook, manuals_example
from tests.support import ROOT, Classroom

CLASS, TABLE = manuals_example("A class"), manuals_example("A DataFrame or Series")
HEAD = "import functools\nimport numpy as np\nfrom course_utils.authoring import *\n"
HIDDEN = '@e.hidden\ndef some(rng):\n    """Some."""\n    yield {}\n'
F = 'def f(x):\n    """Doc."""\n    return x\n'


def loaded(root, module):
    add_notebook(root, module, [])
    topic = load_topic(root, "own")
    return topic, make_suite(topic, "s")


def verdicts(topic, suite, source):
    """The judge's, after `source` has been run in the solved notebook."""
    runner = LocalRunner(topic.with_source(source))
    return judge(suite, suite, runner, runner)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A course with the manual's two examples in one notebook."""
    root = Classroom.create(tmp_path_factory.mktemp("own") / "course", "00-start").root
    room = add_notebook(root, CLASS + TABLE, ["Shrunk", "mean_mass"], "import pandas as pd")
    build.apply(build.changes(room.course, ["own"]))
    for student, at in [("first", 0), ("last", -1)]:
        wrong = {name: each.mistakes[at].source for name, each in room.exercises.items()}
        room.submit(student, room.solved(**wrong))
    room.submit("right", room.solved())
    room.submit("blank", room.blank())
    return room


NONE = {"check-Shrunk": 0, "check-mean_mass": 0}
SCORES = {"first": NONE, "last": NONE, "blank": NONE, "right": dict.fromkeys(NONE, 5)}


@pytest.mark.xdist_group("own")
def test_the_manuals_examples_build_and_keep_the_contract(built):
    assert breaches(built.course, "own", "own", ["trial-0", "trial-1"]) == []
    stub = "".join(built.blank()["cells"][1]["source"])
    assert stub.count('"""\n        # YOUR CODE HERE\n        raise NotImplementedError()') == 3
    assert "def predict(self, x: np.ndarray) -> np.ndarray:" in stub and "self." not in stub
    assert build.changes(built.course, ["own"]) == {}


@pytest.mark.xdist_group("own")
def test_the_manuals_examples_are_graded(built):
    built.grade()
    assert built.scores() == SCORES
    shown = re.search(r"```\n(✗ Shrunk.*?)\n```", (ROOT / "docs/exercises.md").read_text(), re.S)
    assert str(built.verdicts("first")["Shrunk"]) == shown[1]
    assert built.verdicts("last")["mean_mass"].mistake == "unsorted"
    assert {each.status for each in built.verdicts("blank").values()} == {"not attempted"}


@pytest.mark.xdist_group("own")
def test_the_manuals_examples_reach_the_site_and_the_handout(built):
    with zipfile.ZipFile(write_handout(built.course, "own")) as archive:
        assert "pandas" in archive.read("requirements.txt").decode().split()
    for answers in (True, False):
        site = build_site(built.course, ["own"], built.root / "site", answers).contents
        assert b'id="Shrunk.fit"' in site["own/own.api.html"]
        for page in ("own/own.html", "own/own.api.html"):
            assert b"The height of the line" in site[page]
            assert (b">slope<" in site[page].replace(b"<code>slope<", b"")) is answers


@pytest.mark.full
@pytest.mark.xdist_group("own")
def test_the_manuals_examples_pass_through_the_other_commands_and_graders(built, tmp_path):
    room = add_notebook(
        Classroom.create(tmp_path / "course", "00-start").root,
        CLASS + TABLE,
        ["Shrunk", "mean_mass"],
        "import pandas as pd",
    )
    assert "Built own first" in room.run("course", "simulate", "own", "--students", 8)
    assert "8 graded" in room.run("course", "grade", "own")
    assert re.search(r"caught (\d\d) of \1", room.run("course", "mutate", "own"))
    room.run("course", "gradescope", "own")
    for student, scores in SCORES.items():
        notebook = built.root / "submitted" / student / "own/own.ipynb"
        room.submit(student, notebook.read_bytes())
        room.run("otter", "run", "-a", "gradescope/own.zip", notebook)
        tests = json.loads((room.root / "results.json").read_bytes())["tests"]
        assert {f"check-{t['name']}": t["score"] for t in tests if "score" in t} == scores
    (room.root / "gradebook.db").unlink()
    (room.root / "nbgrader_config.py").write_text("c.Execute.timeout = 300")
    room.run("nbgrader", "generate_assignment", "own", "--force")
    for student in SCORES:
        room.run("nbgrader", "autograde", "own", "--student", student)
    assert room.scores() == SCORES


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("return self\n", "y *= 2\n", "That changed the argument `y` of `fit`."),
        ("self.slope", "self.w", "model.slope raised AttributeError"),
        ("return self.slope * x", "print(x)", "model.predict([3.]) returned None."),
        ("return self\n", "np.linalg.lstsq\n", "This uses `lstsq`"),
        ("    def fit", "    f = staticmethod(np.linalg.lstsq)\n    def fit", "This uses `lstsq`"),
        (
            "    def fit",
            "    @property\n    def f(self): np.linalg.lstsq\n    def fit",
            "This uses `lstsq`",
        ),
        (
            "class Shrunk:",
            "class Base:\n    def f(self): np.linalg.lstsq\nclass Shrunk(Base):",
            "This uses `lstsq`",
        ),
    ],
)
def test_what_is_said_of_a_wrong_class(tmp_path, old, new, words):
    topic, suite = loaded(tmp_path, CLASS)
    runner = LocalRunner(topic.with_source(topic.exercises["Shrunk"].source.replace(old, new)))
    verdict = suite["Shrunk"].public.diagnose(runner.run(suite["Shrunk"].public.job))
    assert words in verdict.message and verdict.share == 0


def test_a_library_class_may_not_be_inherited_where_it_is_forbidden(tmp_path):
    topic, suite = loaded(tmp_path, CLASS.replace('["lstsq"]', '["fractions"]'))
    source = "from fractions import Fraction as F\nclass Shrunk(F):\n    def fit(self): pass"
    assert "This uses `fractions`" in verdicts(topic, suite, source)["Shrunk"].message


CHAIN = (
    HEAD
    + '''
def predict(x):
    """Unrelated."""
    return x
def double(x):
    """Twice."""
    return 2 * x
class A:
    """A."""
    def predict(self, x):
        """Predict."""
        return double(x)
class B(A):
    """B."""
    def count(self, x):
        """Count."""
        return super().predict(x) + self.predict(1)
def use(x):
    """Use."""
    return B().count(x)
'''
    + "".join(
        f"{name}_ = e = Exercise({name}, [{case}])\n" + HIDDEN.format(case)
        for name, case in [
            ("predict", "call(3)"),
            ("double", "call(3)"),
            ("A", "call().predict(3)"),
            ("B", "call().count(3)"),
            ("use", "call(3)"),
        ]
    )
    + "del e"
)


@pytest.mark.parametrize(
    ("wrong", "excused"), [("predict", []), ("double", ["A", "B", "use"]), ("A", ["B", "use"])]
)
def test_a_mistake_is_charged_once_through_classes(tmp_path, wrong, excused):
    topic, suite = loaded(tmp_path, CHAIN)
    sources = {name: each.source for name, each in topic.exercises.items()}
    sources[wrong] = sources[wrong].replace("return ", "return 1 + ")
    found = verdicts(topic, suite, "\n".join(sources.values()))
    assert [name for name, each in found.items() if each.share < 1] == [wrong]
    assert [name for name, each in found.items() if each.causes] == excused
    assert found["B"].calls == ["double", "A"]


@pytest.mark.parametrize(
    ("answer", "options", "case"),
    [
        ("@functools.cache\n" + F, "", "call(1)"),
        (F.replace("    ", "  "), "", "call(1)"),
        (F.replace("    ", "\t"), "", "call(1)"),
        (F, "", "call(np.array(['a', 1], dtype=object))"),
        (
            F.replace("return", "yield")
            + 'def d(f, x):\n    """f({x})"""\n    return list(f(x))\n',
            "driver=d",
            "call(1)",
        ),
        (
            "import dataclasses\n@dataclasses.dataclass\nclass f:\n"
            '    """Doc."""\n    k: int\n    def fit(self):\n        """Doc."""\n        return self\n',
            "",
            "call(1).fit()",
        ),
        (
            'class f:\n    """Doc."""\n    def __call__(self, rng):\n        """Doc."""\n'
            "        return rng.random()\n",
            "",
            "call()(Seed(1))",
        ),
    ],
)
def test_an_unusual_answer_that_works(tmp_path, answer, options, case):
    module = f"{HEAD}{answer}e = Exercise(f, [{case}], {options})\n{HIDDEN.format(case)}"
    topic, suite = loaded(tmp_path, module + 'e.mistake("m", "Hint.", "return 7")')
    exercise = topic.exercises["f"]
    assert verdicts(topic, suite, exercise.definition.marked)["f"].share == 1
    assert verdicts(topic, suite, exercise.mistakes[0].source)["f"].mistake == "m"
    assert verdicts(topic, suite, exercise.definition.stub)["f"].status == "not attempted"


def test_a_comment_at_the_end_of_a_method_is_not_given_away(tmp_path):
    topic, _ = loaded(tmp_path, CLASS.replace("return self\n", "return self\n\n        # Why.\n"))
    assert "# Why." in topic.exercises["Shrunk"].body
    assert "# Why." not in topic.exercises["Shrunk"].definition.stub


def test_a_class_is_told_which_method_is_still_a_stub(tmp_path):
    topic, suite = loaded(tmp_path, CLASS)
    source = topic.exercises["Shrunk"].source.replace(
        "return self\n", "raise NotImplementedError\n"
    )
    check = suite["Shrunk"].public
    verdict = check.diagnose(LocalRunner(topic.with_source(source)).run(check.job))
    assert str(verdict) == "○ Shrunk: not attempted\n  `fit` is still a stub."


C = 'class f:\n    """Doc."""\n' + textwrap.indent(F.replace("f(", "g(self, "), "    ")
UNWRAPPED = "def d(g):\n    def wrapper(x):\n        return g(x)\n    return wrapper\n@d\n"


@pytest.mark.parametrize(
    ("module", "words"),
    [
        ("f = lambda x: x", "is a lambda"),
        (F + "f = functools.partial(f)", "The given <partial> is an object"),
        ("f = abs", "abs is built in"),
        ("f = np.mean", "mean is built in or comes from a library"),
        ("f = np.add", "add is built in"),
        ("from fractions import Fraction as f", "Fraction is built in or comes from a library"),
        ("f = 3", "is not a function or class"),
        (C + "f = f().g", "g is an object or its method"),
        ("async " + F, "f is async"),
        (F.replace("return", "yield"), "f is a generator"),
        (UNWRAPPED + F, "If a decorator made it"),
        ("def f(x): return x", "f needs a docstring"),
        ('def f(x): "Doc."; return x', "on separate lines"),
        ('def f(x):\n    """Doc."""', "only a docstring"),
        (f"exec({F!r})", "no source to copy"),
        ('class f:\n    """Doc."""', "a class with no methods"),
        (C.replace('        """Doc."""\n', ""), "f.g needs a docstring"),
        (C, "calls no method"),
        (C + "e = Exercise(f, [call().h()])", "raised AttributeError"),
        (C + "e = Exercise(f, [call().g(1)]); e.mistake('m', 'H.', 'pass', 'h')", "method 'h'"),
        (CLASS + "shrunk.mistake('m', 'H.', 'pass')", "Say whose"),
        (F + "e = Exercise(f, [call(1).fit()])", "only a class with no driver"),
        (F + "e = Exercise(f, 3)", "a case is a number"),
        (F + "class P(tuple): pass\ne = Exercise(f, [call(P())])", "depends on `P`"),
        (F + "e = Exercise(f, [])", "no public case"),
        (F + "e = Exercise(f, [(1, 2)])", "a case is a tuple, and must be written `call(...)`"),
        (F + "e = Exercise(f, [call(1)])\n" + HIDDEN.format("1"), "in some, a case is a number"),
        (F + "e = Exercise(f, [call(abs)])", "not plain data"),
        (F + "e = Exercise(f, [call(1)])\n" + HIDDEN.format("call(rng)"), "holds a Generator"),
        (F.replace("return x", "return [object()]"), "returned an object, which is not plain"),
        (F.replace("return x", "return np.nan"), "returned NaN"),
        (F + "e = Exercise(f, [call(1)], view=lambda r, x: r)", "is a lambda"),
        (F + "e = Exercise(f, [call(1)]); e.mistake('m', 'H.', f)", "must be a wrong body"),
        (
            F
            + 'def d(f, x):\n    """{y}"""\n    return f(x)\ne = Exercise(f, [call(1)], driver=d)',
            "braces may hold only",
        ),
    ],
)
def test_what_cannot_be_an_exercise_is_told_why(tmp_path, module, words):
    rest = "" if "Exercise(" in module else "\ne = Exercise(f, [call(1)])"
    with pytest.raises(CourseError, match=re.escape(words)) as caught:
        loaded(tmp_path, HEAD + module + rest)
    assert "does not load" not in str(caught.value)
