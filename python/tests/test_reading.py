"""Problems from text and files."""

import pickle

import pytest

import mep

SOCRATES = {
    "tptp": "fof(all, axiom, ! [X] : (man(X) => mortal(X))). fof(one, axiom, man(s)). fof(no, axiom, ~ mortal(s)).",
    "lop": "mortal(X) <- man(X).  man(s).  <- mortal(s).",
    "prover9": "formulas(assumptions). all x (man(x) -> mortal(x)). man(s). -mortal(s). end_of_list.",
    "pl1": "forall X (man(X) -> mortal(X)) & man(s) & ~mortal(s)",
    "smtlib": """(declare-sort U 0) (declare-fun man (U) Bool) (declare-fun mortal (U) Bool) (declare-const s U)
        (assert (forall ((x U)) (=> (man x) (mortal x)))) (assert (man s)) (assert (not (mortal s)))""",
}


@pytest.mark.parametrize("language", SOCRATES)
def test_each_language(language):
    problem = mep.parse(SOCRATES[language], language)
    assert mep.prove(problem).status == "Unsatisfiable"
    assert mep.solve(problem.axioms).status == "Unsatisfiable"


def test_parsed_and_built_formulas_mix():
    axioms = mep.parse("fof(all, axiom, ! [X] : (man(X) => mortal(X))).").axioms
    man, mortal = mep.Predicate("man", arity=1), mep.Predicate("mortal", arity=1)
    x, plato = mep.Var("X"), mep.Const("plato")
    assert axioms["all"] is mep.ForAll(x, mep.Implies(man(x), mortal(x)))
    assert mep.prove(mortal(plato), {**axioms, "plato": man(plato)})
    assert not mep.prove(mortal(plato), axioms)


def test_prover9s_operators_are_pythons():
    x, y = mep.Vars("x y")
    problem = mep.parse("formulas(goals). x * y = y * x. end_of_list.")
    assert problem.conjecture is mep.ForAll([x, y], x * y == y * x)


def test_a_slip_in_the_text_is_a_warning():
    with pytest.warns(mep.MepWarning, match="mortl"):
        mep.parse("mortal(X) <- man(X).  man(s).  mortal(t).  <- mortl(s).")


@pytest.mark.filterwarnings("ignore::mep.MepWarning")
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("p(_, _).  <- p(a, b).", "Unsatisfiable"),
        ("fof(same, axiom, p). fof(same, axiom, ~ p).", "Unsatisfiable"),
        ('fof(objects, axiom, "a" = "b").', "Unsatisfiable"),
        ("p([a, b]).  <- p([a | T]).", "Unsatisfiable"),
        ("tff(third, conjecture, $less(1/3, $quotient($to_rat(1), 2/1))).", "Theorem"),
        ("(declare-fun f (Bool) Int) (assert (distinct (f true) (f false) (f (> (f true) 0))))", "Unsatisfiable"),
        ("(assert (= (select ((as const (Array Int Int)) 1) 5) 2))", "Unsatisfiable"),
        (
            """(declare-datatypes ((T 0) (F 0)) (((node (size Int) (kids F))) ((none) (more (first T) (rest F)))))
            (declare-const t T) (assert (= t (node 2 none))) (assert (= (size t) 3))""",
            "Unsatisfiable",
        ),
        (
            """(declare-const y Int) (assert (forall ((x Int)) (let ((old x)) (exists ((x Int)) (= x (+ old y))))))
            (assert (exists ((x Int)) (let ((old x)) (forall ((x Int)) (= x old)))))""",
            "Unsatisfiable",
        ),
    ],
)
def test_formulas_keep_their_meaning_in_python(text, status):
    problem = mep.parse(text)
    assert mep.prove(mep.Problem(problem.conjecture, problem.axioms)).status == status


@pytest.mark.parametrize(
    "name", ["barber.p", "coins.smt2", "drinker.p", "group_need_not_commute.p", "midpoint.smt2", "swap.smt2"]
)
def test_a_file_and_its_formulas_get_one_status(problems, name):
    problem = mep.read(problems / name)
    assert mep.prove(mep.Problem(problem.conjecture, problem.axioms)).status == mep.prove(problem).status != "Timeout"


def test_lemmas_are_proved_when_asked(problems):
    problem = mep.read(problems / "list_reverse.p", lemmas=True)
    assert mep.prove(problem).lemmas == {"last_comes_first": "Theorem"}
    assert mep.prove(problem.conjecture, problem.axioms, lemmas=problem.lemmas)
    assert "last_comes_first" not in problem.axioms


@pytest.mark.parametrize(
    "text",
    [
        "p(X) <- X > 1.  ?- p(2).",
        "(declare-const bits (_ BitVec 4)) (assert (= bits (bvnot bits)))",
        "tff(p, type, p: !> [A: $tType] : (A > $o)). tff(all, axiom, ! [A: $tType, X: A] : p(A, X)).",
    ],
)
def test_what_is_more_than_its_formulas_is_not_taken_apart(text):
    with pytest.raises(mep.UnsupportedError, match="as a whole"):
        _ = mep.parse(text).axioms


@pytest.mark.parametrize(
    ("text", "kind", "column"),
    [
        ("% é\nfof(a, axiom, p &).", mep.ParseError, 18),
        ("% é\ntff(a, axiom, $less(1, 2.0)).", mep.SortError, 15),
        ("% é\nthf(a, axiom, p).", mep.UnsupportedError, 1),
    ],
)
def test_an_error_has_its_file_line_and_column(tmp_path, text, kind, column):
    file = tmp_path / "bad.p"
    file.write_text(text, encoding="utf-8")
    with pytest.raises(kind) as raised:
        mep.read(file)
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.file, error.line, error.column) == (str(file), 2, column)
        assert str(error).startswith(error.cause)
        assert f"{file}:2:{column}" in str(error)


def test_other_refusals(tmp_path, problems):
    with pytest.raises(FileNotFoundError):
        mep.read(tmp_path / "missing.p")
    with pytest.raises(mep.UnsupportedError, match="SMV"):
        mep.read(problems / "lift.smv")
    with pytest.raises(ValueError, match="choose from: lop"):
        mep.parse("p.", "latin")
    with pytest.raises(TypeError, match="its own axioms"):
        mep.prove(mep.parse("p."), [mep.Bool("q")])
    with pytest.warns(mep.MepWarning, match="no formula"):
        mep.parse("")
