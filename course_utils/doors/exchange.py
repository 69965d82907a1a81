"""This course's parts of nbgrader's exchange, on the instructor's side. Students' are stock."""

import shutil
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseAssignment

from course_utils import files
from course_utils.authoring.current import build_first, refuse_outdated
from course_utils.authoring.kit import kit_for
from course_utils.doors.converters import course_of
from course_utils.errors import CourseError
from course_utils.gradebook.groups import read_groups
from course_utils.grading.intake import find_notebooks, read_folder
from course_utils.grading.master import Master
from course_utils.grading.result import SetAside
from course_utils.term.hub import SECRET, address_folder, hub_address
from course_utils.term.planning import ordinary_master


class ReleaseWithKit(ExchangeReleaseAssignment):
    """Puts the kit beside the notebook in the exchange, so that it is committed only once."""

    def init_src(self) -> None:
        course = course_of(self)
        names = [name for name in course.assignments() if name == self.coursedir.assignment_id]
        try:
            refuse_outdated(course, names)
            build_first(course, names, self.log.info)
        except CourseError as error:
            self.fail(str(error))
        super().init_src()

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        super().do_copy(src, dest, log)
        for name, path in kit_for(Path(src)).items():
            Path(dest, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(dest, name))


class CollectWork(ExchangeCollect):
    """Follows no link, and lets no untouched copy take the place of a group's work."""

    def init_dest(self) -> None:
        self.course, self.assignment = course_of(self), self.coursedir.assignment_id
        self.in_groups = {
            self.course.path("submitted", self.assignment, student)
            for student, group in read_groups(self.course, self.assignment).items()
            if group.members[1:]
        }
        self.masters: list[Master] = [
            ordinary_master(self.course, self.assignment, path)
            for path in (self.course.masters(self.assignment) if self.in_groups else [])
        ]

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        # nbgrader would copy what a link points to, and the instructor can read the solutions.
        if Path(src).is_symlink():
            self.log.error("%s is a link, and was not collected", src)
        elif any(path.is_symlink() for path in Path(src).rglob("*")):
            shutil.copytree(src, dest, symlinks=True)
        elif Path(dest) in self.in_groups and (address := self._only_an_address(Path(src))):
            files.write_folder(address_folder(Path(dest)), address)
            self.log.info("It is untouched, so it only says where to send their group's feedback.")
        else:
            super().do_copy(src, dest, log)

    def _only_an_address(self, folder: Path) -> dict[str, bytes]:
        """Feedback can only answer a hand-in, so a member with no work submits the blank."""
        limits, address = self.course.settings.limits_for(self.assignment), hub_address(folder)
        try:
            handed_in = read_folder(folder, limits, self.coursedir.ignore)
            found = find_notebooks(handed_in, self.masters)
        except (SetAside, OSError):
            return {}
        placed = (m.outline.place(found[m.name][1]) for m in self.masters if m.name in found)
        if not address or any(each.is_own for cells in placed for each in cells):
            return {}
        return {SECRET: address.secret} | {f"{name}.ipynb": b"" for name in address.notebooks}
