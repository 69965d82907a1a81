"""`course collect`: a platform's download into `submitted/`. No earlier work is ever deleted."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from zoneinfo import ZoneInfo

from course_utils.authoring.build import support_files
from course_utils.course import Course
from course_utils.errors import CourseError
from course_utils.gradebook.groups import EVERY, read_groups, read_memberships
from course_utils.gradebook.made_up import refuse_a_mixed_class
from course_utils.gradebook.origin import Origin
from course_utils.gradebook.people import Person, read_people, save_people
from course_utils.grading.intake import fingerprint_of
from course_utils.term.attempts import OLDER, place
from course_utils.term.claims import Claim, Context, Download, reply_to
from course_utils.term.class_lists import read_class_list
from course_utils.term.contents import contents_of
from course_utils.term.downloads import opened
from course_utils.term.enrol import match_rows
from course_utils.term.identity import Directory, merged, vacant_id
from course_utils.term.platforms import GIVE_THE_WORKSHEET, sort_out
from course_utils.term.sharing import record_sharing, settle_holders
from course_utils.times import read_time, stamped, zone_named
from coursekit.checks.sheet import SUFFIX

GIVE_AN_EXPORT = "Give the platform's own class list with --roster or `course roster FILE`"


@dataclass
class Collected:
    platform: str
    outcomes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    late: list[str] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)  # What to tell, by heading.


def collect(
    course: Course,
    assignment: str,
    source: Path,
    platform: str = "",
    roster: Path | None = None,
    zone: str = "",
) -> Collected:
    refuse_a_mixed_class(course, adding_real=True)
    known = read_people(course)
    context, problems = _context(course, assignment, known, roster)
    origins = {
        student: Origin.read(course.path("submitted", assignment, student))
        for student in course.students("submitted", assignment)
    }
    with opened(source) as entries:
        download = sort_out(entries, context, platform)
        students = _students(download, context, origins)
        hand_ins = defaultdict(list)
        for claim in sorted(download.claims, key=lambda claim: claim.order):
            if any(each in students for each in claim.ids):
                hand_ins[claim.ids, claim.attempt].append(claim)
        # Every time is read before anything is written, so that a bad one changes nothing.
        clock = zone_named(zone) if zone else course.settings.zone
        timed = [(_utc(claims[-1].time, clock), claims) for claims in hand_ins.values()]
        timed.sort(key=lambda pair: pair[0])
        _record_people(course, download, students, context, known)
        made = download.snapshot.partition(" ")[0]
        is_stale = made and any(made < o.snapshot.partition(" ")[0] for o in origins.values())
        joined = [] if is_stale else record_sharing(course, download, students, context)
        result = _place_all(course, assignment, download, timed, students, origins)
    fresh = {*joined, *result.outcomes.get("new", []), *result.outcomes.get("resubmitted", [])}
    together = {students.get(key) for ids, _ in hand_ins if ids[1:] for key in ids}
    holders = {student for each in result.outcomes.values() for student in each}
    settle_holders(course, assignment, sorted(holders & together & fresh))
    people = context.directory.people
    strangers = [s for s in students.values() if not people.get(s, Person(s)).on_roster]
    result.lists |= download.lists | {
        "Put in groups, which share a grade (`course roster` shows them)": joined,
        "Not on the roster": strangers if context.directory.has_roster else [],
        "Rows of the roster that were not used": problems,
    }
    return result


def expected_files(course: Course, assignment: str) -> list[str]:
    """The names of the assignment's own files."""
    support = support_files(course, course.path("source", assignment))
    notebooks = [path.name for path in course.masters(assignment)]
    return notebooks + [name for name in support if not name.endswith(SUFFIX)]


def _context(
    course: Course, assignment: str, known: dict[str, Person], roster: Path | None
) -> tuple[Context, list[str]]:
    """What the gradebook knows, with what the roster adds, and what is wrong with the roster."""
    expected = expected_files(course, assignment)
    people, groups = dict(known), read_memberships(course, assignment)
    source = read_class_list(course, roster) if roster else None
    for person, row in match_rows(Directory(known.values()), source) if source else []:
        people[person.id] = person
        if group := row.groups.get(assignment) or row.groups.get(EVERY):
            groups[person.id] = group
    worksheet = [row for row in source.rows if row.participant] if source else []
    context = Context(assignment, expected, Directory(people.values()), groups, worksheet)
    return context, source.problems if source else []


def _students(download: Download, context: Context, origins: dict[str, Origin]) -> dict[str, str]:
    """The student for each of the platform's ids. Files that have none join `unplaced`."""
    directory, people = context.directory, download.people
    # Whoever was collected before keeps their folder, with or without a roster.
    before = {o.id: s for s, o in origins.items() if o.platform == download.platform}
    students = {key: before[key] for key in people if key in before}
    found, problems = directory.resolve({key: each for key, each in people.items() if each.id})
    taken = {*directory.people, *found.values()}
    for key in people.keys() - students.keys():
        if key in found:
            students[key] = found[key]
        elif not people[key].id:  # The same number is someone else's on another assignment.
            students[key] = vacant_id(f"participant-{key}" if key.isdecimal() else key, taken)
    # Otherwise the whole class would be in the gradebook twice.
    nobody_known = directory.people.keys().isdisjoint(students.values())
    if directory.has_roster and nobody_known and not context.worksheet:
        how = GIVE_THE_WORKSHEET if download.platform == "moodle" else GIVE_AN_EXPORT
        for key in [key for key in students if not key.startswith("anon_")]:
            problems[key] = f"the roster has nobody of that id. {how}"
            del students[key]
    for claim in download.claims:
        lost = [key for key in claim.ids if key not in students]
        if len(lost) == len(claim.ids):
            download.unplaced[claim.entry.name] = problems[lost[0]]
        else:
            download.unplaced |= {f"{key}'s share of a hand-in": problems[key] for key in lost}
    return {key: students[key] for key in people if key in students}


def _utc(text: str, zone: ZoneInfo | None) -> str:
    try:
        return stamped(read_time(text, zone)) if text else ""
    except CourseError:
        read_time(text, zone or ZoneInfo("UTC"))  # It raises whatever a zone would not mend.
        raise CourseError(
            f"The platform gives times such as {text!r} with no time zone. Name the one that it "
            "shows you, with --timezone Europe/Berlin or in c.CourseGrader.timezone."
        ) from None


def _record_people(
    course: Course,
    download: Download,
    students: dict[str, str],
    context: Context,
    known: dict[str, Person],
) -> None:
    """Those who handed in, and their partners. Only `course roster` changes a roster's details."""
    said = {student: download.people[key] for key, student in students.items()}
    for student, person in said.items():  # One who kept an earlier folder takes nobody's ids.
        if any(
            each.id != student and each.id in known for each in context.directory.matches(person)
        ):
            said[student] = Person(student, person.name)
    groups = {context.groups[student] for student in said if student in context.groups}
    partners = [student for student, group in context.groups.items() if group in groups]
    people = []
    for student in {*said, *partners}:
        old = known.get(student, Person(student))
        person = merged(Person(student), said.get(student, old))
        person = merged(person, context.directory.people.get(student, old))
        person = merged(person, old) if old.on_roster else person
        people.append(replace(person, on_roster=old.on_roster, extra_days=old.extra_days))
    save_people(course, [person for person in people if person != known.get(person.id)])


def _place_all(
    course: Course,
    assignment: str,
    download: Download,
    hand_ins: list[tuple[str, list[Claim]]],
    students: dict[str, str],
    origins: dict[str, Origin],
) -> Collected:
    result, outcomes = Collected(download.platform, unplaced=download.unplaced), dict[str, str]()
    limits, chosen = course.settings.limits_for(assignment), []
    holders = {group.holder for group in read_groups(course, assignment).values()}
    for time, claims in hand_ins:
        last = claims[-1]
        contents = contents_of(claims, limits, result.unplaced, download.platform == "plain")
        fingerprint = fingerprint_of(contents)
        # A group's work stays with the member who has it, since their marks are there.
        ranks = {
            key: (
                origins.get(student, Origin()).contents == fingerprint,
                student in holders,
                student in origins,
            )
            for key in last.ids
            if (student := students.get(key))
        }
        key = max(ranks, key=ranks.__getitem__)
        student, folder = students[key], course.path("submitted", assignment, students[key])
        about = last.name, last.late, reply_to(claims), last.order, time, fingerprint
        origin = Origin(download.platform, key, *about, snapshot=download.snapshot)
        outcome = place(folder, contents, origin)
        outcomes[student] = "new" if outcomes.get(student) == "new" else outcome
        if origins.get(student, origin).chosen:
            chosen.append(student)
        elif last.late and outcome != OLDER:
            result.late.append(student)
    for student, outcome in outcomes.items():
        result.outcomes[outcome].append(student)
    command = f"course attempt {assignment} STUDENT"
    result.lists = {
        "Resubmitted": result.outcomes.get("resubmitted", []),
        "Flagged late": result.late,
        f"A later attempt is here, and counts (`{command}` lists them)": result.outcomes.get(
            OLDER, []
        ),
        f"The attempt that you chose still counts (`{command} --latest` undoes that)": chosen,
    }
    return result
