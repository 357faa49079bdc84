//! Unit propagation modulo equality, over clauses whose variables count as constants. Each fact gets its deduction.

use super::deductions::{DeductionId, Deductions, Kind};
use crate::output::congruence::{Classes, Graph, Node};
use mep_kernel::logic::Literal;
use smallvec::smallvec;

/// A literal as it was written, and the node that its atom shares with its mirror image.
#[derive(Clone, Copy)]
pub(super) struct Lit {
    pub written: Literal,
    pub node: Node,
}

impl Lit {
    pub fn negated(self) -> Self {
        Self {
            written: self.written.negated(),
            ..self
        }
    }

    pub fn is_positive(self) -> bool {
        self.written.positive
    }
}

pub(super) struct Clause {
    pub literals: Vec<Lit>,
    /// Whether it says that what is to be shown is false.
    pub is_denial: bool,
}

/// What is done with the denials.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Denials {
    Assumed,
    /// They give no facts, but one may turn out false. The proof is then direct.
    Refuted,
    Ignored,
}

/// An error is the deduction that ends the search: a contradiction, or the target.
pub(super) type Open = Result<(), DeductionId>;

#[derive(Clone)]
pub(super) struct Trail<'a> {
    classes: Classes<'a>,
    /// By atom.
    values: Vec<Option<(bool, DeductionId)>>,
    pub facts: Vec<Lit>,
}

impl<'a> Trail<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            classes: Classes::new(graph),
            values: vec![None; graph.count()],
            facts: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.values.len()
    }

    fn equal_sides(&self, literal: Lit) -> Option<[Node; 2]> {
        let sides = self.classes.graph.sides(literal.node)?;
        (literal.is_positive() && self.classes.are_equal(sides)).then_some(sides)
    }

    /// A fact that is the literal but for equal arguments. The literal itself is preferred.
    fn congruent_fact(&self, literal: Lit) -> Option<(Node, DeductionId)> {
        self.classes.members(literal.node).find_map(|atom| {
            let (sign, fact) = self.values[atom]?;
            (sign == literal.is_positive()).then_some((atom, fact))
        })
    }

    pub fn holds(&self, literal: Lit) -> bool {
        self.congruent_fact(literal).is_some() || self.equal_sides(literal).is_some()
    }

    /// The literals that may still hold. None if one does already.
    pub fn open_literals(&self, clause: &Clause) -> Option<impl Iterator<Item = Lit>> {
        let literals = clause.literals.iter().copied();
        let is_open = !literals.clone().any(|literal| self.holds(literal));
        is_open.then(|| literals.filter(|literal| !self.holds(literal.negated())))
    }
}

pub(super) struct Propagator<'a> {
    pub clauses: &'a [Clause],
    /// A literal that would end a direct proof.
    pub target: Option<Lit>,
    pub deductions: Deductions,
    pub work: usize,
}

impl Propagator<'_> {
    /// The deduction of a literal that holds. None if its sides are the same.
    fn support(&mut self, trail: &Trail, literal: Lit) -> Option<DeductionId> {
        let (fact, pairs) = match (trail.congruent_fact(literal), trail.equal_sides(literal)) {
            (_, Some([left, right])) if left == right => return None,
            (Some((atom, fact)), _) if atom == literal.node => return Some(fact),
            (_, Some(sides)) => (None, smallvec![sides]),
            (congruent, None) => {
                let (atom, fact) = congruent.expect("the literal holds");
                let pairs = trail.classes.equal_arguments([atom, literal.node]);
                (Some(fact), pairs.expect("the atoms are congruent"))
            }
        };
        let mut facts = trail.classes.explain(pairs);
        facts.extend(fact);
        self.work += 20 * facts.len();
        let claim = vec![literal.written];
        Some(
            self.deductions
                .push(Kind::Rewriting, claim, Vec::new(), facts),
        )
    }

    fn contradiction(&mut self, trail: &Trail, literal: Lit, fact: DeductionId) -> DeductionId {
        let mut facts = vec![fact];
        facts.extend(self.support(trail, literal.negated()));
        self.deductions.infer(None, None, facts)
    }

    pub fn assume(&mut self, trail: &mut Trail, literal: Lit, fact: DeductionId) -> Open {
        if trail.holds(literal.negated()) {
            return Err(self.contradiction(trail, literal, fact));
        }
        trail.values[literal.node].get_or_insert((literal.is_positive(), fact));
        trail.facts.push(literal);
        let Some(sides) = trail
            .classes
            .graph
            .sides(literal.node)
            .filter(|_| literal.is_positive())
        else {
            return Ok(());
        };
        self.work += trail.classes.merge(sides, fact) + trail.facts.len();
        match trail
            .facts
            .iter()
            .find(|known| trail.holds(known.negated()))
        {
            Some(&known) => {
                let (_, fact) = trail.values[known.node].expect("a fact has a value");
                Err(self.contradiction(trail, known, fact))
            }
            None => Ok(()),
        }
    }

    /// Each is then cited as it is, even if equations would give it from another.
    pub fn assume_units(&mut self, trail: &mut Trail, denials: Denials) -> Open {
        for (number, clause) in self.clauses.iter().enumerate() {
            if let [unit] = clause.literals[..]
                && (!clause.is_denial || denials == Denials::Assumed)
            {
                let fact = self.deductions.push(
                    Kind::Premise,
                    vec![unit.written],
                    vec![number],
                    Vec::new(),
                );
                self.assume(trail, unit, fact)?;
            }
        }
        Ok(())
    }

    /// Goes by rounds, each of which uses only the facts of earlier ones. So the deductions are shallow.
    pub fn propagate(&mut self, trail: &mut Trail, denials: Denials) -> Open {
        loop {
            if let Some(target) = self.target.filter(|_| denials == Denials::Refuted)
                && trail.holds(target)
            {
                let fact = self.support(trail, target);
                return Err(fact.unwrap_or_else(|| {
                    self.deductions
                        .infer(Some(target.written), None, Vec::new())
                }));
            }
            let round = self.round(trail, denials)?;
            if round.is_empty() {
                return Ok(());
            }
            for (literal, fact) in round {
                // A literal that is false by now makes its clause false in the next round.
                if !trail.holds(literal) && !trail.holds(literal.negated()) {
                    self.assume(trail, literal, fact)?;
                }
            }
        }
    }

    fn round(
        &mut self,
        trail: &Trail,
        denials: Denials,
    ) -> Result<Vec<(Lit, DeductionId)>, DeductionId> {
        let mut implied = Vec::new();
        for (number, clause) in self.clauses.iter().enumerate() {
            self.work += 2 * clause.literals.len();
            let use_of_it = if clause.is_denial {
                denials
            } else {
                Denials::Assumed
            };
            let Some(mut open) = trail
                .open_literals(clause)
                .filter(|_| use_of_it != Denials::Ignored)
            else {
                continue;
            };
            match (open.next(), open.next()) {
                (None, _) => return Err(self.apply(trail, number, None)),
                (Some(only), None) if use_of_it == Denials::Assumed => {
                    implied.push((only, self.apply(trail, number, Some(only))));
                }
                _ => (),
            }
        }
        Ok(implied)
    }

    /// All literals of the clause are false, but for the conclusion.
    fn apply(&mut self, trail: &Trail, clause: usize, conclusion: Option<Lit>) -> DeductionId {
        let mut facts = Vec::new();
        for literal in &self.clauses[clause].literals {
            if trail.holds(literal.negated()) {
                facts.extend(self.support(trail, literal.negated()));
            }
        }
        self.work += 30;
        self.deductions.infer(
            conclusion.map(|literal| literal.written),
            Some(clause),
            facts,
        )
    }
}
