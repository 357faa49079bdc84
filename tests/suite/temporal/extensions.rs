//! Arrays as values, compound and quoted names, wide words, bounded LTL and PSL.

use super::verdicts;

#[test]
fn names_may_be_quoted_dotted_and_indexed() {
    for (body, expected) in [
        (
            r#"VAR "a b" : {"x-1", x}; INVARSPEC "a b" in {"x-1", x} INVARSPEC "x-1" = x"#,
            "TF",
        ),
        (
            "VAR a[0] : boolean; a[1] : boolean; i : 0..1; INVAR a[i] INVARSPEC a[0] | a[1] INVARSPEC a[1]",
            "TF",
        ),
        (
            "VAR m[-1][2] : 0..1; a.b.c : boolean; INVAR a.b.c = (m[-1][1 + 1] = 1) INVARSPEC a.b.c -> m[-1][2] = 1",
            "T",
        ),
        (
            "VAR x.0 : boolean; x.1 : boolean; DEFINE x := x.0 + 2 * x.1; INVARSPEC x = 3 -> x.1 INVARSPEC x < 3",
            "TF",
        ),
        (
            "VAR b : boolean; c : cell(d, 1); DEFINE d[0] := b; d[1] := c.out; INVARSPEC d[1] != b MODULE cell(row, i) DEFINE out := !row[i - 1];",
            "T",
        ),
        (
            "VAR p : part; INVARSPEC p.bus.line[1] MODULE part VAR bus.line[1] : boolean; ASSIGN bus.line[1] := TRUE;",
            "T",
        ),
        (
            "VAR s : {mode.on, mode.off}; INVARSPEC s != mode.on -> s = mode.off INVARSPEC s = mode.on",
            "TF",
        ),
        (
            "VAR a : m(TRUE); b : m(FALSE); SPEC AG x IN a; INVARSPEC NAME at.b := x IN b MODULE m(x)",
            "TF",
        ),
        (
            "\n# 7 \"other.smv\" 2\nVAR w : Word[2];\n#line 3\nMDEFINE t := [+1, 2]; INVARSPEC t[0] = 1 & sizeof(w) = 2",
            "T",
        ),
    ] {
        assert_eq!(verdicts(body), expected, "{body}");
    }
}

#[test]
fn arrays_are_values() {
    let rows = "VAR a : array 0..1 of array 1..2 of 0..2; b : array 0..1 of array 1..2 of 0..2; c : boolean;";
    let memory =
        "VAR m : array word[2] of word[3]; IVAR at : word[2]; other : word[2]; v : word[3];
        ASSIGN init(m) := CONSTARRAY(typeof(m), 0ud3_0); next(m) := WRITE(m, at, v);";
    for (model, rest, expected) in [
        (
            rows,
            "ASSIGN next(a) := b; INVARSPEC next(a[1][2]) = b[1][2] INVARSPEC next(a) = b INVARSPEC a = b",
            "TTF",
        ),
        (
            rows,
            "ASSIGN a[0] := c ? b[0] : b[1]; INVARSPEC !c -> a[0][1] = b[1][1] INVARSPEC a[0] != b[0]",
            "TF",
        ),
        (
            rows,
            "TRANS next(a) = case c : a; !c : b; esac INVARSPEC c -> next(a)[0][1] = a[0][1]",
            "T",
        ),
        (
            memory,
            "INVARSPEC READ(next(m), at) = v INVARSPEC other != at -> next(m)[other] = m[other]",
            "TT",
        ),
        (
            memory,
            "SPEC m = CONSTARRAY(array word[2] of word[3], 0ud3_0) SPEC AG READ(m, 0ud2_3) = 0ud3_0",
            "TF",
        ),
    ] {
        assert_eq!(verdicts(&format!("{model} {rest}")), expected, "{rest}");
    }
}

/// A true invariant comes from the gates, and a false one is replayed by the evaluator.
#[test]
fn wide_words_agree_with_machine_integers() {
    let mut rng = fastrand::Rng::with_seed(1);
    for is_signed in [false, true, false, true] {
        let (a, b) = (rng.u128(..), rng.u128(..) >> rng.u32(..90));
        let word = |value: u128| format!("0{}h128_{value:x}", if is_signed { 's' } else { 'u' });
        let either =
            |unsigned: u128, signed: i128| if is_signed { signed as u128 } else { unsigned };
        let sign = if is_signed { "signed" } else { "unsigned" };
        let mut model = format!(
            "VAR x : {sign} word[128]; ASSIGN init(x) := {}; DEFINE a := {0}; b := {};",
            word(a),
            word(b)
        );
        let results = [
            ("x + b", a.wrapping_add(b)),
            ("b - x", b.wrapping_sub(a)),
            ("a * b", a.wrapping_mul(b)),
            ("a / b", either(a / b, a as i128 / b as i128)),
            ("a mod b", either(a % b, a as i128 % b as i128)),
            ("x >> 101", either(a >> 101, a as i128 >> 101)),
            ("!x xor b << 70", !a ^ b << 70),
            ("max(x, b)", either(a.max(b), (a as i128).max(b as i128))),
        ];
        for (text, result) in results {
            model += &format!(" SPEC ({text}) = {} SPEC ({text}) != {0}", word(result));
        }
        assert_eq!(verdicts(&model), "TF".repeat(results.len()), "{model}");
    }
}

fn assert_means(keyword: &str, pairs: &[(&str, &str)]) {
    for (short, long) in pairs {
        // Outside PSL's own syntax, a definition carries the other formula.
        let model = format!(
            "VAR p : boolean; q : boolean; r : boolean; row : array 0..2 of boolean; DEFINE long := {long};
            {keyword} ({short}) <-> long; {keyword} {short};"
        );
        assert_eq!(verdicts(&model), "TF", "{short}");
    }
}

#[test]
fn bounded_operators_are_their_expansions() {
    assert_means(
        "LTLSPEC",
        &[
            ("F [1, 2] p", "X p | X X p"),
            ("G [0, 2] p & q", "p & X p & X X p & q"),
            ("F [2, +oo) p", "X X F p"),
            ("G (O [1, 2] p -> q)", "G (Y p | Y Y p -> q)"),
            ("G (H [1, 2] p -> q)", "G (Z p & Z Z p -> q)"),
            ("G (H [1, +oo) p -> q)", "G (Z H p -> q)"),
            ("p U [0, 1] q", "q | p & X q"),
            ("G (p S [0, 1] q -> r)", "G (q | p & Y q -> r)"),
        ],
    );
}

#[test]
fn psl_means_what_ltl_and_ctl_do() {
    assert_means(
        "PSLSPEC",
        &[
            ("always p -> next q && r", "G (p -> X (q & r))"),
            ("never p == q", "G p != q"),
            ("G p -> eventually! q", "G (p -> F q)"),
            ("p & always q | r", "p & G (q | r)"),
            ("p | q until! r", "(p | q) U r"),
            ("p until q", "p U q | G p"),
            ("[p W q] & X! [p U r]", "(p U q | G p) & X (p U r)"),
            ("p until!_ q", "p U (p & q)"),
            ("p until_ q", "p U (p & q) | G p"),
            ("p before! q", "!q U (p & !q)"),
            ("p before_ q", "!q U p | G !q"),
            (
                "next[2](p) || next_a[0:1](q) || next_e![1:2](r)",
                "X X p | q & X q | X r | X X r",
            ),
            ("next_event!(p)(q)", "!p U (p & q)"),
            (
                "next_event(p)[2](q)",
                "G !p | !p U (p & X (G !p | !p U (p & q)))",
            ),
            (
                "next_event_e!(p)[1:2](q)",
                "!p U (p & (q | X (!p U (p & q))))",
            ),
            (
                "next_event_a!(p)[1:2](q)",
                "!p U (p & q & X (!p U (p & q)))",
            ),
            (
                "forall i in {0:1} : eventually! row[i]",
                "F row[0] & F row[1]",
            ),
            ("forany b in boolean : always p == b", "G p | G !p"),
        ],
    );
    let model = "VAR p : boolean; q : boolean; PSLSPEC AG (p -> EX q); PSLSPEC A [p U q]; PSLSPEC AG p | !p;";
    assert_eq!(verdicts(model), "TFT");
}
