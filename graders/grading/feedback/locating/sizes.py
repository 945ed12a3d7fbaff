"""Names for sizes, such as N, D and k, as an exercise's docstring uses them."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from graders.authoring import Problem

SHAPE = re.compile(r"(\w+) (?:is )?\((\w+(?:, \w+)*),?\)")
NOT_SIZES = {"n_iter"}
LETTERS = {"n_components": "k"}

Shape = tuple[int, ...]
Sizes = dict[str, int]
Observed = Sequence[tuple[Shape, Sizes]]
"""The shapes of one value on several inputs."""


def sizes_of(given: Problem, docstring: str) -> Sizes:
    """Return the value of each letter, from phrases of the docstring such as "X is (N, D)"."""
    arguments = given.arguments.items()
    sizes = {
        LETTERS.get(name, name): value
        for name, value in arguments
        if type(value) is int and name not in NOT_SIZES
    }
    if "n_components" in given.arguments and (k := getattr(given, "k", None)):
        sizes["k"] = k  # a share of the variance stands for a count
    arrays = {name: value for name, value in arguments if isinstance(value, np.ndarray)}
    if not arrays and isinstance(X := getattr(given, "X", None), np.ndarray):
        arrays = {"X": X}
    stated = [found for found in SHAPE.findall(" ".join(docstring.split())) if found[0] in arrays]
    for name, symbols in stated or [
        (name, "N, D" if arrays[name].ndim > 1 else "D") for name in [*arrays][:1]
    ]:
        if len(letters := symbols.split(", ")) == arrays[name].ndim:
            named = zip(letters, arrays[name].shape, strict=True)
            sizes |= {letter: size for letter, size in named if not letter.isdigit()}
    return sizes


def in_letters(observed: Observed) -> str:
    """Return the first shape, with a letter for each size that has the same one in every call."""
    words = [word or str(size) for word, size in zip(_words(observed), observed[0][0], strict=True)]
    return f"({', '.join(words)}{',' * (len(words) == 1)})"


def on_every_input(observed: Observed) -> str:
    """Return a shape in letters, or nothing if some size has no name that fits every call."""
    return in_letters(observed) if all(_words(observed)) else ""


def in_letters_and_numbers(observed: Observed) -> str:
    letters, numbers = in_letters(observed), str(observed[0][0])
    return numbers if letters == numbers else f"{letters} = {numbers}"


def _words(observed: Observed) -> Iterator[str]:
    """Yield for each axis its letter, or its size if that never varies, or else nothing."""
    shape = observed[0][0]
    observed = [(other, sizes) for other, sizes in observed if len(other) == len(shape)]
    for axis, size in enumerate(shape):
        found = [
            f"{letter}{suffix}"
            for offset, suffix in ((0, ""), (-1, " - 1"), (1, " + 1"))
            for letter in observed[0][1]
            if all(other[axis] - offset == sizes.get(letter) for other, sizes in observed)
        ]
        is_constant = all(other[axis] == size for other, _ in observed)
        exact = [word for word in found if " " not in word]
        choices = exact or found * (not is_constant)
        if len(choices) == 1 and not (is_constant and size == 1):
            yield choices[0]
        else:
            yield str(size) * is_constant
