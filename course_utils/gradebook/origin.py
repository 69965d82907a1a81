"""Where a submission came from."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course_utils import files
from course_utils.errors import CourseError


@dataclass(frozen=True)
class Origin:
    """What the platform said of a student's work.

    It lies beside their folder, out of their reach, and goes into the gradebook with the grade.
    """

    platform: str = ""
    id: str = ""
    name: str = ""
    late: bool = False
    reply_to: str = ""
    order: int = 0
    time: str = ""  # In UTC, as nbgrader writes it.
    contents: str = ""
    # These say which attempt counts. No grade depends on them, so they are not compared.
    rank: int | None = field(default=None, compare=False)  # The highest is the latest attempt's.
    chosen: bool = field(default=False, compare=False)  # By the instructor, over any later one.
    # The time and digest of a download that holds only the attempts that count, as Gradescope's.
    snapshot: str = field(default="", compare=False)
    late_is_assumed: bool = field(default=False, compare=False)  # The flag is a later attempt's.

    @classmethod
    def read(cls, folder: Path) -> "Origin":
        try:
            data = json.loads(cls.path(folder).read_bytes())
        except FileNotFoundError:
            return cls()
        if "format" in data:  # Format 1 has no such key.
            raise CourseError(f"A newer release of this package wrote {cls.path(folder)}. Update.")
        return cls(**data)

    def write(self, folder: Path) -> None:
        files.write(self.path(folder), json.dumps(asdict(self), indent=1))

    @staticmethod
    def path(folder: Path) -> Path:
        return folder.with_name(f".{folder.name}.collected.json")
