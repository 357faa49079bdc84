"""The values in a model, and exact numbers."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._errors import SortError

Number = int | float | Fraction | Decimal

# A longer float is likelier the rounded result of a computation than something that was typed.
_FLOAT_DIGITS = 12


def exact(value: object) -> Fraction:
    """A float counts as the decimal that it prints as."""
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float):
        decimal = Decimal(repr(float(value)))
        if len("".join(map(str, decimal.as_tuple().digits)).rstrip("0")) > _FLOAT_DIGITS:
            raise SortError(f"the float {value} may have been rounded; write an exact number, such as Fraction(1, 3)")
        value = decimal
    if isinstance(value, Decimal) and value.is_finite():
        return Fraction(value)
    raise SortError(f"expected a term or a number, and found {value!r}")


# Both go through `Decimal`, since `int` and `str` refuse to convert over 4,300 digits.
def write_number(value: Fraction) -> str:
    numerator = f"{Decimal(value.numerator):f}"
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator):f}"


def read_number(text: str, is_integer: bool) -> int | Fraction:
    parts = [int(Decimal(part)) for part in text.split("/")]
    return parts[0] if is_integer else Fraction(*parts)


@dataclass(frozen=True)
class Constructed:
    """A value of a datatype: the name of a constructor, and the values of its arguments."""

    name: str
    args: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.args))})" if self.args else self.name


@dataclass(frozen=True)
class Array:
    """A value of an array: its `items` at some indices, and `otherwise` at all others."""

    items: Mapping[Any, Any] = field(hash=False)
    otherwise: Any

    # Indexing never fails, so iteration would never end.
    __iter__ = None

    def __getitem__(self, index: Any) -> Any:
        return self.items.get(checked_value(index), self.otherwise)


def checked_value(value: object) -> object:
    """Anything else, such as a term, is in no table, and would quietly get the value for all others."""
    if isinstance(value, float):
        return exact(value)
    if not isinstance(value, numbers.Rational | Constructed | Array):
        raise TypeError(f"{value!r} is no value; to evaluate a term, write model[term]")
    return value
