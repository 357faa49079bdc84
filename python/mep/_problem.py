"""Problems: built from formulas, or read."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Self

from _mep import native

from ._builders import flattened
from ._errors import warn
from ._expressions import Formula, FormulaLike, formula
from ._functions import Datatype
from ._graph import Decoder, Encoder
from ._status import Status
from ._symbols import WORD
from ._unique import checked_name

File = str | os.PathLike[str]
Formulas = FormulaLike | Iterable[FormulaLike] | Mapping[str, FormulaLike]


class Problem:
    """A conjecture, if any, with the axioms that it should follow from.

    The `lemmas` are proved in order, and each that is proved may then be used. A mapping gives names for proofs to cite.
    """

    def __init__(self, conjecture: FormulaLike | None = None, axioms: Formulas = (), lemmas: Formulas = ()) -> None:
        self._datatypes: dict[str, Datatype] = {}
        self._statements = {
            "axiom": _named(axioms, "axiom"),
            "lemma": _named(lemmas, "lemma"),
            "conjecture": {} if conjecture is None else {"goal": formula(conjecture)},
        }
        encoder = Encoder(self._datatypes)
        rows = [
            (name, role, encoder.node(statement))
            for role, statements in self._statements.items()
            for name, statement in statements.items()
        ]
        self._words = {f"{name}/{len(domain)}" for kind, name, domain, _ in encoder.graph["symbols"] if kind == WORD}
        self._native = native.Problem.build(encoder.graph, rows)

    @classmethod
    def _read(cls, file: File, text: str | None, language: str | None, lemmas: bool) -> Self:
        problem = cls.__new__(cls)
        problem._datatypes = {}
        problem._words = set()
        problem._native, warnings = native.Problem.read(file, text, language, lemmas)
        warn(warnings)
        return problem

    @cached_property
    def _statements(self) -> dict[str, dict[str, Formula]]:
        graph, rows = self._native.statements()
        nodes = Decoder(graph, self._datatypes).nodes
        statements: dict[str, dict[str, Formula]] = {"axiom": {}, "lemma": {}, "conjecture": {}}
        for number, (name, role, node) in enumerate(rows, 1):
            while not name or name in statements[role]:
                name += f"_{number}"
            statements[role][name] = formula(nodes[node])
        return statements

    @property
    def conjecture(self) -> Formula | None:
        return next(iter(self._statements["conjecture"].values()), None)

    @property
    def axioms(self) -> Mapping[str, Formula]:
        """All that is assumed, by name."""
        return MappingProxyType(self._statements["axiom"])

    @property
    def lemmas(self) -> Mapping[str, Formula]:
        return MappingProxyType(self._statements["lemma"])

    def verify(self, json: str) -> Status:
        """Has the kernel check a saved proof or model. Raises `ValueError` unless it is a right one for this problem."""
        return Status(self._native.verify(json))


def _named(formulas: Formulas, stem: str) -> dict[str, Formula]:
    if isinstance(formulas, Mapping):
        return {checked_name(name): formula(statement) for name, statement in formulas.items()}
    return {f"{stem}_{number}": formula(statement) for number, statement in enumerate(flattened([formulas]), 1)}


def existing(file: File) -> Path:
    """Raises the `OSError` that Python's users expect of a missing file."""
    os.stat(file)
    return Path(file)


def read(file: File, language: str | None = None, *, lemmas: bool = False) -> Problem:
    """Reads a file as `mep prove` does. With `lemmas`, formulas of that role are proved instead of assumed."""
    return Problem._read(existing(file), None, language, lemmas)


def parse(text: str, language: str | None = None, *, lemmas: bool = False) -> Problem:
    """Like `read`, for text. Includes are looked for in the current folder."""
    return Problem._read("<text>", text, language, lemmas)
