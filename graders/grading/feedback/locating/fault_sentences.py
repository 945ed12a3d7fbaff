"""Says what is wrong at a line that a repair has changed, without giving the repair away."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from graders.authoring import Case
from graders.common.light_dataclass import dataclass
from graders.grading.feedback import display
from graders.grading.feedback.locating.code import Change, Code, Edit, Statement
from graders.grading.feedback.locating.comparing import Comparison, Pair, seen_in
from graders.grading.feedback.locating.crashes import crash_site
from graders.grading.feedback.locating.differences import difference, is_same, name_of, needed
from graders.grading.feedback.locating.step_list import has_neighbours, is_a_size, name_in
from graders.grading.feedback.locating.truth import KEPT, Form
from graders.runners.answers import Seen

DECOMPOSITIONS = {
    "svd": "takes the SVD of",
    "qr": "orthonormalizes",
    **dict.fromkeys(("eig", "eigh", "eigvals", "eigvalsh"), "takes the eigenvalues of"),
}
ABOUT_LOGSPACE = "`logspace` takes the exponents of its two ends, not the ends themselves."
ABOUT_RESHAPE = "A reshape keeps the entries in their order, so it is not a transpose."
CALLERS = "The caller's"
NEEDED_LATER = "the code after it needs"
MAX_HINTED_ENTRIES = 12


@dataclass
class FaultSentences:
    """The words for one change. The comparison is of the repaired code without it, and with it."""

    comparison: Comparison
    change: Change
    shown: Case
    """The input that the report shows, if it is one of this function's."""

    def what_is_wrong(self) -> str:
        """Return sentences whose first says what is wrong with a value, or else nothing."""
        crash = self._crash(origins=False)
        of_call = [*self._of_call()]
        sources = of_call, self._of_operand(), self._of_values()
        first = next((sentence for source in sources for sentence in source), crash)
        is_result = crash and first != crash and self._crashes_as_written()
        is_shown = bool(crash) and self._crashes_on_the_shown_input()
        later = f"That is why {_lowered(crash)}" if is_result and is_shown else ""
        is_elsewhere = first == crash and not is_shown and self._crashes_as_written()
        if first and (self.comparison.is_about_rare_input or is_elsewhere):
            first = f"On some inputs, {_lowered(first)}"
        elif first and not (of_call or first.startswith(CALLERS) or self._is_as_written()):
            first = f"Once the other faults are fixed, {_lowered(first)}"
        facts = [fact for fact in self._facts() if "as rows, but" not in first]
        return " ".join(filter(None, [first, *facts, later]))

    def aim(self) -> str:
        """Return what the wrong step is and what its value should be, for a hint."""
        if not (self._pair and (form := self._pair.form)):
            return ""
        name, comparison = self._pair.variable.name, self.comparison
        found = comparison.held_by(self._pair)
        # Code that has the right step in another form does not need the step explained.
        definition = "" if found and found.step.name == form.step.name else form.step.definition
        repaired = comparison.search.trace(comparison.after, self.shown)
        seen = seen_in(repaired, self._pair.variable)
        if not (name and seen and len(seen.turns) == 1) or comparison.is_about_rare_input:
            return definition
        if not comparison.run.is_right(repaired.call):  # then its numbers prove nothing
            return definition
        [value] = seen.turns
        alike = (each for each in self.shown.given.expected.values() if each.size == value.size)
        is_in_report = any(is_same(result.reshape(value.shape), value, form) for result in alike)
        is_unique = not form.step.sign_free or form.part == KEPT
        if is_in_report or not is_unique or value.size > MAX_HINTED_ENTRIES:
            return definition
        numbers = display.on_one_line(value) + ", up to sign" * form.step.sign_free
        said = f"For the call in the report, `{name}` should be {numbers}."
        return f"{definition} {said}".strip()

    @property
    def _makes_a_true_step(self) -> bool:
        """Return whether the change makes a true step of a variable on its own line."""
        return bool(self._pair and self._is_here(self._pair))

    @property
    def is_sure(self) -> bool:
        """Return whether the line is at fault, whatever another true value may hide."""
        recounts_a_loop = bool(self._pair and self._spare_turns(self.comparison.case))
        return self._raises_here or self._makes_a_true_step or recounts_a_loop

    @property
    def _raises_here(self) -> bool:
        crash = self.comparison.old.call.answer.crash
        return bool(crash) and self._crash_place() in {
            (self.change.file, line) for line in self.change.lines
        }

    @property
    def edit_of_a_crash_before_a_move(self) -> Edit | None:
        """Return the edit of a line that raises, if the line above is then moved past it."""
        first, last = self.change.edits[0], self.change.edits[-1]
        has_both = last.kind == "moved" and last.line < first.line and len(first.lines) == 1
        return first if has_both and self._crash_place() == (self.change.file, first.line) else None

    @cached_property
    def _pair(self) -> Pair | None:
        """Return the first variable that the change makes a true step of."""
        pairs = [pair for pair in self.comparison.pairs if pair.values and pair.form]
        return next(filter(self._is_here, pairs), pairs[0] if pairs else None)

    def _is_here(self, pair: Pair) -> bool:
        return self.change.touches(pair.variable.statement.key[0], pair.variable.line)

    @property
    def _line(self) -> str:
        edit = self.change.edits[0]
        return f"line {edit.statement.source.position(edit.line)[1]}"

    def _of_call(self) -> Iterator[str]:
        """Yield a sentence for a fault that lies in no one value."""
        answer, given = self.comparison.old.call.answer, self.comparison.case.given
        edit, function, count = self.change.edits[0], f"`{given.function}`", len(answer.results)
        if edit.kind == "rebound":
            name = min(edit.statement.binds)
            yield f"This line gives the global `{name}` a new value, which {function} then reads."
        if edit.kind == "update" and edit.text.startswith(";"):
            name = edit.text.split()[1]
            yield f"`{name}` holds its first value in every turn, as the loop never updates it."
        if count == 1 and isinstance(answer.results[0], str) and answer.results[0] == "None":
            ran = self.comparison.old.trace.in_order()
            if not any(each.function == given.function and not each.name for each in ran):
                yield f"{function} returned None, because it can end without a `return`."
            count = len(given.results)
        if edit.kind == "return" and edit.text.startswith("\n"):
            yield f"`{self._function_at(edit.line)}` returned None, because it has no `return`."
        if not (answer.crash or given.script) and count != len(given.results):
            wanted = f"{len(given.results)}: {', '.join(given.results)}"
            results = f"{count} result{'s' * (count != 1)}"
            yield f"{function} returns {results}, but it should return {wanted}."
        if spare := self._spare_turns(self.comparison.case):
            too = "too many" if spare > 0 else "too few"
            is_one = abs(spare) == 1 and self._spare_turns(self.comparison.second_case) == spare
            words = f"one turn {too}" if is_one else f"{too} turns"
            yield f"The loop on {self._line} runs {words}."

    def _of_operand(self) -> Iterator[str]:
        """Yield a sentence if the line works on one step where it needs another."""
        comparison, line = self.comparison, self._line.capitalize()
        old, new = self._node_in(comparison.before), self._node_in(comparison.after)
        if len(self.change.edits) > 1 or old is None or new is None or self._line_is_sound:
            return
        found = self._form(comparison.old.trace.seen.get(old))
        wanted = self._form(comparison.new.trace.seen.get(new))
        if not (found and wanted and wanted.is_true and found.step.name != wanted.step.name):
            return
        held, other = (name_of(form, comparison.sizes) for form in (found, needed(wanted, found)))
        match self._parent(old):
            case ast.Call(ast.Attribute(attr=name) | ast.Name(name)) if name in DECOMPOSITIONS:
                yield f"{line} {DECOMPOSITIONS[name]} {held}, but it needs {other}."
            case ast.Call(ast.Name("len")) | ast.Attribute(attr="shape" | "size"):
                return
            case ast.Call() | ast.Attribute() if (
                found.value.squeeze().ndim > wanted.value.squeeze().ndim
            ):
                return  # the mean of a mean is that mean, so the operand is not what is wrong
            case ast.BinOp() | ast.Call() | ast.Attribute() if isinstance(old, ast.Name):
                yield f"{line} uses {held} where it needs {other}."

    def _of_values(self) -> Iterator[str]:
        """Yield a sentence on the first value that the change puts right."""
        comparison, pair = self.comparison, self._pair
        for each in filter(self._is_here, comparison.pairs):
            if (held := comparison.in_place_of_numbers(each)) == "complex":
                yield f"{self._subject(each)} holds complex numbers, but it should hold real ones."
            elif self.change.edits[0].text.endswith("dtype=int)"):
                yield f"{self._subject(each)} holds floats, but it should hold integers."
            elif each.form and held:
                wanted = name_of(needed(each.form, None), comparison.sizes)
                yield f"{self._subject(each)} is {held}, but it should hold {wanted}."
        if pair and pair.values and pair.form and not self._raises_here:
            forms = comparison.held_by(pair), pair.form
            others = comparison.on_other_inputs(pair.variable, self.shown)
            sentence = difference(
                self._subject(pair), *pair.values, forms, comparison.sizes, others
            )
            if forms[0] and forms[0].is_true and self._may_be_put_right_later(pair):
                sentence = re.sub("it (should hold|must have(?= shape))", NEEDED_LATER, sentence)
            yield sentence if self._is_here(pair) else f"{sentence} {self._cause()}".strip()
        old, new = comparison.old.call.answer, comparison.new.call.answer
        for position in sorted(old.changed.keys() - new.changed.keys()):
            name = [*comparison.case.given.arguments][position]
            yield f"{CALLERS} `{name}` is changed in place, because of {self._line}."

    def _may_be_put_right_later(self, pair: Pair) -> bool:
        """Return whether a step that a variable lacks may as well go on a later line."""
        name, ran = pair.variable.name, self.comparison.old.trace.in_order()
        returned = {getattr(each.node, "id", "") for each in ran if not each.name}
        is_final = name in returned or name.startswith("self.")
        return bool(name) and (has_neighbours(pair.variable) or not is_final)

    @property
    def _line_is_sound(self) -> bool:
        """Return whether the line gives true steps already, and the change makes no others."""
        seen = self.comparison.old.trace.seen
        here = [*filter(self._is_here, self.comparison.pairs)]
        if any(is_a_size(pair.variable) for pair in here):
            return True
        forms = [self._form(seen[pair.variable.node]) for pair in here]
        return (
            bool(forms)
            and all(form and form.is_true for form in forms)
            and not self._makes_a_true_step
        )

    def _cause(self) -> str:
        """Return what the change proves of the cause. A sound line may only make up for another."""
        if self.change.is_step:
            return ""
        if self._line_is_sound:
            return f"One way to put it right is a change to {self._line}."
        return f"The cause is on {self._line}."

    def _subject(self, pair: Pair) -> str:
        variable, case = pair.variable, self.comparison.case
        name, first = name_in(variable, case), variable.line.lineno
        if variable.name:
            is_marked = first <= self.change.edits[0].line <= (variable.line.end_lineno or 0)
            line = variable.statement.source.position(first)[1]
            return f"`{name}`" if is_marked else f"`{name}` on line {line}"
        if len(case.given.results) > 1 and "(" not in name:
            return f"The value returned as `{name}`"
        if has_neighbours(variable):
            return f"The value that `{variable.function}` returns in place {variable.position + 1}"
        is_repeated = len(self.comparison.old.trace.seen[variable.node].turns) > 1
        return f"The value that `{variable.function}` returns{' in one call' * is_repeated}"

    def _function_at(self, line: int) -> str:
        nodes = self.change.edits[0].statement.nodes
        functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
        around = [node for node in functions if node.lineno <= line <= (node.end_lineno or 0)]
        return max(around, key=lambda node: node.lineno).name

    def _facts(self) -> Iterator[str]:
        """Yield what the learner may not know of the functions and values at the marked place."""
        edit, node = self.change.edits[0], self._node_in(self.comparison.before)
        new_text = " ".join(each.text for each in self.change.edits)
        is_about_ends = self.change.is_step or "log10" in new_text or "geomspace" in new_text
        line = edit.statement.source.line(edit.line)
        if is_about_ends and "logspace" in line and line.count("log") == 1:
            yield ABOUT_LOGSPACE
        if edit.kind == "flip" and "reshape" in edit.statement.text[edit.start : edit.end]:
            yield ABOUT_RESHAPE
        if edit.kind == "global":
            name = edit.statement.text[slice(*edit.mark)]
            yield f"`{name}` is a global variable, which is set outside the function."
        if edit.kind not in ("rows", "flip"):
            return
        parent = node and self._parent(node)
        whole = parent if isinstance(parent, ast.Subscript) or node is None else node
        for part in ast.walk(whole) if whole else ():
            form = self._form(self.comparison.old.trace.seen.get(part))
            if isinstance(part, ast.Name) and form and form.step.keep and form.step.sign_free:
                lines = "rows" if form.layout == "transposed" else "columns"
                if form.value.ndim == 2:
                    is_replaced = self._pair and self._pair.variable.name == part.id
                    when = "Before this line" if is_replaced else "Here"
                    yield f"{when}, `{part.id}` holds {form.step.name} in its {lines}."
                return

    def _form(self, seen: Seen | None) -> Form | None:
        return self.comparison.recognise(seen.turns[-1]) if seen and seen.turns else None

    def _spare_turns(self, case: Case) -> int:
        """Return how many turns the change takes from a loop on its line."""
        codes = self.comparison.before, self.comparison.after
        old, new = (self._turns_of_loop(code, case) for code in codes)
        return 0 if old is None or new is None else old - new

    def _turns_of_loop(self, code: Code, case: Case) -> int | None:
        """Return how many turns a loop on the changed line takes through its range."""
        seen = self.comparison.search.trace(code, case).trace.seen
        for node in self._statement_in(code).nodes:
            is_changed = isinstance(node, ast.For) and {node.lineno} == self.change.lines
            if is_changed and (found := seen.get(node.iter)) and found.holds == "range":  # type: ignore[attr-defined]
                return found.shape[0]
        return None

    def _crash(self, *, origins: bool) -> str:
        comparison = self.comparison
        cases = [self.shown, comparison.case]
        if not comparison.old.call.answer.crash:
            return ""
        site = crash_site(comparison.search, comparison.run, comparison.before, cases)
        return site.explain(origins=origins) if site else ""

    def _crash_place(self) -> tuple[str, int] | None:
        comparison = self.comparison
        crash = comparison.search.answers(comparison.before, [comparison.case])[0].answer.crash
        return crash.frames[-1] if crash and crash.frames else None

    def _is_as_written(self) -> bool:
        """Return whether the code as the learner wrote it has the value that is described."""
        comparison, pair = self.comparison, self._pair
        written = comparison.search.trace(comparison.before.as_written, comparison.case)
        if pair and pair.values and not self._raises_here:
            seen = seen_in(written, pair.variable)
            yours, true = pair.values
            turns = seen.turns if seen else ()
            is_count = yours.size == 1 and not (yours % 1).any()  # counts agree by chance
            if is_count and self._other_repairs_change(pair):
                return False
            if yours.shape == true.shape:  # then the sentence says nothing of the shape
                turns = tuple(
                    turn.reshape(yours.shape)
                    for turn in turns
                    if turn.squeeze().shape == yours.squeeze().shape
                )
            return any(is_same(turn, yours, pair.form) for turn in turns)
        return self._crashes_as_written()

    def _other_repairs_change(self, pair: Pair) -> bool:
        """Return whether the other repairs change a variable's last value on the shown input."""
        search, code = self.comparison.search, self.comparison.before
        traces = (search.trace(each, self.shown) for each in (code.as_written, code))
        old, new = (seen_in(each, pair.variable) for each in traces)
        if not (old and new and old.turns and new.turns):
            return False
        return not is_same(old.turns[-1], new.turns[-1], pair.form)

    def _crashes_on_the_shown_input(self) -> bool:
        comparison = self.comparison
        return bool(comparison.search.trace(comparison.before, self.shown).call.answer.crash)

    def _crashes_as_written(self) -> bool:
        """Return whether the call raises the same error, or none, without the other repairs."""
        comparison = self.comparison
        written = comparison.search.trace(comparison.before.as_written, comparison.case)
        crashes = (each.call.answer.crash for each in (written, comparison.old))
        return len({crash and (crash.error, crash.message) for crash in crashes}) == 1

    def _statement_in(self, code: Code) -> Statement:
        key = self.change.edits[0].statement.key
        return next(statement for statement in code.statements if statement.key == key)

    def _node_in(self, code: Code) -> ast.expr | None:
        """Return the expression that the first edit replaces, or the one that it puts there."""
        statement, edit = self._statement_in(code), self.change.edits[0]
        if len(self.change.lines) > 1:
            return None
        moved = edit.moved_to(statement)
        end = moved.end if code is self.comparison.before else moved.start + len(edit.text)
        spans = [(moved.start, end), (moved.start + 1, end - 1)]  # it may be in brackets
        if edit.start == edit.end and edit.text.endswith("; "):  # a step is put before the mark
            spans = [(moved.mark[0] + end - moved.start, moved.mark[1] + end - moved.start)]
        nodes = (node for node in statement.nodes if isinstance(node, ast.expr))
        return next((node for node in nodes if statement.span(node) in spans), None)

    def _parent(self, node: ast.AST) -> ast.AST | None:
        nodes = self._statement_in(self.comparison.before).nodes
        return next((other for other in nodes if node in ast.iter_child_nodes(other)), None)


def _lowered(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]
