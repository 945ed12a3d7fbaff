"""The course in a notebook. The learner's code runs in another process, as it does elsewhere."""

import base64
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from graders.common.errors import KataError
from graders.course import lessons
from graders.course.scheduling import Schedule
from graders.grading.own_work import STARTER_NOTEBOOK
from graders.practice import demos, running, views
from graders.practice.hints import NO_HINTS, HintState
from graders.practice.notebook.kernel import STEP_FORMAT, Kernel, not_defined, runner
from graders.practice.printing import note_on_prints
from graders.practice.quiz import choose, with_due
from graders.practice.quiz_history import QuizHistory
from graders.practice.terminal import quiz as typed_quiz
from graders.practice.terminal import reading
from graders.practice.terminal.run import render as render_run
from graders.practice.workspace import Workspace
from graders.reports import text
from graders.reports.record import ExerciseResult

Subject = Callable[..., Any] | str
"""An exercise's name, or one of its functions."""
_hint_states: dict[str, HintState] = defaultdict(HintState)


@dataclass(frozen=True, repr=False)
class Shown:
    """HTML for a notebook, and text for anywhere else."""

    html: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


class Checked(ExerciseResult):
    """A result that is shown with sentences below it, such as what comes next."""

    closing = ""

    def __str__(self) -> str:
        return f"{super().__str__()}\n\n{self.closing}".rstrip()

    def _repr_html_(self) -> str:
        return super()._repr_html_() + (self.closing and _sentence(self.closing).html)


def check(*functions: Subject) -> ExerciseResult:
    """Grade an exercise, given its functions or its name, and return a result that shows itself."""
    kernel = _callers_kernel()
    exercise = kernel.exercise_of(functions)
    result = Checked(**vars(kernel.grade(exercise)))
    way_to_run = f"`{STEP_FORMAT.format(action='run', name=exercise.name)}`"
    prints = note_on_prints(kernel.submission(exercise), exercise, way_to_run)
    result.closing = f"{prints} {kernel.next_step() if result.status == 'passed' else ''}".strip()
    return result


def run(function: Subject, /, *arguments: Any, **keywords: Any) -> Shown:
    """Run a function, and show the values on each line. With no arguments it runs the example.

    After an exercise's name or a class, `call="..."` gives Python to run in place of that.
    """
    kernel = _callers_kernel()
    exercise = kernel.exercise_of([function], "run")
    submission = kernel.submission(exercise)
    if not submission.sources:
        raise KataError(not_defined(exercise))
    call, given = kernel.call_of(exercise, function, arguments, keywords)
    found = running.run(exercise, submission, call, running.in_another_process, given=given)
    return Shown(running.as_html(found, shows_call=True), text.without_colour(render_run(found)))


def lesson(name: Subject) -> Shown:
    """Show an exercise's lesson. The name "cheatsheet" gives a summary of them all."""
    kernel = _callers_kernel()
    if lessons.is_the_cheatsheet(name, kernel.selection.catalog):
        source = lessons.cheatsheet()
        page = views.render("lesson.html", lesson=lessons.html_of(source), steps=[])
        return Shown(page, lessons.with_unicode_math(source))
    exercise = kernel.exercise_of([name], "lesson")
    steps = [STEP_FORMAT.format(action="check", name=exercise.name)]
    if exercise.demo:
        steps.append(STEP_FORMAT.format(action="demo", name=exercise.demo))
    words = (
        f"{lessons.for_a_terminal(exercise)}\nNext, write your code and run {', then '.join(steps)}"
    )
    return Shown(views.render("lesson.html", lesson=lessons.as_html(exercise), steps=steps), words)


def hint(name: Subject) -> Shown:
    """Show the next hint on the code as it is now."""
    kernel = _callers_kernel()
    exercise = kernel.exercise_of([name], "hint")
    if not kernel.selection.allows_hints:
        return _sentence(NO_HINTS)
    digest = kernel.submission(exercise).files_hash
    result = kernel.grade_for_a_hint(exercise)
    hints, following = _hint_states[exercise.name].take(exercise, result, digest)
    again = f"Run this again for {following}." if following else ""
    words = text.without_colour(f"{reading.hints(hints, None)}\n{again}").strip()
    return Shown(views.render("hints.html", hints=hints, again=again), words)


def demo(name: Subject = demos.NAMES[0]) -> Shown:
    """Show a demo, which runs the learner's own code once that passes."""
    from graders.practice import demo_files
    from graders.practice.demos import lab

    kernel = _callers_kernel()
    name = lab.named(name if isinstance(name, str) else kernel.exercise_of([name], "demo").name)
    exercise = lab.exercise_of(name)
    has_passed = kernel.grade(exercise).status == "passed"
    try:
        shown = lab.run(name, runner(), kernel.submission(exercise) if has_passed else None)
    finally:
        runner().unload()
    sheet = shown.sheet()
    png = base64.b64encode(demo_files.encode(sheet, "png")).decode()  # every notebook shows PNG
    return Shown(views.render("demo.html", demo=shown, png=png, width=sheet.width), shown.as_text())


def quiz(*names: Subject, count: int | None = 10, seed: int | None = None) -> Shown | None:
    """Ask questions on the exercises, or on the core track and whatever is due."""
    kernel, is_beside_starter = _callers_kernel(), Path(STARTER_NOTEBOOK).is_file()
    workspace = Workspace.around_here() or (kernel.workspace if is_beside_starter else None)
    schedule = QuizHistory(workspace) if workspace else _unsaved_schedule()
    exercises = list(dict.fromkeys(kernel.exercise_of([name], "quiz") for name in names))
    selection = kernel.selection
    exercises = exercises or with_due(selection.exercises, selection.catalog.exercises, schedule)
    if _takes_typing():
        typed_quiz.run(exercises, count, seed, schedule, STEP_FORMAT)
        return None
    asked = [item.asked for item in choose(exercises, schedule, count, seed)]
    words = "\n".join(question.text for question in asked)
    return Shown(views.render("questions.html", questions=asked), words)


def solution(name: Subject, *, reveal: bool = False) -> Shown:
    """Show the reference solution once the learner's passes, or at once with `reveal=True`."""
    kernel = _callers_kernel()
    exercise = kernel.exercise_of([name], "solution")
    if not kernel.selection.allows_solution(exercise):
        return _sentence(f"This course keeps the solution of {exercise.name} private.")
    if not reveal and kernel.grade(exercise).status != "passed":
        return _sentence(
            f"Your {exercise.name} does not pass yet. To see the solution anyway, run "
            f'`graders.solution("{exercise.name}", reveal=True)`.'
        )
    return Shown(views.render("solution.html", code=exercise.solution), exercise.solution)


def _callers_kernel() -> Kernel:
    """Return the kernel as the cell sees it that called one of the functions above."""
    return Kernel(sys._getframe(2).f_globals)


def _sentence(words: str) -> Shown:
    return Shown(views.render("sentence.html", words=words), words)


def _takes_typing() -> bool:
    """Return False in a notebook that a program runs, where `input` would raise."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return getattr(getattr(shell, "kernel", None), "_allow_stdin", True)


@cache
def _unsaved_schedule() -> Schedule:
    return Schedule({})
