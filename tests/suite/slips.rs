//! Warnings about slips, and syntax errors that give the cure.

use crate::support::{examples, mep};
use mep::input::{Purpose, read_for};

fn warnings(text: &str) -> Vec<String> {
    let reading = read_for(Purpose::Proof, "test", text.as_bytes(), None);
    reading.unwrap_or_else(|error| panic!("{error}")).warnings
}

#[test]
fn each_slip_gets_one_warning_with_its_place() {
    for (text, expected) in [
        (
            "fof(a, axiom, ! [X] : (man(X) => mortal(X))). fof(b, axiom, man(plato)). fof(c, conjecture, mortel(plato)).",
            "test, in `c`: `mortel` is used only once; is it `mortal`?",
        ),
        (
            "man(socrates).\nwise(socrates).\n?- man(socartes).",
            "test:3: `socartes` is used only once; is it `socrates`?",
        ),
        (
            "likes(a,b).\n?- likes(a).",
            "test:2: `likes` is a predicate of 1 argument here and a predicate of 2 arguments before, so these are unrelated",
        ),
        (
            "above(X,Y) <- on(X,Y).\nabove(X,Y) <- on(X,Z), above(Z,Y), on(Yy,Y).",
            "test:2: the variable `Yy` occurs only once; write `_Yy` if it stands for anything",
        ),
        (
            "likes(John, mary).",
            "test:1: the variable `John` occurs only once; write `_John` if it stands for anything",
        ),
        (
            "p(X) <- not(q(X)).",
            "test:1: `not` is a predicate like any other; negation is `~`",
        ),
        (
            "fof(a, axiom, p). fof(a, axiom, q).",
            "test, in `a`: an earlier formula is also named `a`; both are used",
        ),
        (
            "formulas(sos). x + zero = x. end_of_list.",
            "a name that starts with u to z is a variable, not a constant: `zero`",
        ),
        (
            "formulas(goal). p. end_of_list.",
            "only `formulas(goals)` holds goals, so mep assumes the formulas of `goal`",
        ),
    ] {
        assert_eq!(warnings(text), [expected]);
    }
}

#[test]
fn what_is_meant_gets_none() {
    for text in [
        "p(box1). p(box2). p(set_a). p(set_b). p(cat). p(cap).",
        "p(bell). p(tell). p(sell).",
        "member(X,[X|T]). first(X,[X|_Rest]) <- p(X,_). ?- member(Who,[a]).",
        "p(X) <- q(Y) : [X] =/= [Y].",
        "formulas(sos). all year p(year, x1). end_of_list.",
    ] {
        assert_eq!(warnings(text), [""; 0], "{text}");
    }
    for (path, _) in examples() {
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(warnings(&text), [""; 0], "{path:?}");
    }
}

#[test]
fn warnings_are_few_go_to_standard_error_and_leave_the_verdict() {
    let text = "fof(a, axiom, p). ".repeat(10) + "fof(g, conjecture, p).";
    let run = mep(&["prove", "--proof=none"], text);
    assert_eq!(
        (run.code, &*run.out),
        (0, "% SZS status Theorem for stdin\n")
    );
    assert_eq!(run.errors.lines().count(), 3);
    assert!(
        run.errors.ends_with("(and 6 more like it)\n"),
        "{}",
        run.errors
    );
}

#[test]
fn syntax_errors_give_the_cure() {
    for (text, cure) in [
        ("fof(a, axiom, p & q => r).", "`(p & q) => r`"),
        ("fof(a, axiom, p => q & r).", "add brackets"),
        ("fof(a, axiom, (p & q | r)).", "add brackets"),
        ("tff(a, axiom, ! [X] : (p(X) => q => r)).", "add brackets"),
        ("fof(a, axiom, ! [X] : Man(X)).", "write `man` or `'Man'`"),
        ("cnf(a, axiom, Man(X)).", "write `man` or `'Man'`"),
        ("fof(a, axiom, p -> q).", "implication as `p => q`"),
        ("tff(a, axiom, (p->q)).", "implication as `p => q`"),
        ("fof(a, axiom, p → q).", "implication as `p => q`"),
        ("fof(a, axiom, p <-> q).", "equivalence as `p <=> q`"),
        ("fof(a, axiom, p && q).", "conjunction as `p & q`"),
        ("fof(a, axiom, not p).", "negation as `~ p`"),
        ("fof(a, axiom, -p).", "negation as `~ p`"),
        ("fof(a, axiom, ! [x] : p(x)).", "starts with a capital"),
        ("fof(a, axiom, p)\nfof(b, axiom, q).", "needs a `.`"),
        ("mortal(X) <- Man(X).", "write `man` or `'Man'`"),
        ("p -> q.", "implication as `q <- p`"),
        ("p <- not q.", "negation as `~p`"),
    ] {
        let error = mep::input::read("test", text.as_bytes(), None).unwrap_err();
        assert!(error.cause.contains(cure), "{text}\n{error}");
    }
    for text in [
        "fof(a, axiom, ! X : p(X)).",
        "fof(a, axiom, p => ).",
        "p <- (.",
    ] {
        let error = mep::input::read("test", text.as_bytes(), None).unwrap_err();
        assert!(error.cause.starts_with("expected"), "{text}\n{error}");
    }
}
