"""Which of a learner's files is meant for an exercise."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from graders import catalog
from graders.catalog import Exercise
from graders.submission.source import Source

# What browsers, file managers and Canvas add to the name of a further attempt.
ATTEMPT = re.compile(r"(?:_?\((\d+)\)|_v?(\d+)|_?copy_?(\d*)|_([0-9a-f]{8}(?:_[0-9a-f]+){4}))$")
CANVAS_LAST_NUMBER = 7


@dataclass(frozen=True)
class Match:
    source: Source | None
    note: str | None = None
    ambiguous: bool = False


def match(exercise: Exercise, sources: Sequence[Source]) -> Match:
    named = [source for source in sources if _attempt(source)[0] == exercise.name]
    defining = [source for source in sources if _holds(source, exercise)]
    candidates = named or _likeliest(exercise, defining)
    if not candidates:
        return Match(None)
    exact = [source for source in candidates if source.path.name == exercise.file_name]
    best = _shallowest(exact) or _latest(candidates)
    if len({source.code for source in best}) > 1:
        note = (
            f"Several files could be {exercise.file_name}: {_listed(best)}. "
            f"Keep one, or name it {exercise.file_name}."
        )
        return Match(None, note, ambiguous=True)
    chosen = best[0]
    # A stub beside the real work must not make a silent zero.
    rivals = [*candidates, *defining] if chosen.is_untouched(exercise.functions) else candidates
    others = [source for source in dict.fromkeys(rivals) if source is not chosen]
    if others:
        return Match(
            chosen, f"Read '{chosen.path}' as {exercise.file_name}, not {_listed(others)}."
        )
    return Match(chosen, None if exact else f"Read '{chosen.path}' as {exercise.file_name}.")


def sole_exercise(source: Source) -> Exercise | None:
    """The exercise that a file is named for, unless it holds that exercise's whole track."""
    for exercise in catalog.exercises():
        if _mentions(source, exercise):
            track = catalog.exercises(exercise.track)
            if not all(source.defines(other.functions[0]) for other in track):
                return exercise
    return None


def _holds(source: Source, exercise: Exercise) -> bool:
    """A helper in another exercise's file is no attempt at this one."""
    if not any(map(source.defines, exercise.functions)):
        return False
    return _mentions(source, exercise) or sole_exercise(source) is None


def _likeliest(exercise: Exercise, sources: list[Source]) -> list[Source]:
    started = [source for source in sources if not source.is_untouched(exercise.functions)]
    mentioning = [source for source in started if _mentions(source, exercise)]
    return mentioning or started or sources


def _mentions(source: Source, exercise: Exercise) -> bool:
    return f"_{_attempt(source)[0]}".endswith(f"_{exercise.name}")


def _attempt(source: Source) -> tuple[str, int]:
    """A file's name in plain form, and which attempt it is."""
    stem = re.sub(r"[\s\-_]+", "_", source.path.stem.strip().casefold()).removesuffix(".py")
    if not (suffix := ATTEMPT.search(stem)):
        return stem, 0
    number = CANVAS_LAST_NUMBER + 1 if suffix[4] else int(suffix[1] or suffix[2] or suffix[3] or 1)
    return stem[: suffix.start()].rstrip("_"), number


def _latest(sources: list[Source]) -> list[Source]:
    attempts = [_attempt(source) for source in sources]
    if len({stem for stem, _ in attempts}) > 1:
        return sources
    latest = max(attempts)
    return [source for source in sources if _attempt(source) == latest]


def _shallowest(sources: list[Source]) -> list[Source]:
    depth = min((len(source.path.parts) for source in sources), default=0)
    return [source for source in sources if len(source.path.parts) == depth]


def _listed(sources: Sequence[Source]) -> str:
    return ", ".join(f"'{source.path}'" for source in sources[:8])
