"""Calls that run when pasted, and values that fit on a screen."""

import hashlib
import io
import re
import textwrap
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from graders.authoring import Case, Mismatch, Problem
from graders.authoring.numerics import tolerances
from graders.authoring.numerics.measures import Array, correct_digits, norm
from graders.authoring.problem import Seeded
from graders.common.saving import STATE_FOLDER
from graders.reports.record import ShortCall
from graders.runners.protocol import Stream, is_strided

TEXT = re.compile(r"""(['"]).*?\1""")
WIDTH = 67
MAX_CALL_LINES = 5
MAX_ENTRIES = 40
MAX_ROWS = 3
MIN_DIGITS = 3
INPUTS_FOLDER = f"{STATE_FOLDER}/inputs"


def size_of(case: Case) -> tuple[int, int, int]:
    """Return a key that prefers fewer numbers, then fewer characters, then lower digits."""
    text = _call(case, _literal) if count_entries(case) <= MAX_ENTRIES else ""
    return count_entries(case), len(text), sum(int(digit) for digit in re.findall(r"\d", text))


def count_entries(case: Case) -> int:
    return sum(map(_entries, case.given.arguments.values()))


def name_of_code(given: Problem) -> str:
    """Return the function that a problem calls or, for a script, the class that it uses."""
    return next(iter(given.script.classes.values())) if given.script else given.function


def seeded_normal(shape: tuple[int, ...]) -> Array:
    return np.random.default_rng(0).normal(size=shape)


def call_text(case: Case) -> tuple[str, ShortCall | None]:
    """Return a call that runs anywhere and, if that is long, one that loads its arguments."""
    script, names = case.given.script, case.given.arguments
    if case.code and script:
        return (
            f"{', '.join(names)} = {case.code}\n{script.as_lines({name: name for name in names})}",
            None,
        )
    if case.code:
        return _wrap(f"{case.given.function}({case.code})"), None
    text = _pasteable(case, _expression)
    if _wrap(_call(case, _expression)).count("\n") < MAX_CALL_LINES:
        return text, None
    files: dict[str, bytes] = {}

    def saved(array: Array) -> str:
        np.save(file := io.BytesIO(), array)
        name = f"{INPUTS_FOLDER}/{hashlib.sha256(file.getvalue()).hexdigest()[:8]}.npy"
        files[name] = file.getvalue()
        return f'np.load("{name}")'

    return text, ShortCall(_pasteable(case, saved), files)


def outline(case: Case) -> str:
    """Return a call with only the shapes of its arrays."""
    return _pasteable(case, lambda array: f"<array of shape {array.shape}>")


def _expression(array: Array) -> str:
    if array.size > 1 and np.array_equal(array, seeded_normal(array.shape)):
        return f"np.random.default_rng(0).normal(size={array.shape})"
    return _literal(array)


def _entries(argument: Any) -> int:
    if isinstance(argument, list | tuple):
        return sum(map(_entries, argument))
    return argument.size if isinstance(argument, np.ndarray) else 0


def _call(case: Case, spell: Callable[[Array], str]) -> str:
    words, by_name = [], False
    for name, value in case.given.arguments.items():
        by_name |= not isinstance(value, np.ndarray | list | tuple)  # a bare number is hard to read
        by_name |= name in case.given.keywords
        words.append(f"{name}=" * by_name + _argument(value, spell))
    return f"{case.given.function}({', '.join(words)})"


def _pasteable(case: Case, spell: Callable[[Array], str]) -> str:
    """Return the call of a function, or the lines of a script."""
    if (script := case.given.script) is None:
        return _wrap(_call(case, spell))
    arguments = case.given.arguments.items()
    return script.as_lines(
        {
            name: _wrap(f"{name}={_argument(value, spell)}").partition("=")[2]
            for name, value in arguments
        }
    )


def _argument(value: Any, spell: Callable[[Array], str]) -> str:
    if isinstance(value, np.ndarray):
        return (
            f"np.repeat({spell(value)}, 2, axis=1)[:, ::2]" if is_strided(value) else spell(value)
        )
    if isinstance(value, Stream):
        return f"iter([{', '.join(map(spell, value))}])"
    if isinstance(value, list | tuple):
        items = [spell(item) if isinstance(item, np.ndarray) else repr(item) for item in value]
        return f"[{', '.join(items)}]" if isinstance(value, list) else f"({', '.join(items)},)"
    return f"np.random.default_rng({value.seed})" if isinstance(value, Seeded) else repr(value)


def _literal(array: Array) -> str:
    if array.dtype.kind == "U":
        return f"np.array({array.tolist()})"
    numbers = str(array.astype(str).tolist()).replace("'", "")
    numbers = re.sub(r"\.0\b", ".", numbers)
    numbers = re.sub(r"\b(nan|inf)\b", r"np.\1", numbers)
    is_usual = array.dtype.name in ("float64", "int64", "bool", "complex128")
    dtype = "" if is_usual else f", np.{array.dtype.name}"
    order = ', order="F"' if np.isfortran(array) else ""
    return f"np.array({numbers}{dtype}{order})"


def _wrap(call: str) -> str:
    """Break between rows where possible, and only inside the call's parentheses."""
    call = TEXT.sub(lambda found: found[0].replace(" ", "\0"), call)
    rows_whole = re.sub(r"(?<=[\d.]), (?=[-\d])", ",\0", call)
    if max(map(len, rows_whole.split())) > WIDTH - 4:
        rows_whole = call
    lines = textwrap.wrap(
        rows_whole, WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines).replace("\0", " ")


def comparison(mismatch: Mismatch) -> list[list[str]]:
    """Return rows of label and text: what is wrong, then yours beside expected."""
    yours, expected = mismatch.yours, mismatch.expected
    if yours is None or expected is None:
        return [["problem", textwrap.fill(str(mismatch), WIDTH)]]
    where = ""
    if (
        isinstance(yours, np.ndarray)
        and isinstance(expected, np.ndarray)
        and yours.shape == expected.shape
    ):
        if mismatch.as_digits and correct_digits(yours, expected).max() < MIN_DIGITS:
            mismatch = replace(mismatch, complaint="is not right")  # no rounding does that
        elif mismatch.as_digits:
            return [["problem", f"{mismatch}; as singular values:"], *_digits(yours, expected)]
        window = _window(yours, expected)
        if yours[window].size < yours.size:
            index = ", ".join(f"{part.start}:{part.stop}" for part in window)
            where = f"; only the slice [{index}] is shown"
        yours, expected = yours[window], expected[window]
        digits = _digits_needed(yours, expected)
        yours, expected = _zero_rounding_noise(yours, expected)
        result = mismatch.call.given.expected.get(mismatch.subject)
        if result is not None and result.dtype.kind == "i" and _are_whole(yours, expected):
            yours, expected = yours.astype(int), expected.astype(int)
    else:
        digits = 4
    return [
        ["problem", textwrap.fill(f"{mismatch}{where}", WIDTH)],
        ["yours", _value(yours, digits)],
        ["expected", _value(expected, digits)],
    ]


def _are_whole(*arrays: Array) -> bool:
    return all(
        np.isrealobj(array) and (abs(array) < 1e9).all() and not (array % 1).any()
        for array in arrays
    )


def _digits(yours: Array, truth: Array) -> list[list[str]]:
    digits = correct_digits(yours, truth)
    # The first value for contrast, then those around the first that is badly hit.
    start = max(1, min(int(np.argmax(digits < 6)) - 1, len(truth) - 5))
    shown = [0, *range(start, min(start + 5, len(truth)))]
    rows = {
        "true": [f"{truth[i]:.4g}" for i in shown],
        "yours": [f"{yours[i]:.4g}" for i in shown],
        "digits": [f"{int(digits[i])} correct" for i in shown],
    }
    return [
        [label, "".join(f"{cell:<11}" for cell in cells).rstrip()] for label, cells in rows.items()
    ]


def _window(yours: Array, expected: Array) -> tuple[slice, ...]:
    """Return the part of the arrays that fits, around their worst difference."""
    if not yours.size:
        return ()
    difference = np.nan_to_num(np.abs(yours - expected), nan=np.inf)
    worst = np.unravel_index(difference.argmax(), yours.shape)
    columns = max(2, min(6, WIDTH // (_digits_needed(yours, expected) + 9)))
    spans = [*[1] * yours.ndim, MAX_ROWS, columns][-yours.ndim :] if yours.ndim else []
    starts = [
        max(0, min(int(at), size - span))
        for at, size, span in zip(worst, yours.shape, spans, strict=True)
    ]
    return tuple(
        slice(start, min(start + span, size))
        for start, span, size in zip(starts, spans, yours.shape, strict=True)
    )


def _zero_rounding_noise(yours: Array, expected: Array) -> tuple[Array, Array]:
    """Show 0 for what is mere rounding, next to the difference and to the expected values."""
    difference = np.nan_to_num(np.abs(yours - expected)).max(initial=0)
    # A huge answer does not make the true value noise, so it counts for no more than 1.
    size = max(norm(expected.real), min(1, norm(np.nan_to_num(yours.real))))
    noise = tolerances.relative(0) * min(difference, size)
    return np.where(abs(yours) < noise, 0, yours), np.where(abs(expected) < noise, 0, expected)


def _digits_needed(yours: Array, expected: Array) -> int:
    """Return enough significant digits for the worst difference to be seen."""
    difference = np.abs(yours - expected).ravel()
    if not difference.size or not 0 < difference.max() < np.inf:
        return 4
    size = max(abs(yours.flat[difference.argmax()]), abs(expected.flat[difference.argmax()]))
    return int(np.clip(np.ceil(np.log10(size / difference.max())) + 2, 4, 17))


def on_one_line(value: Array) -> str:
    """Return a small array as text, with rounding noise shown as 0."""
    cleaned = np.where(abs(value) < tolerances.relative(0) * norm(value), 0, value)
    return " ".join(_value(cleaned, 4).split())


def _value(value: Array | str, digits: int) -> str:
    if isinstance(value, str):
        return textwrap.fill(value, WIDTH)

    def number(x: Any) -> str:
        if value.dtype.kind == "i":
            return str(x)
        text = f"{x + 0:.{digits}g}"
        return f"{text}." if text.lstrip("-").isdigit() and value.ndim else text

    text = np.array2string(
        value, WIDTH, separator=", ", formatter={"all": number}, threshold=24, edgeitems=2
    )
    flat = re.sub(r"\s+", " ", text)
    return flat if len(flat) <= WIDTH else "\n".join(text.splitlines()[: MAX_ROWS + 2])
