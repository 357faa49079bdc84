//! `mep clausify`.

use crate::settings::LimitOptions;
use crate::source::Source;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mep::logic::{Format, Role};
use mep_prover::prepare::{FirstOrder, Preparation, prepare};
use std::io::{BufWriter, Write};

/// Print a problem's simplified clauses
#[derive(clap::Args)]
#[command(mut_arg("time_limit", |limit| limit.default_value("0")))]
pub struct Clausify {
    #[command(flatten)]
    source: Source,
    /// The language to print [default: the input's, but TPTP for SMT-LIB and Prover9]
    #[arg(long, value_parser = PossibleValuesParser::new(["lop", "tptp"]).map(|name| if name == "lop" { Format::Lop } else { Format::Tptp }))]
    to: Option<Format>,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Clausify {
    pub fn run(self) -> i32 {
        let _watchdog = self.limits.enforce();
        let problem = match self.source.read() {
            Ok(problem) => problem,
            Err(error) => {
                crate::complain(error);
                return crate::REFUSED;
            }
        };
        if problem.program.is_some() {
            crate::complain(
                "error: this is a LOP program, whose clauses mean what they do only as they are written",
            );
            return crate::REFUSED;
        }
        let original = problem;
        let FirstOrder {
            mut problem, laws, ..
        } = FirstOrder::new(&original);
        // A selector has its axiom only beside its datatype.
        if original.signature.has_theories() {
            problem.datatypes = original.datatypes;
        }
        let usual = match problem.format {
            Format::Smtlib | Format::Prover9 => Format::Tptp,
            own => own,
        };
        problem
            .statements
            .retain(|statement| statement.role != Role::Obligation);
        problem
            .statements
            .extend(laws.into_iter().map(|(_, law)| law));
        let set = prepare(
            &problem,
            &Vec::from_iter(0..problem.statements.len() as u32),
            &Preparation::default(),
        );
        let mut out = BufWriter::new(std::io::stdout().lock());
        let written = mep::output::write_clauses(
            &mut out,
            &set.derivation,
            &set.clauses,
            self.to.unwrap_or(usual),
        );
        crate::after_writing(0, written.and_then(|()| out.flush()))
    }
}
