"""Expressions to and from the tables that the native module takes and gives."""

from typing import TYPE_CHECKING

from ._errors import SortError
from ._expressions import Expression, expression, parts_first
from ._functions import Datatype
from ._sorts import BOOL, NUMBERS, ArraySort, Sort
from ._symbols import WORD, Symbol

if TYPE_CHECKING:
    from _mep.native import Graph

_NUMBERS = {sort._kind: sort for sort in NUMBERS}


class Encoder:
    def __init__(self, datatypes: dict[str, Datatype]) -> None:
        """`datatypes` has those of the problem, by name, and gains any others."""
        self.graph: Graph = {"sorts": [], "symbols": [], "datatypes": [], "nodes": []}
        self._datatypes = datatypes
        self._named: dict[str, Sort] = dict(datatypes)
        self._sorts: dict[Sort, int] = {}
        self._symbols: dict[Symbol, int] = {}
        self._nodes: dict[Expression, int] = {}

    def node(self, root: Expression) -> int:
        for part in parts_first(root, self._nodes):
            self._nodes[part] = len(self._nodes)
            self.graph["nodes"].append((self._symbol(part.symbol), [self._nodes[arg] for arg in part.args]))
        return self._nodes[root]

    def _symbol(self, symbol: Symbol) -> int:
        if symbol not in self._symbols:
            domain = [self._sort(sort) for sort in symbol.domain]
            result = None if symbol.result is BOOL else self._sort(symbol.result)
            # A constructor has been entered by now, with its sort.
            if symbol not in self._symbols:
                self._symbols[symbol] = len(self._symbols)
                self.graph["symbols"].append((symbol.kind, symbol.name, domain, result))
        return self._symbols[symbol]

    def _sort(self, sort: Sort) -> int:
        if sort in self._sorts:
            return self._sorts[sort]
        if self._named.setdefault(sort.name, sort) is not sort:
            raise SortError(f"two different sorts are named {sort.name}. Was a datatype declared twice?")
        parts = [self._sort(part) for part in sort._parts]
        # An array may be met again within a datatype of its own elements.
        if sort not in self._sorts:
            self._sorts[sort] = len(self._sorts)
            self.graph["sorts"].append((sort._kind, sort.name, parts))
        if isinstance(sort, Datatype):
            self._datatypes[sort.name] = sort
            constructors = [self._symbol(Symbol(WORD, name, domain, sort)) for name, domain in sort._constructors]
            self.graph["datatypes"].append((self._sorts[sort], constructors))
        return self._sorts[sort]


class Decoder:
    """Has the graph's `sorts`, `symbols` and `nodes`, by row."""

    def __init__(self, graph: "Graph", datatypes: dict[str, Datatype]) -> None:
        """`datatypes` has those of the problem that Python knows already, by name, and gains the others."""
        names = {row: graph["sorts"][row][1] for row, _ in graph["datatypes"]}
        new = {row: Datatype._unfinished(name) for row, name in names.items() if name not in datatypes}
        self.sorts: list[Sort] = []
        for row, (kind, name, parts) in enumerate(graph["sorts"]):
            if row in names:
                self.sorts.append(new.get(row) or datatypes[name])
            elif parts:
                self.sorts.append(ArraySort(*(self.sorts[part] for part in parts)))
            else:
                self.sorts.append(_NUMBERS.get(kind) or Sort._of(kind, name, ()))
        self.symbols = [
            Symbol(kind, name, tuple(self.sorts[arg] for arg in args), BOOL if result is None else self.sorts[result])
            for kind, name, args, result in graph["symbols"]
        ]
        for row, constructors in graph["datatypes"]:
            if row in new:
                new[row]._constructors.extend((self.symbols[c].name, self.symbols[c].domain) for c in constructors)
                datatypes[names[row]] = new[row]
        self.nodes: list[Expression] = []
        for symbol, args in graph["nodes"]:
            self.nodes.append(expression(self.symbols[symbol], tuple(self.nodes[arg] for arg in args)))
