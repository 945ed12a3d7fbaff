"""Edits that put a true value in. They show which line is at fault, and let the search go on."""

import ast
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import groupby, product
from operator import attrgetter

import numpy as np

from graders.authoring.numerics.measures import Array
from graders.common.light_dataclass import dataclass
from graders.grading.feedback.locating.code import Code, Edit
from graders.grading.feedback.locating.search import Traced
from graders.grading.feedback.locating.tracing import Variable
from graders.grading.feedback.locating.truth import ALL, KEPT, Form, Truth
from graders.runners.answers import Seen
from graders.runners.worker.trials import TRUE_VALUE

ON_TRUE_INPUTS, ON_UNKNOWN_INPUTS = 4.5, 7.5
"""The cost of a true value. It is above that of any two common edits."""
FOR_A_TRUE_STEP, FOR_ONE_OF_SEVERAL, FOR_EACH_LINE = 0.3, 0.15, 0.01
NAMES = (ast.Name, ast.Attribute)


@dataclass
class TracedSteps:
    """One traced call of some code, held against the true steps of its input."""

    code: Code
    traced: Traced
    truth: Truth
    other_functions: Collection[str] = ()
    """The functions that must stay as they are, because another graded function relies on them."""
    shows_a_fault: bool = True
    """Whether the call fails a check. If not, a value that is true here may be wrong elsewhere."""

    def edits(self) -> Iterator[list[list[Edit]]]:
        """Yield groups of true values, each with a list for one variable after another.

        Lines that read only true values come first, and so do values of the variable's own shape.
        """
        for on_true_inputs, of_same_shape in product((True, False), repeat=2):
            edits = self._edits_for(on_true_inputs=on_true_inputs, of_same_shape=of_same_shape)
            yield [[*group] for _, group in groupby(edits, attrgetter("mark"))]

    def _edits_for(self, *, on_true_inputs: bool, of_same_shape: bool) -> list[Edit]:
        forms = {form.key: form for form in reversed(self.truth.forms) if form.is_true}
        edits: list[Edit] = []
        for number, variable in enumerate(self._variables):
            if (place := _place(variable)) is None or variable.function in self.other_functions:
                continue
            if variable in self._settled or self.reads_true_values(variable) != on_true_inputs:
                continue
            is_one_term = self._is_one_term(variable)
            is_argument = place[0] in _arguments(variable.value)
            seen = self._seen(place[0] if is_argument else variable.node)
            is_true = self._is_true(seen)
            if is_true and seen and seen.turns[1:] and place[0] not in variable.statement.repeated:
                continue  # its function is called again, and one value cannot serve both calls
            cost = ON_TRUE_INPUTS if on_true_inputs else ON_UNKNOWN_INPUTS
            cost += FOR_A_TRUE_STEP * is_true + FOR_EACH_LINE * number
            is_shared = (
                isinstance(variable.line, ast.Assign) and variable.value != variable.line.value
            )
            cost += FOR_ONE_OF_SEVERAL * (is_true and is_shared)
            shape = seen and tuple(size for size in seen.shape if size != 1)
            is_for_qr = self._goes_to_qr(variable, place[0])
            for form in reversed(forms.values()):
                if is_one_term and len(self.truth.turns_of(form.key)) == 1:
                    continue  # it would hide the fault of the loop that adds the terms up
                if is_for_qr and _has_orthogonal_columns(form.value):
                    continue  # it would work, but the line need not do the work of the QR
                is_result = form.step.name.startswith("the result") and not variable.name
                may_fit = on_true_inputs and not is_true and form.part in (ALL, KEPT)
                if is_argument and form.step.name.startswith("the result"):
                    continue
                if shape == form.value.squeeze().shape:
                    is_chosen = of_same_shape and (on_true_inputs or form.part in (ALL, KEPT))
                else:
                    is_chosen = not of_same_shape and (is_result or may_fit)
                edits += self._edits(variable, place, form, cost) if is_chosen else ()
        return sorted(edits, key=lambda edit: edit.cost)

    def reads_true_values(self, variable: Variable) -> bool:
        """Return whether all that a line reads is true, so that a wrong value is its own fault."""
        return all(
            self._is_true(seen, turns=1) or self._is_factor(variable, node)
            for node in self._parts(variable)
            if self._is_input(node) and (seen := self._seen(node))
        )

    def lines_near(self, edit: Edit) -> set[tuple[str, int]]:
        """Return the lines whose edit could do what a true value does at this place."""
        file, found = edit.statement.key[0], set[Variable]()
        waiting = [
            (variable, 0)
            for variable in self.traced.trace.variables
            if variable.statement is edit.statement and edit.line in _lines(variable.line)
        ]
        while waiting:
            variable, depth = waiting.pop(0)
            if variable not in found and depth <= 2:
                found.add(variable)
                for source in self._sources(variable):
                    seen = self._seen(source.node)
                    is_step = bool(seen and seen.holds == "f" and self._is_true(seen))
                    # A decomposition whose factors are true has been given the right matrix.
                    if not (is_step and _is_decomposition(source)):
                        waiting.append((source, depth + is_step))
        assigning = {
            line for variable in self.traced.trace.variables for line in _lines(variable.line)
            if variable.statement is edit.statement
        }  # fmt: skip
        control = set(
            range(edit.statement.line, edit.statement.line + len(edit.statement.line_starts))
        )
        lines = {(each.statement.key[0], line) for each in found for line in _lines(each.line)}
        return lines | {(file, line) for line in control - assigning}

    @cached_property
    def _variables(self) -> list[Variable]:
        """Return the variables that got a value, and then those of the line that raised."""
        call, trace = self.traced
        ran = trace.in_order()
        begun = (
            variable
            for variable in trace.variables
            if variable not in ran and any(node in trace.seen for node in ast.walk(variable.value))
        )
        return [*ran, *begun] if call.answer.crash else ran

    @cached_property
    def _settled(self) -> set[Variable]:
        """Return the true values before a decomposition whose factors are true, but for its own."""
        true = [each for each in self._variables if self._is_true(self._seen(each.node))]
        for number, variable in enumerate(true):
            if _is_decomposition(variable) and self.shows_a_fault:
                own = [self._numbers(part) for part in _arguments(variable.value)]
                return {each for each in true[:number] if self._numbers(each.node) not in own}
        return set()

    def _numbers(self, node: ast.AST) -> list[bytes]:
        return [turn.tobytes() for turn in seen.turns] if (seen := self._seen(node)) else []

    def _seen(self, node: ast.AST) -> Seen | None:
        return self.traced.trace.seen.get(node)

    def _parts(self, variable: Variable) -> Iterator[ast.AST]:
        """Yield the code of a value, and what is appended to each unknown list that it reads."""
        for part in ast.walk(variable.value):
            yield part
            seen = self._seen(part)
            if not (isinstance(part, ast.Name) and seen and seen.sort == "list" and seen.turns):
                continue
            for node in () if self.truth.recognise(seen.turns[-1]) else variable.statement.nodes:
                match node:
                    case ast.Call(ast.Attribute(ast.Name(part.id), "append"), [item]):
                        yield from ast.walk(item)

    def _is_one_term(self, variable: Variable) -> bool:
        """Return whether a loop sets the variable afresh, only to update another with it."""
        others = [each for each, names in self._names.items() if variable.name in names]
        in_loop = variable.statement.repeated
        are_updates = [each.line in in_loop and each.name in self._names[each] for each in others]
        return variable.line in in_loop and variable not in others and all(are_updates or [False])

    def _goes_to_qr(self, variable: Variable, place: ast.AST) -> bool:
        """Return whether a QR is taken of the value at this place, or of a slice of it."""
        return any(
            argument is place
            or (place is variable.value and ast.unparse(argument).split("[")[0] == variable.name)
            for node in variable.statement.nodes
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "qr"
            for argument in node.args[:1]
        )

    @cached_property
    def _names(self) -> dict[Variable, set[str]]:
        """Return the names that the line of each variable reads."""
        found = {}
        for variable in self.traced.trace.variables:
            parts = (part for part in self._parts(variable) if isinstance(part, NAMES))
            found[variable] = {*map(variable.statement.text_of, parts)}
            found[variable] |= set() if variable.is_set_whole else {variable.name}
        return found

    def _sources(self, variable: Variable) -> Iterator[Variable]:
        """Yield the variables that one reads, in its own function, its helpers and its callers."""
        names = self._names[variable]
        own = {
            each.name for each in self.traced.trace.variables if each.function == variable.function
        }
        parameters = {node.arg for node in variable.statement.nodes if isinstance(node, ast.arg)}
        for other in self.traced.trace.variables:
            is_caller = names & (parameters - own) and variable.function in self._names[other]
            is_visible = other.function == variable.function or "." in other.name
            is_returned = not other.name and {other.function, f"self.{other.function}"} & names
            if (is_visible and other.name in names) or is_returned or is_caller:
                yield other

    def _is_input(self, node: ast.AST) -> bool:
        """Return whether the node is a variable, an attribute or a call of the learner's code."""
        match node:
            case (
                ast.Name()
                | ast.Attribute(ast.Name("self"))
                | ast.Call(ast.Attribute(ast.Name("self")))
            ):
                return True
            case ast.Call(ast.Name(name)):
                return any(
                    name in each.binds for each in self.code.statements if each.is_definition
                )
        return False

    def _is_true(self, seen: Seen | None, turns: int | None = None) -> bool:
        """Return whether a value is a true step, or is as plain as a size, an index or zeros."""
        if seen is None or seen.sort not in ("array", "number", "list") or seen.holds in ("i", "b"):
            return seen is not None
        for value in seen.turns[:turns]:
            form = self.truth.recognise(value)
            if not (form.is_true if form else not np.any(value % 1)):
                return False
        return bool(seen.turns)

    def _is_factor(self, reader: Variable, node: ast.AST) -> bool:
        """Return whether a name holds one factor of a decomposition, and another factor is true.

        Beyond the rank of a matrix its eigenvectors are not unique, so they cannot be recognised.
        """
        trace = self.traced.trace
        store = trace.assignment(reader.statement, getattr(node, "id", ""))
        lines = {
            each.line for each in trace.variables if each.node is store and _is_decomposition(each)
        }
        return any(
            each.line in lines and self._is_true(self._seen(each.node)) for each in trace.variables
        )

    def _edits(
        self, variable: Variable, place: tuple[ast.AST, str], form: Form, cost: float
    ) -> Iterator[Edit]:
        (node, template), statement = place, variable.statement
        span = statement.span(node)
        mark = statement.span(variable.value) if node is variable.line else span
        shapes = [""]
        # Another axis on a true value only hides a later fault, such as a slice that cuts it short.
        if form.value.squeeze().ndim == 1 and not self._is_true(self._seen(variable.node)):
            shapes += [".ravel()"] if form.value.ndim > 1 else [".reshape(1, -1)"]
        # Code that treats the first turn of a loop apart comes to this line in the second.
        is_repeated = len((self._seen(variable.node) or Seen("", (), "")).turns) > 1
        has_turns = is_repeated and len(self.truth.turns_of(form.key)) > 1
        cost -= FOR_EACH_LINE / 2 * has_turns
        for turn in range(1 + (has_turns and not _counts_its_turns(variable))):
            for shape in shapes:
                text = template.replace("{}", f"{TRUE_VALUE}({form.key!r}, {turn}){shape}", 1)
                yield Edit(cost, "step", statement, *span, text, mark, form.key)


def _counts_its_turns(variable: Variable) -> bool:
    """Return whether a loop over a range runs the line in every turn. To start its true values
    from the second turn would hide that the range is one short."""
    loops = (node for node in variable.statement.nodes if isinstance(node, ast.For))
    return any(
        variable.line in loop.body and ast.unparse(loop.iter).startswith("range(") for loop in loops
    )


def _is_decomposition(variable: Variable) -> bool:
    match variable.line:
        case ast.Assign([ast.Tuple()], ast.Call(function)):
            return ast.unparse(function).rpartition(".")[2] in ("svd", "eig", "eigh")
    return False


def _has_orthogonal_columns(value: Array) -> bool:
    products = value.T @ value if value.ndim == 2 else np.ones((2, 2))
    return len(products) > 1 and np.allclose(products, np.diag(np.diag(products)))


def _lines(statement: ast.stmt) -> range:
    return range(statement.lineno, (statement.end_lineno or 0) + 1)


def _place(variable: Variable) -> tuple[ast.AST, str] | None:
    """Return the code that a true value replaces, and a template for its new text."""
    value, text_of = variable.value, variable.statement.text_of
    match variable.line:
        case ast.AugAssign(ast.Subscript() as target) | ast.Assign([ast.Subscript() as target]):
            return variable.line, f"{text_of(target)} = {{}}[{text_of(target.slice)}]"
        case ast.AugAssign(whole):
            return variable.line, f"{text_of(whole)} = {{}}"
        case ast.Assign([ast.Tuple(targets)], call) if call is value:
            # Several results of one call are put right through its argument.
            first = next((each for each in targets if text_of(each) != "_"), None)
            has_argument = isinstance(call, ast.Call) and call.args and variable.node is first
            return (call.args[0], "{}") if has_argument else None  # type: ignore[attr-defined]
    return value, "{}"


def _arguments(node: ast.AST | None) -> list[ast.expr]:
    return node.args if isinstance(node, ast.Call) else []
