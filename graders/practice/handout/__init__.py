"""A new workspace or handout: stubs and a README, with no graders and no solutions."""

import json
import re
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import jinja2

from graders.common.errors import KataError
from graders.common.saving import STATE_FOLDER, write_atomically
from graders.course.assignment import IN_A_HANDOUT, Assignment
from graders.course.catalog import POINTS
from graders.course.stubs import stub
from graders.grading.own_work import STARTER_NOTEBOOK
from graders.grading.selection import Selection
from graders.practice.handout.leftovers import RECORDINGS, has_content, leftovers
from graders.practice.workspace import Workspace

TEMPLATES = Path(__file__).parent
WORKFLOW = ".github/workflows/grade.yml"
README = "README.md"
README_MARK = b"<!-- pca-kata workspace, format"


@dataclass(frozen=True)
class Handout:
    selection: Selection
    assignment_file: Path | None
    tracks: tuple[str, ...]
    ci: str | None
    install: str | None
    is_notebook: bool
    is_for_students: bool
    """If not, the folder may be a learner's own, with their work in it."""

    def write(self, folder: Path) -> tuple[list[str], list[str]]:
        """Write the files that are missing. Return them, and those of ours that differ."""
        if folder.resolve().name == "exercises":
            raise KataError(
                "kata init makes the exercises/ folder itself, so name the folder above it."
            )
        self.selection.refuse_to_publish_packs_in(folder)
        files = self._settings()
        if self.ci is not None:
            files[WORKFLOW] = self._workflow().encode()
        ours = list(files)
        files[README] = self._readme().encode()
        files |= self._notebook() if self.is_notebook else self._stubs()
        if self.is_for_students:
            self._refuse_leftovers(folder, files)
        missing = [name for name in files if not (folder / name).exists()]
        differing = [
            name
            for name in ours
            if name not in missing and not has_content(folder / name, files[name])
        ]
        # A stub would take the place of work that is saved under another name.
        taken = set() if self.is_notebook else self._exercises_found_in(folder)
        missing = [name for name in missing if name not in taken]
        # The settings come last, because they name the other files.
        for name in sorted(missing, key=IN_A_HANDOUT.__eq__):
            write_atomically(folder / name, files[name])
        return missing, differing

    def _refuse_leftovers(self, folder: Path, files: dict[str, bytes]) -> None:
        found = [*leftovers(folder, files, self.selection.catalog), *self._old_terms(folder, files)]
        state = f"{STATE_FOLDER}/"
        names = dict.fromkeys(state if name.startswith(state) else name for name in found)
        if names:
            raise KataError(
                f"'{folder}' holds work, comments or files of an earlier handout, which students "
                f"would get too: {', '.join(names)}. Move them out, or name a new folder. "
                "To restore missing files in a workspace of your own, leave out --assignment "
                "and --pack."
            )

    def _old_terms(self, folder: Path, files: dict[str, bytes]) -> list[str]:
        """Name the files that give other terms than the assignment's, or its comments."""
        found, source = [], self.assignment_file and self.assignment_file.resolve()
        if source and source.is_relative_to(folder.resolve()) and b"#" in source.read_bytes():
            found.append(source.relative_to(folder.resolve()).as_posix())
        terms = files.get(IN_A_HANDOUT, b"")
        settings, readme = folder / IN_A_HANDOUT, folder / README
        if settings.resolve() == source or has_content(settings, terms):
            return [name for name in found if not has_content(folder / name, terms)]
        found += [IN_A_HANDOUT] if settings.exists() else []
        is_ours = readme.is_file() and README_MARK in readme.read_bytes()
        return [*found, README] if is_ours and not has_content(readme, files[README]) else found

    @property
    def requirement(self) -> str | None:
        """Return what students give to pip, if that is known. No name on PyPI is ours."""
        requirement = self.install or self.ci or _git_url()
        return requirement and _checked(requirement)

    @property
    def _assignment(self) -> Assignment | None:
        """Return the assignment. A pack gets one, so that the student's commands know of it."""
        exercises, assignment = self.selection.exercises, self.selection.assignment
        if assignment is None and any(exercise.track.pack for exercise in exercises):
            return Assignment({exercise.name: POINTS for exercise in exercises}, {})
        return assignment

    def _settings(self) -> dict[str, bytes]:
        if (assignment := self._assignment) is None:
            return {}
        from graders.course import exporting

        known = self.selection.catalog
        private = [one for one in map(known.find, assignment.points) if one.track.pack]
        files = {
            f"{RECORDINGS}/{exercise.track.name}/{exercise.name}/{name}": content
            for exercise in private
            for name, content in exporting.files_of(exercise, with_hints=assignment.hints).items()
        }
        packs = sorted({f"{RECORDINGS}/{exercise.track.name}" for exercise in private})
        return {IN_A_HANDOUT: assignment.as_toml(packs).encode(), **files}

    def _stubs(self) -> dict[str, bytes]:
        return {
            f"exercises/{exercise.file_name}": stub(exercise).encode()
            for exercise in self.selection.exercises
        }

    def _exercises_found_in(self, folder: Path) -> set[str]:
        """Return the usual file name of each exercise that the folder holds, under any name."""
        matches = Workspace(folder).read(self.selection.catalog).matches
        return {
            f"exercises/{exercise.file_name}"
            for exercise in self.selection.exercises
            if matches[exercise.name].source or matches[exercise.name].ambiguous
        }

    def _notebook(self) -> dict[str, bytes]:
        from graders.practice.handout import starter

        text = starter.build(self.selection, self._assignment, self.requirement)
        return {STARTER_NOTEBOOK: text.encode()}

    def _workflow(self) -> str:
        # Where the exercises are chosen, one that is not started must not leave the run green.
        if self._assignment:
            chosen = f"--assignment {IN_A_HANDOUT}"
        else:
            chosen = (
                " ".join(f"--track {name}" for name in self.tracks)
                or "--track all --skip-unstarted"
            )
        template = (TEMPLATES / "grade.yml").read_text(encoding="utf-8")
        requirement = json.dumps(_checked(self.ci or ""), ensure_ascii=False)
        work = STARTER_NOTEBOOK if self.is_notebook else "exercises"
        return template.replace("REQUIREMENT_HERE", requirement).replace(
            "WORK_HERE", f"{work} {chosen}"
        )

    def _readme(self) -> str:
        template = (TEMPLATES / "README.md").read_text(encoding="utf-8")
        environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
        return environment.from_string(template).render(
            assignment=self.selection.assignment,
            first=self.selection.exercises[0].name,
            requirement=self.requirement,
            notebook=STARTER_NOTEBOOK if self.is_notebook else None,
        )


def _checked(requirement: str) -> str:
    """Return the requirement, or raise unless it is safe in a workflow and in double quotes."""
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
