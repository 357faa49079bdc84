"""Terms and formulas, and Python's operators on them.

No expression has a truth value. Python would use it for `and`, `or`, `not` and `a < b < c`, and drop part of the formula.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NoReturn, Self

from ._errors import SortError
from ._sorts import BOOL, INT, NUMBERS, RATIONAL, REAL, Sort
from ._symbols import NUMBER, WORD, Symbol
from ._unique import Unique
from ._values import Number, exact, read_number, write_number

# `p & q & r` is one conjunction. Past this many parts, copying them for each `&` would cost too much.
_MAX_MERGED = 100


class Expression(Unique):
    """A `symbol` applied to `args`. Expressions that are written alike are one object, so `is` compares them."""

    __slots__ = ("args", "symbol")
    symbol: Symbol
    args: "tuple[Expression, ...]"

    def __new__(cls, *args: object) -> Self:
        raise TypeError("build expressions from such as mep.Const, mep.Int and mep.Bool, or use mep.parse")

    @classmethod
    def _of(cls, symbol: Symbol, args: "tuple[Expression, ...]" = ()) -> Self:
        return cls._instance((symbol, *map(id, args)), symbol=symbol, args=args)

    @property
    def sort(self) -> Sort:
        return self.symbol.result

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"`{self}` is neither true nor false in Python. Write &, | and ~ for and, or and not, "
            "(a < b) & (b < c) for a < b < c, and mep.If for a choice. `a is b` tells whether two are written alike"
        )

    def __rshift__(self, other: object) -> NoReturn:
        raise TypeError("write mep.Implies(p, q), since Python would read p & q >> r as p & (q >> r)")

    def __reduce__(self) -> tuple[object, ...]:
        return expression, (self.symbol, self.args)

    def __repr__(self) -> str:
        from ._printing import show

        return show(self)


class Formula(Expression):
    """Takes `&`, `|`, `~` and `^`. Between formulas, `==` is equivalence."""

    __slots__ = ()
    __hash__ = object.__hash__

    def __and__(self, other: "FormulaLike") -> "Formula":
        return self._merged("and", other)

    def __rand__(self, other: "FormulaLike") -> "Formula":
        return formula(other) & self

    def __or__(self, other: "FormulaLike") -> "Formula":
        return self._merged("or", other)

    def __ror__(self, other: "FormulaLike") -> "Formula":
        return formula(other) | self

    def __invert__(self) -> "Formula":
        return connect("not", self)

    def __eq__(self, other: "FormulaLike") -> "Formula":  # type: ignore[override]
        return connect("iff", self, formula(other))

    def __ne__(self, other: "FormulaLike") -> "Formula":  # type: ignore[override]
        return ~(self == other)

    __xor__ = __rxor__ = __ne__

    def _merged(self, kind: str, other: "FormulaLike") -> "Formula":
        is_junction = self.symbol.kind == kind and 0 < len(self.args) < _MAX_MERGED
        return connect(kind, *(self.args if is_junction else (self,)), formula(other))


class Term(Expression):
    """On numbers, the operators are Python's, but exact. On the user's own sorts, nothing is assumed of them."""

    __slots__ = ()
    __hash__ = object.__hash__
    # Indexing never fails, so iteration would never end.
    __iter__ = None

    def __eq__(self, other: "TermLike") -> Formula:  # type: ignore[override]
        left, right = of_one_sort(self, other)
        return Formula._of(Symbol("equal", "=", (left.sort, left.sort), BOOL), (left, right))

    def __ne__(self, other: "TermLike") -> Formula:  # type: ignore[override]
        return ~(self == other)

    def __lt__(self, other: "TermLike") -> Formula:
        return _compare("less", "<", self, other)

    def __le__(self, other: "TermLike") -> Formula:
        return _compare("less_or_equal", "<=", self, other)

    def __gt__(self, other: "TermLike") -> Formula:
        return _compare("less", "<", other, self)

    def __ge__(self, other: "TermLike") -> Formula:
        return _compare("less_or_equal", "<=", other, self)

    def __neg__(self) -> "Term":
        value = value_of(self)
        return _operate("negate", "-", self) if value is None else numeral(-value, self.sort)

    def __abs__(self) -> "Term":
        return choose(self < 0, -self, self)

    def __add__(self, other: "TermLike") -> "Term":
        return _operate("add", "+", self, other)

    def __radd__(self, other: Number) -> "Term":
        # `sum` starts from 0.
        return self if type(other) is int and other == 0 and self.sort in NUMBERS else _operate("add", "+", other, self)

    def __sub__(self, other: "TermLike") -> "Term":
        return _operate("subtract", "-", self, other)

    def __rsub__(self, other: Number) -> "Term":
        return _operate("subtract", "-", other, self)

    def __mul__(self, other: "TermLike") -> "Term":
        return _operate("multiply", "*", self, other)

    def __rmul__(self, other: Number) -> "Term":
        return _operate("multiply", "*", other, self)

    def __truediv__(self, other: "TermLike") -> "Term":
        left, right = of_one_sort(self, _divisor(other))
        return _operate("divide", "/", of_sort(left, REAL) if left.sort is INT else left, right)

    def __rtruediv__(self, other: Number) -> "Term":
        return term(other) / self

    def __floordiv__(self, other: "TermLike") -> "Term":
        return _divide_down("quotient", "div", self, other)

    def __rfloordiv__(self, other: Number) -> "Term":
        return term(other) // self

    def __mod__(self, other: "TermLike") -> "Term":
        return _divide_down("remainder", "mod", self, other)

    def __rmod__(self, other: Number) -> "Term":
        return term(other) % self

    def __pow__(self, exponent: int) -> "Term":
        least = 0 if self.sort in NUMBERS else 1
        if not isinstance(exponent, int) or exponent < least:
            raise SortError(f"an exponent must be a Python integer of {least} or more, not {exponent!r}")
        power = self if exponent else numeral(1, self.sort)
        for _ in range(exponent - 1):
            power *= self
        return power

    def __getitem__(self, index: "TermLike") -> "Term":
        index_sort, element_sort = array_parts(self)
        select = Symbol("select", "select", (self.sort, index_sort), element_sort)
        return Term._of(select, (self, of_sort(index, index_sort)))

    def _refuse_connective(self, other: Any = None) -> NoReturn:
        raise SortError(
            f"`{self}` is a term, and &, |, ~ and ^ take formulas. They bind more tightly than comparisons, "
            "so write (x < y) & (y < z) and ~(x == y). A power is x ** 2"
        )

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __invert__ = _refuse_connective


TermLike = Term | Number
FormulaLike = Formula | bool

CONNECTIVES = {"not": "~", "and": "&", "or": "|", "implies": "=>", "iff": "<=>", "forall": "!", "exists": "?"}


def expression(symbol: Symbol, args: tuple[Expression, ...]) -> Expression:
    return (Formula if symbol.result is BOOL else Term)._of(symbol, args)


def connect(kind: str, *parts: Expression) -> Formula:
    return Formula._of(Symbol(kind, CONNECTIVES[kind], (), BOOL), parts)


TRUE = connect("and")
FALSE = connect("or")


def formula(value: object) -> Formula:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    if not isinstance(value, Formula):
        advice = {Term: ". Comparisons need brackets beside &, | and ~", str: ". mep.parse reads text"}
        raise SortError(f"expected a formula, and found {value!r}{advice.get(type(value), '')}")
    return value


def term(value: object) -> Term:
    return value if isinstance(value, Term) else numeral(value)


def numeral(value: object, sort: Sort | None = None) -> Term:
    """A number as a term. With no sort, an `int` is an integer, and any other number is a real."""
    number = exact(value)
    sort = sort or (INT if hasattr(value, "__index__") else REAL)
    if sort not in NUMBERS or (sort is INT and number.denominator != 1):
        raise SortError(f"{value} is not of the sort {sort}")
    return Term._of(Symbol(NUMBER, write_number(number), (), sort))


def value_of(given: Expression) -> int | Fraction | None:
    """None unless it is a numeral."""
    return read_number(given.symbol.name, given.sort is INT) if given.symbol.kind == NUMBER else None


def of_sort(value: object, sort: Sort) -> Term:
    """An integer may stand for a rational or a real."""
    given = term(value)
    if given.sort is sort:
        return given
    if sort in (RATIONAL, REAL) and (number := value_of(given)) is not None:
        return numeral(number, sort)
    if sort in (RATIONAL, REAL) and given.sort is INT:
        return Term._of(Symbol("from_integer", "to_real" if sort is REAL else "to_rat", (INT,), sort), (given,))
    raise SortError(f"expected a term of the sort {sort}, and `{given}` is of the sort {given.sort}")


def of_one_sort(*values: object) -> tuple[Term, ...]:
    terms = [term(value) for value in values]
    widest = max(terms, key=lambda given: (given.sort is not INT, given.symbol.kind != NUMBER))
    return tuple(of_sort(given, widest.sort) for given in terms)


def choose(condition: Formula, then: object, otherwise: object) -> Term:
    first, second = of_one_sort(then, otherwise)
    return Term._of(Symbol("if", "ite", (first.sort, first.sort), first.sort), (condition, first, second))


def array_parts(array: Term) -> tuple[Sort, ...]:
    if not array.sort._parts:
        raise SortError(f"`{array}` is of the sort {array.sort}, which is not one of arrays")
    return array.sort._parts


def parts_first(root: Expression, done: "dict[Expression, Any]") -> Iterator[Expression]:
    """Each part after its arguments, with no recursion. The caller enters each in `done`, so that it comes once."""
    waiting = [root]
    while waiting:
        missing = [arg for arg in waiting[-1].args if arg not in done]
        if missing:
            waiting.extend(reversed(missing))
        elif (part := waiting.pop()) not in done:
            yield part


def _operate(kind: str, name: str, *values: object) -> Term:
    args = of_one_sort(*values)
    sort = args[0].sort
    return Term._of(Symbol(kind if sort in NUMBERS else WORD, name, (sort,) * len(args), sort), args)


def _compare(kind: str, name: str, left: object, right: object) -> Formula:
    args = of_one_sort(left, right)
    sort = args[0].sort
    return Formula._of(Symbol(kind if sort in NUMBERS else WORD, name, (sort, sort), BOOL), args)


def _divisor(value: object) -> Term:
    divisor = term(value)
    if value_of(divisor) == 0:
        raise ZeroDivisionError("division by zero")
    return divisor


def _divide_down(kind: str, name: str, left: object, right: object) -> Term:
    """Python rounds a quotient down. The logic's division is Euclid's, which agrees if the divisor is positive."""
    dividend = of_sort(left, INT)
    divisor = of_sort(_divisor(right), INT)
    usual = _operate(kind, name, dividend, divisor)
    mirrored = _operate(kind, name, -dividend, -divisor)
    if kind == "remainder":
        mirrored = -mirrored
    number = value_of(divisor)
    if number is None:
        return choose(divisor < 0, mirrored, usual)
    return mirrored if number < 0 else usual
