//! Proofs, models and clauses as text. No printer knows an engine.

mod clauses;
mod formula;
mod model;
mod names;
mod text;
mod tstp;

pub use clauses::write_clauses;

use crate::kernel::{CheckedModel, Proof};
use crate::logic::Problem;
use std::io::{Error, Result, Write};

/// Shared subterms can make a short proof astronomically long in print.
const MAX_SYMBOLS: u64 = 200_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    /// For people
    Text,
    /// The TPTP world's format
    Tstp,
}

pub fn write_proof(out: &mut dyn Write, problem: &Problem, proof: &Proof, form: Form) -> Result<()> {
    let derivation = proof.derivation();
    if derivation.steps.iter().map(|step| u64::from(derivation.terms.size(step.formula))).sum::<u64>() > MAX_SYMBOLS {
        return Err(Error::other(format!("written out, the proof has more than {MAX_SYMBOLS} symbols")));
    }
    match form {
        Form::Text => text::write(out, problem, derivation),
        Form::Tstp => tstp::write(out, problem, derivation),
    }
}

pub fn write_model(out: &mut dyn Write, problem: &Problem, model: &CheckedModel, form: Form) -> Result<()> {
    match form {
        Form::Text => model::write_tables(out, &problem.signature, model.model()),
        Form::Tstp => model::write_tptp(out, &problem.signature, model.model()),
    }
}
