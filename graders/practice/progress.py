"""What a learner has passed, and how many hints they have had."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass

from graders import catalog
from graders.api import grade_submission
from graders.catalog import Exercise
from graders.engine.job import Job
from graders.engine.results import result_without_running
from graders.engine.submissions import Listener
from graders.errors import KataError
from graders.practice.workspace import Workspace
from graders.reports.record import Report
from graders.reports.saving import make_state_folder, write_atomically
from graders.runners.subprocess_runner import SubprocessRunner
from graders.submission.finding import Submission
from graders.version import VERSION

FORMAT_VERSION = 1


@dataclass
class Entry:
    hints: int = 0
    status: str = ""
    score: int = 0
    mistake: str = ""
    digest: str = ""
    """Of the file that was graded, with all that it imports."""
    grader_version: str = ""


class Progress:
    """It only remembers what grading would find again, so losing it costs no work."""

    def __init__(self, workspace: Workspace):
        self.workspace = workspace
        self.file = workspace.state / "progress.json"

    def standing(self, submission: Submission, exercises: Iterable[Exercise]) -> dict[str, Entry]:
        """Each exercise as its files are now. A result for other files gives status `edited`."""
        entries, standing = self._load(), {}
        for exercise in exercises:
            entry = entries.get(exercise.name, Entry())
            if result := result_without_running(submission, exercise):
                entry = Entry(status=result.status)
            elif (entry.digest, entry.grader_version) != (submission.digest(exercise), VERSION):
                entry = Entry(status="edited")
            standing[exercise.name] = entry
        return standing

    def recheck_after_upgrade(self, submission: Submission) -> None:
        """Grade again the unchanged files that another version graded, so that no pass is lost."""
        entries = self._load()
        outdated = [
            exercise
            for exercise in submission.catalog.exercises
            if (entry := entries.get(exercise.name)) and entry.grader_version != VERSION
            if entry.digest == submission.digest(exercise)
        ]
        if outdated:
            self.check(submission, Job(outdated))

    def next_after(self, submission: Submission, last: Exercise | None = None) -> Exercise | None:
        """The next exercise that is there to do and not passed, going round the catalogue."""
        self.recheck_after_upgrade(submission)
        order = submission.catalog.exercises
        start = order.index(last) + 1 if last else 0
        for exercise in order[start:] + order[:start]:
            status = self.standing(submission, [exercise])[exercise.name].status
            if status not in ("passed", "missing"):
                return exercise
        return None

    def check(
        self,
        submission: Submission,
        job: Job,
        runner: SubprocessRunner | None = None,
        on_verdicts: Listener | None = None,
    ) -> Report:
        """Grade, and remember the results unless the limits or rules were changed."""
        report = grade_submission(submission, job, runner=runner, on_verdicts=on_verdicts)
        graded = [result for result in report.exercises if result.status in ("passed", "failed")]
        if graded and not job.options.as_flags() and not job.deep:
            entries = self._load()
            for result in graded:
                hints = entries.get(result.name, Entry()).hints
                digest = submission.digest(submission.catalog.find(result.name))
                entries[result.name] = Entry(
                    hints, result.status, result.score, result.mistake or "", digest, VERSION
                )
            self._save(entries)
        return report

    def has_passed(self, submission: Submission, exercise: Exercise) -> bool:
        status = self.standing(submission, [exercise])[exercise.name].status
        if status == "edited":
            return self.check(submission, Job([exercise])).exit_status == 0
        return status == "passed"

    def take_hint(self, exercise: Exercise) -> int:
        """How many hints may be shown now: one more than last time."""
        entries = self._load()
        entry = entries.setdefault(exercise.name, Entry())
        entry.hints = min(max(entry.hints, 0) + 1, len(exercise.hints))
        self._save(entries)
        return entry.hints

    def forget(self, exercise: Exercise) -> None:
        entries = self._load()
        if entries.pop(exercise.name, None):
            self._save(entries)

    def _load(self) -> dict[str, Entry]:
        try:
            stored = json.loads(self.file.read_bytes())
            if stored["format_version"] != FORMAT_VERSION:
                raise ValueError("another format")
            return {name: _entry(fields) for name, fields in stored["exercises"].items()}
        except OSError:
            return {}
        except (ValueError, KeyError, TypeError, AttributeError):
            with suppress(OSError):
                self.file.replace(self.file.with_suffix(".unreadable"))
            return {}

    def _save(self, entries: dict[str, Entry]) -> None:
        exercises = {name: asdict(entry) for name, entry in entries.items()}
        with suppress(OSError):  # a read-only workspace can still be practised in
            make_state_folder(self.workspace.root)
            stored = {"format_version": FORMAT_VERSION, "exercises": exercises}
            write_atomically(self.file, json.dumps(stored, indent=2))


def named_or_current(name: str | None) -> Exercise:
    if name:
        return catalog.load().find(name)
    workspace = Workspace.required()
    if current := Progress(workspace).next_after(workspace.read()):
        return current
    raise KataError("No exercise is left to do, so name the one that you mean.")


def _entry(fields: dict[str, object]) -> Entry:
    entry = Entry(**{name: type(usual)(fields[name]) for name, usual in asdict(Entry()).items()})
    if entry.status not in ("", "passed", "failed"):
        raise ValueError("an unknown status")
    return entry
