"""Compares each variable of the code before and after a repair."""

import ast
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from graders.authoring import Case, Problem, Role
from graders.authoring.numerics.measures import Array
from graders.common.light_dataclass import dataclass
from graders.course.catalog import Exercise
from graders.course.stubs import docstring_of
from graders.grading.feedback.locating.code import Change, Code
from graders.grading.feedback.locating.differences import PIECES, is_same
from graders.grading.feedback.locating.search import Search, Traced
from graders.grading.feedback.locating.sizes import Sizes, sizes_of
from graders.grading.feedback.locating.tracing import Variable
from graders.grading.feedback.locating.truth import Form
from graders.grading.verdict.run import ExerciseRun
from graders.runners.answers import Seen
from graders.runners.worker.values import fingerprint

_docstring_of = lru_cache(maxsize=64)(docstring_of)  # it parses the whole stub


class Pair(NamedTuple):
    """A variable as it is before a repair, with what the repair makes of it."""

    variable: Variable
    form: Form | None
    """The true step that it is after the repair."""
    values: tuple[Array, Array] | None
    """Its value before and after the repair, if the two differ."""


@dataclass
class Comparison:
    search: Search
    run: ExerciseRun
    before: Code
    after: Code
    case: Case

    @cached_property
    def old(self) -> Traced:
        return self.search.trace(self.before, self.case)

    @cached_property
    def new(self) -> Traced:
        return self.search.trace(self.after, self.case)

    @cached_property
    def generic_case(self) -> Case:
        """Return an input on which no two steps are equal by chance."""
        alike = (
            call.case for call in self.run.ordinary if type(call.given) is type(self.case.given)
        )
        return self.case if self.case.role is Role.PROBE else next(alike, self.case)

    @cached_property
    def second_case(self) -> Case:
        """Return a generic input of other sizes, on which a match by chance does not recur."""
        first = self.generic_case
        alike = [call.case for call in self.run.ordinary if type(call.given) is type(first.given)]
        sizes = sizes_in(self.run, first).items()
        others = (case for case in alike if case is not first)
        return min(
            others, key=lambda case: len(sizes_in(self.run, case).items() & sizes), default=first
        )

    @cached_property
    def is_about_rare_input(self) -> bool:
        """Return whether the code is right on a generic input even before the repair."""
        generic = self.generic_case
        return self.case is not generic and self.run.is_right(
            self.search.trace(self.before, generic).call
        )

    @cached_property
    def sizes(self) -> Sizes:
        return sizes_in(self.run, self.case)

    def recognise(self, value: Array) -> Form | None:
        """Return the step that a value is, if the input is one on which that can be told."""
        is_generic = self.case is self.generic_case
        return self.search.truth(self.case).recognise(value) if is_generic else None

    def held_by(self, pair: Pair) -> Form | None:
        """Return the step that a variable is before the repair, unless that is so by chance."""
        found = self.recognise(pair.values[0]) if pair.values else None
        if found is None or found.layout in PIECES or (found.value % 1).any():
            return found
        seen = seen_in(self.search.trace(self.before, self.second_case), pair.variable)
        again = (self._forms(turn, self.second_case) for turn in (seen.turns if seen else ()))
        keys = [{form.key for form in forms} for forms in again]
        return found if not keys or any(found.key in each for each in keys) else None

    @cached_property
    def pairs(self) -> list[Pair]:
        """Return the variables that had a value before the repair, in order of time."""
        variables, answer = self.old.trace.in_order(), self.old.call.answer
        pairs = [self._pair(each, minds_signs=self._may_flip_signs(each)) for each in variables]
        is_about_values = not (answer.crash or answer.changed or self.case.role is Role.MEMORY)
        is_complex = any(seen.holds == "c" for seen in self.old.trace.seen.values())
        # Signs that disagree show on generic input. Elsewhere they are only the solver's choice.
        may_be_signs = self.case is self.generic_case and not is_complex
        if not (is_about_values and may_be_signs) or any(pair.values for pair in pairs):
            return pairs
        return [
            self._pair(variable, minds_signs=True) for variable in variables
        ]  # only they differ

    @property
    def differs_only_in_signs(self) -> bool:
        pairs = [pair for pair in self.pairs if pair.values]
        return bool(pairs) and all(
            pair.values and is_same(*pair.values, pair.form) for pair in pairs
        )

    def form_of(self, variable: Variable) -> Form | None:
        """Return the true step that a variable holds after the repair."""
        form = self._form_on(self.generic_case, variable)
        if form and self._only_cuts_another_step(variable, form):
            return None  # the true value works there, but it is not what the line is for
        if form and form.value.size == 1 and not form.value.item() % 1:  # counts agree by chance
            again = self._form_on(self.second_case, variable)
            return form if again and again.step.name == form.step.name else None
        return form

    def on_other_inputs(
        self, variable: Variable, shown: Case
    ) -> Iterator[tuple[Array, Array, Sizes]]:
        """Yield a variable's values before and after the repair, where they differ elsewhere."""
        cases = [shown] if self.is_about_rare_input else dict.fromkeys([shown, self.second_case])
        form = self.form_of(variable)
        for case in (case for case in cases if case is not self.case):
            old, new = (
                seen_in(self.search.trace(code, case), variable, may_move=code is self.after)
                for code in (self.before, self.after)
            )
            turns = _turns(old, new) if old else ()
            for values in [each for each in turns if not is_same(*each, form)][-1:]:
                yield *values, sizes_in(self.run, case)

    def in_place_of_numbers(self, pair: Pair) -> str:
        """Return what a variable is, if only the repair makes real numbers of it."""
        seen, new = self.old.trace.seen[pair.variable.node], seen_in(self.new, pair.variable)
        if seen.holds == "c" and new and new.holds == "f":
            return "complex"
        words = {"tuple": "a tuple", "none": "None", "function": "a function that is not called"}
        return words.get(seen.sort, "") if pair.form and not seen.turns else ""

    def ends_alike(self, variable: Variable) -> bool:
        """Return whether the repair leaves a variable's last value as it is."""
        turns = [*_turns(self.old.trace.seen[variable.node], seen_in(self.new, variable))]
        return bool(turns) and is_same(*turns[-1], None)

    def change_of(self, variable: Variable) -> Change | None:
        file = variable.statement.key[0]
        return next(
            (each for each in self.after.changes if each.touches(file, variable.line)), None
        )

    def _only_cuts_another_step(self, variable: Variable, form: Form) -> bool:
        """Return whether a true value replaces an unknown slice of another step: `Q = Q[:, :k]`."""
        value, change = variable.value, self.change_of(variable)
        if not (change and change.is_step and isinstance(value, ast.Subscript)):
            return False
        seen = (self.old.trace.seen.get(node) for node in (value.value, variable.node))
        whole, part = (
            self.recognise(each.turns[-1]) if each and each.turns else None for each in seen
        )
        if whole is None or part or whole.step.name == form.step.name:
            return False
        are_bases = whole.step.sign_free and form.step.sign_free and not whole.step.keep
        return are_bases or ast.unparse(value.value) == variable.name

    def _may_flip_signs(self, variable: Variable) -> bool:
        """Return whether an edited line changes a value in place, and so sets its signs."""
        change = self.change_of(variable)
        return bool(change and not change.is_step and isinstance(variable.line, ast.AugAssign))

    def _form_on(self, case: Case, variable: Variable) -> Form | None:
        seen = seen_in(self.search.trace(self.after, case), variable)
        form = self.search.truth(case).recognise(seen.turns[-1]) if seen and seen.turns else None
        return form if form and form.is_true else None

    def _pair(self, variable: Variable, *, minds_signs: bool) -> Pair:
        if self.is_about_rare_input and self._differs_harmlessly(variable):
            return Pair(variable, None, None)
        old, new = self.old.trace.seen[variable.node], seen_in(self.new, variable)
        form, turns = self.form_of(variable), [*_turns(old, new)]
        if form and form.layout in PIECES and self._only_ends_elsewhere(variable):
            return Pair(variable, form, None)
        # The last turn of a loop is the clearest if it is known, and else the first that differs.
        is_last_known = bool(turns and self.recognise(turns[-1][0]))
        for yours, true in turns[-1:] * is_last_known + turns:
            is_last = true is turns[-1][1]
            step = form if is_last else self._step_of_turn(true, turns[-1][1])
            is_equal = is_same(yours, true, None if minds_signs else step)
            # A true value that is put in is the final one in every turn, so only the last counts.
            if not is_equal and (
                is_last or (step and step.is_true and not is_same(true, turns[-1][1], None))
            ):
                return Pair(variable, step, (yours, true))
        return Pair(variable, form, None)

    def _forms(self, value: Array, case: Case) -> list[Form]:
        """Return every form that a value is. One value can be several steps."""
        found = fingerprint(value)
        alike = (each for each in self.search.truth(case).forms if each.value.size == value.size)
        return [
            each for each in alike if each.value.squeeze().shape == found[0] and each.matches(found)
        ]

    def _step_of_turn(self, early: Array, last: Array) -> Form | None:
        """Return the step of an early turn, if the last turn is that step as well.

        Any other is so by chance, as a running mean starts as the first row.
        """
        step, final = self.recognise(early), self.recognise(last)
        if step is None or final is None:
            return None
        keys = {form.key for form in self._forms(last, self.case)}
        shared = (form for form in self._forms(early, self.case) if form.key in keys)
        return next(shared, step if step.step.name == final.step.name else None)

    def _only_ends_elsewhere(self, variable: Variable) -> bool:
        """Return whether a loop gives a variable the same values, but stops in another turn."""
        old, new = self.old.trace.seen[variable.node], seen_in(self.new, variable)
        if not (new and old.turns) or any(map(self.change_of, self.old.trace.variables)):
            return False
        shared = [*zip(old.turns, new.turns, strict=False)]
        shared = shared[:-1] if len(old.turns) == len(new.turns) else shared
        return bool(shared) and all(is_same(*each, None) for each in shared)

    def _differs_harmlessly(self, variable: Variable) -> bool:
        """Return whether a variable also differs on an input that is answered rightly."""
        old, new = (
            self.search.trace(code, self.generic_case) for code in (self.before, self.after)
        )
        seen, form = seen_in(old, variable), self.form_of(variable)
        turns = _turns(seen, seen_in(new, variable)) if seen else ()
        return not all(is_same(*pair, form) for pair in turns)


def seen_in(traced: Traced, variable: Variable, *, may_move: bool = True) -> Seen | None:
    """Return the values that a variable has in another version of the code."""
    ran = traced.trace.in_order()
    same = [other for other in ran if other.key == variable.key]
    if not same and variable.name and may_move:  # an edit may have moved its line
        same = [
            other
            for other in ran
            if (other.function, other.name) == (variable.function, variable.name)
        ]
        same = same if len(same) == 1 else []
    return traced.trace.seen[same[-1].node] if same else None


def sizes_in(run: ExerciseRun, case: Case) -> Sizes:
    return _sizes_of(run.exercise, case.given)


@lru_cache(maxsize=64)
def _sizes_of(exercise: Exercise, given: Problem) -> Sizes:
    return sizes_of(given, _docstring_of(exercise, given.function))


def _turns(old: Seen, new: Seen | None) -> Iterator[tuple[Array, Array]]:
    """Yield the two values of each early turn of a loop, and then those of the last."""
    if new and old.turns and new.turns:
        yield from zip(old.turns[:-1], new.turns[:-1], strict=False)
        yield old.turns[-1], new.turns[-1]
