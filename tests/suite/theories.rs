//! Models and proofs with theories: finding, printing, saving and checking them.

use crate::output::assert_is_tptp;
use crate::support::{mep, prove, prove_within, read};
use mep::output::{Form, Notation, write_interpretation, write_proof, written_values};
use mep::saved::{Refusal, verify};
use mep::{Evidence, Problem, Status};
use mep_tools::smt::{RandomScript, is_satisfiable, solve};
use std::sync::Arc;

const DECLARATIONS: &str = "(declare-sort U 0) (declare-const u U) (declare-const v U)
    (declare-datatype Lot (par (T) ((none) (more (top T) (below (Lot T))))))
    (declare-datatype Nat ((zero) (next (before Nat)))) (declare-const m Nat) (declare-const n Nat)
    (declare-const i Int) (declare-const j Int) (declare-const k Int) (declare-fun f (Int) Int)
    (declare-const x Real) (declare-const y Real) (declare-const p Bool) (declare-fun q (U) Bool)
    (declare-const a (Array Int Int)) (declare-const b (Array Int Int))
    (declare-const l (Lot Int)) (declare-const |odd name| (Lot U))
    (declare-fun sum ((Array Int Int)) Int)";

fn problem(formulas: &[&str]) -> Arc<Problem> {
    let assertions = String::from_iter(formulas.iter().map(|it| format!("(assert {it})")));
    read(&format!("{DECLARATIONS}{assertions}"))
}

fn print(problem: &Problem, evidence: &Evidence, form: Form) -> String {
    let mut out = Vec::new();
    match evidence {
        Evidence::Proof(proof) => write_proof(&mut out, problem, proof, form, &Notation::default()),
        Evidence::Interpretation(model) => write_interpretation(&mut out, problem, model, form),
        _ => panic!("the evidence is of another kind"),
    }
    .unwrap();
    String::from_utf8(out).unwrap()
}

fn printed(formulas: &[&str], form: Form) -> String {
    let problem = problem(formulas);
    let evidence = prove(&problem, &["smt:"]).evidence;
    print(
        &problem,
        &evidence.unwrap_or_else(|| panic!("{formulas:?}")),
        form,
    )
}

/// With runs of spaces as one.
#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let squeezed = Vec::from_iter(text.split_whitespace()).join(" ");
    for part in parts {
        assert!(squeezed.contains(part), "{part}\n{text}");
    }
}

#[test]
fn bounded_random_problems_agree_with_brute_force() {
    let mut counts = [0; 2];
    for seed in 0..400 {
        let script = RandomScript::bounded(seed);
        let text = script.assertions();
        let answer = solve(&script).unwrap_or_else(|fault| panic!("{seed}: {fault:?}\n{text}"));
        if let Some(answer) = answer {
            assert_eq!(answer, is_satisfiable(&script), "{seed}\n{text}");
            counts[usize::from(answer)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 150), "{counts:?}");
}

#[test]
fn the_evidence_of_random_problems_prints_in_every_form_and_is_checked_again() {
    let mut decided = 0;
    for seed in 0..150 {
        let script = RandomScript::new(seed);
        let problem = read(&script.text());
        let Some(evidence) = prove_within(&problem, &["smt:"], 3_000_000).evidence else {
            assert!(!script.is_decidable, "{seed}");
            continue;
        };
        decided += 1;
        for form in [Form::Text, Form::Tstp, Form::Latex, Form::Dot] {
            assert!(
                !print(&problem, &evidence, form).contains("\\\\empty"),
                "{seed}"
            );
        }
        assert_is_tptp(&[&print(&problem, &evidence, Form::Tstp)]);
        let again = verify(&problem, &print(&problem, &evidence, Form::Json)).unwrap();
        assert_eq!(
            Status::of(&again, &problem),
            Status::of(&evidence, &problem)
        );
    }
    assert!(decided > 120, "{decided}");
}

#[test]
fn each_theory_gets_values_that_the_kernel_accepts() {
    for formula in [
        "(and (q u) (not (q v)))",
        "(and (< 0.0 x y 0.001) (distinct (* 2.0 x) y))",
        "(and (distinct (f i) (f j) (f k)) (<= 0 i 2) (<= 0 j 2) (<= 0 k 2))",
        "(and (= (div i 0) 3) (= (div j 0) 4) (= (mod i 0) (- 1)) (= (/ x 0.0) 0.5))",
        "(and (= (* i j) 6) (< 1 i j 5))",
        "(distinct (sum a) (sum b) (sum (store a 1 1)))",
        "(= (store a 1 7) (store ((as const (Array Int Int)) 7) 3 4))",
        "(= (store ((as const (Array Bool Int)) 0) true 1) (store ((as const (Array Bool Int)) 1) false 0))",
        "(= (store ((as const (Array U Int)) 0) u 1) ((as const (Array U Int)) 1))",
        "(distinct m n zero (next m) (next (next n)) (next zero))",
        "(and (distinct l (more 0 l) (as none (Lot Int))) (= (top (as none (Lot Int))) 5))",
        "(and (distinct u v) (forall ((w U)) (q w)))",
    ] {
        let outcome = prove(&problem(&[formula]), &["smt:"]);
        assert!(
            matches!(outcome.evidence, Some(Evidence::Interpretation(_))),
            "{formula}"
        );
    }
}

#[test]
fn constant_arrays_differ_where_no_store_reaches() {
    for formula in [
        "(= ((as const (Array Int Int)) 0) ((as const (Array Int Int)) 1))",
        "(= ((as const (Array U Int)) 0) ((as const (Array U Int)) 1))",
        "(= (store (store ((as const (Array Int Int)) 0) i 1) j 1) ((as const (Array Int Int)) 1))",
        "(= (store ((as const (Array Bool Int)) 0) true 1) ((as const (Array Bool Int)) 1))",
    ] {
        let outcome = prove(&problem(&[formula]), &["smt:"]);
        assert_eq!(outcome.status, Status::Unsatisfiable, "{formula}");
    }
}

#[test]
fn values_that_cannot_be_checked_are_only_a_candidate() {
    for axiom in [
        "(forall ((t Int)) (! (< t (f t)) :pattern ((f t))))",
        // The instances of this one never end.
        "(forall ((t Int)) (! (< (f t) (f (f t))) :pattern ((f t))))",
        "(= (bvadd #x01 #x01) #x02)",
    ] {
        let problem = problem(&["(= (f i) 10)", "(< 8 i 10)", axiom]);
        let outcome = prove_within(&problem, &["smt:"], 15_000_000);
        assert!(outcome.evidence.is_none(), "{axiom}");
        let values = outcome.interpretation(&problem).expect(axiom);
        let fact = problem.statements[0].formula;
        let application = problem.terms.args(fact)[0];
        let terms = [fact, application, problem.terms.args(application)[0]];
        assert_eq!(
            written_values(&problem, &values, &terms).unwrap(),
            ["true", "10", "9"]
        );
    }
}

#[test]
fn a_finite_model_gives_values_too_and_tptp_gets_no_other_kind() {
    let problem = problem(&["(distinct u v)", "(q u)"]);
    let outcome = prove(&problem, &["model:"]);
    assert!(matches!(outcome.evidence, Some(Evidence::Model(_))));
    let values = outcome.interpretation(&problem).unwrap();
    assert!(mep::kernel::check_interpretation(&problem, values).is_ok());
    let outcome = prove(&read("cnf(a, axiom, p(a))."), &["smt:"]);
    assert!(outcome.evidence.is_none() && outcome.candidate.is_none());
}

#[test]
fn a_model_prints_as_definitions_and_as_tff() {
    let formulas = [
        "(and (= i (- 3)) (= (* 3.0 x) (- 1.0)) (= y 2.0) (= (f 1) 2) (= (f 2) (f 3) 0) (= (div i 0) 4))",
        "(= a (store ((as const (Array Int Int)) 7) 1 2))",
        "(= |odd name| (more u (as none (Lot U))))",
    ];
    assert_has(
        &printed(&formulas, Form::Text),
        &[
            "; U has 1 element",
            "(define-fun i () Int (- 3))",
            "(define-fun x () Real (- (/ 1.0 3.0)))",
            "(define-fun y () Real 2.0)",
            "(define-fun f ((x1 Int)) Int (ite (= x1 1) 2 0))",
            "(define-fun a () (Array Int Int) (store ((as const (Array Int Int)) 7) 1 2))",
            "(define-fun |odd name| () (Lot U) ((as more (Lot U)) (as @element_U_0 U) (as none (Lot U))))",
            "(define-fun @div ((x1 Int) (x2 Int)) Int (ite (and (= x1 (- 3)) (= x2 0)) 4 0))",
        ],
    );
    assert_has(
        &printed(&formulas, Form::Tstp),
        &[
            "type, 'U_1': 'U').",
            "& ! [X:'U'] : X = 'U_1'",
            "& x = $quotient(-1.0,3.0)",
            "& f(1) = 2 & ! [X:$int] : (X = 1 | f(X) = 0)",
            "& a = store(const(7),1,2)",
            "& $quotient_e(-3,0) = 4",
        ],
    );
}

#[test]
fn terms_have_only_the_brackets_that_they_need() {
    for (formula, text, tstp) in [
        (
            "(< (- (- i j) (- k 1)) (* (+ i 1) (- j)))",
            "i - j - (k - 1) < (i + 1) * -j",
            "$less($difference($difference(i,j),$difference(k,1)),$product($sum(i,1),$uminus(j)))",
        ),
        (
            "(<= (+ (* i j) (div i (* j k))) (- (mod (- 2) k)))",
            "i * j + i div (j * k) <= -(-2 mod k)",
            "$lesseq($sum($product(i,j),$quotient_e(i,$product(j,k))),$uminus($remainder_e(-2,k)))",
        ),
        (
            "(< (* x 0.5) (/ (to_real (to_int y)) 2.0))",
            "x * (1/2) < to_real(to_int(y)) / 2",
            "$less($product(x,$quotient(1.0,2.0)),$quotient($to_real($to_int(y)),2.0))",
        ),
        (
            "(= (ite (not (< i j)) i (+ j 1)) (select (store a i 0) (+ j 1)))",
            "(if i >= j then i else j + 1) = a[i := 0][j + 1]",
            "$ite(~ $less(i,j),i,$sum(j,1)) = select(store(a,i,0),$sum(j,1))",
        ),
        (
            "(= (top l) (f (top (below l))))",
            "top(l) = f(top(below(l)))",
            "top(l) = f(top(below(l)))",
        ),
        (
            "(forall ((t Int)) (< t (f t)))",
            "! [t:Int] : t < f(t)",
            "! [X:$int] : $less(X,f(X))",
        ),
        ("(not (distinct i j))", "~ (i != j)", "~ (i != j)"),
    ] {
        let formulas = [formula, &format!("(not {formula})")];
        assert_has(
            &printed(&formulas, Form::Text),
            &[&format!("assertion_1 {text}")],
        );
        assert_has(
            &printed(&formulas, Form::Tstp),
            &[&format!("axiom, {tstp}, file(")],
        );
    }
}

#[test]
fn an_arithmetic_step_shows_its_sum() {
    let formulas = ["(< (* 2 i) j)", "(<= j (* 2 k))", "(<= k i)"];
    assert_has(
        &printed(&formulas, Form::Text),
        &[
            "Contradiction by assertion_1, assertion_2, assertion_3, arithmetic",
            "(2 * i + 1 <= j) assertion_1, rounded, in integers",
            "(j <= 2 * k)",
            "2 * (k <= i)",
            "would give 0 <= -1",
        ],
    );
    assert_has(
        &printed(&formulas, Form::Latex),
        &[
            r"2 $\cdot$ ($\mathsf{k} \leq \mathsf{i}$)",
            r"would give $0 \leq -1$",
        ],
    );
    assert_has(
        &printed(&formulas, Form::Tstp),
        &["introduced(tautology, [arithmetic(["],
    );
    assert_has(&printed(&formulas, Form::Svg), &["by arithmetic"]);
    assert_has(
        &printed(&["(< x y)", "(= y x)"], Form::Text),
        &["(x < y)", "(y = x)", "would give 0 < 0"],
    );
}

#[test]
fn axioms_are_named_and_tstp_declares_each_name_once() {
    let formulas = [
        "(= l (more (select (store a i 1) i) l) (as none (Lot Int)))",
        "(= |odd name| (as none (Lot U)))",
    ];
    let tstp = printed(&formulas, Form::Tstp);
    let declared = tstp.lines().filter(|line| line.contains(", type"));
    let mut names = Vec::from_iter(declared.map(|line| line.split([',', ':']).nth(2).unwrap()));
    names.sort_unstable();
    assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{tstp}");
    assert_has(
        &tstp,
        &[
            "none_2: '(Lot U)'",
            "'odd name': '(Lot U)'",
            "select: ('(Array Int Int)' * $int) > $int",
        ],
    );
    assert!(!tstp.contains("$int: $tType"));
    let formulas = ["(= (select (store a i 1) i) 2)"];
    assert_has(
        &printed(&formulas, Form::Text),
        &["Laws of the theories: 1. X[Y := Z][Y] = Z by reading over a write"],
    );
    assert_has(
        &printed(&formulas, Form::Tstp),
        &["introduced(theory, [read_over_write], [])"],
    );
}

#[test]
fn clauses_come_as_tff_with_the_axioms_that_tptp_lacks() {
    let text = format!("{DECLARATIONS} (assert (< (select (store a i 1) j) (top l)))");
    let run = mep(&["clausify"], text);
    assert_eq!((run.code, &*run.errors), (0, ""));
    assert_has(
        &run.out,
        &[
            "$lesseq(",
            "select(store(X,Y,Z),Y) = Z",
            "top(more(X,Y)) = X",
        ],
    );
}

fn stored(name: &str) -> (Problem, String) {
    let problem = mep::input::read_file(format!("problems/{name}"), None).unwrap();
    let json = std::fs::read_to_string(format!("tests/stored/{name}.v3.json")).unwrap();
    (problem, json)
}

#[test]
fn version_3_is_written_only_for_theories_and_still_opens() {
    assert_has(&printed(&["(< i i)"], Form::Json), &["\"version\":3"]);
    assert_has(&printed(&["(< i j)"], Form::Json), &["\"version\":3"]);
    assert_has(
        &printed(&["(< i j)", "p", "(not p)"], Form::Json),
        &["\"version\":1"],
    );
    for (name, status) in [
        ("swap.smt2", Status::Unsatisfiable),
        ("midpoint.smt2", Status::Satisfiable),
    ] {
        let (problem, json) = stored(name);
        assert_eq!(
            Status::of(&verify(&problem, &json).unwrap(), &problem),
            status
        );
    }
}

#[test]
fn a_damaged_file_is_refused_and_never_panics() {
    let (problem, json) = stored("midpoint.smt2");
    let with_values = |first: serde_json::Value| {
        let mut document: serde_json::Value = serde_json::from_str(&json).unwrap();
        document["interpretation"]["values"][0] = first;
        verify(&problem, &document.to_string()).unwrap_err()
    };
    for text in ["1/0", "1/-2", "", "1/", "one", "0.5"] {
        let wanted = Refusal::Unreadable(format!("`{text}` is not a number"));
        assert_eq!(with_values(serde_json::json!({"number": text})), wanted);
    }
    let cycle = with_values(serde_json::json!({"array": [[], 0]}));
    assert_eq!(cycle, Refusal::Unreadable("value 0 is too large".into()));
    assert!(matches!(
        with_values(serde_json::json!({"number": "1/2"})),
        Refusal::Rejected(_)
    ));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for (problem, json) in ["swap.smt2", "midpoint.smt2"].map(stored) {
        let digits = Vec::from_iter(
            json.match_indices(|it: char| it.is_ascii_digit())
                .map(|it| it.0),
        );
        for _ in 0..400 {
            let place = digits[rng.usize(..digits.len())];
            let mut changed = json.clone();
            changed.replace_range(
                place..=place,
                ["0", "1", "2", "7", "1/0", "1/2", "-1"][rng.usize(..7)],
            );
            refused += usize::from(verify(&problem, &changed).is_err());
        }
    }
    assert!(refused > 500, "{refused}");
}
