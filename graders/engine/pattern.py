"""On which kind of input a check fails, in a sentence."""

from collections import Counter

from graders.authoring import Case
from graders.authoring.checks import Check
from graders.engine.run import ExerciseRun

FOR_THE_GRADER = {"graded", "route_test", "reseeded"}
"""Traits that select inputs, and would mean nothing to a learner."""


def where_it_fails(run: ExerciseRun, check: Check, *, is_named: bool) -> str:
    first = run.failures(check)[0].call
    crash = first.answer.crash
    never_ran = crash and (crash.ending or crash.error == "NotImplementedError")
    if never_ran or check.together or check.on:
        return ""
    calls = [call for call in run.calls_for(check) if type(call.given) is type(first.given)]
    failed = {mismatch.call for mismatch in run.failures(check)}.intersection(calls)
    among_all = Counter(trait for call in calls for trait in _traits(call.case))
    among_failed = Counter(trait for call in failed for trait in _traits(call.case))
    shared = [
        trait
        for trait in _traits(first.case)
        if among_failed[trait] == len(failed) and among_all[trait] < len(calls)
    ]
    if shared:
        return f"It goes wrong only on {min(shared, key=among_all.__getitem__)} input."
    if is_named:
        return ""
    if failed.issuperset(set(run.probes).intersection(calls)):
        return "It goes wrong even on ordinary, well-scaled input."
    kinds = ", ".join(_traits(first.case)) or "ordinary"
    return f"It is right on some input, but not on all. The first to fail was {kinds}."


def _traits(case: Case) -> list[str]:
    traits = dict.fromkeys([*case.traits, *case.given.shape_traits()])
    return [trait for trait in traits if trait not in FOR_THE_GRADER]
