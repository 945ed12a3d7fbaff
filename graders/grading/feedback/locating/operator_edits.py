"""Edits of operators, constants, names and indices. A lower cost stands for a commoner slip."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from graders.grading.feedback.locating.code import Edit
from graders.grading.feedback.locating.scope import Scope

SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.And: "and",
    ast.Or: "or",
}
CONFUSED: dict[str, dict[str, float]] = {
    "+": {"-": 1.2, "*": 2.2},
    "-": {"+": 1.2, "/": 2.4},
    "*": {"@": 1, "/": 1.2, "**": 1, "+": 2},
    "/": {"*": 1.2, "//": 2.2, "-": 2.6},
    "//": {"/": 0.6},
    "%": {"/": 2, "//": 2},
    "**": {"*": 1.6},
    "@": {"*": 1.2},
    "^": {"**": 0.3},
    "<": {"<=": 1, ">": 1.3, ">=": 1.4},
    "<=": {"<": 1, ">=": 1.2, ">": 1.4},
    ">": {">=": 1, "<": 1.3, "<=": 1.4},
    ">=": {">": 1, "<=": 1.2, "<": 1.4},
    "==": {"!=": 1.3, ">=": 1.2, "<=": 1.5, "is": 1},
    "!=": {"==": 1.3, "is not": 1, "<": 2, ">": 2},
    "is": {"is not": 1, "==": 1.5},
    "is not": {"is": 1},
    "and": {"or": 1.3, "&": 1.3},
    "or": {"and": 1.3, "|": 1.3},
    "&": {"|": 1.3},
    "|": {"&": 1.3},
}

ORPHANS = 0.7
"""What is added for an edit after which a variable is never read. Its own line is likelier."""


def of_operator(scope: Scope, node: ast.BinOp | ast.Compare | ast.BoolOp) -> Iterator[Edit]:
    match node:
        case (
            ast.BinOp(left, operator, right)
            | ast.Compare(left, [operator], [right])
            | ast.BoolOp(operator, [left, right])
        ) if type(operator) in SYMBOLS:
            symbol, a, b = SYMBOLS[type(operator)], scope.atom(left), scope.atom(right)
        case _:
            return
    (_, after_left), (before_right, _) = scope.statement.span(left), scope.statement.span(right)
    at = scope.statement.text.find(symbol, after_left, before_right)
    for other, cost in CONFUSED.get(symbol, {}).items() if at >= 0 else ():
        is_product = "@" in (symbol, other)
        kind = "product" if is_product else "operator" if isinstance(node, ast.BinOp) else "test"
        in_place = scope.splice((at, at + len(symbol)), other, cost, kind)
        yield in_place
        yield scope.replace(node, f"{a} {other} {b}", cost + 0.3, kind)._replace(mark=in_place.mark)
    if not isinstance(node, ast.Compare):
        yield scope.replace(node, a, 1.4 if _is_a_number(right) else 2, "extra", right)
        yield scope.replace(node, b, 1.4 if _is_a_number(left) else 2.1, "extra", left)
    if isinstance(node, ast.BinOp):
        yield from _of_arithmetic(scope, node, symbol, a, b)


def _is_a_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, int | float)


def _does_nothing(number: float, node: ast.Constant, parent: ast.AST) -> bool:
    """Return whether the number would have no effect here, so that it is better removed."""
    if not isinstance(parent, ast.BinOp):
        return False
    symbols = {0: ("+", "-"), 1: ("*", "/", "**")}.get(number, ())  # type: ignore[call-overload]
    return SYMBOLS.get(type(parent.op)) in (symbols if node is parent.right else symbols[:1])


def _of_arithmetic(scope: Scope, node: ast.BinOp, symbol: str, a: str, b: str) -> Iterator[Edit]:
    left, right, np = node.left, node.right, scope.np
    if isinstance(right, ast.Constant) and symbol == "**" and isinstance(left, ast.BinOp):
        first, second = scope.atom(left.left), scope.atom(left.right)  # only the first is raised
        yield scope.replace(
            node, f"{first} ** {b} {SYMBOLS.get(type(left.op))} {second}", 1.1, "brackets"
        )
    if symbol == "**" and scope.seen(left).ndim == 2 and not isinstance(right, ast.Constant):
        yield scope.replace(node, f"{np}.linalg.matrix_power({a}, {b})", 1.2, "product")
    if symbol not in "+*":
        yield scope.replace(node, f"{b} {symbol} {a}", 1.4 if symbol == "/" else 1.2, "order")
    if symbol in "*@":
        yield scope.replace(node, f"{np}.outer({a}, {b})", 1.5, "product")
        for other in (f"{a}.T @ {b}", f"{a} @ {b}.T", f"{b} @ {a}", f"{b}.T @ {a}", f"{b} @ {a}.T"):
            yield scope.replace(node, other, 2.4, "product")
    if symbol == "*" and isinstance(left, ast.BinOp):
        yield scope.replace(node, re.sub(r"(?<!\*)\*(?!\*)", "@", scope.text(node)), 1.4, "product")
    if symbol == "@":
        yield scope.replace(
            node, f"{_flipped(scope, left)} @ {_flipped(scope, right)}", 1.6, "flip"
        )
    if isinstance(left, ast.BinOp) and type(left.op) in SYMBOLS:
        first, inner, second = scope.atom(left.left), SYMBOLS[type(left.op)], scope.atom(left.right)
        yield scope.replace(node, f"{first} {inner} ({second} {symbol} {b})", 1, "brackets")
        yield scope.replace(node, f"({first} {symbol} {b}) {inner} {second}", 1.8, "brackets")
        yield scope.replace(node, f"{first} {symbol} {second} {inner} {b}", 2.4, "operator")
    if isinstance(right, ast.BinOp) and type(right.op) in SYMBOLS:
        first, inner = scope.atom(right.left), SYMBOLS[type(right.op)]
        second = scope.atom(right.right)
        yield scope.replace(node, f"({a} {symbol} {first}) {inner} {second}", 1, "brackets")
    # f(x) ** 2 for f(x ** 2)
    if isinstance(left, ast.Call) and left.args and scope.text(left.func) != "len":
        inner = f"{scope.atom(left.args[0])} {symbol} {b}"
        yield scope.replace(node, _with(scope, left, left.args[0], inner), 1.3, "brackets")
    for call in (left, right):  # x.sum() ** 2 for (x ** 2).sum(), and a - b.T for (a - b).T
        if owner := _owner(scope, call):
            whole = (
                f"{scope.atom(owner)} {symbol} {b}"
                if call is left
                else f"{a} {symbol} {scope.atom(owner)}"
            )
            yield scope.replace(node, _with(scope, call, owner, f"({whole})"), 1.3, "brackets")


def _flipped(scope: Scope, node: ast.expr) -> str:
    is_transposed = isinstance(node, ast.Attribute) and node.attr == "T"
    return scope.atom(node.value) if is_transposed else f"{scope.atom(node)}.T"  # type: ignore[attr-defined]


def _owner(scope: Scope, node: ast.expr) -> ast.expr | None:
    """Return the array whose method, attribute or part the node is."""
    inner = node.func if isinstance(node, ast.Call) else node
    owner = inner.value if isinstance(inner, ast.Attribute | ast.Subscript) else None
    return owner if owner and scope.seen(owner).sort != "module" else None


def _with(scope: Scope, outer: ast.AST, inner: ast.AST, text: str) -> str:
    (start, end), (first, last) = scope.statement.span(outer), scope.statement.span(inner)
    return scope.statement.text[start:first] + text + scope.statement.text[last:end]


def of_unary(scope: Scope, node: ast.UnaryOp) -> Iterator[Edit]:
    operand = node.operand
    is_test = isinstance(node.op, ast.Not)
    yield scope.replace(node, scope.text(operand), 1.3, "test" if is_test else "sign")
    if is_test:
        yield scope.replace(node, f"{scope.atom(operand)} is None", 1, "test")
    elif isinstance(node.op, ast.UAdd):
        yield scope.replace(node, f"-{scope.atom(operand)}", 1.5, "sign")
    elif isinstance(call := getattr(operand, "value", operand), ast.Call) and call.args:
        inner = f"-{scope.atom(call.args[0])}"  # -argsort(x) for argsort(-x)
        yield scope.replace(node, _with(scope, operand, call.args[0], inner), 1.2, "brackets")
    elif owner := _owner(scope, operand):
        yield scope.replace(
            node, _with(scope, operand, owner, f"(-{scope.atom(owner)})"), 1.2, "brackets"
        )


def of_constant(scope: Scope, node: ast.Constant) -> Iterator[Edit]:
    value, parent = node.value, scope.parents[node]
    keyword = parent.arg if isinstance(parent, ast.keyword) else None
    kind = {"axis": "axis", None: "number"}.get(keyword, "option")
    if isinstance(value, bool):
        yield scope.replace(node, str(not value), 0.8, "option")
    elif isinstance(value, str):
        for other in ("fro", "reduced", "left", "right", "C", *_respellings(value)):
            yield scope.replace(node, repr(other), 1.5, "option")
    elif isinstance(value, int | float) and abs(value) < 1e300:
        flip = (
            1.35
            if isinstance(parent, ast.BinOp)
            else 1.1
            if isinstance(parent, ast.Assign)
            else 0.9
        )
        costs: dict[float, float] = {0: 1.8, 1: 1.8, 2: 1.8, -1: 2.2, -value: 1.5}
        costs |= {value - 1: 1.4, value + 1: 1.4} if value == int(value) else {0: 0.9}
        if value in (0, 1):
            costs[1 - value] = flip
        if value == 0:
            costs[-1] = 1.5  # a count seldom starts below zero
        if value in (2, 0.5):
            costs[1 / value] = 1.5
        for number, cost in costs.items():
            if number != value and not _does_nothing(number, node, parent):
                yield scope.replace(node, str(number), cost, kind)
        if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Subscript):
            yield scope.replace(node, f"-{scope.np}.inf", 1.3, kind)  # an entry that is struck out
        if isinstance(value, float) and value.is_integer():
            yield scope.replace(node, str(int(value)), 1.5, "type")
        for size in [*scope.integers(node), *scope.sizes(node)]:
            yield scope.replace(node, size, 1.6 if size in scope.unused else 2.3, "number")
        for name, seen in (
            scope.variables(node).items() if isinstance(parent, ast.AugAssign) else ()
        ):
            if seen.ndim:
                yield scope.replace(node, f"len({name})", 1.5, "number")


def _respellings(subscripts: str) -> Iterator[str]:
    """Yield the subscripts of an einsum with one letter dropped, changed, swapped or added."""
    letters = sorted(set(filter(str.isalpha, subscripts))) if "," in subscripts else []
    for at, letter in enumerate(subscripts if "->" in subscripts and len(subscripts) < 30 else ""):
        if letter.isalpha():
            yield subscripts[:at] + subscripts[at + 1 :]
            yield from (subscripts[:at] + other + subscripts[at + 1 :] for other in letters)
            yield subscripts[:at] + subscripts[at + 1 : at + 2] + letter + subscripts[at + 2 :]
    yield from (subscripts + letter for letter in letters)


def of_name(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    seen, parent = scope.seen(node), scope.parents[node]
    if seen.sort in ("module", "function"):
        return
    is_global = node.id in scope.global_variables
    kind, bonus = ("global", 0.8) if is_global else ("name", 0)
    is_refused = seen.sort in ("unknown", "none") or parent not in scope.trace.seen
    for name, other in scope.variables(node).items():
        if name != node.id and (seen.is_like(other) or is_refused):
            cost = 1.5 + 0.3 * (other.ndim != seen.ndim) - 0.7 * (name in scope.unused) - bonus
            cost += ORPHANS * scope.is_only_use(node)
            is_misspelt = seen.sort == "unknown" and _are_alike(name, node.id)
            yield scope.replace(node, name, cost - is_misspelt, kind)
            if isinstance(parent, ast.Call | ast.BinOp) and scope.text(parent).count(node.id) > 1:
                both = re.sub(rf"(?<![\w.]){node.id}\b", name, scope.text(parent))  # X.T @ X
                yield scope.replace(parent, both, cost + 0.1, kind, node)
    if seen.sort == "unknown" and isinstance(parent, ast.Attribute):
        yield scope.replace(node, scope.np, 0.8, "import")
    if seen.sort in ("int", "unknown"):
        for size in [*scope.sizes(node), "1", "2"]:
            yield scope.replace(node, size, 2.1 - bonus, kind)


def _are_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio() > 0.6


def of_subscript(scope: Scope, node: ast.Subscript) -> Iterator[Edit]:
    index, array = node.slice, scope.atom(node.value)
    parts = index.elts if isinstance(index, ast.Tuple) else [index]
    texts = [scope.text(part) for part in parts]

    def indexed(new: list[str], cost: float, kind: str) -> Edit:
        return scope.replace(index, ", ".join(new), cost, kind, node)

    if isinstance(node.ctx, ast.Load):
        if scope.seen(node.value).sort != "other":  # NumPy reads a bare np.c_ without end
            yield scope.replace(node, array, 1.8, "extra")
        yield scope.replace(node, f"{array}({', '.join(texts)})", 1.5, "call")
        yield scope.replace(node, f"{array}.T[{', '.join(texts)}]", 1.7, "rows")
    if len(parts) == 1:
        yield indexed([":", *texts], 1, "rows")
        yield indexed([*texts, "None"], 1.9, "shape")
        yield indexed(["None", *texts], 1.9, "shape")
    else:
        yield indexed([texts[1], texts[0], *texts[2:]], 1, "rows")
        yield indexed([*texts[:-2], texts[-1], texts[-2]], 1.2, "rows")
        yield from (indexed([text], 1.7, "rows") for text in texts if text != ":")
    if isinstance(node.ctx, ast.Load) and len(parts) < 3:
        other_way = ", ".join(reversed(texts) if len(parts) == 2 else [":", *texts])
        yield scope.replace(node, f"{array}[{other_way}].T", 1.7, "rows")
    for at, part in enumerate(parts):
        for text, cost in _other_ranges(scope, part):
            yield indexed([*texts[:at], text, *texts[at + 1 :]], cost, "slice")


def _other_ranges(scope: Scope, part: ast.expr) -> Iterator[tuple[str, float]]:
    if not isinstance(part, ast.Slice):
        one = scope.atom(part)
        yield from [(f":{one}", 1), (f"{one}:", 2), (f"-{one}:", 2), (":", 2), (f"[{one}]", 2.2)]
        yield from ((f":{size}", 1.6) for size in scope.integers(part))
        return
    lower, upper, step = (
        scope.atom(other) if other else "" for other in (part.lower, part.upper, part.step)
    )
    for bound in filter(None, (part.lower, part.upper)):
        size = scope.atom(bound.operand if isinstance(bound, ast.UnaryOp) else bound)
        yield from [(f":{size}", 1), (f"{size}:", 1.6), (f"-{size}:", 1.5), (size, 1.8)]
        yield f":-{size} - 1:-1", 1.9
    yield from [(f":{upper}:{step}", 1.2), (f"{lower}::{step}", 1.6), (f"1:{upper}:{step}", 2)]
    yield from [(f"{lower}:{upper}", 1.5), ("::-1", 1.4), (":", 1.8)]
    for size in scope.integers(part):
        yield f":{size}", 1.7
