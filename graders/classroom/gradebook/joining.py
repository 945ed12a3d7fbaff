"""Joins batches or shards into one results folder."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from graders.classroom.gradebook.download_changes import download_changes
from graders.classroom.results.folder import Results
from graders.classroom.results.freshness import refuse_another_assignment, with_current_rules
from graders.classroom.results.stored import Manifest, SheetHistory, describe_options
from graders.common.errors import KataError

# Their NumPy and their speed differ, so a verdict can too.
SANDBOXES = ("sandbox", "wasm")


@dataclass(frozen=True)
class Joined:
    manifest: Manifest
    homes: dict[str, Results]
    """Where each report is. A student whose shard is missing has none."""
    history: SheetHistory
    remarks: list[str]
    resubmitted: set[str]
    """The reports whose work has changed in the download."""
    download_notices: list[str]

    @property
    def absent(self) -> list[str]:
        return [
            member.name for name, member in self.manifest.members.items() if name not in self.homes
        ]

    def write_to(self, out: Results) -> None:
        out.write_manifest(self.manifest)
        for name, home in self.homes.items():
            if not home.folder.samefile(out.folder) and (report := home.report(name)):
                out.write_graded(name, report, home.work(name))


def join(folders: Sequence[Path], out: Results) -> Joined:
    batches = {Results(folder): manifest_of(folder) for folder in folders}
    manifests = list(batches.values())
    refuse_another_assignment(out, manifests[0])
    homes = _homes(batches)
    _must_agree(manifest.described for manifest in manifests)
    members = {name: member for manifest in manifests for name, member in manifest.members.items()}
    members |= {name: batches[home].members[name] for name, home in homes.items()}
    names = sorted(members, key=lambda name: (members[name].name.casefold(), members[name].name))
    downloads = {batch.source: results for results, batch in batches.items()}
    manifest = replace(
        manifests[0],
        source=manifests[0].source if len(downloads) == 1 else "",
        reports=names,
        members={name: members[name] for name in names},
        fingerprints={
            name: fingerprint
            for name, home in homes.items()
            if (fingerprint := batches[home].fingerprints.get(name))
        },
        ignored=_each_once(manifest.ignored for manifest in manifests),
        notices=_each_once(manifest.notices for manifest in manifests),
    )
    manifest, remarks = with_current_rules(manifest)
    history = _joined_history([results.sheet_history() for results in [*batches, out]])
    homes = {name: homes[name] for name in names if name in homes}
    resubmitted, notices = set(), []
    for source, results in downloads.items():  # each section of a course may have its own
        own = [name for name, home in homes.items() if batches[home].source == source]
        section = replace(manifest, source=source, choices=batches[results].choices, reports=own)
        changed, said = download_changes(section, results.folder)
        resubmitted |= changed
        notices += said
    return Joined(manifest, homes, history, remarks, resubmitted, notices)


def _joined_history(histories: Sequence[SheetHistory]) -> SheetHistory:
    """Merge the histories. The last is that of the folder being written, and counts most."""
    own = histories[-1]
    joined = SheetHistory(grades=own.grades, filled=own.filled, totals=own.totals)
    for history in histories:
        joined.lateness |= history.lateness
        joined.column = history.column or joined.column
        joined.comments = _each_once([joined.comments, history.comments])
        joined.named_columns |= history.named_columns
        joined.marks |= history.marks
        joined.decisions |= history.decisions
        joined.enrolled |= history.enrolled
    return joined


def manifest_of(folder: Path) -> Manifest:
    if (manifest := Results(folder).manifest()) is None:
        raise KataError(f"'{folder}' is not the --out folder of a kata batch.")
    return manifest


def _homes(batches: Mapping[Results, Manifest]) -> dict[str, Results]:
    """Return the folder that has each student's report. A stale one is the last choice."""
    stale: dict[str, Results] = {}
    current: dict[str, tuple[Results, object]] = {}
    described = []
    for results, manifest in batches.items():
        for name in manifest.reports:
            if (report := results.report(name)) is None:
                continue
            if not manifest.is_current(name, report, results.work(name)):
                stale[name] = results
                continue
            work = report.files_hash, report.student_id
            if current.setdefault(name, (results, work))[1] != work:
                raise KataError(
                    f"Two batches hold different work from '{report.student}'. Keep one. If they "
                    "are two homeworks, grade each with an assignment that has its own title."
                )
            limits = describe_options(report.options)
            described.append({"grader version": report.grader_version, "limits": limits})
            if report.isolation in SANDBOXES:
                described.append({"isolation": report.isolation})
    _must_agree(described)
    return stale | {name: results for name, (results, _) in current.items()}


def _must_agree(descriptions: Iterable[Mapping[str, str]]) -> None:
    found = defaultdict(set)
    for description in descriptions:
        for what, value in description.items():
            found[what].add(value)
    for what, values in found.items():
        if len(values) > 1:
            kinds, listed = f"{what.removesuffix('s')}s", "; ".join(sorted(values))
            raise KataError(
                f"These reports come from different {kinds} ({listed}), so their grades "
                "cannot be compared. Grade them again with the same settings."
            )


def _each_once(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))
