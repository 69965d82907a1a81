"""Every use that we make of what another package does not document, and why.

A test here fails when such a part changes, and when the source begins to use another.
"""

import ast
import inspect
import pkgutil
from concurrent.futures import ProcessPoolExecutor
from operator import attrgetter

import pytest

from tests.support import ROOT

# Each part's parameters, or None where it only has to exist.
PARTS = {
    # nbgrader drops a renamed or damaged notebook before any preprocessor runs, and its feedback
    # knows nothing of penalties.
    "nbgrader.converters.base:BaseConverter.start": "self",
    # The formgrader goes by timestamp.txt alone, and no setting replaces this class.
    # These are nbgrader's own functions, as they were before `configure` replaced them.
    "course_utils.doors.formgrader:_stock_autograded": "self assignment_id",
    "course_utils.doors.formgrader:_stock_timestamp": "self assignment_id student_id",
    "course_utils.doors.formgrader:_stock_submissions": "self assignment_id",
    # It would start a second Python, by a name that may not be on the PATH.
    "nbgrader.api:get_alembic_version": "",
    "nbgrader.dbutil:ALEMBIC_DIR": None,
    # It does not quote the path of the gradebook.
    "nbgrader.coursedir:CourseDirectory._db_url_default.func": None,
    # It cannot add or drop a cell once there are submissions.
    "nbgrader.preprocessors:SaveCells._create_notebook": "self nb",
    # Its feedback would show hidden tests.
    "nbgrader.preprocessors:ClearHiddenTests._remove_hidden_test_region": "self cell",
    # The exchange builds first, takes the kit along, and follows no link.
    "nbgrader.exchange.default:ExchangeReleaseAssignment.init_src": "self",
    "nbgrader.exchange.default:Exchange.do_copy": "self src dest log",
    # Collecting tells a group's work from a member's untouched copy.
    "nbgrader.exchange.default:ExchangeCollect.init_dest": "self",
    # Cells run a statement at a time, under names that tell them from library code.
    "IPython.core.interactiveshell:InteractiveShell.run_ast_nodes": "self nodelist cell_name interactivity compiler result",
    "IPython.core.compilerop:CachingCompiler.get_code_name": "self raw_code transformed_code number",
    # Workers must end at once on an error.
    "concurrent.futures:ProcessPoolExecutor._processes": None,
    "concurrent.futures:ProcessPoolExecutor._result_queue._writer": None,
    # `Checker` finds the notebook's names, and a stream finds who wrote to it.
    "sys:_getframe": None,
    # A check that runs on is watched from another thread.
    "sys:_current_frames": None,
    # A copy of a node is made field by field.
    "ast:AST._fields": None,
    # An answer that comes from a master must have source to read back.
    "linecache:cache": None,
    "inspect:getblock": "lines",
    # mutmut has no interface for making mutants without running them.
    "mutmut.mutation.file_mutation:create_mutations": None,
    "mutmut.mutation.file_mutation:deep_replace": None,
    # canvasapi has no time-out or retry, and no other way in for a transport that has.
    "canvasapi.requester:Requester._session": None,
    # Pools must work without /dev/shm or named sockets.
    "_multiprocessing:SemLock._rebuild": None,
    "_multiprocessing:sem_unlink": None,
    "_posixshmem:shm_open": None,
    "_posixshmem:shm_unlink": None,
    "multiprocessing.synchronize:sem_unlink": None,
    "multiprocessing.heap:Arena._dir_candidates": None,
    "multiprocessing.connection:SocketListener": "address family backlog",
    "multiprocessing.connection:SocketClient": "address",
    "multiprocessing.connection:Connection._send_bytes": "self buf",
    "multiprocessing.context:SpawnProcess._Popen": "process_obj",
    "multiprocessing.context:ForkServerProcess._Popen": "process_obj",
    "multiprocessing.context:_concrete_contexts": None,
}


@pytest.mark.parametrize("part", PARTS)
def test_it_is_still_as_we_use_it(part, tmp_path, monkeypatch):
    if part.startswith("mutmut"):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "setup.cfg").write_text("[mutmut]\nsource_paths=.\n")
        pytest.importorskip("mutmut")
    if "ProcessPoolExecutor" in part:  # These belong to each pool.
        with ProcessPoolExecutor(1) as pool:
            assert attrgetter(part.partition("Executor.")[2])(pool) is not None
    elif part.startswith("canvasapi"):
        requester = pkgutil.resolve_name("canvasapi.requester:Requester")("", "")
        assert isinstance(requester._session, pkgutil.resolve_name("requests:Session"))
    elif (found := pkgutil.resolve_name(part)) is None or PARTS[part] is not None:
        assert list(inspect.signature(found).parameters) == PARTS[part].split()


def test_the_source_uses_no_other():
    used, own = set(), {"_exit"}  # That one is documented.
    for path in [*ROOT.glob("course_utils/**/*.py"), *ROOT.glob("coursekit/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case (
                    ast.FunctionDef(name)
                    | ast.AsyncFunctionDef(name)
                    | ast.AnnAssign(ast.Name(name))
                ):
                    own.add(name)
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    own.add(name)
                case ast.Attribute(_, name):
                    used.add(name)
                case ast.Import(names) | ast.ImportFrom(_, names):
                    module = getattr(node, "module", "") or ""
                    used.update(module.split("."), *(alias.name.split(".") for alias in names))
    private = {name for name in used - own if name.startswith("_") and not name.endswith("__")}
    listed = {name for part in PARTS for name in part.replace(":", ".").split(".")}
    assert "_getframe" in private
    assert private - listed == set()
