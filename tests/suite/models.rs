//! `mep models`, counterexamples and their witnesses.

use crate::support::{mep, prove, read};
use mep::logic::{Model, Problem, Sort};
use mep::models::{Models, ModelsError, shrink};
use mep::portfolio::Stop;
use mep::{Evidence, Limits};
use std::collections::HashSet;
use std::time::Instant;

fn no_limits() -> Limits {
    Limits {
        time: None,
        ..Limits::default()
    }
}

fn list(problem: &Problem, size: u32) -> Vec<mep::kernel::CheckedModel> {
    let models = Models::new(problem, size).unwrap();
    let models = models.within(&no_limits(), Instant::now());
    models.map(Result::unwrap).collect()
}

fn theory(axioms: &str) -> String {
    format!("formulas(assumptions). {axioms} end_of_list.")
}

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("problems/prover9/{name}.in")).unwrap()
}

#[test]
fn the_known_counts_are_found() {
    let order = "x <= x. x <= y & y <= x -> x = y. x <= y & y <= z -> x <= z.";
    let group = "(x * y) * z = x * (y * z). exists e all x (e * x = x & exists y y * x = e).";
    for (text, size, count) in [
        (example("groups"), 8, 5),
        (example("groups"), 12, 5),
        (example("lattices"), 7, 53),
        (example("semigroups"), 5, 1_915),
        (example("quasigroups"), 5, 1_411),
        (example("distributive"), 5, 2),
        (theory(group), 8, 5),
        (theory(order), 5, 63),
        (theory("-Edge(x,x). Edge(x,y) -> Edge(y,x)."), 6, 156),
        (theory("f(x) = f(x)."), 7, 343),
        (theory("p(x) | -p(x)."), 30, 31),
    ] {
        assert_eq!(list(&read(&text), size).len(), count, "{text}");
    }
}

fn random_formula(rng: &mut fastrand::Rng, depth: u32, bound: usize) -> String {
    let mut term = || {
        let leaf = match rng.usize(..bound + 1) {
            0 => "c".into(),
            number => format!("X{number}"),
        };
        if rng.u32(..3) == 0 {
            format!("f({leaf})")
        } else {
            leaf
        }
    };
    let [left, right] = [term(), term()];
    match if depth == 0 {
        rng.u32(..3)
    } else {
        rng.u32(2..9)
    } {
        0 => format!("p({left})"),
        1 | 2 => format!("({left} = {right})"),
        3 => format!("~ ({})", random_formula(rng, depth - 1, bound)),
        4..=6 => {
            let body = random_formula(rng, depth - 1, bound + 1);
            format!("({} [X{}] : {body})", ["!", "?"][rng.usize(..2)], bound + 1)
        }
        _ => {
            let [left, right] = [(); 2].map(|()| random_formula(rng, depth - 1, bound));
            format!(
                "({left} {} {right})",
                ["&", "|", "=>", "<=>"][rng.usize(..4)]
            )
        }
    }
}

/// The least of a model's images under the permutations of up to three elements.
fn class_of(problem: &Problem, model: &Model) -> Vec<Vec<u32>> {
    let size = model.sizes[0];
    let all = [
        [0, 1, 2],
        [1, 0, 2],
        [0, 2, 1],
        [2, 0, 1],
        [1, 2, 0],
        [2, 1, 0],
    ];
    let permutations = all
        .iter()
        .filter(|own| own[..size as usize].iter().all(|&to| to < size));
    let image = |permutation: &[u32; 3]| {
        let mut tables = model.tables.clone();
        for symbol in problem.signature.symbols() {
            let info = &problem.signature[symbol];
            for (row, &value) in model.tables[symbol.index()].iter().enumerate() {
                let row = if info.args.is_empty() {
                    0
                } else {
                    permutation[row]
                };
                let value = if info.is_function() {
                    permutation[value as usize]
                } else {
                    value
                };
                tables[symbol.index()][row as usize] = value;
            }
        }
        tables
    };
    permutations.map(image).min().unwrap()
}

fn classes_by_brute_force(problem: &Problem, size: u32) -> HashSet<Vec<Vec<u32>>> {
    let signature = &problem.signature;
    let mut classes = HashSet::new();
    for mut code in 0.. {
        let mut model = Model {
            sizes: vec![size],
            tables: Vec::new(),
        };
        for symbol in signature.symbols() {
            let values = model.size(signature[symbol].result);
            let mut table = Vec::new();
            for _ in 0..model.rows(signature, symbol) {
                table.push(code % values);
                code /= values;
            }
            model.tables.push(table);
        }
        if code > 0 {
            break;
        }
        if let Ok(checked) = mep::kernel::check_model(problem, model) {
            classes.insert(class_of(problem, checked.model()));
        }
    }
    classes
}

#[test]
fn lists_and_least_sizes_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(22);
    let mut shrunk_count = 0;
    for _ in 0..200 {
        let roles = ["axiom", "axiom", "conjecture"];
        let statement = |role| format!("fof(a, {role}, {}).\n", random_formula(&mut rng, 4, 0));
        let text = String::from_iter(roles.map(statement));
        let problem = read(&text);
        let lists = [1, 2, 3].map(|size| list(&problem, size));
        for (size, models) in (1..).zip(&lists) {
            let classes = models.iter().map(|model| class_of(&problem, model.model()));
            let expected = classes_by_brute_force(&problem, size);
            assert_eq!(HashSet::from_iter(classes), expected, "{size}: {text}");
            assert_eq!(models.len(), expected.len(), "{size}: {text}");
        }
        if let Some(large) = lists[2].first() {
            let least = 1 + lists.iter().position(|own| !own.is_empty()).unwrap();
            let shrunk = shrink(
                &problem,
                large.clone(),
                u64::MAX,
                &no_limits(),
                Instant::now(),
            );
            assert!(shrunk.is_smallest, "{text}");
            assert_eq!(
                shrunk.model.model().size(Sort::INDIVIDUAL),
                least as u32,
                "{text}"
            );
            let mut printed = Vec::new();
            mep::output::write_model(&mut printed, &problem, large, mep::output::Form::Text)
                .unwrap();
            assert!(String::from_utf8(printed).unwrap().contains("\na fails"));
            shrunk_count += 1;
        }
    }
    assert!(shrunk_count > 30, "{shrunk_count}");
}

#[test]
fn numerals_are_elements_that_no_isomorphism_moves() {
    let count = |text: &str, size| list(&read(text), size).len();
    assert_eq!(count(&theory("p(0) | p(1)."), 2), 3);
    assert_eq!(count(&theory("0 = 1."), 2), 0);
    assert_eq!(count(&theory("p(2)."), 2), 0);
    assert_eq!(count("fof(a, axiom, p(2)).", 2), 2);
    assert_eq!(count("fof(a, axiom, p(\"a\") & p(\"b\")).", 1), 0);
    let run = mep(
        &["models", "--size=3"],
        theory("f(2) = 0. f(0) = 1. f(1) = 1."),
    );
    assert!(
        run.out.contains("f | 0 1 2\n--+------\n  | 1 1 0\n"),
        "{}",
        run.out
    );
}

#[test]
fn each_sort_has_its_size() {
    let text = "tff(a, type, a: $tType). tff(b, type, b: $tType). tff(f, type, f: a > b).
        tff(f, axiom, ! [X: a] : f(X) = f(X)).";
    let last_line =
        |args: &[&str], text: &str| mep(args, text).out.lines().last().unwrap().to_owned();
    assert_eq!(last_line(&["models", "--size=4"], text), "% models: 5");
    assert_eq!(
        last_line(&["models", "--size=4", "--sort=b=2"], text),
        "% models: 3"
    );
    let colours = "tff(c, type-datatype, colour: $tType). tff(r, type-datatype_constructor, red: colour).
        tff(g, type-datatype_constructor, green: colour). tff(f, type, f: $i > colour). tff(a, axiom, $true).";
    assert_eq!(last_line(&["models", "--size=4"], colours), "% models: 5");
}

#[test]
fn the_last_line_gives_a_plain_count_only_for_a_complete_list() {
    let run = mep(&["models", "--size=3..4", "--count"], example("groups"));
    assert_eq!(
        (run.code, &*run.out),
        (0, "% size 3: 1\n% size 4: 2\n% models: 3\n")
    );
    let run = mep(&["models", "--size=4", "--first=2"], example("semigroups"));
    assert_eq!((run.code, run.out.matches("% model ").count()), (0, 2));
    assert!(run.out.ends_with("% models: at least 2\n"));
    let run = mep(&["models", "--size=126..127", "--count"], theory("p(x)."));
    assert_eq!(
        (run.code, &*run.out),
        (3, "% size 126: 1\n% models: at least 1\n")
    );
    assert!(
        mep(&["models"], example("two_goals"))
            .out
            .contains("of size 3")
    );

    let problem = read(&example("groups"));
    let limits = no_limits();
    limits.interrupt.cancel();
    let mut models = Models::new(&problem, 4)
        .unwrap()
        .within(&limits, Instant::now());
    assert_eq!(
        models.next().unwrap().unwrap_err(),
        ModelsError::Stopped(Stop::User)
    );
    assert!(models.next().is_none());
}

#[test]
fn what_cannot_be_listed_is_refused() {
    for (args, text, cause) in [
        (&[][..], "p(a).", "--size"),
        (&["--size=0"], "p(a).", "a size such as"),
        (&["--size=1000"], "p(a).", "126 elements"),
        (&["--size=20"], "p(a,a,a,a,a,a).", "cells"),
        (
            &["--size=20"],
            "q(A) <- q(B), q(C), q(D), q(E), q(F), q(G).",
            "instances",
        ),
        (&["--size=2"], "tff(a, axiom, $less(1, 2)).", "no numbers"),
        (&["--size=2"], "?- X is 1 + 2.", "LOP program"),
        (&["--size=2", "--sort=b=2"], "p(a).", "no sort `b`"),
    ] {
        let run = mep(&[&["models"], args].concat(), text);
        assert!(
            run.code == 2 && run.errors.contains(cause),
            "{text}: {}",
            run.errors
        );
    }
}

#[test]
fn a_counterexample_names_its_witness() {
    let shown = |text: &str, form: &str| mep(&["prove", "--threads=1", "--proof", form], text).out;
    let text = theory("f(0) = 1. f(1) = 1.") + "formulas(goals). f(x) = x. end_of_list.";
    assert!(shown(&text, "text").contains("\ngoal fails at x = 0: 1 ≠ 0\n  f(x) = 1\n"));
    assert!(shown(&text, "latex").contains(r"goal fails at $\mathit{x} = 0$: $1 \neq 0$"));
    let text = "fof(a, axiom, q(\"k\")). fof(g, conjecture, ! [X] : (q(X) => ? [Y] : r(X, Y))).";
    let expected = "g fails at X = \"k\":\n  q(X) is true\n  ? [Y] : r(X,Y) is false\n";
    assert!(
        shown(text, "text").contains(expected),
        "{}",
        shown(text, "text")
    );
    assert!(shown(text, "tstp").contains("% g fails at X = \"k\":\n"));
    let both = shown(&example("two_goals"), "text");
    assert!(
        both.contains("\ncommutative fails at x = ") && both.contains("\nleft_zero fails at x = ")
    );
}

#[test]
fn only_a_search_that_ended_shows_that_no_model_is_smaller() {
    let run = mep(&["prove", "--threads=1"], example("distributive"));
    assert!(
        run.out.contains("% No smaller model exists.\n"),
        "{}",
        run.out
    );
    assert!(
        run.out.contains("domain = {0, 1, 2, 3, 4}\n"),
        "{}",
        run.out
    );
    let problem = read(&example("distributive"));
    let Some(Evidence::Model(model)) = prove(&problem, &["model"]).evidence else {
        panic!("there is a model");
    };
    assert!(!shrink(&problem, model, 10, &no_limits(), Instant::now()).is_smallest);
}

#[test]
fn notation_has_precedence_and_serves_text_and_models() {
    let notation = "plus/2 500 left = #1 + #2\ntimes/2 400 left = #1 \\cdot #2\ninv/1 = #1^{-1}
        bar/1 = \\overline{#1}\nbar/1 text = |#1|\nmeet/2 = #1 \\sqcap #2\nodd/1 = \\widetilde{#1}";
    let notation = notation.parse().unwrap();
    let atom = "p(plus(plus(times(a, inv(b)), bar(plus(a, b))), times(a, inv(inv(times(a, b))))), meet(plus(a, b), odd(a)))";
    let problem = read(&format!(
        "fof(a, axiom, {atom}). fof(g, conjecture, {atom} | q)."
    ));
    let Some(Evidence::Proof(proof)) = prove(&problem, &[]).evidence else {
        panic!("it is a theorem");
    };
    let printed = |form| {
        let mut out = Vec::new();
        mep::output::write_proof(&mut out, &problem, &proof, form, &notation).unwrap();
        String::from_utf8(out).unwrap().replace(r"\mathsf", "")
    };
    let text = printed(mep::output::Form::Text);
    assert!(
        text.contains("p(a · b⁻¹ + |a + b| + a · ((a · b)⁻¹)⁻¹,(a + b) ⊓ odd(a))"),
        "{text}"
    );
    let latex = printed(mep::output::Form::Latex);
    assert!(
        latex.contains(r"{a} \cdot {b}^{-1} + \overline{{a} + {b}} + "),
        "{latex}"
    );
    for bad in ["f/1 left = #1", "f/1 1000 = #1", "f/1 tight = #1"] {
        assert!(bad.parse::<mep::output::Notation>().is_err(), "{bad}");
    }
    let args = [
        "models",
        "--size=2",
        "--notation=problems/exponent_two.notation",
    ];
    let out = mep(&args, "equal(times(one, X), X).").out;
    assert!(
        out.contains("ε = e1\n") && out.contains("X · Y | e1 e2\n"),
        "{out}"
    );
}
