"""Hints that follow the learner's fault: the wrong step, a question on its line, then the edit."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from graders.common.light_dataclass import dataclass
from graders.course.catalog import Exercise
from graders.reports.record import ExerciseResult, Slip

UNWRITTEN = "not written yet"
NO_HINTS = "This assignment has hints switched off."
NO_MORE = "There are no more hints for this code. Change it, check it, and ask again."


class Hint(NamedTuple):
    label: str
    text: str
    slip: Slip | None = None
    code: str = ""


class Turn(NamedTuple):
    hints: list[Hint]
    following: str = ""
    """What asking again would give, if anything."""


@dataclass
class HintState:
    """How far a learner has come through an exercise's hints. Each face only stores this record."""

    digest: str = ""
    """Identifies the code that the last hint was about."""
    ideas: int = 0
    """How many of the exercise's own hints they have had."""
    steps: int = 0
    """How many hints they have had on that code."""

    def take(self, exercise: Exercise, result: ExerciseResult | None, digest: str) -> Turn:
        """Return the next hints, and move on. The hints on a failure restart when code changes."""
        if digest != self.digest:
            self.digest, self.steps = digest, 0
        if result is None or result.status not in ("passed", "failed"):
            self.ideas = min(max(self.ideas, 0) + 1, len(exercise.hints))
            has_more = self.ideas < len(exercise.hints)
            return Turn(_ideas(exercise)[: self.ideas], "another hint" * has_more)
        if result.status == "passed":
            return Turn([_after_a_pass(result)])
        own, step = [*_on_the_fault(result)], self.steps
        self.steps += 1
        # The exercise's own hints are about the method, which is no help with an edit or a hang.
        is_enough = bool(own and own[-1].code) or _never_ran(result)
        ideas = [] if is_enough else _ideas(exercise)[max(self.ideas, 0) :]
        if not (left := [*own[step:], *ideas]):
            return Turn([Hint("no more", NO_MORE)])
        self.ideas += step >= len(own)
        if len(left) == 1:
            return Turn(left)
        return Turn(left[:1], "the change itself" if left[1].code else "another hint")


def _ideas(exercise: Exercise) -> list[Hint]:
    total = len(exercise.hints)
    return [Hint(f"hint {number}/{total}", text) for number, text in enumerate(exercise.hints, 1)]


def _on_the_fault(result: ExerciseResult) -> Iterator[Hint]:
    """Yield the hints on the first fault. None of them says what the report has said."""
    slip = result.slips[0] if result.slips else None
    rows = {row[0]: row[1] for row in result.feedback.rows} if result.feedback else {}
    if UNWRITTEN in rows.get("error", "") and "at" in rows:
        place = " ".join(rows["at"].split()).partition(": ")[0]
        yield Hint("first", f"Write the function that is still a stub, at {place}.")
    elif _never_ran(result) and not (slip and slip.question):
        error = " ".join(rows.get("because", rows.get("error", "")).split())
        yield Hint("error", f"Fix this before you work on the method. {error}", slip)
    if slip is None:
        return
    if slip.aim:
        yield Hint("step", slip.aim, slip)
    if slip.question:
        yield Hint("where", slip.question, slip)
    elif slip.evidence == "crash" and not _never_ran(result):
        text = (
            f"See each value before this line with `kata run {result.name}`, and check its shape."
        )
        yield Hint("where", text, slip)
    if slip.edit and slip.edit.strip() == "pass":
        yield Hint("edit", "Deleting this line fixes the fault.", slip, "(nothing)")
    elif slip.edit:
        text = "This change fixes the fault. Work out why it helps before you make it."
        yield Hint("edit", text, slip, textwrap.dedent(slip.edit))


def _never_ran(result: ExerciseResult) -> bool:
    """Return whether the code could not be loaded, did not finish, or imports a stub."""
    rows = {row[0]: row[1] for row in result.feedback.rows} if result.feedback else {"call": ""}
    is_stub = UNWRITTEN in rows.get("error", "") and bool(result.imports)
    return bool(result.interrupted) or "call" not in rows or is_stub


def _after_a_pass(result: ExerciseResult) -> Hint:
    missed = [check.claim for check in result.checks if check.stretch and check.status != "passed"]
    if not missed:
        return Hint("passed", f"{result.name} passes, and nothing is left to do in it.")
    text = f"{result.name} passes. Only its stretch goal is left, for no points: {missed[0]}."
    return Hint("stretch", f"{text} Check it to see an input on which your code misses that goal.")
