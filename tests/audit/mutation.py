"""Cosmic Ray mutates every reference solution, and the graders judge each mutant."""

import tomllib
from itertools import count
from pathlib import Path

from tests.audit.soak import on_every_core
from tests.corpus import Sample
from tests.helpers import CATALOG

STILL_CORRECT = Path(__file__).with_name("still_correct.toml")


def mutants(exercise):
    from cosmic_ray import plugins
    from cosmic_ray.mutating import mutate_code

    source = exercise.solution
    for name in sorted(plugins.operator_names()):
        operator = plugins.get_operator(name)
        for occurrence in () if operator.arguments() else count():
            if (code := mutate_code(source, operator(), occurrence)) is None:
                break
            changed = [
                line.strip() for line in code.splitlines() if line not in source.splitlines()
            ]
            yield Sample(" ".join(changed), exercise.name, "fail", name, code)


def run():
    listed = {
        (group["exercise"], line)
        for group in tomllib.loads(STILL_CORRECT.read_text(encoding="utf-8"))["group"]
        for line in group["mutants"]
    }
    pool = [mutant for exercise in CATALOG.exercises for mutant in mutants(exercise)]
    survivors = []
    for mutant, result in zip(pool, on_every_core(Sample.grade_in_a_worker, pool), strict=True):
        if result.status == "passed":
            survivors.append((mutant.exercise, mutant.id))
        elif result.status != "failed":
            yield f"{mutant.exercise}: {mutant.id}: {result.message}"
    yield from (
        f"{name} survives as: {line}" for name, line in survivors if (name, line) not in listed
    )
    yield from (f"{name} is listed in vain: {line}" for name, line in listed - set(survivors))
    print(f"mutation: {len(pool) - len(survivors)} of {len(pool)} mutants rejected")
    print(f"  {sum(it in listed for it in survivors)} listed as still correct")
