"""A `dataclass` that is four times quicker to define, since a command defines dozens as it starts.

The standard one compiles up to six methods for each class. This one compiles only `__init__`, and
leaves it to the type checker to keep a frozen class unchanged. A subclass of `Problem` needs the
standard one, which packs use for theirs.
"""

import dataclasses
from collections.abc import Callable
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

Class = TypeVar("Class", bound=type)


@overload
def dataclass(cls: Class, /) -> Class: ...
@overload
def dataclass(*, frozen: bool = False, eq: bool = True) -> Callable[[Class], Class]: ...
@dataclass_transform(field_specifiers=(dataclasses.field,))
def dataclass(cls: Any = None, /, *, frozen: bool = False, eq: bool = True) -> Any:
    if cls is None:
        return lambda cls: _define(cls, frozen, eq)
    return _define(cls, frozen, eq)


def _define(cls: Any, frozen: bool, eq: bool) -> Any:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made, slowly, from its signature
    dataclasses.dataclass(cls, repr=False, eq=False)
    cls.__repr__ = vars(cls).get("__repr__", _repr)
    if eq:
        compared = (field.name for field in dataclasses.fields(cls) if field.compare)
        key = attrgetter("__class__.__name__", *compared)
        cls.__eq__ = lambda self, other: (
            key(self) == key(other) if type(self) is type(other) else NotImplemented
        )
        cls.__hash__ = (lambda self: hash(key(self))) if frozen else None
    return cls


def _repr(self: Any) -> str:
    shown = (field.name for field in dataclasses.fields(self) if field.repr)
    values = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
    return f"{type(self).__qualname__}({values})"
