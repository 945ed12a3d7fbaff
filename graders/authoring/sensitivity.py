"""A tolerance for any function, from how far rounding its inputs moves its own answer."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np

from graders.authoring.numerics import tolerances
from graders.authoring.numerics.measures import Array, norm
from graders.common.light_dataclass import dataclass

TRIALS = 6
LARGE_INPUT = 4000
"""With this many numbers, one trial already averages over many roundings."""
STEP = 2**10
"""A disturbance is this many roundings large, so that the answer's own rounding is no matter."""
SMALL_STEP = 2**6
"""A disturbance of this many roundings shows the answer's own rounding, where that is large."""
OWN_ROUNDING_FACTOR = 10
NEARBY_POINTS = 24
"""At one point, a number's rounding often happens not to show. At this many, it does."""
WHOLE_NUMBER_TOLERANCE = 0.01
"""A method that works in floats may miss a whole number by this, if rounding explains it."""

Arguments = dict[str, Any]
Results = dict[str, Array]


@dataclass(frozen=True)
class Sensitivity:
    """How the results move when the arguments are disturbed as rounding would disturb them."""

    arguments: Arguments
    expected: Results
    solve: Callable[[Arguments], Results]
    """Gives the results for other arguments, with their signs matched."""

    def overall(self, name: str) -> float:
        """Return the tolerance for the norm of a result's whole error."""
        tolerance = self._tolerance(name, ...)
        return self._floor if tolerance < self._floor and self._is_rounded_off(name) else tolerance

    def by_entry(self, name: str, *, is_whole: bool) -> float | Array:
        """Return a tolerance that is loose only for the entries that rounding decides.

        `is_whole` says that the result holds integers or booleans.
        """
        overall = self.overall(name)
        if is_whole:
            decided = _flags(self._changes_at_near_ties, name, 0, self.expected[name].shape)
            return np.where(decided, np.inf, min(overall, WHOLE_NUMBER_TOLERANCE))
        sizes = np.abs(self.expected[name].astype(complex))
        jump = np.sqrt(self._step) * (sizes + (sizes.size and _middle(sizes)) + self._unit)
        trials = [changes for changes, moves_integers in self._trials if not moves_integers]
        if not _flags(trials, name, jump, sizes.shape).any():
            return overall
        decided = _flags([*trials, *self._opposite_trials], name, jump, sizes.shape)
        rest = max(self._tolerance(name, ~decided), self._floor)
        return np.where(decided, overall, min(rest, overall))

    def _tolerance(self, name: str, entries: Any) -> float:
        size = norm(np.nan_to_num(self.expected[name][entries] * 1.0))
        moved, jump = self._eps * size, np.sqrt(self._step) * (size + 1)
        for changes, moves_integers in self._trials:
            if name not in changes:
                continue
            change = norm(changes[name][entries])
            if change <= jump:
                moved = max(moved, change * self._eps / self._step)
            elif not moves_integers:  # a jump is no smaller for a smaller disturbance
                moved = max(moved, change)
        # No answer can be held to more digits than the solution has, as in a finite difference.
        tolerance, trials = moved * self._factor, self._small_trials
        if not self._is_large and self._roughness(name, entries) * OWN_ROUNDING_FACTOR > tolerance:
            trials = [*trials, *self._small_trials_nearby]
        small = [norm(changes[name][entries]) for changes in trials if name in changes]
        own_rounding = max((change for change in small if change <= jump), default=0)
        return max(tolerance, own_rounding * OWN_ROUNDING_FACTOR)

    def _roughness(self, name: str, entries: Any) -> float:
        """Return how far a result is from smooth nearby, through its own rounding or a kink."""
        moves = [changes[name][entries] for changes in self._first_points if name in changes]
        return norm(np.diff(moves, 2, axis=0)) if moves else 0

    def _is_rounded_off(self, name: str) -> bool:
        """Return whether a small result ignores a small disturbance, as log(1 + 1e-12) does.

        Its movement then says nothing of how far another method may be off.
        """
        values = [*self.arguments.values(), *self._arrays]
        if not any(map(_holds_floats, values)):
            return not self.expected[name].any()
        return any(name in changes and not changes[name].any() for changes in self._small_trials)

    @cached_property
    def _arrays(self) -> list[Array]:
        return [array for value in self.arguments.values() for array in _arrays_in(value)]

    @cached_property
    def _unit(self) -> float:
        """Return the size of the arguments, but no more than 1."""
        return min(max(map(_largest, self._arrays), default=1), 1)

    @property
    def _floor(self) -> float:
        """Return the tolerance for a result that is what remains when larger numbers cancel."""
        return self._factor * self._eps * self._unit

    @cached_property
    def _is_single(self) -> bool:
        return any(array.dtype == np.float32 for array in self._arrays)

    @property
    def _is_large(self) -> bool:
        return sum(array.size for array in self._arrays) > LARGE_INPUT

    @property
    def _eps(self) -> float:
        return float(np.finfo(np.float32 if self._is_single else np.float64).eps)

    @property
    def _step(self) -> float:
        return self._eps * (4 if self._is_single else STEP)

    @property
    def _factor(self) -> float:
        return tolerances.relative(max((sum(array.shape) for array in self._arrays), default=0), 1)

    @cached_property
    def _trials(self) -> list[tuple[Results, bool]]:
        """Return each trial's changes, and whether it disturbed the integers too.

        Integers may be labels or indices, so only the last trials treat them as measurements.
        """
        rng = np.random.default_rng(0)
        is_plain = all(array.dtype.kind == "f" for array in self._arrays)
        found = []
        for trial in [1] if is_plain and self._is_large else range(TRIALS):
            integers = trial >= TRIALS - 2
            found.append((self._trial(rng, self._step, integers, trial % 2 == 0), integers))
        return found

    @cached_property
    def _opposite_trials(self) -> list[Results]:
        """Return the changes under pairs of opposite disturbances.

        A tie that one leaves as it was is broken the other way by its opposite.
        """
        return [
            self._trial(np.random.default_rng(seed), sign * self._step, False, seed % 2 == 0)
            for seed in range(TRIALS)
            for sign in (1, -1)
        ]

    @cached_property
    def _small_trials(self) -> list[Results]:
        return [
            self._trial(np.random.default_rng(0), sign * SMALL_STEP * self._eps, False, True)
            for sign in (1, -1)
        ]

    @cached_property
    def _first_points(self) -> list[Results]:
        return [self._along_a_line(point) for point in range(1, 9)]

    @cached_property
    def _small_trials_nearby(self) -> list[Results]:
        """Return the changes under a small disturbance of each of some nearby points."""
        further = map(self._along_a_line, range(len(self._first_points) + 1, NEARBY_POINTS + 1))
        found = []
        for point, old in enumerate([*self._first_points, *further], 1):
            new = self._along_a_line(point, SMALL_STEP)
            found.append({name: np.asarray(new[name] - old[name]) for name in old.keys() & new})
        return found

    def _along_a_line(self, point: int, roundings: int = 0) -> Results:
        """Return the changes at one of some points that are just far enough apart to round anew."""
        step = float(point * np.sqrt(self._eps) / 8 + roundings * self._eps)
        changes = self._float_changes(partial(_shifted, step=step, rng=np.random.default_rng(0)))
        near = np.sqrt(self._step)
        return {
            name: change
            for name, change in changes.items()
            if norm(change) <= near * (norm(self.expected[name] * 1.0) + self._unit)
        }

    def _trial(self, rng: np.random.Generator, step: float, integers: bool, each: bool) -> Results:
        return self._changes(lambda value: _disturbed(value, step, rng, integers, by_entry=each))

    @cached_property
    def _changes_at_near_ties(self) -> list[Results]:
        return [
            self._float_changes(
                partial(_disturbed_where_inexact, step=sign * self._step, salt=salt)
            )
            for salt in range(TRIALS)
            for sign in (1, -1)
        ]

    def _float_changes(self, move: Callable[[Array], Array]) -> Results:
        return self._changes(partial(_with_floats_moved, move=move))

    def _changes(self, disturb: Callable[[Any], Any]) -> Results:
        """Return how far each entry moves. A disturbance that breaks a promise says nothing."""
        try:
            with np.errstate(all="ignore"):
                results = self.solve(
                    {name: disturb(value) for name, value in self.arguments.items()}
                )
                changes = {
                    name: np.asarray(results[name] - expected * 1.0)
                    for name, expected in self.expected.items()
                    if results[name].shape == expected.shape
                }
        except Exception:
            return {}
        return {name: change for name, change in changes.items() if np.isfinite(norm(change))}


def _holds_floats(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind in "fc")


def _arrays_in(value: Any) -> list[Array]:
    """Return the arrays in an argument. A list of numbers counts as one."""
    if type(value) not in (list, tuple):
        return [value] if isinstance(value, np.ndarray) else []
    if value and all(isinstance(item, int | float) for item in value):
        return [np.array(value)]
    return [array for item in value for array in _arrays_in(item)]


def _flags(trials: Iterable[Results], name: str, limit: Any, shape: tuple[int, ...]) -> Array:
    """Mark the entries of a result that any trial moved by more than the limit."""
    moved = np.zeros(shape, bool)
    for changes in trials:
        moved |= np.abs(changes.get(name, 0)) > limit
    return moved


def _middle(values: Array) -> float:
    """Return a median, without the slow import that np.median makes."""
    return float(np.partition(values.ravel(), values.size // 2)[values.size // 2])


def _largest(array: Array) -> float:
    """Return the largest finite magnitude. An infinity, as in a mask, is no measurement."""
    if array.dtype.kind not in "fciu":
        return 1
    return float(np.abs(array).max(initial=0, where=np.isfinite(array)))


def _disturbed(
    value: Any, step: float, rng: np.random.Generator, integers: bool, *, by_entry: bool
) -> Any:
    """Return the value with noise, relative to each entry or to the largest.

    A stable method is exact for some input that is this near.
    """
    if type(value) in (list, tuple):
        items = (float(item) if integers and type(item) is int else item for item in value)
        return type(value)(_disturbed(one, step, rng, integers, by_entry=by_entry) for one in items)
    if isinstance(value, float):
        return value * (1 + step * rng.standard_normal())
    if not isinstance(value, np.ndarray) or value.dtype.kind not in ("fciu" if integers else "fc"):
        return value
    noise = np.asarray(rng.standard_normal(value.shape))
    if value.ndim == 2 and np.array_equal(value, value.T):
        noise = (noise + noise.T) / 2
    size = np.abs(value) if by_entry else _largest(value) * (value != 0)
    moved = np.where(np.isfinite(value), value + step * size * noise, value)
    return moved.astype(value.dtype if value.dtype.kind in "fc" else float)


def _with_floats_moved(value: Any, move: Callable[[Array], Array]) -> Any:
    """Return the value with each float and each array of floats moved, in its own type."""
    if type(value) in (list, tuple):
        return type(value)(_with_floats_moved(item, move) for item in value)
    if not _holds_floats(value):
        return value
    moved = move(np.asarray(value))
    return float(moved) if isinstance(value, float) else moved.astype(value.dtype)


def _shifted(array: Array, step: float, rng: np.random.Generator) -> Array:
    """Return the array with each entry a little larger, a zero too."""
    size = np.where(array == 0, _largest(array) or 1, array)
    return array + step * size * rng.uniform(0.5, 1, array.shape)


def _disturbed_where_inexact(array: Array, step: float, salt: int) -> Array:
    """Disturb only what may have been rounded, so that a tie which is exact stays one.

    Numbers of few binary digits, such as 3 and 0.25, stay as they are. Equal numbers stay equal.
    """
    fraction, exponent = np.frexp(np.abs(array).astype(float))
    is_exact = fraction * 2 ** (12 if array.dtype == np.float32 else 24) % 1 == 0
    noise = np.sin((fraction + exponent) * 1e18 / (salt + 3))  # as good as random, for each value
    return np.where(is_exact | ~np.isfinite(array), array, array * (1 + step * noise))
