//! A theorem prover and SMT solver whose every proof and model is checked by a small kernel.
//!
//! ```
//! let text = "mortal(X) <- human(X).  human(plato).  ?- mortal(plato).";
//! let problem = mep::input::read("plato.lop", text.as_bytes(), None)?.into();
//! let outcome = mep::Prover::default().prove(&problem);
//! assert_eq!(outcome.status, mep::Status::Unsatisfiable);
//! # Ok::<(), mep::input::InputError>(())
//! ```

pub use mep_circuits as circuits;
pub use mep_promela as promela;
pub use mep_prover::{input, models, output, saved, session};
pub use mep_regular as regular;
pub use mep_systems as temporal;
pub use mep_verdicts as verdicts;

pub use kernel::Evidence;
pub use logic::Problem;
pub use portfolio::{Limits, Outcome, Prover, Status};

/// Problems, and the derivations and models that answer them.
pub mod logic {
    pub use mep_kernel::logic::{
        Answer, Axiom, Condition, Datatype, Derivation, Format, InductionCase, Inference, Instance,
        Interpretation, Law, Model, Number, NumberKind, Operator, Origin, Premise, Problem, Role,
        Rule, Scheme, Signature, Sort, SortKind, Statement, Step, StepId, Symbol, SymbolInfo,
        Table, Term, Terms, Value,
    };
}

/// The checker of proofs and models, and the evidence that it has accepted.
pub mod kernel {
    pub use mep_kernel::check::{
        CheckedInterpretation, CheckedModel, Evidence, ModelRejection, Proof, Rejection, Valuation,
        check, check_interpretation, check_model, defined_symbols,
    };
}

/// The prover, its settings and its outcome.
pub mod portfolio {
    pub use mep_prover::portfolio::{
        Answers, EngineKind, Hints, Interrupt, Limits, Outcome, Prover, Share, Status, Stop,
        Strategy, StrategyError, StuckCase, Threads, WORK_PER_SECOND, find_answers,
        named_strategies, stable_strategies,
    };
}
