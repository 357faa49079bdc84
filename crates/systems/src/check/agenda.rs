//! The questions of one check: its properties, and the doubts about whether they mean anything.
//! Each is a task for the BDDs, and up to two goals for the SAT engines.

use crate::circuit::{Goals, Translation};
use crate::expression::Expression;
use crate::model::{Design, Machine, Question, Vocabulary};
use crate::symbolic::tasks::{Plan, Task};
use crate::tableau;
use mep_circuits::Signal;

/// Properties are given by their index in the design.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// With its place among those that are checked.
    Property {
        index: usize,
        place: usize,
    },
    Count,
    /// Whether one of a property's premises is ever true.
    Premise {
        index: usize,
        premise: usize,
    },
    InitialState,
    FairRun,
    DeadEnd,
}

impl Topic {
    pub fn goals(self, translation: &Translation) -> Goals {
        let reaches = |bad| Goals {
            bad: Some(bad),
            justice: None,
        };
        match self {
            Self::Property { index, .. } => translation.goals[index].clone(),
            Self::Premise { index, premise } => reaches(translation.premises[index][premise]),
            Self::InitialState => reaches(Signal::TRUE),
            Self::FairRun => Goals {
                bad: None,
                justice: Some(vec![Signal::TRUE]),
            },
            Self::Count | Self::DeadEnd => Goals::default(),
        }
    }
}

/// The tableaux of LTL add their variables to the vocabulary.
pub fn plan(
    vocabulary: &mut Vocabulary,
    design: &Design,
    selected: &[usize],
    counts_states: bool,
    wants_certificates: bool,
) -> (Vec<Topic>, Vec<Plan>) {
    let whole = &design.machine;
    let first_spare = vocabulary.declarations.len();
    let mut agenda = Vec::new();
    for (place, &index) in selected.iter().enumerate() {
        let property = &design.properties[index];
        let Ok(question) = property.question else {
            continue;
        };
        let cone = vocabulary.cone(whole, question.formulas());
        let mut plan = plan_question(vocabulary, cone, question, first_spare);
        // Checking the reachable states takes several times as long as finding them, so CTL goes without, unless asked.
        plan.wants_invariant = wants_certificates || !matches!(question, Question::Ctl(_));
        agenda.push((Topic::Property { index, place }, plan));
        for (premise, own) in property.premises.iter().enumerate() {
            // Folding may have taken the premise out of the formula.
            let formulas = [question.formulas(), &[own.condition]].concat();
            let machine = vocabulary.cone(whole, &formulas);
            let task = Task::Reachability(own.condition);
            agenda.push((Topic::Premise { index, premise }, Plan::new(task, machine)));
        }
    }
    let constrained = vocabulary.cone(whole, &[]);
    let doubts = [
        (
            !whole.initial.is_empty(),
            Topic::InitialState,
            Task::Reachability(Expression::TRUE),
        ),
        (!whole.is_total(), Topic::FairRun, Task::FairRun),
        (!whole.steps.is_empty(), Topic::DeadEnd, Task::DeadEnd),
    ];
    for (_, topic, task) in doubts.into_iter().filter(|doubt| doubt.0) {
        let machine = constrained.clone();
        agenda.push((topic, Plan::new(task, machine)));
    }
    if counts_states {
        let machine = whole.clone();
        agenda.push((Topic::Count, Plan::new(Task::Count, machine)));
    }
    agenda.into_iter().unzip()
}

fn plan_question(
    vocabulary: &mut Vocabulary,
    mut machine: Machine,
    question: Question,
    first_spare: usize,
) -> Plan {
    let expressions = &mut vocabulary.expressions;
    let task = match question {
        Question::Invariant(formula) => Task::Invariant(expressions.not(formula)),
        Question::Ctl(formula) => match expressions.forbidden(formula) {
            Some(bad) if machine.is_total() => Task::Invariant(bad),
            bad => Task::Ctl(formula, bad),
        },
        Question::Ltl(formula) => match expressions.forbidden(formula) {
            Some(bad) => Task::Lasso(bad),
            None => {
                machine = tableau::violations(vocabulary, &machine, formula, first_spare);
                Task::Emptiness
            }
        },
        Question::ShortestDelay(ends) => Task::ShortestDelay(ends),
        Question::LongestDelay(ends) => Task::LongestDelay(ends),
    };
    Plan::new(task, machine)
}
