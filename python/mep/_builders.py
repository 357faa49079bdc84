"""Constants, variables, connectives and quantifiers, by the names that Z3's users know."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import overload

from ._errors import SortError
from ._expressions import (
    Formula,
    FormulaLike,
    Term,
    TermLike,
    array_parts,
    choose,
    connect,
    formula,
    of_sort,
    term,
)
from ._sorts import BOOL, INDIVIDUAL, INT, RATIONAL, REAL, Sort, term_sort
from ._symbols import VARIABLE, WORD, Symbol
from ._unique import checked_name


def Const(name: str, sort: Sort = INDIVIDUAL) -> Term:
    """One thing, the same in all formulas, wherever no quantifier binds it."""
    return Term._of(Symbol(WORD, checked_name(name), (), term_sort(sort)))


def Var(name: str, sort: Sort = INDIVIDUAL) -> Term:
    """Anything of the sort. Where no quantifier binds it, a formula is about all its values."""
    return Term._of(Symbol(VARIABLE, checked_name(name), (), term_sort(sort)))


def Int(name: str) -> Term:
    """A constant that is an integer."""
    return Const(name, INT)


def Real(name: str) -> Term:
    """A constant that is a real."""
    return Const(name, REAL)


def Bool(name: str) -> Formula:
    """A proposition."""
    return Formula._of(Symbol(WORD, checked_name(name), (), BOOL))


def _split(names: str) -> list[str]:
    return checked_name(names).replace(",", " ").split()


def Consts(names: str, sort: Sort = INDIVIDUAL) -> list[Term]:
    """As in `a, b = Consts("a b")`."""
    return [Const(name, sort) for name in _split(names)]


def Vars(names: str, sort: Sort = INDIVIDUAL) -> list[Term]:
    return [Var(name, sort) for name in _split(names)]


def Ints(names: str) -> list[Term]:
    return Consts(names, INT)


def Reals(names: str) -> list[Term]:
    return Consts(names, REAL)


def Bools(names: str) -> list[Formula]:
    return [Bool(name) for name in _split(names)]


def flattened(items: Iterable[object]) -> list[object]:
    """Arguments, of which any may be a collection or a generator of them."""
    members: list[object] = []
    for item in items:
        if isinstance(item, Mapping):
            members.extend(item.values())
        elif isinstance(item, Iterable) and not isinstance(item, str):
            members.extend(item)
        else:
            members.append(item)
    return members


def _junction(kind: str, items: Iterable[object]) -> Formula:
    parts = [formula(item) for item in flattened(items)]
    return parts[0] if len(parts) == 1 else connect(kind, *parts)


def And(*parts: FormulaLike | Iterable[FormulaLike]) -> Formula:
    return _junction("and", parts)


def Or(*parts: FormulaLike | Iterable[FormulaLike]) -> Formula:
    return _junction("or", parts)


def Not(part: FormulaLike) -> Formula:
    return ~formula(part)


def Implies(premise: FormulaLike, consequence: FormulaLike) -> Formula:
    return connect("implies", formula(premise), formula(consequence))


def Iff(left: FormulaLike, right: FormulaLike) -> Formula:
    return formula(left) == right


def Distinct(*terms: TermLike | Iterable[TermLike]) -> Formula:
    """No two are equal."""
    return And(left != right for left, right in combinations(map(term, flattened(terms)), 2))


def _quantify(kind: str, variables: Term | Iterable[Term], body: FormulaLike) -> Formula:
    bound: dict[Term, None] = {}
    for variable in flattened([variables]):
        if not isinstance(variable, Term) or variable.args or variable.symbol.kind not in (WORD, VARIABLE):
            raise SortError(f"a quantifier binds variables and constants, and {variable!r} is neither")
        bound[variable] = None
    return connect(kind, *bound, formula(body)) if bound else formula(body)


def ForAll(variables: Term | Iterable[Term], body: FormulaLike) -> Formula:
    return _quantify("forall", variables, body)


def Exists(variables: Term | Iterable[Term], body: FormulaLike) -> Formula:
    return _quantify("exists", variables, body)


@overload
def If(condition: FormulaLike, then: Formula, otherwise: FormulaLike) -> Formula: ...
@overload
def If(condition: FormulaLike, then: bool, otherwise: Formula) -> Formula: ...
@overload
def If(condition: FormulaLike, then: TermLike, otherwise: TermLike) -> Term: ...
def If(condition: FormulaLike, then: FormulaLike | TermLike, otherwise: FormulaLike | TermLike) -> Formula | Term:
    """A choice between two terms, or between two formulas."""
    if isinstance(then, Formula | bool):
        return Implies(condition, then) & Or(condition, formula(otherwise))
    return choose(formula(condition), then, otherwise)


def Floor(number: TermLike) -> Term:
    """The greatest integer that is not greater."""
    given = term(number)
    if given.sort is INT:
        return given
    sort = RATIONAL if given.sort is RATIONAL else REAL
    return Term._of(Symbol("floor", "to_int", (sort,), INT), (of_sort(given, sort),))


def Store(array: Term, index: TermLike, element: TermLike) -> Term:
    """The array with this element at this index."""
    domain = (array.sort, *array_parts(array))
    return Term._of(Symbol("store", "store", domain, array.sort), tuple(map(of_sort, (array, index, element), domain)))
