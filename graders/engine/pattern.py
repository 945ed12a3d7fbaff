"""On which kind of input a check fails, in a sentence."""

from collections import Counter

from graders.engine.examination import Examination
from graders.engine.rubric import Check
from graders.problems.problem import Case

FOR_THE_GRADER = {"graded", "telltale", "reseeded"}
"""Traits that select witnesses, and would mean nothing to a learner."""


def where_it_fails(examination: Examination, check: Check, *, is_named: bool) -> str:
    first = examination.mismatches(check)[0].call
    fault = first.answer.fault
    never_ran = fault and (fault.fatal or fault.error == "NotImplementedError")
    if never_ran or check.together or check.on:
        return ""
    calls = [call for call in examination.calls_for(check) if type(call.given) is type(first.given)]
    failed = {mismatch.call for mismatch in examination.mismatches(check)}.intersection(calls)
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
    if failed.issuperset(set(examination.probes).intersection(calls)):
        return "It goes wrong even on ordinary, well-scaled input."
    kinds = ", ".join(_traits(first.case)) or "ordinary"
    return f"It is right on some input, but not on all. The first to fail was {kinds}."


def _traits(case: Case) -> list[str]:
    traits = dict.fromkeys([*case.traits, *case.given.shape_traits()])
    return [trait for trait in traits if trait not in FOR_THE_GRADER]
