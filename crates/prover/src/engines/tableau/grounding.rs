//! The tableau's side of grounding: it hands its clause instances to the SAT solver, and is steered by the model.

use super::state::bit;
use super::{GoalId, Next, Sat, Tableau, TableauOptions};
use crate::engines::ground::{Grounding, Instances};
use crate::prepare::ClauseSet;
use crate::terms::{Bindings, Scoped};
use mep_base::deep;
use mep_kernel::logic::{Args, Clause, Derivation, Literal, Sort, Term, VariableSorts};

/// An instance with larger values is left out.
const MAX_SIZE: u32 = 1_000;

pub(super) struct Grounder {
    pub instances: Instances,
    /// By clause.
    sorts: Vec<VariableSorts>,
    values: Values,
}

/// Ground terms for the slots.
struct Values {
    /// By sort: what an unbound variable stands for.
    anchors: Vec<Term>,
    /// By slot: the time that it was grounded at, the result, and its open slots.
    known: Vec<(u64, Term, u64)>,
    time: u64,
}

impl Values {
    /// The bindings have changed.
    #[inline]
    fn forget(&mut self, slots: u32) {
        self.time += 1;
        if self.known.len() < slots as usize {
            self.known.resize(slots as usize * 2, (0, Term::NONE, 0));
        }
    }

    /// Adds the unbound slots that it meets to `open`. `sort` is asked only of an unbound variable.
    #[inline]
    fn ground(
        &mut self,
        derivation: &mut Derivation,
        bindings: &mut Bindings,
        term: Scoped,
        open: &mut u64,
        sort: impl FnOnce(&Derivation) -> Sort,
    ) -> Term {
        let value = bindings.resolve(term);
        if value.term.is_ground() {
            return value.term;
        }
        if value.term.is_variable() {
            *open |= bit(value.slot() as u32);
            return self.anchors[if self.anchors.len() == 1 {
                0
            } else {
                sort(derivation).index()
            }];
        }
        if !term.term.is_variable() {
            return self.application(derivation, bindings, value, open);
        }
        if self.known[term.slot()].0 != self.time {
            let mut own = 0;
            self.known[term.slot()] = (
                self.time,
                self.application(derivation, bindings, value, &mut own),
                own,
            );
        }
        *open |= self.known[term.slot()].2;
        self.known[term.slot()].1
    }

    fn application(
        &mut self,
        derivation: &mut Derivation,
        bindings: &mut Bindings,
        term: Scoped,
        open: &mut u64,
    ) -> Term {
        let head = derivation.terms.head(term.term);
        let mut args = derivation.terms.copy_args(term.term);
        bindings.work += 4;
        deep(|| {
            for (place, arg) in args.iter_mut().enumerate() {
                *arg = self.ground(derivation, bindings, term.with(*arg), open, |derivation| {
                    derivation.signature[head].args[place]
                });
            }
        });
        derivation.terms.apply(head, &args)
    }
}

impl Grounder {
    /// The clauses from `given` on are the equality axioms.
    pub fn new(
        set: &mut ClauseSet,
        given: usize,
        options: &TableauOptions,
        grounding: &Grounding,
    ) -> Self {
        let anchors = anchors(set, options.anchor);
        let sorts = Vec::from_iter(
            set.clauses
                .iter()
                .map(|it| set.derivation.variable_sorts(it)),
        );
        let terms = &mut set.derivation.terms;
        let mut literals = set.clauses[..given]
            .iter()
            .flat_map(|clause| &clause.literals);
        let mut instances = Instances::new(
            grounding,
            literals.any(|literal| literal.positive && terms.head(literal.atom).is_equality()),
        );
        for (clause, sorts) in set.clauses[..given].iter().zip(&sorts) {
            let values: Args = (0..clause.variables)
                .map(|number| anchors[sorts.of(Term::variable(number)).index()])
                .collect();
            instances.add(terms, clause, &values);
        }
        Self {
            instances,
            sorts,
            values: Values {
                anchors,
                known: Vec::new(),
                time: 0,
            },
        }
    }

    /// Takes note of the next clause.
    pub fn add_clause(&mut self, derivation: &Derivation, clause: &Clause) {
        self.sorts.push(derivation.variable_sorts(clause));
    }
}

/// A term for each sort. A variable serves as a new constant.
fn anchors(set: &mut ClauseSet, from_goal: bool) -> Vec<Term> {
    let Derivation {
        signature, terms, ..
    } = &mut set.derivation;
    let mut uses = vec![0_usize; signature.count()];
    for clause in set
        .clauses
        .iter()
        .filter(|clause| from_goal && clause.from_goal)
    {
        clause.literals.iter().for_each(|literal| {
            terms.visit_symbols(literal.atom, |symbol| uses[symbol.index()] += 1)
        });
    }
    let mut anchors: Vec<(usize, Term)> = signature
        .sorts()
        .map(|sort| (0, Term::variable(sort.index() as u32)))
        .collect();
    for constant in signature
        .symbols()
        .filter(|&symbol| signature[symbol].is_function() && signature[symbol].args.is_empty())
    {
        let best = &mut anchors[signature[constant].result.index()];
        if uses[constant.index()] > best.0 {
            *best = (uses[constant.index()], terms.apply(constant, &[]));
        }
    }
    anchors.into_iter().map(|(_, anchor)| anchor).collect()
}

impl Tableau {
    /// Grounds the frames from `first_new` on, and those with a slot bound since the trail had this length.
    pub(super) fn ground_changes(&mut self, trail: usize, first_new: usize) {
        let (Some(grounder), state) = (self.grounder.as_deref_mut(), &mut self.state) else {
            return;
        };
        let new_slots = state
            .frames
            .get(first_new)
            .map_or(state.slots, |frame| frame.offset);
        let rebound = state.bindings.trail()[trail..]
            .iter()
            .filter(|&&slot| slot < new_slots)
            .fold(0, |slots, &slot| slots | bit(slot));
        grounder.values.forget(state.slots);
        let first = if rebound == 0 { first_new } else { 0 };
        state.bindings.work += (state.frames.len() - first) as u64 / 4;
        for (number, frame) in state.frames.iter_mut().enumerate().skip(first) {
            let clause = &self.clauses[frame.clause as usize];
            if number < first_new && frame.open_slots & rebound == 0 || clause.variables == 0 {
                continue;
            }
            let mut values: Args = (0..clause.variables).map(Term::variable).collect();
            for value in &mut values {
                let variable = *value;
                let sorts = &grounder.sorts[frame.clause as usize];
                let scoped = Scoped::new(variable, frame.offset);
                *value = grounder.values.ground(
                    &mut self.derivation,
                    &mut state.bindings,
                    scoped,
                    &mut frame.open_slots,
                    |_| sorts.of(variable),
                );
            }
            state.bindings.work += values.len() as u64;
            let terms = &mut self.derivation.terms;
            if values.iter().all(|&value| terms.size(value) <= MAX_SIZE) {
                grounder.instances.add(terms, clause, &values);
            }
        }
    }

    /// Whether the options let the model dismiss this goal.
    #[inline]
    pub(super) fn is_false_in_model(&mut self, id: GoalId) -> bool {
        let Some(grounder) = self
            .grounder
            .as_deref_mut()
            .filter(|_| self.options.sat > Sat::Refute)
        else {
            return false;
        };
        let goal = *self.state.goal(id);
        grounder.values.forget(self.state.slots);
        let mut open = 0;
        let atom = grounder.values.application(
            &mut self.derivation,
            &mut self.state.bindings,
            goal.atom,
            &mut open,
        );
        let value = grounder.instances.value(
            &mut self.derivation.terms,
            Literal::new(atom, goal.key & 1 == 1),
        );
        let is_false = value.is_some_and(|(holds, is_fixed)| match self.options.sat {
            Sat::Ground => !holds && open == 0,
            Sat::Fixed => !holds && is_fixed,
            _ => !holds,
        });
        self.round.was_cut |= is_false;
        is_false
    }

    /// Calls the solver when it is due, and restarts the search when that is.
    #[inline]
    pub(super) fn tend_solver(&mut self) {
        let Some(grounder) = self.grounder.as_deref_mut() else {
            return;
        };
        if grounder
            .instances
            .is_due(self.state.bindings.work + grounder.instances.work())
        {
            grounder.instances.solve(&mut self.derivation.terms);
        }
        // The allowance grows with the bound, which lets a round cover more as it goes deeper.
        let allowance = u64::from(self.options.restart) * self.round.limit as u64;
        if allowance != 0
            && self.inferences - self.round.started_at > allowance
            && !matches!(self.next, Next::Closed | Next::Start)
        {
            self.round.was_cut = true;
            self.next = Next::Start;
        }
    }

    /// Gives the solver a turn if a round found nothing else to do. True if the model is then up to date.
    pub(super) fn settle_model(&mut self) -> bool {
        let Some(grounder) = self.grounder.as_deref_mut() else {
            return true;
        };
        let was_settled = !grounder.instances.needs_solving();
        if !was_settled && !self.round.hit_bound {
            grounder.instances.solve(&mut self.derivation.terms);
        }
        was_settled
    }

    #[inline]
    pub(super) fn ground_refutation(&mut self) -> Option<Derivation> {
        let last = self
            .grounder
            .as_ref()
            .filter(|grounder| grounder.instances.is_refuted())?
            .instances
            .refutation(&mut self.derivation);
        Some(self.derivation.extract(last))
    }
}
