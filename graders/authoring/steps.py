"""A true intermediate value of an exercise, by which a learner's own values are recognised."""

from typing import Any

from graders.common.light_dataclass import dataclass


@dataclass(frozen=True, numerous=True)
class Step:
    """A value that right code may compute on its way. Steps of one name are the turns of a loop."""

    name: str
    """The value's name as it stands in a sentence, such as "the centred table"."""
    value: Any
    definition: str = ""
    """A sentence that says what the value is. A hint shows it."""
    sign_free: bool = False
    """Whether each column may have either sign."""
    keep: int | None = None
    """How many are kept, if the entries or columns are ranked with the largest first."""
    is_mistake: bool = False
    """Whether only wrong code computes it. Its name then says what the learner has instead."""
