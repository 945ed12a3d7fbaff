"""adjustments.csv: the instructor's overrides, extensions and comments. It is only ever read."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graders.classroom import tables
from graders.classroom.stored import Manifest, Member
from graders.classroom.tables import Cells, key
from graders.errors import KataError, unknown

FILE = "adjustments.csv"
COLUMNS = ("student", "exercise", "score", "days_late", "comment")
MAX_SCORE = 1_000_000


@dataclass
class Adjustment:
    """Scores and comments are by exercise, and under "" for the whole."""

    scores: dict[str, float] = field(default_factory=dict)
    days_late: int | None = None
    comments: dict[str, str] = field(default_factory=dict)


def read(folder: Path, manifest: Manifest) -> dict[str, Adjustment]:
    """By the name of the student's report."""
    file, students = folder / FILE, _Students(manifest.members)
    adjustments: dict[str, Adjustment] = defaultdict(Adjustment)
    for line, header, cells in _rows(file) if file.exists() else ():
        try:
            if any(cell.strip() for title, cell in _beside(header, cells) if not title):
                raise KataError("A cell has no column. Put quotes around one that holds a comma.")
            row = dict.fromkeys(COLUMNS, "") | {k: v.strip() for k, v in _beside(header, cells)}
            _add(adjustments[students.find(row["student"])], row, manifest.exercises)
        except KataError as error:
            raise KataError(f"'{file}', line {line}: {error}") from None
    return dict(adjustments)


def overlooked(out: Path, others: Sequence[Path] = ()) -> list[str]:
    """A notice for each file that was likely meant as the adjustments, and is not read."""
    folders = {
        it.resolve(): it for it in [*others, out] if it.is_dir() and not (out / FILE).exists()
    }
    files = [file for folder in folders.values() for file in sorted(folder.glob("[Aa]djustment*"))]
    return [f"'{file}' is not applied. Save it as '{out / FILE}'." for file in files]


def _beside(header: Cells, cells: Cells) -> Iterator[tuple[str, str]]:
    return zip(header + [""] * len(cells), cells, strict=False)


def _rows(file: Path) -> Iterator[tuple[int, Cells, Cells]]:
    """Whatever stands above the header is a title."""
    headers = [
        (sum(title in COLUMNS for title in map(_title, cells)), -index, rows)
        for _, rows in tables.readings(file)
        for index, (_, cells) in enumerate(rows[:20])
    ]
    if not headers:
        return
    known, above, rows = max(headers, key=lambda header: header[:2])
    (line, cells), *body = rows[-above:]
    header = [_title(cell) for cell in cells]
    if not known:
        raise KataError(f"'{file}', line {line}: The columns must be named: {','.join(COLUMNS)}")
    for title in filter(None, header):
        if title not in COLUMNS:
            raise KataError(f"'{file}', line {line}: {unknown('column', title, COLUMNS)}")
        if header.count(title) > 1:
            raise KataError(f"'{file}', line {line}: Two columns are called '{title}'.")
    yield from ((line, header, cells) for line, cells in body)


def _title(cell: str) -> str:
    return key(cell).replace(" ", "_").replace("-", "_")


def _add(adjustment: Adjustment, row: dict[str, str], exercises: list[str]) -> None:
    exercise = _title(row["exercise"]).removesuffix(".py")
    if exercise and exercise not in exercises:
        raise unknown("exercise", row["exercise"], exercises)
    if row["score"]:
        score = tables.number(row["score"])
        if score is None or not 0 <= score <= MAX_SCORE:
            raise KataError(f"The score must be a number of points, not '{row['score']}'.")
        if adjustment.scores.setdefault(exercise, round(score, 2)) != round(score, 2):
            raise KataError(f"An earlier line gives '{row['student']}' another score. Keep one.")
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


class _Students:
    """Finds a student by a name or id from grades.csv."""

    def __init__(self, members: Mapping[str, Member]):
        self._members = members
        self._exact: dict[str, set[str]] = defaultdict(set)
        self._loose: dict[str, set[str]] = defaultdict(set)
        for report, member in members.items():
            for text in filter(None, [member.name, member.id]):
                self._exact[text].add(report)
                self._loose[_loosely(text)].add(report)
            self._loose[_loosely(member.given_name)].add(report)

    def find(self, text: str) -> str:
        if not text:
            raise KataError("The line names no student.")
        found = self._exact.get(text) or self._loose.get(_loosely(text), set())
        if len(found) > 1:
            names = " or ".join(sorted(f"'{self._members[it].name}'" for it in found))
            raise KataError(f"'{text}' could be {names}. Give the name or id that is only theirs.")
        if not found:
            spelt = {key(known): known for known in self._exact}
            [close] = difflib.get_close_matches(key(text), spelt, n=1, cutoff=0)
            raise KataError(f"No student is called '{text}'. Did you mean '{spelt[close]}'?")
        return next(iter(found))


def _loosely(text: str) -> str:
    """A spreadsheet may keep our apostrophe, and may write the id 007 as 7 or 7.00."""
    text = key(text).removeprefix("'")
    number = tables.number(text) if len(text) < 16 else None
    return text if number is None else str(number)
