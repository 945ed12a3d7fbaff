"""A new workspace or handout: stubs and a README, with no graders and no solutions."""

import json
import re
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

import jinja2

from graders.assignment import IN_A_HANDOUT, Assignment
from graders.catalog import POINTS
from graders.errors import KataError
from graders.practice.workspace import Workspace
from graders.selection import Selection
from graders.stubs import stub

TEMPLATES = Path(__file__).parent
WORKFLOW = ".github/workflows/grade.yml"
NOTEBOOK = "kata.ipynb"
RECORDINGS = "recorded"


@dataclass(frozen=True)
class Handout:
    selection: Selection
    assignment_file: Path | None
    tracks: tuple[str, ...]
    ci: str | None
    install: str | None
    is_notebook: bool

    def write(self, folder: Path) -> tuple[list[str], list[str]]:
        """The files that were missing and are now written, and those of ours that differ."""
        if folder.resolve().name == "exercises":
            raise KataError(
                "A workspace holds its own exercises/ folder, so name the folder above."
            )
        self.selection.refuse_to_publish_packs_in(folder)
        files = self._settings()
        if self.ci is not None:
            files[WORKFLOW] = self._workflow().encode()
        ours = list(files)
        files["README.md"] = self._readme().encode()
        files |= self._notebook() if self.is_notebook else self._stubs(folder)
        differing = [
            it for it in ours if (folder / it).exists() and (folder / it).read_bytes() != files[it]
        ]
        missing = [name for name in files if not (folder / name).exists()]
        for name in missing:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.write(files[name])
        return missing, differing

    @property
    def requirement(self) -> str | None:
        """How students get the package. No name on PyPI is ours."""
        requirement = self.install or self.ci or _git_url()
        return requirement and _checked(requirement)

    @property
    def _assignment(self) -> Assignment | None:
        """A pack's exercises need one, so that the student's commands know of them."""
        exercises, assignment = self.selection.exercises, self.selection.assignment
        if assignment is None and any(exercise.track.pack for exercise in exercises):
            return Assignment({exercise.name: POINTS for exercise in exercises}, {})
        return assignment

    def _settings(self) -> dict[str, bytes]:
        if (assignment := self._assignment) is None:
            return {}
        known = self.selection.catalog
        private = [it for it in map(known.find, assignment.points) if it.track.pack]
        if self.assignment_file and not known.packs:
            return {IN_A_HANDOUT: self.assignment_file.read_bytes()}
        from graders import exporting

        files = {
            f"{RECORDINGS}/{exercise.track.name}/{exercise.name}/{name}": content
            for exercise in private
            for name, content in exporting.files_of(
                exercise if assignment.hints else replace(exercise, hints=[])
            ).items()
        }
        packs = sorted({f"{RECORDINGS}/{exercise.track.name}" for exercise in private})
        return {IN_A_HANDOUT: assignment.as_toml(packs).encode(), **files}

    def _stubs(self, folder: Path) -> dict[str, bytes]:
        workspace = Workspace(folder)
        workspace.exercises.mkdir(parents=True, exist_ok=True)
        # A stub would take the place of work that is saved under another name.
        matches = workspace.read(self.selection.catalog).matches
        return {
            f"exercises/{exercise.file_name}": stub(exercise).encode()
            for exercise in self.selection.exercises
            if not (matches[exercise.name].source or matches[exercise.name].ambiguous)
        }

    def _notebook(self) -> dict[str, bytes]:
        from graders.practice.handout import starter

        return {
            NOTEBOOK: starter.build(self.selection, self._assignment, self.requirement).encode()
        }

    def _workflow(self) -> str:
        # Where the exercises are chosen, one that is not started must not leave the run green.
        if self._assignment:
            chosen = f"--assignment {IN_A_HANDOUT}"
        else:
            chosen = (
                " ".join(f"--track {it}" for it in self.tracks) or "--track all --skip-unstarted"
            )
        template = (TEMPLATES / "grade.yml").read_text(encoding="utf-8")
        requirement = json.dumps(_checked(self.ci or ""), ensure_ascii=False)
        work = NOTEBOOK if self.is_notebook else "exercises"
        return template.replace("REQUIREMENT_HERE", requirement).replace(
            "WORK_HERE", f"{work} {chosen}"
        )

    def _readme(self) -> str:
        template = (TEMPLATES / "README.md").read_text(encoding="utf-8")
        page: jinja2.Template = jinja2.Template(
            template, trim_blocks=True, keep_trailing_newline=True
        )
        return page.render(
            assignment=self.selection.assignment,
            first=self.selection.exercises[0].name,
            requirement=self.requirement,
            notebook=NOTEBOOK if self.is_notebook else None,
        )


def _checked(requirement: str) -> str:
    """It goes into a workflow, and between double quotes in a shell."""
    if re.search(r'[$`"]', requirement) or not requirement.strip() or not requirement.isprintable():
        raise KataError(f"{requirement!r} is not something that pip can install.")
    return requirement


def _git_url() -> str | None:
    try:
        origin = json.loads(metadata.distribution("pca-kata").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    if origin.get("vcs_info", {}).get("vcs") != "git":
        return None
    return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
