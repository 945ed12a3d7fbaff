"""Checks grade learners; these grade the checks."""

import numpy as np
import pytest

from graders.reports import text
from tests.corpus import samples

RIGHT = [sample for sample in samples() if sample.is_right]
WRONG = [sample for sample in samples() if not sample.is_right]


@pytest.mark.parametrize("sample", RIGHT, ids=str)
def test_right_submission_passes(sample):
    result = sample.grade()
    assert (result.status, result.score, result.mistake) == ("passed", 10, None), result.message


@pytest.mark.parametrize("sample", WRONG, ids=str)
def test_wrong_submission_fails_for_the_right_reason(sample, tmp_path):
    result = sample.grade()
    assert (result.status, result.score < 10) == ("failed", True), result.message
    assert result.mistake in sample.true_names | ({None} if sample.mistake is None else set())

    screen = text.explanation(result).splitlines()
    assert len(screen) <= 23
    assert max(map(len, screen)) <= 80

    if call := dict(result.feedback.rows).get("call"):
        for name, content in result.feedback.saved_inputs.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        function = call.partition("(")[0]
        assert eval(call, {"np": np, function: lambda *given, **named: given or named})


def test_ids_are_unique():
    ids = [sample.id for sample in samples()]
    assert len(ids) == len(set(ids))
