"""The short phrases about a result that every format shares."""

from graders.reports.record import ExerciseResult, Slip


def remark(exercise: ExerciseResult) -> str:
    """A few words on how an exercise went."""
    if exercise.status == "failed":
        found_deep = "found beyond the usual inputs, so it costs no points"
        is_deep = exercise.score == exercise.max_score
        return "; ".join(
            filter(None, [exercise.mistake, exercise.cap, found_deep if is_deep else ""])
        )
    stretches = [
        f"stretch {'met' if check.status == 'passed' else 'to try'}: {check.claim}"
        for check in exercise.checks
        if check.stretch and exercise.status == "passed"
    ]
    return exercise.message or "; ".join(stretches)


def points_lost(exercise: ExerciseResult) -> str:
    lost = [check for check in exercise.checks if check.score < check.max_score]
    if not lost or exercise.score == exercise.max_score:
        return ""
    if len(lost) == sum(not check.stretch for check in exercise.checks):
        words = "no check could pass"
    else:
        topics = [it.name if it.kind in ("value", "purity") else it.kind for it in lost]
        parts = [f"{it.max_score} for {topic}" for it, topic in zip(lost, topics, strict=True)]
        words = f"lost {', '.join(parts).replace('_', ' ')}"
    return "; ".join(filter(None, [words, exercise.cap, exercise.floor]))


def place(slip: Slip, exercise: ExerciseResult | None) -> str:
    """The file is left out if it is the exercise's only one."""
    is_alone = exercise is not None and not exercise.imports
    file = "" if is_alone or not slip.file.endswith((".py", ".ipynb")) else f"{slip.file}, "
    cell = "" if slip.cell is None else f"cell {slip.cell}, "
    return f"{file}{cell}line {slip.line}"


def rows_to_show(exercise: ExerciseResult) -> list[list[str]]:
    """The line of a crash is not said twice."""
    rows = exercise.feedback.rows if exercise.feedback else []
    shown = [f"line {slip.line}:" for slip in exercise.slips]
    return [row for row in rows if not (row[0] == "at" and any(it in row[1] for it in shown))]
