"""A new workspace: stubs and a README, with no graders and no solutions."""

import json
from collections.abc import Sequence
from pathlib import Path

from graders.catalog import Exercise
from graders.errors import KataError
from graders.practice.workspace import Workspace
from graders.stubs import stub

TEMPLATES = Path(__file__).parent
WORKFLOW = ".github/workflows/grade.yml"


def workflow(requirement: str) -> str:
    if "${{" in requirement or not requirement.strip() or not requirement.isprintable():
        raise KataError(f"{requirement!r} is not something that pip can install.")
    template = (TEMPLATES / "grade.yml").read_text(encoding="utf-8")
    return template.replace("REQUIREMENT_HERE", json.dumps(requirement, ensure_ascii=False))


def fill(folder: Path, exercises: Sequence[Exercise], requirement: str | None) -> list[str]:
    """Write whichever files are missing, and return their names."""
    if folder.resolve().name == "exercises":
        raise KataError("A workspace holds its own exercises/ folder, so name the folder above.")
    files = {"README.md": (TEMPLATES / "README.md").read_text(encoding="utf-8")}
    if requirement is not None:
        files[WORKFLOW] = workflow(requirement)
    workspace = Workspace(folder)
    workspace.exercises.mkdir(parents=True, exist_ok=True)
    # A stub would take the place of work that is saved under another name.
    matches = workspace.read().matches
    for exercise in exercises:
        if not (matches[exercise.name].source or matches[exercise.name].ambiguous):
            files[f"exercises/{exercise.file_name}"] = stub(exercise)
    missing = [name for name in files if not (folder / name).exists()]
    for name in missing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("x", encoding="utf-8", newline="\n") as file:
            file.write(files[name])
    return missing
