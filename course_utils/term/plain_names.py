"""A download from no platform: `<id>/...`, `<id>.ipynb` or `<id>_<notebook>.ipynb`."""

import re
from pathlib import PurePosixPath

from course_utils.gradebook.people import Person
from course_utils.term.canvas_names import readings
from course_utils.term.claims import GIVE_A_ROSTER, Claim, Context, Download
from course_utils.term.downloads import Entry

WRAPPER = re.compile(r"(?i)submi[st]|download|export|hand-?ins?$|^(all|class|students)$")


def read_plain(entries: list[Entry], context: Context) -> Download:
    download = Download("plain")
    for entry in entries:
        top, _, file = entry.name.partition("/")
        said = student = top if file else _named(top, context)
        if context.directory.has_roster and not _is_known(student, context):
            student = _on_roster(top, context)
            if student:
                download.lists["Read by the id that it begins with"].append(f"{top} as {student}")
            elif said:
                download.unplaced[entry.name] = (
                    f"{said} is not on the roster. Rename it, or add them with `course roster FILE`"
                )
        if student:
            name = file.removeprefix(context.assignment + "/") or top
            download.claims.append(Claim((student,), name, entry))
            download.people[student] = Person(student)
    return download


def is_a_students(folder: str, inner: list[Entry], context: Context) -> bool | str:
    """Whether a download's only folder is one student's, or else what must be given to tell."""
    names = [entry.name for entry in inner]
    if _is_known(folder, context):
        return True
    if any(name.startswith(context.assignment + "/") for name in names):
        return True
    if 2 * sum(bool(readings(entry)) for entry in inner) > len(inner):
        return False
    students = {n.partition("/")[0] if "/" in n else _named(n, context) for n in names} - {""}
    if any(_is_known(student, context) for student in students):
        return False
    if folder == context.assignment or WRAPPER.search(folder):
        return False
    own = any("/" not in n and _is_work(n) and not _named(n, context) for n in names)
    if own or len(students) != 1:
        return own or not students
    return students == {folder} or (
        f"it could be from {folder} or from {students.pop()}. {GIVE_A_ROSTER}, "
        f"or put the notebook in a folder of the student's id as {context.expected[0]}"
    )


def names_a_student(entry: Entry, context: Context) -> bool:
    return _is_known(_named(entry.name, context), context) or bool(_on_roster(entry.name, context))


def _is_work(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".zip"))


def _named(file: str, context: Context) -> str:
    """A file's name, less the assignment's."""
    names = [context.assignment, *(PurePosixPath(name).stem for name in context.expected)]
    stems = "|".join(map(re.escape, names))
    ours = rf"(?i)(^|[-_ ]+)({stems})( ?\(\d+\)|-\d)?$|^({stems})[-_ ]+"
    return re.sub(ours, "", PurePosixPath(file).stem) if _is_work(file) else ""


def _is_known(student: str, context: Context) -> bool:
    return bool(student and context.directory.matches(Person(student)))


def _on_roster(name: str, context: Context) -> str:
    """The longest beginning of the name that is an id, unless a number goes on from there."""
    ends = [match.start() for match in re.finditer(r"[-_ ](?![-_ ]*\d)|\.\w+$", name)]
    return next((name[:end] for end in reversed(ends) if _is_known(name[:end], context)), "")
