"""Edits that add a missing step around a value."""

import ast
from collections.abc import Iterator

from graders.engine.locating.code import Edit
from graders.engine.locating.scope import Scope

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
    "tuple": [(f"{{}}[{at}]", 1, "tuple") for at in (0, 1, 2)] + [("{}[::-1]", 1.4, "order")],
    "list": [
        ("{np}.array({})", 1.3, "type"),
        ("{}[::-1]", 1.9, "sorting"),
        ("{}[0]", 2.2, "shape"),
    ],
    "other": [("list({})", 2, "type"), ("next({})", 2.2, "type")],
}
DIVISORS = [("({} - 1)", 2.1), ("{}", 2.3), ("{np}.sqrt({} - 1)", 2.6), ("{np}.sqrt({})", 2.9)]


def around(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    seen, parent = scope.seen(node), scope.parents[node]
    if getattr(parent, "func", None) is node or isinstance(node, ast.Constant):
        return
    if getattr(parent, "attr", None) in ("shape", "size", "ndim", "dtype"):
        return
    steps = list(BY_SORT.get(seen.sort, ()))
    if seen.sort in ("array", "number", "int"):
        steps += ANY_NUMBERS
    if seen.sort == "array":
        steps += ARRAYS + BY_SHAPE.get(seen.ndim, [])
    # A step that is missing from a variable is more often missing where the variable is made.
    extra = 0.35 * (
        isinstance(node, ast.Name) and scope.trace.assignment(scope.statement, node.id) is not None
    )
    value = scope.atom(node)
    for template, cost, kind in steps:
        yield scope.replace(node, template.format(value, np=scope.np), cost + extra, kind)
    for text, cost, kind in _with_variables(scope, node, value):
        yield scope.replace(node, text, cost + extra, kind)


def _with_variables(scope: Scope, node: ast.expr, value: str) -> Iterator[tuple[str, float, str]]:
    seen = scope.seen(node)
    if seen.sort not in ("array", "number", "int", "list"):
        return
    for size in scope.sizes(node)[:1] + scope.integers(node) if seen.sort != "list" else ():
        for template, cost in DIVISORS if seen.sort != "int" else ():
            yield f"{value} / {template.format(size, np=scope.np)}", cost, "divisor"
            yield f"{value} * {template.format(size, np=scope.np)}", cost + 0.5, "divisor"
    for name, other in scope.variables(node).items():
        bonus = 0.9 * (name in scope.unused)
        if seen.ndim and other.holds == "i":
            index, kind = (f":{name}", "slice") if other.sort == "int" else (name, "sorting")
            yield f"{value}[{index}]", 1.7 - bonus / 2, kind
            if seen.ndim > 1:
                yield f"{value}[:, {index}]", 1.7 - bonus / 2, kind
        if other.sort in ("array", "number", "int") and seen.sort != "list":
            for operator in "-+*/":
                yield f"{value} {operator} {name}", 2.6 - bonus, "missing"
        if other.ndim == 2 and seen.sort == "array":
            for text in (
                f"{name} @ {value}",
                f"{value} @ {name}",
                f"{name}.T @ {value}",
                f"{value} @ {name}.T",
            ):
                yield text, 2.8 - bonus, "missing"
        if other.ndim == 1 and other.holds == "f" and seen.sort == "array":
            for text in (f"{value} / {{}}", f"{value} * {{}}"):
                yield text.format(f"{scope.np}.sqrt({name})"), 3.1 - bonus, "missing"
            yield f"{value} * {name}[:, None]", 3.1 - bonus, "missing"
