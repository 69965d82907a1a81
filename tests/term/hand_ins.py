"""Downloads and rosters for tests that collect and grade nothing."""

import csv
import io
import warnings
import zipfile

from course_utils.term.collect import collect
from course_utils.term.enrol import enrol
from tests.support import REGRESSION

CANVAS_GROUPS = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id"
WORKSHEET = "Identifier,Full name,Username,ID number,Email address,Status,Group,Grade,Maximum Grade,Last modified (submission)"


def zipped(files, made=(2027, 1, 20, 0, 0, 0)):
    """`files` is a dictionary, or pairs where a name is repeated."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(zipfile.ZipInfo(name, made), data)
    return packed.getvalue()


def table(room, *rows):
    """Each row is a line of text or a list of cells."""
    path = room.root.parent / "roster.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(next(csv.reader([r])) if isinstance(r, str) else r for r in rows)
    return path


def imported(room, *rows, assignments=None):
    return enrol(room.course, table(room, *rows), assignments)


def collected(room, files, made=(2027, 1, 20, 0, 0, 0), **options):
    (path := room.root.parent / "download.zip").write_bytes(zipped(files, made))
    return collect(room.course, REGRESSION, path, **options)


def filed(room):
    """The text of each file that counts, by student and name."""
    return {
        folder.parent.name: {
            path.relative_to(folder).as_posix(): path.read_text()
            for path in folder.rglob("*")
            if path.is_file() and path.name != "timestamp.txt"
        }
        for folder in room.root.glob(f"submitted/*/{REGRESSION}")
    }


def gradescope(*submissions):
    """Each is its number, its hour, the notebook's text, and its submitters' SIDs."""
    index, files = "", {}
    for number, hour, text, *sids in submissions:
        people = "".join(f"  - :name: Made Up\n    :sid: '{sid}'\n" for sid in sids)
        index += f"submission_{number}:\n  :submitters:\n{people}  :created_at: 2027-01-15 {hour:02}:00:00.000000000 Z\n"
        files[f"export/submission_{number}/regression.ipynb"] = text
    return files | {"export/submission_metadata.yml": index}
