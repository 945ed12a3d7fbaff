"""How far a learner has come through an exercise's hints. Each face only stores this record."""

from typing import NamedTuple

from graders.common.light_dataclass import dataclass
from graders.course.catalog import Exercise
from graders.practice import hints
from graders.reports.record import ExerciseResult

NO_HINTS = "This assignment has hints switched off."


class Turn(NamedTuple):
    hints: list[hints.Hint]
    following: str
    """What asking again would give, if anything."""


@dataclass
class HintState:
    digest: str = ""
    """Identifies the code that the last hint was about."""
    ideas: int = 0
    steps: int = 0

    def take(self, exercise: Exercise, result: ExerciseResult | None, digest: str) -> Turn:
        """Return the next hints, and move on. The hints on a failure restart when code changes."""
        position = hints.Position(self.ideas, self.steps if digest == self.digest else 0)
        turn = Turn(*hints.take_next(exercise, result, position))
        self.digest, self.ideas, self.steps = digest, position.ideas, position.steps
        return turn
