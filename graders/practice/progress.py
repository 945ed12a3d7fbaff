"""What a learner has passed, and how many hints they have had."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from graders.common.light_dataclass import dataclass
from graders.course.catalog import Exercise
from graders.grading.api import grade_submission
from graders.grading.submission.finding import Submission
from graders.grading.verdict.job import Job
from graders.grading.verdict.results import result_without_running
from graders.grading.whole_submission import Listener
from graders.practice import order, storage
from graders.practice.hints import HintState, Turn
from graders.practice.workspace import Workspace
from graders.reports.record import ExerciseResult, Report
from graders.runners.subprocess_runner import SubprocessRunner
from graders.version import VERSION

if TYPE_CHECKING:
    from graders.grading.verdict.judging import DeepSearch


@dataclass
class Entry:
    hints: int = 0
    status: str = ""
    score: int = 0
    mistake: str = ""
    digest: str = ""
    """Identifies the file that was graded, all that it imports and the rules that it met."""
    grader_version: str = ""
    hint_steps: int = 0
    """How many hints were taken on the file that has this digest."""
    seed: int = 0


class Progress:
    """The stored results of a workspace. Grading finds them again, so losing them costs no work."""

    def __init__(self, workspace: Workspace):
        self.workspace = workspace
        self.file = workspace.state / "progress.json"
        self._unsaved: dict[str, Entry] = {}
        """What could not be saved, so that it still counts until the command ends."""

    def standing(self, submission: Submission, exercises: Iterable[Exercise]) -> dict[str, Entry]:
        """Return each exercise's entry. Its status is `edited` if its files have changed since."""
        entries, standing = self._load(), {}
        for exercise in exercises:
            entry = entries.get(exercise.name, Entry())
            if result := result_without_running(submission, exercise):
                entry = Entry(status=result.status)
            elif entry.digest != self._digest(submission, exercise):
                entry = Entry(status="edited")
            elif entry.grader_version != VERSION:  # so that an upgrade loses no pass
                [result] = self.check(submission, self.job(exercise, locate=False)).exercises
                entry = self._entry(submission, result, entry)
            standing[exercise.name] = entry
        return standing

    def statuses(self, submission: Submission) -> dict[Exercise, str]:
        """Return the status of each exercise of the course, in order."""
        exercises = self.workspace.exercises_in_order
        standing = self.standing(submission, exercises)
        return {exercise: standing[exercise.name].status for exercise in exercises}

    def next_exercise(self, submission: Submission) -> Exercise | None:
        is_assigned = bool(self.workspace.selection.assignment)
        return order.next_exercise(self.statuses(submission), is_assigned=is_assigned)

    def skip(self, submission: Submission, current: Exercise | None) -> Exercise | None:
        """Return the exercise after the current one that is still to do, going round the list."""
        statuses = self.statuses(submission)
        exercises = list(statuses)
        start = exercises.index(current) + 1 if current in exercises else 0
        following = exercises[start:] + exercises[:start]
        return next((one for one in following if statuses[one] not in ("passed", "missing")), None)

    def job(self, exercise: Exercise, **settings: Any) -> Job:
        return self.workspace.selection.only(exercise).job(**settings)

    def check(
        self,
        submission: Submission,
        job: Job,
        runner: SubprocessRunner | None = None,
        on_verdicts: Listener | None = None,
        deep: "DeepSearch | None" = None,
    ) -> Report:
        """Grade, and remember the results unless the limits or the inputs were changed."""

        def remember(report: Report) -> None:
            if on_verdicts:
                on_verdicts(report)
            graded = [one for one in report.exercises if one.status in ("passed", "failed")]
            if graded and not (job.options.as_flags() or deep):
                entries = self._load()
                for result in graded:
                    entry = self._entry(submission, result, entries.get(result.name, Entry()))
                    entries[result.name] = replace(entry, seed=job.seed)
                self._save(entries)

        return grade_submission(submission, job, runner=runner, on_verdicts=remember, deep=deep)

    def has_passed(self, submission: Submission, exercise: Exercise) -> bool:
        status = self.standing(submission, [exercise])[exercise.name].status
        if status == "edited":
            return self.check(submission, self.job(exercise, locate=False)).exit_status == 0
        return status == "passed"

    def take_hint(
        self, submission: Submission, exercise: Exercise, result: ExerciseResult | None = None
    ) -> Turn:
        """Return the next hints. No feedback is stored, so without `result` it grades again."""
        entry = self.standing(submission, [exercise])[exercise.name]
        if result is None and entry.status in ("failed", "edited", "passed"):
            job = self.job(exercise, seed=entry.seed)
            result = endless_loop(submission, job) or self.check(submission, job).exercises[0]
        entries = self._load()
        entry = entries.setdefault(exercise.name, Entry())
        state = HintState(entry.digest, entry.hints, entry.hint_steps)
        turn = state.take(exercise, result, self._digest(submission, exercise))
        entry.hints, entry.hint_steps = state.ideas, state.steps
        self._save(entries)
        return turn

    def forget(self, exercise: Exercise) -> None:
        entries = self._load()
        if entries.pop(exercise.name, None):
            self._save(entries)

    def _entry(self, submission: Submission, result: ExerciseResult, before: Entry) -> Entry:
        digest = self._digest(submission, submission.catalog.find(result.name))
        steps = before.hint_steps if digest == before.digest else 0
        mistake = result.mistake or ""
        return Entry(before.hints, result.status, result.score, mistake, digest, VERSION, steps)

    def _digest(self, submission: Submission, exercise: Exercise) -> str:
        forbidden = self.job(exercise).options.forbid.get(exercise.name, [])
        return " ".join(filter(None, [submission.digest(exercise), exercise.digest, *forbidden]))

    def _load(self) -> dict[str, Entry]:
        def parse(stored: dict[str, Any]) -> dict[str, Entry]:
            return {name: _parsed(fields) for name, fields in stored["exercises"].items()}

        return self._unsaved or storage.load(self.file, parse) or {}

    def _save(self, entries: dict[str, Entry]) -> None:
        stored = {name: asdict(entry) for name, entry in entries.items()}
        self._unsaved = {} if storage.save(self.file, exercises=stored) else entries


def code_that_passes(exercise: Exercise) -> Submission | None:
    """Return the code of the workspace around here, if there is one and the exercise passes."""
    if (workspace := Workspace.around_here()) is None:
        return None
    own = workspace.read()
    return own if Progress(workspace).has_passed(own, exercise) else None


def _parsed(fields: dict[str, object]) -> Entry:
    defaults = asdict(Entry()).items()
    entry = Entry(**{name: type(usual)(fields.get(name, usual)) for name, usual in defaults})
    if entry.status not in ("", "passed", "failed"):
        raise ValueError("an unknown status")
    return entry


def endless_loop(submission: Submission, job: Job) -> ExerciseResult | None:
    """Return a result that marks a loop which does not end, without waiting for the time limit."""
    if not any("while" in line for source in submission.sources for line in source.lines):
        return None
    brief = replace(job, options=replace(job.options, timeout=1), locate=False)
    [result] = grade_submission(submission, brief).exercises
    return result if result.interrupted and result.slips else None
