"""Whose each file in a platform's download is. Students are told apart by id, never by name."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import yaml

from course_utils.errors import CourseError
from course_utils.files import digest
from course_utils.gradebook.groups import EVERY
from course_utils.gradebook.people import Person
from course_utils.term import canvas_names, plain_names
from course_utils.term.claims import GIVE_A_ROSTER, Claim, Context, Download
from course_utils.term.class_lists import GROUP_WORDS
from course_utils.term.downloads import DAMAGED, Entry
from course_utils.term.identity import could_name, slug

MOODLE = re.compile(
    r"(?P<prefix>(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_)file(_/|/|_)(?P<file>.+)"
)
BLACKBOARD = re.compile(r"(?P<who>[^/]+?)_attempt_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)")
RECEIPT = re.compile(r"^[^:\n]+: (.*) \((.+)\)", re.MULTILINE)
TYPED_IN = re.compile(r"_assignsubmission_onlinetext|_(text|link)\.html$")
GRADESCOPE_INDEX = "submission_metadata.yml"
GIVE_THE_WORKSHEET = "Give this assignment's grading worksheet with --roster"


def sort_out(entries: list[Entry], context: Context, platform: str = "") -> Download:
    """Each entry ends up in a claim, or in `unplaced` with the reason."""
    usable, doubt = _without_wrapper([entry for entry in entries if not entry.problem], context)
    if doubt:
        download = Download("plain")
    else:
        download = READERS[platform or _recognise(usable, context)](usable, context)
    placed = {claim.entry.name for claim in download.claims} | {GRADESCOPE_INDEX}
    for name in [entry.name for entry in usable if entry.name not in placed]:
        typed = TYPED_IN.search(name) and "it was typed into the platform, and not uploaded"
        download.unplaced.setdefault(name, doubt or typed or "its name does not say whose it is")
    download.unplaced |= {entry.name: entry.problem for entry in entries if entry.problem}
    return download


def _marked_as(entries: list[Entry]) -> str:
    """The platform, if it has left a mark that nothing else would."""
    names = [entry.name for entry in entries]
    marks = {
        "gradescope": GRADESCOPE_INDEX in names,
        "moodle": any("_assignsubmission_" in name.partition("/")[0] for name in names),
        "blackboard": any(map(BLACKBOARD.fullmatch, names)),
    }
    return next((platform for platform, found in marks.items() if found), "")


def _recognise(entries: list[Entry], context: Context) -> str:
    if platform := _marked_as(entries):
        return platform
    possible = [each for entry in entries if (each := canvas_names.readings(entry))]
    as_canvas = sum(any(canvas_names.known_user(c, context) for c in each) for each in possible)
    as_plain = sum(plain_names.names_a_student(each[0].entry, context) for each in possible)
    if as_canvas != as_plain:
        return "canvas" if as_canvas > as_plain else "plain"
    if not possible:
        return "plain"
    others = plain_names.read_plain(entries, context).claims
    rivals = {claim.ids for claim in others if not canvas_names.readings(claim.entry)}
    if len(rivals) < len(possible) and canvas_names.is_consistent(
        [each[0] for each in possible if len(each) == 1]
    ):
        return "canvas"
    raise CourseError(
        f"{possible[0][0].entry.name!r} could be named by Canvas or for a student's id. Nothing "
        "was placed. Say which, with --platform canvas or --platform plain."
    )


def _without_wrapper(entries: list[Entry], context: Context) -> tuple[list[Entry], str]:
    """Zipping a folder puts everything inside one more. A lone student's own folder is not that.

    With the entries comes a doubt, if nothing says which of the two a folder is.
    """
    while len(tops := {entry.name.partition("/")[0] for entry in entries}) == 1:
        inner = [replace(entry, name=entry.name.partition("/")[2]) for entry in entries]
        if _marked_as(entries) or not all(entry.name for entry in inner):
            break
        if not _marked_as(inner):
            theirs = plain_names.is_a_students(tops.pop(), inner, context)
            if theirs:
                return entries, theirs if isinstance(theirs, str) else ""
        entries = inner
    return entries, ""


def _moodle(entries: list[Entry], context: Context) -> Download:
    """The number is a participant's or a group's, and only the name beside it says which."""
    download, rows = Download("moodle"), {row.participant: row for row in context.worksheet}
    groups = defaultdict[str, dict[str, list[str]]](lambda: defaultdict(list))
    for row in context.worksheet:
        if group := row.groups.get(EVERY):
            groups[slug(group)][group].append(row.participant)
    known_groups = set(map(slug, context.groups.values()))
    matches = [(entry, match) for entry in entries if (match := MOODLE.fullmatch(entry.name))]
    namesakes = Counter(name for name, _ in {(slug(m["name"]), m["id"]) for _, m in matches})
    for entry, match in matches:
        name, key, ids, why = match["name"], slug(match["name"]), [match["id"]], ""
        if key in groups:
            ids, *others = groups[key].values()
            if others or namesakes[key] > 1:
                why = "several groups have that name. Rename one in Moodle, and download again"
        elif not rows:
            if key in known_groups or key.startswith(GROUP_WORDS):
                why = f"it is named like a group. {GIVE_THE_WORKSHEET}"
        elif ids[0] not in rows or not could_name(name, rows[ids[0]].person.name):
            why = f"the worksheet has no such group, nor a participant {ids[0]} of that name"
            why += f". {GIVE_THE_WORKSHEET}"
        if why:
            download.unplaced[entry.name] = why
            continue
        theirs = [rows[number] for number in ids if number in rows]
        time = next((row.time for row in theirs if row.time), "")
        reply_to = match["prefix"] + "file_/"
        download.claims.append(
            Claim(tuple(ids), match["file"], entry, name, time=time, reply_to=reply_to)
        )
        download.people |= {r.participant: r.person for r in theirs} or {ids[0]: Person("", name)}
        download.groups |= {r.participant: r.groups[EVERY] for r in theirs if r.groups.get(EVERY)}
    return download


def _blackboard(entries: list[Entry], context: Context) -> Download:
    """Both the title and a username may hold underscores. A receipt or the roster divides them."""
    download, names = Download("blackboard"), {}
    matches = [(entry, match) for entry in entries if (match := BLACKBOARD.fullmatch(entry.name))]
    for entry, match in matches:
        said = not match["file"] and entry.size < 10**6 and RECEIPT.search(_text(entry))
        if said and match["who"].endswith("_" + said[2]):
            names[said[2]] = said[1]
    splits = defaultdict(list)
    for who in {match["who"] for _, match in matches}:
        for gap in re.finditer("_(?=.)", who):
            splits[who[: gap.start()]].append(who[gap.end() :])
    votes = {
        title: (
            sum(user in names for user in users),
            sum(bool(context.directory.matches(Person(user))) for user in users),
            len(users),
        )
        for title, users in splits.items()
    }
    best = max(votes.values(), default=None)
    titles = sorted(title for title in votes if votes[title] == best)
    for entry, match in matches:
        users = [match["who"][len(t) + 1 :] for t in titles if match["who"].startswith(t + "_")]
        if users and len(titles) > 1:
            download.unplaced[entry.name] = (
                f"no receipt says where the title ends and the username begins. {GIVE_A_ROSTER}"
            )
        elif users:
            user, time = users[0], match["time"]
            when, name = f"{time[:10]} {time[11:].replace('-', ':')}", names.get(user, "")
            file = match["file"] or "receipt.txt"
            download.claims.append(Claim((user,), file, entry, name, time, time=when))
            download.people[user] = Person(user, name, ids={"blackboard": user})
    return download


def _text(entry: Entry) -> str:
    try:
        return entry.read().decode("utf-8-sig", "replace")
    except DAMAGED:
        return ""  # It is listed when it comes to be placed.


def _gradescope(entries: list[Entry], context: Context) -> Download:
    download = Download("gradescope")
    try:
        source = next(entry for entry in entries if entry.name == GRADESCOPE_INDEX)
        text = source.read()
        # This loader leaves every value as text.
        index = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        submitters = {
            folder: [_submitter(person) for person in about.get(":submitters") or []]
            for folder, about in index.items()
        }
    except (StopIteration, yaml.YAMLError, AttributeError, TypeError, *DAMAGED) as error:
        raise CourseError(
            f"{GRADESCOPE_INDEX} is missing or is not Gradescope's: {error}"
        ) from error
    download.snapshot = f"{source.modified} {digest(text)}"
    # Students type their own SID, so two may have the same one.
    everyone = {(p.id, p.email) for people in submitters.values() for p in people}
    holders = Counter(sid for sid, _ in everyone)
    for entry in entries:
        folder, _, file = entry.name.partition("/")
        listed = [
            Person(p.email, p.name, p.email) if holders[p.id] > 1 else p
            for p in submitters.get(folder, [])
        ]
        if file and (people := {person.id: person for person in listed if person.id}):
            name, time = listed[0].name, index[folder].get(":created_at", "")
            download.claims.append(Claim(tuple(people), file, entry, name, folder, time=time))
            download.people |= people
    return download


def _submitter(about: dict[str, str]) -> Person:
    sid, email = (about.get(key, "").strip() for key in (":sid", ":email"))
    ids = {"sis": sid} if sid not in ("", "~", "null") else {}
    return Person(ids.get("sis", email), about.get(":name", ""), email, ids=ids)


READERS = {
    "canvas": canvas_names.read_canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "gradescope": _gradescope,
    "plain": plain_names.read_plain,
}
