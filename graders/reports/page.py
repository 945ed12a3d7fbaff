"""A class's reports as one self-contained web page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import jinja2

from graders.reports import text
from graders.reports.plain import plain
from graders.reports.record import ExerciseResult, Report

MAX_MISTAKES = 8


@dataclass(frozen=True)
class CommonMistake:
    name: str
    students: int
    exercises: list[str]
    sentence: str


def render(reports: Sequence[Report], exercises: Sequence[str], seed: int) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("graders.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        plain=plain, explanation=text.explanation, repeat=text.repeat_command
    )
    graded = [report.score for report in reports if report.exit_status != 3]
    passes = Counter(
        it.name for report in reports for it in report.exercises if it.status == "passed"
    )
    return environment.get_template("class.html").render(
        reports=reports,
        exercises=exercises,
        seed=seed,
        passes=passes,
        median=median(graded or [0]),
        mistakes=_commonest(reports),
    )


def _commonest(reports: Sequence[Report]) -> list[CommonMistake]:
    made: dict[str, list[tuple[int, ExerciseResult]]] = defaultdict(list)
    for number, report in enumerate(reports):
        for exercise in report.exercises:
            if exercise.mistake:
                made[exercise.mistake].append((number, exercise))
    mistakes = [
        CommonMistake(
            name,
            students=len({number for number, _ in cases}),
            exercises=list(dict.fromkeys(exercise.name for _, exercise in cases)),
            # The shortest is the one with the least that is particular to a student.
            sentence=min(
                (it.feedback.cause for _, it in cases if it.feedback), key=len, default=""
            ),
        )
        for name, cases in made.items()
    ]
    return sorted(mistakes, key=lambda mistake: (-mistake.students, mistake.name))[:MAX_MISTAKES]
