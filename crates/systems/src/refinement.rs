//! Whether every trace of one model is a trace of another.

use super::expression::{Expression, Features};
use super::model::{Design, Machine, Vocabulary};
use super::run::Run;
use super::smv::{are_comparable, describe};
use super::symbolic::inclusion::Inclusion;
use super::symbolic::requirements;
use super::symbolic::system::System;
use super::trace::Trace;
use super::worker::Worker;
use super::{CheckError, Event, Verdict, warnings};
use mep_base::diagnostics::{InputError, InputErrorKind};

/// Two models, and the names by which their runs are compared.
#[derive(Clone, Debug)]
pub struct Refinement {
    vocabulary: Vocabulary,
    implementation: Machine,
    /// The specification, with the constraint that it shows what the implementation shows.
    monitor: Machine,
    /// Their values in the implementation.
    observed: Vec<(String, Expression)>,
}

impl Refinement {
    pub(super) fn new(
        mut vocabulary: Vocabulary,
        designs: [Design; 2],
        names: &[String],
    ) -> Result<Self, InputError> {
        let [specification, implementation] = designs;
        if specification.machine.has_fairness() {
            return Err(InputErrorKind::Inappropriate
                .plain("FAIRNESS, JUSTICE and COMPASSION are not supported in the specification of a refinement"));
        }
        let variables = |design: &Design| {
            Vec::from_iter(
                design
                    .machine
                    .variables
                    .iter()
                    .map(|&variable| vocabulary[variable].name.clone()),
            )
        };
        let declared: hashbrown::HashSet<_> =
            [variables(&specification), variables(&implementation)]
                .concat()
                .into_iter()
                .collect();
        let shared = specification
            .names
            .keys()
            .filter(|&name| implementation.names.contains_key(name) && declared.contains(name));
        let names: Vec<_> = if names.is_empty() {
            shared.collect()
        } else {
            names.iter().collect()
        };
        if names.is_empty() {
            return Err(InputErrorKind::InputError.plain(
                "the two models share no variable, so name what to compare with --observe",
            ));
        }
        let mut monitor = specification.machine.clone();
        let mut observed = Vec::new();
        let expressions = &mut vocabulary.expressions;
        for name in names {
            let find = |design: &Design, role| {
                design.names.get(name).copied().ok_or_else(|| {
                    InputErrorKind::InputError
                        .plain(format!("the {role} has no variable or definition `{name}`"))
                })
            };
            let wanted = find(&specification, "specification")?;
            let shown = find(&implementation, "implementation")?;
            if !are_comparable(expressions[wanted].ty, expressions[shown].ty) {
                let [wanted, shown] = [wanted, shown].map(|side| describe(expressions[side].ty));
                return Err(InputErrorKind::TypeError.plain(format!(
                    "`{name}` is {wanted} in the specification, but {shown} in the implementation"
                )));
            }
            let agree = expressions.equal(wanted, shown);
            if expressions.has(agree, Features::INPUT | Features::NEXT) {
                monitor.steps.push(agree);
            } else {
                monitor.initial.push(agree);
                monitor.steps.push(expressions.next(agree));
            }
            observed.push((name.clone(), shown));
        }
        // A finite run is a run whether or not it goes on fairly.
        let implementation = Machine {
            justice: Vec::new(),
            compassion: Vec::new(),
            ..implementation.machine
        };
        Ok(Self {
            vocabulary,
            implementation,
            monitor,
            observed,
        })
    }

    /// The names that are compared.
    pub fn observed(&self) -> impl Iterator<Item = &str> {
        self.observed.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn decide(&self, worker: &Worker) -> Result<(), CheckError> {
        let vocabulary = &self.vocabulary;
        let space = worker.space(&self.vocabulary, [&self.implementation, &self.monitor]);
        requirements::confirm(
            &space,
            vocabulary
                .formulas(&self.monitor)
                .chain(vocabulary.formulas(&self.implementation)),
        )?;
        let shown: Vec<_> = self.observed.iter().map(|&(_, value)| value).collect();
        let mut monitor = vocabulary.cone(&self.monitor, &[]);
        monitor
            .variables
            .retain(|variable| self.monitor.variables.binary_search(variable).is_ok());
        let implementation = System::new(&space, &vocabulary.cone(&self.implementation, &shown));
        if implementation.initial.is_empty() {
            worker.send(Event::Warning(warnings::no_initial_state()));
        }
        let inclusion = Inclusion {
            implementation,
            monitor: System::new(&space, &monitor),
        };
        let replay = |states| {
            let run = Run {
                states,
                ..Run::default()
            };
            Trace::replayed(
                vocabulary,
                &self.implementation,
                &run,
                &self.observed,
                |run| !inclusion.can_follow(&run.states),
            )
        };
        worker.send(Event::Verdict(
            0,
            inclusion
                .counterexample()
                .map(replay)
                .transpose()?
                .map_or(Verdict::True, Verdict::False),
        ));
        Ok(())
    }
}
