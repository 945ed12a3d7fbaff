"""Makes the rows of a whole class, from its reports and all that adjusts them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from graders.classroom.marks import moves
from graders.classroom.marks.adjustments import Adjustment, Adjustments
from graders.classroom.marks.decisions import decisions_in
from graders.classroom.marks.final_mark import row_of, row_without_submission, stale_row
from graders.classroom.marks.students import NonSubmitter
from graders.classroom.marks.summary import Row
from graders.classroom.results.folder import Results
from graders.classroom.results.stored import Manifest, SheetHistory, Work
from graders.reports.record import Report


@dataclass(frozen=True)
class ClassMarks:
    manifest: Manifest
    adjustments: Adjustments
    history: SheetHistory
    resubmitted: Collection[str] = ()
    """The reports whose work has changed in the download."""

    def begin(self, results: Results) -> None:
        """Note what the instructor saw last, before a run replaces the folder's manifest."""
        manifest, history = self.manifest, self.history
        last_seen = manifest.fingerprints | (results.manifest() or manifest).fingerprints
        history.decisions = decisions_in(
            self.adjustments, history.decisions, manifest.members, last_seen
        )
        if not history.totals:
            history.totals = moves.totals_in(results.folder / "grades.csv", manifest.exercises)

    def end(self, results: Results, rows: Sequence[Row]) -> list[str]:
        """Store the marks for the next run to compare with, and say whose have moved."""
        moved = moves.record_moves(self.history.totals, rows)
        results.write_sheet_history(self.history)
        return moved

    def graded(self, results: Results, names: Iterable[str]) -> Iterator[tuple[Row, Report, Work]]:
        """Yield each student's row with what it was made from, reading one at a time."""
        for name in names:
            if (report := results.report(name)) is None:
                continue
            work = results.work(name)
            if name in self.resubmitted or not self.manifest.is_current(name, report, work):
                row = stale_row(name, self.manifest)
            else:
                row = row_of(name, report, work, self.manifest, self.adjustments, self.history)
            yield row, report, work

    def without_submission(self) -> list[Row]:
        adjustments = self.adjustments
        return [
            row_without_submission(person, adjustments.with_those_of_everyone(own), self.manifest)
            for person, own in adjustments.non_submitters.items()
            if _gets_mark(person, own)
        ]

    def notices(self, rows: Sequence[Row]) -> Iterator[str]:
        """Yield what needs attention in the marks, and is about no one row."""
        for person, own in self.adjustments.non_submitters.items():
            if not _gets_mark(person, own):
                why = "may have dropped the course" if person.has_left else "is given no score"
                yield (
                    f"'{person.name}' has no submission and {why}, "
                    "so their line of adjustments.csv is not applied."
                )
        yield from self._lateness_unknown([row for row in rows if row.report_name])

    def _lateness_unknown(self, rows: Sequence[Row]) -> Iterator[str]:
        """Give one notice for all whose download says nothing of lateness."""
        from_moodle = others = 0
        for row in (row for row in rows if row.mark.has_penalty and not row.late):
            name, lateness = row.report_name, self.history.lateness.get(row.report_name)
            if self.manifest.members[name].lms != "moodle":
                others += row.mark.awaits_lateness
            elif not (lateness and lateness.fingerprint == self.manifest.fingerprints.get(name)):
                lines = self.adjustments.own.get(name, Adjustment()), self.adjustments.everyone
                is_given = any(line.days_late is not None for line in lines)
                from_moodle += not (is_given or row.mark.is_set_by_hand)
        if from_moodle:
            yield (
                f"Lateness is not yet known for {from_moodle} of {len(rows)}, since Moodle gives "
                "it only in the worksheet's Status. Run kata gradebook with --fill and a fresh "
                "worksheet. If that does not settle it, give days_late in adjustments.csv."
            )
        if others:
            yield (
                f"Lateness is not known for {others} of {len(rows)}, since their files have no "
                "date, so no sheet gets their marks. Give days_late in adjustments.csv for those "
                "who were late, and put assume_days = 0 under [late] to count the rest as on time."
            )


def _gets_mark(person: NonSubmitter, own: Adjustment) -> bool:
    return bool(own.scores or own.is_excused) and not person.has_left
