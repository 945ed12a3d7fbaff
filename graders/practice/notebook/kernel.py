"""The learner's work as it lives in a notebook's kernel."""

import atexit
import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle

from graders.common.errors import KataError, unknown
from graders.course.assignment import IN_A_HANDOUT
from graders.course.catalog import Exercise
from graders.grading.api import grade_submission
from graders.grading.submission.finding import Submission
from graders.grading.verdict.results import result_without_running
from graders.practice import order, running
from graders.practice.notebook.capture import submission_of
from graders.practice.progress import Progress, endless_loop
from graders.practice.workspace import Workspace
from graders.reports.record import ExerciseResult, Options
from graders.runners.isolation import TRUSTING
from graders.runners.subprocess_runner import SubprocessRunner

STEP_FORMAT = 'graders.{action}("{name}")'
_checked: dict[str, tuple[list[Any], str]] = {}
"""By exercise, the functions that were graded last, and their status."""


class Kernel:
    """It is made for one call of the learner's, from the globals of the cell that makes it."""

    def __init__(self, namespace: dict[str, Any]):
        here = Workspace(Path.cwd())
        self.workspace = here if (here.root / IN_A_HANDOUT).is_file() else Workspace.or_here()
        self.selection = self.workspace.selection
        self._namespace = dict(namespace)

    def exercise_of(self, given: Iterable[Any], action: str = "check") -> Exercise:
        """Return the one exercise of these functions or names, and keep the functions given."""
        known, exercises = self.selection.catalog, []
        owners = {name: exercise for exercise in known.exercises for name in exercise.functions}
        for item in given:
            if isinstance(item, str):
                exercises.append(owners.get(item) or known.find(item))
                continue
            if not callable(item):
                raise KataError(
                    f"Pass the function itself, not what it returns: graders.{action}(center)"
                )
            aliases = (name for name in owners if self._namespace.get(name) is item)
            names = [getattr(item, "__name__", ""), *aliases]
            if not (name := next(filter(owners.__contains__, names), None)):
                raise unknown("graded function", names[0], owners)
            exercises.append(owners[name])
            self._namespace[name] = item
        if len(set(exercises)) != 1:
            raise KataError(f"Give one exercise at a time, as in: graders.{action}(center)")
        return exercises[0]

    def submission(self, exercise: Exercise) -> Submission:
        return submission_of(exercise, self._defined(exercise), self.selection.catalog)

    def call_of(
        self, exercise: Exercise, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]
    ) -> tuple[str, bytes]:
        """Return a call as text, which is empty for the example, and a pickle of its variables."""
        given: dict[str, Any] = {}

        def written(value: Any) -> str:
            if type(value) in (int, bool, str) or (type(value) is float and math.isfinite(value)):
                return repr(value)
            names = (name for name, known in self._namespace.items() if known is value)
            name = next((name for name in names if name[0] != "_"), f"argument_{len(given) + 1}")
            given[name] = value
            return name

        own = [name for name in exercise.functions if function in (name, self._namespace.get(name))]
        if isinstance(function, str | type) and not arguments and set(keywords) == {"call"}:
            call = str(keywords["call"])
            used = {*re.findall(r"\w+", call)} - {*exercise.functions}
            given = {name: self._namespace[name] for name in used & self._namespace.keys()}
        elif arguments or keywords:
            parts = [*map(written, arguments), *(f"{k}={written(v)}" for k, v in keywords.items())]
            call = f"{(own or exercise.functions)[0]}({', '.join(parts)})"
        else:
            call = running.example_call(exercise, own) if callable(function) else ""
        try:
            return call, cloudpickle.dumps(given)
        except Exception as error:
            raise KataError(f"An argument cannot be copied for the run: {error}.") from None

    def grade(self, exercise: Exercise) -> ExerciseResult:
        job = self.selection.only(exercise).job(step_format=STEP_FORMAT)
        try:
            [result] = grade_submission(self.submission(exercise), job, runner=runner()).exercises
        finally:
            runner().unload()
        if result.status == "missing":
            result.message = not_defined(exercise)
        _checked[exercise.name] = list(self._defined(exercise).values()), result.status
        return result

    def grade_for_a_hint(self, exercise: Exercise) -> ExerciseResult:
        """Grade the exercise, but do not wait out the time limit on an endless loop."""
        job = self.selection.only(exercise).job(step_format=STEP_FORMAT)
        return endless_loop(self.submission(exercise), job) or self.grade(exercise)

    def next_step(self) -> str:
        """Return a sentence that names the exercise which comes next."""
        exercises, files = self.workspace.exercises_in_order, self.workspace.read()
        is_assigned = bool(self.selection.assignment)
        on_disk = Progress(self.workspace).statuses(files)
        for each in exercises:
            # Without any files, a later cell may define what is missing so far.
            is_wanted = is_assigned or not files.sources or files.matches[each.name].ambiguous
            if on_disk[each] == "missing" and is_wanted:
                on_disk[each] = "not_started"
        statuses = {each: self._status(each) or on_disk[each] for each in exercises}
        following = order.next_exercise(statuses, is_assigned=is_assigned)
        if following is None:
            return "Every exercise here passes. To review what you learned, run `graders.quiz()`."
        action = "lesson" if statuses[following] == "not_started" else "check"
        return f"Next: `{STEP_FORMAT.format(action=action, name=following.name)}`"

    def _status(self, exercise: Exercise) -> str | None:
        """Return how the exercise stands, or None if the kernel has none of it."""
        functions, status = _checked.get(exercise.name, ([], None))
        if not (defined := self._defined(exercise)):
            return None if status == "missing" else status
        if functions == list(defined.values()):
            return status
        try:
            result = result_without_running(self.submission(exercise), exercise)
        except KataError:  # checking it will say what cannot be copied
            return "edited"
        return result.status if result else "edited"

    def _defined(self, exercise: Exercise) -> dict[str, Any]:
        found = {name: self._namespace.get(name) for name in exercise.functions}
        return {name: value for name, value in found.items() if callable(value)}


def not_defined(exercise: Exercise) -> str:
    return f"Run the cell that defines {' and '.join(exercise.functions)} first."


@cache
def runner() -> SubprocessRunner:
    """Return the runner that is kept between checks, so that only the first waits for a worker."""
    kept = SubprocessRunner(TRUSTING, Options.memory)
    atexit.register(kept.stop)
    return kept
