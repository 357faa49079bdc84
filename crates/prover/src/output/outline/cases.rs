//! A short proof of a clause from instances of others, as a person would give it: forwards,
//! one rule at a time, and by cases where that gets stuck.

use super::deductions::{DeductionId, Deductions, Kind};
use super::propagation::{Clause, Denials, Lit, Open, Propagator, Trail};
use crate::output::chain::oriented;
use crate::output::congruence::Graph;
use indexmap::IndexMap;
use mep_kernel::logic::{Literal, Terms};

/// For one attempt at one clause.
const MAX_WORK: usize = 1_500_000;
/// Nobody keeps more suppositions in mind.
const MAX_DEPTH: usize = 4;

pub(super) struct SmallProof {
    pub deductions: Deductions,
    pub last: DeductionId,
}

impl SmallProof {
    fn lines(&self) -> usize {
        self.deductions.lines(&[self.last])
    }

    fn has_cases(&self) -> bool {
        let mut earlier = self
            .deductions
            .reached(&[self.last], 0)
            .into_iter()
            .rev()
            .skip(1);
        earlier.any(|id| matches!(self.deductions.0[id].kind, Kind::Discharge | Kind::Case))
    }
}

pub(super) struct Instances {
    graph: Graph,
    clauses: Vec<Clause>,
    conclusion: Vec<Lit>,
    pub work: usize,
}

impl Instances {
    /// `is_denial` is told a premise's place.
    pub fn new(
        terms: &mut Terms,
        conclusion: &[Literal],
        premises: &[Vec<Literal>],
        is_denial: impl Fn(usize) -> bool,
    ) -> Self {
        let mut graph = Graph::default();
        let mut without_repeats = |literals: &[Literal]| {
            let mut distinct = IndexMap::new();
            for &written in literals {
                let literal = oriented(terms, written);
                let node = graph.add(terms, literal.atom);
                distinct.entry(literal).or_insert(Lit { written, node });
            }
            Vec::from_iter(distinct.into_values())
        };
        let clause = |(place, premise): (usize, &Vec<Literal>)| Clause {
            literals: without_repeats(premise),
            is_denial: conclusion.is_empty() && is_denial(place),
        };
        let clauses = premises.iter().enumerate().map(clause).collect();
        let conclusion = without_repeats(conclusion);
        Self {
            work: 30 * graph.count(),
            graph,
            clauses,
            conclusion,
        }
    }

    /// A direct proof, unless one by contradiction is much shorter.
    pub fn prove(&mut self) -> Option<SmallProof> {
        let target = match &self.conclusion[..] {
            [_] => Some(0),
            several => several.iter().rposition(|literal| literal.is_positive()),
        };
        let may_be_direct = target.is_some() || self.clauses.iter().any(|clause| clause.is_denial);
        let direct = may_be_direct
            .then(|| self.attempt(target, Denials::Refuted))
            .flatten();
        if direct.as_ref().is_some_and(|proof| !proof.has_cases()) {
            return direct;
        }
        match (direct, self.attempt(None, Denials::Assumed)) {
            (Some(direct), Some(indirect)) if 2 * direct.lines() <= 3 * indirect.lines() => {
                Some(direct)
            }
            (direct, indirect) => indirect.or(direct),
        }
    }

    /// Supposes each literal of the conclusion false, but for the target.
    fn attempt(&mut self, target: Option<usize>, denials: Denials) -> Option<SmallProof> {
        let mut supposed = self.conclusion.clone();
        let target = target.map(|place| supposed.remove(place));
        let supposed = Vec::from_iter(supposed.into_iter().map(Lit::negated));
        let mut search = Search(Propagator {
            clauses: &self.clauses,
            target,
            deductions: Deductions::default(),
            work: 0,
        });
        let mut trail = Trail::new(&self.graph);
        let (opening, state) = search.suppose(&mut trail, &supposed);
        let last = match state.and_then(|()| search.0.assume_units(&mut trail, denials)) {
            Ok(()) => search.finish(trail, denials, 0),
            Err(last) => Some(last),
        };
        self.work += search.0.work;
        let mut deductions = search.0.deductions;
        let claim = self
            .conclusion
            .iter()
            .map(|literal| literal.written)
            .collect();
        let last = match supposed[..] {
            [] => deductions.push(Kind::Inference, claim, Vec::new(), vec![last?]),
            _ => deductions.discharge(opening, last?, claim),
        };
        Some(SmallProof { deductions, last })
    }
}

/// What supposing a literal would come to. A lesser one is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    /// It is refuted, and its opposite ends the proof, in so many lines.
    Ends(usize),
    /// It is refuted. The number is its lines, less the facts that its opposite gives.
    Fails(isize),
    /// The product of the facts that it and its opposite give.
    Splits(std::cmp::Reverse<usize>),
}

struct Search<'a>(Propagator<'a>);

impl Search<'_> {
    fn suppose(&mut self, trail: &mut Trail, literals: &[Lit]) -> (DeductionId, Open) {
        let written = Vec::from_iter(literals.iter().map(|literal| literal.written));
        let opening = self.0.deductions.suppose(&written);
        let mut facts = literals.iter().zip(opening + 1..);
        let state = facts.try_for_each(|(&literal, fact)| self.0.assume(trail, literal, fact));
        (opening, state)
    }

    fn finish(&mut self, mut trail: Trail, denials: Denials, depth: usize) -> Option<DeductionId> {
        loop {
            if let Err(last) = self.0.propagate(&mut trail, denials) {
                return Some(last);
            }
            let literal = self.choose(&trail, denials, depth)?;
            let mut case = trail.clone();
            let (opening, state) = self.suppose(&mut case, &[literal]);
            let contradiction = match state {
                Ok(()) => self.finish(case, within_case(denials), depth + 1)?,
                Err(contradiction) => contradiction,
            };
            let deductions = &mut self.0.deductions;
            if !deductions
                .reached(&[contradiction], opening)
                .contains(&opening)
            {
                return Some(contradiction);
            }
            let fact =
                deductions.discharge(opening, contradiction, vec![literal.written.negated()]);
            if let Err(last) = self.0.assume(&mut trail, literal.negated(), fact) {
                return Some(last);
            }
        }
    }

    /// The literal to suppose next. None if there is no hope, or no work left.
    fn choose(&mut self, trail: &Trail, denials: Denials, depth: usize) -> Option<Lit> {
        let mut best: Option<(Prospect, Lit)> = None;
        for literal in self.candidates(trail, denials) {
            if self.0.work > MAX_WORK {
                return None;
            }
            let known = self.0.deductions.0.len();
            let prospect = self.prospect(trail, literal, denials);
            self.0.deductions.0.truncate(known);
            if best.as_ref().is_none_or(|(best, _)| prospect < *best) {
                best = Some((prospect, literal));
            }
        }
        let may_nest = denials == Denials::Assumed && depth + 1 < MAX_DEPTH;
        let (prospect, literal) = best?;
        (may_nest || !matches!(prospect, Prospect::Splits(_))).then_some(literal)
    }

    /// Each open atom, as true and then as false. To suppose the whole goal false would not be a direct proof.
    fn candidates(&self, trail: &Trail, denials: Denials) -> Vec<Lit> {
        let mut atoms = IndexMap::new();
        let mut goals = Vec::from_iter(self.0.target);
        for clause in self.0.clauses {
            if clause.is_denial && clause.literals.len() == 1 && denials != Denials::Assumed {
                goals.push(clause.literals[0]);
            }
            for literal in trail.open_literals(clause).into_iter().flatten() {
                let atom = if literal.is_positive() {
                    literal
                } else {
                    literal.negated()
                };
                atoms.entry(atom.node).or_insert(atom);
            }
        }
        atoms.retain(|node, _| goals.iter().all(|goal| goal.node != *node));
        let denied = atoms.values().map(|atom| atom.negated());
        atoms.values().copied().chain(denied).collect()
    }

    fn prospect(&mut self, trail: &Trail, literal: Lit, denials: Denials) -> Prospect {
        let case = self.probe(trail, literal, within_case(denials));
        match (case, self.probe(trail, literal.negated(), denials)) {
            (Err(case), Err(rest)) => Prospect::Ends(self.lines(&[case, rest])),
            (Err(case), Ok(gain)) => {
                Prospect::Fails(2 * self.lines(&[case]) as isize - 3 * gain as isize)
            }
            (Ok(gain), rest) => Prospect::Splits(std::cmp::Reverse(gain * rest.unwrap_or(1))),
        }
    }

    fn lines(&mut self, ends: &[DeductionId]) -> usize {
        let lines = self.0.deductions.lines(ends);
        self.0.work += 20 * lines;
        lines
    }

    /// The number of facts that the literal gives, unless it ends the search.
    fn probe(
        &mut self,
        trail: &Trail,
        literal: Lit,
        denials: Denials,
    ) -> Result<usize, DeductionId> {
        let mut case = trail.clone();
        self.0.work += 100 + trail.size();
        self.suppose(&mut case, &[literal]).1?;
        self.0.propagate(&mut case, denials)?;
        Ok(case.facts.len() - trail.facts.len())
    }
}

fn within_case(denials: Denials) -> Denials {
    match denials {
        Denials::Assumed => Denials::Assumed,
        _ => Denials::Ignored,
    }
}
