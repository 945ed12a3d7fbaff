"""Grades a folder, zip or file that may be someone else's: `graders.grade` and `kata grade`."""

import random
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from graders.course.catalog import Catalog
from graders.grading.api import grade_submission
from graders.grading.own_work import is_own_work
from graders.grading.selection import select
from graders.grading.submission.finding import Submission, is_code, read_submission
from graders.grading.submission.matching import sole_exercise
from graders.grading.submission.several_students import refuse_a_class
from graders.grading.verdict.job import Job
from graders.reports.record import Options, Report
from graders.runners.choosing import choose
from graders.runners.isolation import Isolation
from graders.runners.other_user import OtherUser

Paths = str | PathLike[str]


def fresh_seed() -> int:
    return random.SystemRandom().randrange(10**9)


def grade(
    path: Paths,
    *,
    track: str | Sequence[str] | None = None,
    exercises: str | Sequence[str] = (),
    seed: int | None = None,
    timeout: float = Options.timeout,
    memory: int = Options.memory,
    allow_imports: str | Sequence[str] = (),
    isolation: str = "auto",
    skip_unstarted: bool = False,
    packs: Paths | Sequence[Paths] = (),
    locate: bool = True,
) -> Report:
    """Grade a folder, zip, .py file or notebook, as `kata grade` does, and return the record.

    The record's attributes are the fields of the JSON report, which `to_dict()` gives.
    Raises an exception that names the cause if the submission cannot be read.
    """
    path = Path(path)
    folders = [Path(pack) for pack in ([packs] if isinstance(packs, str | PathLike) else packs)]
    selection = select(_as_list(track), _as_list(exercises), folders)
    job = selection.job(
        Options.of(timeout, memory, _as_list(allow_imports)),
        seed=fresh_seed() if seed is None else seed,
        skip_unstarted=skip_unstarted,
        locate=locate,
    )
    submission, job = read_for(path, selection.catalog, job, narrow=not (track or exercises))
    refuse_a_class(path, selection.catalog)
    confinement = isolation_for(path, isolation, selection.catalog)
    confinement.require_libraries(job.options.allow_imports)
    return grade_submission(submission, job, confinement)


def isolation_for(path: Path, requested: str, known: Catalog, user: str | None = None) -> Isolation:
    """Return how the code at the path is confined, or raise if it must not be run."""
    if user and requested not in ("sandbox", "wasm"):
        OtherUser(user).require_confined([path, *known.packs])
        return OtherUser(user)
    private = [path, path.parent, *known.packs]
    return choose(requested, private, is_own_work=is_own_work(path, known))


def _as_list(names: str | Sequence[str] | None) -> list[str]:
    return [names] if names and isinstance(names, str) else list(names or ())


def read_for(path: Path, known: Catalog, job: Job, *, narrow: bool) -> tuple[Submission, Job]:
    """Read a submission. `narrow` says that the user has not chosen what is graded.

    A single file that is named for an exercise is then graded as just that, and a note names
    any work that is left out.
    """
    submission = read_submission(path, known)
    is_single = path.is_file() and is_code(path)
    if narrow and is_single and (sole := sole_exercise(submission.sources[0], known)):
        job = replace(job, exercises=[sole])
    started = (exercise for exercise in known.exercises if exercise.name in submission.started)
    if narrow and (left_out := [exercise for exercise in started if exercise not in job.exercises]):
        names = ", ".join(exercise.name for exercise in left_out)
        tracks = dict.fromkeys(f"--track {exercise.track.name}" for exercise in left_out)
        note = f"There is also work on {names}. To grade it, give {' '.join(tracks)}."
        submission = replace(submission, notes=[*submission.notes, note])
    return submission, job
