"""Answers to queries."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ._expressions import Expression, expression, parts_first, value_of
from ._functions import Datatype
from ._graph import Decoder
from ._sorts import BOOL, INDIVIDUAL
from ._symbols import Symbol
from ._values import read_number

if TYPE_CHECKING:
    from _mep.native import AnswerRows

_MAX_SIZE = 1_000_000


class Answer(Mapping[str, Any]):
    """The value of each variable that was asked for, by its name or by the variable itself.

    A proof may show only that one of several `alternatives` is an answer, and then it gives no single value.
    `conditions` are what a LOP program demands of the variables that are left open.
    """

    def __init__(self, rows: "AnswerRows", datatypes: dict[str, Datatype]) -> None:
        nodes = Decoder(rows["graph"], datatypes).nodes
        self.alternatives = [{name: _value(nodes[node]) for name, node in row} for row in rows["alternatives"]]
        self.conditions = [_condition([nodes[node] for node in row]) for row in rows["conditions"]]

    def __getitem__(self, variable: str | Expression) -> Any:
        if len(self.alternatives) > 1:
            raise ValueError(f"the answer is {self}, so it has no single value; see its `alternatives`")
        return self.alternatives[0][variable if isinstance(variable, str) else variable.symbol.name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.alternatives[0])

    def __len__(self) -> int:
        return len(self.alternatives[0])

    def __repr__(self) -> str:
        text = " or ".join(map(repr, self.alternatives))
        return f"{text} where {', '.join(map(repr, self.conditions))}" if self.conditions else text


def _condition(terms: list[Expression]) -> Expression:
    return terms[0] if len(terms) == 1 else expression(Symbol("private", "=/=", (INDIVIDUAL,) * 2, BOOL), tuple(terms))


def _value(term: Expression) -> Any:
    """A list that is too large or too deep for Python's own functions stays a term."""
    sizes: dict[Expression, int] = {}
    for part in parts_first(term, sizes):
        sizes[part] = 1 + sum(sizes[arg] for arg in part.args)
    try:
        return _converted(term) if sizes[term] <= _MAX_SIZE else term
    except RecursionError:
        return term


def _converted(term: Expression) -> Any:
    """A number or one of LOP's lists as Python's, and anything else as it is."""
    kind, name = term.symbol[:2]
    if kind in ("word", "numeral") and not term.args and name.removeprefix("-").isdecimal():
        return read_number(name, True)
    items = []
    rest = term
    while rest.symbol.kind == "list" and rest.args:
        item, rest = rest.args
        items.append(item)
    if rest.symbol.kind == "list":
        return [_converted(item) for item in items]
    number = value_of(term)
    return term if number is None else number
