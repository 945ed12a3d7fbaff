"""What a results folder keeps beside the reports, so that it needs nothing outside itself."""

from collections.abc import Callable
from dataclasses import field
from functools import cache, cached_property
from pathlib import Path

from graders.classroom.copies.normalized_code import NormalizedCode
from graders.classroom.results.batch_flags import BatchFlags
from graders.classroom.results.own_files import hash_of
from graders.classroom.results.pack_files import PackFiles, state_of
from graders.common.light_dataclass import dataclass
from graders.course.assignment import Assignment
from graders.course.catalog import POINTS
from graders.reports.record import Listing, Options, Report


@dataclass(frozen=True)
class Member:
    """A student, as the download has them."""

    name: str
    id: str | None = None
    lms: str | None = None
    files: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    """The files that Canvas would take feedback on, the latest first."""

    @property
    def given_name(self) -> str:
        """Return the name without the id that tells namesakes apart."""
        return self.name.removesuffix(f" ({self.id})")


@dataclass(frozen=True)
class Manifest:
    """batch.json. One from release 1.0.0 has only the first three fields."""

    seed: int
    exercises: list[str]
    reports: list[str]
    """A file name for each student in the class, those of other shards included."""
    options: Options | None = None
    grader_version: str = ""
    assignment: Assignment | None = None
    choices: BatchFlags | None = None
    ignored: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    members: dict[str, Member] = field(default_factory=dict)
    fingerprints: dict[str, str] = field(default_factory=dict)
    """Of each student's files. They are written first, so an interruption shows who is stale."""
    references: dict[str, NormalizedCode] = field(default_factory=dict)
    source: str = ""
    """The path of the download, if there is only one. Release 2.0.0 did not record it."""

    @property
    def points(self) -> dict[str, float]:
        """Return what each exercise is worth."""
        rules = self.assignment
        return {name: rules.points[name] if rules else POINTS for name in self.exercises}

    @property
    def assignment_file(self) -> Path | None:
        return Path(self.choices.assignment) if self.choices and self.choices.assignment else None

    @property
    def assignment_name(self) -> str:
        """Return the title, or else the name of the file, or else nothing."""
        title = self.assignment.title.strip() if self.assignment else ""
        return title or (self.assignment_file.stem if self.assignment_file else "")

    @property
    def packs(self) -> dict[str, Path]:
        folders = map(Path, self.choices.all_packs if self.choices else ())
        return {folder.name: folder for folder in folders}

    @cached_property
    def settings(self) -> str:
        """Return a hash of all that a report depends on, besides the work."""
        if self.options is None:
            return ""
        hints = self.assignment is None or self.assignment.hints
        described = ascii((self.seed, self.exercises, self.options, self.grader_version, hints))
        return hash_of(described.encode())

    def is_current(self, name: str, report: Report, work: "Work") -> bool:
        names = [exercise.name for exercise in report.exercises]
        then = report.seed, names, work.settings, work.fingerprint
        fingerprint = self.fingerprints.get(name, work.fingerprint)
        now = self.seed, self.exercises, self.settings, fingerprint
        is_same = then == now and report.student == self.members[name].name
        return is_same and not self._has_changed(work.pack_files or {})

    def _has_changed(self, pack_files: PackFiles) -> bool:
        """Tell whether a file that a pack read has changed.

        A pack that is not on this machine, as when shards are joined, is taken as unchanged.
        """
        return any(
            self._state_of(pack / path) != state
            for name, pack in self.packs.items()
            if pack.is_dir()
            for path, state in pack_files.get(name, {}).items()
        )

    @cached_property
    def _state_of(self) -> Callable[[Path], str]:
        return cache(state_of)

    def changes_since(self, earlier: "Manifest | None") -> list[str]:
        then = earlier.described if earlier else {}
        return [
            f"The last run differed in its {what}: {then[what]}. Now: {now}."
            for what, now in self.described.items()
            if then.get(what, now) != now
        ]

    @property
    def described(self) -> dict[str, str]:
        """Describe what must be the same for two grades to be compared."""
        return {
            "seed": str(self.seed),
            "exercises": " ".join(self.exercises),
            "grader version": self.grader_version or "1.0.0",
            **({"limits": describe_options(self.options)} if self.options else {}),
            "assignment": _describe_assignment(self.assignment),
        }


@dataclass(frozen=True)
class Work:
    """work/NAME.json: what the pages need of a submission. Release 1.0.0 kept none."""

    settings: str = ""
    fingerprint: str = ""
    is_located: bool = False
    doubts: list[tuple[str, str]] = field(default_factory=list)
    """Each with its exercise, or "" if it is about the whole."""
    listings: list[Listing] = field(default_factory=list)
    answers: dict[str, NormalizedCode] = field(default_factory=dict)
    pack_files: PackFiles | None = None
    """What the packs had read by the end of this grading. Release 2.0.0 did not record it."""


@dataclass(frozen=True)
class Lateness:
    days: int
    doubt: str = ""
    """Why the work may be later than that."""
    fingerprint: str = ""
    """Of the work that was this late."""
    handed_in: str = ""
    """The date, in the worksheet's own words."""


@dataclass(frozen=True)
class Decision:
    """A score or days_late in adjustments.csv, and the work that it was given for."""

    line: str
    """A hash of the value and its comment."""
    fingerprint: str


@dataclass(frozen=True)
class FilledSheet:
    lms: str
    marks: str
    """A hash of the marks that it was filled from, or nothing once it is outdated."""


@dataclass(frozen=True)
class Enrolled:
    """A student, as a sheet has them."""

    name: str
    id: str
    lms: str
    other_names: list[str]
    """Their login, email address and the like."""
    report: str
    """The name of their own or their team's report, or nothing if they handed in no work."""
    is_excused: bool
    is_unclear: bool = False
    """Whether that report could also be someone else's, or they could have another."""


@dataclass
class PassedOn:
    """passed-on.json: the sheets in other folders that were made from this folder's marks."""

    files: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By its path from this folder, a hash of the sheet and one of those marks."""


@dataclass
class SheetHistory:
    """sheets.json: what has been read from sheets, and written into them."""

    lateness: dict[str, Lateness] = field(default_factory=dict)
    column: str = ""
    """The one that was last filled."""
    comments: list[str] = field(default_factory=list)
    """Hashes, which tell our comments from the instructor's."""
    grades: str = ""
    """A hash of grades.csv as we wrote it."""
    named_columns: dict[str, str] = field(default_factory=dict)
    """By LMS, the column that --column named."""
    marks: dict[str, dict[str, list[float | str]]] = field(default_factory=dict)
    """By column and the sheet's id for a student, every mark that we have written there."""
    filled: dict[str, FilledSheet] = field(default_factory=dict)
    """By the name of the file."""
    decisions: dict[str, dict[str, Decision]] = field(default_factory=dict)
    """By report, and by what each is about."""
    enrolled: dict[str, Enrolled] = field(default_factory=dict)
    """Everyone in the sheets that were filled, by LMS and id."""
    totals: dict[str, dict[str, str]] = field(default_factory=dict)
    """By student, the last marks that were known: by exercise, and under "" the total."""


def describe_options(options: Options) -> str:
    words = options.as_flags()
    words += [f"no {' or '.join(names)} in {name}" for name, names in options.forbid.items()]
    words += [f"{name} at {digest[:8]}" for name, digest in options.digests.items()]
    return " ".join(words) or "the defaults"


def _describe_assignment(assignment: Assignment | None) -> str:
    if assignment is None:
        return "none"
    points = "+".join(f"{points:g}" for points in assignment.points.values())
    limit = "" if assignment.max_days is None else f" for up to {assignment.max_days} days"
    late = f"{assignment.percent_per_day:g}% a day{limit}"
    if assignment.assume_days is not None:
        late += f", assume_days = {assignment.assume_days}"
    return f"'{assignment.title}' ({points} points, {late}{', no hints' * (not assignment.hints)})"
