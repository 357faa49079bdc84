//! What keeps the definitions from rewriting a branch any further, as in Zeno (Sonnex, Drossopoulou and Eisenbach, 2012).

use crate::induction::program::tested;
use crate::induction::rewriting::{Kind, Rewriter, matched};
use hashbrown::HashSet;
use indexmap::IndexMap;
use mep_kernel::logic::{Operator, Term, Terms};

/// What a call adds to a term's urgency, if it has met a constructor in another place already.
pub const HALF_MATCHED: u32 = 1 << 8;
/// Likewise a selector.
pub const SELECTED: u32 = 1 << 16;
/// A condition may be stuck on calls that have conditions in turn.
const MAX_DEPTH: u32 = 6;

#[derive(Default)]
pub struct Obstacles {
    /// The conditions whose truth is wanted, the innermost first.
    pub conditions: Vec<(Term, Kind)>,
    /// The terms whose constructor is wanted, each with its urgency.
    pub subjects: IndexMap<Term, u32>,
    visited: HashSet<Term>,
}

/// Notes where the pattern wants a constructor and the term has none. None if they clash, and else how many constructors agree.
fn compare(
    rewriter: &Rewriter,
    terms: &Terms,
    [pattern, term]: [Term; 2],
    wanted: &mut Vec<Term>,
) -> Option<u32> {
    if pattern.is_variable() {
        return Some(0);
    } else if terms.head(pattern) == terms.head(term) {
        let pairs = terms.args(pattern).iter().zip(terms.args(term));
        let agreeing: Option<u32> = pairs
            .map(|(&part, &own)| compare(rewriter, terms, [part, own], wanted))
            .sum();
        return Some(1 + agreeing?);
    } else if rewriter.workspace.is_constructed(term)
        || terms.head(term).is_numeral()
        || !rewriter.workspace.is_constructed(pattern) && !terms.head(pattern).is_numeral()
    {
        return None;
    }
    wanted.push(if terms.head(pattern).is_numeral() {
        Term::NONE
    } else {
        term
    });
    Some(0)
}

impl Obstacles {
    pub fn of(rewriter: &mut Rewriter) -> Self {
        let mut obstacles = Self::default();
        for place in 0..rewriter.facts.len() {
            obstacles.search(rewriter, rewriter.facts[place].literal.atom, 0);
        }
        obstacles
    }

    fn search(&mut self, rewriter: &mut Rewriter, term: Term, depth: u32) {
        if depth > MAX_DEPTH || !self.visited.insert(term) {
            return;
        }
        for part in rewriter.workspace.terms().copy_args(term) {
            self.search(rewriter, part, depth);
        }
        let workspace = &*rewriter.workspace;
        let terms = workspace.terms();
        if let Some(Operator::Selector { .. }) =
            workspace.derivation.signature.operator_of(terms.head(term))
        {
            self.want(rewriter, terms.args(term)[0], SELECTED);
        } else if let Some([left, right]) = terms.sides(term) {
            for [subject, other] in [[left, right], [right, left]] {
                if workspace.is_constructed(other) {
                    self.want(rewriter, subject, 1);
                }
            }
        } else {
            self.search_call(rewriter, term, depth);
        }
    }

    fn want(&mut self, rewriter: &Rewriter, subject: Term, urgency: u32) {
        if subject != Term::NONE && !rewriter.workspace.is_constructed(subject) {
            *self.subjects.entry(subject).or_default() += urgency;
        }
    }

    fn search_call(&mut self, rewriter: &mut Rewriter, call: Term, depth: u32) {
        let mut wanted_by_all: IndexMap<Term, u32> = IndexMap::new();
        let rules = rewriter
            .rules
            .of(rewriter.workspace.terms().head(call))
            .iter();
        for rule in rules.take_while(|rule| matches!(rule.kind, Kind::Definition | Kind::Unbounded))
        {
            rewriter.workspace.work += 5;
            let terms = rewriter.workspace.terms();
            let mut wanted = Vec::new();
            let Some(agreeing) = compare(rewriter, terms, [rule.left, call], &mut wanted) else {
                continue;
            };
            for (place, &subject) in wanted.iter().enumerate() {
                let urgency =
                    if place == 0 { 3 } else { 1 } + HALF_MATCHED * u32::from(agreeing > 1);
                let known = wanted_by_all.entry(subject).or_default();
                *known = urgency.max(*known);
            }
            let open = match matched(terms, rule.left, call, rule.variables) {
                Some(values) => rewriter.show_all(&rule.conditions, &values).err(),
                None if wanted.iter().all(|&it| it == Term::NONE) => {
                    first_difference(rewriter, rule.left, call)
                }
                None => None,
            };
            if let Some(atom) =
                open.filter(|&atom| !rewriter.workspace.terms().head(atom).is_connective())
            {
                self.search(rewriter, atom, depth + 1);
                let derivation = &rewriter.workspace.derivation;
                if tested(&derivation.signature, &derivation.terms, atom).is_none() {
                    self.conditions.push((atom, rule.kind));
                }
            }
        }
        for (subject, urgency) in wanted_by_all {
            self.want(rewriter, subject, urgency);
        }
    }
}

/// An equation that a pattern with a numeral or a repeated variable needs, in normal form.
fn first_difference(rewriter: &mut Rewriter, pattern: Term, call: Term) -> Option<Term> {
    let terms = rewriter.workspace.terms();
    let mut values = IndexMap::new();
    let mut pending = vec![(pattern, call)];
    let sides = loop {
        let (pattern, term) = pending.pop()?;
        let wanted = if pattern.is_variable() {
            *values.entry(pattern).or_insert(term)
        } else {
            pattern
        };
        if !pattern.is_variable() && terms.head(pattern) == terms.head(term) {
            pending.extend(
                terms
                    .args(pattern)
                    .iter()
                    .copied()
                    .zip(terms.copy_args(term)),
            );
        } else if wanted != term {
            break [term, wanted];
        }
    };
    let equation = rewriter
        .workspace
        .equation(rewriter.workspace.sort(sides[0]), sides);
    Some(rewriter.normalize(equation).0)
}
