"""The commands for instructors."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from graders.cli import options
from graders.errors import KataError
from graders.reports.plain import inert_in_logs, one_line


def _parse_shard(_context: object, _option: object, text: str | None) -> slice | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"'{text}' is not I/N with I from 1 to N, such as 2/4.")
    return slice(int(found[1]) - 1, None, int(found[2]))


@click.command()
@click.argument("source", type=options.PATH)
@options.out_folder
@options.track()
@options.exercise
@options.seed("the one kept in --out, or fresh")
@options.limits
@options.isolation
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.  [default: all]")
@click.option("--shard", metavar="I/N", callback=_parse_shard, help="Grade one part. Needs --seed.")
def batch(
    source: Path,
    out: Path,
    tracks: tuple[str, ...],
    names: tuple[str, ...],
    seed: int | None,
    isolation: str,
    jobs: int | None,
    shard: slice | None,
    **limits: Any,
) -> int:
    """Grade a class: a folder, or an LMS download.

    Run again with the same --out, it grades only what is new or has changed.
    """
    from graders import catalog, posix
    from graders.api import fresh_seed
    from graders.classroom.batch import Batch
    from graders.classroom.results import Results
    from graders.cli.meter import meter
    from graders.engine.job import Job
    from graders.reports.record import Options
    from graders.runners.isolation import choose

    if shard and seed is None:
        raise KataError("--shard needs --seed, so that every shard gets the same inputs.")
    if source.resolve() == out.resolve():
        raise KataError("--out must be a folder of its own, not the one with the submissions.")
    results = Results(out)
    if seed is None:
        seed = earlier.seed if (earlier := results.manifest()) else fresh_seed()
    confinement = choose(isolation, private=[source, source.parent, out])
    job = Job(catalog.load().select(tracks, names), seed, Options.of(**limits))
    if confinement.warning:
        click.echo(f"Warning: {confinement.warning}", err=True)
    work = Batch(source, results, job, confinement)
    mine = list(work.roster)[shard or slice(None)]
    graded = 0
    with meter() as show:
        for done, was_graded in enumerate(work.run(mine, jobs or posix.usable_cores()), start=1):
            graded += was_graded
            show("grading", done, len(mine))
    reports = [report for name in mine if (report := results.report(name))]
    results.write_summary(work.manifest, reports)
    click.echo(f"Reports on seed {seed}: {graded} graded, {len(mine) - graded} unchanged.")
    if others := len({file.name for file in out.glob("reports/*.json")} - set(mine)):
        click.echo(f"Reports of other runs, kept but not in grades.csv: {others}.")
    ours = [report.student for report in reports if report.exit_status == 3]
    _list("Unreadable", (f"{report.student}: {report.error}" for report in reports if report.error))
    _list("Not graded, through our fault", ours)
    click.echo(f"See {out / 'index.html'} and {out / 'grades.csv'}.")
    return 3 if ours else 0


@click.command()
@click.argument("folders", metavar="DIR...", type=options.PATH, nargs=-1, required=True)
@options.out_folder
@click.option(
    "--fill", type=options.PATH, metavar="SHEET.csv", help="A Canvas gradebook or Moodle worksheet."
)
@click.option("--column", metavar="TITLE", help="The sheet's column for the grades.")
def gradebook(folders: tuple[Path, ...], out: Path, fill: Path | None, column: str | None) -> int:
    """Join batches or shards, and fill in an LMS sheet."""
    from graders.classroom import sheets
    from graders.classroom.gradebook import join
    from graders.classroom.results import Results
    from graders.reports.saving import write_atomically

    manifest, reports = join(folders)
    if fill and fill.resolve() == (out / "grades.csv").resolve():
        raise KataError(f"'{fill}' would be overwritten. Rename it, or choose another --out.")
    filled = sheets.fill(fill, list(reports.values()), column) if fill else None
    results = Results(out)
    results.write_manifest(manifest)
    for name, report in reports.items():
        results.write_report(name, report)
    results.write_summary(manifest, list(reports.values()))
    click.echo(
        f"Reports joined: {len(reports)}. See {out / 'index.html'} and {out / 'grades.csv'}."
    )
    if fill and filled:
        write_atomically(sheet := out / f"{fill.stem}-filled.csv", filled.text)
        click.echo(f"Grades filled into '{one_line(filled.column)}' of {sheet}: {filled.count}.")
        for reason, students in filled.left_out.items():
            _list(reason, students)
    absent = [name.removesuffix(".json") for name in manifest.reports if name not in reports]
    _list("No report, so a shard may be missing or unfinished", absent)
    return 1 if absent else 0


def _list(heading: str, lines: Iterable[str | None]) -> None:
    if shown := [f"  {one_line(line or '')}" for line in lines]:
        click.echo(inert_in_logs("\n".join([f"{heading}:", *shown])))


COMMANDS = (batch, gradebook)
