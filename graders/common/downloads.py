"""The user's cache of what the site and the sandbox fetch, and the programs that fetch it."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from graders.common.errors import KataError
from graders.common.paths import user_cache

UNUSED_SECONDS = 30 * 24 * 3600


def digest_of(parts: Iterable[bytes]) -> str:
    digests = (hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:12]


def cached(kind: str, inputs: Iterable[bytes], fill: Callable[[Path], None]) -> Path:
    """Return a folder that `fill` fills once for these inputs. It appears whole or not at all."""
    cache = user_cache() / kind
    folder = cache / digest_of(inputs)
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        _remove_unused(cache)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            fill(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # or else another command was quicker
                    raise
    with suppress(OSError):
        os.utime(folder)
    return folder


def _remove_unused(cache: Path) -> None:
    for folder in cache.iterdir():
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(folder.rename(folder.with_suffix(".unused")))


def pip() -> list[str]:
    return [sys.executable, "-m", "pip"] if importlib.util.find_spec("pip") else ["pip"]


def run(
    step: str,
    command: Sequence[str],
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> str:
    """Run a program and return its output. If it fails, raise with its last lines."""
    # Windows finds npm.cmd only by its whole name.
    if (program := shutil.which(command[0])) is None:
        raise KataError(f"{step} needs {command[0]}, and there is none on the PATH.")
    done = subprocess.run(
        [program, *command[1:]],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        said = [line[:200] for line in (done.stderr or done.stdout).splitlines() if line.strip()]
        raise KataError("\n  ".join([f"{step} failed:", *said[-8:]]))
    return done.stdout
