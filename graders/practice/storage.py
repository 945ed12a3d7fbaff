"""The small JSON files in which a workspace remembers things."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from graders.reports.saving import make_state_folder, write_atomically

FORMAT_VERSION = 1
Content = TypeVar("Content")
_warned: set[Path] = set()


def load(file: Path, parse: Callable[[dict[str, Any]], Content]) -> Content | None:
    """A file that cannot be understood is set aside, and never overwritten."""
    try:
        stored = json.loads(file.read_bytes())
        if stored["format_version"] != FORMAT_VERSION:
            raise ValueError("another format")
        return parse(stored)
    except OSError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError):
        with suppress(OSError):
            file.replace(file.with_suffix(".unreadable"))
        return None


def save(file: Path, **content: Any) -> None:
    """A read-only workspace can still be practised in."""
    try:
        make_state_folder(file.parent.parent)
        write_atomically(file, json.dumps({"format_version": FORMAT_VERSION, **content}, indent=2))
    except OSError as error:
        if file not in _warned:
            _warned.add(file)
            click.echo(f"Warning: '{file}' cannot be saved: {error.strerror}.", err=True)
