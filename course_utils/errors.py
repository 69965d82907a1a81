"""The one exception that commands show without a stack trace."""

import importlib.util


class CourseError(Exception):
    """Something the person running the command can put right. The message says how."""


def require_extra(extra: str, module: str) -> None:
    if not importlib.util.find_spec(module):
        raise CourseError(
            f"This needs the {extra} extra. In your clone of the course's repository, run: "
            f"pip install -c constraints.txt '.[{extra}]'"
        )
