"""The steps from documents and queries to each query's nearest documents."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from graders.authoring import Step
from graders.katas._pca.steps import new_rows, pca


def steps(given: Any) -> Iterator[Step]:
    yield Step("the documents", given.documents)
    yield from pca(given.documents, given.k)
    yield from new_rows(given.documents, given.queries, given.k, "queries")
    V = given.truth.V[:, : given.k]
    differences = (given.queries[:, None] - given.documents) @ V
    squares = (differences**2).sum(axis=2)
    about = "A distance is between the scores of one query and those of one document."
    yield Step("the squared distances", squares, about)
    yield Step("the distances", np.sqrt(squares), about)
    yield Step("the nearest documents", given.expected["indices"])
    yield Step("the documents in order of distance", np.argsort(squares, axis=1))
    yield Step("the squared differences between the scores", differences**2)
    queries, documents = given.centred_rows @ V, given.truth.matrix @ V
    yield Step("the dot products of the scores", queries @ documents.T)
    yield Step("the squared lengths of the queries' scores", np.sum(queries**2, axis=1))
    yield Step("the squared lengths of the documents' scores", np.sum(documents**2, axis=1))
    yield Step("the squared distances with the opposite sign", -squares, about)
    for row in squares:  # the turns of a loop over the queries
        yield Step("the distances from one query", np.sqrt(row), about)
        yield Step("the squared distances from one query", row, about)
    yield Step("the farthest documents first", np.argsort(-squares, axis=1), is_mistake=True)
