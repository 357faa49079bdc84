"""Proofs and models."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from _mep import native

from ._expressions import Expression
from ._functions import Declaration
from ._graph import Decoder, Encoder
from ._printing import Displayed
from ._problem import Problem
from ._settings import Settings
from ._sorts import INDIVIDUAL, Sort
from ._symbols import Symbol
from ._values import checked_value

_MAX_ROWS = 1_000_000

# Python's operators on the user's own sorts. None groups, since none need be associative.
_OPERATORS = {
    "-/1": "350 = -#1",
    "*/2": "400 = #1 * #2",
    "//2": "400 = #1 / #2",
    "+/2": "500 = #1 + #2",
    "-/2": "500 = #1 - #2",
    "</2": "700 = #1 < #2",
    "<=/2": r"700 = #1 \leq #2",
}


class Evidence(Displayed):
    """What the kernel has checked."""

    def __init__(self, problem: Problem, outcome: native.Outcome) -> None:
        self._problem = problem
        self._outcome = outcome

    def render(self, form: str, notation: str = "") -> str:
        """In any form that `mep prove --proof` has. `notation` is the text of a `--notation` file."""
        lines = notation.splitlines()
        unstated = self._problem._words - {re.split(r"(?<=\d)[\s=]", line.strip())[0] for line in lines}
        lines += (f"{word} {rest}" for word, rest in _OPERATORS.items() if word in unstated)
        return self._shown_as(form).write(form, "\n".join(lines))

    def _shown_as(self, form: str) -> native.Outcome:
        return self._outcome

    def text(self, notation: str = "") -> str:
        return self.render("text", notation)

    def latex(self, notation: str = "") -> str:
        """A whole document."""
        return self.render("latex", notation)

    def html(self, notation: str = "") -> str:
        """A whole page."""
        return self.render("html", notation)

    def tstp(self) -> str:
        return self.render("tstp")

    def json(self) -> str:
        """What `Problem.verify` and `mep verify` check."""
        return self.render("json")

    def __repr__(self) -> str:
        return self.text().rstrip("\n")


class Proof(Evidence):
    """A checked proof. When it is first shown to people, there is a brief search for one that is easier to read."""

    def __init__(self, problem: Problem, outcome: native.Outcome, shortening: Settings | None) -> None:
        super().__init__(problem, outcome)
        self._shortening = shortening

    @cached_property
    def _shortened(self) -> native.Outcome:
        return (self._shortening and self._outcome.shortened(self._shortening)) or self._outcome

    def _shown_as(self, form: str) -> native.Outcome:
        return self._shortened if form in ("text", "latex", "html") else self._outcome


@dataclass(frozen=True)
class Table:
    """A function or predicate in a model. Call it with values.

    If `otherwise` is None, the `rows` have all arguments. If not, it is the value at those that they lack.
    """

    arity: int
    rows: Mapping[tuple[Any, ...], Any]
    otherwise: Any

    def __call__(self, *args: Any) -> Any:
        if len(args) != self.arity:
            raise TypeError(f"the table has the arity {self.arity}, and was applied to {len(args)}")
        key = tuple(map(checked_value, args))
        return self.rows[key] if self.otherwise is None else self.rows.get(key, self.otherwise)


class Model(Evidence):
    """A checked model. Index it by a term, a formula, a function, a predicate or a name. Iteration gives the names."""

    @cached_property
    def _contents(self) -> tuple[dict[Sort, int], dict[Symbol, Any]]:
        rows = self._outcome.model()
        decoder = Decoder(rows["graph"], self._problem._datatypes)
        sizes = {decoder.sorts[sort]: size for sort, size in rows["sizes"]}
        meanings = {
            decoder.symbols[symbol]: _meaning(decoder.symbols[symbol].domain, sizes, listed, otherwise)
            for symbol, listed, otherwise in rows["tables"]
        }
        return sizes, meanings

    @cached_property
    def _named(self) -> dict[str, list[Symbol]]:
        named: dict[str, list[Symbol]] = {}
        for symbol in self._contents[1]:
            named.setdefault(symbol.name, []).append(symbol)
        return named

    @property
    def is_smallest(self) -> bool:
        """Whether the model is known to be a smallest one."""
        return self._outcome.is_smallest

    def universe(self, sort: Sort = INDIVIDUAL) -> range:
        """The elements of a sort that the user declared."""
        return range(self._contents[0][sort])

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __contains__(self, key: Expression | Declaration | str) -> bool:
        return key in self._named if isinstance(key, str) else key.symbol in self._contents[1]

    def __getitem__(self, key: Expression | Declaration | str) -> Any:
        meanings = self._contents[1]
        if isinstance(key, str):
            symbol, *namesakes = self._named[key]
            if namesakes:
                raise KeyError(f"several symbols are named {key}; index by a Function, Predicate or Const")
            return meanings[symbol]
        if isinstance(key, Declaration) and key not in self:
            raise KeyError(f"the model has no table for {key}; if the problem defines it, evaluate model[{key}(…)]")
        if isinstance(key, Declaration) or (isinstance(key, Expression) and key in self and not key.args):
            return meanings[key.symbol]
        if not isinstance(key, Expression):
            raise TypeError(f"a model is indexed by expressions, symbols and names, not by {key!r}")
        encoder = Encoder(dict(self._problem._datatypes))
        return self._outcome.evaluate(encoder.graph, encoder.node(key))


def _meaning(domain: tuple[Sort, ...], sizes: dict[Sort, int], rows: dict[tuple[Any, ...], Any], otherwise: Any) -> Any:
    if not domain:
        return rows.get((), otherwise)
    if all(sort in sizes for sort in domain) and prod(sizes[sort] for sort in domain) <= _MAX_ROWS:
        everywhere = product(*(range(sizes[sort]) for sort in domain))
        return Table(len(domain), {args: rows.get(args, otherwise) for args in everywhere}, None)
    return Table(len(domain), rows, otherwise)
