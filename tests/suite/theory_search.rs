//! Saturation, the tableau and DELTA on problems with theories.

use crate::support::prove_within;
use mep::Status;

const DECLARATIONS: &str = "
    (set-logic ALL)
    (declare-const a Int) (declare-const b Int) (declare-const c Int)
    (declare-const r Real) (declare-const s Real)
    (declare-fun f (Int) Int) (declare-fun p (Int) Bool) (declare-fun q (Bool) Bool)
    (declare-const m (Array Int Int)) (declare-const n (Array Int Int))
    (declare-datatypes ((Stack 0)) (((empty) (onto (top Int) (rest Stack)))))
    (declare-const k Stack)";

const ENGINES: [&str; 3] = ["saturation:", "tableau:", "delta:"];

/// Fails if the kernel rejects a proof, or if a search claims a model.
fn is_refuted(assertions: &[impl AsRef<str>], strategy: &str, work: u64) -> bool {
    let mut text = DECLARATIONS.to_owned();
    for assertion in assertions {
        text += &format!("(assert {})", assertion.as_ref());
    }
    text += "(check-sat)";
    let problem = mep::input::read("test.smt2", text.as_bytes(), None).unwrap();
    match prove_within(&problem.into(), &[strategy], work).status {
        Status::Unsatisfiable => true,
        Status::Undecided(_) => false,
        other => panic!("{strategy} says {other} of {text}"),
    }
}

#[test]
fn each_engine_knows_the_basic_facts() {
    let problems: [&[&str]; 12] = [
        &["(not (= (+ 1 1) 2))"],
        &["(p (div (- 7) 2))", "(not (p (- 4)))"],
        &["(p (mod 7 (- 2)))", "(not (p 1))"],
        &["(p (* (+ a 1) (- a 1)))", "(not (p (- (* a a) 1)))"],
        &["(< a b)", "(<= b c)", "(not (< a c))"],
        &["(<= a b)", "(<= b a)", "(p a)", "(not (p b))"],
        &["(= (f a) 1)", "(= (f a) 2)"],
        &["(forall ((x Int)) (=> (<= x 5) (p x)))", "(not (p 3))"],
        &["(not (= (select (store m a b) a) b))"],
        &["(= k (onto a empty))", "(not (= (top k) a))"],
        &["(= k empty)", "(= k (onto a k))"],
        &["(q true)", "(q false)", "(not (q (p a)))"],
    ];
    for strategy in ENGINES {
        for problem in problems {
            assert!(
                is_refuted(problem, strategy, 20_000_000),
                "{strategy} {problem:?}"
            );
        }
    }
}

#[test]
fn saturation_computes_with_new_clauses() {
    let problems: [&[&str]; 11] = [
        &[
            "(p 0)",
            "(forall ((x Int)) (=> (p x) (p (+ x 3))))",
            "(not (p 30))",
        ],
        &[
            "(forall ((x Int)) (=> (and (<= 0 x) (< x a)) (p x)))",
            "(p a)",
            "(not (forall ((x Int)) (=> (and (<= 0 x) (< x (+ a 1))) (p x))))",
        ],
        &[
            "(forall ((x Int)) (< (f x) (f (+ x 1))))",
            "(not (< (+ (f a) 1) (f (+ a 2))))",
        ],
        &["(= (+ a b) 10)", "(= (- a b) 3)"],
        &["(<= 0 a 1)", "(distinct a 0 1)"],
        &["(< r s)", "(< (* 3.0 s) (+ r (* 2.0 r)))"],
        &["(< (to_real a) r (/ 1.0 2.0))", "(< 0 a)"],
        &["(not (exists ((x Int)) (and (< a x) (< x (+ a 2)))))"],
        &["(< 0 a)", "(not (< (div a 2) a))"],
        &["(< 0 a)", "(< 0 b)", "(not (< 0 (* a b)))"],
        &[
            "(forall ((x Int)) (= (select m x) (select n x)))",
            "(not (= m n))",
        ],
    ];
    for strategy in [
        "saturation:",
        "saturation:ordering=lpo,split=never",
        "saturation:network=6,theory=4",
        "saturation:modulo=true,split=ground",
    ] {
        for problem in problems {
            assert!(
                is_refuted(problem, strategy, 20_000_000),
                "{strategy} {problem:?}"
            );
        }
    }
}

#[test]
fn splitting_modulo_theories_settles_the_cases_with_no_chaining() {
    // Five jobs of length 2 do not fit side by side between 0 and 9.
    let mut assertions = Vec::new();
    for job in 0..5 {
        assertions.push(format!("(<= 0 (f {job}) 7)"));
        for other in 0..job {
            let before = |one, other| format!("(<= (+ (f {one}) 2) (f {other}))");
            assertions.push(format!(
                "(or {} {})",
                before(job, other),
                before(other, job)
            ));
        }
    }
    assert!(is_refuted(&assertions, "saturation:modulo=true", 1_000_000));
    assertions[0] = "(<= 0 (f 0) 8)".into();
    assert!(!is_refuted(
        &assertions,
        "saturation:modulo=true",
        1_000_000
    ));
}

#[test]
fn no_engine_confuses_numerals_or_claims_a_model() {
    let problems: [&[&str]; 4] = [
        &["(p 1)", "(not (p 2))"],
        &["(= (f 1) a)", "(not (= (f 257) a))"],
        &["(not (= (div a 0) (div b 0)))"],
        &[
            "(p 2)",
            "(forall ((x Int)) (=> (p x) (p (* x x))))",
            "(not (p 3))",
        ],
    ];
    for strategy in ENGINES {
        for problem in problems {
            assert!(
                !is_refuted(problem, strategy, 200_000),
                "{strategy} {problem:?}"
            );
        }
    }
}

/// A term over `a` and `b`, and its value at each of the points.
fn random_term(rng: &mut fastrand::Rng, depth: u32, points: &[[i64; 2]]) -> (String, Vec<i64>) {
    let choice = rng.usize(..if depth == 0 { 3 } else { 8 });
    if choice < 2 {
        let values = points.iter().map(|point| point[choice]);
        return (["a", "b"][choice].into(), values.collect());
    }
    if choice == 2 {
        let value = rng.i64(0..5);
        return (value.to_string(), vec![value; points.len()]);
    }
    let (left, lefts) = random_term(rng, depth - 1, points);
    let (right, rights) = match choice {
        6 => ("(- 2)".into(), vec![-2; points.len()]),
        7 => ("3".into(), vec![3; points.len()]),
        _ => random_term(rng, depth - 1, points),
    };
    let values = lefts.iter().zip(rights).map(|(x, y)| match choice {
        3 => x + y,
        4 => x - y,
        5 => x * y,
        6 => x.div_euclid(y),
        _ => x.rem_euclid(y),
    });
    let operator = ["+", "-", "*", "div", "mod"][choice - 3];
    (format!("({operator} {left} {right})"), values.collect())
}

#[test]
fn random_comparisons_are_refuted_only_if_no_point_meets_them() {
    let mut rng = fastrand::Rng::with_seed(1);
    let points: Vec<[i64; 2]> = (0..25).map(|code| [code / 5 - 2, code % 5 - 2]).collect();
    let mut contradictory = 0;
    let mut refuted = 0;
    for round in 0..150 {
        let mut assertions = vec!["(<= (- 2) a 2)".to_owned(), "(<= (- 2) b 2)".to_owned()];
        let mut meets = vec![true; points.len()];
        for _ in 0..3 {
            let (left, lefts) = random_term(&mut rng, 2, &points);
            let (right, rights) = random_term(&mut rng, 1, &points);
            let choice = rng.usize(..4);
            let relation = ["<", "<=", "=", "distinct"][choice];
            assertions.push(format!("({relation} {left} {right})"));
            for (meets, (x, y)) in meets.iter_mut().zip(lefts.into_iter().zip(rights)) {
                *meets &= [x < y, x <= y, x == y, x != y][choice];
            }
        }
        let is_refuted = is_refuted(
            &assertions,
            ["saturation:", "saturation:modulo=true"][round % 2],
            200_000,
        );
        assert!(!is_refuted || !meets.contains(&true), "{assertions:?}");
        contradictory += usize::from(!meets.contains(&true));
        refuted += usize::from(is_refuted);
    }
    assert!(2 * refuted > contradictory, "{refuted} of {contradictory}");
}
