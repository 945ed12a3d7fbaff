"""Prints a demo's notes, and saves its picture in a file."""

from pathlib import Path

import click

from graders.common.errors import KataError
from graders.common.output_files import OutputFile
from graders.practice import demo_files
from graders.practice.demos import lab
from graders.practice.demos.drawing import CREATOR
from graders.practice.progress import code_that_passes
from graders.reports.record import Options
from graders.runners.isolation import TRUSTING
from graders.runners.subprocess_runner import SubprocessRunner


def run(name: str, output: Path, image: Path | None) -> None:
    """Run a demo with the workspace's code if that passes, and otherwise with the reference."""
    kind = output.suffix[1:].lower()
    if kind not in ("png", "svg", "pdf"):
        raise KataError(f"Cannot save a picture as '{output}'. Name a .png, .svg or .pdf file.")
    if image and image.resolve() == output.resolve():
        raise KataError(f"The picture would overwrite '{image}'. Give --output another name.")
    file = OutputFile(output, "--output", lambda content: CREATOR.encode() in content)
    pixels = demo_files.read_picture(image) if image else None
    with SubprocessRunner(TRUSTING, Options.memory) as runner:
        demo = lab.run(name, runner, code_that_passes(lab.exercise_of(name)), pixels)
    click.echo(demo.as_text())
    if message := file.write(demo_files.encode(demo.sheet(), kind)):
        click.echo(message, err=True)
    click.echo(f"\nSaved {output}.")
