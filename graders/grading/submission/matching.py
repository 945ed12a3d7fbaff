"""Which of a learner's files is meant for an exercise."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from graders.common.light_dataclass import dataclass
from graders.course.catalog import Catalog, Exercise
from graders.grading.submission.definitions import imports, replaced_work, work_in
from graders.grading.submission.source import Source

# What browsers, file managers and Canvas add to the name of a further attempt.
ATTEMPT = re.compile(r"(?:_?\((\d+)\)|_v?(\d+)|_?copy_?(\d*)|_([0-9a-f]{8}(?:_[0-9a-f]+){4}))$")
CANVAS_LAST_NUMBER = 7
File = TypeVar("File")


@dataclass(frozen=True)
class Match:
    source: Source | None
    note: str | None = None
    ambiguous: bool = False
    """There is work, but none that can be graded. The note says why."""
    doubtful: bool = False
    """The source is graded, though the learner may have meant other work."""


def match(
    exercise: Exercise,
    sources: Sequence[Source],
    catalog: Catalog,
    attachments: Mapping[PurePosixPath, int],
) -> Match:
    named = [source for source in sources if attempt(source.path)[0] == exercise.name]
    defining = [source for source in sources if _holds(source, exercise, catalog)]
    mentioning = [source for source in defining if _mentions(source, exercise)]
    # An untouched stub is no attempt, and must not make a zero of the real work beside it.
    groups = [
        [source for source in group if not source.is_untouched(exercise.functions)]
        for group in (named, mentioning, defining)
    ]
    if not any(groups) and (replaced := _replaced(exercise, named + defining)):
        return Match(None, replaced, ambiguous=True)
    if not (candidates := next(filter(None, groups), named or defining)):
        return Match(None)
    chosen, *equals = _best(exercise, candidates, attachments)
    if any(_differs(file, chosen, exercise) for file in equals):
        note = (
            f"Several files could be {exercise.file_name}: {_listed([chosen, *equals])}. "
            "Keep one, or use kata batch if they are from several students."
        )
        return Match(None, note, ambiguous=True)
    if replaced := _replaced(exercise, [chosen]):
        return Match(chosen, replaced, doubtful=True)
    rivals = [file for file in groups[-1] if _is_rival(file, chosen, exercise, attachments)]
    read = f"Read '{chosen.path}' as {exercise.file_name}"
    if others := [
        file for file in dict.fromkeys(named + candidates + rivals) if file is not chosen
    ]:
        return Match(chosen, f"{read}, not {_listed(others)}.", doubtful=bool(rivals))
    return Match(chosen, None if chosen.path.name == exercise.file_name else f"{read}.")


def _best(
    exercise: Exercise, candidates: list[Source], attachments: Mapping[PurePosixPath, int]
) -> list[Source]:
    """Return the likeliest files: by last upload, exact name, last attempt and then least depth."""
    last = max(attachments.get(source.path, 0) for source in candidates)
    candidates = [source for source in candidates if attachments.get(source.path, 0) == last]
    exact = [source for source in candidates if source.path.name == exercise.file_name]
    return _shallowest(exact or latest(candidates, lambda source: source.path))


def _differs(other: Source, chosen: Source, exercise: Exercise) -> bool:
    """Return whether the two could earn different marks. A demo makes no difference."""
    from graders.grading.submission.top_level import needed_code

    return needed_code(other, exercise.functions) != needed_code(chosen, exercise.functions)


def _is_rival(
    other: Source, chosen: Source, exercise: Exercise, attachments: Mapping[PurePosixPath, int]
) -> bool:
    """Return whether it holds different work that is neither a helper nor an earlier attempt."""
    (name, number), (chosen_name, chosen_number) = attempt(other.path), attempt(chosen.path)
    turn, chosen_turn = (attachments.get(file.path, 0) for file in (other, chosen))
    if re.search(r"copy|v1$", chosen.path.stem, re.IGNORECASE):
        chosen_number = 0  # it may as well be a backup
    is_earlier = name.endswith(chosen_name) and (turn, number) < (chosen_turn, chosen_number)
    if other is chosen or is_earlier or imports(chosen, other.path.stem):
        return False
    return work_in(other, exercise.functions) != work_in(chosen, exercise.functions)


def _replaced(exercise: Exercise, sources: Sequence[Source]) -> str | None:
    notes = (replaced_work(file, function) for file in sources for function in exercise.functions)
    return next(filter(None, notes), None)


def sole_exercise(source: Source, catalog: Catalog) -> Exercise | None:
    """Return the exercise that a file is named for, unless it is meant for others too."""
    for exercise in catalog.exercises:
        is_named = _mentions(source, exercise) and not _is_namesake(source, exercise, catalog)
        if is_named and not _covers_more(source, exercise, catalog):
            return exercise
    return None


def _covers_more(source: Source, exercise: Exercise, catalog: Catalog) -> bool:
    """Return whether the file is named for the topic, as Ann_PCA_SVD.ipynb may be.

    It then holds the whole track, or a later exercise, which this one cannot need as a helper.
    """
    track = catalog.track(exercise.track.name)
    if all(source.defines(other.functions[0]) for other in track):
        return True
    if source.path.name == exercise.file_name:
        return False
    return any(source.defines(other.functions[0]) for other in track[track.index(exercise) + 1 :])


def _is_namesake(source: Source, exercise: Exercise, catalog: Catalog) -> bool:
    """Return whether the file has the exercise's name by chance, as a student Lora's does."""
    if any(function.encode() in source.code for function in exercise.functions):
        return False
    others = (other for other in catalog.exercises if other.track != exercise.track)
    return any(source.defines(exercise.functions[0]) for exercise in others)


def _holds(source: Source, exercise: Exercise, catalog: Catalog) -> bool:
    """Return whether the file attempts the exercise. A helper in another one's file does not."""
    if not any(map(source.defines, exercise.functions)):
        return False
    return _mentions(source, exercise) or sole_exercise(source, catalog) is None


def _mentions(source: Source, exercise: Exercise) -> bool:
    return f"_{attempt(source.path)[0]}".endswith(f"_{exercise.name}")


def attempt(path: PurePosixPath) -> tuple[str, int]:
    """Return a file's name in plain form, and which attempt it is."""
    stem = re.sub(r"[\s\-_]+", "_", re.sub(r"\.(py|ipynb)\b", "", path.stem.strip().casefold()))
    if not (suffix := ATTEMPT.search(stem)):
        return stem, 0
    number = CANVAS_LAST_NUMBER + 1 if suffix[4] else int(suffix[1] or suffix[2] or suffix[3] or 1)
    return stem[: suffix.start()].rstrip("_"), number


def latest(files: list[File], path_of: Callable[[File], PurePosixPath]) -> list[File]:
    """Return the last attempt at one file. If the names are of different files, all of them."""
    attempts = [attempt(path_of(file)) for file in files]
    if len({stem for stem, _ in attempts}) > 1:
        return files
    last = max(attempts)
    return [file for file, found in zip(files, attempts, strict=True) if found == last]


def _shallowest(sources: list[Source]) -> list[Source]:
    depth = min(len(source.path.parts) for source in sources)
    return [source for source in sources if len(source.path.parts) == depth]


def _listed(sources: Sequence[Source]) -> str:
    return ", ".join(f"'{source.path}'" for source in sources[:8])
