//! Rewriting a goal by an equation in one step, where the equality axioms would take one for each level.
//!
//! The step is an extension with the clause `~ p(f(X, left)) | p(f(X, right)) | conditions`. That
//! is derived when the path to the subterm is first met.

use super::matrix::{Entry, compile};
use super::options::Rewriting;
use super::state::Step;
use super::{GoalId, Tableau};
use crate::terms::{Bindings, Fingerprint, Scoped};
use hashbrown::HashMap;
use mep_base::grown;
use mep_kernel::logic::{Args, Inference, Literal, Symbol, Term, Terms};
use smallvec::SmallVec;

/// One more than the place of each argument on the way to a subterm, in four bits each. The last is lowest.
pub(super) type Position = u32;
/// The heads on that way with those places, from the inside out.
type Path = SmallVec<[(Symbol, u8); 8]>;

/// So many subterms of a goal are looked at, the outermost first.
const MAX_SUBTERMS: usize = 24;
const MAX_PLACES: usize = 15;

/// One direction of a positive equation in a clause.
#[derive(Clone, Copy)]
struct Equation {
    clause: usize,
    literal: usize,
    left: Term,
    right: Term,
    fingerprint: Fingerprint,
    cost: u32,
    /// Whether it is a unit that makes each instance smaller.
    simplifies: bool,
}

pub(super) struct Paramodulation {
    equations: Vec<Equation>,
    /// By the head of the left side.
    by_head: Vec<Vec<u16>>,
    /// By the goal's key, the equation and the path.
    entries: HashMap<(u32, u16, Path), Entry>,
}

fn is_always_larger(terms: &Terms, left: Term, right: Term) -> bool {
    let mut surplus = HashMap::<Term, i32>::new();
    for (side, change) in [(left, 1), (right, -1)] {
        terms.visit(side, |part| {
            if part.is_variable() {
                *surplus.entry(part).or_default() += change;
            }
        });
    }
    terms.size(left) > terms.size(right) && surplus.values().all(|&count| count >= 0)
}

impl Paramodulation {
    /// The clauses from `given` on are the equality axioms.
    pub fn new(tableau: &Tableau, given: usize) -> Self {
        let terms = &tableau.derivation.terms;
        let options = &tableau.options;
        let mut equations = Vec::new();
        for (number, clause) in tableau.clauses[..given].iter().enumerate() {
            for (place, literal) in clause.literals.iter().enumerate() {
                let Some([one, other]) = terms.sides(literal.atom).filter(|_| literal.positive)
                else {
                    continue;
                };
                for (left, right) in [(one, other), (other, one)] {
                    let grows = terms.size(left) < terms.size(right);
                    if left.is_variable() || grows && options.rewrite != Rewriting::Both {
                        continue;
                    }
                    equations.push(Equation {
                        clause: number,
                        literal: place,
                        left,
                        right,
                        fingerprint: Fingerprint::of(terms, left),
                        cost: tableau
                            .matrix
                            .cost(options, number, clause.literals.len() + 1),
                        simplifies: options.rewrite == Rewriting::Eager
                            && clause.literals.len() == 1
                            && is_always_larger(terms, left, right),
                    });
                }
            }
        }
        equations.sort_by_key(|equation| equation.cost);
        equations.truncate(u16::MAX.into());
        let mut by_head = Vec::<Vec<u16>>::new();
        for (number, equation) in equations.iter().enumerate() {
            grown(&mut by_head, terms.head(equation.left).index()).push(number as u16);
        }
        Self {
            equations,
            by_head,
            entries: HashMap::new(),
        }
    }

    /// Offers each subterm of the atom with each equation that may rewrite it, until one is taken.
    fn find(
        &self,
        terms: &Terms,
        bindings: &mut Bindings,
        atom: Scoped,
        mut take: impl FnMut(&mut Bindings, Scoped, &Equation, Step) -> bool,
    ) -> bool {
        let mut subterms = SmallVec::<[(Scoped, Position); 32]>::from_slice(&[(atom, 0)]);
        let mut next = 0;
        while let Some(&(term, position)) = subterms.get(next) {
            next += 1;
            bindings.work += 2;
            let own = self.by_head.get(terms.head(term.term).index());
            if let Some(own) = own.filter(|own| !own.is_empty()) {
                let fingerprint = Fingerprint::under(terms, term, |part| bindings.resolve(part));
                bindings.work += 2 + own.len() as u64 / 4;
                for &equation in own {
                    let known = &self.equations[usize::from(equation)];
                    let step = Step::Rewrite { position, equation };
                    if known.fingerprint.may_unify(fingerprint) && take(bindings, term, known, step)
                    {
                        return true;
                    }
                }
            }
            for (place, &arg) in (1..).zip(terms.args(term.term)).take(MAX_PLACES) {
                let arg = bindings.resolve(term.with(arg));
                if !arg.term.is_variable() && subterms.len() < MAX_SUBTERMS && position >> 28 == 0 {
                    subterms.push((arg, position << 4 | place));
                }
            }
        }
        false
    }
}

impl Tableau {
    pub(super) fn list_rewrites(&mut self, id: GoalId, allowance: u32) {
        let Some(paramodulation) = &self.paramodulation else {
            return;
        };
        let state = &mut self.state;
        let atom = state.goal(id).atom;
        let terms = &self.derivation.terms;
        paramodulation.find(terms, &mut state.bindings, atom, |_, _, equation, step| {
            if equation.cost <= allowance {
                state.steps.push(step);
            } else {
                self.round.hit_bound = true;
            }
            allowance == 0
        });
    }

    /// Lists a step that makes the goal smaller and binds none of its variables, if there is one.
    pub(super) fn list_simplification(&mut self, id: GoalId) -> bool {
        let Some(paramodulation) = &self.paramodulation else {
            return false;
        };
        let state = &mut self.state;
        let atom = state.goal(id).atom;
        let terms = &self.derivation.terms;
        let found = paramodulation.find(
            terms,
            &mut state.bindings,
            atom,
            |bindings, term, equation, step| {
                if !equation.simplifies {
                    return false;
                }
                bindings.reserve((state.slots + self.clauses[equation.clause].variables) as usize);
                let known = bindings.trail().len();
                let left = Scoped::new(equation.left, state.slots);
                let matches = bindings.unify_new(terms, left, term, &mut 0)
                    && bindings.trail()[known..]
                        .iter()
                        .all(|&slot| slot >= state.slots);
                bindings.undo(known);
                if matches {
                    state.steps.push(step);
                }
                matches
            },
        );
        self.round.was_cut |= found;
        found
    }

    /// The way into the clause that rewrites this goal at this position.
    pub(super) fn rewriting_entry(&mut self, id: GoalId, position: Position, number: u16) -> Entry {
        let goal = *self.state.goal(id);
        let terms = &self.derivation.terms;
        let mut path = Path::new();
        let mut term = goal.atom;
        for level in (0..=position.ilog2() / 4).rev() {
            let place = (position >> (4 * level) & 15) - 1;
            path.push((terms.head(term.term), place as u8));
            let arg = terms.args(term.term)[place as usize];
            term = self.state.bindings.resolve(term.with(arg));
        }
        path.reverse();
        self.state.bindings.work += 4;
        let mut paramodulation = self.paramodulation.take().expect("it listed the step");
        let equation = paramodulation.equations[usize::from(number)];
        let entry = *paramodulation
            .entries
            .entry((goal.key, number, path))
            .or_insert_with_key(|(_, _, path)| {
                self.derive_rewriting(goal.key & 1 == 1, path, equation)
            });
        self.paramodulation = Some(paramodulation);
        // A simplification is the only step of its goal.
        let choice = self.state.choice_of(id);
        let is_free = equation.simplifies && choice.end - choice.first == 1;
        Entry {
            cost: if is_free { 0 } else { entry.cost },
            ..entry
        }
    }

    fn derive_rewriting(&mut self, positive: bool, path: &Path, equation: Equation) -> Entry {
        let derivation = &mut self.derivation;
        let parent = &self.clauses[equation.clause];
        let mut fresh = (parent.variables..).map(Term::variable);
        let mut sides = [equation.left, equation.right];
        for &(head, place) in path {
            let others = derivation.signature[head].args.len() - 1;
            let others: Args = fresh.by_ref().take(others).collect();
            sides = sides.map(|side| {
                let mut args = others.clone();
                args.insert(place.into(), side);
                derivation.terms.apply(head, &args)
            });
        }
        let mut literals = parent.literals.to_vec();
        literals[equation.literal] = Literal::new(sides[1], positive);
        let entered = Literal::new(sides[0], !positive);
        literals.push(entered);
        let step = derivation.infer(
            Inference::Superposition,
            &literals,
            vec![parent.step.into()],
        );
        let clause = derivation.clause(step, false);
        let compiled = compile(&mut derivation.terms, &clause, self.options.order);
        let key = entered.key(&derivation.terms) as u32;
        let mut places = compiled.literals.iter();
        let literal = places.position(|it| it.atom == entered.atom && it.key == key);
        if let Some(grounder) = &mut self.grounder {
            grounder.add_clause(derivation, &clause);
        }
        self.state.bindings.work += 200;
        self.clauses.push(clause);
        self.matrix.clauses.push(compiled);
        Entry {
            atom: entered.atom,
            clause: self.clauses.len() as u32 - 1,
            literal: literal.expect("the clause has it") as u32,
            cost: equation.cost,
        }
    }
}
