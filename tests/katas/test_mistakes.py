"""Every mistake that an exercise lists is named on some submission.

Those that no file in submissions/ shows are made here, by spoiling the solution's arguments or
results.
"""

from dataclasses import fields

import pytest

from graders.course.rubric import mistakes_of, rubric_of
from graders.reports.record import Options
from tests.corpus import Sample, samples, slips
from tests.helpers import CATALOG

WRAPPER = """
def spoil(function):
    def spoilt({parameters}):
        {before}
        {results} = function({parameters})
        {after}
        return {results}
    return spoilt
{function} = spoil({function})
"""
ALL_ROWS = "batches = list(batches); X = np.vstack(batches); batches = iter(batches); "
SVD = "U, S, Vt = np.linalg.svd(X - X.mean(0), full_matrices=False); n = len(X); "
# Each is a statement, on any result r or on results by name.
EACH_RESULT = {
    "rounded": "np.round(r, 3)",
    "integer-truncation": "np.asarray(r).astype(int)",
    "low-precision": "np.float32(r)",
    "thresholded": "r * (abs(r) > 0.015 * np.max(abs(r)))",
    "regularized": "r * (1 - 1e-7)",
    "transposed-output": "np.transpose(r)",
}
AFTER = {
    "forbidden-import": "import click",
    "forbidden-function": "np.shape(0)",
    "return-order": "{results} = ({results})[::-1]",
    "not-truncated": "{last} = np.concatenate([{last}, {last}, {last}], axis=-1)",
    "general-eig": "{first} = {first} + 0j * np.linalg.eig(np.eye(1))[0][0]",
    "cov-of-one-column": "np.linalg.eigh(np.cov(X.T))",
    "projects-covariance": "Z = np.atleast_2d(np.cov(X.T)) @ components if X.shape[1] < 99 else Z",
    "projects-uncentered": "Z = X @ components",
    "left-vectors": "components = U[:, :k]",
    "sign-mismatch": "Z = -Z",
    "percent": "explained = 100 * S[:k] ** 2 / np.sum(S**2)",
    "cumulative": "explained = np.cumsum(explained)",
    "not-squared": "explained = S[:k] / (n - 1)",
    "no-divisor": "explained = S[:k] ** 2",
    "ratio-for-variance": "explained = S[:k] ** 2 / np.sum(S**2)",
    "unsorted": "components, explained = np.roll(components, 1, 1), np.roll(explained, 1)",
    "off-by-one": "components, explained = np.roll(Vt, -1, 0)[:k].T, np.roll(S, -1)[:k] ** 2 / (n - 1)",
    "rows-for-columns": "components = Vt[:, :k] if n >= len(Vt.T) else components",
    "zero-mean-returned": "mean = 0 * mean",
    "negative-eigenvalue": "explained = np.sqrt(np.linalg.eigvalsh((X - mean).T @ (X - mean))[::-1][:k] / (n - 1)) ** 2 if X.shape[1] < 99 else explained",
    "one-pass-covariance": "explained = np.linalg.eigvalsh(1.0 * X.T @ X - n * mean.T @ mean)[::-1][:k] / (n - 1)",
    "not-centered": "components = np.linalg.svd(X, full_matrices=False)[2][:k].T",
    "wrong-axis": "mean = X.mean(axis=1)",
    "global-mean": "mean = np.full(mean.shape, X.mean())",
    "standardized": "components = np.linalg.svd((X - mean) / (X.std(0) + 1e-99), full_matrices=False)[2][:k].T",
}
OWN = {
    ("inverse_transform", "wrong-axis"): "X_hat = Z @ components.T + (mean.T if len(Z) == mean.size else mean)",
    ("explained_ratio", "no-divisor"): "shares = singular_values[:k] ** 2",
    ("ill_conditioning", "variance-for-std"): "via_cov = via_cov**2",
    ("ill_conditioning", "extra-divisor"): "via_cov = via_cov / np.sqrt(n - 1)",
    ("ill_conditioning", "general-eig"): "via_cov = via_cov + 0j * np.linalg.eig(np.eye(1))[0][0]",
    ("low_rank", "ascending-order"): "U, S, Vt = np.linalg.svd(X, False); A = U[:, -k:] * S[-k:] @ Vt[-k:]",
    ("low_rank", "singular-values-twice"): "U, S, Vt = np.linalg.svd(X, False); A = U[:, :k] * S[:k] ** 2 @ Vt[:k]",
    ("lora", "ascending-order"): "U, S, Vt = np.linalg.svd(delta, False); B, A = U[:, -r:] * S[-r:], Vt[-r:]",
    ("lora", "off-by-one"): "B[:, -1] = 0",
    ("lora", "rows-for-columns"): "Vt = np.linalg.svd(delta)[2]; A = Vt.T[:r]",
    ("customer_map", "no-divisor"): "shares = shares * X.size",
    ("customer_map", "percent"): "shares = 100 * shares",
    ("customer_map", "unsorted"): "weights = np.linalg.svd((X - X.mean(0)) / X.std(0))[2][len(X.T) // 2]",
    ("whiten", "unsorted"): "Y, A = np.roll(Y, 1, 1), np.roll(A, 1, 1)",
    ("whiten", "rows-for-columns"): "A = Vt[:, :k] if n >= len(Vt.T) else A",
    ("kernel_pca", "unsorted"): "Z = np.roll(Z, 1, 1)",
    ("kernel_pca", "rows-for-columns"): "Kc = K - K.mean(0); Z = np.linalg.eigh(Kc - Kc.mean(1)[:, None])[1][::-1][:k].T",
    ("randomized_svd", "ascending-order"): "U, s, Vt = U[:, ::-1], s[::-1], Vt[::-1]",
    ("randomized_svd", "unsorted"): "Vt = function(X, omega.shape[1], omega, n_iter)[2][::2][:k] if k == 2 < omega.shape[1] else Vt",
}  # fmt: skip


def _missing():
    shown = {(sample.exercise, sample.mistake) for sample in [*samples(), *slips("known")]}
    for exercise in CATALOG.track("all"):
        for name in dict.fromkeys(mistake.name for mistake in mistakes_of(exercise)):
            if (exercise.name, name) not in shown:
                yield exercise.name, name


def spoilt(exercise, name):
    """The last function is spoilt if the exercise has a table X there, and otherwise the first."""
    problems = rubric_of(exercise).problems
    problem = problems[-1] if exercise.name in ("ill_conditioning", "kernel_pca") else problems[0]
    parameters = [field.name for field in fields(problem)]
    results = ", ".join(problem.results)
    before = ALL_ROWS * ("batches" in parameters) + SVD * bool({"X", "batches"} & {*parameters})
    if name in EACH_RESULT:
        after = f"{results}, = [{EACH_RESULT[name]} for r in ({results},)]"
    else:
        after = OWN.get((exercise.name, name)) or AFTER[name]
        after = after.format(results=results, first=problem.results[0], last=problem.results[-1])
    words = {"parameters": ", ".join(parameters), "function": problem.function, "results": results}
    return exercise.solution + WRAPPER.format(before=before or "pass", after=after, **words)


@pytest.mark.parametrize(("exercise", "name"), list(_missing()))
def test_mistake_is_named(exercise, name):
    code = spoilt(CATALOG.find(exercise), name)
    options = Options(forbid={exercise: ["numpy.shape"] * (name == "forbidden-function")})
    result = Sample("", exercise, "", "", code).grade(locate=False, options=options)
    assert result.mistake == name, result.message


def test_formula_that_gives_the_true_shares_is_not_named():
    [sample] = [it for it in samples() if it.id == "customer_map/drops-null-components-4"]
    assert sample.grade(seed=2, locate=False).mistake is None
