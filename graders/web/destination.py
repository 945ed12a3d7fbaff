"""The folder that a site is written to. Only files that an earlier build wrote are replaced."""

import json
from contextlib import suppress
from pathlib import Path

from graders.errors import KataError
from graders.reports.saving import write_atomically

MANIFEST = "kata-site.json"
FORMAT_VERSION = 1
HARMLESS = {".git", ".DS_Store"}


def earlier_files(folder: Path) -> list[str]:
    """Raises unless the folder is new, empty or an earlier site."""
    if folder.exists() and not folder.is_dir():
        raise KataError(f"'{folder}' is a file. Give --out a folder.")
    if not folder.exists() or {it.name for it in folder.iterdir()} <= HARMLESS:
        return []
    with suppress(OSError, ValueError, LookupError, TypeError):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] != FORMAT_VERSION:
            raise KataError(f"'{folder}' is a site that a newer pca-kata wrote. Choose another.")
        root = folder.resolve()
        return [it for it in manifest["files"] if (root / it).resolve().is_relative_to(root)]
    raise KataError(
        f"'{folder}' holds other files and is not a site that kata wrote, so it is left alone. "
        "Give --out a new or empty folder."
    )


def write(folder: Path, files: dict[str, bytes]) -> None:
    """In the order given, so that a page is never there before the files that it needs."""
    earlier = earlier_files(folder)
    _list(folder, [*earlier, *files])  # a build that is cut short still leaves a site of ours
    for name, content in files.items():
        write_atomically(folder / name, content)
    for name in set(earlier) - set(files):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (folder / name).parent.rmdir()
    _list(folder, [*files])


def _list(folder: Path, names: list[str]) -> None:
    manifest = {"format_version": FORMAT_VERSION, "files": sorted(set(names))}
    write_atomically(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")
