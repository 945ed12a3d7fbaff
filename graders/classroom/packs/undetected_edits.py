"""The small edits of a solution that still pass, though they are not the same code."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from graders.authoring import Case
from graders.authoring.claims import values_of
from graders.course.rubric import compares_values
from graders.grading.feedback.locating import slips
from graders.grading.feedback.locating.code import Code
from graders.grading.feedback.locating.scope import NO_ALIAS
from graders.grading.feedback.locating.search import Repair, Search
from graders.grading.submission.finding import Submission
from graders.grading.verdict.job import Job
from graders.grading.verdict.run import ask, run_exercise, spare_time
from graders.runners.protocol import Runner

MAX_WORK = 60_000
MAX_COST = 2.6
OTHER_INPUTS = 12
TRIES = 400


def surviving_edits(
    job: Job, solution: Submission, runner: Runner
) -> tuple[list[tuple[int, str]], int]:
    """Return the passing edits that another input would catch, and a count of the rest."""
    [exercise] = job.exercises
    run = run_exercise(exercise, solution, runner, job)
    code = Code.of(
        [solution.files[file] for file in run.files], solution.modules, run.classes_by_script
    )
    search, rewordings = Search(runner, run, MAX_WORK), 0
    found: dict[tuple[int, str], None] = {}
    for function in filter(code.only_computes, run.functions):
        examples = [call.case for call in run.calls if call.given.function == function]
        tried = ask(runner, [*islice(_other_inputs(examples), OTHER_INPUTS)], spare_time(job))
        others = [call.case for call in tried if run.is_right(call)]
        # The author's own checks may pass an edit that gives another answer.
        others += examples * (not compares_values(exercise, type(examples[0].given)))
        same = values_of(type(examples[0].given), 0, is_alone=True)
        for edit, calls in search.harmless_edits(Repair(code, run), function, MAX_COST, others):
            is_caught = same.mismatch(calls) or not all(map(run.is_right, calls))
            if is_caught and edit.statement.source is run.source:
                found[edit.line, slips.changed_lines(edit).strip().replace(NO_ALIAS, "np")] = None
            else:
                rewordings += 1
    return list(found), rewordings


def _other_inputs(examples: list[Case]) -> Iterator[Case]:
    """Yield random inputs, at first in the same shapes and then in any that the solution takes."""
    rng = np.random.default_rng(0)
    for attempt in range(TRIES):
        given = examples[attempt % len(examples)].given
        keeps_shapes = attempt < OTHER_INPUTS // 3
        changes = {
            name: _other(value, rng, keeps_shapes) for name, value in given.arguments.items()
        }
        with suppress(Exception):  # most shapes do not fit
            other = given.with_arguments(**changes)
            _ = other.expected
            yield Case(other)


def _other(value: Any, rng: np.random.Generator, keeps_shape: bool) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        shape = value.shape if keeps_shape else rng.integers(3, 5, value.ndim)
        return 1 + 3 * rng.normal(size=tuple(shape))
    if isinstance(value, float):
        return rng.uniform(0.2, 0.9)
    return 2 if type(value) is int and not keeps_shape else value
