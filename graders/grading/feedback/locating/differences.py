"""Says in words what a value is, and how it differs from the one that it should be."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from graders.authoring.numerics.measures import Array, align_signs, norm
from graders.grading.feedback.locating.sizes import Sizes, on_every_input
from graders.grading.feedback.locating.truth import (
    ALL,
    KEPT,
    KEPT_REVERSED,
    REVERSED,
    SMALLEST,
    Form,
)

SAME, RELATED, SLIGHT = 1e-11, 1e-7, 1e-4
"""How far two arrays may differ, for their size, to be equal, related, or nearly equal."""
Values = tuple[Array, Array, Sizes]
"""The learner's value and the true one, with the sizes of their input."""
Pairs = Sequence[Values]
PIECES = ("row", "column", "entry")
TRANSPOSE = "the transpose of "


def name_of(form: Form, sizes: Sizes) -> str:
    """Return what a form is called in a sentence, such as "the first k variances"."""
    name, count = form.step.name, _count(form, sizes)
    if form.layout in ("row", "column") and name.endswith(("directions", "vectors")):
        return f"one of {name}" if form.layout == "column" else f"one entry of each of {name}"
    if form.layout in PIECES:
        return f"one {form.layout} of {name}"
    rest = name.removeprefix("the ")
    name = {
        KEPT: f"the first {count} {rest}",
        REVERSED: f"{name} in ascending order",
        KEPT_REVERSED: f"the first {count} {rest} in reverse order",
        SMALLEST: f"the last {count} {rest} (the smallest)",
    }.get(form.part, name)
    size = len(form.value) if form.layout == "diagonal" else form.value.size
    if form.part == KEPT and size >= np.size(form.step.value):
        name = form.step.name
    if form.layout == "transposed" and not form.step.name.startswith("the result"):
        if name.startswith(TRANSPOSE):
            return name.removeprefix(TRANSPOSE)
        return f"{name}, as rows" if form.step.keep else TRANSPOSE + name
    return f"{name}, on a diagonal" if form.layout == "diagonal" else name


def in_contrast(form: Form, found: Form | None, sizes: Sizes) -> str:
    """Return a form's name, with what sets it apart from the form of its step that was found."""
    name = name_of(form, sizes)
    if not (found and found.step.name == form.step.name):
        return name
    if (found.part, form.part) == (KEPT, ALL):
        return f"all of {name}"
    is_reversed = found.part in (REVERSED, KEPT_REVERSED) and form.part in (ALL, KEPT)
    return name + ", largest first" * is_reversed


def needed(form: Form, found: Form | None) -> Form:
    """Return a form to ask for. A reversed order is one repair's choice, unless it is the fault."""
    if found and found.step.name == form.step.name and found.part in (ALL, KEPT):
        return form
    if found and found.part == form.part:  # the order is the learner's own
        return form
    return replace(form, part={REVERSED: ALL, KEPT_REVERSED: KEPT}.get(form.part, form.part))


def is_same(yours: Array, true: Array, form: Form | None, tolerance: float = SAME) -> bool:
    """Return whether two values are equal, but for any signs that the step leaves free."""
    return yours.shape == true.shape and _close(_aligned(yours, true, form), true, tolerance)


def difference(
    subject: str,
    yours: Array,
    true: Array,
    forms: tuple[Form | None, Form],
    sizes: Sizes,
    others: Iterable[Values],
) -> str:
    """Return a sentence that says how a variable's value differs from the true one.

    `others` has the two values on further inputs, of which the sentence must be true as well.
    """
    found, form = forms
    wanted, as_given = name_of(needed(form, found), sizes), (yours, true, sizes)
    # "The value returned as Z should hold the result Z" would say nothing.
    is_named = not (subject.startswith("The value") and wanted.startswith("the result"))
    if yours.squeeze().shape == true.squeeze().shape:
        if is_same(yours.reshape(true.shape), true, form):
            held = f"holds {wanted}" if is_named else "holds the right numbers"
            if yours.shape == true.shape:
                return (
                    f"{subject} {held}, but its signs do not agree with those of the other values."
                )
            return f"{subject} {held}, but {_shapes([as_given, *others], form)}."
        yours = _aligned(yours.reshape(true.shape), true, form)
    is_other = found and found.key != form.key
    if found and is_other and not (found.layout in PIECES and found.step.name == form.step.name):
        if is_named:
            return _other_step(subject, found, needed(form, found), sizes)
        if not found.step.name.startswith("the result"):
            return f"{subject} is wrong: it holds {name_of(found, sizes)}."
    if found and not (is_other or form.layout in PIECES or is_same(yours, true, form, SLIGHT)):
        return f"{subject} holds {wanted}, but not as it should be at this point."
    with np.errstate(all="ignore"):
        if yours.shape == true.shape:
            clause = _on_all_inputs((yours, true, sizes), others, form)
        else:
            clause = next(_of_shapes(yours, true, form, _shapes([as_given, *others], form)))
    return f"{subject} {f'should hold {wanted}, but' if is_named else 'is wrong:'} {clause}."


def _other_step(subject: str, found: Form, form: Form, sizes: Sizes) -> str:
    held, wanted = name_of(found, sizes), in_contrast(form, found, sizes)
    if found.step.name == form.step.name:
        if (found.part, form.part) == (ALL, KEPT) and found.layout == form.layout:
            uncut = f"They are not cut to the first {_count(form, sizes)}"
            return f"{subject} holds all of {found.step.name}. {uncut}."
        if form.step.keep and {found.layout, form.layout} == {"", "transposed"}:
            held, wanted = (
                name + ", as columns" * (not each.layout)
                for name, each in ((held, found), (wanted, form))
            )
    if held == wanted:
        return f"{subject} holds {held}, but transposed."
    return f"{subject} holds {held}, but it should hold {wanted}."


def _of_shapes(yours: Array, true: Array, form: Form, shapes: str) -> Iterator[str]:
    if is_same(yours.T, true, form):
        yield f"it is transposed: {shapes}"
    gaps = {np.sign(a - b) for a, b in zip(yours.shape, true.shape, strict=False)}
    if yours.ndim == true.ndim and yours.size and not gaps >= {1, -1}:
        shared = tuple(map(slice, map(min, yours.shape, true.shape)))
        if is_same(yours[shared], true[shared], form):
            count = "keeps too many" if yours.size > true.size else "leaves some out"
            yield f"it {count}: {shapes}"
    yield shapes


def _on_all_inputs(first: Values, others: Iterable[Values], form: Form) -> str:
    """Return the most telling statement about two arrays that no other input belies."""
    alike = [
        (_aligned(yours.reshape(true.shape), true, form), true, sizes)
        for yours, true, sizes in others
        if yours.squeeze().shape == true.squeeze().shape
    ]
    # A statement about rows or entries cannot be tested on an array that has too few.
    axes = first[1].squeeze().ndim
    witnesses = [each for each in alike if each[1].squeeze().ndim == axes and each[1].size != 2]
    said = [{*_of_values(*each, [first, *alike])} for each in witnesses]
    return next(
        clause for clause in _of_values(*first, alike) if all(clause in each for each in said)
    )


def _of_values(yours: Array, true: Array, sizes: Sizes, others: Pairs) -> Iterator[str]:
    """Yield the true statements about two arrays of one shape, the most telling first."""
    values, are = ("its values", "are") if true.size > 1 else ("its value", "is")
    right = "the right ones" if true.size > 1 else "the right one"
    if not np.isfinite(yours).all():
        yield "it holds NaN or infinity"
    if np.abs(yours).max(initial=0) <= SAME * np.abs(true).max(initial=0):
        yield f"{values} {are} zero"
    if _close(yours, np.trunc(true)) or _close(yours, np.floor(true)):
        yield "the fractions are cut off"
    if _close(yours, true, SLIGHT):
        yield f"{values} {are} slightly off, by more than rounding explains"
    if true.size == 1 and {
        gap := (yours - true).item(),
        *(float((a - b).sum()) for a, b, _ in others),
    } in ({1}, {-1}):
        yield f"it is 1 too {'large' if gap > 0 else 'small'}"
    if true.size == 1 and not others:  # any two numbers are related in some way
        yield "its value is wrong"
    ratio = float(np.vdot(true, yours) / np.vdot(true, true))
    if is_multiple := _close(yours, ratio * true):
        if _close(yours, -true):
            yield f"{values} {'have' if true.size > 1 else 'has'} the opposite sign"
        for words, factor in _factors(sizes):
            if abs(ratio / factor - 1) < RELATED and _fits_all(others, words, 1):
                yield f"{values} {are} {words} times {right}"
        for words, factor in _factors(sizes):
            if abs(ratio * factor - 1) < RELATED and _fits_all(others, words, -1):
                divisor = f"({words})" if " " in words and "sqrt" not in words else words
                yield f"{values} {are} {right} divided by {divisor}"
    for power, words in ((2, "square"), (0.5, "square root"), (-1, "reciprocal")):
        powers, plural = true**power, "s" * (true.size > 1)
        if np.isfinite(powers).all() and _close(yours, powers):
            yield f"{values} {are} the {words}{plural} of {right}"
        if true.size > 2 and not is_multiple and _close(yours / yours.sum(), powers / powers.sum()):
            yield f"{values} are proportional to the {words}s of {right}"
    if is_multiple and ratio > 0:
        if true.size > 1:  # a factor that varies may be above 1 on one input and below on another
            is_steady = all(_close(abs(a), ratio * abs(b)) for a, b, _ in others)
        else:
            is_steady = true.item() > 0 and all(
                (norm(a) > norm(b)) == (ratio > 1) for a, b, _ in others
            )
        too = ("too large" if ratio > 1 else "too small") if is_steady else "wrong"
        yield f"{values} are all {too} by one factor" if true.size > 1 else f"{values} is {too}"
    if true.size > 1:
        yield from _of_arrangement(yours, true)
        yield from _of_properties(yours.squeeze(), true.squeeze())
    yield "its values are different" if true.size > 1 else "its value is wrong"


def _of_arrangement(yours: Array, true: Array) -> Iterator[str]:
    lines = {0: "entries"} if true.squeeze().ndim == 1 else {0: "rows", 1: "columns"}
    yours, true = yours.squeeze(), true.squeeze()
    if yours.T.shape == true.shape and _close(yours.T, true):
        yield "it is transposed"
    for axis, words in lines.items():
        if _close(abs(np.flip(yours, axis)), abs(true)):
            yield f"its {words} are in reverse order"
    if _close(abs(yours), abs(true)):
        yield "some of its signs are wrong"
    if _close(np.sort(abs(yours), axis=None), np.sort(abs(true), axis=None)):
        yield "its entries are in the wrong places"
    if _close(yours, np.where(yours == 0, 0, true)):
        yield "some of its entries are still zero"
    if _close(yours, true + (yours - true).mean()):
        yield "every entry is off by the same amount"
    for axis, line in ((0, "column"), (1, "row")) if true.ndim == 2 else ():
        if true.shape[axis] > 1 and _close(yours, true + (yours - true).mean(axis, keepdims=True)):
            yield f"each {line} is shifted by a constant"
        factors = (yours * true).sum(axis, keepdims=True) / (true**2).sum(axis, keepdims=True)
        if true.shape[axis] > 1 and _close(yours, true * factors):
            yield f"each {line} is the right one times a factor of its own"
    if np.isclose(yours, true, rtol=RELATED, atol=0).mean() > 0.25:
        yield "only some of its entries are right"


def _of_properties(yours: Array, true: Array) -> Iterator[str]:
    """Yield each property that the true value has, and the learner's lacks."""
    properties: dict[str, Callable[[Array], bool]] = {
        "its entries do not add up to 1": lambda array: abs(array.sum() - 1) < RELATED,
        "it has negative entries": lambda array: bool((array >= 0).all()),
    }
    if true.ndim == 1:
        properties["its length is not 1"] = lambda array: abs(array @ array - 1) < RELATED
    elif true.ndim == 2:
        properties |= {
            "it is not symmetric": lambda array: (
                len(array) == len(array.T) and _close(array.T, array)
            ),
            "its columns do not have mean zero": lambda array: _close(array - array.mean(0), array),
            "its columns do not have length 1": lambda array: np.allclose((array**2).sum(0), 1),
        }
    yield from (lack for lack, holds in properties.items() if holds(true) and not holds(yours))


def _factors(sizes: Sizes) -> Iterator[tuple[str, float]]:
    """Yield the factors that a slip commonly brings in. Other sizes would fit by chance."""
    for letter, n in sizes.items():
        if letter in ("N", "n") and n > 1:
            less = f"({letter} - 1)"
            named: dict[str, float] = {letter: n, less[1:-1]: n - 1}
            named |= {f"{less} / {letter}": (n - 1) / n, f"{letter} / {less}": n / (n - 1)}
            for words, factor in named.items():
                yield words, factor
                yield f"sqrt({words})", factor**0.5
    yield "100", 100


def _fits_all(others: Pairs, words: str, power: int) -> bool:
    """Return whether the factor of this name holds on the other inputs too, so is no chance."""
    return all(
        abs(norm(yours) - factor**power * norm(true)) <= RELATED * norm(yours)
        for yours, true, sizes in others
        for name, factor in _factors(sizes)
        if name == words
    )


def _aligned(yours: Array, true: Array, form: Form | None) -> Array:
    if not (form and form.step.sign_free and 0 < true.ndim <= 2):
        return yours
    is_by_rows = true.ndim == 2 and (form.layout == "transposed" or len(true) == 1)
    return align_signs(yours, true, int(is_by_rows))


def _close(a: Array, b: Array, tolerance: float = RELATED) -> bool:
    return bool(np.abs(a - b).max(initial=0) <= tolerance * np.abs(b).max(initial=0))


def _count(form: Form, sizes: Sizes) -> str:
    letters = [letter for letter in "kr" if sizes.get(letter) == form.step.keep]
    if letters:
        return letters[0]
    return "few" if "k" in sizes else str(form.step.keep)  # it may be the k of an earlier fit


def _shapes(pairs: Pairs, form: Form) -> str:
    """Return both shapes in letters. A mere number would be that of an input that is not shown."""
    (yours, true, _), step = pairs[0], form.value
    found = on_every_input([(value.shape, sizes) for value, _, sizes in pairs])
    wanted = on_every_input([(value.shape, sizes) for _, value, sizes in pairs])
    has = f"has shape {found}" if found else "has the wrong shape"
    has = has if yours.ndim else "is a single number"
    if not true.ndim:
        return f"it {has}, and it must be a single number"
    if not yours.ndim and true.size > 1:  # several shapes may do in its place
        return f"it {has}"
    is_turned_later = true.shape == step.T.shape != step.shape
    must = "the code after it needs" if is_turned_later else "it must have"
    return f"it {has}, and {must} shape {wanted}" if wanted else f"it {has}"
