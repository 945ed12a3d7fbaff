"""kata gradescope."""

from pathlib import Path
from typing import Any

import click

from graders.cli import options
from graders.errors import KataError


@click.command()
@click.option(
    "--out", type=options.PATH, metavar="FILE.zip", required=True, help="The zip to write."
)
@options.track()
@options.exercise
@options.seed("fresh for each submission")
@options.timeout
@options.allow_import
@click.option("--require", metavar="PACKAGE", multiple=True, help="Install this too. Repeatable.")
def gradescope(
    out: Path,
    tracks: tuple[str, ...],
    names: tuple[str, ...],
    seed: int | None,
    require: tuple[str, ...],
    **limits: Any,
) -> None:
    """Build a Gradescope autograder."""
    from graders import catalog
    from graders.classroom import autograder
    from graders.reports.record import Options
    from graders.reports.saving import write_atomically

    if out.suffix.lower() != ".zip":
        raise KataError(f"Gradescope takes a zip, so '{out}' should end in .zip.")
    words = [f"--exercise={exercise.name}" for exercise in catalog.load().select(tracks, names)]
    words += [*Options.of(**limits).as_flags(), *[f"--seed={seed}"] * (seed is not None)]
    write_atomically(out, autograder.build(words, require))
    click.echo(f"Wrote {out}. Upload it under Configure Autograder.")


COMMANDS = (gradescope,)
