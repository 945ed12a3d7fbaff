"""Works out which exercises a command is about, from its names, tracks, packs and assignment."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.course import assignment as assignments
from graders.course import catalog
from graders.course.assignment import Assignment
from graders.course.catalog import DEFAULT_TRACK, Catalog, Exercise
from graders.grading.verdict.job import Job
from graders.reports.record import Options


@dataclass(frozen=True)
class Selection:
    catalog: Catalog
    exercises: list[Exercise]
    assignment: Assignment | None = None

    @property
    def allows_hints(self) -> bool:
        return self.assignment is None or self.assignment.hints

    def allows_solution(self, exercise: Exercise) -> bool:
        is_private = exercise.track.pack or exercise.is_recorded
        return not is_private and (self.assignment is None or self.assignment.solutions)

    def refuse_to_publish_packs_in(self, folder: Path) -> None:
        for exercise in self.catalog.exercises:
            is_private = exercise.track.pack and not exercise.is_recorded
            if is_private and exercise.folder.is_relative_to(folder.resolve()):
                raise KataError(
                    f"The pack '{exercise.track.name}' lies inside '{folder}', so its solutions "
                    "would be handed out too. Choose another folder."
                )

    def only(self, *exercises: Exercise) -> "Selection":
        return replace(self, exercises=list(exercises))

    def job(self, options: Options | None = None, **settings: Any) -> Job:
        forbid = self.assignment.forbid if self.assignment else {}
        options = replace(
            options or Options(),
            forbid={each.name: forbid[each.name] for each in self.exercises if each.name in forbid},
            digests={each.name: each.digest for each in self.exercises if each.digest},
        )
        return Job(self.exercises, options=options, hints=self.allows_hints, **settings)


def select(
    tracks: Sequence[str] = (),
    names: Sequence[str] = (),
    packs: Sequence[Path] = (),
    assignment_file: Path | None = None,
    default: str = DEFAULT_TRACK,
) -> Selection:
    """Return the exercises that are named, or else those of the tracks, assignment or packs."""
    if assignment_file:
        assignment, known = assignments.read(assignment_file, list(packs))
    else:
        assignment, known = None, catalog.load(packs)
    if assignment and not (tracks or names):
        return Selection(known, [known.find(name) for name in assignment.points], assignment)
    tracks = tracks or [pack.resolve().name for pack in packs] or [default]
    return Selection(known, known.select(tracks, names), assignment)
