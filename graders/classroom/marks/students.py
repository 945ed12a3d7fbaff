"""Finds whom a line of adjustments.csv is about, and refuses a name that may be misspelt."""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

from graders.classroom.marks.names import are_alike
from graders.classroom.results.stored import Enrolled, Member
from graders.common import tables
from graders.common.errors import KataError
from graders.common.tables import key, words

EVERYONE = "*"
WORDS_FOR_EVERYONE = (EVERYONE, "everyone", "all")
MIN_LIKENESS = 0.8
MAX_WORDS = 4


@dataclass(frozen=True)
class NonSubmitter:
    """Someone who is not in the download."""

    name: str
    id: str | None = None
    """Their id in a sheet, once one has shown that they take the course."""
    has_left: bool = False
    """Whether an earlier download or the sheets say that they do not take it."""


class Students:
    """Knows the students of the download, those of the sheets, and those of earlier downloads."""

    def __init__(
        self, members: Mapping[str, Member], enrolled: Collection[Enrolled], former: Iterable[str]
    ):
        self._members, self._enrolled, self._former = members, enrolled, set(map(key, former))
        self._exact: dict[str, set[str]] = defaultdict(set)
        self._loose: dict[str, set[str]] = defaultdict(set)
        for report, member in members.items():
            for text in filter(None, [member.name, member.id]):
                self._exact[text].add(report)
                self._loose[_loosely(text)].add(report)
            self._loose[_loosely(member.given_name)].add(report)

    def knows(self, text: str) -> bool:
        is_known = _loosely(text) in self._loose or key(text) in WORDS_FOR_EVERYONE
        return bool(text) and (is_known or bool(self._in_sheet(text)))

    def find(self, text: str) -> str | NonSubmitter:
        """Return the name of the student's report, or EVERYONE, or someone with no report."""
        if not text:
            raise KataError("The line names no student.")
        if found := self._exact.get(text) or self._loose.get(_loosely(text)):
            others = [
                f"{person.name} ({person.id})"
                for person in self._enrolled
                if _loosely(person.id) == _loosely(text) and self._report_of(person) not in found
            ]
            _refuse_several(text, [*(self._members[report].name for report in found), *others])
            return next(iter(found))
        if _loosely(text) in WORDS_FOR_EVERYONE:
            return EVERYONE
        if people := self._in_sheet(text):
            _refuse_several(text, [f"{person.name} ({person.id})" for person in people])
            [person] = people
            if member := self._members.get(person.report):  # it may be their whole team's
                raise _misspelt(text, member.name)
            if report := self._report_of(person):
                return report
            return NonSubmitter(person.name, person.id, has_left=bool(person.report))
        if key(text) in self._former:
            return NonSubmitter(key(text), has_left=True)
        if meant := self._likely_meant(text):
            raise _misspelt(text, meant)
        return NonSubmitter(key(text), has_left=bool(self._enrolled))

    def _report_of(self, person: Enrolled) -> str | None:
        """Find their work, which may have come in since the sheet was filled.

        An id is not enough, since a Moodle team's may by chance be a participant's too.
        """
        if person.report in self._members:
            return person.report
        taken = {other.report for other in self._enrolled if other.lms == person.lms}
        for report, member in self._members.items():
            if (member.lms, member.id) == (person.lms, person.id) and report not in taken:
                is_theirs = person.lms == "canvas" or are_alike(member.given_name, person.name)
                return report if is_theirs else None
        return None

    def _in_sheet(self, text: str) -> list[Enrolled]:
        return [
            person
            for person in self._enrolled
            if _loosely(text) == _loosely(person.id)
            or words(text) in filter(None, map(words, [person.name, *person.other_names]))
        ]

    def _likely_meant(self, text: str) -> str | None:
        """Return a known name of which the text is a part, another order or a near miss.

        A number is never one, since a class's ids differ by a digit.
        """
        parts = words(re.sub(r"\d", " ", text[:200]))
        orders = permutations(parts) if len(parts) <= MAX_WORDS else [parts]
        spellings = {"".join(order) for order in orders} - {""}
        names = [member.given_name for member in self._members.values()]
        names += [person.name for person in self._enrolled]
        likeness = {
            name: max((_likeness(spelling, name) for spelling in spellings), default=0)
            for name in names
            if _digits(name) == _digits(text) or not (_digits(name) and _digits(text))
        }
        best = max(likeness, key=likeness.__getitem__, default="")
        return best if likeness.get(best, 0) >= MIN_LIKENESS else None


def _likeness(spelling: str, name: str) -> float:
    """Return a likeness from 0 to 1. A part of the name, or one slip in it, is alike enough."""
    parts = re.findall(r"[^\W\d_]+", key(name))
    letters = "".join(parts)
    matcher = difflib.SequenceMatcher(None, spelling, letters)
    longest = max(len(spelling), len(letters))
    is_one_slip = (
        longest > 2 and longest - sum(run.size for run in matcher.get_matching_blocks()) < 2
    )
    is_part = spelling in parts or (
        len(spelling) > 2 and (letters.startswith(spelling) or letters.endswith(spelling))
    )
    return max(matcher.ratio(), MIN_LIKENESS * (is_one_slip or is_part))


def _digits(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def _refuse_several(text: str, names: list[str]) -> None:
    if len(names) > 1:
        listed = " or ".join(sorted(f"'{name}'" for name in names))
        raise KataError(f"'{text}' could be {listed}. Give the name or id that is only theirs.")


def _misspelt(text: str, meant: str) -> KataError:
    return KataError(
        f"No student is called '{text}'. Did you mean '{meant}'? "
        "For someone else, who handed in nothing, give their id in the LMS's sheet."
    )


def _loosely(text: str) -> str:
    """Return a key that survives a spreadsheet, which may write the id 007 as 7 or 7.00."""
    text = key(text).removeprefix("'")
    number = tables.number(text) if len(text) < 16 else None
    return text if number is None else str(number)
