"""Writing files so that a reader, or a crash, never meets half of one."""

import os
from contextlib import suppress
from pathlib import Path

from graders.reports.record import Report

STATE_FOLDER = ".kata"


def make_state_folder(parent: Path) -> Path:
    """The folder for progress, backups and saved inputs. It keeps itself out of git."""
    folder = parent / STATE_FOLDER
    if not folder.is_dir():
        write_atomically(folder / ".gitignore", "*\n")
    return folder


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.tmp")
    try:
        draft.write_bytes(
            content.encode(errors="backslashreplace") if isinstance(content, str) else content
        )
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def shorten_calls(report: Report) -> None:
    """Save large inputs below the current folder, and have their calls load them."""
    for feedback in filter(None, (exercise.feedback for exercise in report.exercises)):
        if feedback.short_call:
            with suppress(OSError):  # the long call still runs
                make_state_folder(Path())
                for name, content in feedback.short_call.files.items():
                    write_atomically(Path(name), content)
                feedback.rows[0] = ["call", feedback.short_call.text]
