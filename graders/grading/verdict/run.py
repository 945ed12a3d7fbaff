"""One exercise of one submission: its recorded calls, and how each check went."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from graders.authoring import Call, Case, Mismatch, Role
from graders.authoring.call import Unreadable
from graders.authoring.checks import KINDS, Check
from graders.common.light_dataclass import dataclass
from graders.course.cases import cases_of
from graders.course.catalog import Exercise
from graders.course.rubric import rubric_of
from graders.course.scripts import scripts_of
from graders.grading.submission.finding import Submission
from graders.grading.submission.source import Source
from graders.grading.verdict.job import Job
from graders.grading.verdict.trimming import demo_statements, trimmed
from graders.runners.answers import Answer, Crash
from graders.runners.protocol import Budget, Program, Runner
from graders.runners.worker.scripts import Scripts

GRACE = 0.2
"""The share of the time limit for what follows a timeout, and for work that no verdict needs."""
SLOW_TOP_LEVEL = 0.05
"""The share of the time limit from which a top level may be to blame for a later timeout."""


@dataclass(frozen=True, eq=False)
class ExerciseRun:
    """The recorded calls of one exercise. Reading them never runs the learner's code."""

    exercise: Exercise
    submission: Submission
    job: Job
    loaded: Answer
    calls: list[Call[Any]]
    program: Program
    load_seconds: float
    left_out: Sequence[str] = ()
    """Notes on the top-level code that `program` leaves out."""

    @property
    def checks(self) -> list[Check]:
        return rubric_of(self.exercise).checks

    @property
    def functions(self) -> list[str]:
        """Return the names of the functions and scripts that were called."""
        return [problem.function for problem in rubric_of(self.exercise).problems]

    @property
    def classes_by_script(self) -> dict[str, list[str]]:
        return self.program.scripts.classes if self.program.scripts else {}

    def is_unwritten(self, call: Call[Any]) -> bool:
        """Return whether the call has met a function or method that is still its stub."""
        crash = call.answer.crash
        if not (call.given.script and crash and crash.frames):
            return self.source.is_untouched([call.given.function])
        file, line = crash.frames[-1]
        return file in self.submission.files and self.submission.files[file].is_stub_at(line)

    @property
    def source(self) -> Source:
        source = self.submission.matches[self.exercise.name].source
        assert source, "a missing exercise is not run"
        return source

    @cached_property
    def files(self) -> list[str]:
        """Return every file of the learner's that ran."""
        answers = [self.loaded, *(call.answer for call in self.calls)]
        files = dict.fromkeys(file for answer in answers for file in answer.imported)
        return [file for file in files if file in self.submission.files]

    @property
    def interrupted(self) -> str | None:
        """Return whether the machine may have had a say in the verdict, and how."""
        required = (call.answer for call in self.calls if call.case.role is not Role.STRETCH)
        endings = (answer.crash.ending for answer in required if answer.crash)
        return next((ending for ending in endings if ending in ("timeout", "killed")), None)

    @cached_property
    def probes(self) -> list[Call[Any]]:
        return [call for call in self.calls if call.case.role is Role.PROBE]

    @cached_property
    def ordinary(self) -> list[Call[Any]]:
        """Return each function's generic inputs with more rows than columns, if it has any."""
        tall = [
            probe for probe in self.probes if not {"square", "wide"} & {*probe.given.shape_traits()}
        ]
        served = {type(call.given) for call in tall}
        return [probe for probe in self.probes if probe in tall or type(probe.given) not in served]

    @cached_property
    def required(self) -> list[Check]:
        return [check for check in self.checks if not check.stretch]

    def with_calls(self, more: list[Call[Any]]) -> "ExerciseRun":
        return replace(self, calls=[*self.calls, *more])

    def is_right(self, call: Call[Any]) -> bool:
        """Return whether it passes each check that can judge it alone."""
        checks = (check for check in self.required if check.reads(call.case) and not check.together)
        return not call.answer.crash and not any(check.mismatch([call]) for check in checks)

    def wrong_calls(self, function: str) -> list[Call[Any]]:
        calls = (failure.call for check in self.broken for failure in self.failures(check))
        return [call for call in dict.fromkeys(calls) if call.given.function == function]

    @cached_property
    def first_failures(self) -> dict[Check, Mismatch | None]:
        found = {check: self._first_failure(check) for check in self.checks}
        # A claim about several calls cannot leave out the unusable ones, so it is excused instead.
        return {
            check: None
            if isinstance(failure, Unreadable)
            and check.together
            and failure.call in self._rare_crashes
            and check.kind != "memory"
            else failure
            for check, failure in found.items()
        }

    def _first_failure(self, check: Check) -> Mismatch | None:
        calls = self.calls_for[check]
        rest = [call for call in calls if check not in call.has_passed]
        if len(rest) < len(calls) and not check.mismatch(rest):
            return None
        # A failure is judged among all the calls, since one of them may excuse another.
        return check.mismatch(calls)

    @cached_property
    def broken(self) -> list[Check]:
        """Return the required checks that did not pass."""
        return [check for check in self.required if self.first_failures[check]]

    def is_skipped(self, check: Check) -> bool:
        """Return whether the check met only an unreadable result, which the shape check reports."""
        return check.kind != "shape" and isinstance(self.first_failures[check], Unreadable)

    def failures(self, check: Check, role: Role | None = None) -> list[Mismatch]:
        """Return every call that breaks a check, where the verdict needed only the first."""
        if (first := self.first_failures[check]) is None:
            return []
        calls = [call for call in self.calls_for[check] if role in (None, call.case.role)]
        if check.together:
            return [first] if calls else []
        return [mismatch for call in calls if (mismatch := check.mismatch([call]))]

    @cached_property
    def calls_for(self) -> dict[Check, list[Call[Any]]]:
        found, crashes = {}, self._rare_crashes
        read: dict[object, list[Call[Any]]] = {}  # most checks read the same calls
        for check in self.checks:
            if (check.on, check.of) not in read:
                read[check.on, check.of] = [call for call in self.calls if check.reads(call.case)]
            found[check] = calls = read[check.on, check.of]
            needs_all = KINDS[check.kind].needs_every_answer or check.kind == "memory"
            if crashes and not (needs_all or check.together):
                found[check] = [call for call in calls if call not in crashes]
        return found

    @cached_property
    def _rare_crashes(self) -> set[Call[Any]]:
        """Return calls without a usable answer, from a function that answers ordinary input.

        The shape and stability checks charge for these, so that a crash at D = 1 does not also cost
        the points for everything that is right.
        """
        broken = {type(probe.given) for probe in self.ordinary if probe.unreadable}
        odd = (call for call in self.calls if not call.in_proper_form)
        return {call for call in odd if call.unreadable and type(call.given) not in broken}


def run_exercise(
    exercise: Exercise, submission: Submission, runner: Runner, job: Job
) -> ExerciseRun:
    """Have each input answered once. Every check then reads those answers."""
    run = _run_program(program_of(exercise, submission, job), exercise, submission, runner, job)
    crash = _crash_from_top_level(run)
    if crash and (less := trimmed(exercise, submission, run.program, crash)):
        run = _run_program(less.program, exercise, submission, runner, job)
        return replace(run, left_out=less.notes)
    return run


def _crash_from_top_level(run: ExerciseRun) -> Crash | None:
    """Return how the code ended, if its top level may have used up the time or the memory."""
    if crash := run.loaded.crash:
        return crash if crash.ending in ("timeout", "died") else None
    is_slow = run.load_seconds > SLOW_TOP_LEVEL * run.job.options.timeout
    crashes = (call.answer.crash for call in run.calls if call.case.role is not Role.STRETCH)
    for crash in filter(None, crashes):
        if crash.is_out_of_memory or (is_slow and crash.ending == "timeout"):
            return crash
    return None


def _run_program(
    program: Program, exercise: Exercise, submission: Submission, runner: Runner, job: Job
) -> ExerciseRun:
    inputs = [
        cases_of(problem, job.seed, job.use_cache) for problem in rubric_of(exercise).problems
    ]
    budget = Budget(job.options.timeout)
    loaded = runner.load(program, budget)
    load_seconds = budget.used
    calls: list[Call[Any]] = []
    on_failure = partial(job.on_failure, exercise) if job.on_failure else None
    for cases in inputs:
        if loaded.crash:
            calls += [Call(case, loaded) for case in cases]
            continue
        # One function that never returns does not cost the next its points.
        budget = budget if budget.left > 0 else spare_time(job)
        usual = [case for case in cases if case.role is not Role.STRETCH]
        calls += ask(runner, usual, budget, _checks_of_single_calls(exercise), on_failure)
        calls += ask(runner, [case for case in cases if case.role is Role.STRETCH], spare_time(job))
    for answer in (call.answer for call in calls):
        if answer.crash and answer.crash.forbidden == "function":  # it fails the whole exercise
            loaded = replace(loaded, crash=answer.crash)
            calls = [Call(call.case, answer) for call in calls]
            break
    return ExerciseRun(exercise, submission, job, loaded, calls, program, load_seconds)


def program_of(exercise: Exercise, submission: Submission, job: Job) -> Program:
    # An exercise that was not handed in is missing, not forbidden.
    allowed = [*job.options.allow_imports, *submission.matches]
    return Program(
        exercise.name,
        [*exercise.forbid, *job.options.forbid.get(exercise.name, [])],
        {name: source.runnable for name, source in submission.files.items()},
        {name: str(source.path) for name, source in submission.modules.items()},
        [name.partition(".")[0] for name in allowed],
        left_out={},
        scripts=_scripts(exercise, submission) if exercise.classes else None,
        functions=exercise.functions,
    )


def _scripts(exercise: Exercise, submission: Submission) -> Scripts:
    scripts = scripts_of(exercise)
    classes = {name: list(script.classes.values()) for name, script in scripts.items()}
    text = next(iter(scripts.values())).file_text
    return Scripts(text, classes, demo_statements(exercise, submission))


def load_for_a_demo(exercise: Exercise, submission: Submission, runner: Runner) -> None:
    """Load code that has passed its checks, leaving out what the checks had to."""
    job = Job([])
    program = program_of(exercise, submission, job)
    crash = runner.load(program, Budget(job.options.timeout)).crash
    if crash and crash.ending and (less := trimmed(exercise, submission, program, crash)):
        runner.load(less.program, Budget(job.options.timeout))


def _checks_of_single_calls(exercise: Exercise) -> list[Check]:
    # A pack's check may compare calls without saying so, and must then see them all at once.
    checks = [] if exercise.track.pack else rubric_of(exercise).checks
    return [check for check in checks if not check.together]


def ask(
    runner: Runner,
    cases: Sequence[Case],
    budget: Budget,
    checks: Sequence[Check] = (),
    on_failure: Callable[[], None] | None = None,
) -> list[Call[Any]]:
    """Return a call for each case. The `checks` judge the first calls while the rest still run."""
    calls: list[Call[Any]] = []
    holding = list(checks)

    def add(answers: list[Answer]) -> list[Call[Any]]:
        new: list[Call[Any]] = list(map(Call, cases[len(calls) :], answers))
        calls.extend(new)
        return new

    def judge(answers: list[Answer]) -> None:
        new = add(answers)
        for check in holding[:]:
            if check.mismatch([call for call in new if check.reads(call.case)]):
                holding.remove(check)
        for call in new:
            call.has_passed = tuple(holding)
        if on_failure and not all(check.stretch for check in checks if check not in holding):
            on_failure()

    answers = runner.call([case.request for case in cases], budget, judge if checks else None)
    add(answers[len(calls) :])
    return calls


def spare_time(job: Job) -> Budget:
    return Budget(job.options.timeout, used=job.options.timeout * (1 - GRACE))
