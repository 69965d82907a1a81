"""Who shares each hand-in of a download, as the gradebook's groups."""

from collections import Counter, defaultdict

from course_utils.course import Course
from course_utils.gradebook.groups import choose_holder, read_groups, read_memberships, save_groups
from course_utils.term.claims import Context, Download


def record_sharing(
    course: Course, download: Download, students: dict[str, str], context: Context
) -> list[str]:
    """Merge what the download says into the groups. The result is those who joined one."""
    old, groups = read_memberships(course, context.assignment), dict(context.groups)
    named = {students[key]: name for key, name in download.groups.items() if key in students}
    parties = [
        sorted({students[key] for key in ids if key in students})
        for ids in dict.fromkeys(claim.ids for claim in download.claims)
    ]
    shared, members = [party for party in parties if party[1:]], _members(groups)
    # Students change partners on Gradescope, whose groups have no names but those given here.
    for name in {groups[student] for student in students.values() if student in groups}:
        if name == _name_for(members[name]):
            for student in members.pop(name):
                del groups[student]
    for party in shared:
        if members.get(groups.get(party[0], "")) != party:
            groups |= dict.fromkeys(party, _name_for(party))
    if shared:  # Where the platform has groups, those who handed in apart are apart.
        apart = Counter(groups.get(party[0]) for party in parties if party)
        for party in parties:
            if len(party) == 1 and apart[groups.get(party[0])] > 1:
                groups.pop(party[0], None)
    if (groups := groups | named) != old:
        save_groups(course, context.assignment, groups)
    return sorted(student for student in groups if groups[student] != old.get(student))


def settle_holders(course: Course, assignment: str, students: list[str]) -> None:
    """Their new hand-in is their group's, whatever a partner handed in before."""
    groups = read_groups(course, assignment)
    for student in students:
        if student in groups and groups[student].holder != student:
            choose_holder(course, assignment, student)


def _members(groups: dict[str, str]) -> dict[str, list[str]]:
    members = defaultdict(list)
    for student, name in sorted(groups.items()):
        members[name].append(student)
    return members


def _name_for(members: list[str]) -> str:
    return " + ".join(members)
