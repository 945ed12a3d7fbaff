"""Exports a pack for a handout or a site, with none of its code but stubs and scripts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import tomli_w

from graders.common.errors import KataError
from graders.course import lessons, recording
from graders.course.author_errors import author_error
from graders.course.cases import cases_of
from graders.course.catalog import PRACTICE_SEED, RECORDING, SCRIPTS, Exercise
from graders.course.rubric import compares_values, has_own_checks, mistakes_of, rubric_of
from graders.course.stubs import stub

OTHER_ANSWERS = (
    "This check compares your result with one recorded answer. If the docstring allows "
    "others, your instructor's own checks will judge those."
)


def files_of(exercise: Exercise, *, with_hints: bool = True) -> dict[str, bytes]:
    """Return the contents of a folder that loads as the exercise, with the default checks."""
    if exercise.is_recorded:
        return {
            path.name: path.read_bytes() for path in exercise.folder.iterdir() if path.is_file()
        }
    with _as_the_authors_error(exercise):
        cases = {
            problem: cases_of(problem, PRACTICE_SEED) for problem in rubric_of(exercise).problems
        }
        caveats = [OTHER_ANSWERS * (not compares_values(exercise, problem)) for problem in cases]
        recorded = recording.write(
            stub(exercise), cases, caveats, has_further_checks=has_own_checks(exercise)
        )
    settings = {
        "title": exercise.title,
        **({} if exercise.track.pack else {"track": exercise.track.name}),
        "order": exercise.order,
        "functions": [name for name in exercise.functions if name not in exercise.classes],
        **({"classes": exercise.classes} if exercise.classes else {}),
        **({"forbid": exercise.forbid} if exercise.forbid else {}),
        "hints": exercise.hints if with_hints else [],
        "question": [asdict(question) for question in exercise.questions],
    }
    texts = {
        RECORDING: recorded,
        "exercise.toml": tomli_w.dumps(settings),
        "lesson.md": exercise.lesson,
    }
    public = [*lessons.pictures(exercise), *[exercise.folder / SCRIPTS] * bool(exercise.classes)]
    copied = {file.name: file.read_bytes() for file in public}
    return {name: text.encode() for name, text in texts.items()} | copied


def check_loads(exercise: Exercise) -> None:
    """Load the exercise's code, and raise any error in it with the author's file and line."""
    with _as_the_authors_error(exercise):
        mistakes_of(exercise)
        for problem in rubric_of(exercise).problems:
            cases_of(problem, PRACTICE_SEED)


@contextmanager
def _as_the_authors_error(exercise: Exercise) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise KataError(author_error(exercise, error)) from None
