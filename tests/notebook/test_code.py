"""The names that a cell reads and binds, and what counts as a stub."""

import pytest

from coursekit.notebook.code import is_stub, names_in, statements


@pytest.mark.parametrize(
    ("source", "read", "bound"),
    [
        ("def f(x):\n    y = x\n    return y + z", {"z"}, {"f"}),
        ("def f():\n    global n\n    n = 1", set(), {"f", "n"}),
        ("import a.b, c as d\nfrom e import f", set(), {"a", "d", "f"}),
        ("%%time\nx = y", {"y"}, {"x"}),
        ("%timeit f(data)", {"get_ipython", "timeit", "f", "data"}, set()),
        ("x = await y", {"y"}, {"x"}),
        ("def broken(:", set(), set()),
    ],
)
def test_names(source, read, bound):
    assert (names_in(source).read, names_in(source).bound) == (read, bound)


@pytest.mark.parametrize(
    ("source", "stub"),
    [
        ('def f():\n    """Doc."""\n    raise NotImplementedError()', True),
        ("def f():\n    return 1\n    raise NotImplementedError()", False),
        ("class A:\n    def fit(self): raise NotImplementedError", True),
        (
            "class A:\n    def fit(self): return self\n    def predict(self): raise NotImplementedError",
            False,
        ),
        ("f = print", False),
    ],
)
def test_stubs(source, stub):
    assert is_stub(statements(source)[0]) is stub
