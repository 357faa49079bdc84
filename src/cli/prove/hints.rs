//! The comments on a claim about a program: its counterexample, or else how far the search came.

use mep::logic::{Interpretation, Problem};
use mep::output::{counterexample_lines, formula_text};
use mep::portfolio::Hints;
use mep::{Evidence, Outcome};
use std::io::{Result, Write};

pub fn write(out: &mut dyn Write, problem: &Problem, outcome: &Outcome) -> Result<()> {
    match (&outcome.evidence, &outcome.hints) {
        (Some(Evidence::Interpretation(checked)), _) => {
            let interpretation = checked.interpretation();
            let refutes_claim = !interpretation.definitions.is_empty() || problem.has_conjecture();
            match refutes_claim {
                true => write_counterexample(out, "Counterexample", problem, interpretation),
                false => Ok(()),
            }
        }
        (
            None,
            Some(Hints {
                likely_counterexample: Some((interpretation, doubt)),
                ..
            }),
        ) => {
            let heading =
                format!("Likely counterexample, which the kernel cannot confirm since {doubt}");
            write_counterexample(out, &heading, problem, interpretation)
        }
        (None, Some(hints)) => write_progress(out, hints),
        _ => Ok(()),
    }
}

fn write_counterexample(
    out: &mut dyn Write,
    heading: &str,
    problem: &Problem,
    interpretation: &Interpretation,
) -> Result<()> {
    write_section(out, heading, counterexample_lines(problem, interpretation))
}

fn write_progress(out: &mut dyn Write, hints: &Hints) -> Result<()> {
    let text = |&formula| formula_text(&hints.signature, &hints.terms, formula);
    write_section(
        out,
        "Lemmas that were proved",
        hints.lemmas.iter().map(text).collect(),
    )?;
    let Some(stuck) = &hints.stuck else {
        return Ok(());
    };
    let mut lines = vec![format!("case:       {}", text(&stuck.case))];
    lines.extend(
        stuck
            .hypotheses
            .iter()
            .map(|it| format!("hypothesis: {}", text(it))),
    );
    lines.push(format!("stuck at:   {}", text(&stuck.remaining)));
    write_section(
        out,
        "The smallest case of an induction that was not proved",
        lines,
    )
}

fn write_section(out: &mut dyn Write, heading: &str, lines: Vec<String>) -> Result<()> {
    if !lines.is_empty() {
        writeln!(out, "% {heading}:")?;
    }
    lines
        .iter()
        .try_for_each(|line| writeln!(out, "%   {line}"))
}
