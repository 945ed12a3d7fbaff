"""Chooses the rows and columns that PCA can use, and says why it leaves out the others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graders.authoring.numerics.measures import Array
from graders.common.errors import KataError, unknown
from graders.common.plain import one_line
from graders.common.tables import key
from graders.practice.explore.decimals import NotNumbers, read_columns
from graders.practice.explore.layout import SAMPLED_ROWS, Column, Table
from graders.practice.explore.numbers import is_number

IDS = "ids, not measurements"
MOST_LISTED = 8
MOST_GROUPS = 10
SIZES = (1e-100, 1e100)
"""Outside these, the squares of a column's numbers may not fit in a float."""
ID_HEADING = re.compile(r"(^|[\W_])(?i:id)$|^(?i:id)[\W_]|[a-z]I[Dd]$")
COUNTER_HEADING = re.compile(r"|#|unnamed: \d+|index|idx|row|row ?names?|no\.?|nr\.?|number")
DATE_HEADING = re.compile(r"((^|[\W_])(?i:date|datetime|timestamp)|(?<=[a-z])Date)(?![a-z])")
SPREADSHEET_DAYS = (25_569, 51_136)
"""The numbers that a spreadsheet stores for the first days of 1970 and 2040."""
DATE = re.compile(r"\s*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d))\b")


@dataclass(frozen=True)
class Chosen:
    table: Table
    names: list[str]
    X: Array
    rows: NDArray[np.intp]
    """Which of the table's rows those of X are."""
    columns_left_out: dict[str, str]
    """The reason, by name."""
    rows_left_out: list[str]
    """Sentences that say which, and why."""
    label: Column | None
    label_values: Array | None
    """The label's numbers, if it is a column of numbers."""
    row_names: Column | None

    def left_out(self) -> list[str]:
        """Return sentences on all that was left out."""
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.columns_left_out.items():
            by_reason.setdefault(reason, []).append(name)
        sentences = [
            f"Left out the column{'s' * (len(names) > 1)} {listed([*map(quoted, names)])}: {why}."
            for why, names in by_reason.items()
        ]
        if skipped := self.table.skipped_lines:
            sentences.append(f"Skipped {_lines(skipped)}: a title, note, total or second header.")
        return sentences + self.rows_left_out


def choose(table: Table, label_name: str | None, decimal: str | None) -> Chosen:
    if len(table.lines) < 2:
        raise KataError(f"'{table.path}' has fewer than two rows of data, and PCA compares rows.")
    label = None if label_name is None else _find(table, label_name)
    read = read_columns(table, decimal, label.name if label else "")
    numbers = {name: values for name, values in read.items() if not isinstance(values, NotNumbers)}
    reasons = {
        column.name: "the label" if column is label else _why_not(column, read[column.name], not at)
        for at, column in enumerate(table.columns)
    }
    used = {name: numbers[name] for name, reason in reasons.items() if not reason}
    is_complete = np.ones(len(table.lines), bool)
    for values in used.values():
        is_complete &= np.isfinite(values)
    rows = np.flatnonzero(is_complete)
    rows_left_out = _incomplete(table, used)
    if len(rows) < 2:
        raise KataError(
            " ".join([f"'{table.path}' has fewer than two complete rows.", *rows_left_out])
        )
    reasons |= {name: _why_not_these(values[rows]) for name, values in used.items()}
    names = [name for name, reason in reasons.items() if not reason]
    words = [column for column in table.columns if column.name not in numbers]
    label = label or next(filter(_has_groups, words), None)
    ids = [column for column in table.columns if reasons[column.name] == IDS]
    chosen = Chosen(
        table,
        names,
        np.array([numbers[name][rows] for name in names]).T,
        rows,
        {name: reason for name, reason in reasons.items() if reason},
        rows_left_out,
        label,
        numbers.get(label.name) if label else None,
        next((column for column in [*words, *ids] if _names_rows(column)), None),
    )
    if len(names) < 2:
        found = f"only one, {quoted(names[0])}" if names else "none"
        cause = f"PCA needs two columns of numbers that vary, and '{table.path}' has {found}."
        raise KataError(" ".join([cause, *chosen.left_out()[:MOST_LISTED]]))
    return chosen


def quoted(text: str) -> str:
    return f"'{one_line(text, 60)}'"


def listed(items: Sequence[object]) -> str:
    """Return "a, b and c", or the first few and how many more there are."""
    shown = [*map(str, items[:MOST_LISTED])]
    if more := len(items) - len(shown):
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def may_be_dates(values: Array) -> bool:
    return bool(SPREADSHEET_DAYS[0] <= values.min() and values.max() < SPREADSHEET_DAYS[1])


def _lines(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed(lines)}"


def _find(table: Table, name: str) -> Column:
    alike = [column for column in table.columns if key(column.name) == key(name)]
    if not alike:
        raise unknown("column", name, [one_line(column.name, 60) for column in table.columns])
    return next((column for column in alike if column.name == name), alike[0])


def _why_not(column: Column, values: Array | NotNumbers, is_first: bool) -> str:
    """Return why a column is of no use, or "" if it is of use."""
    if isinstance(values, NotNumbers):
        if DATE.match(values.cell):
            return "dates"
        has_numbers = any(map(is_number, column.cells()[:SAMPLED_ROWS]))
        stray = f"line {values.line} holds {quoted(values.cell)}, which is not a number"
        return stray if has_numbers else "text"
    known = values[np.isfinite(values)]
    if 2 * len(known) < len(values):
        return "no number in most rows" if len(known) else "no numbers"
    is_dated = DATE_HEADING.search(column.name)
    if np.any(known != np.floor(known)):
        return "dates" if is_dated and may_be_dates(known) else ""
    may_count = len(np.unique(known)) == len(known) if is_first else np.all(np.diff(known) == 1)
    if ID_HEADING.search(column.name) or (may_count and COUNTER_HEADING.fullmatch(column.heading)):
        return IDS
    return "dates" if is_dated else ""


def _why_not_these(values: Array) -> str:
    """Return why a column is of no use in the complete rows, or ""."""
    if np.all(values == values[0]):
        return "the same value in every row that is used"
    return "" if SIZES[0] < np.abs(values).max() < SIZES[1] else "too large or small to square"


def _incomplete(table: Table, used: dict[str, Array]) -> list[str]:
    sentences, is_counted = [], np.zeros(len(table.lines), bool)
    for what, test in (("a missing", np.isnan), ("an infinite", np.isinf)):
        found = {name: test(values) & ~is_counted for name, values in used.items()}
        if names := [quoted(name) for name, cells in found.items() if cells.any()]:
            is_counted |= (is_found := np.any([*found.values()], axis=0))
            lines = [table.lines[row] for row in np.flatnonzero(is_found)]
            sentences.append(
                f"Left out {len(lines):,} row{'s' * (len(lines) > 1)} with {what} value in "
                f"{listed(names)}: {_lines(lines)}."
            )
    return sentences


def _has_groups(column: Column) -> bool:
    cells = column.cells()
    return 1 < len({*cells}) <= min(MOST_GROUPS, len(cells) - 1)


def _names_rows(column: Column) -> bool:
    cells = column.cells()
    return 2 * len({*cells}) > len(cells)
