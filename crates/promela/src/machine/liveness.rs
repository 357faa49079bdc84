//! Which variables matter where. One that is irrelevant or never assigned needs no room in the state, and a dead one is cleared.

use crate::program::{Action, Edge, Expression, Features, Proctype, Program, variables_in};
use fixedbitset::FixedBitSet;

pub struct Liveness {
    pub assigned: FixedBitSet,
    pub relevant: FixedBitSet,
    /// The locals that remote references read.
    pub remote: FixedBitSet,
    /// Those that are cleared when dead: the other locals, and the globals that no process needs when it loses control.
    transient: FixedBitSet,
    /// For each location of each proctype.
    live: Vec<Vec<FixedBitSet>>,
}

impl Liveness {
    /// Unless it `abstracts`, all variables count as relevant and live, and the states are just the model's.
    pub fn new(program: &Program, claim: Option<&Proctype>, abstracts: bool) -> Self {
        let none = FixedBitSet::with_capacity(program.variables.len());
        let mut liveness = Self {
            assigned: none.clone(),
            relevant: program.relevant(claim.into_iter().flat_map(Proctype::expressions)),
            remote: none.clone(),
            transient: none.clone(),
            live: Vec::new(),
        };
        let bodies = || program.proctypes.iter().chain(claim);
        for statement in bodies().flat_map(|body| &body.statements) {
            let targets = statement.action.targets().into_iter();
            liveness
                .assigned
                .extend(targets.map(|target| target.variable));
        }
        for expression in bodies()
            .flat_map(Proctype::expressions)
            .chain(program.initial_values())
        {
            expression.walk(&mut |part| {
                if let Expression::Remote(_, reference) = part {
                    liveness.remote.insert(reference.variable);
                }
            });
        }

        let mut globals = none;
        globals.extend(program.globals().map(|(number, _)| number));
        let mut lasting = liveness.remote.clone();
        let initialising = variables_in(program.initial_values()).into_iter();
        lasting.extend(initialising.filter(|&variable| globals[variable]));
        lasting.extend(variables_in(
            claim.into_iter().flat_map(Proctype::expressions),
        ));
        for proctype in &program.proctypes {
            lasting.extend(variables_in(&proctype.provided));
            let live = live_variables(program, proctype, &globals, &liveness.relevant);
            for location in yielding(program, proctype) {
                lasting.extend(live[location].intersection(&globals));
            }
            liveness.live.push(live);
        }
        if let Some(claim) = claim {
            let targets = claim
                .statements
                .iter()
                .flat_map(|statement| statement.action.targets());
            lasting.extend(targets.map(|target| target.variable));
        }
        if !abstracts {
            lasting.insert_range(..);
            liveness.relevant.insert_range(..);
        }
        lasting.toggle_range(..);
        liveness.transient = lasting;
        liveness
    }

    /// Whether a variable starts with its initial value, and not with zero.
    pub fn matters_at_start(&self, owner: Option<usize>, variable: usize) -> bool {
        !self.transient[variable] || owner.is_some_and(|proctype| self.live[proctype][0][variable])
    }

    /// The variables to clear when an edge is taken.
    pub fn dying(
        &self,
        proctype: usize,
        source: usize,
        edge: &Edge,
        action: &Action,
    ) -> Vec<usize> {
        let live = &self.live[proctype];
        let mut dying = live[source].clone();
        dying.extend(action.targets().iter().map(|target| target.variable));
        dying.difference_with(&live[edge.target]);
        dying.intersection(&self.transient).collect()
    }
}

/// The locations where a process may lose control.
fn yielding(program: &Program, proctype: &Proctype) -> Vec<usize> {
    let has_gate = proctype.provided.is_some() || program.features.contains(Features::PRIORITIES);
    let mut found = vec![0];
    for edge in proctype
        .locations
        .iter()
        .flat_map(|location| &location.edges)
    {
        let target = &proctype.locations[edge.target];
        let goes_on = |next: &Edge| proctype.action(next).never_blocks() || proctype.is_else(next);
        let keeps_control = edge.holds
            && !has_gate
            && !matches!(proctype.action(edge), Action::Send(_))
            && target.edges.iter().any(goes_on);
        if !keeps_control && !target.is_in_d_step {
            found.push(edge.target);
        }
    }
    found
}

/// A global counts only while the process keeps control.
fn live_variables(
    program: &Program,
    proctype: &Proctype,
    globals: &FixedBitSet,
    relevant: &FixedBitSet,
) -> Vec<FixedBitSet> {
    let actions = proctype
        .statements
        .iter()
        .map(|statement| &statement.action);
    let reads: Vec<Vec<usize>> = actions
        .map(|action| program.needed_by(action, relevant))
        .collect();
    let mut live = vec![FixedBitSet::with_capacity(globals.len()); proctype.locations.len()];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (at, location) in proctype.locations.iter().enumerate().rev() {
            for edge in &location.edges {
                let mut before = live[edge.target].clone();
                if !edge.holds && !proctype.locations[edge.target].is_in_d_step {
                    before.difference_with(globals);
                }
                for target in proctype.action(edge).targets() {
                    if target.indices.is_empty() {
                        before.remove(target.variable);
                    }
                }
                before.extend(reads[edge.statement].iter().copied());
                has_changed |= !before.is_subset(&live[at]);
                live[at].union_with(&before);
            }
        }
    }
    live
}
