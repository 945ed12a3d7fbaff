"""Grades each submission in a usual place and in another, on every core, and compares the two."""

import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache

from graders.grading.api import grade_submission
from graders.grading.verdict.job import Job
from graders.runners.choosing import choose
from graders.runners.subprocess_runner import SubprocessRunner
from tests.corpus import read, samples
from tests.helpers import CATALOG

PROGRESS_EVERY = 50


def chosen(files, every):
    """In the order of the exercises, whose inputs are then worked out only once."""
    pool = [sample for file in files for sample in read(file)] if files else samples()
    names = {exercise.name for exercise in CATALOG.exercises}
    if others := Counter(sample.exercise for sample in pool if sample.exercise not in names):
        print(f"  left out, as they are not exercises of the kata: {dict(others)}", flush=True)
    known = [sample for sample in pool if sample.exercise in names]
    return sorted(known, key=lambda sample: sample.exercise)[::every]


@cache
def _runner(level):
    """One worker serves many submissions, as it serves one student's many exercises."""
    return SubprocessRunner(choose(level), 1024)


def outcome(sample, level, locate=False):
    job = Job([CATALOG.find(sample.exercise)], locate=locate)
    [result] = grade_submission(sample.submission, job, runner=_runner(level)).exercises
    return outcome_of(result, locate)


def outcome_of(result, with_lines):
    lines = {"lines": [slip.line for slip in result.slips]} if with_lines else {}
    return {"status": result.status, "score": result.score, "mistake": result.mistake, **lines}


def compare(part, in_both, tasks):
    """Yield each difference in status or score, and print the others.

    A task is a sample and any more arguments of `in_both`, which returns the other place's
    outcome and the usual one.
    """
    compared, alike, start = Counter(), Counter(), time.monotonic()
    with ProcessPoolExecutor() as pool:
        running = {pool.submit(in_both, *task): task[0] for task in tasks}
        for count, finished in enumerate(as_completed(running), 1):
            sample = running[finished]
            if error := finished.exception():
                yield f"{sample}: not compared, because of {error!r}"
                continue
            other, usual = finished.result()
            differing = [key for key in usual if other[key] != usual[key]]
            compared.update(usual.keys())
            alike.update(usual.keys() - differing)
            said = ", ".join(f"{key} {other[key]} for {usual[key]}" for key in differing)
            if {"status", "score"}.intersection(differing):
                yield f"{sample}: {said}"
            elif differing:
                print(f"  {sample}: {said}", flush=True)
            if count % PROGRESS_EVERY == 0:
                print(f"  {count} of {len(tasks)} in {time.monotonic() - start:.0f} s", flush=True)
    counts = ", ".join(f"{key} in {alike[key]} of {total}" for key, total in compared.items())
    print(f"{part}: {len(tasks)} submissions in {time.monotonic() - start:.0f} s. Alike: {counts}")
