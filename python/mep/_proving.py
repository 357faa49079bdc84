"""Proving, and what comes of it."""

from collections.abc import Mapping
from typing import Unpack

from _mep import native

from ._answers import Answer
from ._builders import flattened
from ._errors import InputError, UndecidedError, warn
from ._evidence import Model, Proof
from ._expressions import FormulaLike, formula
from ._printing import Displayed
from ._problem import Formulas, Problem
from ._settings import Limits, Names, Settings, listed
from ._sorts import Sort
from ._status import Status


class Result(Displayed):
    """As a condition, it is true of a theorem and false of a refuted conjecture. With any other status, that raises."""

    def __init__(self, problem: Problem, outcome: native.Outcome, shortening: Settings | None) -> None:
        summary = outcome.summary()
        if summary["error"] is not None:
            raise InputError(summary["error"].removeprefix("error: "))
        self.problem = problem
        self.status = Status(summary["status"])
        self.proof = Proof(problem, outcome, shortening) if summary["evidence"] == "proof" else None
        self.model = Model(problem, outcome) if summary["evidence"] == "model" else None
        self.answers = [Answer(rows, problem._datatypes) for rows in outcome.answers()]
        self.lemmas = {name: Status(status) for name, status in summary["lemmas"]}
        self.output = summary["written"]
        self.strategy = summary["strategy"]
        self.statistics: dict[str, float] = {**dict(summary["counters"]), "seconds": summary["seconds"]}

    def __bool__(self) -> bool:
        if self.status in (Status.SATISFIABLE, Status.UNSATISFIABLE):
            raise TypeError(f"there is no conjecture to be true or false; test the status, which is {self.status}")
        if self.status not in (Status.THEOREM, Status.COUNTER_SATISFIABLE):
            raise UndecidedError(f"the conjecture is neither proved nor refuted: {self.status}")
        return self.status is Status.THEOREM

    def __repr__(self) -> str:
        return f"<Result: {self.status}>"

    def __str__(self) -> str:
        lines = [str(self.status), *(f"answer: {answer}" for answer in self.answers)]
        lines += (f"lemma {name}: {status}" for name, status in self.lemmas.items())
        evidence = self.proof or self.model
        return "\n".join(lines if evidence is None else [*lines, "", str(evidence)])


def prove(
    goal: FormulaLike | Problem,
    axioms: Formulas | None = None,
    *,
    lemmas: Formulas | None = None,
    answers: int = 1,
    time_limit: float | None = 60,
    memory_limit: float | None = None,
    work_limit: int | None = None,
    threads: int | None = None,
    engines: Names = (),
    strategies: Names = (),
) -> Result:
    """Proves the goal from the axioms, or finds a counterexample. The goal may also be a whole `Problem`.

    answers: the most to find for the variables that the goal says exist. If there are fewer, that may take all the time.
    time_limit: in seconds of the wall clock. None is no limit.
    memory_limit: the megabytes that the process may gain. None is three quarters of what is left to it.
    work_limit: in units of some ten nanoseconds. On one thread, such a run is repeatable.
    threads: None is the cores that the process may use.
    engines, strategies: only these, by the names that `mep strategies` prints.
    """
    settings = Settings(time_limit, memory_limit, work_limit, threads, engines)
    strategies = listed(strategies)
    if strategies and settings.engines:
        raise ValueError("give engines or strategies, not both")
    if answers < 0:
        raise ValueError("answers must be 0 or more")
    if not isinstance(goal, Problem):
        goal = Problem(formula(goal), () if axioms is None else axioms, () if lemmas is None else lemmas)
    elif axioms is not None or lemmas is not None:
        raise TypeError(
            "a Problem has its own axioms; to add some, write prove(problem.conjecture, {**problem.axioms, …})"
        )
    outcome = goal._native.prove(settings, strategies, answers)
    warn(outcome.warnings)
    # Another proof might be of another answer, or by a method that was not wanted.
    may_shorten = not (strategies or settings.engines or outcome.answers())
    return Result(goal, outcome, settings if may_shorten else None)


def solve(*formulas: Formulas | Problem, **limits: Unpack[Limits]) -> Result:
    """Finds a model of the formulas, or refutes them. It takes the limits that `prove` does."""
    return prove(_problem(formulas), **limits)


def models(
    *formulas: Formulas | Problem,
    size: int,
    sorts: Mapping[Sort, int] | None = None,
    first: int | None = None,
    time_limit: float | None = 60,
    memory_limit: float | None = None,
) -> list[Model]:
    """The models of that size, one of each isomorphism class. Of a problem with a conjecture, the counterexamples.

    sorts: those that have another size.
    first: stop after this many. Otherwise the list is complete, or `UndecidedError` is raised.
    """
    exceptions = {sort.name: own for sort, own in (sorts or {}).items()}
    if min(size, *exceptions.values(), 1 if first is None else first) < 1:
        raise ValueError("sizes and `first` must be 1 or more")
    problem = _problem(formulas)
    found = problem._native.models(size, exceptions, first, Settings(time_limit, memory_limit))
    return [Model(problem, outcome) for outcome in found]


def _problem(arguments: tuple[Formulas | Problem, ...]) -> Problem:
    """An argument that is alone keeps its names."""
    if len(arguments) != 1:
        return Problem(axioms=map(formula, flattened(arguments)))
    return arguments[0] if isinstance(arguments[0], Problem) else Problem(axioms=arguments[0])
