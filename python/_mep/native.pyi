import os
from typing import Any, NoReturn, TypeAlias, TypedDict, final, type_check_only

from mep._settings import Settings

__all__ = ["VERSION", "Outcome", "Problem", "check", "refine", "run_command"]

VERSION: str

_File: TypeAlias = str | os.PathLike[str]
_Statement: TypeAlias = tuple[str, str, int]

@type_check_only
class Graph(TypedDict):
    sorts: list[tuple[str, str, list[int]]]
    symbols: list[tuple[str, str, list[int], int | None]]
    datatypes: list[tuple[int, list[int]]]
    nodes: list[tuple[int, list[int]]]

@type_check_only
class Summary(TypedDict):
    status: str
    evidence: str | None
    strategy: str | None
    counters: list[tuple[str, int]]
    seconds: float
    lemmas: list[tuple[str, str]]
    written: str
    error: str | None

@type_check_only
class AnswerRows(TypedDict):
    graph: Graph
    alternatives: list[list[tuple[str, int]]]
    conditions: list[list[int]]

@type_check_only
class ModelRows(TypedDict):
    graph: Graph
    sizes: list[tuple[int, int]]
    tables: list[tuple[int, dict[tuple[Any, ...], Any], Any]]

@type_check_only
class Check(TypedDict):
    file: _File
    text: bytes | None
    language: str | None
    options: list[str]
    properties: list[str]
    certificate: bool
    form: str | None

@final
class Outcome:
    @property
    def warnings(self) -> list[str]: ...
    @property
    def is_smallest(self) -> bool: ...
    def summary(self) -> Summary: ...
    def answers(self) -> list[AnswerRows]: ...
    def shortened(self, settings: Settings) -> Outcome | None: ...
    def write(self, form: str, notation: str) -> str: ...
    def model(self) -> ModelRows: ...
    def evaluate(self, graph: Graph, node: int) -> Any: ...

@final
class Problem:
    @staticmethod
    def read(file: _File, text: str | None, language: str | None, lemmas: bool) -> tuple[Problem, list[str]]: ...
    @staticmethod
    def build(graph: Graph, statements: list[_Statement]) -> Problem: ...
    def statements(self) -> tuple[Graph, list[_Statement]]: ...
    def prove(self, settings: Settings, strategies: list[str], answers: int) -> Outcome: ...
    def models(self, size: int, exceptions: dict[str, int], first: int | None, settings: Settings) -> list[Outcome]: ...
    def verify(self, json: str) -> str: ...

def check(check: Check, settings: Settings) -> str: ...
def refine(specification: _File, implementation: _File, observed: list[str], settings: Settings) -> str: ...
def run_command(script: str, arguments: list[str]) -> NoReturn: ...
