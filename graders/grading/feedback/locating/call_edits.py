"""Edits of calls and attributes: another function, or other arguments."""

import ast
import builtins
import math
from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np

from graders.grading.feedback.locating.code import REACHES_OUT, Edit
from graders.grading.feedback.locating.scope import Scope

FAMILIES = [
    "mean sum median average",
    "std var mean",
    "sum cumsum prod cumprod",
    "max min argmax argmin sum",
    "max maximum minimum min clip",
    "sort argsort",
    "dot outer matmul multiply inner",
    "add subtract multiply divide",
    "sqrt square",
    "abs sign",
    "power matrix_power",
    "log log10 log2 exp",
    "linspace logspace geomspace arange",
    "zeros ones empty eye",
    "zeros_like ones_like empty_like copy",
    "asarray array copy",
    "ravel flatten squeeze",
    "flip fliplr flipud",
    "diag trace diagonal",
    "cov corrcoef",
    "repeat tile",
    "hstack vstack column_stack stack concatenate array",
    "eig eigh",
    "eigvals eigvalsh",
    "eigh eigvalsh",
    "inv pinv transpose",
    "all any",
    "ceil floor round",
    "rand randn random uniform normal standard_normal",
    "append extend",
    "size ndim shape",
]
TWINS = dict.fromkeys(
    [("asarray", "array"), ("argmin", "argmax"), ("argmax", "argmin"), ("sort", "argsort")], 0.8
)
REDUCTIONS = "mean sum std var max min average median norm cumsum argmax argmin ptp"
OPTIONS = {
    **dict.fromkeys(REDUCTIONS.split(), ("axis=0", "axis=1", "keepdims=True")),
    **dict.fromkeys(
        ("flip", "sort", "stack", "concatenate", "take", "repeat"), ("axis=0", "axis=1")
    ),
    **dict.fromkeys(("zeros_like", "empty_like", "array", "asarray"), ("dtype=float",)),
    **dict.fromkeys(("zeros", "empty"), ("dtype=float", "dtype=int")),
    **dict.fromkeys(("linspace", "logspace", "geomspace"), ("endpoint=True",)),
    "svd": ("full_matrices=False", "compute_uv=False"),
    "cov": ("rowvar=False", "ddof=0", "ddof=1"),
    "searchsorted": ("side='right'",),
    "sorted": ("reverse=True",),
    "enumerate": ("start=1",),
}
KEYWORDS = "axis keepdims ddof rowvar full_matrices compute_uv dtype size num ord reverse side mode"
RESULT_FIELDS = ("eigenvalues", "eigenvectors", "U", "S", "Vh", "Q", "R")
OWNERS = {"numpy": np, "numpy.linalg": np.linalg, "math": math, "array": np.ndarray}


def of_attribute(scope: Scope, node: ast.Attribute) -> Iterator[Edit]:
    owner, name, np_name = scope.seen(node.value), node.attr, scope.np
    _, end = scope.statement.span(node)

    def renamed(other: str, cost: float) -> Edit:
        return scope.splice((end - len(name), end), other, cost, "function")

    yield from (renamed(other, TWINS.get((name, other), 1.3)) for other in _relatives(name))
    if owner.holds in ("numpy", "numpy.linalg", "math"):
        for module in (np_name, f"{np_name}.linalg"):
            yield scope.replace(node, f"{module}.{name}", 0.8, "function")
            yield from (
                scope.replace(node, f"{module}.{relative}", 1.8, "function")
                for relative in _relatives(name)
            )
    elif owner.sort != "module":
        yield scope.replace(
            node,
            scope.atom(node.value),
            1.2 if name == "T" else 2,
            "flip" if name == "T" else "extra",
        )
    if name in ("size", "shape"):
        for text in ("len({})", "{}.shape[0]", "{}.shape[1]"):
            yield scope.replace(node, text.format(scope.atom(node.value)), 1.2, "size")
    if owner.sort in ("tuple", "other"):
        own = scope.statement.attributes - set(dir(np)) - set(dir(np.ndarray))
        yield from (renamed(relative, 1.2) for relative in sorted({*own, *RESULT_FIELDS}))
    if owner.holds == "numpy.random":
        for generator in _generators(scope, node):
            yield scope.replace(node.value, generator, 0.8, "random")
    if node not in scope.trace.seen and node.value in scope.trace.seen:  # there is no such thing
        known = dir(OWNERS.get(owner.holds) or OWNERS.get(owner.sort) or np.random.Generator)
        close = get_close_matches(name, known, n=5, cutoff=0.55) + (["T"] if name == "t" else [])
        yield from (
            renamed(relative, 0.6) for relative in close if not REACHES_OUT.fullmatch(relative)
        )


def _relatives(name: str) -> list[str]:
    families = [family.split() for family in FAMILIES if name in family.split()]
    return list(dict.fromkeys(member for family in families for member in family if member != name))


def _generators(scope: Scope, node: ast.AST) -> list[str]:
    return [name for name, seen in scope.variables(node).items() if seen.holds == "Generator"]


def of_call(scope: Scope, node: ast.Call) -> Iterator[Edit]:
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    given = [scope.text(argument) for argument in node.args]
    named = [scope.text(keyword) for keyword in node.keywords]
    function, np_name = scope.text(node.func), scope.np

    def called(words: list[str], cost: float, kind: str, mark: ast.AST | None = None) -> Edit:
        return scope.replace(node, f"{function}({', '.join(words)})", cost, kind, mark)

    used = {keyword.arg for keyword in node.keywords}
    options = [*OPTIONS.get(name, ()), *(["ddof=1"] if name in ("std", "var") else [])]
    options += [f"{flag}={value}" for flag in _flags(scope, name) for value in (True, False)]
    for option in (option for option in options if option.partition("=")[0] not in used):
        yield called([*given, *named, option], 0.9, "axis" if "axis" in option else "option")
    if "keepdims=True" in options and not named:
        for axis in (0, 1):
            yield called([*given, f"axis={axis}", "keepdims=True"], 1.5, "axis")
    for at, keyword in enumerate(node.keywords):
        others = named[:at] + named[at + 1 :]
        yield called([*given, *others], 1.1, "option", keyword)
        yield called([*given, scope.text(keyword.value), *others], 1.6, "option", keyword)
        if node not in scope.trace.seen:
            whole = f"{function}({', '.join([*given, *others])})"
            yield scope.replace(node, f"{whole}[::-1]", 1.2, "option", keyword)
            for inner in (
                argument for argument in node.args if isinstance(argument, ast.Call)
            ):  # it was meant for this
                moved = [
                    f"{argument[:-1]}, {named[at]})".replace("(, ", "(")
                    if argument == scope.text(inner)
                    else argument
                    for argument in given
                ]
                yield called([*moved, *others], 1, "brackets", keyword)
        for word in KEYWORDS.split() if node not in scope.trace.seen else ():
            yield called(
                [*given, *others, f"{word}={scope.text(keyword.value)}"], 0.9, "option", keyword
            )
    yield from (
        called([*words, *named], cost, kind) for words, cost, kind in _arguments(scope, node, name)
    )
    yield from _other_forms(scope, node, name, given)
    if isinstance(node.func, ast.Name):
        arguments = ", ".join([*given, *named])
        for other in (
            [name, *_relatives(name)] if hasattr(np, name) and hasattr(builtins, name) else ()
        ):
            yield scope.replace(node, f"{np_name}.{other}({arguments})", 1.1, "function", node.func)
        if node.func not in scope.trace.seen:
            for module in (np_name, f"{np_name}.linalg"):
                yield scope.replace(node.func, f"{module}.{name}", 0.8, "import")
        elif scope.seen(node.func).sort != "function" and len(given) == 1:
            yield scope.replace(node, f"{name} * ({given[0]})", 0.8, "call")
        own = [
            statement.node.name
            for statement in scope.neighbours
            if isinstance(statement.node, ast.FunctionDef)
        ]
        for other in [*own, *{"min": ["max"], "max": ["min"], "int": ["float"]}.get(name, ())]:
            yield scope.replace(node.func, other, 1.2, "function")


def _flags(scope: Scope, name: str) -> list[str]:
    """Return the optional arguments of a function of the learner's."""
    nodes = (statement.node for statement in scope.neighbours)
    found = [node.args for node in nodes if isinstance(node, ast.FunctionDef) and node.name == name]
    return [
        parameter.arg
        for args in found
        for parameter in args.args[len(args.args) - len(args.defaults) :]
    ]


def _arguments(scope: Scope, node: ast.Call, name: str) -> Iterator[tuple[list[str], float, str]]:
    given = [scope.text(argument) for argument in node.args]
    for at in range(len(given)):
        yield given[:at] + given[at + 1 :], 2.1, "arguments"
        for later in range(at + 1, len(given)):
            swapped = given[:]
            swapped[at], swapped[later] = given[later], given[at]
            yield swapped, 1, "order"
    if given:
        together = f"({', '.join(given)})" if len(given) > 1 else given[0]
        yield [together], 0.9, "arguments"
        yield [f"size={together}"], 0.9, "arguments"
        yield [*given[:-1], f"size={given[-1]}"], 1.2, "arguments"
        yield [f"*{given[0]}", *given[1:]], 1.6, "arguments"
        yield [f"({given[0]}, {given[0]})", *given[1:]], 1.5, "size"
        yield [f"(1, {given[0]})", *given[1:]], 1.5, "size"
    if len(given) > 1 and isinstance(node.args[0], ast.Call):  # a bracket is closed too early
        yield [f"{given[0][:-1]}, {', '.join(given[1:])})"], 0.9, "brackets"
    if node not in scope.trace.seen or name.endswith(("space", "range", "eye", "clip")):
        for extra in [*scope.variables(node), *scope.sizes(node), "0", "None"]:
            yield [*given, extra], 1.4 - 0.5 * (extra in scope.unused), "arguments"
            yield [extra, *given], 1.8, "arguments"


def _other_forms(scope: Scope, node: ast.Call, name: str, given: list[str]) -> Iterator[Edit]:
    np_name, function = scope.np, node.func
    owner = function.value if isinstance(function, ast.Attribute) else None
    is_method = owner is not None and scope.seen(owner).sort not in ("module", "unknown")
    if not given:
        yield scope.replace(node, scope.text(function), 0.9, "call")
    elif len(given) == 1:
        yield scope.replace(node, f"{scope.text(function)}[{given[0]}]", 1, "call")
    if owner and is_method:
        yield scope.replace(node, scope.atom(owner), 1.7, "extra")
        if name == "reshape":
            yield scope.replace(node, f"{scope.atom(owner)}.T", 1.2, "flip")
        arguments = ", ".join([scope.text(owner), *given, *map(scope.text, node.keywords)])
        for module in (np_name, f"{np_name}.linalg") if not REACHES_OUT.fullmatch(name) else ():
            yield scope.replace(node, f"{module}.{name}({arguments})", 1, "function")
        if name in ("dot", "matmul") and given:
            yield scope.replace(
                node, f"{scope.atom(node.args[0])} @ {scope.atom(owner)}", 1.3, "order"
            )
            yield scope.replace(node, f"{np_name}.outer({arguments})", 1.6, "product")
    if name.endswith(("range", "space")) and len(given) > 1:  # both ends are one off
        for step in ("- 1", "+ 1"):
            moved = [f"{scope.atom(argument)} {step}" for argument in node.args[:2]]
            yield scope.replace(
                node, f"{scope.text(function)}({', '.join([*moved, *given[2:]])})", 1.7, "count"
            )
    if name in ("rand", "randn", "default_rng", "RandomState") or (
        owner and "random" in scope.text(owner)
    ):
        for other, seen in scope.variables(node).items():  # numbers that the caller has drawn
            if seen.ndim and seen[:3] == scope.seen(node)[:3]:
                yield scope.replace(node, other, 1.1, "random")
        for generator in _generators(scope, node):
            yield scope.replace(
                node, f"{generator}.standard_normal(({', '.join(given)}))", 1, "random"
            )
            yield scope.replace(node, generator, 1, "random")
    if not node.args:
        return
    first = node.args[0]
    yield scope.replace(node, scope.text(first), 1.6 + 0.4 * (len(given) > 1), "extra", function)
    if name == "reshape" and not is_method:
        yield scope.replace(node, f"{scope.atom(first)}.T", 1.2, "flip")
    if name == "len":
        for text in ("{}.shape[1]", "{}.size"):
            yield scope.replace(node, text.format(scope.atom(first)), 1.3, "size")
    if isinstance(first, ast.BinOp | ast.UnaryOp):  # f(x - 1) for f(x) - 1
        (start, end), whole = scope.statement.span(node), scope.statement.text
        (left, right) = scope.statement.span(first)
        for part in (
            getattr(first, side) for side in ("left", "right", "operand") if hasattr(first, side)
        ):
            inner_start, inner_end = scope.statement.span(part)
            call = whole[start:left] + whole[inner_start:inner_end] + whole[right:end]
            yield scope.replace(
                node, whole[left:inner_start] + call + whole[inner_end:right], 1.3, "brackets"
            )
