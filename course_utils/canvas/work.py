"""Students' attempts, placed as `course collect` would place them from Canvas's zip."""

from collections import defaultdict
from functools import partial

from course_utils.canvas.api import Api, Json, NotFound
from course_utils.canvas.memory import Memory
from course_utils.course import Course
from course_utils.gradebook.groups import read_groups
from course_utils.gradebook.origin import Origin
from course_utils.grading.intake import fingerprint_of
from course_utils.term.attempts import place
from course_utils.term.canvas_names import feedback_name, under_own_names
from course_utils.term.claims import Claim, reply_to
from course_utils.term.collect import Collected, expected_files
from course_utils.term.contents import contents_of
from course_utils.term.downloads import Entry
from course_utils.times import read_time, stamped


def fetch_work(
    course: Course, api: Api, assignment: str, submissions: dict[str, Json], memory: Memory
) -> Collected:
    expected = expected_files(course, assignment)
    limits, result = course.settings.limits_for(assignment), Collected("canvas")
    for student in _holders(course, assignment, submissions):
        folder, latest = course.path("submitted", assignment, student), submissions[student]
        had = memory.attempts[student] = memory.attempts.get(student, {}) if folder.exists() else {}
        times = {each["submitted_at"]: each for each in [*latest["submission_history"], latest]}
        user, outcomes = latest["user_id"], ["unchanged"]
        for when in sorted(filter(None, times)):
            attempt, time = times[when], stamped(read_time(when, None))
            label, ids = f"{student}, attempt {attempt['attempt']}", _file_ids(attempt)
            is_last = attempt is latest
            if not ids:
                result.unplaced |= {label: "it has no files"} if is_last else {}
                continue
            # An attempt that lost a file is worth fetching again only under other limits.
            whole, in_part = f"{time} {ids}", f"{time} {ids} {limits.file_mb} {limits.disk_mb}"
            problems = had.get(whole, had.get(in_part))
            # A zip from `course collect` may have taken its place, and a zip has no times.
            if problems is None or (is_last and not (folder / "timestamp.txt").exists()):
                files = sorted(attempt["attachments"], key=lambda file: file["id"])
                claims = under_own_names([_claim(api, user, file) for file in files], expected)
                problems = {}
                try:
                    contents = contents_of(claims, limits, problems, False)
                except NotFound as error:
                    result.unplaced[label] = str(error)
                    continue
                late, reply = bool(attempt.get("late")), reply_to(claims)
                origin = Origin(
                    "canvas", str(user), "", late, reply, ids[-1], time, fingerprint_of(contents)
                )
                outcomes.append(place(folder, contents, origin))
                had[in_part if problems else whole] = problems
            elif not is_last:
                continue  # What an earlier attempt lacks is said once.
            for file, why in problems.items():
                result.unplaced[f"{label}, {file}"] = why
        result.outcomes["new" if "new" in outcomes else outcomes[-1]] += [student] * folder.exists()
    return result


def _holders(course: Course, assignment: str, submissions: dict[str, Json]) -> list[str]:
    """Canvas shows a group's work under every member. It goes where it was before, if anywhere."""
    groups, sharing = read_groups(course, assignment), defaultdict(list)
    for student, submission in sorted(submissions.items()):
        if submission["submitted_at"]:
            team = groups[student].members if student in groups else [student]
            sharing[team[0], _file_ids(submission)].append(student)
    return [
        next((s for s in students if s in groups and groups[s].holder == s), students[0])
        for students in sharing.values()
    ]


def _file_ids(attempt: Json) -> tuple[int, ...]:
    return tuple(sorted(file["id"] for file in attempt.get("attachments") or []))


def _claim(api: Api, user: int, file: Json) -> Claim:
    name = file["display_name"].replace("/", "_").replace("\\", "_").replace("\0", "_")
    offered = file.get("url") and file.get("size") is not None
    problem = "" if offered else "Canvas does not offer it for download"
    entry = Entry(name, file.get("size") or 0, partial(api.download, file), problem)
    return Claim((), name, entry, reply_to=f"student_{user}_{file['id']}_{feedback_name(name)}")
