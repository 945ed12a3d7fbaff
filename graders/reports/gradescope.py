"""The report as Gradescope's results.json."""

import json
from typing import Any

from graders.reports import text
from graders.reports.plain import plain
from graders.reports.record import ExerciseResult, Report


def render(report: Report) -> str:
    lines = [report.error, *report.notes]
    if report.exit_status == 1:
        lines.append(f"To see the same failures yourself: {text.repeat_command(report)}")
    results = {
        "score": report.score,
        "output": plain("\n".join(filter(None, lines))),
        # The default for `output` is a format that renders HTML.
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "tests": [_test(exercise, number) for number, exercise in enumerate(report.exercises, 1)],
        "extra_data": {
            key: getattr(report, key)
            for key in ("seed", "isolation", "grader_version", "numpy_version", "files_hash")
        },
    }
    return json.dumps(results, indent=2, allow_nan=False) + "\n"


def _test(exercise: ExerciseResult, number: int) -> dict[str, Any]:
    return {
        "name": exercise.name,
        "number": str(number),
        "score": exercise.score,
        "max_score": exercise.max_score,
        "status": "passed" if exercise.status == "passed" else "failed",
        "output": text.explanation(exercise),
    }
