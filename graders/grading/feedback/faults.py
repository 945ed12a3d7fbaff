"""Which failure is the most severe, and which others are independent of it."""

from typing import Any, NamedTuple

from graders.authoring import Call, Mismatch, Role
from graders.authoring.call import Unreadable
from graders.authoring.checks import Check
from graders.authoring.mistakes import agrees
from graders.grading.feedback.display import name_of_code
from graders.grading.feedback.failing_input_kind import kind_that_fails, on_input
from graders.grading.verdict.diagnosis import TINY, ConfirmedMistake, confirms
from graders.grading.verdict.run import ExerciseRun
from graders.grading.verdict.scoring import message

Fault = tuple[Check, Mismatch]
CRASH, WRONG_VALUES, BROKEN_RULE, RARE_CRASH, RARE_FAULT = range(5)
MAX_OTHERS = 4


class Other(NamedTuple):
    """A further failure, which gets one line."""

    text: str
    function: str
    check: Check


def wrong_results(call: Call[Any]) -> list[str]:
    """Return the names of the results whose shape or values are not the expected ones."""
    return [
        name
        for name, expected in call.given.expected.items()
        if name in call.unreadable
        or call.raw(name).shape != expected.shape
        or not agrees(call.shaped(name), call.aligned(name))
    ]


def severity(run: ExerciseRun, check: Check, failure: Mismatch) -> int:
    """Return a failure's rank. A lower number is more severe."""
    call = failure.call
    if call not in run.ordinary:
        return RARE_CRASH if call.answer.crash else RARE_FAULT
    if call.answer.crash:
        return CRASH
    return BROKEN_RULE if check.is_rule and not call.unreadable else WRONG_VALUES


def by_severity(run: ExerciseRun) -> list[Fault]:
    """Return one failure for each function and each broken check, the most severe first."""
    found: dict[tuple[str, Check, bool], Fault] = {}
    for check in run.broken:
        failures = _on_ordinary_input(run, check)  # these usually settle it
        if not failures or check.kind == "shape":
            failures += run.failures(check)
        for failure in failures:
            if check.kind == "shape" or not isinstance(failure, Unreadable):
                key = failure.call.given.function, check, bool(failure.call.answer.crash)
                found.setdefault(key, (check, failure))

    def rank(fault: Fault) -> tuple[int, bool]:
        """Put a check that fails on most ordinary input before one that seldom does."""
        check, failure = fault
        function = failure.call.given.function
        ordinary = [call for call in run.ordinary if call.given.function == function]
        return severity(run, *fault), 2 * len(_on_ordinary_input(run, check)) <= len(ordinary)

    return sorted(found.values(), key=rank)


def headline(
    run: ExerciseRun, mistakes: list[ConfirmedMistake]
) -> tuple[Check, Mismatch, ConfirmedMistake | None]:
    """Return the one failure to show in full, with the mistake that explains it."""
    check, failure = by_severity(run)[0]
    worst = severity(run, check, failure)
    for confirmed in _beyond_chance(run, mistakes):
        example = confirmed.mismatch
        if worst <= WRONG_VALUES and confirmed.is_minor and example.symptom != failure.symptom:
            continue
        if worst > WRONG_VALUES or (worst == WRONG_VALUES and example.call in run.ordinary):
            return confirmed.check, example, confirmed
        # It was confirmed on the few calls that ran, such as those on square tables.
        if example.call.given.function == failure.call.given.function:
            return check, failure, confirmed
    return check, failure, None


def others(run: ExerciseRun, mistakes: list[ConfirmedMistake], shown: Mismatch) -> list[Other]:
    """Return a line for each mistake, and for each failure that the shown one does not explain."""
    lines = [
        Other(
            found.mistake.sentence.partition(". ")[0].rstrip(".") + ".",
            found.mismatch.call.given.function,
            found.check,
        )
        for found in _beyond_chance(run, mistakes)
    ]
    covered = {shown.call.given.function, *(line.function for line in lines)}
    if shown.call.given.script:  # the scripts run the same methods, and so repeat one fault
        covered |= set(run.classes_by_script)
    crashes = {shown.call.answer.crash.frames[-1:]} if shown.call.answer.crash else set()
    for check, failure in by_severity(run):
        function, crash = failure.call.given.function, failure.call.answer.crash
        if crash.frames[-1:] not in crashes if crash else function not in covered:
            lines.append(Other(_describe(run, check, failure), function, check))
            covered.add(function)
            crashes |= {crash.frames[-1:]} if crash else set()
    return list({line.text: line for line in lines}.values())[:MAX_OTHERS]


def _beyond_chance(run: ExerciseRun, mistakes: list[ConfirmedMistake]) -> list[ConfirmedMistake]:
    """Leave out a mistake that fits only odd inputs, if ordinary ones fail in some other way."""

    def may_be_chance(found: ConfirmedMistake) -> bool:
        call, mistake = found.mismatch.call, found.mistake
        if mistake.is_rare or mistake.cap or found.check.kind in ("purity", "memory"):
            return False
        alike = [other for other in run.ordinary if type(other.given) is type(call.given)]
        if call in run.probes or any(map(run.is_right, alike)):
            return False
        failures = (failure for check in run.broken for failure in _on_ordinary_input(run, check))
        if any(confirms(run, found, failure) for failure in failures):
            return False
        had_no_vote = found.check.kind != "shape" and all(other.unreadable for other in alike)
        return had_no_vote or bool(TINY & {*call.case.traits, *call.given.shape_traits()})

    return [found for found in mistakes if not may_be_chance(found)]


def _on_ordinary_input(run: ExerciseRun, check: Check) -> list[Mismatch]:
    return [failure for failure in run.failures(check, Role.PROBE) if failure.call in run.ordinary]


def _describe(run: ExerciseRun, check: Check, failure: Mismatch) -> str:
    function, crash = name_of_code(failure.call.given), failure.call.answer.crash
    kind = kind_that_fails(run, check, failure)
    where = "" if failure.call in run.ordinary else f" {on_input(kind or 'some')}"
    if crash and crash.error == "NotImplementedError" and run.is_unwritten(failure.call):
        what = f"A method of {function}" if failure.call.given.script else function
        return f"{what} is not written yet."
    if crash and crash.frames and (source := run.submission.files.get(crash.frames[-1][0])):
        place = source.place(crash.frames[-1][1])
        return f"{function} raises {crash.error or 'an error'}{where} ({place})."
    return f"{function} fails{where}: {message(failure)}"
