"""A `dataclass` that is many times quicker to define, since a command defines dozens as it starts.

The standard one compiles up to six methods for each class. This one compiles none, and leaves it
to the type checker to keep a frozen class unchanged. A subclass of `Problem` needs the standard
one, which packs use for theirs.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import MISSING
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

Class = TypeVar("Class", bound=type)


@overload
def dataclass(cls: Class, /) -> Class: ...
@overload
def dataclass(
    *, frozen: bool = False, eq: bool = True, numerous: bool = False
) -> Callable[[Class], Class]: ...
@dataclass_transform(field_specifiers=(dataclasses.field,))
def dataclass(
    cls: Any = None, /, *, frozen: bool = False, eq: bool = True, numerous: bool = False
) -> Any:
    """A class with `numerous` instances gets a compiled `__init__`, which is quicker to call."""
    if cls is None:
        return lambda cls: _define(cls, frozen, eq, numerous)
    return _define(cls, frozen, eq, numerous)


def _define(cls: Any, frozen: bool, eq: bool, numerous: bool) -> Any:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made, slowly, from its signature
    dataclasses.dataclass(cls, init=numerous, repr=False, eq=False)
    if not numerous:
        cls.__init__ = _initializer(cls)
    cls.__repr__ = vars(cls).get("__repr__", _repr)
    if eq:
        compared = (field.name for field in dataclasses.fields(cls) if field.compare)
        key = attrgetter("__class__.__name__", *compared)
        cls.__eq__ = lambda self, other: (
            key(self) == key(other) if type(self) is type(other) else NotImplemented
        )
        cls.__hash__ = (lambda self: hash(key(self))) if frozen else None
    return cls


def _initializer(cls: Any) -> Callable[..., None]:
    fields = dataclasses.fields(cls)
    in_order = [field.name for field in fields if field.init]
    names = {field.name for field in fields}
    defaults = {field.name: field.default for field in fields if field.default is not MISSING}
    factories = [(field.name, make) for field in fields if callable(make := field.default_factory)]
    has_more = hasattr(cls, "__post_init__")

    def initialize(self: Any, /, *values: Any, **named: Any) -> None:
        given = dict(zip(in_order, values, strict=False), **named)
        if len(given) < len(values) + len(named):
            raise TypeError(f"{cls.__name__}() got too many arguments")
        for name, make in factories:
            if name not in given:
                given[name] = make()
        vars(self).update(every := defaults | given)
        if every.keys() != names:
            name = min(every.keys() ^ names)
            fault = "is missing the" if name in names else "got an unexpected keyword"
            raise TypeError(f"{cls.__name__}() {fault} argument '{name}'")
        if has_more:
            self.__post_init__()

    return initialize


def _repr(self: Any) -> str:
    shown = (field.name for field in dataclasses.fields(self) if field.repr)
    values = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
    return f"{type(self).__qualname__}({values})"
