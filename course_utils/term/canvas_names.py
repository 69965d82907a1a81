"""Canvas's download: `<name>[_LATE]_<user id>_<attachment id>_<file>`."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from course_utils.gradebook.people import Person
from course_utils.grading.intake import NOTEBOOK_NAME
from course_utils.term.claims import Claim, Context, Download
from course_utils.term.class_lists import GROUP_WORDS
from course_utils.term.downloads import Entry
from course_utils.term.identity import could_name, slug

ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5})_(?P<order>\d+)_(?=.)")
# It looks ahead, so that overlapping readings are all found.
NUMBERS = re.compile(r"_(?=((?P<late>LATE_)?(?P<id>[1-9]\d*)_(?P<order>[1-9]\d*)_).)")
RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")


def readings(entry: Entry) -> list[Claim]:
    """Several, where a group's name ends in a number or a file's name begins with one."""

    def claim(match: re.Match[str], name: str, end: int) -> Claim:
        return Claim(
            (match["id"],),
            entry.name[end:],
            entry,
            name,
            order=int(match["order"]),
            late=bool(match["late"]),
            reply_to=entry.name[:end] + feedback_name(entry.name),
        )

    if "/" in entry.name:
        return []
    if match := ANONYMOUS.match(entry.name):
        return [claim(match, "", match.end())]
    found = [claim(m, entry.name[: m.start()], m.end(1)) for m in NUMBERS.finditer(entry.name)]
    return [
        each
        for each in found
        if "LATE" not in each.name.split("_")[1:] and each.file not in ("text.html", "link.html")
    ]


def feedback_name(file: str) -> str:
    """Canvas shows feedback under the name of the file it answers, so the types must agree."""
    return "feedback" + (".ipynb" if NOTEBOOK_NAME.search(file) else PurePosixPath(file).suffix)


def is_consistent(claims: list[Claim]) -> bool:
    """Whether most are as Canvas writes them: a user has one name, and their files differ."""
    names = Counter(user for user, _ in {(claim.ids, claim.name) for claim in claims})
    files = Counter((claim.ids, claim.file) for claim in claims)
    odd = sum(names[claim.ids] > 1 or files[claim.ids, claim.file] > 1 for claim in claims)
    return 2 * odd <= len(claims)


def known_user(claim: Claim, context: Context) -> Person | None:
    found = context.directory.matches(Person(claim.ids[0], ids={"canvas": claim.ids[0]}))
    return found[0] if len(found) == 1 else None


def read_canvas(entries: list[Entry], context: Context) -> Download:
    download, by_user = Download("canvas"), defaultdict(list)
    for entry in entries:
        possible = readings(entry)
        if len(likely := _likeliest(possible, context)) == 1:
            by_user[likely[0].ids[0]].append(likely[0])
        elif possible:
            users = " or ".join(claim.ids[0] for claim in likely or possible)
            download.unplaced[entry.name] = (
                f"it could be from Canvas user {users}. Give Canvas's gradebook or its list of "
                "groups with --roster, or take the other number out of the file's name"
            )
    for user, claims in by_user.items():
        download.claims += under_own_names(claims, context.expected)
        name, known = claims[0].name, known_user(claims[0], context)
        if user.startswith("anon_"):
            download.people[user] = Person("")
            download.lists["Anonymous, so not matched to any roster"].append(user)
            continue
        group, for_group = known and context.groups.get(known.id), _is_a_groups(name, known)
        download.people[user] = Person(user, "" if for_group else name, ids={"canvas": user})
        if for_group and not group:
            heading = (
                "Named like a group, but no group is known, so only one member gets the grade. "
                f"`course roster FILE --assignment {context.assignment}` takes Canvas's groups"
            )
            download.lists[heading].append(f"{name} (user {user})")
    return download


def _likeliest(claims: list[Claim], context: Context) -> list[Claim]:
    if len(claims) == 1:
        return claims
    known = [(claim, user) for claim in claims if (user := known_user(claim, context))]
    named = [
        claim
        for claim, user in known
        for own in [user.name, context.groups.get(user.id, "")]
        if own and sorted(slug(own)) == sorted(slug(claim.name))  # Canvas puts the surname first.
    ]
    return list(dict.fromkeys(named)) or [claim for claim, user in known if user.on_roster]


def _is_a_groups(name: str, user: Person | None) -> bool:
    if user and user.on_roster and user.name:
        return not any(could_name(name, word) for word in user.name.split())
    return bool(re.search(r"[\d_]", name)) or name.startswith(GROUP_WORDS)


def under_own_names(claims: list[Claim], expected: list[str]) -> list[Claim]:
    """Canvas adds -1 or -2 to a name that it has seen before, and so do students."""
    renamed, stems = [], Counter(RESUBMITTED.sub("", claim.file) for claim in claims)
    for claim in claims:
        first = RESUBMITTED.sub("", claim.file)
        if first == claim.file or claim.file in expected or stems[first] > 1:
            renamed.append(claim)
        elif NOTEBOOK_NAME.search(first) or first.lower().endswith(".zip"):
            is_ours = first in expected or len(expected) == 1
            renamed.append(replace(claim, file=first) if is_ours else claim)
        else:  # The notebook may open it by either name.
            renamed += [replace(claim, file=first)] + [claim] * (first not in expected)
    return renamed
