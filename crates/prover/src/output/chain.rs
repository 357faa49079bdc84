//! A step that only rewrites, as a chain of equal terms or of equivalent literals.

use super::congruence::{Classes, Graph, Links, Node};
use mep_base::deep;
use mep_kernel::logic::{Literal, Term, Terms};

/// Of all the literals of a step together. The closure is quadratic.
pub(super) const MAX_SIZE: u64 = 10_000;

pub(super) struct Chain {
    pub start: Term,
    /// The labels are places among the premises.
    pub links: Links,
    /// The premises that its ends come from or contradict.
    pub ends: Vec<usize>,
}

/// A premise, or else the opposite of one of the conclusion's literals.
#[derive(Clone, Copy)]
struct Fact {
    literal: Literal,
    node: Node,
    premise: Option<usize>,
}

pub(super) fn size<'a>(terms: &Terms, literals: impl IntoIterator<Item = &'a Literal>) -> u64 {
    literals
        .into_iter()
        .map(|literal| u64::from(terms.size(literal.atom)))
        .sum()
}

pub(super) fn oriented(terms: &mut Terms, literal: Literal) -> Literal {
    Literal::new(terms.oriented(literal.atom), literal.positive)
}

/// There is one only if each premise has just one literal that the conclusion lacks. Its equations hold outright.
pub(super) fn find(
    terms: &mut Terms,
    conclusion: &[Literal],
    premises: &[Vec<Literal>],
) -> Option<Chain> {
    if size(terms, premises.iter().flatten().chain(conclusion)) > MAX_SIZE {
        return None;
    }
    let units = units(terms, conclusion, premises)?;
    let equations = units
        .iter()
        .enumerate()
        .filter(|&(place, unit)| unit.positive && premises[place].len() == 1);
    let equations = Vec::from_iter(
        equations.filter_map(|(place, unit)| Some((terms.sides(unit.atom)?, place))),
    );
    if equations.is_empty() {
        return None;
    }
    let mut graph = Graph::default();
    let mut facts = Vec::new();
    let denials = conclusion.iter().map(|literal| literal.negated());
    for (place, literal) in units.into_iter().chain(denials).enumerate() {
        let node = graph.add(terms, literal.atom);
        let premise = (place < premises.len()).then_some(place);
        facts.push(Fact {
            literal,
            node,
            premise,
        });
    }
    let mut classes = Classes::new(&graph);
    for &(_, place) in &equations {
        classes.merge(graph.sides(facts[place].node)?, place);
    }
    let mut chain =
        of_terms(terms, &classes, &facts).or_else(|| of_literals(terms, &classes, &facts))?;
    chain.take_shortcuts(terms, &equations);
    Some(chain)
}

fn units(
    terms: &mut Terms,
    conclusion: &[Literal],
    premises: &[Vec<Literal>],
) -> Option<Vec<Literal>> {
    let shared = Vec::from_iter(conclusion.iter().map(|&literal| oriented(terms, literal)));
    let mut units = Vec::new();
    for premise in premises {
        let mut own = premise
            .iter()
            .filter(|&&literal| !shared.contains(&oriented(terms, literal)));
        let unit = *own.next()?;
        if own.any(|&other| other != unit) {
            return None;
        }
        units.push(unit);
    }
    Some(units)
}

fn of_terms(terms: &mut Terms, classes: &Classes, facts: &[Fact]) -> Option<Chain> {
    let (fact, sides) = facts
        .iter()
        .filter(|fact| !fact.literal.positive)
        .find_map(|fact| {
            let sides = classes.graph.sides(fact.node)?;
            classes.are_equal(sides).then_some((fact, sides))
        })?;
    let mut links = Links::new();
    classes.rewrite(terms, sides, &mut links)?;
    Some(Chain {
        start: terms.args(fact.literal.atom)[0],
        links,
        ends: Vec::from_iter(fact.premise),
    })
}

fn of_literals(terms: &mut Terms, classes: &Classes, facts: &[Fact]) -> Option<Chain> {
    let mut pairs =
        (0..facts.len()).flat_map(|first| facts[first..].iter().map(move |&to| [facts[first], to]));
    let [from, to] = pairs.find(|[from, to]| {
        from.literal.positive != to.literal.positive
            && classes.equal_arguments([from.node, to.node]).is_some()
    })?;
    // Between two premises, it reads best from the one that asserts.
    let [from, to] = if to.premise.is_some() && to.literal.positive {
        [to, from]
    } else {
        [from, to]
    };
    let mut links = Links::new();
    classes.rewrite_arguments(terms, [from.node, to.node], &mut links)?;
    for (atom, _) in &mut links {
        *atom = terms.literal_formula(Literal::new(*atom, from.literal.positive));
    }
    Some(Chain {
        start: terms.literal_formula(from.literal),
        links,
        ends: from.premise.into_iter().chain(to.premise).collect(),
    })
}

impl Chain {
    /// Goes from each term to the last that one equation reaches, at any number of places.
    fn take_shortcuts(&mut self, terms: &Terms, equations: &[([Term; 2], usize)]) {
        let long = std::mem::take(&mut self.links);
        let mut rest = &long[..];
        let mut current = self.start;
        while !rest.is_empty() {
            let reaches = |(place, &(term, _)): (usize, &(Term, usize))| {
                let fits =
                    |(sides, _): &&([Term; 2], usize)| differ_by(terms, [current, term], *sides);
                Some((place, term, equations.iter().find(fits)?.1))
            };
            let (place, term, label) = rest
                .iter()
                .enumerate()
                .rev()
                .find_map(reaches)
                .expect("one reaches the next");
            if term != current {
                self.links.push((term, label));
            }
            current = term;
            rest = &rest[place + 1..];
        }
    }

    /// The premises that it needs.
    pub fn premises(&self) -> Vec<usize> {
        let mut premises = self.ends.clone();
        premises.extend(self.links.iter().map(|&(_, premise)| premise));
        premises.sort_unstable();
        premises.dedup();
        premises
    }
}

fn differ_by(terms: &Terms, [one, other]: [Term; 2], sides: [Term; 2]) -> bool {
    if one == other || [one, other] == sides || [other, one] == sides {
        return true;
    }
    if one.is_variable() || other.is_variable() || terms.head(one) != terms.head(other) {
        return false;
    }
    let mut pairs = std::iter::zip(terms.args(one), terms.args(other));
    deep(|| pairs.all(|(&one, &other)| differ_by(terms, [one, other], sides)))
}
