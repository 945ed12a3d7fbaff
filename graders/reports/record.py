"""The record of one grading. Its fields are those of docs/report.schema.json."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, Self

from graders.errors import KataError
from graders.version import VERSION

FORMAT_VERSION = 1
MIN_MEMORY = 256
"""In MB. Below this NumPy itself may not start, which would be no fault of the learner's."""

CheckStatus = Literal["passed", "failed", "skipped"]
Status = Literal["passed", "failed", "not_started", "missing", "grader_error"]


@dataclass
class CheckResult:
    name: str
    claim: str
    kind: str
    stretch: bool
    status: CheckStatus
    score: int
    max_score: int
    inputs_tried: int
    message: str | None = None


class ShortCall(NamedTuple):
    """A long call, as one that loads its arguments."""

    text: str
    files: dict[str, bytes]


@dataclass
class Feedback:
    """The one failure that a learner is shown."""

    claim: str
    rows: list[list[str]]
    """Pairs of label and text: the call, yours, expected."""
    cause: str
    next_step: str
    short_call: ShortCall | None = field(default=None, compare=False, repr=False)
    """For a terminal, where its files can be saved. It is not part of the JSON."""


@dataclass
class ExerciseResult:
    name: str
    status: Status
    score: int
    max_score: int
    mistake: str | None = None
    message: str | None = None
    cap: str | None = None
    file: str | None = None
    line: int | None = None
    feedback: Feedback | None = None
    checks: list[CheckResult] = field(default_factory=list)


@dataclass
class Options:
    """Besides the seed, the settings that can change a verdict."""

    timeout: float = 20.0
    memory: int = 1024
    allow_imports: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        timeout: float | None = None,
        memory: int | None = None,
        allow_imports: Iterable[str] = (),
    ) -> Self:
        """From a user's choices, where None stands for the default."""
        timeout = cls.timeout if timeout is None else timeout
        memory = cls.memory if memory is None else memory
        if not 0 < timeout <= 86_400:
            raise KataError(f"The timeout must be above 0 and at most a day, not {timeout:g}.")
        if not MIN_MEMORY <= memory <= 1_000_000:
            raise KataError(f"The memory cap must be {MIN_MEMORY} MB to 1 TB, not {memory} MB.")
        return cls(float(timeout), memory, list(allow_imports))

    def as_flags(self) -> list[str]:
        """Those that differ from the defaults."""
        flags = ["--timeout", f"{self.timeout:g}"] * (self.timeout != Options.timeout)
        flags += ["--memory", str(self.memory)] * (self.memory != Options.memory)
        return flags + [word for name in self.allow_imports for word in ("--allow-import", name)]


@dataclass
class Report:
    seed: int
    isolation: str
    exercises: list[ExerciseResult]
    notes: list[str] = field(default_factory=list)
    options: Options = field(default_factory=Options)
    grader_version: str = VERSION
    numpy_version: str | None = None
    files_hash: str | None = None
    error: str | None = None
    """Why the submission could not be read."""
    student: str | None = None
    student_id: str | None = None
    lms: str | None = None
    late: bool | None = None

    @property
    def score(self) -> int:
        return sum(exercise.score for exercise in self.exercises)

    @property
    def max_score(self) -> int:
        return sum(exercise.max_score for exercise in self.exercises)

    @property
    def exit_status(self) -> int:
        statuses = {exercise.status for exercise in self.exercises}
        if "grader_error" in statuses:
            return 3
        return 2 if self.error else int(bool(statuses - {"passed"}))

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        for exercise in fields["exercises"]:
            if exercise["feedback"]:
                del exercise["feedback"]["short_call"]
        if self.student is None:
            del fields["student"], fields["student_id"], fields["lms"], fields["late"]
        totals = {"score": self.score, "max_score": self.max_score}
        exercises = fields.pop("exercises")
        return {"format_version": FORMAT_VERSION, **totals, **fields, "exercises": exercises}

    def to_json(self) -> str:
        # ASCII survives any console. A CI log would obey "##[", even inside a string.
        return json.dumps(self.to_dict(), indent=2).replace("##[", "#\\u0023[") + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Raises ValueError if the text is not a report that this version can read."""
        try:
            fields = json.loads(text)
            if (version := fields.pop("format_version")) != FORMAT_VERSION:
                raise ValueError(f"its format is {version}; a newer pca-kata may read it")
            del fields["score"], fields["max_score"]
            exercises = [_exercise(**exercise) for exercise in fields.pop("exercises")]
            return cls(exercises=exercises, options=Options(**fields.pop("options")), **fields)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError("it is not a pca-kata report") from error


def _exercise(feedback: Any, checks: Any, **fields: Any) -> ExerciseResult:
    return ExerciseResult(
        feedback=feedback and Feedback(**feedback),
        checks=[CheckResult(**check) for check in checks],
        **fields,
    )
