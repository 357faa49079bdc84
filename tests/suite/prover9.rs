//! Prover9's language, read and printed back.

use crate::output::assert_is_tptp;
use crate::support::{mep, prove, read, status};
use mep::input::{InputErrorKind, Purpose, read_for};
use mep::logic::Format;

fn file(commands: &str, assumptions: &str, goals: &str) -> String {
    format!(
        "{commands}\nformulas(assumptions).\n{assumptions}\nend_of_list.\nformulas(goals).\n{goals}\nend_of_list.\n"
    )
}

/// The formula as a proof cites it.
fn printed(commands: &str, formula: &str, form: &str) -> String {
    let text = file(
        commands,
        &format!("{formula} # label(own). -({formula})."),
        "",
    );
    let run = mep(&["prove", "--threads=1", "--proof", form], text);
    let line = run
        .out
        .lines()
        .find(|line| line.trim_start().starts_with("own ") || line.contains("[{own}]"));
    let line = line.unwrap_or_else(|| panic!("{formula}\n{}{}", run.out, run.errors));
    line.split_once("own").unwrap().1.trim().into()
}

#[test]
fn the_examples_get_their_statuses() {
    let mut count = 0;
    for entry in std::fs::read_dir("problems/prover9").unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let expected = text
            .lines()
            .find_map(|line| line.strip_prefix("% Status : "));
        assert_eq!(Some(&*status(&text)), expected, "{path:?}");
        let windows = format!("\u{FEFF}% é\r\n{}", text.replace('\n', "\r\n"));
        assert_eq!(read(&windows).terms.count(), read(&text).terms.count());
        count += 1;
    }
    assert!(count >= 10);
}

#[test]
fn operators_group_as_the_manual_says() {
    for (commands, written, meant) in [
        ("", "a=b | a!=c'", "|(=(a,b),-(=(a,'(c))))"),
        (
            "",
            "all x all y (p <-> -q | r & -s)",
            "(all x (all y (p <-> ((-q) | (r & (-s))))))",
        ),
        ("", "all x p(x) | q", "(all x p(x)) | q"),
        ("", "all x x * a != a", "all x (*(x,a) != a)"),
        ("", "-all x p(x) & q", "(-(all x p(x))) & q"),
        ("", "-a' = --b''", "-('(a)) = -(-('('(b))))"),
        ("", "-(a)' = f(a)'*b", "-(a') = (f(a)') * b"),
        ("", "v v w = f(v)", "v(x,y) = f(x)"),
        ("", "p <- q & r", "q & r -> p"),
        ("", "p([a,b:c], [])", "p($cons(a,$cons(b,c)), $nil)"),
        ("op(400, infix_left, *).", "p(a*b*c+d)", "p(((a*b)*c)+d)"),
        (
            "op(400, infix_right, [*, \"**\"]).",
            "p(a*b**c)",
            "p(a*(b**c))",
        ),
        (
            "op(200, postfix, *). op(400, infix, *).",
            "p(a* * b* + c)",
            "p(+(*(*(a),*(b)),c))",
        ),
        (
            "op(500, infix_left, -).",
            "p(a - -b - c)",
            "p(-(-(a,-(b)),c))",
        ),
        ("op(ordinary, v).", "p(v(a,b))", "p(v(a,b))"),
    ] {
        let problem = read(&file(commands, &format!("{written}. {meant}."), ""));
        let [one, other] = &problem.statements[..] else {
            panic!("{written}")
        };
        assert_eq!(one.formula, other.formula, "{written}");
    }
}

#[test]
fn variables_are_known_by_their_first_letter_or_their_quantifier() {
    for (commands, assumption, expected) in [
        ("", "p(u1).", "Theorem"),
        ("", "p(X).", "CounterSatisfiable"),
        ("", "all X p(X).", "Theorem"),
        ("", "exists x p(x).", "CounterSatisfiable"),
        ("", "p(\"x\").", "CounterSatisfiable"),
        ("", "p(\"a\").", "CounterSatisfiable"),
        ("", "(exists x q(x)) & p(x).", "Theorem"),
        ("", "(all b q(b)) & p(b).", "CounterSatisfiable"),
        ("set(prolog_style_variables).", "p(X).", "Theorem"),
        (
            "set(prolog_style_variables).",
            "p(x).",
            "CounterSatisfiable",
        ),
        (
            "if(Mace4). set(prolog_style_variables). end_if.",
            "p(x).",
            "Theorem",
        ),
    ] {
        // The last setting holds for the whole file.
        let text = file("", assumption, "p(a).") + commands;
        assert_eq!(status(&text), expected, "{text}");
    }
}

#[test]
fn a_comment_with_no_end_is_refused_and_an_underscore_starts_no_variable() {
    let run = mep(
        &["prove", "--format=prover9"],
        "formulas(sos). p. end_of_list.\n%BEGIN",
    );
    assert!(
        run.code == 2 && run.errors.contains("no `END%`"),
        "{}",
        run.errors
    );
    let text = file("set(prolog_style_variables).", "p(_a).", "p(b).");
    assert_eq!(status(&text), "CounterSatisfiable");
}

#[test]
fn a_query_is_answered_unasked() {
    let run = mep(
        &["prove", "--threads=1", "problems/prover9/last_element.in"],
        "",
    );
    assert!(run.out.contains("% answer: Which = viola\n"), "{}", run.out);
}

#[test]
fn goals_are_universal_and_several_are_their_disjunction() {
    assert_eq!(status(&file("", "p(a).", "p(x).")), "CounterSatisfiable");
    assert_eq!(status(&file("", "p(x).", "q(x). p(x).")), "Theorem");
    assert_eq!(
        status(&file("", "p(x) | q(x).", "q(x). p(x).")),
        "CounterSatisfiable"
    );
    let run = mep(&["prove"], file("", "p.", "p. q."));
    assert!(run.errors.contains("one of the 2 goals"), "{}", run.errors);
}

#[test]
fn numerals_are_neither_assumed_to_differ_nor_made_equal() {
    assert_eq!(status(&file("", "p(0).", "p(1).")), "CounterSatisfiable");
    let outcome = crate::support::prove_within(&read(&file("", "0 = 1.", "")), &[], 1_000_000);
    assert!(outcome.evidence.is_none());
    assert!(
        prove(&read(&file("", "0 = 1. p(0).", "p(1).")), &[])
            .evidence
            .is_some()
    );
}

#[test]
fn formulas_come_back_with_only_the_brackets_that_they_need() {
    let ring = "op(500, infix_left, +). op(400, infix_left, *).";
    for (commands, written, expected) in [
        (
            ring,
            "((a * b) + c) + (d * (e + f)) = (-(a'))",
            "a * b + c + d * (e + f) = -a'",
        ),
        (
            ring,
            "a + (b + c) != ((a * b)')'",
            "a + (b + c) != (a * b)''",
        ),
        ("", "(a * b) * c < (-a)'", "(a * b) * c < (-a)'"),
        (
            "",
            "((p & q) | (-r)) -> (-(a < b))",
            "p & q | -r -> -(a < b)",
        ),
        (
            "",
            "(p | q) & (all k exists m r(k,[m:a]))",
            "(p | q) & (all k exists m r(k,[m:a]))",
        ),
        (
            "redeclare(disjunction, or).",
            "(Big(\"a b\")) or p",
            "Big(\"a b\") or p",
        ),
    ] {
        assert_eq!(printed(commands, written, "text"), expected);
    }
    let latex = printed("", "(a ^ b)' v c'' <= a & p", "latex").replace(r"\mathsf", "");
    let expected = r"({a} \mathbin{\wedge } {b})' \mathbin{\vee } {c}'' \mathrel{\leq } {a} \mathrel{\mathrm{and}} {p}";
    assert!(latex.contains(expected), "{latex}");
}

fn random_term(rng: &mut fastrand::Rng, depth: u32) -> String {
    let choice = if depth == 0 { 0 } else { rng.u32(..6) };
    let operators = ["+", "*", "^", "mod"];
    let infix = operators[rng.usize(..4)];
    let mut part = || random_term(rng, depth.saturating_sub(1));
    match choice {
        0 => "a".into(),
        1 => format!("~({})", part()),
        2 => format!("({})!", part()),
        _ => format!("({}) {infix} ({})", part(), part()),
    }
}

#[test]
fn printed_terms_read_back_the_same_under_random_operators() {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..40 {
        let mut commands = String::new();
        let infix = &["infix", "infix_left", "infix_right"][..];
        for (name, kinds) in [
            ("+", infix),
            ("*", infix),
            ("^", infix),
            ("mod", infix),
            ("~", &["prefix", "prefix_paren"]),
            ("!", &["postfix", "postfix_paren"]),
        ] {
            let kind = kinds[rng.usize(..kinds.len())];
            commands += &format!("op({}, {kind}, \"{name}\"). ", 100 * rng.u32(2..5));
        }
        let terms = Vec::from_iter((0..10).map(|_| random_term(&mut rng, 4)));
        let written = format!("p({})", terms.join(","));
        let shown = printed(&commands, &written, "text");
        let problem = read(&file(&commands, &format!("{written}. {shown}."), ""));
        assert_eq!(
            problem.statements[0].formula, problem.statements[1].formula,
            "{commands}{shown}"
        );
    }
}

#[test]
fn tstp_and_clauses_are_tptp() {
    for command in [&["prove", "--proof=tstp"][..], &["clausify"]] {
        for name in ["subsets", "last_element", "right_inverse"] {
            let path = format!("problems/prover9/{name}.in");
            let run = mep(&[command, &[&path]].concat(), "");
            let lines = Vec::from_iter(run.out.lines().filter(|line| !line.starts_with('%')));
            assert!(lines.len() > 2, "{}", run.errors);
            assert_is_tptp(&lines);
        }
    }
}

#[test]
fn settings_are_ignored_under_one_warning() {
    let text = std::fs::read("problems/prover9/two_goals.in").unwrap();
    let reading = |purpose| read_for(purpose, "a.in", &text[..], None).unwrap();
    assert_eq!(
        reading(Purpose::Proof).warnings[0],
        "mep chooses its own search, and ignores `max_weight`, `print_kept`, `function_order`, `hints`"
    );
    assert_eq!(reading(Purpose::Proof).sizes, None);
    assert_eq!(reading(Purpose::Models).sizes, Some(3..=3));
}

#[test]
fn bad_input_gets_its_cause() {
    use InputErrorKind::{Inappropriate, SyntaxError};
    let formula = |text| file("", text, "");
    for (text, kind, cause) in [
        (
            formula("a * b * c = d."),
            SyntaxError,
            "op(500, infix_left, \"*\")",
        ),
        (formula("p -> q -> r."), SyntaxError, "`(a -> b) -> c`"),
        (formula("p => q."), SyntaxError, "implication as `p -> q`"),
        (formula("p & ~q."), SyntaxError, "negation as `-p`"),
        (formula("p && q."), SyntaxError, "conjunction as `p & q`"),
        (
            formula("all x y p(x,y)."),
            SyntaxError,
            "its own quantifier",
        ),
        (
            formula("all x y (p(x,y))."),
            SyntaxError,
            "its own quantifier",
        ),
        (formula("rain -> wet."), SyntaxError, "`wet` is a variable"),
        (formula("p(a = b)."), SyntaxError, "expected a term"),
        (
            formula("(p # label(a)) | q."),
            SyntaxError,
            "only a whole formula",
        ),
        (formula("p(a) q(b)."), SyntaxError, "an operator or `.`"),
        (formula("p(."), SyntaxError, "a term or a formula"),
        (
            "formulas(sos). p. formulas(goals). q. end_of_list.".into(),
            SyntaxError,
            "no `end_of_list.`",
        ),
        ("formulas(sos). p".into(), SyntaxError, "end of the file"),
        ("p(a).".into(), SyntaxError, "formulas(assumptions)"),
        ("op(0, infix, +).".into(), SyntaxError, "from 1 to 998"),
        ("if(Mace4).".into(), SyntaxError, "no `end_if.`"),
        ("set(arithmetic).".into(), Inappropriate, "`arithmetic`"),
        (
            "set(auto). list(usable). p(a). end_of_list.".into(),
            Inappropriate,
            "Otter",
        ),
    ] {
        let error = mep::input::read("a.in", text.as_bytes(), Some(Format::Prover9)).unwrap_err();
        assert!(
            error.kind == kind && error.cause.contains(cause),
            "{text}\n{error}"
        );
        assert!(error.position.is_some());
    }
}

#[test]
fn no_depth_overflows_the_stack() {
    let depth = 50_000;
    for formula in [
        format!("{}p{}", "(".repeat(depth), ")".repeat(depth)),
        format!("{}p", "-".repeat(depth)),
        format!("p(a{})", "'".repeat(depth)),
        format!("p{}", " & p".repeat(depth)),
        format!("p([a{}])", ",a".repeat(depth)),
        format!("{}p(x)", "all x exists x ".repeat(depth)),
    ] {
        assert_eq!(
            read(&file("", &format!("{formula}."), "")).statements.len(),
            1
        );
    }
}
