"""The exercises and tracks, as their folders describe them. No code of theirs runs here."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from graders.errors import unknown

PACKAGE = Path(__file__).parent
KATAS = PACKAGE / "katas"
# A wheel carries the solutions inside the package; a checkout has them beside it.
_PACKAGED = PACKAGE / "_data" / "solutions"
SOLUTIONS = _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parent / "solutions"

DEFAULT_TRACK = "core"
POINTS = 10


@dataclass(frozen=True)
class Track:
    name: str
    title: str
    fine_print: str = ""
    """What each of its stubs says about inputs and rules."""


@dataclass(frozen=True)
class Question:
    ask: str
    right: str
    wrong: list[str]
    why: str


@dataclass(frozen=True)
class Exercise:
    name: str
    folder: Path
    track: Track = field(compare=False)
    title: str = field(compare=False)
    functions: list[str] = field(compare=False)
    hints: list[str] = field(compare=False)
    questions: list[Question] = field(compare=False)
    order: int = field(compare=False)

    @property
    def file_name(self) -> str:
        return f"{self.name}.py"

    @property
    def solution(self) -> str:
        return (SOLUTIONS / self.file_name).read_text(encoding="utf-8")

    @property
    def lesson(self) -> str:
        return (self.folder / "lesson.md").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Catalog:
    exercises: tuple[Exercise, ...]
    """In the order of practice."""

    @property
    def tracks(self) -> list[Track]:
        return list(dict.fromkeys(exercise.track for exercise in self.exercises))

    def track(self, name: str) -> list[Exercise]:
        if name not in (known := [*(track.name for track in self.tracks), "all"]):
            raise unknown("track", name, known)
        return [exercise for exercise in self.exercises if name in ("all", exercise.track.name)]

    def find(self, name: str) -> Exercise:
        """The exercise of that name. The path of its file, as a shell completes it, will do."""
        by_name = {exercise.name: exercise for exercise in self.exercises}
        if (stem := Path(name).name.removesuffix(".py")) not in by_name:
            raise unknown("exercise", name, by_name)
        return by_name[stem]

    def select(self, tracks: Iterable[str] = (), names: Sequence[str] = ()) -> list[Exercise]:
        """The named exercises or else the whole tracks, in the order of practice."""
        chosen = [*map(self.find, names)] or [
            exercise for track in tracks or [DEFAULT_TRACK] for exercise in self.track(track)
        ]
        return [exercise for exercise in self.exercises if exercise in chosen]


@cache
def load() -> Catalog:
    document = _read(KATAS / "tracks.toml")
    tracks = {
        name: Track(name, track["title"], f"{track['inputs']}\n{document['rules']}")
        for track in document["track"]
        for name in [track["name"]]
    }
    exercises = [_exercise(file.parent, tracks) for file in KATAS.glob("*/exercise.toml")]
    return Catalog(tuple(sorted(exercises, key=lambda exercise: (exercise.order, exercise.name))))


def _exercise(folder: Path, tracks: dict[str, Track]) -> Exercise:
    settings = _read(folder / "exercise.toml")
    return Exercise(
        folder.name,
        folder,
        tracks[settings["track"]],
        settings["title"],
        settings.get("functions", [folder.name]),
        settings["hints"],
        [Question(**question) for question in settings["question"]],
        settings["order"],
    )


def _read(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8-sig"))
