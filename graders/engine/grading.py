"""One submission's examinations, and the result of each."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from graders import catalog
from graders.engine import feedback, scoring
from graders.engine.examination import Examination
from graders.engine.unexamined import fault_of_ours, unexamined
from graders.reports.plain import one_line
from graders.reports.record import ExerciseResult, Options
from graders.submission.finding import Submission
from graders.submission.runner import Runner


@dataclass
class Grading:
    submission: Submission
    runner: Runner
    seed: int
    options: Options
    numpy_version: str = np.__version__
    _examinations: dict[str, Examination] = field(default_factory=dict)

    def examination(self, name: str) -> Examination:
        if name not in self._examinations:
            self._examinations[name] = Examination(
                catalog.find(name), self.submission, self.runner, self.seed, self.options.timeout
            )
        return self._examinations[name]

    def result(self, name: str) -> ExerciseResult:
        examination = self.examination(name)
        if not examination.error:
            try:
                with warnings.catch_warnings(action="ignore"):  # wrong answers hold NaN and worse
                    return self._pointing_to_imports(scoring.conclude(examination))
            except Exception as error:
                examination.error = error
        return fault_of_ours(name, examination.error)

    def _pointing_to_imports(self, result: ExerciseResult) -> ExerciseResult:
        """A failure may be another exercise's, if this one imports it."""
        for exercise in self.examination(result.name).imported if result.feedback else ():
            is_unwritten = unexamined(self.submission, exercise)
            if result.feedback and (is_unwritten or self.examination(exercise.name).broken):
                state = "is not written yet" if is_unwritten else "fails its own checks"
                pointer = (
                    f"{result.name} imports your {exercise.name}, which {state}. Mend that first."
                )
                result.feedback.cause = f"{result.feedback.cause} {pointer}".strip()
                result.feedback.next_step = f"kata check {exercise.name}"
                result.message = f"{result.message} {pointer}"
                break
        return result

    def notes(self, names: Sequence[str]) -> Iterator[str]:
        for examination in map(self.examination, names):
            for skipped in () if examination.error else examination.loaded.skipped:
                place = feedback.place_of(skipped, self.submission)
                yield f"Skipped {place} ({one_line(str(skipped), 160)})"
