//! Printed proofs and models, read back by a second reader and by mep.

use crate::support::{examples, mep, status};

fn body(output: &str) -> Vec<&str> {
    output
        .lines()
        .filter(|line| !line.starts_with('%'))
        .collect()
}

pub fn assert_is_tptp(lines: &[&str]) {
    // This reader is older than subroles.
    let text = (lines.join("\n") + "\n")
        .replace("-datatype_constructor,", ",")
        .replace("-datatype,", ",");
    let mut reader = tptp::TPTPIterator::<()>::new(text.as_bytes());
    assert!(
        reader.by_ref().all(|statement| statement.is_ok())
            && reader.remaining.trim_ascii().is_empty(),
        "{text}"
    );
}

#[test]
fn tstp_is_valid_and_each_step_follows_from_its_parents_alone() {
    for (path, _) in examples()
        .into_iter()
        .filter(|(path, status)| !status.contains("Satisfiable") && !path.ends_with("queens.lop"))
    {
        let output = mep(
            &[
                "prove",
                "--threads=1",
                "--proof=tstp",
                path.to_str().unwrap(),
            ],
            "",
        )
        .out;
        let lines = body(&output);
        assert_is_tptp(&lines);
        let declarations =
            Vec::from_iter(lines.iter().copied().filter(|line| line.contains(", type"))).join("\n");
        for (line, parents) in lines
            .iter()
            .filter(|line| !line.contains("inference(well_founded_induction"))
            .filter_map(|line| {
                Some((
                    line,
                    line.split_once("[status(thm)], [")?
                        .1
                        .trim_end_matches("]))."),
                ))
            })
        {
            let parent = |name| {
                lines
                    .iter()
                    .find(|line| line[4..].starts_with(&format!("{name},")))
                    .unwrap()
            };
            let premises: String = parents
                .split(", ")
                .map(|name| format!("{}\n", parent(name)))
                .collect();
            assert_eq!(
                status(&format!(
                    "{declarations}\n{premises}{}",
                    line.replacen(", plain, ", ", conjecture, ", 1)
                )),
                "Theorem",
                "{line}"
            );
        }
    }
}

#[test]
fn odd_names_stay_text() {
    let text = r#"fof('it\'s 1', axiom, ! [X] : '+ \\'(X, "say \"hi\"")). fof(2, conjecture, '+ \\'('A%', "say \"hi\""))."#;
    let output = mep(&["prove"], text).out;
    assert_is_tptp(&body(&output));
    assert!(
        output.contains(r"file('stdin', 'it\'s 1')")
            && output.contains("file('stdin', 2)")
            && output.contains(r"'+ \\'('A%',")
    );
}

#[test]
fn skolem_symbols_come_one_at_a_time_and_avoid_the_input() {
    let output = mep(
        &["prove", "--strategy=superposition"],
        "fof(g, conjecture, ! [X, Y] : (r(X, Y, sk1) => r(X, Y, sk1)) ).",
    )
    .out;
    assert!(
        output.contains("new_symbols(skolem, [sk1_])")
            && output.contains("new_symbols(skolem, [sk2])"),
        "{output}"
    );
}

#[test]
fn a_printed_model_settles_each_formula() {
    let axioms = "tff(s, type, s: $tType). tff(f, type, f: s > $i). tff(d, type, d: s > $o).
        tff(a, axiom, ? [X: s, Y: s] : f(X) != f(Y)). tff(b, definition, ! [X: s] : (d(X) <=> f(X) = \"e\")).";
    let output = mep(&["prove", "--engine=model"], axioms).out;
    let model = body(&output)
        .join("\n")
        .replace(", interpretation,", ", axiom,");
    assert_eq!(status(&model), "Satisfiable");
    assert_eq!(
        status(&format!(
            "{model} tff(g, conjecture, ! [X: s] : (d(X) <=> f(X) = \"e\"))."
        )),
        "Theorem"
    );
    let tables = mep(
        &["prove", "--engine=model", "--proof=text"],
        "p(a). <- p(b).",
    )
    .out;
    assert_eq!(
        body(&tables),
        [
            "domain = {e1, e2}",
            "a = e1",
            "b = e2",
            "",
            "p | e1    e2",
            "--+------------",
            "  | true  false",
        ]
    );
}

#[test]
fn text_is_an_argument_in_the_input_s_names() {
    let output = mep(
        &[
            "prove",
            "--strategy=setheo",
            "--proof=text",
            "problems/barber.p",
        ],
        "",
    )
    .out;
    assert!(
        output.contains("no_barber  ~ ? [B] : ! [X] :")
            && output.contains("Let b be a value of B such that")
            && !output.contains("clausify"),
        "{output}"
    );
    let equations = "fof(a, axiom, ! [X] : f(f(X)) = X). fof(b, axiom, ! [X] : g(X, X) = f(X)). fof(c, conjecture, f(g(k, k)) = k).";
    let output = mep(
        &["prove", "--strategy=superposition", "--proof=text"],
        equations,
    )
    .out;
    assert!(
        output.contains("= f(f(k))") && output.contains("= k"),
        "{output}"
    );
}

#[test]
fn odd_names_stay_text_in_latex_and_pictures() {
    let text =
        r#"fof('50% <b>_\\', axiom, '$p&é中'("]}")). fof(g, conjecture, ? [X] : '$p&é中'(X))."#;
    let form = |form| {
        mep(
            &["prove", "--strategy=superposition", "--proof", form],
            text,
        )
        .out
    };
    assert!(
        form("latex").contains(r"50\% {\ttfamily\char60}b{\ttfamily\char62}\_{\ttfamily\char92}")
            && form("latex").contains(r"\char36}p\&é{[}U+4E2D{]}")
    );
    assert!(form("html").contains(">50% &lt;b&gt;_\\</a>") && !form("html").contains("% <b>"));
    assert!(form("svg").contains("50% &lt;b&gt;_\\") && form("svg").contains("$p&amp;é中"));
    assert!(form("dot").contains(r#"50% <b>_\\\n'$p&amp;é中'(\"]}\")"#));
}

#[test]
fn notation_is_used_and_a_tableau_shows_its_reductions() {
    let latex = mep(
        &[
            "prove",
            "--proof=latex",
            "--notation=problems/exponent_two.notation",
            "problems/exponent_two.p",
        ],
        "",
    )
    .out;
    assert!(
        latex.contains(r"(\mathit{X} \cdot \mathit{Y}) \cdot \mathit{Z}")
            && latex.contains(r"\varepsilon"),
        "{latex}"
    );
    assert_eq!(
        "\nf/1 = #2"
            .parse::<mep::output::Notation>()
            .unwrap_err()
            .line,
        2
    );
    assert!(
        mep(
            &[
                "prove",
                "--strategy=setheo",
                "--proof=dot",
                "problems/barber.p"
            ],
            ""
        )
        .out
        .contains("style=dashed")
    );
}

#[test]
fn a_picture_shades_what_is_supposed_and_leads_from_it_to_the_claim() {
    let text = "fof(a, axiom, p => q). fof(g, conjecture, p => (q | r)).";
    let picture = |form| mep(&["prove", "--strategy=superposition", form], text).out;
    let dot = picture("--proof=dot");
    for part in [
        r#"n0 [label="a\np => q", style=filled"#,
        r#"n1 [label="1. Assume p", style=filled"#,
        r#"n2 [label="2. q"];"#,
        r#"n3 [label="3. q | r"];"#,
        "n0 -> n2;\n  n1 -> n2;\n  n2 -> n3;\n}",
    ] {
        assert!(dot.contains(part), "{part}\n{dot}");
    }
    assert!(picture("--proof=svg").contains(">1. Assume p<"));
}
