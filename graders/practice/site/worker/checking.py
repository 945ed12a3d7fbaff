"""Verdicts and hints, as the page shows them."""

from collections.abc import Callable
from dataclasses import asdict, replace

from graders.grading import api
from graders.grading.submission.finding import Submission
from graders.grading.whole_submission import fill_report
from graders.practice import order, views
from graders.practice.hints import HintState
from graders.practice.printing import note_on_prints
from graders.practice.site.worker.course import Files, course
from graders.practice.site.worker.runner import Json, WatchedRunner
from graders.reports.record import ExerciseResult, Report, Slip

_latest: dict[str, tuple[str, ExerciseResult]] = {}
"""By exercise, the digest of the code that was searched last, and its result."""


def prepare(_runner: WatchedRunner, name: str) -> None:
    """Do the part of a check that needs no code, while the learner reads."""
    api.prepare(course().job(name))
    for template in ("site_verdict.html", "result.html"):
        views.templates().get_template(template)


def check(runner: WatchedRunner, name: str, files: Files, locate: bool) -> Json:
    submission = course().submission(files)

    def verdict(report: Report) -> Json:
        return _verdict(report, submission)

    return verdict(_grade(runner, name, submission, verdict, locate=locate))


def next_exercise(_runner: WatchedRunner, statuses: dict[str, str], assigned: bool) -> str | None:
    by_exercise = {course().catalog.find(name): status for name, status in statuses.items()}
    following = order.next_exercise(by_exercise, is_assigned=assigned)
    return following.name if following else None


def hint(runner: WatchedRunner, name: str, files: Files, earlier: Json | None) -> Json:
    """Return every hint so far on the code as it is, and one more. `earlier` is the last reply."""
    submission, exercise = course().submission(files), course().catalog.find(name)
    digest, before = submission.digest(exercise), _stored_state(earlier)

    def shown(result: ExerciseResult) -> Json:
        state = replace(before)
        hints, following = state.take(exercise, result, digest)
        html = earlier["html"] if earlier and before.digest == digest else ""
        for hint in hints:
            # The edit follows the hint that shows its line.
            part = views.render("hint.html", hint=hint._replace(slip=None) if hint.code else hint)
            html += part if part not in html else ""
        return {"html": html, "following": following, "state": asdict(state)}

    if name not in _latest or _latest[name][0] != digest:
        if stuck := _endless_loop(runner, name, submission):
            return shown(stuck)
        _grade(runner, name, submission, lambda report: shown(report.exercises[0]), locate=True)
    return shown(_latest[name][1])


def _endless_loop(
    runner: WatchedRunner, name: str, submission: Submission
) -> ExerciseResult | None:
    """Return a result that marks a loop which does not end, without waiting for the time limit."""
    if not any("while" in line for source in submission.sources for line in source.lines):
        return None
    job = course().job(name, locate=False)
    runner.patience = 1
    [result] = fill_report(Report(job.seed, "browser", []), submission, runner, job).exercises
    runner.patience = None
    return result if result.interrupted and result.slips else None


def _stored_state(earlier: Json | None) -> HintState:
    """Read the state of the hints from the page's database, where 2.0.0 had `count` for `steps`."""
    if not earlier:
        return HintState()
    state = earlier["state"]
    return HintState(state["digest"], state["ideas"], state.get("steps", state.get("count")))


def _grade(
    runner: WatchedRunner,
    name: str,
    submission: Submission,
    present: Callable[[Report], Json],
    *,
    locate: bool,
) -> Report:
    def before_the_search(report: Report) -> None:
        if report.exercises[0].status == "failed":
            runner.settle_for(present(report))

    job = course().job(name, locate=locate)
    blank = Report(job.seed, "browser", [], options=job.options)
    report = fill_report(blank, submission, runner, job, before_the_search)
    if locate:
        _latest[name] = submission.digest(job.exercises[0]), report.exercises[0]
    return report


def _verdict(report: Report, submission: Submission) -> Json:
    [result] = report.exercises
    action, _, subject = (result.feedback.next_step if result.feedback else "").partition(" ")
    # The shared view would show the next step as a command to type.
    shown = replace(result, feedback=result.feedback and replace(result.feedback, next_step=""))
    prints = note_on_prints(submission, course().catalog.find(result.name), "Run")
    values = {"report": report, "action": action, "subject": subject, "prints": prints}
    return {
        "status": result.status,
        "score": f"{result.score}/{result.max_score}",
        "mistake": result.mistake,
        "html": views.render("site_verdict.html", result=shown, **values),
        "marks": [_mark(slip, submission) for slip in result.slips],
        "files": list(
            dict.fromkeys([f"{result.name}.py", *filter(None, [result.file]), *result.imports])
        ),
    }


def _mark(slip: Slip, submission: Submission) -> Json:
    """Return a slip's place as the editor counts it: from the line's start, in units of UTF-16."""
    line = "".join(submission.files[slip.file].lines[slip.line - 1 : slip.line])
    indent = len(line) - len(line.lstrip())
    start, end = (
        len(line[: indent + at].encode("utf-16-le")) // 2 for at in (slip.start, slip.end)
    )
    return {"file": slip.file, "line": slip.line, "start": start, "end": end}
