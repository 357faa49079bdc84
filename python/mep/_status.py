"""The answers of the prover."""

from enum import StrEnum


class Status(StrEnum):
    """Each equals its name in the SZS ontology, which `mep prove` prints."""

    THEOREM = "Theorem"
    COUNTER_SATISFIABLE = "CounterSatisfiable"
    UNSATISFIABLE = "Unsatisfiable"
    SATISFIABLE = "Satisfiable"
    TIMEOUT = "Timeout"
    MEMORY_OUT = "MemoryOut"
    GAVE_UP = "GaveUp"
