"""The short phrases about a result that every format shares."""

from collections import Counter

from graders.reports.record import ExerciseResult, Feedback, Slip, StepResult

FOLLOWS = 'A step that "follows" is wrong because of an earlier fault.'


def remark(exercise: ExerciseResult, *, with_codes: bool = True) -> str:
    """Return a few words on how an exercise went. The codes are its mistake's name and its cap."""
    if exercise.status == "failed":
        words = [exercise.mistake, exercise.cap] if with_codes else []
        if exercise.score == exercise.max_score:
            words.append("found beyond the usual inputs, so it costs no points")
        return "; ".join(filter(None, words))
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
        by_topic: Counter[str] = Counter()
        for check in lost:
            topic = check.name if check.kind in ("value", "purity") else check.kind
            by_topic[topic.replace("_", " ")] += check.max_score
        words = "lost " + ", ".join(f"{points} for {topic}" for topic, points in by_topic.items())
    return "; ".join(filter(None, [words, exercise.cap, exercise.floor]))


def title(feedback: Feedback) -> str:
    """Return what has failed. The claim for code that raised says that by itself."""
    has_stopped = any(label == "error" for label, _ in feedback.rows)
    return feedback.claim if has_stopped else f"This check fails: {feedback.claim}"


def more_to_fix(exercise: ExerciseResult) -> str:
    count = len(exercise.slips) - 1
    if count < 1:
        return ""
    more = "is 1 more line" if count == 1 else f"are {count} more lines"
    return f"Fix this line first. There {more} to fix, shown below."


def about_the_call(exercise: ExerciseResult) -> str:
    """Return the words before the shown call, which may fail because of any of several lines."""
    return "Your code as a whole, with none of these lines fixed:" * (len(exercise.slips) > 1)


def place(found: Slip | StepResult, exercise: ExerciseResult | None) -> str:
    """Return where a line is. The file is left out if it is the exercise's only one."""
    return ", ".join(filter(None, [file_of(found, exercise), in_file(found)]))


def file_of(found: Slip | StepResult, exercise: ExerciseResult | None) -> str:
    is_alone = exercise is not None and not exercise.imports
    return "" if is_alone or not found.file.endswith((".py", ".ipynb")) else found.file


def in_file(found: Slip | StepResult) -> str:
    cell = "" if found.cell is None else f"cell {found.cell}, "
    return f"{cell}line {found.line}"


def shape(step: StepResult) -> str:
    if step.shape is None:
        return "no value"
    if step.sizes.isalpha():  # it is no array, and this says what it is
        return step.sizes
    return (step.sizes or str(tuple(step.shape))) if step.shape else "number"


def meaning(step: StepResult) -> str:
    """Return what a step's value is, or what it should be."""
    if step.step is None:
        return "not recognised"
    return step.step if step.status == "right" else f"should be {step.step}"


def rows_to_show(exercise: ExerciseResult) -> list[list[str]]:
    """Return the rows of a failure, without the line of a crash if a slip shows that."""
    rows = exercise.feedback.rows if exercise.feedback else []
    shown = [f"line {slip.line}:" for slip in exercise.slips]
    return [row for row in rows if not (row[0] == "at" and any(line in row[1] for line in shown))]
