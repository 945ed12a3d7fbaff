"""Tables for PCA through the covariance."""

from graders.pca.problems import PCA


class PCAByEig(PCA):
    function = "pca_eig"
