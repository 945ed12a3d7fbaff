"""Notebook cells as plain Python, with every line left in its place."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import field
from pathlib import PurePosixPath

from graders.common.light_dataclass import dataclass
from graders.grading.submission.source import (
    BROKEN,
    MAX_PARSED_BYTES,
    SKIPPED_SET_UP,
    Source,
    as_code,
)

MAX_NOTES = 50
# These cell magics wrap ordinary Python; the others hold shell, HTML and the like.
PYTHON_CELL = re.compile(r"\s*%%(time|timeit|capture|prun)\b")
WRITEFILE = re.compile(r"""\s*%%(?:write)?file +(-a +|--append +)?["']?(.*\.py)["']? *(?:\n|$)""")
INDENTED = re.compile(r"\n*+([ \t]+)")
PROMPT = re.compile(r"^(>>>|\.\.\.|In \[\d+\]:| +\.\.\.+:)( |$)", re.MULTILINE)
TARGET = r"(?:\w[\w., ]*+(?:\[[^]\n]*+\] *+)?= *+)?"
ESCAPE = re.compile(rf"[ \t]*+(?:{TARGET}(?:%[% ]?[a-zA-Z]|!(?!=))|\?|[\w.*]++\?\??[ \t]*+$)", re.M)
TIMED = re.compile(rf"([ \t]*+{TARGET})%time[ \t]+")
RUN = re.compile(r"""%run +(?:-i +)?["']?(?:\S*/)?([A-Za-z_]\w*)(?:\.py|\.ipynb)?["']?$""")
PYLAB = re.compile(r"%pylab\b")
PYLAB_IMPORTS = (
    "import numpy; import numpy as np; "
    "from numpy.linalg import *; from numpy.random import *; from numpy import *"
)
SET_UP = re.compile(r"[%!]pip3? +(-\S+ +)*install\b|%matplotlib\b")
FUTURE = re.compile(r"from +__future__ +import\b[^;]*$")
CONTINUED_LINE = re.compile(r"(?:\\\n|[^\n])*+\n?")
STRING = "|".join(
    rf"{q * 3}(?:\\.|(?!{q * 3}).)*+(?:{q * 3})?|{q}(?:\\.|[^{q}\n])*+{q}?" for q in "'\""
)
STATEMENT_START = re.compile(r"(?![\s)\]}#]|(else|elif|except|finally)\b)")
RETURN = re.compile(r"^[ \t]*return\b|: *return\b", re.MULTILINE)
DEFINITION = ("def ", "async def ", "class ", "@")
TOKEN = re.compile(rf"{STRING}|#[^\n]*|\\\n|[][(){{}}\n]", re.DOTALL)


@dataclass
class Cells:
    """The cells of one notebook or export, as they are read."""

    path: PurePosixPath
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)
    """By name, the files that %%writefile makes."""

    def add(self, text: str, place: str, first_line: int = 1) -> None:
        """Add a cell, with each statement that is not valid Python commented out."""
        if found := WRITEFILE.match(text):
            before = self.written.get(found[2], "") + "\n" if found[1] else ""
            self.written[found[2]] = before + text[found.end() :]
            self.lines += [f"# {line}" for line in text.split("\n")]
            return
        python, skipped = as_python(text)
        python = _without_stray_indent(python)
        # The notebooks that we write install the grader, which is no news to anyone.
        if "graders" in text:
            skipped = [line for line in skipped if not SET_UP.match(line)]
        if skipped:
            start = SKIPPED_SET_UP if all(map(SET_UP.match, skipped)) else "Skipped"
            self.notes.append(f"{start} in {self.path}, {place}: {'; '.join(skipped)[:200]}")
        lines, typed = python.split("\n"), text.split("\n")
        for above, statement in _broken_statements(python):
            count = statement.rstrip("\n").count("\n") + 1
            is_all = statement.strip() == python.strip()
            what = "it" if is_all else f"`{statement.strip().splitlines()[0][:60]}`"
            error = syntax_error(statement, first_line + above)
            self.notes.append(
                f"Skipped {'' if is_all else 'part of '}{self.path}, {place}: "
                f"{what} is not valid Python ({error})."
            )
            lines[above : above + count] = [BROKEN + line for line in typed[above:][:count]]
        self.lines += lines

    @property
    def code(self) -> bytes:
        return as_code("\n".join(self.lines))

    @property
    def first_notes(self) -> tuple[str, ...]:
        set_up_last = sorted(self.notes, key=lambda note: note.startswith(SKIPPED_SET_UP))
        return tuple(set_up_last[:MAX_NOTES])

    @property
    def files(self) -> list[Source]:
        return [
            Source(self.path.parent / _inside(name), as_code(text))
            for name, text in self.written.items()
        ]


def as_python(text: str) -> tuple[str, list[str]]:
    """Return the cell as Python, and the IPython lines that were taken out of it."""
    if text.lstrip().startswith("%%") and not PYTHON_CELL.match(text):
        return "\n" * text.count("\n"), [text.lstrip().partition("\n")[0]]
    if INDENTED.match(text):
        text = textwrap.dedent(text)
    if PROMPT.match(text.lstrip("\n")):
        text = PROMPT.sub("", text)
    python, skipped = [], []
    for line in logical_lines(text):
        if timed := TIMED.match(line):
            line = timed[1] + line[timed.end() :]
        indent, ends = line[: len(line) - len(line.lstrip(" \t"))], "\n" * line.count("\n")
        if run := RUN.match(line.rstrip()):
            line = f"from {run[1]} import *{ends}"
        elif PYLAB.match(line):
            line = PYLAB_IMPORTS + ends
        elif PYTHON_CELL.match(line):
            line = ends
        elif FUTURE.match(line):  # it may only open a file, and the worker does without it
            line = f"pass{ends}"
        elif ESCAPE.match(line):
            skipped.append(" ".join(line.replace("\\\n", " ").split()))
            line = f"{indent}pass{ends}"
        python.append(line)
    return "".join(python), skipped


def _without_stray_indent(python: str) -> str:
    """Take the first line's indent off each line that has it, as IPython 7 and 8 do."""
    if (indent := INDENTED.match(python)) and syntax_error(python):
        shifted = "\n".join(line.removeprefix(indent[1]) for line in python.split("\n"))
        if not syntax_error(shifted):
            return shifted
    return python


def _broken_statements(python: str) -> Iterator[tuple[int, str]]:
    """Yield each top-level statement that is not valid, after the number of lines before it."""
    start = 0
    for _ in range(MAX_NOTES):
        if not syntax_error(python[start:]):
            return
        first, unfinished = start, None
        while start < len(python) and (valid := _valid_statement(python[start:])):
            if valid.startswith(DEFINITION):
                unfinished = None if RETURN.search(valid) else start
            start += len(valid)
        statement = _first_statement(python[start:], brackets=False)
        if not statement:  # they are valid one by one, but not together
            start = first
            break
        end = start + len(statement)
        # A function that has lost its end to an unindented line is not graded in part.
        if (
            unfinished is not None
            and RETURN.search(statement)
            and not statement.startswith(DEFINITION)
        ):
            start = unfinished
        yield python.count("\n", 0, start), python[start:end]
        start = end
    if syntax_error(python[start:]):
        yield python.count("\n", 0, start), python[start:]


def _valid_statement(text: str) -> str | None:
    """Return the statement that the text starts with, if it is valid.

    Its first line may be whole without the lines below, if those are indented by mistake.
    """
    candidates = (_first_statement(text, brackets=True), next(logical_lines(text)))
    return next((candidate for candidate in candidates if not syntax_error(candidate)), None)


def _first_statement(text: str, *, brackets: bool) -> str:
    """Return the first line with its block. Without `brackets`, an open one does not extend it."""
    lines: list[str] = []
    for line in logical_lines(text, brackets=brackets):
        if lines and STATEMENT_START.match(line) and not lines[-1].startswith("@"):
            break
        lines.append(line)
    return "".join(lines)


def logical_lines(text: str, *, brackets: bool = True) -> Iterator[str]:
    """Yield each line with its continuations, which may begin with % or != and yet be Python."""
    start = 0
    while start < len(text):
        is_escape = ESCAPE.match(text, start) and not TIMED.match(text, start)
        escape = CONTINUED_LINE.match(text, start) if is_escape else None
        end = escape.end() if escape else _end_of_statement(text, start, brackets)
        yield text[start:end]
        start = end


def _end_of_statement(text: str, start: int, brackets: bool) -> int:
    depth = 0
    for token in TOKEN.finditer(text, start):
        if token[0] == "\n" and (depth <= 0 or not brackets):
            return token.end()
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
    return len(text)


def syntax_error(text: str, first_line: int = 1) -> str | None:
    """Return the text's syntax error in words, if it has one.

    It is compiled, because parsing alone would let a stray `return` through.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            checked = text if len(text) <= MAX_PARSED_BYTES else ""
            compile(checked, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        return f"line {(error.lineno or 1) + first_line - 1}: {error.msg}"
    except (ValueError, RecursionError, MemoryError) as error:
        return type(error).__name__
    return None


def _inside(name: str) -> PurePosixPath:
    """Return a written file's path for importing, which for /content/utils.py is its name alone."""
    path = PurePosixPath(name[-255:].replace("\\", "/"))
    return path if all(map(str.isidentifier, path.parent.parts)) else PurePosixPath(path.name)
