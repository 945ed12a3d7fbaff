"""Finds answers that are the same or nearly so, where chance is a poor explanation."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

from graders.classroom.copies.normalized_code import NormalizedCode
from graders.common.light_dataclass import dataclass

# Sizes count the nodes of a syntax tree. A line has about 12, and a plain PCA about 85.
MIN_SIZE_OF_REFERENCE = 50
MIN_SIZE_NEAR_REFERENCE = 60
MIN_EVIDENCE = 40
MIN_UNUSUAL_IF_NEAR = 25
STRONG_EVIDENCE = 80
USUAL_LINE_WEIGHT = 1 / 3
MIN_COMMON_GROUP = 4
LINES_FOR_EACH_CHANGE = 5
Statement = tuple[int, int]
"""A hash of its shape, and its size."""


class Match(NamedTuple):
    exercise: str
    is_same: bool
    """False if a line or a few differ."""
    evidence: int
    """The size of what the two answers share, with usual lines counting for less."""


@dataclass(frozen=True)
class Pair:
    """Two students whose answers are alike, each given by the name of their report."""

    first: str
    second: str | None
    """None stands for the reference."""
    matches: list[Match]

    @property
    def evidence(self) -> int:
        return sum(match.evidence for match in self.matches)

    @property
    def is_strong(self) -> bool:
        return self.evidence >= STRONG_EVIDENCE

    @property
    def both_ways(self) -> list[tuple[str, str | None]]:
        """Return each student of the pair, with the other side."""
        return [(self.first, self.second), *([(self.second, self.first)] if self.second else [])]


class CopyFinder:
    """Keeps each distinct answer once, and none of its text."""

    def __init__(self, references: Mapping[str, NormalizedCode]):
        self._references = references
        self._exercises: dict[str, _Answers] = {}

    def add(self, student: str, answers: Mapping[str, NormalizedCode]) -> None:
        for exercise, answer in answers.items():
            if exercise not in self._exercises:
                self._exercises[exercise] = _Answers(exercise, self._references.get(exercise))
            self._exercises[exercise].add(student, answer)

    def pairs(self) -> list[Pair]:
        """Return the pairs that share the most exercises first, and then the most evidence."""
        found: dict[tuple[str, str | None], list[Match]] = defaultdict(list)
        for answers in self._exercises.values():
            for one, other, match in answers.matches():
                found[(other, one) if other and other < one else (one, other)].append(match)
        pairs = [Pair(first, second, matches) for (first, second), matches in found.items()]
        return sorted(
            pairs,
            key=lambda pair: (-len(pair.matches), -pair.evidence, pair.first, pair.second or ""),
        )


class _Answers:
    """The class's answers to one exercise, each known by its signature."""

    def __init__(self, exercise: str, reference: NormalizedCode | None):
        self._exercise = exercise
        self._reference_signature = reference.signature if reference else ""
        self._reference = Counter(reference.statements if reference else ())
        self._students: dict[str, list[str]] = defaultdict(list)
        self._statements: dict[str, Counter[Statement]] = {}
        self._users: Counter[Statement] = Counter()
        self._count = 0

    def add(self, student: str, answer: NormalizedCode) -> None:
        self._students[answer.signature].append(student)
        self._statements[answer.signature] = Counter(answer.statements)
        self._users.update(set(answer.statements))
        self._count += 1

    def matches(self) -> Iterator[tuple[str, str | None, Match]]:
        neighbours = self._neighbours()
        for signature, students in self._students.items():
            if self._is_common(len(students)):
                continue
            ring = sum(len(self._students[one]) for one in [signature, *neighbours[signature]])
            if match := self._with_reference(signature, ring):
                yield from ((student, None, match) for student in students)
                continue
            if signature == self._reference_signature:
                continue
            own = self._statements[signature]
            if (evidence := self._evidence(own, len(students))) >= MIN_EVIDENCE:
                match = Match(self._exercise, True, round(evidence))
                yield from ((one, other, match) for one, other in combinations(students, 2))
            for near in neighbours[signature]:
                if near > signature and (match := self._nearly(own & self._statements[near], ring)):
                    pairs = product(students, self._students[near])
                    yield from ((one, other, match) for one, other in pairs)

    def _with_reference(self, signature: str, ring: int) -> Match | None:
        own = self._statements[signature]
        shared = own & self._reference
        size = _size(shared)
        if signature == self._reference_signature:
            return Match(self._exercise, True, size) if size >= MIN_SIZE_OF_REFERENCE else None
        if size < MIN_SIZE_NEAR_REFERENCE or not _are_near(own, self._reference):
            return None
        rare = _size(self._rare(shared, ring))
        is_evidence = rare >= MIN_UNUSUAL_IF_NEAR and not self._is_common(ring)
        return Match(self._exercise, False, rare) if is_evidence else None

    def _nearly(self, shared: Counter[Statement], ring: int) -> Match | None:
        """Weigh two answers that differ a little. Usual lines alone cannot make the case."""
        if self._is_common(ring) or _size(self._unusual(shared, ring)) < MIN_UNUSUAL_IF_NEAR:
            return None
        evidence = self._evidence(shared, ring)
        return Match(self._exercise, False, round(evidence)) if evidence >= MIN_EVIDENCE else None

    def _evidence(self, shared: Counter[Statement], ring: int) -> float:
        unusual = _size(self._unusual(shared, ring))
        return unusual + USUAL_LINE_WEIGHT * (_size(shared) - unusual)

    def _unusual(self, lines: Counter[Statement], ring: int) -> Counter[Statement]:
        """Keep the rare lines that the reference does not have."""
        rare = self._rare(lines, ring)
        return Counter({line: rare[line] for line in rare if line not in self._reference})

    def _rare(self, lines: Counter[Statement], ring: int) -> Counter[Statement]:
        """Keep the lines that few have, besides the `ring` students whose answers are alike."""
        most = ring + max(1, self._count // 20)
        return Counter({line: lines[line] for line in lines if self._users[line] <= most})

    def _is_common(self, ring: int) -> bool:
        return ring >= MIN_COMMON_GROUP and ring > math.sqrt(self._count)

    def _neighbours(self) -> dict[str, list[str]]:
        """Return for each answer those near it. Only answers that share rare lines are compared."""
        largest_ring = max(MIN_COMMON_GROUP, math.isqrt(self._count))
        holders: dict[Statement, list[str]] = defaultdict(list)
        neighbours: dict[str, list[str]] = defaultdict(list)
        for signature, own in self._statements.items():
            shared_size: Counter[str] = Counter()
            for line, times in self._rare(own, largest_ring).items():
                shared_size.update(dict.fromkeys(holders[line], times * line[1]))
                holders[line].append(signature)
            for other, size in shared_size.items():
                if size >= MIN_UNUSUAL_IF_NEAR and _are_near(own, self._statements[other]):
                    neighbours[signature].append(other)
                    neighbours[other].append(signature)
        return neighbours


def _are_near(one: Counter[Statement], other: Counter[Statement]) -> bool:
    """Tell whether each has at most two lines of its own, or one in five if that is more."""
    shared = (one & other).total()
    return max(one.total(), other.total()) - shared <= max(2, shared // LINES_FOR_EACH_CHANGE)


def _size(lines: Counter[Statement]) -> int:
    return sum(size * times for (_, size), times in lines.items())
