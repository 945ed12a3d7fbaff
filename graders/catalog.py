"""The exercises and tracks, as catalog.toml lists them."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from graders.errors import KataError

PACKAGE = Path(__file__).parent
# A wheel carries the solutions inside the package; a checkout has them beside it.
_PACKAGED = PACKAGE / "_data" / "solutions"
SOLUTIONS = _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parent / "solutions"

DEFAULT_TRACK = "core"
POINTS = 10


@dataclass(frozen=True)
class Track:
    name: str
    title: str
    inputs: str


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    track: str
    functions: list[str]
    hints: list[str]

    @property
    def file_name(self) -> str:
        return f"{self.name}.py"

    @property
    def solution(self) -> str:
        return (SOLUTIONS / self.file_name).read_text(encoding="utf-8")


@cache
def _document() -> dict[str, Any]:
    return tomllib.loads((PACKAGE / "catalog.toml").read_text(encoding="utf-8"))


@cache
def _exercises() -> list[Exercise]:
    return [Exercise(**entry) for entry in _document()["exercise"]]


def rules() -> str:
    """What every exercise asks, whatever its track."""
    return str(_document()["rules"])


def tracks() -> dict[str, Track]:
    return {entry["name"]: Track(**entry) for entry in _document()["track"]}


def exercises(track: str = "all") -> list[Exercise]:
    if track not in (known := [*tracks(), "all"]):
        raise unknown("track", track, known)
    return [exercise for exercise in _exercises() if track in ("all", exercise.track)]


def find(name: str) -> Exercise:
    """The exercise of that name. The path of its file, as a shell completes it, will do."""
    by_name = {exercise.name: exercise for exercise in exercises()}
    if (stem := Path(name).name.removesuffix(".py")) not in by_name:
        raise unknown("exercise", name, by_name)
    return by_name[stem]


def select(track: str | None, names: Sequence[str]) -> list[Exercise]:
    """The named exercises or else the whole track, in catalogue order."""
    if not names:
        return exercises(track or DEFAULT_TRACK)
    named = [find(name) for name in names]
    return [exercise for exercise in exercises() if exercise in named]


def unknown(what: str, name: str, known: Iterable[str]) -> KataError:
    import difflib

    choices = list(known)
    close = difflib.get_close_matches(name.lower(), choices, n=1)
    way_out = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(choices)}."
    return KataError(f"No {what} is called '{name}'. {way_out}")
