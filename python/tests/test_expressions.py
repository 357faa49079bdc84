"""Building formulas: Python's operators give what was meant, or raise."""

import copy
import functools
import operator
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import pytest

import mep
from mep import And, Exists, ForAll, Implies, Or

x, y, z = mep.Ints("x y z")
r = mep.Real("r")
p, q = mep.Bools("p q")
a, b = mep.Consts("a b")
f = mep.Function("f", arity=1)
g = mep.Function("g", arity=1)
row = mep.Const("row", mep.ArraySort(mep.INT, mep.INT))


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("p and q", "Write &, | and ~"),
        ("p or q", "Write &, | and ~"),
        ("not p", "Write &, | and ~"),
        ("x < y < z", "for a < b < c"),
        ("x == y == z", "neither true nor false"),
        ("0 <= x < 3", "for a < b < c"),
        ("x if p else y", "mep.If"),
        ("max(x, y)", "mep.If"),
        ("x in [y, z]", "neither true nor false"),
        ("all([p, q])", "neither true nor false"),
        ("x < y & y < z", "bind more tightly"),
        ("x == 1 | y == 2", "bind more tightly"),
        ("p & x == y", "need brackets"),
        ("~x == y", "bind more tightly"),
        ("x ^ 2", "A power is"),
        ("p & q >> p", "mep.Implies"),
        ("x == 'y'", "expected a term"),
        ("x != None", "expected a term"),
        ("x == True", "expected a term"),
        ("x == p", "expected a term"),
        ("p == 1", "expected a formula"),
        ("x == a", "of the sort"),
        ("a + 1", "of the sort"),
        ("f == g", "until it is applied"),
        ("f(a, b)", "arity 1"),
        ("f(x)", "of the sort"),
        ("r == 1 / 3", "may have been rounded"),
        ("r == 0.1 + 0.2", "may have been rounded"),
        ("r == float('nan')", "expected a term"),
        ("r // 2", "of the sort Int"),
        ("x ** y", "exponent"),
        ("a ** 0", "exponent"),
        ("list(row)", "not iterable"),
        ("x[0]", "not one of arrays"),
        ("ForAll(x + 1, p)", "is neither"),
        ("ForAll(p, p)", "is neither"),
        ("And(p, 'q')", "mep.parse"),
        ("mep.Int(3)", "a name is a string"),
        ("mep.Var('v', mep.BOOL)", "only a formula"),
        ("mep.Function('h', mep.INT, mep.BOOL)", "mep.Predicate"),
        ("mep.Function('h', int, int)", "expected a sort"),
        ("mep.Predicate('h')", "either the sorts"),
        ("mep.Datatype('stream', more=['stream'])", "no finite value"),
        ("mep.prove(x + 1)", "expected a formula"),
        ("mep.prove(None)", "expected a formula"),
    ],
)
def test_a_slip_raises_with_its_cure(slip, advice):
    with pytest.raises(TypeError) as raised:
        eval(slip)
    assert advice in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        "x - (y - z) * 2 < -x",
        "(x < y) & (y != z) | ~p",
        "~(p | q) & p & q",
        "(p == q) == p",
        "ForAll([x], Exists([y], Implies(p, x <= y)))",
        "If(p, row[x + 1], -3) == x",
        "a * (f(a) * b) == a * b * b",
    ],
)
def test_an_expression_prints_as_it_was_written(text):
    assert repr(eval(text, {**vars(mep), **globals()})) == text


def test_expressions_that_are_written_alike_are_one_object():
    assert f(a) is mep.Function("f", arity=1)(mep.Const("a"))
    assert (x > y) is (y < x)
    assert x is not mep.Real("x")
    assert x is not mep.Var("x", mep.INT)
    assert {x + 1: "found", y: "other"}[x + 1] == "found"
    formula = ForAll(x, (x < r) | p)
    assert pickle.loads(pickle.dumps(formula)) is copy.deepcopy(formula) is formula
    with pytest.raises(AttributeError):
        x.args = (y,)


def test_a_datatype_survives_pickling():
    zero, succ = mep.Datatype("nat", zero=[], succ=["nat"]).constructors
    assert mep.prove(pickle.loads(pickle.dumps(succ(zero) != zero)))


def test_numbers_are_exact():
    assert (r == 0.1) is (r == Fraction(1, 10)) is (r == Decimal("0.1"))
    assert mep.prove(Implies(r == 0.1, 10 * r == 1))
    assert mep.prove(Implies(x == 7, x / 2 == 3.5))
    assert mep.solve(x == 0.5).status == "Unsatisfiable"
    assert mep.solve(x == 10**5000 + 1).model[x] == 10**5000 + 1
    with pytest.raises(ZeroDivisionError):
        x % 0


@pytest.mark.parametrize(
    "operation", ["add", "sub", "mul", "truediv", "floordiv", "mod", "lt", "le", "gt", "ge", "eq", "ne"]
)
def test_operators_on_numbers_are_pythons(operation):
    apply = getattr(operator, operation)
    for left, right in [(7, 2), (-7, 2), (7, -2), (-7, -2), (6, -3), (4, 4)]:
        model = mep.solve(x == left, y == right, threads=1).model
        expected = apply(Fraction(left), right)
        assert model[apply(x, y)] == model[apply(x, right)] == model[apply(left, y)] == expected


def test_other_operators_on_numbers():
    model = mep.solve(x == -3, r == Fraction(-7, 2)).model
    assert [model[term] for term in (abs(x), x**3, x**0, sum([x, x]), mep.Floor(r), x + r)] == [3, -27, 1, -6, -4, -6.5]


def test_deep_and_shared_expressions():
    deep = functools.reduce(lambda term, _: f(term), range(30_000), a)
    assert repr(deep).startswith("f(f(f(")
    assert mep.Problem(deep == a).conjecture is (deep == a)
    doubled = functools.reduce(lambda term, _: term * term, range(80), a)
    assert len(repr(doubled)) < 10_000
    assert mep.solve(a * a == a).model[doubled == a] is True


def random_formula(chance, depth):
    """A formula over two elements, with its truth as a function of the values of names."""
    if depth == 0:
        left, right = (chance.choice([a, b, mep.Var("v"), mep.Var("w")]) for _ in range(2))
        return left == right, lambda values: values[left] == values[right]
    first, holds = random_formula(chance, depth - 1)
    if chance.random() < 0.45:
        name = chance.choice([a, b, mep.Var("v"), mep.Var("w")])
        quantifier, judge = chance.choice([(ForAll, all), (Exists, any)])
        return quantifier(name, first), lambda values: judge(holds({**values, name: value}) for value in (0, 1))
    second, also = (first, holds) if chance.random() < 0.2 else random_formula(chance, chance.randrange(depth))
    connective, judge = chance.choice(
        [(And, operator.and_), (Or, operator.or_), (Implies, operator.le), (operator.eq,) * 2, (operator.xor,) * 2]
    )
    return connective(first, second), lambda values: judge(holds(values), also(values))


@pytest.mark.parametrize("seed", range(60))
def test_quantifiers_bind_and_shadow_as_in_logic(seed):
    v, w = mep.Vars("v w")
    goal, holds = random_formula(random.Random(seed), 5)
    expected = all(holds({a: 0, b: 1, v: first, w: second}) for first in (0, 1) for second in (0, 1))
    assert bool(mep.prove(goal, [a != b, (v == a) | (v == b)], threads=1, answers=0)) is expected
