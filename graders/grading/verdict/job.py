"""Everything about a grading but the submission and what runs it."""

from collections.abc import Callable, Sequence
from dataclasses import field

from graders.common.light_dataclass import dataclass
from graders.course.catalog import PRACTICE_SEED, Exercise
from graders.reports.record import Options


@dataclass(frozen=True)
class Job:
    exercises: Sequence[Exercise]
    seed: int = PRACTICE_SEED
    options: Options = field(default_factory=Options)
    skip_unstarted: bool = False
    locate: bool = True
    """Whether to search for the wrong line."""
    slowness: float = 1
    """How many times slower than usual Python is here. The search gets that much more time."""
    use_cache: bool = False
    """Whether inputs are kept on disk. Only a process that runs no learner's code may do so."""
    hints: bool = True
    step_format: str = "kata {action} {name}"
    """How the learner asks for a hint, lesson or check, where they are."""

    on_failure: Callable[[Exercise], None] | None = None
    """What to get on with when a check has failed, while the rest of the calls still run."""

    def step(self, action: str, name: str) -> str:
        return self.step_format.format(action=action, name=name)
