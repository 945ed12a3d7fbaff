"""Matrices whose spectrum is known by construction. They are inputs, never truth."""

import numpy as np

from graders.authoring.numerics.measures import Array, Generator


def orthonormal(rng: Generator, rows: int, columns: int) -> Array:
    return np.linalg.qr(rng.standard_normal((rows, columns)))[0]


def centred_basis(rng: Generator, rows: int, columns: int) -> Array:
    """Return orthonormal columns that are also orthogonal to a column of ones."""
    noise = rng.standard_normal((rows, columns + 1))
    noise[:, 0] = 1
    return np.linalg.qr(noise)[0][:, 1:]


def planted(rng: Generator, n: int, d: int, sigma: Array) -> Array:
    """Return a centred table with these singular values, along random directions."""
    return embedded(rng, n, sigma[:, None] * orthonormal(rng, d, len(sigma)).T)


def embedded(rng: Generator, n: int, matrix: Array) -> Array:
    """Return a centred table of n rows with the matrix's singular values and directions."""
    table: Array = centred_basis(rng, n, len(matrix)) @ matrix
    return table


def graded(rng: Generator, n: int, d: int, condition: float) -> Array:
    return planted(rng, n, d, condition ** -np.linspace(0, 1, min(n - 1, d)))


def collinear(rng: Generator, n: int, gaps: Array) -> Array:
    """Return one column, and copies of it that differ by noise of these sizes."""
    first = rng.standard_normal((n, 1))
    return np.hstack([first, first + gaps * rng.standard_normal((n, len(gaps)))])


def hilbert(d: int) -> Array:
    return 1 / (np.arange(d) + np.arange(d)[:, None] + 1)


def lauchli(d: int, epsilon: float) -> Array:
    """Return ones above epsilon times the identity. Its Gram matrix rounds to all ones."""
    return np.vstack([np.ones(d), epsilon * np.eye(d)])
