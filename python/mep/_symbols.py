"""What an expression applies to its arguments."""

from typing import NamedTuple

from ._sorts import Sort

WORD = "word"
VARIABLE = "variable"
NUMBER = "number"


class Symbol(NamedTuple):
    """Its `kind` is "word" if the user declared it, and otherwise such as "variable", "number", "add" or "forall"."""

    kind: str
    name: str
    domain: tuple[Sort, ...]
    result: Sort
