"""Edits that add a missing step around a value."""

import ast
import re
from collections.abc import Iterator

from graders.grading.feedback.locating.code import Edit, is_stored
from graders.grading.feedback.locating.scope import Scope
from graders.runners.answers import Seen

Steps = list[tuple[str, float, str]]
"""Each is a template, its cost and its kind."""

ANY_NUMBERS: Steps = [
    ("{} ** 2", 1.7, "power"),
    ("{np}.sqrt({})", 1.7, "power"),
    ("-{}", 2, "sign"),
    ("1 / {}", 2.4, "missing"),
    ("{np}.abs({})", 2.4, "sign"),
    ("{np}.maximum({}, 0)", 2.1, "negative"),
    ("2 * {}", 2.6, "missing"),
    ("{np}.log10({})", 2.6, "missing"),
]
ARRAYS: Steps = [
    ("{}[::-1]", 1.7, "sorting"),
    ("{}.copy()", 1.6, "copy"),
    ("{}.astype(float)", 1.8, "type"),
    ("{np}.diag({})", 1.8, "shape"),
    ("{}[0]", 2.1, "shape"),
    ("{}[-1]", 2.4, "shape"),
    ("{}.sum()", 2.3, "missing"),
    ("{}.real", 2.6, "type"),
    ("{0} / {np}.linalg.norm({0})", 2.3, "missing"),
    ("{0} / {0}.sum()", 2.4, "missing"),
    ("{np}.linalg.norm({})", 2.8, "missing"),
]
BY_SHAPE: dict[int, Steps] = {
    0: [("{np}.atleast_2d({})", 1, "shape")],
    1: [
        ("{}[:, None]", 1.6, "shape"),
        ("{}[None, :]", 1.6, "shape"),
        ("{np}.cumsum({})", 2.2, "missing"),
        ("{np}.argsort({})", 2.4, "sorting"),
        ("{np}.sort({})[::-1]", 2.4, "sorting"),
        ("len({})", 2.6, "size"),
    ],
    2: [
        ("{}.T", 1.3, "flip"),
        ("{}[:, ::-1]", 1.7, "sorting"),
        ("{}.ravel()", 2, "shape"),
        ("{}[:, 0]", 2.3, "shape"),
        ("{0} - {0}.mean(axis=0)", 2.1, "missing"),
        ("{0} / {np}.linalg.norm({0}, axis=0)", 2.3, "missing"),
        ("{0} / {0}.std(axis=0)", 2.7, "missing"),
        ("{np}.linalg.qr({})[0]", 2.7, "missing"),
        ("{}.mean(axis=0)", 2.9, "missing"),
    ],
}
BY_SORT: dict[str, Steps] = {
    "int": [("{} - 1", 1.3, "count"), ("{} + 1", 1.4, "count")],
    "number": [("int({})", 2, "type"), ("{} - 1", 2.3, "count"), ("{} + 1", 2.3, "count")],
    "bool": [("not {}", 1.8, "test")],
    "function": [("{}()", 0.5, "call")],
    "tuple": [(f"{{}}[{at}]", 1, "tuple") for at in (0, 1, 2)]
    + [("{}[0][0]", 1.4, "tuple"), ("{}[::-1]", 1.4, "order")],
    "list": [
        ("{np}.array({})", 1.3, "type"),
        ("{}[::-1]", 1.9, "sorting"),
        ("{}[0]", 2.2, "shape"),
    ],
    "other": [("list({})", 2, "type"), ("next({})", 2.2, "type")],
}
USUAL_INSIDE = {"sqrt": "negative", "exp": "sign"}
"""The kind of step that the argument of a function most often lacks."""
USUAL = 0.6
"""What is taken off the cost of that step."""
DIVISORS = [("({} - 1)", 2.1), ("{}", 2.3), ("{np}.sqrt({} - 1)", 2.6), ("{np}.sqrt({})", 2.9)]


def around(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if (extra := _extra_cost(scope, node)) is None:
        return
    seen, value = scope.seen(node), scope.atom(node)
    steps = list(BY_SORT.get(seen.sort, ()))
    if seen.sort in ("array", "number", "int"):
        steps += ANY_NUMBERS
    if seen.sort == "array":
        steps += ARRAYS + BY_SHAPE.get(seen.ndim, [])
    is_whole = _is_a_whole_term(scope, node) or seen.sort != "array"
    is_assigned = getattr(scope.line_of(node), "value", None) is node
    for template, cost, kind in steps:
        if (cost > 2.15 and not is_whole) or cost + min(extra, 0) - USUAL >= scope.max_cost:
            continue
        if kind == "count":  # an end or a divisor is miscounted where it is used
            cost += 0.3 * is_assigned - max(extra, 0)
        if kind == "power" and getattr(scope.parents[node], "iter", None) is node:
            cost += 0.6  # it is more often missing in the loop
        if kind == USUAL_INSIDE.get(_function_around(scope, node)):
            cost -= USUAL
        if kind in ("power", "sign") and "sign" in scope.text(scope.line_of(node)):
            cost += 1
        yield scope.replace(node, template.format(value, np=scope.np), cost + extra, kind)
    if isinstance(node, ast.BinOp):  # a step that is missing from each use of a variable
        names = [
            part.id
            for part in ast.walk(node)
            if isinstance(part, ast.Name) and scope.seen(part).ndim
        ]
        for name in dict.fromkeys(name for name in names if names.count(name) > 1):
            text = re.sub(rf"(?<![\w.]){name}\b", f"({name} ** 2)", scope.text(node))
            yield scope.replace(node, text, 1.68, "power")  # before that of a caller's argument


def with_variables(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    if (extra := _extra_cost(scope, node)) is not None:
        for text, cost, kind in [
            *_with_variables(scope, node, scope.atom(node)),
            *_in_its_place(scope, node),
        ]:
            yield scope.replace(node, text, cost + extra, kind)


def _extra_cost(scope: Scope, node: ast.expr) -> float | None:
    """Return what is added to the cost of a step at this place, or None if none can be missing."""
    parent = scope.parents[node]
    if is_stored(node) or getattr(parent, "func", None) is node or isinstance(node, ast.Constant):
        return None
    if getattr(parent, "attr", None) in ("shape", "size", "ndim", "dtype"):
        return None
    if (
        scope.seen(node).sort == "other"
        and scope.seen(getattr(node, "value", node)).sort == "module"
    ):
        return None  # NumPy would read np.c_ without end
    if getattr(parent, "iter", None) is node and scope.seen(node).ndim == 2:
        return 1  # a step that a loop's rows lack is more often missing in the loop, or after it
    if isinstance(parent, ast.Tuple) and isinstance(scope.parents[parent], ast.Assign):
        return 0.5  # values that are set side by side are mostly treated alike
    if not isinstance(node, ast.Name):
        return 0
    if isinstance(parent, ast.Assign):  # a second name for the same value suggests a lost step
        return -0.6
    # A step that is missing from a variable is more often missing where the variable is made.
    return 0.25 * (scope.trace.assignment(scope.statement, node.id) is not None)


def _in_its_place(scope: Scope, node: ast.expr) -> Iterator[tuple[str, float, str]]:
    """Yield another divisor, or a variable's value worked out afresh."""
    parent = scope.parents[node]
    is_division = isinstance(getattr(parent, "op", None), ast.Div)
    if is_division and node in (getattr(parent, "right", None), getattr(parent, "value", None)):
        for size in scope.sizes(node)[:1] + scope.integers(node):
            yield from (
                (template.format(size, np=scope.np), cost, "divisor") for template, cost in DIVISORS
            )
        for name, seen in scope.variables(node).items():
            if seen.sort == "array":
                cost = 2 if name == getattr(getattr(parent, "left", None), "id", "") else 2.2
                for template in ("{np}.linalg.norm({})", "{}.sum()", "({} ** 2).sum()", "{}[-1]"):
                    yield template.format(name, np=scope.np), cost, "divisor"
    if not isinstance(node, ast.Name):
        for name in sorted(scope.unused & scope.variables(node).keys()):
            if scope.variables(node)[name][:2] == scope.seen(node)[:2]:
                yield name, 1.7, "name"
    elif store := scope.trace.assignment(scope.statement, node.id):
        made = scope.parents[store]
        if isinstance(made, ast.Assign) and "\n" not in scope.text(made.value):
            yield scope.text(made.value), 2, "name"


def _with_variables(scope: Scope, node: ast.expr, value: str) -> Iterator[tuple[str, float, str]]:
    seen, np, is_whole = scope.seen(node), scope.np, _is_a_whole_term(scope, node)
    if seen.sort not in ("array", "number", "int", "list"):
        return
    if is_whole and seen.holds == "f":
        for size in scope.sizes(node)[:1] + scope.integers(node):
            for template, cost in DIVISORS:
                yield f"{value} / {template.format(size, np=np)}", cost, "divisor"
                yield f"{value} * {template.format(size, np=np)}", cost + 0.5, "divisor"
    for name, other in scope.variables(node).items():
        bonus = 0.9 * (name in scope.unused) or 0.7 * bool(re.search("sign|flip", name))
        if seen.ndim and other.holds == "i":
            index, kind = (f":{name}", "slice") if other.sort == "int" else (name, "sorting")
            for before in ("", ":, ")[: seen.ndim]:
                yield f"{value}[{before}{index}]", 1.7 - bonus / 2 + 0.3 * (seen.holds == "i"), kind
        if (is_whole or bonus) and seen.sort != "list" and other.sort in ("array", "number", "int"):
            # The SVD of a table times its own transpose is another method, and no repair.
            is_squaring = _function_around(scope, node) == "svd" and other.shape == seen.shape
            sizes = scope.integers(node)[:2]
            for template, cost in _combinations(seen, other, sizes, is_squaring=is_squaring):
                yield template.format(value, name, np=np), cost - bonus, "missing"


def _combinations(
    value: Seen, other: Seen, sizes: list[str], *, is_squaring: bool
) -> Iterator[tuple[str, float]]:
    """Yield the ways to combine two values that their shapes allow."""
    pairs = zip(reversed(value.shape), reversed(other.shape), strict=False)
    if all(a == b or 1 in (a, b) for a, b in pairs) and (value.holds == "i") <= (
        other.holds == "i"
    ):
        yield from ((f"{{}} {operator} {{}}", 2.5) for operator in "-+*/")
        if other.ndim == 1:
            yield from ((f"{{}} {operator} {{np}}.sqrt({{}})", 3.1) for operator in "*/")
    if other.ndim == 1 and value.ndim == 2:
        yield from ((f"{{}} {operator} {{}}[:{size}]", 2.9) for size in sizes for operator in "*/")
        yield "{} * {}[:, None]", 3.1
    if other.ndim == 2 and value.ndim:
        fits = {
            "{1} @ {0}": other.shape[1] == value.shape[0],
            "{1}.T @ {0}": other.shape[0] == value.shape[0] and not is_squaring,
            "{0} @ {1}": other.shape[0] == value.shape[-1],
            "{0} @ {1}.T": other.shape[1] == value.shape[-1] and not is_squaring,
        }
        yield from ((template, 2.6) for template in fits if fits[template])


def _function_around(scope: Scope, node: ast.expr) -> str:
    function = getattr(scope.parents[node], "func", None)
    return scope.text(function).rpartition(".")[2] if function else ""


def _is_a_whole_term(scope: Scope, node: ast.expr) -> bool:
    """Return whether the node is more than a part of a product, which takes a step as a whole."""
    parent = scope.parents[node]
    if isinstance(parent, ast.BinOp):
        return isinstance(parent.op, ast.Add | ast.Sub) or isinstance(node, ast.Name)
    return not isinstance(parent, ast.Subscript | ast.Attribute | ast.Slice | ast.keyword)
