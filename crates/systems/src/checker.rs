//! Decides a model's properties, each on its cone of influence.

use super::expression::{Expression, Features, Ltl, Operator};
use super::model::{Design, Machine, Question, Vocabulary};
use super::refutation::refutes;
use super::run::Run;
use super::symbolic::bdd::Bdd;
use super::symbolic::ctl::Labelling;
use super::symbolic::encoding::Encoder;
use super::symbolic::fairness::Fairness;
use super::symbolic::requirements;
use super::symbolic::space::Space;
use super::symbolic::system::{Search, System};
use super::trace::Trace;
use super::worker::Worker;
use super::{CheckError, Event, Verdict, tableau, warnings};
use std::cell::{Cell, OnceCell, RefCell};

/// How a property is decided.
enum Task {
    Direct(Question),
    /// By a search for a fair run of this machine.
    Emptiness(Machine),
    /// `G p` is `AG p`, but its counterexample goes on into a fair loop.
    Globally(Expression),
}

pub fn check(
    mut vocabulary: Vocabulary,
    design: &Design,
    counts_states: bool,
    worker: &Worker,
) -> Result<(), CheckError> {
    let questions = design.properties.iter().map(|property| property.question);
    let formulas: Vec<_> = questions
        .clone()
        .flat_map(|question| question.formulas().to_vec())
        .collect();
    let common = vocabulary.cone(&design.machine, &formulas);
    let first_spare = vocabulary.declarations.len();
    let plans: Vec<_> = questions
        .map(|question| plan(&mut vocabulary, &common, question, first_spare))
        .collect();
    let tableaux = plans.iter().filter_map(|(_, task)| {
        if let Task::Emptiness(machine) = task {
            Some(machine)
        } else {
            None
        }
    });
    let space = worker.space(&vocabulary, tableaux.chain([&design.machine]));
    requirements::confirm(&space, vocabulary.formulas(&design.machine).chain(formulas))?;
    let checker = Checker {
        space: &space,
        design,
        worker,
        has_warned: Cell::new(false),
    };
    let mut cone: Option<Cone> = None;
    for (index, (machine, task)) in plans.iter().enumerate() {
        let is_within = |cone: &Cone| {
            machine
                .variables
                .iter()
                .all(|variable| cone.machine.variables.binary_search(variable).is_ok())
        };
        let known = cone.take().filter(is_within);
        let cone = cone.insert(known.unwrap_or_else(|| Cone::new(&space, machine)));
        if index == 0 {
            space.improve_order();
        }
        let verdict = checker.decide(cone, task, design.properties[index].question)?;
        worker.send(Event::Verdict(index, verdict));
    }
    if counts_states || plans.is_empty() {
        let cone = Cone::new(
            &space,
            if counts_states {
                &design.machine
            } else {
                &common
            },
        );
        checker.fair(&cone)?;
        if counts_states {
            worker.send(Event::ReachableStates(
                space
                    .count(&cone.reachable(), &cone.system.stored)
                    .to_string(),
            ));
        }
    }
    Ok(())
}

fn plan(
    vocabulary: &mut Vocabulary,
    common: &Machine,
    question: Question,
    first_spare: usize,
) -> (Machine, Task) {
    // Cones that are nearly the same are not worth exploring apart.
    let own = vocabulary.cone(common, question.formulas());
    let machine = if own.variables.len() * 2 > common.variables.len() {
        common.clone()
    } else {
        own
    };
    let Question::Ltl(formula) = question else {
        return (machine, Task::Direct(question));
    };
    let negation = vocabulary.expressions.not(formula);
    let task = match &vocabulary.expressions[negation] {
        node if node.operator == Operator::Ltl(Ltl::Until)
            && node.arguments[0] == Expression::TRUE
            && !vocabulary.expressions.has(
                node.arguments[1],
                Features::LTL | Features::INPUT | Features::NEXT,
            ) =>
        {
            Task::Globally(node.arguments[1])
        }
        _ => Task::Emptiness(tableau::violations(
            vocabulary,
            &machine,
            formula,
            first_spare,
        )),
    };
    (machine, task)
}

/// A part of the model, explored as far as its properties have needed.
struct Cone<'a> {
    machine: &'a Machine,
    system: System<'a>,
    fairness: Fairness,
    search: RefCell<Search>,
    fair: OnceCell<Bdd>,
}

impl<'a> Cone<'a> {
    fn new(space: &'a Space<'a>, machine: &'a Machine) -> Self {
        let system = System::new(space, machine);
        let fairness = Fairness::new(&system, machine);
        let search = Search::new(&system.initial).into();
        Self {
            machine,
            system,
            fairness,
            search,
            fair: OnceCell::new(),
        }
    }

    fn reachable(&self) -> Bdd {
        self.search
            .borrow_mut()
            .finish(|states| self.system.spread(states, &self.system.space.everything))
    }

    /// A shortest run to the goal. The search goes no further than it must.
    fn run_to(&self, goal: &Bdd) -> Option<Run> {
        let mut search = self.search.borrow_mut();
        let mut is_met = search.reached.meets(goal);
        while !is_met
            && search.advance(|states| self.system.spread(states, &self.system.space.everything))
        {
            is_met = search.frontier.meets(goal);
        }
        let path = || {
            self.system
                .path(&self.system.initial, &self.system.space.everything, goal)
        };
        is_met.then(|| Run {
            states: path().expect("the search has reached it"),
            ..Run::default()
        })
    }

    /// A fair lasso through the goal, if there is one.
    fn lasso_through(&self, goal: &Bdd, fair: &Bdd) -> Option<Run> {
        let system = &self.system;
        let mut run = self.run_to(&goal.and(fair))?;
        let here = system.point(&run.states[run.states.len() - 1]);
        let core = self.fairness.core_within(system, fair);
        run.append(
            system
                .path(&here, &system.space.everything, &core)
                .expect("a fair state reaches the core"),
        );
        self.fairness.close_loop(system, &core, &mut run);
        Some(run)
    }
}

struct Checker<'a> {
    space: &'a Space<'a>,
    design: &'a Design,
    worker: &'a Worker<'a>,
    /// Every cone has the same dead ends and fair runs, so one speaks for all.
    has_warned: Cell<bool>,
}

impl Checker<'_> {
    fn decide(&self, cone: &Cone, task: &Task, question: Question) -> Result<Verdict, CheckError> {
        let labelling = || {
            self.fair(cone)
                .map(|fair| Labelling::new(&cone.system, &cone.fairness, fair))
        };
        let counterexample = match *task {
            Task::Direct(Question::ShortestDelay(ends)) => {
                return Ok(Verdict::Delay(labelling()?.shortest_delay(ends)));
            }
            Task::Direct(Question::LongestDelay(ends)) => {
                return Ok(Verdict::Delay(labelling()?.longest_delay(ends)));
            }
            Task::Direct(Question::Invariant(formula)) => self.violation(cone, formula)?,
            Task::Direct(Question::Ctl(formula) | Question::Ltl(formula)) => {
                labelling()?.counterexample(formula)
            }
            Task::Globally(bad) => {
                cone.lasso_through(&Encoder::new(self.space).truth(bad), self.fair(cone)?)
            }
            Task::Emptiness(ref machine) => {
                self.fair(cone)?;
                let product = Cone::new(self.space, machine);
                let core = product.fairness.core(&product.system, &product.reachable());
                product.run_to(&core).map(|mut run| {
                    product
                        .fairness
                        .close_loop(&product.system, &core, &mut run);
                    run
                })
            }
        };
        let is_refutation = |run: &Run| refutes(self.space.vocabulary, run, question);
        counterexample.map_or(Ok(Verdict::True), |run| {
            self.replay(&run, is_refutation).map(Verdict::False)
        })
    }

    fn violation(&self, cone: &Cone, invariant: Expression) -> Result<Option<Run>, CheckError> {
        let system = &cone.system;
        let bad = Encoder::new(self.space).truth(invariant).not();
        let is_of_steps = self
            .space
            .vocabulary
            .expressions
            .has(invariant, Features::INPUT | Features::NEXT);
        let Some(mut run) = cone.run_to(&if is_of_steps {
            system.sources(&bad)
        } else {
            bad.clone()
        }) else {
            return self.fair(cone).map(|_| None);
        };
        if is_of_steps {
            run.append(system.step(&system.point(&run.states[run.states.len() - 1]).and(&bad)));
        }
        Ok(Some(run))
    }

    /// The reachable states with a fair path. The first call reports what makes properties hold for nothing.
    fn fair<'c>(&self, cone: &'c Cone) -> Result<&'c Bdd, CheckError> {
        if let Some(fair) = cone.fair.get() {
            return Ok(fair);
        }
        let system = &cone.system;
        let reachable = cone.reachable();
        // Assignments alone never block a step.
        let dead = if cone.machine.steps.is_empty() {
            self.space.truth(false)
        } else {
            reachable.without(&system.preimage(&reachable))
        };
        let fair = if dead.is_empty() && !cone.machine.has_fairness() {
            reachable
        } else {
            cone.fairness.always(system, &reachable)
        };
        if !self.has_warned.replace(true) {
            if let Some(run) = cone.run_to(&dead) {
                self.worker.send(Event::Warning(warnings::dead_end(
                    self.replay(&run, |_| true)?,
                )));
            }
            if fair.is_empty() {
                self.worker
                    .send(Event::Warning(if system.initial.is_empty() {
                        warnings::no_initial_state()
                    } else {
                        warnings::no_fair_run()
                    }));
            }
        }
        Ok(cone.fair.get_or_init(|| fair))
    }

    fn replay(&self, run: &Run, is_wanted: impl Fn(&Run) -> bool) -> Result<Trace, CheckError> {
        Trace::replayed(
            self.space.vocabulary,
            &self.design.machine,
            run,
            &[],
            is_wanted,
        )
    }
}
