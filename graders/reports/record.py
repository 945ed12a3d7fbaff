"""The record of one grading. Its fields are those of docs/report.schema.json."""

import json
from collections.abc import Iterable
from dataclasses import field, fields, is_dataclass
from typing import Any, Literal, NamedTuple, Self

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.common.versioned import read_versioned, with_version
from graders.version import VERSION

FORMAT_VERSION = 1
MIN_MEMORY = 256
"""In MB. Below this NumPy itself may not start, which would be no fault of the learner's."""

CheckStatus = Literal["passed", "failed", "skipped"]
StepStatus = Literal["right", "wrong", "follows", "unknown"]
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


@dataclass
class Slip:
    """A line at which to look."""

    file: str
    line: int
    """In a notebook, it counts from the start of the cell."""
    evidence: str
    """repair, step, trace or crash."""
    sentence: str
    cell: int | None = None
    code: str = ""
    """The line, without its indentation."""
    start: int = 0
    end: int = 0
    """The part of `code` to underline."""
    edit: str | None = field(default=None, compare=False, repr=False)
    """The line as it ran when it was repaired. Only the last hint shows it."""
    aim: str = field(default="", compare=False, repr=False)
    """For the first hint: what the step is, and what its value should be."""
    question: str = field(default="", compare=False, repr=False)
    """For the second hint: what to ask about the underlined part."""


@dataclass
class StepResult:
    """A value that the learner's code computes on the input that is shown."""

    file: str
    line: int
    name: str
    shape: list[int] | None
    """It is None if the code stops before the line gives a value."""
    step: str | None
    """What the value should be. It is None if the value is not recognised."""
    status: StepStatus
    cell: int | None = None
    sizes: str = ""
    """The shape in the exercise's letters, such as "(N, D)", or a word such as "list"."""


@dataclass
class Layer:
    """One thing in a picture."""

    label: str
    style: str
    """data, true or yours."""
    shape: str
    """dots, or lines that each join two successive points."""
    points: list[list[float]]


@dataclass
class Picture:
    caption: str
    layers: list[Layer]


class Listing(NamedTuple):
    """A file of the learner's, or one cell of a notebook."""

    file: str
    cell: int | None
    code: str


class ShortCall(NamedTuple):
    """A long call, as one that loads its arguments."""

    text: str
    files: dict[str, bytes]


@dataclass
class Feedback:
    """The one failure that a learner is shown in full."""

    claim: str
    rows: list[list[str]]
    """Pairs of label and text: the call, yours, expected."""
    cause: str
    next_step: str
    others: list[str] = field(default_factory=list)
    """A line for each further fault that is independent of this one."""
    picture: Picture | None = None
    short_call: ShortCall | None = field(default=None, compare=False, repr=False)
    """For a terminal, where its files can be saved."""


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
    slips: list[Slip] = field(default_factory=list)
    floor: str | None = None
    """In words, the least score that raised this one."""
    stretch_feedback: Feedback | None = None
    imports: list[str] = field(default_factory=list)
    """The other files of the submission that ran."""
    interrupted: str | None = None
    """timeout or killed, if that is how the code ended. The machine may be to blame."""
    skipped: list[str] = field(default_factory=list)
    """A sentence for each piece of code that was skipped. It may explain a mark below full."""
    steps: list[StepResult] = field(default_factory=list)

    def __str__(self) -> str:
        from graders.reports import text

        return text.whole(self)

    def _repr_html_(self) -> str:
        from graders.reports import html

        return html.inline([self])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


@dataclass
class Options:
    """Besides the seed, the settings that can change a verdict."""

    timeout: float = 20.0
    memory: int = 1024
    allow_imports: list[str] = field(default_factory=list)
    forbid: dict[str, list[str]] = field(default_factory=dict)
    """By exercise, the functions that the assignment forbids."""
    digests: dict[str, str] = field(default_factory=dict)
    """By exercise, a hash of the code of those that come from a pack."""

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
        """The limits that differ from the defaults."""
        flags = ["--timeout", f"{self.timeout:g}"] if self.timeout != Options.timeout else []
        if self.memory != Options.memory:
            flags += ["--memory", str(self.memory)]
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

    def __str__(self) -> str:
        from graders.reports import text

        return text.without_colour(text.render(self, with_points=True))

    def _repr_html_(self) -> str:
        from graders.reports import html

        return html.inline(self.exercises, self)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))

    def to_dict(self) -> dict[str, Any]:
        values = as_plain_data(self)
        if self.student is None:
            del values["student"], values["student_id"], values["lms"], values["late"]
        totals = {"score": self.score, "max_score": self.max_score}
        exercises = values.pop("exercises")
        return with_version({**totals, **values, "exercises": exercises}, FORMAT_VERSION)

    def to_json(self) -> str:
        return as_json(self.to_dict())

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Raises ValueError if the text is not a report that this version can read."""
        import msgspec

        try:
            values = read_versioned(text, FORMAT_VERSION)
            report = msgspec.convert(values, cls)
            totals = values["score"], values["max_score"]
        except (KeyError, TypeError, RecursionError) as error:
            raise ValueError("it is not a pca-kata report") from error
        except msgspec.ValidationError as error:
            raise ValueError(str(error)) from None
        in_range = all(0 <= each.score <= each.max_score <= 10 for each in report.exercises)
        if not in_range or totals != (report.score, report.max_score):
            raise ValueError("its scores are out of range, or do not add up")
        return report


def as_plain_data(value: Any) -> Any:
    if isinstance(value, list):
        return [as_plain_data(item) for item in value]
    if isinstance(value, dict):
        return {key: as_plain_data(item) for key, item in value.items()}
    if is_dataclass(value):  # a field that is kept out of its repr is kept out of every report
        names = (each.name for each in fields(value) if each.repr)
        return {name: as_plain_data(getattr(value, name)) for name in names}
    return value


def as_json(values: object) -> str:
    # ASCII survives any console. A CI log would obey "##[", even inside a string.
    return json.dumps(values, indent=2, allow_nan=False).replace("##[", "#\\u0023[") + "\n"
