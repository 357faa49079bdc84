"""Functions, predicates and datatypes, which users declare."""

from collections.abc import Sequence
from typing import Any, NoReturn, Self

from ._errors import SortError
from ._expressions import Formula, Term, TermLike, of_sort
from ._sorts import BOOL, INDIVIDUAL, Sort, term_sort
from ._symbols import WORD, Symbol
from ._unique import checked_name


class Declaration:
    """Declarations with the same name and sorts stand for one symbol."""

    symbol: Symbol

    def _arguments(self, args: tuple[TermLike, ...]) -> tuple[Term, ...]:
        domain = self.symbol.domain
        if len(args) != len(domain):
            raise SortError(f"{self} has the arity {len(domain)}, and was applied to {len(args)}")
        return tuple(map(of_sort, args, domain))

    def __eq__(self, other: object) -> NoReturn:
        raise SortError(f"{self} has no value until it is applied to arguments")

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return self.symbol.name


class Function(Declaration):
    """`Function("f", A, B, C)` takes an A and a B to a C. `Function("f", arity=2)` is over individuals."""

    def __init__(self, name: str, *sorts: Sort, arity: int | None = None) -> None:
        if sorts and sorts[-1] is BOOL:
            raise SortError("a function into Bool is a mep.Predicate")
        sorts = _sorts(sorts, arity) + (() if arity is None else (INDIVIDUAL,))
        self.symbol = Symbol(WORD, checked_name(name), sorts[:-1], sorts[-1])

    def __call__(self, *args: TermLike) -> Term:
        return Term._of(self.symbol, self._arguments(args))


class Predicate(Declaration):
    """`Predicate("p", A, B)` is true or false of an A and a B. `Predicate("p", arity=2)` is over individuals."""

    def __init__(self, name: str, *sorts: Sort, arity: int | None = None) -> None:
        self.symbol = Symbol(WORD, checked_name(name), _sorts(sorts, arity), BOOL)

    def __call__(self, *args: TermLike) -> Formula:
        return Formula._of(self.symbol, self._arguments(args))


def _sorts(sorts: tuple[Sort, ...], arity: int | None) -> tuple[Sort, ...]:
    if arity is None and sorts:
        return tuple(map(term_sort, sorts))
    if arity is not None and arity >= 0 and not sorts:
        return (INDIVIDUAL,) * arity
    raise TypeError("give either the sorts, or an arity of 0 or more")


class Datatype(Sort):
    """The finite terms over some constructors, as in `Datatype("nat", zero=[], succ=["nat"])`.

    Each constructor has the sorts of its arguments, where the datatype's own name stands for itself.
    """

    __slots__ = ("_constructors",)
    _constructors: list[tuple[str, tuple[Sort, ...]]]

    def __new__(cls, name: str, /, **constructors: Sequence[Sort | str]) -> Self:
        datatype = cls._unfinished(checked_name(name))
        for constructor, sorts in constructors.items():
            if isinstance(sorts, str | Sort):
                raise TypeError(f"the arguments of {constructor} go in a list")
            datatype._constructors.append((constructor, tuple(datatype if s == name else term_sort(s) for s in sorts)))
        if all(datatype in domain for _, domain in datatype._constructors):
            raise SortError(f"the constructors of {name} build no finite value")
        return datatype

    @classmethod
    def _unfinished(cls, name: str) -> Self:
        """Another sort than any before it, since a datatype of this name may have had other constructors."""
        return cls._instance(object(), name=name, _kind="plain", _parts=(), _constructors=[])

    @property
    def constructors(self) -> tuple[Any, ...]:
        """In order: a constant for each that has no arguments, and a function for each other."""
        functions = (Function(name, *domain, self) for name, domain in self._constructors)
        return tuple(function if function.symbol.domain else function() for function in functions)

    def __reduce__(self) -> tuple[object, ...]:
        return Datatype._unfinished, (self.name,), self._constructors

    def __setstate__(self, constructors: list[tuple[str, tuple[Sort, ...]]]) -> None:
        self._constructors.extend(constructors)
