"""Before anyone is graded, the server takes the course's variables and tries its sandbox."""

import pytest

from course_utils.errors import CourseError
from course_utils.term.planning import make_plan
from tests.sandbox.support import outcome, serving
from tests.support import REGRESSION, needs_confinement

# As under /mnt/c on WSL 2, a rule is accepted and has no effect.
LOSES_RULES = """
import os, numpy, coursekit, py_landlock.landlock as library
add, lost = library.add_rule, os.path.realpath({})
def add_rule(ruleset, rule):
    path = os.readlink(f"/proc/self/fd/{{rule.parent_fd}}")
    if not (lost + "/").startswith(path + "/") and not path.startswith(lost + "/"):
        add(ruleset, rule)
library.add_rule = add_rule
"""
LOSES_SCRATCH = """
import os, py_landlock.landlock as library
add = library.add_rule
library.add_rule = lambda ruleset, rule: os.path.samefile(rule.parent_fd, ".") or add(ruleset, rule)
"""
# As RHEL 9 does, the kernel answers EINVAL to a scope that it does not know.
UNKNOWN_SCOPE = """
import py_landlock.landlock as library
library.get_abi_version, library.get_supported_scope = lambda: 6, lambda version: 1 << 40
library.Scope = int
"""
NOT_ENFORCED = "import py_landlock.landlock as library; library.restrict_self = lambda *_: None"
DIES = "import os, py_landlock.landlock as library; library.restrict_self = lambda *_: os._exit(1)"
FAULTS = {
    "Python": (LOSES_RULES.format("os.__file__"), "may not read Python: .*os.py .*/mnt/c"),
    "packages": (LOSES_RULES.format("numpy.__file__"), "may not read the installed packages"),
    "kit": (LOSES_RULES.format("coursekit.__file__"), "may not read the kit"),
    "system": (LOSES_RULES.format("'/dev/urandom'"), "may not read .*/dev/urandom"),
    "data": (
        LOSES_RULES.format("'DATA'"),
        r"may not read .*CourseGrader.readable: DATA \(Permission",
    ),
    "scratch": (LOSES_SCRATCH, "may not write its scratch folder.*TMPDIR"),
    "EINVAL": (UNKNOWN_SCOPE, "refused to confine.*unknown scope.*Update the kernel.*--unconfined"),
    "not enforced": (NOT_ENFORCED, "outside its sandbox.*--unconfined"),
    "dies": (DIES, "Its process died"),
}


@needs_confinement
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_sandbox_stops_grading_with_the_cause(fault, tmp_path):
    prelude, message = (text.replace("DATA", str(tmp_path)) for text in FAULTS[fault])
    with pytest.raises(CourseError, match=message), serving(prelude, readable=[str(tmp_path)]):
        pass


@needs_confinement
def test_a_private_folder_cannot_be_named_as_readable(tmp_path):
    refused = pytest.raises(CourseError, match="own folders are never readable")
    with refused, serving(private=[str(tmp_path)], readable=[str(tmp_path)]):
        pass


@needs_confinement
def test_a_readable_folder_may_hold_the_course_or_be_on_another_machine(tmp_path):
    (tmp_path / "course").mkdir()
    (tmp_path / "data.txt").write_text("data")
    folders = [str(tmp_path), str(tmp_path / "absent")]
    with serving(private=[str(tmp_path / "course")], readable=folders) as server:
        assert outcome(server, f"result = open('{tmp_path}/data.txt').read()") == "'data'"


@needs_confinement
def test_named_variables_are_set_before_modules_are_imported(room, tmp_path, monkeypatch):
    monkeypatch.setenv("DATA_DIR", "/données")
    monkeypatch.setenv("UNNAMED", "secret")
    room.configure('c.CourseGrader.environment = ["DATA_DIR"]')
    environment = make_plan(room.course, REGRESSION, confined=True).setting.environment
    (folder := tmp_path / "modules").mkdir()
    (folder / "early.py").write_text("import os; seen = os.environ['DATA_DIR']")
    prelude = f"import sys; sys.path.append({str(folder)!r})"
    with serving(prelude, modules=["early"], environment=environment) as server:
        source = "import sys; result = sys.modules['early'].seen, os.getenv('UNNAMED')"
        assert outcome(server, source) == repr(("/données", None))


def test_a_named_variable_that_is_not_set_is_an_error(room, monkeypatch):
    monkeypatch.delenv("DATA_DIR", raising=False)
    monkeypatch.setenv("EMPTY", "")
    room.configure('c.CourseGrader.environment = ["EMPTY", "DATA_DIR"]')
    with pytest.raises(CourseError, match="not set: DATA_DIR. Set them"):
        make_plan(room.course, REGRESSION, confined=True)
