"""Runs only those edits whose line gives a new value that may be right.

One trial previews the edited values of many lines, which costs far less than a call for each.
"""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from graders.authoring import Call
from graders.grading.feedback.locating.code import Code, Edit, Statement
from graders.grading.feedback.locating.search import Search
from graders.grading.feedback.locating.tracing import Trace
from graders.runners.answers import Preview
from graders.runners.worker.previews import RAISES
from graders.runners.worker.trials import PREVIEW, Patch

FIRST_BATCH, LARGEST_BATCH = 24, 96
MAY_NOT_END = re.compile(r"\b(for|lambda)\b")


class _Place(NamedTuple):
    """An expression that gives a variable its value, or that steers a branch or a loop."""

    statement: Statement
    start: int
    end: int
    is_whole: bool
    """Whether its first value is all that its line ever takes from it."""

    def holds(self, edit: Edit) -> bool:
        return edit.statement is self.statement and self.start <= edit.start <= edit.end <= self.end

    def text(self, edit: Edit | None = None) -> str:
        old = self.statement.text
        if edit is None:
            return f"({old[self.start : self.end]})"
        return f"({old[self.start : edit.start]}{edit.text}{old[edit.end : self.end]})"


def _places(trace: Trace) -> Iterator[_Place]:
    variables = {each.value: each for each in trace.variables if each.function}
    for value, each in variables.items():
        if not isinstance(value, ast.Starred):
            is_whole = each.is_set_whole and value not in each.statement.repeated
            yield _Place(each.statement, *each.statement.span(value), is_whole)
    for statement in dict.fromkeys(each.statement for each in variables.values()):
        for node in statement.nodes:
            match node:
                case ast.If(part) | ast.While(part) | ast.For(iter=part) if part in trace.seen:
                    yield _Place(statement, *statement.span(part), part not in statement.repeated)


class Screen:
    """Answers one input with each edit of one version of the code."""

    def __init__(self, search: Search, code: Code, call: Call[Any]):
        self._search, self._code, self._call, self._case = search, code, call, call.case
        self._places = [*_places(search.trace(code, call.case).trace)]
        self._patches = self._with_previews()
        self._calls: dict[object, Call[Any]] = {}
        """The answers so far, by the edit or by the place and the value that it gives."""
        self._least_steps: dict[int, int] = {}
        """By place, how many true steps its value holds, and an edit must not spoil."""
        self._faulty: int | None = None

    def require_a_step(self, step: Edit) -> None:
        """Note a true value that has helped. An edit at its place must give a true step too."""
        self._faulty = self._number_of(step)

    def answers(self, edits: Iterator[Edit]) -> Iterator[tuple[Edit, Call[Any]]]:
        """Yield each edit that may help, with its answer. Those of equal effect share one."""
        size = FIRST_BATCH
        while batch := [*islice(edits, size)]:
            effects = [*self._effects(batch)]
            firsts: dict[object, Edit] = {}
            for edit, effect in effects:
                if effect not in self._calls:
                    firsts.setdefault(effect, edit)
            fresh = self._search.screened(self._code, iter(firsts.values()), self._case)
            for edit, effect in effects:
                if effect not in self._calls:
                    self._calls[effect] = next(fresh)[1]
                yield edit, self._calls[effect]
            size = min(2 * size, LARGEST_BATCH)

    def _effects(self, edits: list[Edit]) -> Iterator[tuple[Edit, object]]:
        """Yield the edits that may help, each with a key that those of equal effect share."""
        asked: dict[Edit, tuple[int, str]] = {}
        for edit in edits:
            if not edit.step and (number := self._number_of(edit)) is not None:
                asked[edit] = number, self._places[number].text(edit)
        new_places = sorted({number for number, _ in asked.values()} - self._least_steps.keys())
        unedited = [(number, self._places[number].text()) for number in new_places]
        wanted = [each for each in (*unedited, *asked.values()) if not MAY_NOT_END.search(each[1])]
        previews = self._search.previews(self._code, self._patches, self._case, wanted)
        for number, text in unedited:
            self._least_steps[number] = 0
            if (preview := previews.get((number, text))) and self._places[number].is_whole:
                self._least_steps[number] = self._count_steps(preview)
                self._calls[number, preview.digest] = self._call
        for edit in edits:
            number, text = asked.get(edit, (-1, ""))
            preview = previews.get((number, text))
            if preview and preview.digest == RAISES:
                continue
            if not (preview and self._places[number].is_whole):
                yield edit, edit
            elif self._may_be_right(number, preview):
                yield edit, (number, preview.digest)

    def _may_be_right(self, number: int, preview: Preview) -> bool:
        least = max(self._least_steps[number], number == self._faulty and any(preview.fingerprints))
        return not least or self._count_steps(preview) >= least

    def _count_steps(self, preview: Preview) -> int:
        forms = map(self._search.truth(self._case).match, preview.fingerprints)
        return sum(bool(form and form.is_true) for form in forms)

    def _number_of(self, edit: Edit) -> int | None:
        return next((at for at, place in enumerate(self._places) if place.holds(edit)), None)

    def _with_previews(self) -> tuple[Patch, ...]:
        """Return the code with a call before each place, at which its edits are previewed."""
        texts = {each: each.text for each in self._code.statements if each.is_edited}
        for number, place in sorted(enumerate(self._places), key=lambda pair: -pair[1].start):
            statement = place.statement
            text, new = texts.get(statement, statement.text), f"{PREVIEW}({number}) or "
            texts[statement] = f"{text[: place.start]}({new}{place.text()}){text[place.end :]}"
        return tuple(Patch(*statement.key, text) for statement, text in texts.items())
