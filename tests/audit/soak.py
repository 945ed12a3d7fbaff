"""Right and wrong submissions over many seeds. Each part yields its faults."""

import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import graders
from graders.course import catalog
from graders.course.rubric import rubric_of
from graders.grading.verdict.deep import search
from tests.corpus import Sample, interview_samples, samples
from tests.helpers import CATALOG, write

SOLUTION_SEEDS = 100
RIGHT_GRADINGS = 2000
WRONG_SEEDS = 10


def on_every_core(function, *arguments):
    with ProcessPoolExecutor() as pool:
        yield from pool.map(function, *arguments, chunksize=4)


def grade(sample, seed=0):
    return sample.grade(seed, locate=False)


def _grade_deeply(sample, seed):
    return sample.grade(seed, locate=False, deep=lambda *both: search(*both, lambda *_: None))


def deep():
    """The solutions, and the other right submissions, each on a seed of its own."""
    pool = [Sample(it.name, it.name, "pass", "", it.solution) for it in CATALOG.exercises] * 2
    pool += [sample for sample in samples() if sample.is_right]
    results = on_every_core(_grade_deeply, pool, range(len(pool)))
    rejects = [
        f"{sample} on seed {seed}: {result.message}"
        for seed, (sample, result) in enumerate(zip(pool, results, strict=True))
        if result.status != "passed"
    ]
    yield from rejects
    print(f"deep: {len(rejects)} false rejects in {len(pool)} searches")


def _score_of_solutions(seed):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), {each.file_name: each.solution for each in CATALOG.exercises})
        tracks = [track.name for track in CATALOG.tracks]
        return graders.grade(folder, track=tracks, seed=seed).score


def solutions():
    full = catalog.POINTS * len(CATALOG.exercises)
    scores = list(on_every_core(_score_of_solutions, range(SOLUTION_SEEDS)))
    yield from (f"{score} on seed {seed}" for seed, score in enumerate(scores) if score != full)
    print(f"solutions: {full}/{full} on {scores.count(full)} of {len(scores)} seeds")


def right():
    pool = [sample for sample in samples() + interview_samples() if sample.is_right]
    chosen, seeds = list(islice(cycle(pool), RIGHT_GRADINGS)), range(1000, 1000 + RIGHT_GRADINGS)
    rejects = 0
    results = on_every_core(grade, chosen, seeds)
    for sample, seed, result in zip(chosen, seeds, results, strict=True):
        if result.status != "passed":
            rejects += 1
            yield f"{sample} on seed {seed}: {result.message}"
    print(f"right: {rejects} false rejects in {len(chosen)} gradings of {len(pool)} submissions")


def wrong():
    pool = [sample for sample in samples() + interview_samples() if not sample.is_right]
    chosen, seeds = pool * WRONG_SEEDS, [1 + seed for seed in range(WRONG_SEEDS) for _ in pool]
    tally, caught = Counter(), set()
    results = on_every_core(grade, chosen, seeds)
    for sample, seed, result in zip(chosen, seeds, results, strict=True):
        caught |= {(result.name, check.name) for check in result.checks if check.status == "failed"}
        tally["labelled"] += bool(sample.mistake)
        tally["named"] += bool(sample.mistake) and result.mistake in sample.true_names
        if result.status != "failed":
            tally["accepted"] += 1
            yield f"{sample} on seed {seed}: {result.status}"
        elif result.mistake and result.mistake not in sample.true_names:
            tally["misnamed"] += 1
            yield f"{sample} on seed {seed}: named {result.mistake}"
    required = [
        (exercise.name, check.name)
        for exercise in CATALOG.exercises
        for check in rubric_of(exercise).checks
        if not check.stretch
    ]
    idle = [check for check in required if check not in caught]
    yield from (f"no wrong submission fails {exercise}'s {check}" for exercise, check in idle)
    print(
        f"wrong: {tally['accepted']} false accepts in {len(chosen)} gradings of {len(pool)} "
        f"submissions\n  {tally['named']} of {tally['labelled']} named as labelled, "
        f"{tally['misnamed']} misnamed\n"
        f"  {len(required) - len(idle)} of {len(required)} required checks catch a submission"
    )
