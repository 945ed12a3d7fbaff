"""Trims a learner's program of the top-level code that it cannot afford and does not need."""

from collections import defaultdict

from graders.common.light_dataclass import dataclass
from graders.common.plain import one_line
from graders.course.catalog import Exercise
from graders.grading.submission.finding import Submission
from graders.grading.submission.modules import with_imports
from graders.runners.answers import Crash
from graders.runners.protocol import Program

MAX_LISTED = 10


@dataclass(frozen=True)
class Trimmed:
    """A program that leaves out some of its top level, and the notes that say what."""

    program: Program
    notes: list[str]


def trimmed(
    exercise: Exercise, submission: Submission, program: Program, crash: Crash
) -> Trimmed | None:
    """Leave out what the functions do not need, after `crash` has ended the whole program.

    All of it goes at once, because each further slow line would cost the time limit again.
    """
    from graders.grading.submission.top_level import only_defines, unneeded_statements

    left_out: dict[str, list[int]] = defaultdict(list)
    notes, others = [], []
    sources = with_imports(submission.modules[exercise.name], submission.modules)
    for source, index, node in unneeded_statements(sources, exercise.functions):
        place = f"{source.place(node.lineno)}: {one_line(source.line(node.lineno), 100)}"
        if (str(source.path), node.lineno) in crash.frames:
            notes.append(f"Skipped {place} ({crash} The graded functions do not need this line.)")
        elif only_defines(node):
            continue
        else:
            others.append(place)
        left_out[str(source.path)].append(index)
    if others:
        more = f"; and {len(others) - MAX_LISTED} more" if len(others) > MAX_LISTED else ""
        notes.append(
            "Skipped to save time and memory, as the graded functions do not need it: "
            f"{'; '.join(others[:MAX_LISTED])}{more}"
        )
    program = program._replace(left_out=dict(left_out))
    return Trimmed(program, list(dict.fromkeys(notes))) if left_out else None


def demo_statements(exercise: Exercise, submission: Submission) -> dict[str, list[int]]:
    """Return, by file, the indices of the statements that define nothing and are not needed."""
    from graders.grading.submission.top_level import only_defines, unneeded_statements

    found: dict[str, list[int]] = {}
    sources = with_imports(submission.modules[exercise.name], submission.modules)
    for source, index, node in unneeded_statements(sources, exercise.functions):
        if not only_defines(node):
            found.setdefault(str(source.path), []).append(index)
    return found
