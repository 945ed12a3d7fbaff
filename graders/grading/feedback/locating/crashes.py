"""Explains a crash in the learner's own names, from a trace of the call that raised."""

import ast
import re
from collections.abc import Iterator, Sequence

import numpy as np

from graders.authoring import Case
from graders.common.light_dataclass import dataclass
from graders.common.plain import one_line
from graders.grading.feedback.locating.code import Code, Statement
from graders.grading.feedback.locating.comparing import sizes_in
from graders.grading.feedback.locating.scope import UNKNOWN
from graders.grading.feedback.locating.search import Search
from graders.grading.feedback.locating.sizes import Sizes, in_letters_and_numbers
from graders.grading.feedback.locating.tracing import Trace
from graders.grading.feedback.shrinking import ABOUT_SHAPES
from graders.grading.verdict.run import ExerciseRun
from graders.runners.answers import Crash, Seen
from graders.runners.worker.calling import OneShot
from graders.runners.worker.importer import NO_DEBUGGER

USUAL_IMPORTS = {"np": "numpy as np", "numpy": "numpy", "math": "math", "itertools": "itertools"}
ABOUT_OPERANDS = re.compile(
    r"shape|dimension|size|square|axis|unpack|truth value|ind(ex|ices)"
    r"|integer|cast|operand|ufunc|scalar|iterable|subscript|len\("
)
"""Matches the errors that the shapes and types of the operands explain."""
NUMPY_TUPLES = re.compile(r"\b(svd|eigh?|qr)\(")


def crash_site(
    search: Search, run: ExerciseRun, code: Code, cases: Sequence[Case]
) -> "CrashSite | None":
    """Return where the first input that crashes does so.

    Further inputs that raise in the same place tell which size is N, and which D or k.
    """
    traced = [search.trace(code, case) for case in dict.fromkeys(cases)]
    crashed = [(call, trace, call.answer.crash) for call, trace in traced if call.answer.crash]
    # A trace has its own lines and columns, so the place comes from a plain call.
    crash = search.answers(code, [crashed[0][0].case])[0].answer.crash if crashed else None
    if not (crash and crash.frames and (statement := code.holding(*crash.frames[-1]))):
        return None
    alike = [
        (trace, sizes_in(run, call.case))
        for call, trace, other in crashed
        if other.frames == crashed[0][2].frames
    ]
    return CrashSite(crash, code, statement, alike, _modules(run))


def _modules(run: ExerciseRun) -> dict[str, str]:
    """Return the module of each function that belongs to another exercise."""
    others = (each for each in run.submission.catalog.exercises if each != run.exercise)
    return {function: each.name for each in others for function in each.functions}


@dataclass
class CrashSite:
    crash: Crash
    code: Code
    statement: Statement
    traces: list[tuple[Trace, Sizes]]
    """That of the call to explain, then those of others that raise here, each with its sizes."""
    modules: dict[str, str]
    """The module of each function that belongs to another exercise."""

    @property
    def node(self) -> ast.AST | None:
        """Return the smallest piece of code that holds what raised."""
        if len(self.crash.span) != 4:
            return None
        first, last, start, end = self.crash.span
        holding = [
            node
            for node in self.statement.nodes
            if isinstance(node, ast.expr | ast.stmt)
            if (node.lineno, node.col_offset) <= (first, start)
            if (node.end_lineno or 0, node.end_col_offset or 0) >= (last, end)
        ]
        return holding[-1] if holding else None

    def explain(self, *, origins: bool = True) -> str:
        """Return sentences on why the line stops. `origins` adds where its operands were made."""
        node, error = self.node, self.crash.error
        stops = f"Line {self._number(self.crash.frames[-1][1])} stops"
        if self.crash.message == NO_DEBUGGER:
            return f"{stops} at a breakpoint. Remove it, or use `kata run`, where it works."
        if error == "NotImplementedError":
            return f"{stops} at a `raise` that is left over from the stub. Delete it."
        if node is None or not error:
            return ""
        if isinstance(node, ast.Name) and error in ("NameError", "UnboundLocalError"):
            return f"{stops}, because {self._unknown_name(node.id)}"
        operands = [part for part in self._operands(node) if self._seen(part) is not UNKNOWN]
        for operand in operands:
            if sentence := self._not_an_array(operand, node):
                return f"{stops}, because {sentence}"
        shown = [part for part in operands if self._is_worth_describing(part)][:3]
        described = dict.fromkeys(f"`{self._text(part)}` {self._describe(part)}" for part in shown)
        facts = one_line(self.crash.message, 160).rstrip(".")
        if described and ABOUT_OPERANDS.search(facts) and not re.search("keyword|attribute", facts):
            facts = ", and ".join(described)
        made = self._origins(shown) if origins and error in ABOUT_SHAPES else ""
        sentences = [f"{stops} with an error: {facts}.", self._rule(node, operands), made]
        return " ".join(filter(None, sentences))

    def _number(self, line: int) -> int:
        """Return a line's number as its reader counts, which in a notebook is within the cell."""
        return self.statement.source.position(line)[1]

    def _seen(self, node: ast.AST) -> Seen:
        return self.traces[0][0].seen.get(node, UNKNOWN)

    def _text(self, node: ast.AST) -> str:
        return one_line(" ".join(self.statement.text_of(node).split()), 40)

    def _is_worth_describing(self, node: ast.AST) -> bool:
        is_literal = not any(isinstance(part, ast.Name) for part in ast.walk(node))
        is_data = self._seen(node).sort not in ("module", "function", "bool")
        return is_data and not (is_literal or isinstance(node, ast.Tuple))

    def _unknown_name(self, name: str) -> str:
        if self.crash.cause:
            return f"`{name}` does not exist. The statement that makes it was skipped."
        if name in USUAL_IMPORTS:
            return f"`{name}` is not imported under that name. Each file needs its own imports."
        if self.crash.error == "UnboundLocalError":
            return (
                f"`{name}` has no value yet. A name that is assigned anywhere in a function is "
                "that function's own variable, all through it."
            )
        is_called = any(
            isinstance(node, ast.Call) and node.func is self.node for node in self.statement.nodes
        )
        if name in self.modules and is_called and not self.statement.source.cells:
            line = f"from .{self.modules[name]} import {name}"
            return f"`{name}` is never imported. To use your own, add `{line}` at the top."
        return (
            f"nothing here is called `{name}`. Check its spelling and your imports. If it works "
            "in a notebook, it may be a global variable left over from another cell."
        )

    def _operands(self, node: ast.AST) -> Iterator[ast.AST]:
        match node:
            case ast.BinOp(left, _, right) | ast.Compare(left, _, [right, *_]):
                yield from (left, right)
            case ast.Call(function, arguments, keywords):
                is_method = (
                    isinstance(function, ast.Attribute) and self._seen(function).sort == "function"
                )
                yield function.value if is_method else function  # type: ignore[attr-defined]
                for argument in [*arguments, *(keyword.value for keyword in keywords)]:
                    yield from getattr(argument, "elts", [argument])
            case ast.Subscript(value, index):
                yield from [value, *getattr(index, "elts", [index])]
                yield from (line.value for line in self._assignments_to(node))
            case ast.AugAssign(ast.Name(name), _, value):
                uses = [use for use in self.traces[0][0].seen if getattr(use, "id", None) == name]
                yield from [*uses[-1:], value]
            case ast.Attribute(value) | ast.UnaryOp(_, value) | ast.AugAssign(_, _, value):
                yield value
            case ast.Tuple(ctx=ast.Store()):
                yield from (line.value for line in self._assignments_to(node))
            case ast.For(iter=value) | ast.If(value) | ast.While(value):
                yield value
            case _:
                yield node

    def _assignments_to(self, target: ast.AST) -> list[ast.Assign]:
        nodes = self.statement.nodes
        return [node for node in nodes if isinstance(node, ast.Assign) and target in node.targets]

    def _not_an_array(self, operand: ast.AST, node: ast.AST) -> str:
        seen, text, made = self._seen(operand), f"`{self._text(operand)}`", self._origin(operand)
        where = f" It got that value on line {self._number(made.lineno)}." if made else ""
        if seen.sort == "none" and not isinstance(operand, ast.Constant):
            value = getattr(made, "value", operand)
            if not isinstance(value, ast.Call):
                return f"{text} is None, not an array.{where}"
            function = self._text(value.func)
            is_own = any(function in statement.binds for statement in self.code.statements)
            why = "ends without a `return`" if is_own else "returns nothing"
            return f"{text} is None, not an array. It comes from `{function}`, which {why}.{where}"
        is_blamed = re.search(r"function|method|'self'|positional", self.crash.message)
        if seen.sort == "function" and is_blamed and getattr(node, "func", None) is not operand:
            return f"{text} is a method or function that has not been called.{where}"
        if getattr(node, "func", None) is operand and seen.sort != "function":
            return f"{text} {self._describe(operand)}, so it cannot be called.{where}"
        # A field that a named tuple lacks is misspelt, unless an array would have it.
        is_field = isinstance(node, ast.Attribute) and not hasattr(np.ndarray, node.attr)
        is_meant = is_field or isinstance(node, ast.Tuple) or isinstance(operand, ast.Tuple)
        if seen.sort == "tuple" and not is_meant:
            is_a_shape = "shape" in ast.dump(getattr(made, "value", operand))
            if not (is_a_shape and isinstance(node, ast.Call | ast.Subscript)):
                return f"{text} is a tuple of {seen.shape[0]} things, not one array.{where}"
        return ""

    def _describe(self, node: ast.AST) -> str:
        """Return the rest of a sentence whose subject is the node."""
        seen = self._seen(node)
        if seen.sort in ("list", "tuple"):
            return f"is a {seen.sort} of {seen.shape[0]} things"
        if seen.holds == OneShot.__name__:
            return "is an iterator, which can only be looped over"
        if seen.sort == "int" and seen.turns:
            return f"is {seen.turns[-1].item():.0f}"
        if seen.sort != "array":
            return "is a float" if seen.sort == "number" else f"is of type {seen.holds}"
        if not seen.shape:
            return "is a single number, with shape ()"
        shapes = [
            (trace.seen[node].shape, sizes) for trace, sizes in self.traces if node in trace.seen
        ]
        is_about_types = self.crash.error not in ABOUT_SHAPES or "integer" in self.crash.message
        kind = {"i": "holds integers and ", "f": "holds floats and "}.get(seen.holds, "")
        return f"{kind * is_about_types}has shape {in_letters_and_numbers(shapes)}"

    def _rule(self, node: ast.AST, operands: list[ast.AST]) -> str:
        operator, message = getattr(node, "op", None), self.crash.message
        shapes = [self._seen(part).shape for part in operands if self._seen(part).sort == "array"]
        if isinstance(operator, ast.BitXor):
            return "In Python, ^ is a bitwise operation on integers. It is not a power."
        if isinstance(node, ast.Tuple):
            return f"The left side takes {len(node.elts)} values."
        if "0-dimensional array given" in message:
            return "A matrix is needed here, even for one column."
        if self.crash.error == "AxisError":
            return "The axes of an array are numbered from 0."
        if "too many indices" in message:
            return "There are more indices than the array has axes."
        if "truth value of an array" in message:
            return "A condition needs one True or False, and this gives one for each entry."
        if "must be square" in message:
            return "This function takes only a square matrix."
        if "Cannot cast ufunc" in message and "int" in message:
            return "An operation in place cannot store fractions in an array of integers."
        if isinstance(operator, ast.MatMult) or "not aligned" in message or "matmul" in message:
            is_about_sizes = self.crash.error == "ValueError"
            return "A matrix product needs the inner sizes to agree." * is_about_sizes
        if "broadcast" not in message or "remapped" in message:
            return ""
        if (
            isinstance(operator, ast.Mult)
            and [*map(len, shapes)] == [2, 2]
            and (shapes[0][1] == shapes[1][0] or 1 not in (*shapes[0], *shapes[1]))
        ):
            return "* multiplies entry by entry. It is not the matrix product."
        return (
            "Shapes are matched from the right, and each pair of sizes must be equal or hold a 1."
        )

    def _origin(self, node: ast.AST) -> ast.stmt | None:
        """Return the statement that last assigned the variable that this is, or is a view of."""
        while isinstance(node, ast.Subscript) or getattr(node, "attr", None) == "T":
            node = node.value  # type: ignore[attr-defined]
        store = self.traces[0][0].assignment(self.statement, getattr(node, "id", ""))
        lines = [
            line for line in self.statement.nodes if isinstance(line, ast.Assign | ast.AnnAssign)
        ]
        return next((line for line in lines if store in ast.walk(line)), None) if store else None

    def _origins(self, operands: list[ast.AST]) -> str:
        """Return where each operand was made, since it is not known which is the odd one."""
        sentences = []
        for operand in (part for part in operands if self._seen(part).sort != "int"):
            if (made := self._origin(operand)) is None:
                continue
            name, line = re.match(r"\w*", self._text(operand))[0], self._number(made.lineno)  # type: ignore[index]
            names = [
                self._text(part) for part in getattr(getattr(made, "targets", [0])[0], "elts", ())
            ]
            if name in names and (source := NUMPY_TUPLES.search(self.statement.text_of(made))):
                order = f"result {names.index(name) + 1} of {len(names)} from {source[1]}"
                sentences.append(f"`{name}` was unpacked on line {line}, as {order}.")
            else:
                sentences.append(f"`{name}` was made on line {line}.")
        return " ".join(dict.fromkeys(sentences))
