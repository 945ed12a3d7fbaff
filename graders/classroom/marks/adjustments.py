"""adjustments.csv: the instructor's overrides, extensions and comments. It is only ever read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graders.classroom.marks.adjustment_rows import at_line, excuses, exercise_in, rows_of
from graders.classroom.marks.students import EVERYONE, NonSubmitter, Students
from graders.classroom.results.stored import Manifest, SheetHistory
from graders.common import tables
from graders.common.errors import KataError, unknown
from graders.common.tables import key

FILE = "adjustments.csv"
MAX_SCORE = 1_000_000


@dataclass
class Adjustment:
    """What the instructor decided for one student: by exercise, and under "" for the whole."""

    scores: dict[str, float] = field(default_factory=dict)
    days_late: int | None = None
    comments: dict[str, str] = field(default_factory=dict)
    is_excused: bool = False


@dataclass
class Adjustments:
    everyone: Adjustment = field(default_factory=Adjustment)
    own: dict[str, Adjustment] = field(default_factory=dict)
    """By the name of the student's report."""
    non_submitters: dict[NonSubmitter, Adjustment] = field(default_factory=dict)

    def with_those_of_everyone(self, own: Adjustment) -> Adjustment:
        """Add the class's lines to a student's. Their own score or days_late wins."""
        shared = self.everyone
        comments = {
            about: "\n".join(filter(None, [shared.comments.get(about), own.comments.get(about)]))
            for about in shared.comments | own.comments
        }
        return Adjustment(
            shared.scores | own.scores,
            shared.days_late if own.days_late is None else own.days_late,
            comments,
            own.is_excused or (shared.is_excused and "" not in own.scores),
        )


def read(folder: Path, manifest: Manifest, history: SheetHistory) -> Adjustments:
    """Return the folder's adjustments, or refuse a line of them."""
    file, found = file_in(folder), Adjustments()
    if not file.exists():
        return found
    former = (report.stem for report in folder.glob("reports/*.json"))
    students = Students(manifest.members, history.enrolled.values(), former)
    for line, row in rows_of(file, manifest.exercises, students.knows):
        with at_line(file, line):
            if isinstance(student := students.find(row["student"]), NonSubmitter):
                adjustment = found.non_submitters.setdefault(student, Adjustment())
            elif student == EVERYONE:
                adjustment = found.everyone
            else:
                adjustment = found.own.setdefault(student, Adjustment())
            _add(adjustment, row, manifest.exercises)
    return found


def overlooked(out: Path, others: Sequence[Path] = ()) -> list[str]:
    """Return a notice for each file that was likely meant as the adjustments, and is not read."""
    if file_in(out).exists():
        return []
    folders = {folder.resolve(): folder for folder in [*others, out]}
    files = [file for folder in folders.values() for file in sorted(folder.glob("[Aa]djustment*"))]
    return [f"'{file}' is not applied. Save it as '{out / FILE}'." for file in files]


def file_in(folder: Path) -> Path:
    """Return the file of adjustments, in whatever letter case it was saved."""
    file, *others = sorted(at for at in folder.glob("*") if at.name.lower() == FILE) or [
        folder / FILE
    ]
    if others:
        raise KataError(f"There are both '{file}' and '{others[0]}'. Put their lines into one.")
    return file


def _add(adjustment: Adjustment, row: dict[str, str], exercises: list[str]) -> None:
    exercise = exercise_in(row)
    if exercise and exercise not in exercises:
        raise unknown("exercise", row["exercise"], exercises)
    for column in ("score", "days_late"):
        if key(row[column]).startswith(("+", "-", "−")):
            raise KataError(
                f"{column} must be the new value, not a change such as '{row[column]}'. "
                "Write it without a sign."
            )
    if excuses(row["score"]):
        if exercise:
            raise KataError("EX excuses the whole homework. Leave exercise empty, or give a score.")
        adjustment.is_excused = True
    elif row["score"]:
        score = tables.number(row["score"])
        if score is None or not 0 <= score <= MAX_SCORE:
            raise KataError(f"The score must be a number of points or EX, not '{row['score']}'.")
        if adjustment.scores.setdefault(exercise, round(score, 2)) != round(score, 2):
            raise KataError(f"An earlier line gives '{row['student']}' another score. Keep one.")
    if adjustment.is_excused and "" in adjustment.scores:
        raise KataError(f"'{row['student']}' is both excused and given a total. Keep one.")
    if row["days_late"]:
        days = tables.number(row["days_late"])
        if days is None or days < 0 or not days.is_integer():
            raise KataError(f"days_late must be 0, 1, 2 and so on, not '{row['days_late']}'.")
        if adjustment.days_late not in (None, days):
            raise KataError(f"An earlier line gives '{row['student']}' other days_late. Keep one.")
        adjustment.days_late = int(days)
    if row["comment"]:
        lines = [*adjustment.comments.get(exercise, "").splitlines(), *row["comment"].splitlines()]
        adjustment.comments[exercise] = "\n".join(lines)
