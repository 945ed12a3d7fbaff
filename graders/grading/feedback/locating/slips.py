"""Turns an edit or a piece of code into the slip that a learner is shown."""

import ast
import re

from graders.grading.feedback.locating.code import Change, Code, Edit, Statement
from graders.grading.feedback.locating.questions import question_for
from graders.grading.submission.source import Source
from graders.grading.verdict.run import ExerciseRun
from graders.reports.record import Slip

MAX_LINE = 400


def at_line(
    run: ExerciseRun,
    source: Source,
    line: int,
    evidence: str,
    sentence: str,
    columns: tuple[int, int] | None = None,
) -> Slip:
    whole = "".join(source.lines[line - 1 : line]).replace("\t", " ")
    code, indent = whole.strip()[:MAX_LINE], len(whole) - len(whole.lstrip())
    start, end = (min(max(0, column - indent), len(code)) for column in columns or (0, 0))
    cell, number = source.position(line)
    file = str(run.submission.base / source.path)
    return Slip(file, number, evidence, sentence, cell, code, start, end)


def at_span(
    run: ExerciseRun, statement: Statement, span: tuple[int, int], evidence: str, sentence: str
) -> Slip:
    line_start = statement.text.rfind("\n", 0, span[0]) + 1
    columns = span[0] - line_start, span[1] - line_start
    return at_line(run, statement.source, statement.line_at(span[0]), evidence, sentence, columns)


def of_change(run: ExerciseRun, change: Change, sentence: str) -> Slip:
    first = min(change.edits, key=lambda edit: edit.mark[0])
    slip = at_span(
        run, first.statement, first.mark, "step" if change.is_step else "repair", sentence
    )
    if not change.is_step:
        slip.question, slip.edit = question_for(first), changed_lines(change.edits[-1])
    return slip


def changed_lines(edit: Edit) -> str:
    """Return the lines that an edit touches, as they are after it."""
    lines = edit.without_spare_brackets().result.split("\n")
    changed = lines[edit.lines.start - edit.statement.line : edit.lines.stop - edit.statement.line]
    return "\n".join(line.removesuffix(" \\") for line in changed if line.strip(" \\"))


def by_pattern(run: ExerciseRun, code: Code, function: str, pattern: str) -> Slip | None:
    """Return the code that a confirmed mistake speaks of, if only one line has it."""
    found = [
        (statement, node)
        for statement in code.needed_by(function)
        for node in statement.nodes
        if isinstance(node, ast.Call | ast.BinOp | ast.Break) and node.lineno == node.end_lineno
        if re.search(pattern, statement.text_of(node))
    ]
    if len({(statement, node.lineno) for statement, node in found}) != 1:
        return None
    statement, node = found[-1]
    return at_span(run, statement, statement.span(node), "trace", "")


def where_it_ends(run: ExerciseRun, statement: Statement, function: str) -> Slip:
    """Return the last statement of a function that has ended without a `return`."""
    last = statement.node.body[-1]  # type: ignore[attr-defined]
    if isinstance(last, ast.Return):
        return at_line(run, statement.source, last.lineno, "trace", f"`{function}` returned None.")
    sentence = f"`{function}` returned None, because it can end here without a `return`."
    return at_line(run, statement.source, last.lineno, "trace", sentence)
