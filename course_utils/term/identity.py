"""Which student a platform's ids belong to. A name never says, as two students may share one."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from course_utils.gradebook.people import Person, alias_key

FOLDER_NAME = re.compile(r"(?!\.)[^/\\*?\[\]]{1,100}")
# Nobody has two of these, so people who differ in one are different people.
ONE_EACH = ("canvas", "blackboard", "sis")
Key = TypeVar("Key", bound=Hashable)


class Directory:
    """The people that a course knows, by every id of theirs."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = {person.id: person for person in people}
        self.has_roster = any(person.on_roster for person in self.people.values())
        self._index = defaultdict(set)
        for person in self.people.values():
            for alias in person.aliases:
                self._index[alias_key(alias)].add(person.id)

    def matches(self, wanted: Person) -> list[Person]:
        """Those who fit best. More than one means that the ids do not decide."""
        near = set().union(*(self._index.get(alias_key(alias), ()) for alias in wanted.aliases))
        fits = {s: fit for s in sorted(near) if any(fit := _fit(wanted, self.people[s]))}
        # Where one has the id and another the email address, neither set holds the other.
        return [
            self.people[s] for s, fit in fits.items() if not any(fit < f for f in fits.values())
        ]

    def resolve(self, wanted: Mapping[Key, Person]) -> tuple[dict[Key, str], dict[Key, str]]:
        """The student's id for each of these different people, and why the rest have none.

        A newcomer gets the id that they come with, or another if that one is taken.
        """
        students, problems, rivals = {}, {}, defaultdict(list)
        taken = set(self.people)
        for key, person in wanted.items():
            found = self.matches(person)
            if len(found) > 1:
                problems[key] = f"its ids fit {' and '.join(p.id for p in found)} alike"
            elif found:
                rivals[found[0].id].append((_fit(person, found[0]), key))
            elif FOLDER_NAME.fullmatch(person.id) and _is_usable(person.id):
                students[key] = vacant_id(person.id, taken)
                taken.add(students[key])
            else:
                problems[key] = f"the id {person.id!r} cannot be a folder's name"
        for student, claims in rivals.items():
            winners = [key for fit, key in claims if not any(fit < other for other, _ in claims)]
            for _, key in claims:
                if [key] == winners:
                    students[key] = student
                else:
                    problems[key] = f"it and another both fit {student}. Correct the id of one"
        return students, problems


def vacant_id(wanted: str, taken: Container[str]) -> str:
    names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


def merged(old: Person, new: Person) -> Person:
    """`old`, with what `new` says. An id that a spreadsheet has respelt stays as it was."""
    ids = {k: v for k, v in new.ids.items() if alias_key(v) != alias_key(old.ids.get(k, ""))}
    same_email = alias_key(new.email) in ("", alias_key(old.email))
    return replace(
        old,
        name=new.name or old.name,
        email=old.email if same_email else new.email,
        section=new.section or old.section,
        ids=old.ids | ids,
        on_roster=old.on_roster or new.on_roster,
    )


def slug(name: str) -> str:
    """What is left of a name however a platform put it in a file's name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def could_name(text: str, name: str) -> bool:
    """Whether the text holds each word of the name. It checks an id, and never stands for one."""
    return all(slug(word) in slug(text) for word in re.split(r"[\s,]+", name))


def _is_usable(student: str) -> bool:
    return student.isprintable() and len(student.encode()) < 240


def _fit(wanted: Person, known: Person) -> tuple[set[str], bool, bool, bool]:
    """Ids of one kind that agree count for most, since each platform numbers people its own way."""
    ours, theirs = ({"email": each.email} | each.ids for each in (wanted, known))
    agree = {
        kind: alias_key(value) == alias_key(theirs[kind])
        for kind, value in ours.items()
        if value and theirs.get(kind)
    }
    if not any(agree.values()) and any(kind in agree for kind in ONE_EACH):
        return set(), False, False, False
    # Canvas's number is nobody's student number, though a course may use it as its own id.
    lasting = {alias_key(alias) for alias in wanted.aliases if alias != wanted.ids.get("canvas")}
    own = {alias_key(alias) for alias in (known.id, known.ids.get("lms", "")) if alias}
    by_lasting = not lasting.isdisjoint(map(alias_key, known.aliases))
    by_own = not own.isdisjoint(map(alias_key, wanted.aliases))
    if not any(agree.values()) and not by_lasting and "email" in agree:
        return set(), False, False, False  # Only that number fits, and by chance.
    return {kind for kind in agree if agree[kind]}, by_lasting, wanted.id == known.id, by_own
