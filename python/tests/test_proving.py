"""Statuses, proofs, models and answers."""

import json
from fractions import Fraction
from html.parser import HTMLParser
from itertools import product

import pytest

import mep
from mep import Exists, ForAll, Implies, Status

G = mep.Sort("G")
x, y, z = mep.Vars("x y z", G)
e = mep.Const("e", G)
inverse = mep.Function("inverse", G, G)
GROUP = {"associative": (x * y) * z == x * (y * z), "identity": e * x == x, "inverses": inverse(x) * x == e}

i, j = mep.Ints("i j")


def test_a_proof_in_each_form():
    result = mep.prove(x * e == x, GROUP)
    assert result
    assert (result.status, result.model) == (Status.THEOREM, None)
    assert "(x * y) * z = x * (y * z)" in result.proof.text()
    assert "(x @ y) @ z" in result.proof.text(notation="*/2 400 = #1 @ #2")
    assert r"\begin{document}" in result.proof.latex()
    assert r"\varepsilon" in result.proof.latex(notation=r"e/0 = \varepsilon")
    assert "tff(" in result.proof.tstp()
    assert "<html" in result.proof.html()
    assert "<svg" in result.proof.render("svg")
    assert json.loads(result.proof.json())["format"] == "mep-evidence"
    with pytest.raises(ValueError, match="choose from: text"):
        result.proof.render("braille")


def test_a_saved_proof_is_accepted_for_its_own_problem_only():
    saved = mep.prove(x * e == x, GROUP).proof.json()
    assert mep.Problem(x * e == x, GROUP).verify(saved) is Status.THEOREM
    with pytest.raises(ValueError, match="not accepted"):
        mep.Problem(x * e == e, GROUP).verify(saved)


def test_a_counterexample_is_a_group_that_does_not_commute():
    result = mep.prove(x * y == y * x, GROUP)
    assert not result
    assert (result.status, result.proof) == (Status.COUNTER_SATISFIABLE, None)
    model = result.model
    times, elements = model["*"], model.universe(G)
    assert sorted(model) == ["*", "e", "inverse"]
    assert (len(elements), model.is_smallest) == (6, True)
    assert "fails at x = " in model.text()
    assert list(times.rows) == list(product(elements, elements))
    assert all(times(model[inverse](a), a) == model[e] for a in elements)
    assert any(times(a, b) != times(b, a) for a, b in times.rows)
    assert model[inverse(e) * e] == model[e]
    assert model[x * y == y * x] is False
    assert result.problem.verify(model.json()) is Status.COUNTER_SATISFIABLE


def test_a_model_gives_no_value_that_it_lacks():
    model = mep.solve(GROUP).model
    with pytest.raises(mep.InputError, match="has no `other`"):
        model[mep.Const("other", G)]
    with pytest.raises(mep.InputError, match="free variable"):
        model[x * e]
    with pytest.raises(KeyError):
        model["other"]
    with pytest.raises(KeyError):
        model[inverse](99)
    with pytest.raises(TypeError, match="no value"):
        model[inverse](e)


def test_models_up_to_isomorphism():
    assert [len(mep.models(GROUP, size=size)) for size in range(1, 7)] == [1, 1, 1, 2, 1, 2]
    assert sorted(model[x * x == e] for model in mep.models(GROUP, size=4)) == [False, True]
    assert len(mep.models(GROUP, size=4, first=1)) == 1
    assert len(mep.models(mep.Problem(x * y == y * x, GROUP), size=6)) == 1
    colour = mep.Sort("colour")
    paint = mep.Function("paint", G, colour)
    assert len(mep.models(paint(x) == paint(y), size=3, sorts={colour: 2})) == 1


def test_a_list_of_models_is_complete_or_raises():
    with pytest.raises(mep.UndecidedError, match="incomplete"):
        mep.models(GROUP["associative"], size=7, time_limit=0.05)
    with pytest.raises(mep.UnsupportedError, match="no numbers"):
        mep.models(i > 0, size=2)
    with pytest.raises(ValueError, match="no sort"):
        mep.models(GROUP, size=2, sorts={mep.Sort("other"): 2})
    with pytest.raises(ValueError, match="1 or more"):
        mep.models(GROUP, size=0)


def test_a_bound_constant_is_not_in_the_model():
    a, b = mep.Consts("a b")
    assert list(mep.solve(Exists(a, a != b)).model) == ["b"]


def test_values_of_theories():
    r = mep.Real("r")
    p = mep.Bool("p")
    f = mep.Function("f", mep.INT, mep.REAL)
    row = mep.Const("row", mep.ArraySort(mep.INT, mep.INT))
    model = mep.solve(i == 3, 3 * r == 1, ~p, f(i) == r, f(4) == 2, row[i] == 8, mep.Distinct(i, j, 0)).model
    assert [(type(model[key]), model[key]) for key in (i, r, p)] == [
        (int, 3),
        (Fraction, Fraction(1, 3)),
        (bool, False),
    ]
    assert (model[f](3), model[f](4), model[row][3]) == (Fraction(1, 3), 2, 8)
    assert model[mep.Store(row, 3, 9)][3] == 9
    assert model[j] not in (0, 3)


def test_values_of_datatypes():
    colour = mep.Datatype("colour", red=[], green=[])
    red, _ = colour.constructors
    pair = mep.Datatype("pair", both=[colour, colour])
    (both,) = pair.constructors
    c, whole = mep.Const("c", colour), mep.Const("whole", pair)
    green = mep.Constructed("green")
    for extra in (True, i > 0):
        model = mep.solve(c != red, whole == both(c, c), extra).model
        assert model[whole] == model[both(c, c)] == mep.Constructed("both", (green, green))


def test_induction_with_lemmas():
    nat = mep.Datatype("nat", zero=[], succ=["nat"])
    zero, succ = nat.constructors
    m, n = mep.Vars("m n", nat)
    plus = [zero + n == n, succ(m) + n == succ(m + n)]
    result = mep.prove(m + n == n + m, plus, lemmas={"right": m + succ(n) == succ(m + n)})
    assert result
    assert result.lemmas == {"right": Status.THEOREM}


def test_a_function_that_equations_define_is_evaluated_by_them():
    nat = mep.Datatype("nat", zero=[], succ=["nat"])
    zero, succ = nat.constructors
    double = mep.Function("double", nat, nat)
    n, c = mep.Var("n", nat), mep.Const("c", nat)
    model = mep.prove(double(c) == c, [double(zero) == zero, double(succ(n)) == succ(succ(double(n)))]).model
    assert model[c] != model[zero]
    assert model[double(succ(zero))] == model[succ(succ(zero))]
    with pytest.raises(KeyError, match="evaluate"):
        model[double]


def test_a_false_lemma_is_not_assumed():
    p = mep.Bool("p")
    result = mep.prove(p, lemmas=[p])
    assert result.status is not Status.THEOREM
    assert result.lemmas["lemma_1"] is not Status.THEOREM


def test_two_datatypes_of_one_name_are_not_confused():
    (one,) = mep.Datatype("t", one=[]).constructors
    first, second = mep.Datatype("t", one=[], two=[]).constructors
    with pytest.raises(mep.SortError, match="two different sorts"):
        mep.solve(mep.Const("c", one.sort) == one, first != second)


def test_answers_are_the_users_terms():
    parent = mep.Predicate("parent", arity=2)
    ann, bob, cy = mep.Consts("ann bob cy")
    who = mep.Var("who")
    result = mep.prove(Exists(who, parent(ann, who)), [parent(ann, bob), parent(ann, cy), parent(bob, ann)], answers=5)
    assert {answer[who] for answer in result.answers} == {bob, cy}
    (either,) = mep.prove(Exists(who, parent(ann, who)), parent(ann, bob) | parent(ann, cy)).answers
    assert {alternative["who"] for alternative in either.alternatives} == {bob, cy}
    with pytest.raises(ValueError, match="no single value"):
        either[who]


def test_an_open_answer_is_a_variable_of_the_right_sort():
    p = mep.Predicate("p", G)
    value = mep.prove(Exists(x, p(x)), p(y)).answers[0][x]
    assert (value.symbol.kind, value.sort) == ("variable", G)


def test_a_witness_of_one_proof_is_refused_in_another():
    p = mep.Predicate("p", G)
    witness = mep.prove(Exists(x, p(x) | p(e)), [Exists(y, p(y)), ~p(e)]).answers[0][x]
    with pytest.raises(mep.InputError, match="only within"):
        mep.prove(p(witness))


def test_a_program_gives_numbers_lists_and_output():
    result = mep.prove(mep.parse("twice(X, [X, Y]) <- Y is X * 2, $write(done).  ?- twice(21, L)."))
    assert (result.answers, result.output) == ([{"L": [21, 42]}], "done")
    with pytest.raises(mep.InputError, match="zero"):
        mep.prove(mep.parse("?- X is 1 / 0."))


def test_an_answer_that_is_astronomically_long_in_print():
    program = "double(0, leaf).  double(N, [T, T]) <- N > 0, M is N - 1, double(M, T).  ?- double(70, Tree)."
    (answer,) = mep.prove(mep.parse(program)).answers
    assert isinstance(answer["Tree"], mep.Term)
    assert len(repr(answer)) < 10_000


def test_only_a_decided_conjecture_is_a_condition(endless):
    with pytest.raises(mep.UndecidedError, match="GaveUp"):
        bool(mep.prove(endless, work_limit=100_000))
    with pytest.raises(TypeError, match="test the status"):
        bool(mep.solve(i < j, j < i))


def test_contradictory_axioms_warn_at_the_users_line():
    p, q = mep.Bools("p q")
    with pytest.warns(mep.MepWarning, match="contradict each other") as warned:
        assert mep.prove(q, [p, ~p])
    assert warned[0].filename == __file__


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"time_limit": 0}, "more than 0"),
        ({"time_limit": float("nan")}, "more than 0"),
        ({"memory_limit": -1}, "more than 0"),
        ({"threads": 5000}, "at most"),
        ({"answers": -1}, "0 or more"),
        ({"engines": "steam"}, "choose from: tableau"),
        ({"strategies": ["tableau:steam=1"]}, "steam"),
        ({"engines": "smt", "strategies": "smt"}, "not both"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(ValueError, match=cause):
        mep.prove(True, **settings)


def test_only_the_chosen_engine_runs():
    result = mep.prove(ForAll(x, Implies(x == e, e == x)), engines="saturation", time_limit=float("inf"))
    assert result.strategy.startswith("saturation")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_a_notebook_shows_names_as_text():
    name = "</pre><b>bold</b> &amp; $x$"
    p = mep.Predicate(name, arity=1)
    who = mep.Var(name)
    proved = mep.prove(Exists(who, p(who)), {name: p(mep.Const(name))})
    refuted = mep.prove(p(who))
    for shown in (proved, proved.proof, refuted, refuted.model):
        page = Page(shown._repr_html_())
        assert (page.tags, page.text) == (["pre"], str(shown))
        assert name in page.text
