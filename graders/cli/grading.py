"""kata check and kata grade."""

from pathlib import Path
from typing import Any

import click

from graders.cli import options


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.track()
@options.course
@options.seed("the same on every run")
@options.limits
@click.option(
    "--deep",
    is_flag=True,
    help="If your code passes, also test it on many more inputs, including much larger ones.",
)
@options.no_locate
@options.output
def check(
    names: tuple[str, ...],
    tracks: tuple[str, ...],
    packs: tuple[Path, ...],
    assignment: Path | None,
    seed: int | None,
    deep: bool,
    locate: bool,
    skip_unstarted: bool,
    format_name: str,
    output: Path | None,
    **limits: Any,
) -> int:
    """Test your code, and explain what is wrong.

    NAME is an exercise, such as center. With no name, the whole track is checked.
    """
    from graders.reports.record import Options
    from graders.runners.isolation import TRUSTING
    from graders.runners.subprocess_runner import SubprocessRunner

    allowed = Options.of(**limits)
    runner = SubprocessRunner(TRUSTING, allowed.memory, runs_several=len(names) != 1)
    click.get_current_context().with_resource(runner).start_early()
    from graders.cli.delivery import Delivery
    from graders.cli.meter import deep_search
    from graders.practice.printing import note_on_prints
    from graders.practice.progress import Progress
    from graders.practice.terminal import board
    from graders.practice.workspace import Workspace
    from graders.reports.text import paragraph

    workspace = Workspace.required(packs, assignment, names, tracks)
    selection = workspace.select(tracks, names)
    delivery = Delivery(format_name, output, selection.assignment, workspace.root)
    delivery.max_failures, delivery.with_points = None if names else 1, False
    progress, submission = Progress(workspace), workspace.read()
    settings = options.given(seed=seed, skip_unstarted=skip_unstarted)
    job = selection.job(allowed, locate=locate, use_cache=True, **settings)
    report = progress.check(
        submission, job, runner, delivery.show_verdicts, deep_search if deep else None
    )
    delivery.finish(report, submission)
    if delivery.is_on_screen and len(job.exercises) == 1:
        [exercise] = job.exercises
        if note := note_on_prints(submission, exercise, f"kata run {exercise.name}"):
            click.echo(f"\n{paragraph(note, 'note  ')}")
    if format_name == "text" and not any(result.feedback for result in report.exercises):
        click.echo(f"\n{board.step_after(report, progress, submission)}")
    return report.exit_status


@click.command()
@click.argument("path", type=options.PATH)
@options.track()
@options.exercise
@options.course
@options.seed("a new one on every run")
@options.limits
@options.isolation
@click.option(
    "--user",
    metavar="NAME",
    help=(
        "Run the code as this user. You must be root, and the user must not be able to read "
        "the graders or the packs."
    ),
)
@click.option("--gradescope-metadata", "metadata", type=options.PATH, hidden=True)
@options.no_locate
@options.output
def grade(
    path: Path,
    tracks: tuple[str, ...],
    names: tuple[str, ...],
    packs: tuple[Path, ...],
    assignment: Path | None,
    seed: int | None,
    isolation: str,
    user: str | None,
    metadata: Path | None,
    locate: bool,
    skip_unstarted: bool,
    format_name: str,
    output: Path | None,
    **limits: Any,
) -> int:
    """Grade a folder, zip, .py file or notebook.

    If PATH is one file with the name of an exercise, only that exercise is graded. To choose other
    exercises, use --track, --exercise or --assignment.
    """
    from graders.runners import bubblewrap

    if isolation in ("auto", "sandbox") and not user:
        bubblewrap.start_trial()
    from graders.cli.delivery import Delivery
    from graders.common.errors import KataError
    from graders.grading import api, from_a_path
    from graders.grading.selection import select
    from graders.grading.submission.several_students import refuse_a_class
    from graders.reports.record import Options
    from graders.reports.text import repeat_command

    selection = select(tracks, names, packs, assignment)
    folder = None if path.suffix.lower() == ".zip" else path if path.is_dir() else path.parent
    delivery = Delivery(format_name, output, selection.assignment, folder)
    if metadata and selection.assignment:
        from graders.classroom.gradescope.metadata import days_late

        delivery.days_late = days_late(metadata, selection.assignment)
    settings = {"seed": from_a_path.fresh_seed() if seed is None else seed, "locate": locate}
    job = selection.job(
        Options.of(**limits), skip_unstarted=skip_unstarted, use_cache=True, **settings
    )
    confinement = from_a_path.isolation_for(path, isolation, selection.catalog, user)
    confinement.require_libraries(job.options.allow_imports)
    try:
        narrow = not (tracks or names or assignment)
        submission, job = from_a_path.read_for(path, selection.catalog, job, narrow=narrow)
    except KataError as error:
        if not delivery.is_on_screen:
            delivery.finish(api.unreadable_report(job, confinement, error), None)
        raise
    if format_name != "gradescope":  # which sends one student's files at a time
        refuse_a_class(path, selection.catalog)
    report = api.grade_submission(submission, job, confinement, on_verdicts=delivery.show_verdicts)
    delivery.finish(report, submission)
    if report.exit_status == 1:
        course = [("--pack", pack) for pack in packs] + [("--assignment", assignment)]
        flags = [word for flag, at in course if at for word in (flag, str(at))]
        again = repeat_command(report, *flags)
        click.echo(f"\nTo repeat this run: {again}", err=not delivery.is_on_screen)
    return report.exit_status


COMMANDS = (check, grade)
