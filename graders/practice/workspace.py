"""A workspace is a folder with an exercises/ folder in it."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.common.saving import STATE_FOLDER, first_unused, make_state_folder, write_atomically
from graders.course.assignment import IN_A_HANDOUT
from graders.course.catalog import Catalog, Exercise
from graders.grading.selection import Selection, select
from graders.grading.submission.finding import Submission, is_code, read_submission

NO_WORKSPACE = (
    "There is no exercises/ folder here or above. "
    "Go to the folder that holds your exercises, or make one with: kata init my-kata"
)


@dataclass(frozen=True)
class Workspace:
    root: Path
    packs: Sequence[Path] = ()
    assignment_file: Path | None = None
    """An assignment to use in place of the workspace's own."""

    @classmethod
    def around_here(cls) -> Self | None:
        here = Path.cwd()
        found = (cls(folder) for folder in [here, *here.parents])
        return next((workspace for workspace in found if workspace._exists()), None)

    @classmethod
    def required(
        cls,
        packs: Sequence[Path] = (),
        assignment_file: Path | None = None,
        names: Sequence[str] = (),
        tracks: Sequence[str] = (),
    ) -> Self:
        if workspace := cls.around_here():
            return replace(workspace, packs=packs, assignment_file=assignment_file)
        select(tracks, names, packs, assignment_file)  # a misspelt name is said first
        raise KataError(NO_WORKSPACE)

    @classmethod
    def or_here(cls) -> Self:
        return cls.around_here() or cls(Path.cwd())

    @property
    def exercises_in_order(self) -> Sequence[Exercise]:
        """Return the exercises of the assignment, or else all of them."""
        return self.selection.exercises if self.selection.assignment else self.catalog.exercises

    def select(self, tracks: Sequence[str] = (), names: Sequence[str] = ()) -> Selection:
        own = self.root / IN_A_HANDOUT
        file = self.assignment_file or (own if own.is_file() else None)
        return select(tracks, names, self.packs, file)

    @cached_property
    def selection(self) -> Selection:
        return self.select()

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    @property
    def state(self) -> Path:
        return self.root / STATE_FOLDER

    @property
    def catalog(self) -> Catalog:
        return self.selection.catalog

    def _exists(self) -> bool:
        """Return whether exercises/ is empty or holds code, unlike some other course's folder."""
        return self.exercises.is_dir() and (self._has_code() or not any(self.exercises.iterdir()))

    def _has_code(self) -> bool:
        return any(is_code(file) for file in self.exercises.rglob("*"))

    def read(self, catalog: Catalog | None = None) -> Submission:
        if not self._has_code():
            return Submission(catalog or self.catalog)
        submission = read_submission(self.exercises, catalog or self.catalog)
        return replace(submission, base="exercises" / submission.base)

    def reset(self, exercise: Exercise) -> Path | None:
        """Put a fresh stub in place, and return the backup if there was work to keep."""
        from graders.course.stubs import is_stub, stub

        file, fresh = self.exercises / exercise.file_name, stub(exercise).encode()
        work = file.read_bytes() if file.exists() else fresh
        backup = None if is_stub(exercise, work) else self._back_up(exercise, work)
        write_atomically(file, fresh)
        return backup

    def _back_up(self, exercise: Exercise, work: bytes) -> Path:
        folder, day = make_state_folder(self.root) / "backups", time.strftime("%Y-%m-%d")
        backup = first_unused(lambda number: folder / f"{exercise.name}-{day}-{number}.py")
        write_atomically(backup, work)
        return backup
