"""The questions of the quiz: with choices, with fresh numbers, or from a lesson's text."""

import hashlib
import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from graders.common.light_dataclass import dataclass
from graders.course import typed_answers
from graders.course.catalog import Exercise, Question
from graders.course.settings import Settings

FUNCTIONS = {"min": min, "max": max, "round": round, "sqrt": math.sqrt, "ceil": math.ceil}


@dataclass(frozen=True)
class Recall:
    """A question whose numbers are drawn afresh each time."""

    ask: str
    numbers: dict[str, list[int]]
    """The least and the greatest value of each."""
    answer: str
    """An expression in those numbers."""
    why: str
    within: float = 0
    """How far off an estimate may be."""
    decimals: int | None = None
    """How many decimals the question asks for."""


@dataclass(frozen=True)
class Prediction:
    """A question that stands in a lesson, with code that prints its answer."""

    name: str
    ask: str
    code: str
    answer: str
    why: str


AnyQuestion = Question | Recall | Prediction


@dataclass(frozen=True)
class Asked:
    """A question as it is put on one occasion."""

    text: str
    why: str
    right: str
    choices: list[str] = field(default_factory=list)
    within: float = 0
    decimals: int | None = None
    """If it is set, an answer is rounded to this many decimals before it is compared."""
    exact: float | None = None
    """The answer before it was rounded, if `right` shows it rounded."""

    def mark(self, typed: str) -> bool | None:
        """Mark a typed answer. None means that it cannot be read, and must be asked again."""
        wanted = self._wanted if self.exact is None else [self.exact]
        readings = typed_answers.readings(typed, len(wanted))
        if "share" in self.text:  # which people also give as a percentage
            readings += [[given[0] / 100] for given in readings if given[0] > 1]
        if not readings:
            return None
        return any(
            len(given) == len(wanted) and all(map(self._agrees, given, wanted))
            for given in readings
        )

    def _agrees(self, given: float, wanted: float) -> bool:
        rounded = given if self.decimals is None else round(given, self.decimals)
        return abs(rounded - wanted) <= self.within + 1e-9

    @property
    def how_to_answer(self) -> str:
        """What to say when an answer cannot be read."""
        if len(self._wanted) == 1:
            return "That could not be read. Answer with a number, such as 12, 0.25 or 3/4."
        return "That could not be read. Answer with numbers in brackets, such as (12, 34)."

    @property
    def _wanted(self) -> list[float]:
        return [float(part) for part in self.right.strip("(),").split(",")]


def recalls_of(exercise: Exercise) -> list[Recall]:
    return [Recall(**table) for table in _tables(exercise, "question")]


def predictions_of(exercise: Exercise) -> list[Prediction]:
    return [Prediction(**table) for table in _tables(exercise, "prediction")]


def _tables(exercise: Exercise, name: str) -> list[dict[str, Any]]:
    """Read recall.toml. Only our own exercises have one, because its answers are code."""
    file = exercise.folder / "recall.toml"
    is_ours = exercise.track.pack is None and file.is_file()
    return list(Settings.read(file).values.get(name, ())) if is_ours else []


def _typed(exercise: Exercise) -> list[AnyQuestion]:
    return [*recalls_of(exercise), *predictions_of(exercise)]


def key_of(exercise: Exercise, question: AnyQuestion) -> str:
    """Name the question's stored card. Rewording `ask` would lose that card."""
    return f"{exercise.name}/{hashlib.sha256(question.ask.encode()).hexdigest()[:8]}"


def all_keys(exercises: Iterable[Exercise]) -> Iterator[str]:
    for exercise in exercises:
        for question in (*exercise.questions, *_typed(exercise)):
            yield key_of(exercise, question)


def shuffled(exercises: list[Exercise], rng: random.Random) -> list[tuple[Exercise, Any]]:
    """Mix the questions. Every third needs a typed answer, for as long as both kinds last."""
    mixed: list[tuple[Exercise, Any]] = [
        (exercise, question) for exercise in exercises for question in exercise.questions
    ]
    typed = [(exercise, question) for exercise in exercises for question in _typed(exercise)]
    mixed = rng.sample(mixed, len(mixed))
    for number, entry in enumerate(rng.sample(typed, len(typed))):
        mixed.insert(3 * number + 2, entry)
    return mixed


def put(question: AnyQuestion, rng: random.Random) -> Asked:
    if isinstance(question, Question):
        choices = rng.sample([question.right, *question.wrong], 1 + len(question.wrong))
        return Asked(question.ask, question.why, question.right, choices)
    if isinstance(question, Prediction):
        return as_asked(question)
    numbers = {name: rng.randint(*ends) for name, ends in question.numbers.items()}
    answer = eval(question.answer, {"__builtins__": {}, **FUNCTIONS, **numbers})
    ask, why = (text.format(**numbers) for text in (question.ask, question.why))
    if question.decimals is None:
        right = f"{answer:.3g}" if isinstance(answer, float) else str(answer)
        return Asked(ask, why, right, within=question.within)
    # People round 6.25 up to 6.3, where Python's own formatting gives 6.2.
    unit = Decimal(10) ** -question.decimals
    right = str(Decimal(str(answer)).quantize(unit, ROUND_HALF_UP))
    return Asked(ask, why, right, within=float(unit) / 2, decimals=question.decimals, exact=answer)


def as_asked(prediction: Prediction) -> Asked:
    return Asked(prediction.ask, prediction.why, prediction.answer)
