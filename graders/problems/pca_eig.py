"""Tables for PCA through the covariance."""

from graders.problems.pca import PCA


class PCAByEig(PCA):
    function = "pca_eig"


PROBLEMS = [PCAByEig]
