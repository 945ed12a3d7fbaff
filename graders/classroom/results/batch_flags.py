"""A batch's flags. One that a rerun leaves out keeps its value."""

import shlex
from dataclasses import asdict, field, replace
from pathlib import Path
from typing import Any

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.course import catalog
from graders.course.assignment import Assignment
from graders.grading.selection import Selection, select


@dataclass(frozen=True)
class BatchFlags:
    """The flags of one run. A field is None or empty if its flag was not given."""

    assignment: str | None = None
    pack: list[str] = field(default_factory=list)
    track: list[str] = field(default_factory=list)
    exercise: list[str] = field(default_factory=list)
    timeout: float | None = None
    memory: int | None = None
    allow_import: list[str] = field(default_factory=list)
    isolation: str | None = None
    zip_encoding: str | None = None
    all_packs: list[str] = field(default_factory=list)
    """With those that the assignment names, for when its file is gone."""

    def kept_from(self, earlier: "BatchFlags") -> "BatchFlags":
        """Return those of the earlier flags that still hold."""
        is_new_assignment = self.assignment not in (None, earlier.assignment)
        if self.track or self.exercise or is_new_assignment:
            earlier = replace(earlier, track=[], exercise=[])
        if earlier.isolation == "process":  # doing without a sandbox must be asked for each time
            earlier = replace(earlier, isolation=None)
        return BatchFlags(**{k: v for k, v in earlier._given.items() if k not in self._given})

    def along_with(self, kept: "BatchFlags") -> "BatchFlags":
        return replace(self, **kept._given)

    @property
    def as_typed(self) -> str:
        return shlex.join(
            word
            for name, given in replace(self, all_packs=[])._given.items()
            for value in (given if isinstance(given, list) else [given])
            for word in (f"--{name.replace('_', '-')}", str(value))
        )

    @property
    def _given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, [])}

    def select(self, stored: Assignment | None = None) -> Selection:
        """Select the exercises. `stored` stands in for an assignment file that is gone."""
        file = Path(self.assignment) if self.assignment else None
        if stored and file and not file.exists():
            known = catalog.load(map(Path, [*self.pack, *self.all_packs]))
            chosen = known.select(self.track, self.exercise) if self.track or self.exercise else []
            selection = Selection(known, chosen or [*map(known.find, stored.points)], stored)
        else:
            selection = select(self.track, self.exercise, [*map(Path, self.pack)], file)
        for exercise in selection.exercises:
            if selection.assignment and exercise.name not in selection.assignment.points:
                raise KataError(f"'{file}' gives no points for {exercise.name}. Add it there.")
        return selection
