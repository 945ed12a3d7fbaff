"""The zips in which Canvas and Moodle take back the whole class's feedback."""

import json
import textwrap
from collections.abc import Sequence

from graders.classroom.marks.summary import Row
from graders.classroom.results.folder import Results
from graders.classroom.results.stored import Manifest, Member
from graders.common.plain import plain
from graders.common.zips import zipped
from graders.grading.submission.tree import suffix_of
from graders.reports import breakdown, text

PAGE = "feedback.html"
# Canvas shows what comes back under the name of the student's own file, so it must be of that type.
RETURNABLE = (".py", ".ipynb", ".zip", ".html", ".txt")


def write(results: Results, manifest: Manifest, rows: Sequence[Row]) -> None:
    """Write a zip for each LMS, leaving out work that is not fully graded."""
    graded = [(row, manifest.members[row.report_name]) for row in rows if row.mark.is_complete]
    systems = {member.lms for member in manifest.members.values()}
    for lms, file_of in [("canvas", _for_canvas), ("moodle", _for_moodle)]:
        name = f"feedback-{lms}.zip"
        if theirs := [(row, one) for row, one in graded if one.lms == lms and _can_be_sent_to(one)]:
            results.files.write(name, zipped(file_of(results, *each) for each in theirs))
        elif name in results.files.hashes or lms in systems:
            results.files.remove(name)


def _can_be_sent_to(member: Member) -> bool:
    return bool(member.id if member.lms == "moodle" else _attachment(member))


def _attachment(member: Member) -> str | None:
    latest_first = (name for name in member.attachments if suffix_of(name) in RETURNABLE)
    return next(latest_first, None)


def _for_moodle(results: Results, row: Row, member: Member) -> tuple[str, bytes]:
    name = member.given_name.replace("_", " ")
    return f"{name}_{member.id}_assignsubmission_file/{PAGE}", _page(results, row)


def _for_canvas(results: Results, row: Row, member: Member) -> tuple[str, bytes]:
    name = _attachment(member) or ""
    match suffix_of(name):
        case ".html":
            return name, _page(results, row)
        case ".zip":
            return name, zipped([(PAGE, _page(results, row))])
        case ".ipynb":
            # Indented, it is shown as it stands and not as Markdown.
            source = textwrap.indent(_as_text(results, row), "    ")
            cell = {"cell_type": "markdown", "metadata": {}, "source": source}
            notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
            return name, json.dumps(notebook).encode()
    lines = _as_text(results, row).splitlines()
    return name, "".join(f"# {line}".rstrip() + "\n" for line in lines).encode()


def _page(results: Results, row: Row) -> bytes:
    return (results.folder / "feedback" / row.page_name).read_bytes()


def _as_text(results: Results, row: Row) -> str:
    """Say what the student's page says, in plain text."""
    report, mark = results.report(row.report_name), row.mark
    assert report
    parts = breakdown.parts_of(report, mark)
    said = [mark.headline, _comment(mark.comments.get("")), report.error, *report.notes]
    blocks = [
        plain(f"Feedback on {mark.title or 'your work'}"),
        *(text.paragraph(sentence, "") for sentence in said if sentence),
        _sum([*(part.sum for part in parts), *breakdown.steps_to_total(mark)]),
    ]
    for part in parts:
        blocks.append(f"==== {part.result.name}: {part.sum.amount} points ====")
        blocks.append(text.paragraph(_comment(part.comment), ""))
        blocks.append(text.explanation(part.result) if part.result.feedback else "")
        blocks += [_sum(part.items), *(text.paragraph(line, "") for line in part.sentences)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _comment(comment: str | None) -> str:
    return f"From your instructor: {comment}" if comment else ""


def _sum(items: Sequence[breakdown.Item]) -> str:
    return "\n".join(
        text.paragraph(": ".join(filter(None, [item.status, item.words])), f"{item.amount:>12}  ")
        for item in items
    )
