"""The two families of tables that the stubs promise: fixed ones of every kind, and a draw."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property

import numpy as np

from graders.authoring.numerics import crafted, tables
from graders.authoring.numerics.measures import Array, Generator
from graders.authoring.numerics.sizes import LONG, Size
from graders.authoring.numerics.tables import Recipe, Role, Table, placed
from graders.common.light_dataclass import dataclass

Builder = Callable[[Generator, int, int], Array]
Form = Callable[[Generator, Array], Array]

# n, d, k. Some mistakes only run, or only show, on a square table or at k = D.
PROBES = [(12, 5, 3), (15, 6, 4), (11, 4, 4), (6, 6, 3), (7, 7, 4), (5, 5, 5), (5, 8, 3), (6, 9, 4)]
EDGES = [(2, 1, 1), (2, 2, 2), (2, 5, 1), (9, 1, 1), (9, 4, 1), (4, 7, 4), (9, 2, 2), (150, 4, 2)]
# Small enough to work by hand, and so the first choice for showing a failure.
SMALL = [
    [[0], [1]],
    [[0, 1], [1, 0]],
    [[0, 0], [1, 2]],
    [[0, 0], [0, 1], [3, 1]],
    [[0, 0, 1], [1, 2, 3]],
    [[0, 0, 1], [0, 2, 0], [4, 1, 3]],
    [[0, 0, 1], [0, 2, 0], [4, 1, 3], [1, 0, 0]],
]


@dataclass(frozen=True, eq=False)
class Domain:
    spectra: dict[str, Builder]
    """Each builds a centred table. The key is its trait; a generic table has none."""
    forms: dict[str, Form]
    """Each scales, moves or stores a centred table."""
    crafted_tables: Callable[[Generator], Iterator[Table]]
    smallest: float
    """How far below the others the last singular value of a large table is."""

    @cached_property
    def fixed_tables(self) -> list[Table]:
        """Return the tables that are the same on every seed, so that no verdict rests on chance."""
        rng = np.random.default_rng(0)
        found = [self._table(rng, *probe, role=Role.PROBE) for probe in PROBES]
        for X in (np.array(rows, float) for rows in SMALL):
            found += [Table(X, k) for k in sorted({1, min(X.shape)})]
        found += [self._table(rng, *edge) for edge in EDGES]
        for spectrum in list(self.spectra)[1:]:
            found += [self._table(rng, *size, spectrum) for size in [(14, 7, 7), (6, 8, 3)]]
        for form in list(self.forms)[1:]:
            found += [self._table(rng, *size, "", form) for size in [(11, 5, 4), (5, 7, 3)]]
        return [*found, *self.crafted_tables(rng)]

    def drawn(self, recipe: Recipe, rng: Generator) -> Table:
        spectrum = list(self.spectra)[recipe.spectrum % len(self.spectra)]
        form = list(self.forms)[recipe.form % len(self.forms)]
        k = 1 + recipe.k % min(recipe.n, recipe.d)
        return self._table(rng, recipe.n, recipe.d, k, spectrum, form)

    def _table(
        self,
        rng: Generator,
        n: int,
        d: int,
        k: int,
        spectrum: str = "",
        form: str = "",
        role: Role = Role.ORDINARY,
    ) -> Table:
        X = self.forms[form](rng, self.spectra[spectrum](rng, n, d))
        return Table(X, k, tuple(trait for trait in f"{spectrum},{form}".split(",") if trait), role)


@cache  # several exercises share each one
def large_table(domain: Domain, size: Size) -> Table:
    """Build a table of this size, which is the same on every seed."""
    rng, n, d = np.random.default_rng(0), size.n, size.varying or size.d
    sigma = 0.3 ** np.linspace(0, 1, min(n - 1, d))
    if size != LONG and size.k < n:  # a branch for large tables must be as stable as the rest
        sigma[-1] *= domain.smallest
    X = placed(rng, crafted.planted(rng, n, d, sigma), offset=0.5)
    if size.varying:
        whole = np.tile(rng.integers(1, 5, size.d).astype(float), (n, 1))
        whole[:, np.linspace(0, size.d - 1, d).astype(int)] = X
        X = whole
    return Table(X, size.k, (size.trait,), Role.DEEP)


def _hard(X: Array, *traits: str) -> Table:
    return Table(X, min(X.shape), traits, Role.HARD)


def _exact_cases(rng: Generator) -> Iterator[Table]:
    """Yield tables with exact ties and zeros, and ties that upset a general eigensolver."""
    yield Table(np.array([[1.0, 0], [-1, 0], [0, 1], [0, -1]]), 1, ("tied",))
    yield _hard(np.array([[0.0, 0, 0], [1, 2, 3], [2, 4, 6], [4, 8, 12]]), "rank-deficient")
    yield _hard(placed(rng, tables.rank_deficient(rng, 16, 10)), "rank-deficient")
    yield _hard(placed(rng, crafted.planted(rng, 20, 8, np.ones(8))), "tied")
    # eig turns a wide tie into complex pairs about nine times in ten, if a larger value dwarfs it.
    dwarfed = np.array([1, *[0.01] * 9, 0.005, 0.002])
    for n in (16, 18, 20, 24):
        yield _hard(placed(rng, crafted.planted(rng, n, len(dwarfed), dwarfed)), "tied")
    # Equal to the last bit under any rounding, so code that mixes up equal values always shows it.
    yield _hard(np.array([[2.0, 0], [-2, 0], [0, 2], [0, -2]]), "tied")


def _extreme_cases(rng: Generator) -> Iterator[Table]:
    # No offset here: rounding the mean would destroy the small singular values.
    yield _hard(crafted.lauchli(2, 1e-9), "near-singular")
    yield _hard(crafted.lauchli(5, 1e-9), "near-singular")
    for n, d in [(24, 8), (24, 8), (2000, 5), (120, 8), (9, 9), (10, 10), (9, 14), (8, 20)]:
        yield _hard(crafted.graded(rng, n, d, 1e12), "near-singular", "graded")
    for scale in (1e-10, 1e10):
        yield _hard(scale * crafted.graded(rng, 20, 9, 1e12), "near-singular")
    below_cutoffs = np.array([1, 5e-5, 5e-7, 5e-9, 5e-11, 5e-12])
    yield _hard(crafted.planted(rng, 10, 6, below_cutoffs), "near-singular")
    yield _hard(crafted.collinear(rng, 24, np.geomspace(1e-8, 1e-11, 6)), "near-singular")
    yield _hard(crafted.embedded(rng, 16, crafted.hilbert(9)), "near-singular")
    yield _hard(1e8 + np.array([[0.0], [1], [3]]), "large-offset")
    yield _hard(placed(rng, tables.generic(rng, 24, 6), 1, 1e8), "large-offset")
    yield _hard(placed(rng, tables.generic(rng, 10, 4), 1e-6, 1e8), "large-offset")
    yield Table(tables.generic(rng, 12, 4) * [1e4, 1, 1e-2, 1e-4], 4, ("unevenly scaled",))
    yield Table(tables.generic(rng, 12, 4), 3, ("centred",))
    yield Table(np.zeros((3, 2)), 2, ("constant",))
    yield Table(np.full((7, 3), 0.1), 3, ("constant",))
    yield Table(rng.integers(0, 2, (12, 5)), 5, ("integer",))
    yield from _exact_cases(rng)


def hard_tables(rng: Generator) -> Iterator[Array]:
    """Yield near-singular, rank-deficient, tied and offset float64 tables, of up to 120 rows."""
    yield from (
        table.X for table in _extreme_cases(rng) if table.role is Role.HARD and len(table.X) <= 120
    )


def _moderate_cases(rng: Generator) -> Iterator[Table]:
    for n, d, spread in [(24, 8, 0.2), (12, 6, 30), (7, 7, 1), (6, 10, 0.2)]:
        yield _hard(placed(rng, crafted.graded(rng, n, d, 999), spread, 0), "near-singular")
    yield Table(
        placed(rng, tables.generic(rng, 20, 4), 1) * [50, 0.3, 4, 1], 3, ("unevenly scaled",)
    )
    yield from _exact_cases(rng)


def _stored(dtype: type, spread: float, offset: float) -> Form:
    return lambda rng, Xc: placed(rng, Xc, spread, offset).astype(dtype)


_SHARED_SPECTRA: dict[str, Builder] = {
    "": tables.generic,
    "rank-deficient": tables.rank_deficient,
    "tied": tables.tied,
    "nearly tied": tables.nearly_tied,
}
_SHARED_FORMS: dict[str, Form] = {
    "": placed,
    "Fortran-ordered": lambda rng, Xc: np.asfortranarray(placed(rng, Xc)),
    "strided": lambda rng, Xc: tables.strided(placed(rng, Xc)),
}

EXTREME = Domain(
    spectra=_SHARED_SPECTRA
    | {
        "rank-deficient,constant-column": tables.with_constant_column,
        "rank-deficient,repeated": tables.with_repeats,
        "near-singular": tables.graded(1e6),
    },
    forms=_SHARED_FORMS
    | {
        "tiny-scale": _stored(np.float64, 1e-10, 2),
        "huge-scale": _stored(np.float64, 1e10, 2),
        "large-offset": _stored(np.float64, 1, 1e8),
        "integer": _stored(np.int64, 5, 2),
        "integer,huge-scale": _stored(np.int64, 4e7, 8),
        "integer,large-offset": _stored(np.int64, 10, 9e7),
        "float32": _stored(np.float32, 3, 1e2),
        "float32,tiny-scale": _stored(np.float32, 1e-6, 2),
        "float32,huge-scale": _stored(np.float32, 1e6, 2),
    },
    crafted_tables=_extreme_cases,
    smallest=1e-8,
)
"""The tables of the core track."""

MODERATE = Domain(
    spectra=_SHARED_SPECTRA | {"near-singular": tables.graded(300)},
    forms=_SHARED_FORMS
    | {
        "small-scale": _stored(np.float64, 0.2, 2),
        "large-scale": _stored(np.float64, 50, 2),
        "offset": _stored(np.float64, 2, 8),
    },
    crafted_tables=_moderate_cases,
    smallest=0.8,
)
"""The tables of the later tracks."""
