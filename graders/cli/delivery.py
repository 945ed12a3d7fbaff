"""Sends a report where --format and --output say."""

import os
from pathlib import Path, PurePath

import click

from graders.errors import KataError
from graders.reports import saving, text
from graders.reports.record import Report


def refuse_to_overwrite_code(output: Path | None) -> None:
    if output and output.suffix.lower() in (".py", ".ipynb", ".zip"):
        raise KataError(f"A report in '{output}' could overwrite work. Give --output another name.")


def deliver(
    report: Report,
    format_name: str,
    output: Path | None,
    folder: PurePath | None,
    most_failures: int | None = None,
) -> None:
    """`folder` is where the report's file names start from, if they are files on disk."""
    if format_name == "text":
        if output is None:
            saving.shorten_calls(report)
        rendered = text.render(report, most_failures=most_failures)
    else:
        rendered = _for_machines(report, format_name, folder)
    if output is None:
        click.echo(rendered, nl=False)
    elif output.exists() and not output.is_file():  # a device or pipe cannot be replaced
        output.write_text(click.unstyle(rendered), encoding="utf-8")
    else:
        saving.write_atomically(output, click.unstyle(rendered))


def _for_machines(report: Report, format_name: str, folder: PurePath | None) -> str:
    if format_name == "json":
        return report.to_json()
    from graders.reports import github, gradescope, junit

    if format_name != "github":
        return {"junit": junit, "gradescope": gradescope}[format_name].render(report)  # type: ignore[no-any-return]
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(github.step_summary(report))
    here = Path.cwd()
    inside = folder is not None and (here / folder).is_relative_to(here)
    return github.render(report, (here / folder).relative_to(here) if folder and inside else None)
