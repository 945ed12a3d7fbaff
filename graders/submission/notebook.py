"""A Jupyter notebook, read as one Python file."""

import json
import re
import textwrap
import warnings
from pathlib import PurePosixPath

from graders.errors import KataError
from graders.submission.source import BROKEN, Source
from graders.submission.tree import MB, SIZE_LIMITS

MAX_NOTES = 50
# These cell magics wrap ordinary Python; the others hold shell, HTML and the like.
PYTHON_CELL = re.compile(r"%%(time|timeit|capture|prun|writefile|file)\b")
PROMPT = re.compile(r"^(>>>|\.\.\.)( |$)", re.MULTILINE)
TIMED = re.compile(r"^(\s*)%time\s+")
ESCAPE = re.compile(r"^(\s*+)(%[%a-zA-Z]|![^=]|\?|[\w, ]+=\s*[%!]|[\w.]+\?{1,2}\s*$).*")


class DamagedNotebookError(KataError):
    pass


def read_notebook(path: PurePosixPath, content: bytes) -> Source:
    lines: list[str] = []
    cells, notes = [], []
    for number, text in _code_cells(path, content):
        python, escapes = _as_python(text)
        if escapes:
            notes.append(f"Skipped in {path}, cell {number}: {'; '.join(escapes)[:200]}")
        if error := _syntax_error(python):
            notes.append(f"Skipped {path}, cell {number}: it is not valid Python ({error}).")
            python = re.sub("(?m)^", BROKEN, text)
        cells.append((len(lines) + 1, number))
        lines += python.split("\n")
    code = "\n".join(lines).encode(errors="replace")
    return Source(path, code, tuple(cells), tuple(notes[:MAX_NOTES]))


def _code_cells(path: PurePosixPath, content: bytes) -> list[tuple[int, str]]:
    try:
        cells = [
            (number, re.sub(r"\r\n?", "\n", "".join(cell["source"])))
            for number, cell in enumerate(json.loads(content)["cells"], start=1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise DamagedNotebookError(
            f"'{path}' is damaged, or not a Jupyter notebook of format 4."
        ) from None
    if sum(len(text) for _, text in cells) > (limit := SIZE_LIMITS[".py"]):
        raise KataError(f"'{path}' holds more than the limit of {limit // MB} MB of code.")
    return cells


def _as_python(text: str) -> tuple[str, list[str]]:
    """The cell as Python with its lines in place, and the IPython lines taken out of it."""
    # Valid Python goes first: a continuation line may well begin with % or !=.
    if not _syntax_error(text):
        return text, []
    if text.lstrip().startswith("%%") and not PYTHON_CELL.match(text.lstrip()):
        return "", [text.lstrip().partition("\n")[0]]
    lines, escapes = [], []
    for line in PROMPT.sub("", textwrap.dedent(text)).split("\n"):
        line = TIMED.sub(r"\1", line)
        if escape := ESCAPE.match(line):
            escapes.append(line.strip())
        lines.append(f"{escape[1]}pass" if escape else line)
    return "\n".join(lines), escapes


def _syntax_error(text: str) -> str | None:
    """Parsing alone would let a stray `return` or `await` through, to spoil the whole file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "cell", "exec")
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, MemoryError) as error:
        return type(error).__name__
    return None
