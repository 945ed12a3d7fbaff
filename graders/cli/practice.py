"""The commands of the practice loop."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graders.cli import options
from graders.common.errors import KataError
from graders.common.plain import plain
from graders.practice import demos

if TYPE_CHECKING:
    from graders.course.catalog import Exercise

CANNOT_INSTALL = """\
The notebook does not know where to install pca-kata from, so it will not run on Colab.
To fix that, write it in a new folder with --install and a git URL or the address of a wheel."""


def show_board() -> None:
    from graders.practice.progress import Progress
    from graders.practice.terminal import board
    from graders.practice.workspace import NO_WORKSPACE, Workspace

    workspace = Workspace.around_here()
    click.echo(board.render(Progress(workspace), workspace.read()) if workspace else NO_WORKSPACE)


def _named_or_current(name: str | None) -> "Exercise":
    """Return the named exercise, in any folder, or else the one that comes next in a workspace."""
    from graders.practice.progress import Progress
    from graders.practice.workspace import Workspace

    if name:
        return Workspace.or_here().catalog.find(name)
    workspace = Workspace.required()
    if (exercise := Progress(workspace).next_exercise(workspace.read())) is None:
        raise KataError(
            "Add the name of an exercise to the command, or run kata for the next step."
        )
    return exercise


@click.command()
@click.argument("name", required=False)
def watch(name: str | None) -> None:
    """Check your code each time that you save it.

    When an exercise passes, the next one starts. Give a NAME to begin with that exercise.
    """
    from graders.practice.terminal.watch import Watch
    from graders.practice.workspace import Workspace

    workspace = Workspace.required()
    Watch(workspace, workspace.catalog.find(name) if name else None).run()


@click.command()
@click.argument("name", required=False)
def lesson(name: str | None) -> None:
    """Read the lesson for an exercise.

    With no NAME, you get the lesson for your next exercise. For a summary of all the lessons, run
    `kata lesson cheatsheet`.
    """
    from graders.course.lessons import is_the_cheatsheet
    from graders.practice.quiz_history import QuizHistory
    from graders.practice.terminal import reading
    from graders.practice.terminal.lesson import cheatsheet, show
    from graders.practice.workspace import Workspace

    if name and is_the_cheatsheet(name, Workspace.or_here().catalog):
        reading.page(cheatsheet())
    else:
        show(_named_or_current(name), QuizHistory(Workspace.around_here()))


@click.command()
@click.argument("name", required=False)
def hint(name: str | None) -> int:
    """Show the next hint for your code."""
    from graders.practice.hints import NO_HINTS
    from graders.practice.progress import Progress
    from graders.practice.terminal import reading
    from graders.practice.workspace import Workspace

    exercise, workspace = _named_or_current(name), Workspace.required()
    if not workspace.selection.allows_hints:
        click.echo(f"{NO_HINTS} Try kata lesson {exercise.name}.", err=True)
        return 1
    hints, following = Progress(workspace).take_hint(workspace.read(), exercise)
    click.echo(reading.hints(hints, None))
    if following and following != "another hint":
        click.echo(f"\nnext  kata hint {exercise.name} shows {following}")
    elif not following:
        reveal = f" To see the solution, run: kata solution {exercise.name} --reveal"
        is_allowed = workspace.selection.allows_solution(exercise)
        click.echo(f"\nThat was the last hint.{reveal if is_allowed else ''}")
    return 0


@click.command()
@click.argument("name", required=False)
@click.option(
    "--call",
    metavar="EXPRESSION",
    help='The Python code to run, such as "center(np.eye(3))".  [default: the example in the stub]',
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "json"]),
    default="text",
    help="The format of the output.",
)
def run(name: str | None, call: str | None, format_name: str) -> int:
    """Run your code, and show the values on each line.

    This does not grade your code or change your progress. If your code calls breakpoint(), the
    debugger opens there. The exit status is 1 if your code raises an error.
    """
    from graders.practice import running
    from graders.practice.terminal.run import render
    from graders.practice.workspace import Workspace
    from graders.reports.record import as_json

    exercise, submission = _named_or_current(name), Workspace.required().read()
    if (match := submission.matches[exercise.name]).source is None:
        advice = f"There is no {exercise.file_name}. To create it, run: kata reset {exercise.name}"
        raise KataError(match.note or advice)
    is_text = format_name == "text"
    found = running.run(exercise, submission, call, running.in_another_process, can_debug=is_text)
    click.echo(render(found) if is_text else as_json(found.to_dict()), nl=is_text)
    return int(found.error is not None)


@click.command()
@click.argument("name")
@click.option(
    "--reveal", is_flag=True, help="Show the solution even if your code does not pass yet."
)
def solution(name: str, reveal: bool) -> int:
    """Show the reference solution, after your code passes."""
    from graders.practice.progress import Progress
    from graders.practice.terminal import reading
    from graders.practice.workspace import Workspace

    exercise, workspace = _named_or_current(name), Workspace.or_here()
    if not workspace.selection.allows_solution(exercise):
        click.echo(f"This course keeps the solution of {exercise.name} private.", err=True)
        return 1
    if not reveal and not Progress(Workspace.required()).has_passed(workspace.read(), exercise):
        advice = f"Try kata hint {exercise.name}, or add --reveal to see the solution anyway."
        click.echo(f"Your {exercise.name} does not pass yet. {advice}", err=True)
        return 1
    click.echo(reading.solution(exercise), nl=False)
    return 0


@click.command()
@click.argument("name")
def reset(name: str) -> None:
    """Start an exercise again, and keep a copy of your work.

    Your file is copied to .kata/backups/. It is then replaced by the stub, which is the file that
    you started from.
    """
    from graders.practice.progress import Progress
    from graders.practice.workspace import Workspace

    exercise, workspace = _named_or_current(name), Workspace.required()
    if backup := workspace.reset(exercise):
        click.echo(f"Your work is kept in {backup.relative_to(workspace.root)}.")
    Progress(workspace).forget(exercise)
    click.echo(f"exercises/{exercise.file_name} is ready for you to fill in.")
    if exercise.name in (submission := workspace.read()).started:
        note = submission.matches[exercise.name].note
        click.echo(f"Another file still holds your {exercise.name}. {plain(note or '')}")


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.track("core, and any questions that are due for review")
@click.option("--count", type=click.IntRange(1), metavar="N", help="Ask only this many questions.")
@click.option(
    "--seed", type=int, metavar="N", help="The seed for the order of the questions and choices."
)
def quiz(
    names: tuple[str, ...], tracks: tuple[str, ...], count: int | None, seed: int | None
) -> None:
    """Answer short interview questions.

    Questions that you got wrong, or that are due for review, come first. Give a NAME to be asked
    only about that exercise.
    """
    from graders.practice.quiz import with_due
    from graders.practice.quiz_history import QuizHistory
    from graders.practice.terminal import quiz as typed_quiz
    from graders.practice.workspace import Workspace

    workspace, history = Workspace.or_here(), QuizHistory(Workspace.around_here())
    exercises = workspace.select(tracks, names).exercises
    if not (names or tracks):
        exercises = with_due(exercises, workspace.catalog.exercises, history)
    typed_quiz.run(exercises, count, seed, history)


@click.command()
@click.argument("name", required=False)
@click.option(
    "--minutes",
    type=click.FloatRange(0, 1440, min_open=True),
    metavar="N",
    help="The time allowed.  [default: 30, or 20 with a NAME]",
)
def interview(name: str | None, minutes: float | None) -> int:
    """Practise an interview: code against the clock, then questions.

    Without a NAME, you write PCA by both routes and project new rows. Then you explain PCA in your
    own words. With a NAME, you write that exercise, and answer three questions from its quiz.
    """
    from graders.practice.terminal.interview import run as run_interview
    from graders.practice.workspace import Workspace

    if minutes and math.isnan(minutes):  # no range excludes it
        raise KataError("--minutes must be a number.")
    workspace = Workspace.or_here()
    return run_interview(workspace, workspace.catalog.find(name) if name else None, minutes)


@click.command(epilog=f"The demos are: {', '.join(demos.NAMES)}.")
@click.argument("name", default=demos.NAMES[0])
@click.option(
    "--output",
    type=options.PATH,
    metavar="FILE",
    help="The file to save the picture in.  [default: NAME.png]",
)
@click.option(
    "--image", type=options.PATH, metavar="FILE", help="Your own picture, for the compression demo."
)
def demo(name: str, output: Path | None, image: Path | None) -> None:
    """Use your code to draw a picture, and save it.

    Until your code passes, the demo uses the reference solution.
    """
    from graders.practice.demos.lab import named
    from graders.practice.terminal.demo import run as run_demo

    name = named(name)
    if image and name != "compression":
        raise KataError(
            f"The {name} demo takes no picture. Try: kata demo compression --image FILE"
        )
    run_demo(name, output or Path(f"{name}.png"), image)


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@options.track(default="all")
@options.course
@click.option(
    "--notebook",
    is_flag=True,
    help="Write one notebook, kata.ipynb, instead of the folder exercises/.",
)
@click.option(
    "--ci",
    metavar="REQUIREMENT",
    help="Add a GitHub workflow that installs the grader with: pip install REQUIREMENT.",
)
@click.option(
    "--install",
    metavar="REQUIREMENT",
    help=(
        "What students give to pip install to get the grader.  [default: the value of --ci, "
        "or the git URL that you installed from]"
    ),
)
def init(
    folder: Path,
    tracks: tuple[str, ...],
    packs: tuple[Path, ...],
    assignment: Path | None,
    notebook: bool,
    ci: str | None,
    install: str | None,
) -> None:
    """Make a folder of exercises, for you or for a class.

    DIR gets a README, and a stub for each exercise: a file for you to fill in. Files that are
    already there are never changed.
    """
    import shlex

    from graders.course.assignment import IN_A_HANDOUT
    from graders.grading.own_work import STARTER_NOTEBOOK
    from graders.grading.selection import select
    from graders.practice.handout import Handout
    from graders.practice.handout.leftovers import started_files

    own = folder / IN_A_HANDOUT
    is_for_students = bool(assignment or packs)
    is_refilled = own.is_file() and not is_for_students
    assignment = own if is_refilled else assignment
    selection = select(tracks, (), packs, assignment, default="all")
    handout = Handout(selection, assignment, tracks, ci, install, notebook, is_for_students)
    written, differing = handout.write(folder)
    listed = ", ".join(written) if len(written) < 4 else f"{len(written)} files"
    click.echo(f"Wrote {listed} in '{folder}'." if written else "Nothing is missing.")
    for name in () if is_refilled else differing:
        click.echo(f"Kept the existing {name}, which differs. Delete it to have it written again.")
    if started := started_files(folder, selection.catalog):
        click.echo(f"Kept the work in {', '.join(started)}. For a handout, name a new folder.")
    if notebook and not handout.requirement:
        click.echo(CANNOT_INSTALL)
    if selection.assignment and not selection.assignment.solutions and not is_refilled:
        click.echo(
            "Solutions are switched off, but students can still find the built-in ones, "
            "which are public."
        )
    places = "Jupyter or Colab" if handout.requirement else "Jupyter"
    step = f"open {STARTER_NOTEBOOK} in {places}" if notebook else "kata"
    click.echo(
        f"next  {step}" if folder == Path() else f"next  cd {shlex.quote(str(folder))}, then {step}"
    )


COMMANDS = (watch, lesson, run, hint, solution, reset, quiz, interview, demo, init)
