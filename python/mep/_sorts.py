"""Sorts."""

from typing import Self

from ._errors import SortError
from ._unique import Unique, checked_name


class Sort(Unique):
    """A nonempty set of which nothing else is known. Sorts of one name are one sort."""

    __slots__ = ("_kind", "_parts", "name")
    name: str
    _kind: str
    _parts: "tuple[Sort, ...]"

    def __new__(cls, name: str) -> Self:
        return cls._of("plain", checked_name(name), ())

    @classmethod
    def _of(cls, kind: str, name: str, parts: "tuple[Sort, ...]") -> Self:
        return cls._instance((kind, name, parts), name=name, _kind=kind, _parts=parts)

    def __reduce__(self) -> tuple[object, ...]:
        return Sort._of, (self._kind, self.name, self._parts)

    def __repr__(self) -> str:
        return self.name


BOOL = Sort._of("bool", "Bool", ())
INT = Sort._of("integer", "Int", ())
RATIONAL = Sort._of("rational", "Rat", ())
REAL = Sort._of("real", "Real", ())
INDIVIDUAL = Sort("$i")

NUMBERS = (INT, RATIONAL, REAL)


def ArraySort(index: Sort, element: Sort) -> Sort:
    """The sort of all functions from the indices to the elements."""
    return Sort._of("array", f"(Array {term_sort(index).name} {term_sort(element).name})", (index, element))


def term_sort(sort: object) -> Sort:
    if not isinstance(sort, Sort):
        raise TypeError(f"expected a sort, such as mep.INT, and found {sort!r}")
    if sort is BOOL:
        raise SortError("only a formula has the sort Bool, and no argument or variable is a formula")
    return sort
