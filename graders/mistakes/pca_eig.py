"""Mistakes in pca_eig."""

from graders.mistakes import common, wrong_numerics, wrong_results, wrong_table
from graders.mistakes.mistake import WRONG_ROUTE_CAP, proven_by

svd_route = proven_by(
    "route",
    "svd-route",
    "Your smallest directions are sharper than any covariance matrix allows, so they come from "
    "the data itself. That is the next exercise; here, feel what forming the covariance costs.",
    cap=WRONG_ROUTE_CAP,
)

MISTAKES = [
    *common.FIRST,
    *wrong_table.ALL,
    *wrong_results.ALL,
    *wrong_numerics.ALL,
    svd_route,
]
