"""kata check and kata grade."""

from pathlib import Path
from typing import Any

import click

from graders.cli import options


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.track()
@options.seed("fixed")
@options.limits
@options.output
def check(
    names: tuple[str, ...],
    track: str | None,
    seed: int | None,
    skip_unstarted: bool,
    format_name: str,
    output: Path | None,
    **limits: Any,
) -> int:
    """Grade your own exercises."""
    from graders import catalog
    from graders.cli.delivery import deliver, refuse_to_overwrite_code
    from graders.engine.api import Job
    from graders.practice import board
    from graders.practice.progress import Progress
    from graders.practice.workspace import Workspace
    from graders.reports.record import Options

    refuse_to_overwrite_code(output)
    exercises, workspace = catalog.select(track, names), Workspace.required()
    settings = options.given(seed=seed, options=Options.of(**limits))
    job = Job(exercises, skip_unstarted=skip_unstarted, **settings)
    progress, submission = Progress(workspace), workspace.read()
    report = progress.check(submission, job)
    deliver(report, format_name, output, workspace.root, most_failures=None if names else 1)
    if format_name == "text" and not any(result.feedback for result in report.exercises):
        click.echo(f"\n{board.step_after(report, progress, submission)}")
    return report.exit_status


@click.command()
@click.argument("path", type=options.PATH)
@options.track()
@options.exercise
@options.seed("fresh each run")
@options.limits
@options.isolation
@click.option(
    "--user", metavar="NAME", help="As root, run the code as this user in place of a sandbox."
)
@options.output
def grade(
    path: Path,
    track: str | None,
    names: tuple[str, ...],
    seed: int | None,
    isolation: str,
    user: str | None,
    skip_unstarted: bool,
    format_name: str,
    output: Path | None,
    **limits: Any,
) -> int:
    """Grade a folder, zip, .py file or notebook.

    A single file that is named for an exercise is graded as that exercise alone, unless --track
    or --exercise says otherwise.
    """
    from graders import catalog
    from graders.cli.delivery import deliver, refuse_to_overwrite_code
    from graders.engine.api import Job, fresh_seed, grade_path
    from graders.errors import KataError
    from graders.reports.plain import inert_in_logs, plain
    from graders.reports.record import Options
    from graders.reports.text import repeat_command
    from graders.submission.isolation import choose

    refuse_to_overwrite_code(output)
    job = Job(
        catalog.select(track, names),
        fresh_seed() if seed is None else seed,
        Options.of(**limits),
        choose(isolation, user, private=[path, path.parent]),
        skip_unstarted,
    )
    on_screen = format_name == "text" and output is None
    if job.isolation.warning and not on_screen:
        click.echo(inert_in_logs(f"Warning: {plain(job.isolation.warning)}"), err=True)
    folder = None if path.suffix.lower() == ".zip" else path if path.is_dir() else path.parent
    try:
        report = grade_path(path, job, narrow=not (track or names))
    except KataError as error:
        if not on_screen:
            deliver(job.unreadable(error), format_name, output, folder)
        raise
    deliver(report, format_name, output, folder)
    if report.exit_status == 1:
        click.echo(f"\nTo repeat this run: {repeat_command(report)}", err=not on_screen)
    return report.exit_status


COMMANDS = (check, grade)
