//! `mep prove`.

use crate::source::Source;
use crate::{REFUSED, after_writing, complain, destination};
use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use mep::logic::{Format, Problem};
use mep::output::{self, Form};
use mep::portfolio::{EngineKind, Evidence, Interrupt, Limits, Outcome, Prover, Status, Stop, Strategy};
use signal_hook::consts::{SIGALRM, SIGINT, SIGTERM, SIGXCPU};
use std::io::{BufWriter, IsTerminal, Result, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// Prove a conjecture, refute a set of clauses, or find a model
#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    source: Source,
    /// Wall-clock time, reading included; 0 is no limit
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// Resident memory [default: three quarters of the machine's]
    #[arg(long, value_name = "MB")]
    memory_limit: Option<u64>,
    /// Give up after this many units of work; on one thread the run is then repeatable
    #[arg(long, value_name = "N")]
    work_limit: Option<u64>,
    /// [default: the cores that the process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Use only these engines
    #[arg(long, value_name = "LIST", value_enum, value_delimiter = ',')]
    engine: Vec<EngineKind>,
    /// Use only this strategy; may repeat. `mep strategies` lists them
    #[arg(long, value_name = "NAME", conflicts_with = "engine")]
    strategy: Vec<Strategy>,
    /// The form of the proof or model [default: text for LOP, tstp for TPTP]
    #[arg(long, value_name = "FORM", value_parser = form_or_none())]
    proof: Option<WantedForm>,
    /// Write the proof or model to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print counts and times
    #[arg(long)]
    stats: bool,
}

#[derive(Clone)]
struct WantedForm(Option<Form>);

fn form_or_none() -> impl TypedValueParser<Value = WantedForm> {
    let forms = Form::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new([PossibleValue::new("none")].into_iter().chain(forms))
        .map(|name| WantedForm(Form::from_str(&name, false).ok()))
}

pub fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds, such as 2.5")
}

fn exit_code(status: Status) -> i32 {
    match status {
        Status::Theorem | Status::Unsatisfiable => 0,
        Status::CounterSatisfiable | Status::Satisfiable => 1,
        Status::Undecided(_) => 3,
    }
}

impl Prove {
    pub fn run(self) -> i32 {
        let (started, prover) = (Instant::now(), self.prover());
        let (sender, receiver) = mpsc::channel();
        let source = self.source.clone();
        // Reading may be slow, or wait for ever on a pipe, so it too runs under the limits.
        std::thread::spawn(move || sender.send(source.read()));
        let problem = match prover.limits.wait(started, &receiver, |_| ()) {
            Ok(Ok(problem)) => Arc::new(problem),
            Ok(Err(error)) => {
                let written = self.write_status(format_args!("{:?}", error.fault));
                complain(error);
                return after_writing(REFUSED, written);
            }
            Err(reason) => {
                return after_writing(
                    exit_code(Status::Undecided(reason)),
                    self.write_status(Status::Undecided(reason)),
                );
            }
        };
        let outcome = prove_with_progress(&prover, &problem, started);
        let written = self.write_status(outcome.status);
        for bug in &outcome.bugs {
            complain(format_args!("warning: please report this bug in mep: {bug}"));
        }
        if matches!(&outcome.evidence, Some(Evidence::Proof(proof)) if outcome.status == Status::Theorem && !proof.uses_conjecture())
        {
            complain("warning: the axioms contradict each other, so the proof does not use the conjecture");
        }
        let code =
            after_writing(exit_code(outcome.status), written.and_then(|()| self.write_details(&problem, &outcome)));
        std::mem::forget(problem);
        code
    }

    fn prover(&self) -> Prover {
        let interrupt = Interrupt::default();
        for (signal, reason) in
            [(SIGINT, Stop::User), (SIGTERM, Stop::Timeout), (SIGXCPU, Stop::Timeout), (SIGALRM, Stop::Timeout)]
        {
            interrupt.on_signal(signal, reason).expect("these signals can be caught");
        }
        let time = Some(self.time_limit).filter(|limit| !limit.is_zero());
        let memory = self
            .memory_limit
            .map(|megabytes| if megabytes == 0 { u64::MAX } else { megabytes.saturating_mul(1 << 20) });
        Prover {
            limits: Limits { time, memory, interrupt },
            threads: self.threads.and_then(|threads| NonZero::new(threads.into())),
            engines: self.engine.clone(),
            strategies: self.strategy.clone(),
            work_limit: self.work_limit,
        }
    }

    fn write_status(&self, status: impl std::fmt::Display) -> Result<()> {
        writeln!(std::io::stdout(), "% SZS status {status} for {}", self.source.name())
    }

    fn write_details(&self, problem: &Problem, outcome: &Outcome) -> Result<()> {
        let mut out = BufWriter::new(std::io::stdout().lock());
        let usual_form = if problem.format == Format::Lop { Form::Text } else { Form::Tstp };
        if let (Some(form), Some(evidence)) =
            (self.proof.as_ref().map_or(Some(usual_form), |wanted| wanted.0), &outcome.evidence)
        {
            self.write_evidence(&mut out, problem, evidence, form)?;
        }
        if self.stats {
            outcome.strategy.iter().try_for_each(|name| writeln!(out, "% strategy: {name}"))?;
            outcome.counters.iter().try_for_each(|(name, count)| writeln!(out, "% {name}: {count}"))?;
            writeln!(out, "% search seconds: {:.6}", outcome.search_time.as_secs_f64())?;
            writeln!(out, "% check seconds: {:.6}", outcome.check_time.as_secs_f64())?;
        }
        out.flush()
    }

    fn write_evidence(&self, out: &mut dyn Write, problem: &Problem, evidence: &Evidence, form: Form) -> Result<()> {
        let (kind, write): (_, &dyn Fn(&mut dyn Write) -> Result<()>) = match evidence {
            Evidence::Proof(proof) => ("Refutation", &|out| output::write_proof(out, problem, proof, form)),
            Evidence::Model(model) => ("FiniteModel", &|out| output::write_model(out, problem, model, form)),
            Evidence::Exhaustion => {
                return writeln!(out, "% A complete search ended with no proof. There is no finite model to show.");
            }
        };
        if let Some(path) = &self.output {
            return destination::write_whole(path, write);
        }
        writeln!(out, "% SZS output start {kind} for {}", self.source.name())?;
        write(out)?;
        writeln!(out, "% SZS output end {kind} for {}", self.source.name())
    }
}

fn prove_with_progress(prover: &Prover, problem: &Arc<Problem>, started: Instant) -> Outcome {
    /// A quick answer is shown with no flicker before it.
    const QUIET: Duration = Duration::from_millis(300);
    let (is_terminal, mut spinner) = (std::io::stderr().is_terminal(), None);
    let outcome = prover.prove_watched(problem, started, |counters| {
        if is_terminal && started.elapsed() > QUIET {
            let shown = counters()
                .into_iter()
                .filter(|(name, _)| matches!(*name, "strategies" | "inferences" | "generated clauses"));
            let counts: Vec<String> =
                shown.map(|(name, count)| format!("{} {name}", indicatif::HumanCount(count))).collect();
            spinner.get_or_insert_with(ProgressBar::new_spinner).set_message(format!(
                "{:.1} s, {}",
                started.elapsed().as_secs_f64(),
                counts.join(", ")
            ));
        }
    });
    spinner.iter().for_each(ProgressBar::finish_and_clear);
    outcome
}
