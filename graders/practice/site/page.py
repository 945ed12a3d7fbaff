"""index.html: the list of exercises, every lesson, and what the front end needs to know."""

from pathlib import Path

from graders.common.downloads import digest_of
from graders.common.errors import KataError
from graders.course import lessons
from graders.course.catalog import Exercise
from graders.course.questions import all_keys
from graders.course.stubs import stub
from graders.grading.selection import Selection
from graders.practice import demos, order, running, views
from graders.practice.demos import lab
from graders.reports.record import Options
from graders.version import VERSION

TEMPLATES = Path(__file__).with_name("templates")
ARCHIVES = ("libraries.zip.zst", "engine.zip", "exercises.zip")
ON_DEMAND = "data-"
"""Starts the name of each asset that is fetched only when a demo or a figure needs it."""


def render(selection: Selection, assets: dict[str, str]) -> str:
    """Return the page. `assets` has the address of each file, by its name."""
    exercises, assignment = selection.exercises, selection.assignment
    graders = [assets[name].encode() for name in ARCHIVES]
    statuses = dict.fromkeys(exercises, "not_started")
    first = order.next_exercise(statuses, is_assigned=bool(assignment)) or exercises[0]
    course = {
        "assets": assets,
        "graders": digest_of(graders),
        "memoryLimit": Options.memory,
        "isAssigned": bool(assignment),
        "first": first.name,
        "exercises": [_about(exercise, selection) for exercise in exercises],
    }
    page = views.templates(TEMPLATES).get_template("index.html")
    return page.render(
        course=course,
        assets=assets,
        for_offline=[assets[name] for name in assets if not name.startswith(ON_DEMAND)],
        assignment=assignment,
        allows_hints=selection.allows_hints,
        exercises=exercises,
        tracks=dict.fromkeys(exercise.track for exercise in exercises),
        lessons={exercise.name: _lesson(exercise) for exercise in exercises},
        version=VERSION,
    )


def cheatsheet(fonts: dict[str, str]) -> str:
    """Return the cheatsheet as a page of its own, so that it prints alone."""
    page = views.templates(TEMPLATES).get_template("cheatsheet.html")
    return page.render(cheatsheet=lessons.html_of(lessons.cheatsheet()), fonts=fonts)


def _lesson(exercise: Exercise) -> str:
    try:
        return lessons.as_html(exercise)
    except Exception as error:  # latex2mathml's errors share no base
        file, cause = exercise.folder / "lesson.md", type(error).__name__
        raise KataError(f"'{file}' cannot be shown ({cause}). Is its LaTeX complete?") from None


def _about(exercise: Exercise, selection: Selection) -> dict[str, object]:
    panels = {
        "lesson": True,
        "demo": exercise.demo in demos.NAMES,
        "hints": selection.allows_hints,
        "quiz": any(all_keys([exercise])),
        "solution": selection.allows_solution(exercise),
    }
    return {
        "name": exercise.name,
        "title": exercise.title,
        "file": exercise.file_name,
        "stub": stub(exercise),
        "call": running.example_call(exercise),
        "demo": _about_demo(exercise.demo) if exercise.demo in demos.NAMES else None,
        "panels": [panel for panel, is_there in panels.items() if is_there],
    }


def _about_demo(name: str) -> dict[str, object]:
    return {"name": name, "exercise": lab.exercise_of(name).name, "data": lab.data_of(name)}
