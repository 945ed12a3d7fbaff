"""Joins the batches of one assignment, applies its adjustments, and fills a sheet."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from graders.classroom.gradebook.account import Account
from graders.classroom.gradebook.homework import Homework
from graders.classroom.gradebook.joining import join
from graders.classroom.gradebook.outdated_sheets import note_passed_on
from graders.classroom.gradebook.publishing import publish
from graders.classroom.gradebook.term import add_up_term, is_term
from graders.classroom.marks import adjustments
from graders.classroom.marks.class_marks import ClassMarks
from graders.classroom.results.folder import Results
from graders.classroom.results.pack_files import state_of
from graders.classroom.sheets.filling import Filling, FillRequest
from graders.common.errors import KataError


def make_gradebook(
    folders: Sequence[Path], out: Path, fill: FillRequest | None, remark: Callable[[str], None]
) -> Account:
    """Write the results of `folders` into `out`. Any refusal comes before the first write."""
    results = Results(out)
    inputs, filled = ([*folders, fill.path], fill.file_name) if fill else ([*folders], None)
    results.refuse_to_overwrite(inputs, filled)
    if is_term(folders):
        if fill:
            raise KataError(
                "These are several homeworks, and --fill takes the marks of one. "
                "Fill the sheet from each folder, or leave out --fill to add them up."
            )
        return add_up_term(folders, results)
    joined = join(folders, results)
    manifest, history = joined.manifest, joined.history
    notices = [*adjustments.overlooked(out, folders), *_other_adjustments(folders, out)]
    filling = Filling(fill, manifest, history) if fill else None
    if filling:
        filling.read_students()
        filling.read_lateness(joined.resubmitted)
    adjusted = adjustments.read(out, manifest, history)
    marks = ClassMarks(manifest, adjusted, history, joined.resubmitted)
    with results.locked():
        for line in [*joined.remarks, *manifest.changes_since(results.manifest())]:
            remark(line)
        marks.begin(results)
        joined.write_to(results)
        notices += joined.download_notices
        summary = publish(results, marks, joined.homes, notices, joined.absent, filling)
        moved = marks.end(results, summary.rows)
    is_unfinished = joined.absent or any(row.is_stale for row in summary.rows)
    account = Account(int(bool(is_unfinished or (filling and not filling.has_match))))
    account.say(f"Reports joined: {len(joined.homes)}.")
    if filling:
        _account_for(filling, out, account, remark)
        for folder in folders:
            if filling.has_match and not folder.samefile(out):
                with suppress(KataError):  # its own adjustments, which do not apply, may be wrong
                    rows = Homework.read(folder).rows
                    note_passed_on(Results(folder), rows, out / filling.file_name)
    account.itemize("Marks that moved", moved)
    account.conclude(summary, results)
    account.itemize("No report, so a shard may be missing or unfinished", joined.absent)
    return account


def _other_adjustments(folders: Sequence[Path], out: Path) -> Iterator[str]:
    """List the folders' adjustments that differ from those in `out`, or raise if it has none."""
    applied = adjustments.file_in(out)
    for file in filter(Path.exists, map(adjustments.file_in, folders)):
        if not applied.exists():
            raise KataError(
                f"'{file}' would not be applied, since only the one in --out is. "
                f"Copy it to '{out}', or give --out '{file.parent}'."
            )
        if state_of(file) != state_of(applied):
            yield f"'{file}' is not applied, and differs from '{applied}', which is."


def _account_for(
    filling: Filling, out: Path, account: Account, remark: Callable[[str], None]
) -> None:
    if not filling.has_match:
        remark("No row of the sheet matches a student, so it is not filled. Is it this class's?")
    else:
        path = out / filling.file_name
        account.say(f"Grades filled into '{filling.column}' of {path}: {len(filling.filled)}.")
        if filling.is_new_column:
            account.say("That column is new. To fill one that the sheet has, give --column TITLE.")
    for heading, students in filling.lists.items():
        account.itemize(heading, students)
