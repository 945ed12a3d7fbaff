"""The small JSON files in which a workspace remembers things."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from graders.common.saving import first_unused, make_state_folder, write_atomically
from graders.common.versioned import OtherVersionError, read_versioned, with_version

FORMAT_VERSION = 1
Content = TypeVar("Content")
_warned: set[Path] = set()


def load(file: Path, parse: Callable[[dict[str, Any]], Content]) -> Content | None:
    """Read a file, if there is one. One that cannot be understood is set aside, with a warning."""
    try:
        return parse(read_versioned(file.read_bytes(), FORMAT_VERSION))
    except OtherVersionError:
        problem = "comes from another version of pca-kata"
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        problem = f"cannot be read ({error.strerror})"
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        problem = "is damaged"
    _set_aside(file, problem)
    return None


def save(file: Path, **content: Any) -> bool:
    """Write a file, or warn and return False: a read-only workspace can still be practised in."""
    try:
        make_state_folder(file.parent.parent)
        write_atomically(file, json.dumps(with_version(content, FORMAT_VERSION), indent=2))
    except OSError as error:
        _warn_once(file, f"cannot be saved: {error.strerror}.")
        return False
    return True


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """Keep other terminals from changing a file between our loading it and saving it."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):  # saving will say what is wrong, if anything
            make_state_folder(file.parent.parent)
            held.enter_context(FileLock(file.with_suffix(".lock"), timeout=10))
        yield


def _set_aside(file: Path, problem: str) -> None:
    def numbered(number: int) -> Path:
        ending = f"-{number}" if number > 1 else ""
        return file.with_name(f"{file.stem}{ending}.unreadable")

    try:
        copy = file.rename(first_unused(numbered))
    except OSError:
        _warn_once(file, f"{problem}, so it is not used.")
    else:
        click.echo(f"Warning: '{file}' {problem}. It is kept as '{copy.name}'.", err=True)


def _warn_once(file: Path, words: str) -> None:
    if file not in _warned:
        _warned.add(file)
        click.echo(f"Warning: '{file}' {words}", err=True)
