//! Corrupted evidence, which the kernel must reject.

use crate::support::{examples, prove, read};
use mep::Evidence;
use mep::kernel::{check, check_model};
use mep::logic::{Derivation, Inference, Origin, Premise, Problem, Rule, Sort, StepId, Symbol, Term};
use std::sync::Arc;

/// Writes derivations by hand. The problem's statements are its first steps.
struct Forger {
    problem: Arc<Problem>,
    derivation: Derivation,
}

impl Forger {
    fn new(text: &str) -> Self {
        let problem = read(text);
        let mut derivation = Derivation { terms: problem.terms.clone(), ..Derivation::new(problem.signature.clone()) };
        (0..problem.statements.len())
            .for_each(|index| _ = derivation.push(problem.statements[index].formula, Rule::Input(index)));
        Self { problem, derivation }
    }

    fn apply(&mut self, name: &str, args: &[Term]) -> Term {
        let signature = &self.problem.signature;
        self.derivation.terms.apply(signature.symbols().find(|&symbol| &*signature[symbol].name == name).unwrap(), args)
    }

    fn fresh(&mut self, args: &[Term], result: Sort) -> Term {
        let symbol =
            self.derivation.signature.introduce(vec![Sort::INDIVIDUAL; args.len()].into(), result, Origin::Skolem);
        self.derivation.terms.apply(symbol, args)
    }

    /// Why this step is rejected. A sound one is rejected only for not being falsity.
    fn verdict(&self, formula: Term, rule: Rule) -> &'static str {
        let mut derivation = self.derivation.clone();
        let step = derivation.push(formula, rule);
        check(&self.problem, derivation).map_or_else(
            |rejection| if rejection.step == step.index() { rejection.reason } else { "an earlier step" },
            |_| "accepted",
        )
    }
}

const SOUND: &str = "the last step is not falsity";
const FIRST: StepId = StepId(0);

fn infer(premises: &[(u32, &[Term])]) -> Rule {
    Rule::Infer {
        inference: Inference::Resolution,
        premises: premises
            .iter()
            .map(|&(step, values)| Premise { step: StepId(step), values: values.into() })
            .collect(),
    }
}

#[test]
fn skolem_terms_must_be_new_and_have_their_arguments() {
    let mut forger = Forger::new("fof(a, axiom, ! [X] : ? [Y] : r(X, Y)). fof(b, axiom, p(f(c))).");
    let x = Term::variable(0);
    let witnesses =
        [forger.fresh(&[x], Sort::INDIVIDUAL), forger.fresh(&[], Sort::INDIVIDUAL), forger.apply("f", &[x]), x];
    let expected =
        [SOUND, "the new symbol lacks an argument", "the symbol is not new", "a variable is not a new symbol"];
    for (witness, expected) in witnesses.into_iter().zip(expected) {
        let atom = forger.apply("r", &[x, witness]);
        let (formula, rule) =
            (forger.apply("!", &[x, atom]), Rule::Skolemize { parent: FIRST, witnesses: [witness].into() });
        assert_eq!(forger.verdict(formula, rule.clone()), expected);
        if expected == SOUND {
            forger.derivation.push(formula, rule.clone());
            assert_eq!(forger.verdict(formula, rule), "the symbol is not new");
        }
    }
}

#[test]
fn definitions_must_be_new_closed_and_not_circular() {
    let mut forger = Forger::new("fof(a, axiom, p(c) | q).");
    let (x, name) = (Term::variable(0), forger.fresh(&[], Sort::BOOLEAN));
    let (open, old, negation) = (forger.apply("p", &[x]), forger.apply("q", &[]), forger.apply("~", &[name]));
    for (sides, expected) in [
        ([name, old], SOUND),
        ([name, open], "the new symbol lacks an argument"),
        ([name, negation], "the symbol is not new"),
        ([old, name], "the symbol is not new"),
    ] {
        let formula = forger.apply("<=>", &sides);
        assert_eq!(forger.verdict(formula, Rule::Define), expected);
    }
    assert_eq!(
        forger.verdict(name, Rule::Fold { parent: FIRST, definitions: [].into() }),
        "unfolding does not give the parent"
    );
}

#[test]
fn quantifiers_and_connectives_are_not_strengthened() {
    for (premise, conclusion, follows) in [
        ("? [X] : (p(X) & q)", "(? [X] : p(X)) & q", true),
        ("~ (p <=> q)", "p | q", true),
        ("? [X] : p(X)", "! [X] : p(X)", false),
        ("! [X] : (p(X) | q(X))", "(! [X] : p(X)) | q(a)", false),
        ("p | q", "p", false),
        ("p => q", "q => p", false),
        ("p <=> q", "p | q", false),
        ("$true", "$false", false),
    ] {
        let forger = Forger::new(&format!("fof(a, axiom, {premise}). fof(b, axiom, {conclusion})."));
        assert_eq!(
            forger.verdict(forger.problem.statements[1].formula, Rule::Normalize(FIRST)) == SOUND,
            follows,
            "{premise} to {conclusion}"
        );
    }
    let mut forger = Forger::new("fof(a, axiom, ! [X] : ? [Y] : r(X, Y)). cnf(b, axiom, r(X, X)).");
    let [x, y] = [0, 1].map(Term::variable);
    let atom = forger.apply("r", &[x, y]);
    let inner = forger.apply("!", &[x, atom]);
    let swapped = forger.apply("?", &[y, inner]);
    assert_eq!(forger.verdict(swapped, Rule::Normalize(FIRST)), "the formula does not follow from its parent");
    assert_eq!(
        forger.verdict(atom, Rule::Clausify { parent: StepId(1), variables: [x, x].into() }),
        "the variables are not a renaming"
    );
    assert_eq!(
        forger.verdict(atom, Rule::Clausify { parent: StepId(1), variables: [y].into() }),
        "the variables are not a renaming"
    );
}

#[test]
fn the_conjecture_is_not_assumed_and_an_axiom_is_not_negated() {
    let mut forger = Forger::new("fof(a, axiom, ~ p). fof(g, conjecture, p).");
    let (falsity, axiom) = (forger.apply("|", &[]), forger.problem.statements[0].formula);
    assert_eq!(forger.verdict(falsity, infer(&[(0, &[]), (1, &[])])), "the conjecture is assumed");
    assert_eq!(forger.verdict(falsity, infer(&[(2, &[])])), "a parent is not an earlier step");
    assert_eq!(forger.verdict(falsity, Rule::Input(0)), "the formula is not the problem's");
    let negation = forger.apply("~", &[axiom]);
    assert_eq!(forger.verdict(negation, Rule::Negate(FIRST)), "only the conjecture may be negated");
}

#[test]
fn instances_must_fit_and_keep_their_sorts() {
    let mut forger = Forger::new("cnf(a, axiom, r(X, f(X))). cnf(b, axiom, ~ r(Y, Y)). cnf(c, axiom, a != b).");
    let (falsity, x) = (forger.apply("|", &[]), Term::variable(0));
    let cyclic = forger.apply("f", &[x]);
    assert_eq!(
        forger.verdict(falsity, infer(&[(0, &[x]), (1, &[cyclic])])),
        "the clause does not follow from its premises"
    );
    assert_eq!(
        forger.verdict(forger.problem.statements[2].formula, Rule::Distinct),
        "the sides are not two distinct objects"
    );

    let mut forger =
        Forger::new("tff(s, type, s: $tType). tff(a, axiom, ! [X: s, Y: s] : X = Y). tff(b, axiom, a != b).");
    let clause = forger.derivation.terms.binder(forger.problem.statements[0].formula).1;
    forger.derivation.push(clause, Rule::Clausify { parent: FIRST, variables: [0, 1].map(Term::variable).into() });
    let (values, falsity) = ([forger.apply("a", &[]), forger.apply("b", &[])], forger.apply("|", &[]));
    assert_eq!(forger.verdict(falsity, infer(&[(2, &values), (1, &[])])), "a term has the wrong sort");
}

#[test]
fn arithmetic_is_evaluated_and_only_built_ins_are() {
    for (tail, expected) in [
        ("7 is 1 + 2 * 3", SOUND),
        ("8 is 1 + 2 * 3", "the built-in does not hold"),
        ("X < 1", "the built-in does not hold"),
        ("a = b", "the built-in does not hold"),
        ("p", "not a built-in"),
    ] {
        let forger = Forger::new(&format!("?- {tail}. ?- $cut."));
        assert_eq!(
            forger.verdict(forger.problem.terms.args(forger.problem.statements[0].formula)[0], Rule::Evaluate),
            expected,
            "{tail}"
        );
    }
}

#[test]
fn real_proofs_fail_with_a_step_made_stronger_or_an_axiom_changed() {
    let mut corruptions = 0;
    for (path, _) in
        examples().into_iter().filter(|(path, status)| !status.contains("Satisfiable") && !path.ends_with("queens.lop"))
    {
        let problem = Arc::new(mep::input::read_file(&path, None).unwrap());
        let Some(Evidence::Proof(proof)) = prove(&problem, &[]).evidence else { panic!("{path:?} has a proof") };
        for (index, step) in proof.derivation().steps.iter().enumerate().rev().skip(1) {
            let mut forged = proof.derivation().clone();
            forged.steps[index].formula = forged.terms.apply(Symbol::OR, &[]);
            assert!(check(&problem, forged).is_err(), "{path:?}, step {index}");
            if let Rule::Input(statement) = step.rule {
                let mut weaker = (*problem).clone();
                weaker.statements[statement].formula = weaker.terms.truth(true);
                assert!(check(&weaker, proof.derivation().clone()).is_err());
            }
            corruptions += 1;
        }
    }
    assert!(corruptions > 100);
}

#[test]
fn a_group_table_fails_with_any_cell_changed() {
    let problem = Arc::new(mep::input::read_file("problems/group_need_not_commute.p", None).unwrap());
    let Some(Evidence::Model(checked)) = prove(&problem, &["model"]).evidence else { panic!("there is a model") };
    let model = checked.model();
    assert_eq!(model.sizes, [6]);
    for (symbol, row) in
        model.tables.iter().enumerate().flat_map(|(symbol, table)| (0..table.len()).map(move |row| (symbol, row)))
    {
        for value in [(model.tables[symbol][row] + 1) % 6, 6] {
            let mut forged = model.clone();
            forged.tables[symbol][row] = value;
            assert!(check_model(&problem, forged).is_err());
        }
    }
    let mut truncated = model.clone();
    truncated.tables.pop();
    assert!(check_model(&problem, truncated).is_err());
}

#[test]
fn a_model_keeps_distinct_objects_apart_and_refutes_the_conjecture() {
    let problem = read("fof(a, axiom, p(\"a\") & p(\"b\")). fof(g, conjecture, q).");
    let Some(Evidence::Model(checked)) = prove(&problem, &["model"]).evidence else { panic!("there is a model") };
    let index =
        |name: &str| problem.signature.symbols().position(|symbol| &*problem.signature[symbol].name == name).unwrap();
    for (symbol, table) in [("a", checked.model().tables[index("b")].clone()), ("q", vec![1])] {
        let mut forged = checked.model().clone();
        forged.tables[index(symbol)] = table;
        assert!(check_model(&problem, forged).is_err(), "{symbol}");
    }
}
