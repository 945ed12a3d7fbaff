"""The exercises and tracks, as their folders describe them. No code of theirs runs here."""

import hashlib
import keyword
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from graders.common.errors import KataError, unknown
from graders.common.light_dataclass import dataclass
from graders.common.paths import PACKAGE, SOLUTIONS
from graders.course.settings import Settings

KATAS = PACKAGE / "katas"

DEFAULT_TRACK = "core"
POINTS = 10
PRACTICE_SEED = 0
RECORDING = "recording.json"
"""The file that stands for an exercise's code in a handout or a site."""
SCRIPTS = "scripts.py"
CODE_OR_COMMENT = re.compile(r"(```.*?```|`[^`\n]*`)|<!--.*?-->", re.DOTALL)
KEYS = {
    **dict.fromkeys(("title", "track", "demo"), str),
    **dict.fromkeys(("functions", "classes", "hints", "question"), list),
    **dict.fromkeys(("results", "sign_free", "forbid"), list),
    "order": int,
}


@dataclass(frozen=True)
class Track:
    name: str
    title: str
    contract: str = ""
    """The inputs and rules that its exercises share, in Markdown. A pack has none."""
    in_all: bool = False
    """Whether `--track all` includes it."""
    pack: Path | None = None
    """The folder of an instructor's pack. Its solutions are private."""


@dataclass(frozen=True)
class Question:
    ask: str
    right: str
    wrong: list[str]
    why: str = ""


@dataclass(frozen=True)
class Exercise:
    name: str
    folder: Path
    track: Track = field(compare=False)
    functions: list[str] = field(compare=False)
    """The names that the learner defines, those of the classes included."""
    solution_file: Path = field(compare=False)
    classes: list[str] = field(default_factory=list, compare=False)
    """A class is graded through the scripts that use it."""
    is_recorded: bool = field(default=False, compare=False)
    """Whether a recording of inputs and answers stands for its code."""
    title: str = field(default="", compare=False)
    order: int = field(default=0, compare=False)
    demo: str | None = field(default=None, compare=False)
    results: list[Any] = field(default_factory=list, compare=False)
    sign_free: list[Any] = field(default_factory=list, compare=False)
    forbid: list[str] = field(default_factory=list, compare=False)
    """The functions that its stub rules out."""
    digest: str = ""
    """A hash of a pack's code, so that a change to it outdates stored results."""

    @property
    def file_name(self) -> str:
        return f"{self.name}.py"

    @property
    def place(self) -> str:
        """Return its folder as a message to its author names it."""
        return f"{self.folder.parent.name}/{self.name}"

    @property
    def holds_solution(self) -> bool:
        """Return whether its folder holds the solution, so that a copy would give that away."""
        return self.solution_file.parent == self.folder

    @property
    def solution(self) -> str:
        return self.solution_file.read_text(encoding="utf-8-sig")

    @cached_property
    def hints(self) -> list[str]:
        return self._settings.texts(self._settings.values, "hints")

    @cached_property
    def questions(self) -> list[Question]:
        tables = self._settings.values.get("question", ())
        return [_question(self._settings, table) for table in tables]

    @cached_property
    def _settings(self) -> Settings:
        return _settings_in(self.folder)

    @property
    def lesson(self) -> str:
        """Return the lesson's Markdown, without the comments that its author left in it."""
        if (file := self.folder / "lesson.md").is_file():
            return CODE_OR_COMMENT.sub(r"\1", file.read_text(encoding="utf-8-sig"))
        return f"# {self.title}\n\nThis exercise has no lesson. Its stub describes the task.\n"


@dataclass(frozen=True)
class Catalog:
    exercises: tuple[Exercise, ...]
    """Every exercise, in the order of practice."""

    @property
    def tracks(self) -> list[Track]:
        return list(dict.fromkeys(exercise.track for exercise in self.exercises))

    @property
    def packs(self) -> list[Path]:
        return [track.pack for track in self.tracks if track.pack]

    def track(self, name: str) -> list[Exercise]:
        if name == "all":
            return [exercise for exercise in self.exercises if exercise.track.in_all]
        if name not in (known := [track.name for track in self.tracks]):
            raise unknown("track", name, [*known, "all"])
        return [exercise for exercise in self.exercises if exercise.track.name == name]

    def find(self, name: str) -> Exercise:
        """Return the exercise of that name.

        The path of its file, as a shell completes it, will do.
        """
        by_name = {exercise.name: exercise for exercise in self.exercises}
        if (stem := Path(name).name.removesuffix(".py")) not in by_name:
            raise unknown("exercise", name, by_name)
        return by_name[stem]

    def select(self, tracks: Iterable[str] = (), names: Sequence[str] = ()) -> list[Exercise]:
        """Return the named exercises or else the whole tracks, in the order of practice."""
        chosen = [*map(self.find, names)] or [
            exercise for track in tracks or [DEFAULT_TRACK] for exercise in self.track(track)
        ]
        return [exercise for exercise in self.exercises if exercise in chosen]


def load(packs: Iterable[Path] = ()) -> Catalog:
    """Return the built-in exercises, and those of the packs."""
    exercises = list(_built_in())
    for pack in dict.fromkeys(pack.resolve() for pack in packs):
        found = _read_pack(pack)
        exercises = [exercise for exercise in exercises if not _gives_way(exercise, found)]
        if pack.name in ("all", *(exercise.track.name for exercise in exercises)):
            raise KataError(f"There is already a track called '{pack.name}'. Rename '{pack}'.")
        for exercise in found:
            if any(exercise.name == other.name for other in exercises):
                raise KataError(
                    f"There is already an exercise called '{exercise.name}'. "
                    f"Rename '{exercise.folder}'."
                )
        exercises += found
    return Catalog(tuple(exercises))


def _gives_way(exercise: Exercise, pack: list[Exercise]) -> bool:
    """Return whether a pack takes the name of this optional exercise, or that of its track.

    Optional tracks are added over time, and a new one must not break a course's pack.
    """
    is_optional = not (exercise.track.in_all or exercise.track.pack)
    return is_optional and any(
        own.name == exercise.name or own.track.name == exercise.track.name for own in pack
    )


@cache
def _built_in() -> list[Exercise]:
    document = Settings.read(KATAS / "tracks.toml").values
    tracks = []
    for table in document["track"]:
        contract = "".join(document["lists"][name] for name in table["contract"])
        tracks.append(Track(table["name"], table["title"], contract, table["in_all"]))
    return _read_exercises(KATAS, tracks)


def _read_pack(pack: Path) -> list[Exercise]:
    if pack.parent.name == "recorded":
        _require_recordings(pack)
    if not pack.is_dir():
        raise KataError(f"There is no folder at '{pack}'. A pack is a folder of exercise folders.")
    if (pack / "solution.py").is_file():
        raise KataError(f"'{pack}' is one exercise. The pack is the folder above it.")
    if not _exercise_folders(pack):
        raise KataError(f"'{pack}' holds no exercise. Start one with: kata pack new DIR NAME")
    return _read_exercises(pack, [Track(pack.name, "Exercises from your course", pack=pack)])


def _require_recordings(pack: Path) -> None:
    """Refuse a handout's pack that has lost a file, in words for a student."""
    folders = [file.parent for file in pack.glob("*/*") if file.suffix in (".toml", ".json")]
    if any(file.name != SCRIPTS for file in pack.glob("*/*.py")):  # an author's own pack
        return
    files = [folder / name for folder in folders for name in (RECORDING, "exercise.toml")]
    if lost := next((file for file in files or [pack] if not (files and file.is_file())), None):
        raise KataError(
            f"'{lost}' is missing from the handout. Get the handout again, and copy your "
            "work into it."
        )


def _exercise_folders(pack: Path) -> list[Path]:
    parts = ("exercise.toml", "solution.py", "inputs.py", "problem.py")
    folders = (folder for folder in pack.iterdir() if not folder.name.startswith((".", "_")))
    return [folder for folder in folders if any((folder / part).exists() for part in parts)]


def _read_exercises(parent: Path, tracks: list[Track]) -> list[Exercise]:
    """Read each exercise folder in `parent`, and return them in the order of practice."""
    found = [_read_exercise(folder, tracks) for folder in _exercise_folders(parent)]
    return sorted(found, key=lambda each: (tracks.index(each.track), each.order, each.name))


def check_name(name: str) -> None:
    """Raise unless the name can be that of a learner's module."""
    is_taken = keyword.iskeyword(name) or name in {*sys.stdlib_module_names, "numpy", "exercises"}
    if is_taken or not (name.isidentifier() and name.isascii() and name == name.lower()):
        raise KataError(
            f"An exercise cannot be called '{name}'. Use lower-case letters, digits and _, "
            "and no name that Python already has."
        )


def _read_exercise(folder: Path, tracks: list[Track]) -> Exercise:
    """Read one folder. Where there are several tracks, its exercise.toml names one."""
    check_name(folder.name)
    # Our own hints and quiz questions come last, are most of the text, and play no part in a check.
    settings = _settings_in(folder, until=None if tracks[0].pack else "\nhints = ")
    values = settings.values
    [track] = [each for each in tracks if len(tracks) == 1 or each.name == values["track"]]
    solution_file = folder / "solution.py"
    if not (track.pack or solution_file.is_file()):
        solution_file = SOLUTIONS / f"{folder.name}.py"
    classes = settings.texts(values, "classes")
    exercise = Exercise(
        folder.name,
        folder,
        track,
        functions=[*settings.texts(values, "functions"), *classes] or [folder.name],
        classes=classes,
        solution_file=solution_file,
        is_recorded=(folder / RECORDING).is_file(),
        title=values.get("title", folder.name),
        forbid=settings.texts(values, "forbid"),
        digest=_digest(folder) if track.pack else "",
        **{key: values[key] for key in ("order", "demo", "results", "sign_free") if key in values},
    )
    if track.pack:
        _ = exercise.hints, exercise.questions  # so that its author hears of a fault at once
    return exercise


def _settings_in(folder: Path, until: str | None = None) -> Settings:
    file = folder / "exercise.toml"
    found = Settings.read(file, until) if file.is_file() else Settings(file, "", {})
    return replace(found, values=found.checked(found.values, **KEYS))


def _question(settings: Settings, table: Any) -> Question:
    if not isinstance(table, dict) or not {"ask", "right", "wrong"} <= set(table):
        raise settings.error("question", "Each [[question]] needs ask, right and wrong.")
    values = settings.checked(table, ask=str, right=str, wrong=list, why=str)
    settings.texts(values, "wrong")
    return Question(**values)


def is_left_by_system(name: str) -> bool:
    """Tell whether a file browser, an editor or Python made this file or folder."""
    known = name.lower() in ("__pycache__", "__macosx", "thumbs.db", "desktop.ini")
    return known or name.startswith((".", "~$", "#")) or name.endswith("~")


def _digest(folder: Path) -> str:
    files = [
        file.relative_to(folder)
        for file in sorted(folder.rglob("*"))
        if file.is_file() and file.suffix != ".md"
    ]
    # Line endings differ between two checkouts of one pack.
    content = [
        (file.as_posix(), (folder / file).read_bytes().splitlines())
        for file in files
        if not any(map(is_left_by_system, file.parts))
    ]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]
