"""Shows an author that each exercise works, and where its inputs are too weak."""

import doctest
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from graders import exporting
from graders.api import grade_submission
from graders.catalog import Catalog, Exercise
from graders.engine.job import Job
from graders.engine.results import author_error
from graders.numerics.measures import norm
from graders.packs.surviving import surviving_edits
from graders.reports import text
from graders.rubric import cases_of, contents_of, rubric_of
from graders.runners.subprocess_runner import SubprocessRunner
from graders.stubs import stub
from graders.submission.finding import Submission
from graders.submission.source import Source

SEEDS = 20
MAX_SURVIVORS = 10


class Finding(NamedTuple):
    level: str
    """ok, warning or error."""
    words: str


def findings(job: Job, catalog: Catalog, runner: SubprocessRunner) -> Iterator[Finding]:
    """It stops at the first error, since the later steps would only repeat it."""
    [exercise] = job.exercises
    try:
        exporting.check_loads(exercise)
        solution = _submission(exercise, catalog, exercise.solution)
        steps = (
            _inputs(exercise),
            _solution(job, solution, runner),
            _stub(job, catalog, runner),
            _examples(exercise),
        )
        for finding in chain(*steps):
            yield finding
            if finding.level == "error":
                return
        survivors, rewordings = surviving_edits(job, solution, runner)
    except Exception as error:
        yield Finding("error", author_error(exercise, error))
        return
    if not survivors:
        same = f", but for {rewordings} that seem to be the same code" * bool(rewordings)
        yield Finding("ok", f"no small edit of the solution passes{same}")
        return
    lines = [f"  solution.py, line {line}: {edit}" for line, edit in survivors[:MAX_SURVIVORS]]
    lines += [f"  ... and {len(survivors) - MAX_SURVIVORS} more"] * (len(survivors) > MAX_SURVIVORS)
    advice = "these edits still pass. If one is wrong for valid input, add such an input:"
    yield Finding("warning", "\n".join([advice, *lines]))


def _submission(exercise: Exercise, catalog: Catalog, code: str) -> Submission:
    files = [it for it in sorted(exercise.folder.glob("*.py")) if it != exercise.solution_file]
    helpers = [Source(PurePosixPath(file.name), file.read_bytes()) for file in files]
    return Submission(catalog, [Source(PurePosixPath(exercise.file_name), code.encode())], helpers)


def _inputs(exercise: Exercise) -> Iterator[Finding]:
    exporting.files_of(exercise)
    for problem in rubric_of(exercise).problems:
        given = [case.given for case in cases_of(problem, 0)]
        loose = [
            it
            for it in given
            if any(
                it.tolerances[name] > 0.1 * norm(value) > 0 for name, value in it.expected.items()
            )
        ]
        yield Finding("ok", f"{problem.function} is tried on {len(given)} inputs")
        if loose and any(check.of is problem for check in rubric_of(exercise).checks):
            words = (
                f"on {len(loose)} of them, rounding alone moves the answer so far that nearly any "
                "passes. Look for ties, a result that is free in sign, or randomness."
            )
            yield Finding("error" if len(loose) == len(given) else "warning", words)


def _solution(job: Job, solution: Submission, runner: SubprocessRunner) -> Iterator[Finding]:
    [exercise] = job.exercises
    for seed in range(SEEDS):
        [result] = grade_submission(
            solution, replace(job, seed=seed, step_format=""), runner=runner
        ).exercises
        if result.status != "passed":
            said = text.explanation(result).replace(exercise.file_name, "solution.py")
            yield Finding("error", f"{exercise.solution_file} fails on seed {seed}:\n{said}")
            return
    yield Finding("ok", f"the solution passes on {SEEDS} seeds")


def _stub(job: Job, catalog: Catalog, runner: SubprocessRunner) -> Iterator[Finding]:
    """An untouched stub is never run, so one that does nothing is tried too."""
    [exercise] = job.exercises
    idle = stub(exercise).replace("raise NotImplementedError", "return None")
    for code in (stub(exercise), idle):
        if grade_submission(_submission(exercise, catalog, code), job, runner=runner).score:
            yield Finding("error", "the stub earns points")
            return
    yield Finding("ok", "the stub earns nothing")


def _examples(exercise: Exercise) -> Iterator[Finding]:
    names, count = {"np": np, **contents_of(exercise, "solution")}, 0
    for name in exercise.functions:
        function = names[name]
        if not function.__doc__:
            yield Finding("warning", f"{name} has no docstring to give the task")
        test = doctest.DocTestParser().get_doctest(
            function.__doc__ or "", dict(names), name, None, 0
        )
        try:
            count += doctest.DebugRunner(verbose=False).run(test).attempted
        except (doctest.DocTestFailure, doctest.UnexpectedException) as failure:
            source = failure.example.source.strip()
            lines = exercise.solution.splitlines()
            line = next((at for at, it in enumerate(lines, 1) if source.split("\n")[0] in it), 1)
            got = getattr(failure, "got", None) or repr(getattr(failure, "exc_info", [0, None])[1])
            wanted = failure.example.want.strip() or "nothing"
            words = f"{source} gives {got.strip()}, not {wanted}"
            yield Finding("error", f"{exercise.solution_file}, line {line}: {words}")
            return
    yield Finding(
        "ok",
        f"the docstring's examples hold ({count})" if count else "there is no example to try",
    )
