//! The BDD engine. One job explores each cone of influence, and then starts a job for each task that is left.

use super::cone::{Cone, Explored};
use super::encoding::Encoder;
use super::guest::SharedJobs;
use super::jobs::{Job, Need};
use super::space::Space;
use super::system::Search;
use super::tasks::{Finding, Needs, Plan, Task};
use super::{bdd::Bdd, order};
use crate::circuit::blasting::Blaster;
use crate::expression::{Expression, Variable};
use crate::model::Machine;
use indexmap::IndexMap;
use mep_base::race::lock;
use std::collections::BTreeSet;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, OnceLock};

pub struct Assignment {
    pub blaster: Blaster,
    pub plans: Vec<Plan>,
    pub needs: Arc<Needs>,
    /// It is called on the jobs' threads.
    pub report: Box<dyn Fn(Finding) + Send + Sync>,
    /// Whether a counterexample to CTL must go on into a fair loop, if the model might not allow one.
    pub closes_loops: bool,
    pub memory: u64,
}

/// No BDD is built before the jobs get their first turn.
pub fn start(assignment: Assignment, jobs: &SharedJobs) {
    let Assignment {
        blaster,
        plans,
        needs,
        report,
        closes_loops,
        memory,
    } = assignment;
    let gauges = jobs.gauges.clone();
    let engine = Arc::new(Engine {
        space: OnceLock::new(),
        plans,
        needs,
        report,
        jobs: jobs.sender.clone(),
        closes_loops,
    });
    let tasks = Vec::from_iter(0..engine.plans.len());
    engine.add_job(tasks, None, move |engine, _| {
        let machines = engine.plans.iter().map(|plan| &plan.machine);
        let order = order::initial(&blaster.vocabulary, machines);
        _ = engine
            .space
            .set(Arc::new(Space::new(blaster, order, memory, gauges)));
        engine.dispatch();
    });
}

struct Engine {
    space: OnceLock<Arc<Space>>,
    plans: Vec<Plan>,
    needs: Arc<Needs>,
    report: Box<dyn Fn(Finding) + Send + Sync>,
    jobs: Sender<Job>,
    closes_loops: bool,
}

/// The tasks that a job has neither answered nor passed on, in ascending order.
type Owed = Mutex<Vec<usize>>;

fn is_within(part: &[Variable], whole: &[Variable]) -> bool {
    part.iter()
        .all(|variable| whole.binary_search(variable).is_ok())
}

impl Engine {
    fn space(&self) -> &Arc<Space> {
        self.space.get().expect("the first job has made it")
    }

    fn send(&self, finding: Finding) {
        (self.report)(finding);
    }

    /// A spare job is needed only for what the job that it stands in for still owes.
    fn add_job(
        self: &Arc<Self>,
        tasks: Vec<usize>,
        stands_in_for: Option<Arc<Owed>>,
        work: impl FnOnce(&Arc<Self>, &Owed) + Send + 'static,
    ) -> Arc<Owed> {
        let owed = Arc::new(Mutex::new(tasks));
        let is_spare = stands_in_for.is_some();
        let needs = self.needs.clone();
        let own = owed.clone();
        let need = move || {
            let mut tasks = lock(&own).clone();
            if let Some(other) = &stands_in_for {
                tasks.retain(|task| lock(other).binary_search(task).is_ok());
            }
            needs.greatest(&tasks)
        };
        let engine = self.clone();
        let own = owed.clone();
        _ = self.jobs.send(Job {
            need: Box::new(need),
            is_spare,
            work: Box::new(move || work(&engine, &own)),
        });
        owed
    }

    fn add_exploration(
        self: &Arc<Self>,
        variables: &[Variable],
        tasks: Vec<usize>,
        stands_in_for: Option<Arc<Owed>>,
    ) -> Arc<Owed> {
        let machine = Machine {
            variables: variables.to_vec(),
            ..self.plans[tasks[0]].machine.clone()
        };
        self.add_job(tasks, stands_in_for, move |engine, owed| {
            engine.explore(&machine, owed)
        })
    }

    /// Cones that are nearly the same are explored as one. If that takes long, each is tried by itself too.
    fn dispatch(self: &Arc<Self>) {
        let is_shared = |plan: &&Plan| !matches!(plan.task, Task::Emptiness | Task::Count);
        let all = self
            .plans
            .iter()
            .filter(is_shared)
            .flat_map(|plan| &plan.machine.variables);
        let common = Vec::from_iter(BTreeSet::from_iter(all.copied()));
        let mut groups: Vec<(&[Variable], Vec<usize>)> = Vec::new();
        let mut spares: IndexMap<(usize, &[Variable]), Vec<usize>> = IndexMap::new();
        for (task, plan) in self.plans.iter().enumerate() {
            let own = &plan.machine.variables[..];
            if let Task::Emptiness = plan.task {
                self.add_job(vec![task], None, move |engine, _| engine.find_lasso(task));
                continue;
            }
            let known = groups.iter().position(|group| is_within(own, group.0));
            let group = known.unwrap_or_else(|| {
                let is_large = own.len() * 2 > common.len() && is_within(own, &common);
                groups.push((if is_large { &common } else { own }, Vec::new()));
                groups.len() - 1
            });
            groups[group].1.push(task);
            if own.len() < groups[group].0.len() {
                spares.entry((group, own)).or_default().push(task);
            }
        }
        let start = |(variables, tasks)| self.add_exploration(variables, tasks, None);
        let owed = Vec::from_iter(groups.into_iter().map(start));
        spares.sort_by_key(|(_, variables), _| variables.len());
        for ((group, variables), tasks) in spares {
            self.add_exploration(variables, tasks, Some(owed[group].clone()));
        }
    }

    fn cone(&self, machine: &Machine) -> Cone {
        let cone = Cone::new(self.space(), machine);
        self.space().improve_order();
        cone
    }

    fn find_lasso(&self, task: usize) {
        let lasso = self.cone(&self.plans[task].machine).fair_lasso();
        self.send(lasso.map_or(Finding::NoRun(task), |run| Finding::Run(task, run)));
    }

    /// The open tasks for which `bad` picks out a condition, each with the states that meet it.
    fn bad_states(
        &self,
        cone: &Cone,
        owed: &Owed,
        bad: impl Fn(&Task) -> Option<Expression>,
    ) -> Vec<(usize, Bdd)> {
        let mut encoder = Encoder::new(self.space());
        let tasks = lock(owed).clone();
        let open = tasks
            .into_iter()
            .filter(|&task| self.needs.get(task) != Need::Never);
        let states = |task: usize| {
            Some((
                task,
                cone.meeting(&mut encoder, bad(&self.plans[task].task)?),
            ))
        };
        open.filter_map(states).collect()
    }

    fn explore(self: &Arc<Self>, machine: &Machine, owed: &Owed) {
        let cone = Arc::new(self.cone(machine));
        let mut unreached = self.bad_states(&cone, owed, |task| match *task {
            Task::Invariant(bad) | Task::Reachability(bad) => Some(bad),
            _ => None,
        });
        let Some(reachable) = self.search(&cone, &mut unreached, owed) else {
            return;
        };
        let others = self.bad_states(&cone, owed, |task| match *task {
            Task::Ctl(_, Some(bad)) | Task::Lasso(bad) => Some(bad),
            _ => None,
        });
        unreached.extend(others.into_iter().filter(|(_, bad)| !reachable.meets(bad)));
        self.report_unreached(
            Vec::from_iter(unreached.into_iter().map(|it| it.0)),
            &reachable,
            owed,
        );
        let is_count = |task: &mut usize| matches!(self.plans[*task].task, Task::Count);
        let counts = Vec::from_iter(lock(owed).extract_if(.., is_count));
        for task in counts {
            let count = self.space().count(&reachable, &cone.system.stored);
            self.send(Finding::Count(task, count.to_string()));
        }
        if self.needs.greatest(&lock(owed)) != Need::Never {
            let explored = Arc::new(Explored::new(cone, machine, reachable));
            let open = std::mem::take(&mut *lock(owed)).into_iter();
            for task in open.filter(|&task| self.needs.get(task) != Need::Never) {
                let explored = explored.clone();
                self.add_job(vec![task], None, move |engine, _| {
                    engine.send(engine.answer(task, &explored))
                });
            }
        }
    }

    /// The reachable states, unless no task is left that needs them all. Tasks leave `unreached` as the search meets them.
    fn search(
        self: &Arc<Self>,
        cone: &Arc<Cone>,
        unreached: &mut Vec<(usize, Bdd)>,
        owed: &Owed,
    ) -> Option<Bdd> {
        let space = self.space();
        let union = |unreached: &[(usize, Bdd)]| {
            space.all(unreached.iter().map(|(_, bad)| bad.not())).not()
        };
        let mut any_bad = union(unreached);
        let mut search = Search::new(&cone.system.initial);
        let mut depth = 0;
        let mut next_report = 0;
        loop {
            if search.frontier.meets(&any_bad) {
                for (task, bad) in unreached.extract_if(.., |(_, bad)| search.frontier.meets(bad)) {
                    lock(owed).retain(|&other| other != task);
                    self.report_reached(task, cone, bad);
                }
                any_bad = union(unreached);
                if self.needs.greatest(&lock(owed)) == Need::Never {
                    return None;
                }
            }
            if depth >= next_report {
                next_report = depth + depth / 8 + 1;
                for &(task, _) in unreached.iter() {
                    self.send(Finding::Depth(task, depth));
                }
            }
            if !search.advance(|states| cone.system.spread(states, &space.everything)) {
                return Some(search.reached);
            }
            depth += 1;
        }
    }

    fn report_reached(self: &Arc<Self>, task: usize, cone: &Arc<Cone>, states: Bdd) {
        let Task::Invariant(bad) = self.plans[task].task else {
            return self.send(Finding::SomeRun(task));
        };
        let cone = cone.clone();
        self.add_job(vec![task], None, move |engine, _| {
            engine.send(Finding::Run(task, cone.run_meeting(&states, bad)));
        });
    }

    fn report_unreached(&self, mut tasks: Vec<usize>, reachable: &Bdd, owed: &Owed) {
        lock(owed).retain(|task| !tasks.contains(task));
        tasks.retain(|&task| self.needs.get(task) != Need::Never);
        let needs_no_evidence = |task: &mut usize| !self.plans[*task].wants_invariant;
        for task in tasks.extract_if(.., needs_no_evidence) {
            self.send(Finding::NoRun(task));
        }
        if !tasks.is_empty() {
            self.send(Finding::Invariant(tasks, self.space().export(reachable)));
        }
    }

    fn answer(&self, task: usize, explored: &Explored) -> Finding {
        let run = match self.plans[task].task {
            Task::Ctl(formula, _) => {
                let closes_loop = self.closes_loops && !self.plans[task].machine.is_total();
                let run = explored.labelling().counterexample(formula);
                run.map(|run| {
                    if closes_loop {
                        explored.with_fair_loop(run)
                    } else {
                        run
                    }
                })
            }
            Task::Lasso(bad) => explored.lasso_through(bad),
            Task::DeadEnd => explored.dead_end(),
            Task::FairRun if explored.has_fair_run() => return Finding::SomeRun(task),
            Task::FairRun => None,
            Task::ShortestDelay(ends) => {
                return Finding::Delay(task, explored.labelling().shortest_delay(ends));
            }
            Task::LongestDelay(ends) => {
                return Finding::Delay(task, explored.labelling().longest_delay(ends));
            }
            Task::Invariant(_) | Task::Reachability(_) | Task::Emptiness | Task::Count => {
                unreachable!("the search has answered it")
            }
        };
        run.map_or(Finding::NoRun(task), |run| Finding::Run(task, run))
    }
}
