"""A theorem prover and model checker whose every proof is checked.

>>> import mep
>>> x, y = mep.Ints("x y")
>>> mep.prove(mep.Implies(x < y, x + 1 <= y))
<Result: Theorem>
"""

from _mep import native

from ._answers import Answer
from ._builders import (
    And,
    Bool,
    Bools,
    Const,
    Consts,
    Distinct,
    Exists,
    Floor,
    ForAll,
    If,
    Iff,
    Implies,
    Int,
    Ints,
    Not,
    Or,
    Real,
    Reals,
    Store,
    Var,
    Vars,
)
from ._errors import InputError, MepWarning, ParseError, SortError, UndecidedError, UnsupportedError
from ._evidence import Model, Proof, Table
from ._expressions import FALSE, TRUE, Expression, Formula, Term, numeral
from ._functions import Datatype, Function, Predicate
from ._problem import Problem, parse, read
from ._proving import Result, models, prove, solve
from ._sorts import BOOL, INDIVIDUAL, INT, RATIONAL, REAL, ArraySort, Sort
from ._status import Status
from ._symbols import Symbol
from ._systems import Report, Verdict, check, refine
from ._traces import Trace
from ._values import Array, Constructed

__version__ = native.VERSION

__all__ = [
    "BOOL",
    "FALSE",
    "INDIVIDUAL",
    "INT",
    "RATIONAL",
    "REAL",
    "TRUE",
    "And",
    "Answer",
    "Array",
    "ArraySort",
    "Bool",
    "Bools",
    "Const",
    "Constructed",
    "Consts",
    "Datatype",
    "Distinct",
    "Exists",
    "Expression",
    "Floor",
    "ForAll",
    "Formula",
    "Function",
    "If",
    "Iff",
    "Implies",
    "InputError",
    "Int",
    "Ints",
    "MepWarning",
    "Model",
    "Not",
    "Or",
    "ParseError",
    "Predicate",
    "Problem",
    "Proof",
    "Real",
    "Reals",
    "Report",
    "Result",
    "Sort",
    "SortError",
    "Status",
    "Store",
    "Symbol",
    "Table",
    "Term",
    "Trace",
    "UndecidedError",
    "UnsupportedError",
    "Var",
    "Vars",
    "Verdict",
    "check",
    "models",
    "numeral",
    "parse",
    "prove",
    "read",
    "refine",
    "solve",
]
