"""The commands of the practice loop."""

from pathlib import Path

import click

from graders.cli import options
from graders.errors import KataError, unknown
from graders.practice import demos


def show_board() -> None:
    from graders.practice import board
    from graders.practice.progress import Progress
    from graders.practice.workspace import NO_WORKSPACE, Workspace

    workspace = Workspace.around_here()
    click.echo(board.render(Progress(workspace), workspace.read()) if workspace else NO_WORKSPACE)


@click.command()
@click.argument("name", required=False)
def watch(name: str | None) -> None:
    """Grade on every save, and move on after a pass."""
    from graders import catalog
    from graders.practice.watch import Watch
    from graders.practice.workspace import Workspace

    Watch(Workspace.required(), catalog.load().find(name) if name else None).run()


@click.command()
@click.argument("name", required=False)
def lesson(name: str | None) -> None:
    """Read the lesson for an exercise."""
    from graders.practice import reading
    from graders.practice.progress import named_or_current

    reading.page(reading.lesson(named_or_current(name)))


@click.command()
@click.argument("name", required=False)
def hint(name: str | None) -> None:
    """Show the next of an exercise's three hints."""
    from graders.practice import reading
    from graders.practice.progress import Progress, named_or_current
    from graders.practice.workspace import Workspace

    exercise = named_or_current(name)
    count = Progress(Workspace.required()).take_hint(exercise)
    click.echo("\n".join(reading.hints(exercise, count)))
    if count == len(exercise.hints):
        click.echo(f"\nThat was the last. Still stuck? kata solution {exercise.name} --reveal")


@click.command()
@click.argument("name")
@click.option("--reveal", is_flag=True, help="Show it even though yours does not pass yet.")
def solution(name: str, reveal: bool) -> int:
    """Show the reference solution, once yours passes."""
    from graders import catalog
    from graders.practice import reading
    from graders.practice.progress import Progress
    from graders.practice.workspace import Workspace

    exercise = catalog.load().find(name)
    if not reveal:
        workspace = Workspace.required()
        if not Progress(workspace).has_passed(workspace.read(), exercise):
            advice = f"Try kata hint {exercise.name}, or add --reveal."
            click.echo(f"Your {exercise.name} does not pass yet. {advice}", err=True)
            return 1
    click.echo(reading.solution(exercise), nl=False)
    return 0


@click.command()
@click.argument("name")
def reset(name: str) -> None:
    """Back up your work, and write a fresh stub."""
    from graders import catalog
    from graders.practice.progress import Progress
    from graders.practice.workspace import Workspace

    exercise, workspace = catalog.load().find(name), Workspace.required()
    if backup := workspace.reset(exercise):
        click.echo(f"Your work is kept in {backup.relative_to(workspace.root)}.")
    Progress(workspace).forget(exercise)
    click.echo(f"exercises/{exercise.file_name} is a fresh stub.")


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.track()
@click.option("--count", type=click.IntRange(1), metavar="N", help="Ask only this many.")
@click.option("--seed", type=int, metavar="N", help="Repeat an order of questions and choices.")
def quiz(
    names: tuple[str, ...], tracks: tuple[str, ...], count: int | None, seed: int | None
) -> None:
    """Answer an interviewer's follow-up questions."""
    from graders import catalog
    from graders.practice.quiz import run

    run(catalog.load().select(tracks, names), count, seed)


@click.command(epilog=f"The demos are: {', '.join(demos.NAMES)}.")
@click.argument("name", default=demos.NAMES[0])
@click.option(
    "--output", type=options.PATH, metavar="FILE", help="The picture.  [default: NAME.png]"
)
@click.option(
    "--image", type=options.PATH, metavar="FILE", help="Your own picture, for compression."
)
def demo(name: str, output: Path | None, image: Path | None) -> None:
    """Draw a picture with your code, or the reference."""
    if name not in demos.NAMES:
        raise unknown("demo", name, demos.NAMES)
    if image and name != "compression":
        raise KataError(
            f"The {name} demo takes no picture. Try: kata demo compression --image FILE"
        )
    from graders.practice.demos.lab import run

    run(name, output or Path(f"{name}.png"), image)


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@options.track(default="all")
@click.option(
    "--ci",
    "requirement",
    metavar="REQUIREMENT",
    help="Add a GitHub workflow that installs the grader with: pip install REQUIREMENT.",
)
def init(folder: Path, tracks: tuple[str, ...], requirement: str | None) -> None:
    """Make a workspace or handout: stubs and a README."""
    import shlex

    from graders import catalog
    from graders.practice import handout

    written = handout.fill(folder, catalog.load().select(tracks or ["all"]), requirement)
    listed = ", ".join(written) if len(written) < 4 else f"{len(written)} files"
    click.echo(f"Wrote {listed} in '{folder}'." if written else "Nothing is missing.")
    if requirement and handout.WORKFLOW not in written:
        click.echo(f"Kept the existing {handout.WORKFLOW}.")
    click.echo(
        "next  kata" if folder == Path() else f"next  cd {shlex.quote(str(folder))}, then kata"
    )


COMMANDS = (watch, lesson, hint, solution, reset, quiz, demo, init)
