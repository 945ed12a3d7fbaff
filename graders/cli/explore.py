"""kata explore."""

from pathlib import Path

import click

from graders.cli import options


@click.command()
@click.argument("file", type=options.PATH)
@click.option("--out", type=options.PATH, metavar="PAGE", help="[default: NAME-pca.html]")
@click.option("--label", metavar="COLUMN", help="Colour the map by this column, and leave it out.")
@click.option("--standardize", is_flag=True, help="Put every column on one scale first.")
@click.option(
    "--decimal",
    type=click.Choice(["point", "comma"]),
    help="The decimal mark, for a table that does not show which it uses.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["html", "json"]),
    default="html",
    help="json prints the result, and writes a page only with --out.",
)
def explore(
    file: Path,
    out: Path | None,
    label: str | None,
    standardize: bool,
    decimal: str | None,
    format_name: str,
) -> None:
    """Run your pca_svd on a table of your own.

    The result is a page with plots. FILE is delimited text with a header, such as a CSV file, of at
    most 300 MB, 2,000,000 lines, 2,000 columns and 20,000,000 cells.
    """
    import json

    from graders.common.output_files import OutputFile
    from graders.common.plain import inert_in_logs, plain
    from graders.practice.demos.lab import without_numpy_warnings
    from graders.practice.explore import analysis, choosing, layout, page

    is_json = format_name == "json"
    out = out or (None if is_json else Path(f"{file.stem}-pca.html"))
    marker = f'<meta name="generator" content="{page.GENERATOR}">'.encode()
    target = out and OutputFile(out, "--out", lambda content: marker in content[:500])
    with without_numpy_warnings():
        chosen = choosing.choose(layout.read_table(file), label, decimal)
        found = analysis.analyse(chosen, standardize)
        said = [found.whose_code, *chosen.left_out()]
        said += [f"Used {len(chosen.rows):,} rows and {len(chosen.names):,} columns."]
        said += [page.summary(found), *(f"Warning: {warning}" for warning in found.warnings)]
        if target:
            said += filter(None, [target.write(page.render(found).encode()), f"Saved {out}."])
    click.echo(inert_in_logs(plain("\n".join(said))), err=is_json)
    if is_json:
        click.echo(json.dumps(found.as_json()))


COMMANDS = (explore,)
