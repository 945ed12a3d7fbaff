"""kata check and kata grade."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from graders.cli import options


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.track()
@options.seed("fixed")
@options.limits
@click.option("--deep", is_flag=True, help="After a pass, search far larger inputs for a failure.")
@options.output
def check(
    names: tuple[str, ...],
    tracks: tuple[str, ...],
    seed: int | None,
    deep: bool,
    skip_unstarted: bool,
    format_name: str,
    output: Path | None,
    **limits: Any,
) -> int:
    """Grade your own exercises."""
    from dataclasses import replace

    from graders import catalog
    from graders.cli.delivery import deliver, refuse_to_overwrite_code
    from graders.cli.meter import deep_search
    from graders.engine.job import Job
    from graders.practice import board
    from graders.practice.progress import Progress
    from graders.practice.workspace import Workspace
    from graders.reports.record import Options

    refuse_to_overwrite_code(output)
    exercises, workspace = catalog.load().select(tracks, names), Workspace.required()
    settings = options.given(seed=seed, options=Options.of(**limits))
    job = Job(exercises, skip_unstarted=skip_unstarted, **settings)
    progress, submission = Progress(workspace), workspace.read()
    with deep_search() if deep else nullcontext() as search:
        report = progress.check(submission, replace(job, deep=search))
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
    tracks: tuple[str, ...],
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
    from graders import api, catalog
    from graders.cli.delivery import deliver, refuse_to_overwrite_code
    from graders.engine.job import Job
    from graders.errors import KataError
    from graders.reports.plain import inert_in_logs, plain
    from graders.reports.record import Options
    from graders.reports.text import repeat_command
    from graders.runners.isolation import choose

    refuse_to_overwrite_code(output)
    job = Job(
        catalog.load().select(tracks, names),
        api.fresh_seed() if seed is None else seed,
        Options.of(**limits),
        skip_unstarted,
    )
    confinement = choose(isolation, user, private=[path, path.parent])
    on_screen = format_name == "text" and output is None
    if confinement.warning and not on_screen:
        click.echo(inert_in_logs(f"Warning: {plain(confinement.warning)}"), err=True)
    folder = None if path.suffix.lower() == ".zip" else path if path.is_dir() else path.parent
    try:
        submission, job = api.read_for(path, catalog.load(), job, narrow=not (tracks or names))
    except KataError as error:
        if not on_screen:
            deliver(api.unreadable_report(job, confinement, error), format_name, output, folder)
        raise
    report = api.grade_submission(submission, job, confinement)
    deliver(report, format_name, output, folder)
    if report.exit_status == 1:
        click.echo(f"\nTo repeat this run: {repeat_command(report)}", err=not on_screen)
    return report.exit_status


COMMANDS = (check, grade)
