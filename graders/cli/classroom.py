"""The commands for instructors."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from graders.cli import options
from graders.errors import KataError
from graders.reports.plain import inert_in_logs, one_line

if TYPE_CHECKING:
    from graders.classroom.choices import Choices
    from graders.classroom.filling import Filling
    from graders.reports.summary import Summary

MAX_IGNORED = 50


def _parse_shard(_context: object, _option: object, text: str | None) -> slice | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"'{text}' is not I/N with I from 1 to N, such as 2/4.")
    return slice(int(found[1]) - 1, None, int(found[2]))


def _parse_encoding(_context: object, _option: object, name: str | None) -> str | None:
    try:
        if name is None or b"a/b.py".decode(name) == "a/b.py":
            return name and codecs.lookup(name).name
    except (LookupError, ValueError):
        pass
    raise click.BadParameter(f"'{name}' is no encoding of file names, such as gbk or cp850.")


@click.command()
@click.argument("source", type=options.PATH)
@options.out_folder
@options.track()
@options.exercise
@options.course
@options.seed("the one kept in --out, or fresh")
@options.limits
@options.isolation
@options.no_locate
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.  [default: all]")
@click.option("--shard", metavar="I/N", callback=_parse_shard, help="Grade one part. Needs --seed.")
@click.option(
    "--zip-encoding",
    metavar="NAME",
    callback=_parse_encoding,
    help="That of the names in a zip made on Windows, such as gbk or cp850.",
)
def batch(
    source: Path,
    out: Path,
    seed: int | None,
    locate: bool,
    jobs: int | None,
    shard: slice | None,
    **flags: Any,
) -> int:
    """Grade a class: a folder, or an LMS download.

    Run again with the same --out, it keeps its settings, and grades only what has changed.
    """
    from graders import posix
    from graders.classroom import adjustments, planning
    from graders.classroom.publishing import publish
    from graders.cli.meter import meter

    plan = planning.plan(source, out, _choices(flags), seed, shard, locate)
    results, manifest = plan.batch.results, plan.manifest
    adjusted = adjustments.read(out, manifest)
    with results.locked():
        outdated = plan.batch.outdated(manifest, plan.names)
        damaged = [f"{why} It is graded again." for why in outdated.values() if why]
        _say(*plan.remarks, *damaged, err=True)
        results.write_manifest(manifest)
        with meter() as show:
            plan.batch.run(manifest, list(outdated), jobs or posix.usable_cores(), show)
        summary = publish(results, manifest, plan.names, adjusted, adjustments.overlooked(out))
    unchanged = len(plan.names) - len(outdated)
    _say(f"Reports on seed {manifest.seed}: {len(outdated)} graded, {unchanged} unchanged.")
    if others := len({file.name for file in out.glob("reports/*.json")} - set(plan.names)):
        _say(f"Reports of other runs, kept but not in grades.csv: {others}.")
    more = len(summary.ignored) - MAX_IGNORED
    rest = [f"and {more} more, which the class page lists"] if more > 0 else []
    _list("Ignored", summary.ignored[:MAX_IGNORED] + rest)
    _conclude(summary, out)
    return 0 if all(row.mark.is_complete for row in summary.rows) else 3


def _choices(flags: dict[str, Any]) -> "Choices":
    from graders.classroom.choices import Choices

    is_given = click.get_current_context().get_parameter_source("isolation")
    return Choices(
        assignment=flags["assignment"] and str(flags["assignment"].resolve()),
        pack=[str(pack.resolve()) for pack in flags["packs"]],
        track=list(flags["tracks"]),
        exercise=list(flags["names"]),
        timeout=flags["timeout"],
        memory=flags["memory"],
        allow_import=list(flags["allow_imports"]),
        isolation=None if is_given is ParameterSource.DEFAULT else flags["isolation"],
        zip_encoding=flags["zip_encoding"],
    )


@click.command()
@click.argument("folders", metavar="DIR...", type=options.PATH, nargs=-1, required=True)
@options.out_folder
@click.option(
    "--fill", type=options.PATH, metavar="SHEET.csv", help="A Canvas gradebook or Moodle worksheet."
)
@click.option("--column", metavar="TITLE", help="The sheet's column for the grades.")
@click.option("--keep", is_flag=True, help="Leave the marks that the sheet already holds.")
def gradebook(
    folders: tuple[Path, ...], out: Path, fill: Path | None, column: str | None, keep: bool
) -> int:
    """Join batches or shards, apply adjustments, and fill in an LMS sheet."""
    from graders.classroom import adjustments
    from graders.classroom.filling import Filling
    from graders.classroom.gradebook import join
    from graders.classroom.publishing import publish
    from graders.classroom.results import Results

    if fill and fill.resolve() in [(out / it).resolve() for it in ("grades.csv", "similar.csv")]:
        raise KataError(f"'{fill}' would be overwritten. Rename it, or choose another --out.")
    joined = join(folders, results := Results(out))
    manifest = joined.manifest
    adjusted = adjustments.read(out, manifest)
    if filling := fill and Filling(fill, column, manifest, joined.history):
        filling.read_lateness()
    notices = adjustments.overlooked(out, folders)
    with results.locked():
        _say(*manifest.changes_since(results.manifest()), err=True)
        joined.write_to(results)
        summary = publish(results, manifest, list(joined.homes), adjusted, notices, joined.absent)
        _say(f"Reports joined: {len(summary.rows)}.")
        if fill and filling:
            filling.fill(summary.rows, keep=keep)
            _deliver(filling, out / f"{fill.stem}-filled.csv")
            results.write_sheet_history(filling.added_to(results.sheet_history()))
    _conclude(summary, out)
    _list("No report, so a shard may be missing or unfinished", joined.absent)
    is_unfinished = joined.absent or any(row.is_stale for row in summary.rows)
    return int(bool(is_unfinished or (filling and not filling.has_match)))


def _deliver(filling: "Filling", path: Path) -> None:
    from graders.reports.saving import write_atomically

    if filling.has_match:
        write_atomically(path, filling.sheet.as_text())
        _say(f"Grades filled into '{filling.column}' of {path}: {filling.count}.")
    else:
        _say(
            "No row of the sheet matches a student, so it is not filled. Is it this class's?",
            err=True,
        )
    for heading, students in filling.lists.items():
        _list(heading, students)


def _conclude(summary: "Summary", out: Path) -> None:
    _say(f"See {out / 'index.html'} and {out / 'grades.csv'}.")
    _list("Needs attention", summary.attention)


def _list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        _say(f"{heading}:", *(f"  {line}" for line in lines))


def _say(*lines: str, err: bool = False) -> None:
    for line in lines:
        click.echo(inert_in_logs(one_line(line, 1000)), err=err)


COMMANDS = (batch, gradebook)
