"""Settles all that may be refused, before a batch writes anything."""

from dataclasses import replace
from pathlib import Path

from graders.classroom.batch.grading import Batch
from graders.classroom.copies.collecting import references_of
from graders.classroom.downloads.roster import Student, read_roster
from graders.classroom.results.batch_flags import BatchFlags
from graders.classroom.results.folder import Results
from graders.classroom.results.freshness import refuse_another_assignment, stored_copy_remark
from graders.classroom.results.stored import Manifest, Member
from graders.common.errors import KataError
from graders.common.light_dataclass import dataclass
from graders.grading.from_a_path import fresh_seed
from graders.reports.record import Options
from graders.runners.choosing import choose
from graders.version import VERSION


@dataclass(frozen=True)
class Plan:
    batch: Batch
    manifest: Manifest
    names: list[str]
    """Of this shard's reports."""
    remarks: list[str]
    """On what is kept from the last run, and what is not."""


def plan(
    source: Path, out: Path, given: BatchFlags, seed: int | None, shard: slice | None, locate: bool
) -> Plan:
    if shard and seed is None:
        raise KataError("--shard needs --seed, so that every shard gets the same inputs.")
    if source.resolve() == out.resolve():
        raise KataError("--out must be a folder of its own, not the one with the submissions.")
    results = Results(out)
    results.refuse_to_overwrite([source, *map(Path, filter(None, [given.assignment, *given.pack]))])
    is_among_work = out.resolve().is_relative_to(source.resolve()) and not results.is_ours
    if is_among_work and any(file.suffix in (".py", ".ipynb", ".zip") for file in out.rglob("*")):
        raise KataError(f"'{out}' holds a student's work. Choose a new folder as --out.")
    earlier = results.manifest()
    kept = given.kept_from(earlier.choices) if earlier and earlier.choices else BatchFlags()
    flags = given.along_with(kept)
    selection = flags.select(earlier.assignment if earlier and kept.assignment else None)
    if seed is None:
        seed = earlier.seed if earlier else fresh_seed()
    options = Options.of(flags.timeout, flags.memory, flags.allow_import)
    job, known = selection.job(options, seed=seed, locate=locate), selection.catalog
    isolation = choose(
        flags.isolation or "auto", private=[source, source.parent, out, *known.packs]
    )
    isolation.require_libraries(options.allow_imports)
    roster = read_roster(source, known, out, flags.zip_encoding)
    names = list(roster.students)[shard or slice(None)]
    fingerprints = {name: roster.students[name].fingerprint() for name in names}
    manifest = Manifest(
        seed,
        [exercise.name for exercise in job.exercises],
        list(roster.students),
        job.options,
        VERSION,
        selection.assignment,
        replace(flags, all_packs=[str(pack) for pack in known.packs]),
        roster.ignored,
        roster.notices,
        members={name: _member(student) for name, student in roster.students.items()},
        fingerprints=(earlier.fingerprints if earlier else {}) | fingerprints,
        references=dict(references_of(job.exercises)),
        source=str(source.resolve()),
    )
    refuse_another_assignment(results, manifest)
    remarks = []
    if kept.assignment and not Path(kept.assignment).exists():
        remarks.append(stored_copy_remark(Path(kept.assignment)))
        kept = replace(kept, assignment=None)
    if kept.as_typed:
        remarks.append(f"Kept from the last run: {kept.as_typed}")
    batch = Batch(source, flags.zip_encoding, known, job, isolation, results)
    return Plan(batch, manifest, names, [*remarks, *manifest.changes_since(earlier)])


def _member(student: Student) -> Member:
    attachments = [
        item.name
        for label, item in student.uploads
        if label.attachment and not (label.is_quiz or item.is_folder)
    ]
    return Member(
        student.name, student.id, student.lms, student.files, list(student.doubts), attachments
    )
