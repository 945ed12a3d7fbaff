"""Compares the download as it is now with the one that was graded."""

from pathlib import Path

from graders.classroom.downloads.roster import read_roster
from graders.classroom.results.stored import Manifest
from graders.common.errors import KataError
from graders.course import catalog


def download_changes(manifest: Manifest, folder: Path) -> tuple[set[str], list[str]]:
    """Return the reports whose work has changed, and a notice of each other change.

    A download in which most work differs may be the next homework's, under the same name, so it
    outdates no mark and is only listed.
    """
    source, flags = Path(manifest.source), manifest.choices
    if not (manifest.source and flags and source.exists()):
        return set(), []
    try:
        known = catalog.load(pack for pack in manifest.packs.values() if pack.is_dir())
        students = read_roster(source, known, folder, flags.zip_encoding).students
    except (KataError, OSError):
        students = {}
    graded = [name for name in manifest.reports if name in manifest.fingerprints]
    now = {name: students[name].fingerprint() for name in graded if name in students}
    resubmitted = {name for name in now if now[name] != manifest.fingerprints[name]}
    if 2 * (len(now) - len(resubmitted)) < len(graded):
        notice = (
            f"Most of '{source}' has changed since it was graded, and these marks are for the "
            "earlier work. If it is still this assignment's download, run kata batch again."
        )
        return set(), [notice]
    new = [student.name for name, student in students.items() if name not in manifest.members]
    gone = [manifest.members[name].name for name in graded if name not in students]
    return resubmitted, [
        f"'{source}' {verb} work of {', '.join(names)}. Run kata batch again."
        for verb, names in [("now has", new), ("no longer has", gone)]
        if names
    ]
