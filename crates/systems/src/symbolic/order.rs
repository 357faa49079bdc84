//! The first order of the BDD variables.

use super::actions::actions;
use super::leaders;
use crate::expression::{Expression, Kind, Operator, Variable};
use crate::model::{Machine, SELECTOR, Vocabulary};
use hashbrown::{HashMap, HashSet};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Variables of this many bits have them interleaved with those of the variables that they meet.
const WIDE: u32 = 4;

/// Bits that stay together when the order changes.
pub type Block = Vec<(Variable, u32)>;

/// Starts from the order of declaration, and brings together what the steps relate. The choice of process is first,
/// and then what steers the rest.
pub fn initial<'a>(
    vocabulary: &Vocabulary,
    machines: impl IntoIterator<Item = &'a Machine>,
) -> Vec<Block> {
    let mut groups = groups(vocabulary);
    let mut blocks = Vec::new();
    let expressions = &vocabulary.expressions;
    groups.sort_by_key(|group| group[group.len() - 1]);
    let group_of: HashMap<Variable, usize> = (0..)
        .zip(&groups)
        .flat_map(|(index, group)| group.iter().map(move |&variable| (variable, index)))
        .collect();
    let is_selector = |variable: Variable| vocabulary[variable].name == SELECTOR;
    let constraints = machines
        .into_iter()
        .flat_map(|machine| &machine.steps)
        .flat_map(|&step| expressions.operands(step, Operator::And));
    let assignments = vocabulary
        .declarations
        .iter()
        .filter_map(|declaration| Some(vec![declaration.current, declaration.next?]));
    let related = |constraint| match actions(expressions, constraint) {
        actions if actions.len() > 1 => actions
            .into_keys()
            .map(|changed| {
                changed
                    .into_iter()
                    .map(|variable| vocabulary[variable].current)
                    .collect()
            })
            .collect(),
        _ => vec![vec![constraint]],
    };
    let edges = assignments
        .chain(
            BTreeSet::from_iter(constraints)
                .into_iter()
                .flat_map(related),
        )
        .map(|parts| {
            let variables = parts
                .into_iter()
                .flat_map(|part| expressions.occurrences(part))
                .map(|(variable, _)| variable);
            variables
                .filter(|&variable| !is_selector(variable))
                .map(|variable| group_of[&variable])
                .collect::<BTreeSet<_>>()
        });
    let mut edges: Vec<_> = edges.collect();
    let leaders = leaders::find(vocabulary);
    let leaders: HashSet<usize> = leaders.iter().map(|variable| group_of[variable]).collect();
    for edge in &mut edges {
        edge.retain(|group| !leaders.contains(group));
    }
    let edges = edges
        .into_iter()
        .filter(|edge| edge.len() > 1)
        .map(Vec::from_iter);
    let places = force(groups.len(), &Vec::from_iter(edges));
    groups.sort_by_key(|group| {
        let own = group_of[&group[0]];
        (!is_selector(group[0]), !leaders.contains(&own), places[own])
    });
    for group in groups {
        let bits = group.iter().flat_map(|&variable| {
            (0..vocabulary[variable].bit_count()).map(move |bit| (variable, bit))
        });
        let mut bits: Block = bits.collect();
        bits.sort_by_key(|&(variable, bit)| (Reverse(bit), variable));
        blocks.extend(
            bits.chunk_by(|left, right| group.len() == 1 || left.1 == right.1)
                .map(Block::from),
        );
    }
    blocks
}

/// Comparing, adding or copying two numbers takes exponentially many nodes unless their bits are interleaved.
fn groups(vocabulary: &Vocabulary) -> Vec<Vec<Variable>> {
    let expressions = &vocabulary.expressions;
    let mut groups: Vec<Vec<Variable>> = (0..vocabulary.declarations.len() as u32)
        .map(|index| vec![Variable(index)])
        .collect();
    let mut group_of: Vec<usize> = (0..groups.len()).collect();
    let mut merge = |left: Variable, right: Variable| {
        let mut both = [left, right].map(|variable| group_of[variable.0 as usize]);
        both.sort_by_key(|&group| groups[group].len());
        let moved = std::mem::take(&mut groups[both[0]]);
        moved
            .iter()
            .for_each(|variable| group_of[variable.0 as usize] = both[1]);
        groups[both[1]].extend(moved);
    };
    // A wide variable whose bits flow into the expression's value.
    let mut sources: HashMap<Expression, Variable> = HashMap::new();
    for expression in expressions.all_from(0) {
        let node = &expressions[expression];
        let carried = if matches!(node.operator, Operator::ShiftLeft | Operator::ShiftRight) {
            &node.arguments[..1]
        } else {
            &node.arguments
        };
        let own = expressions
            .occurrence(expression)
            .map(|(variable, _)| variable);
        let own = own.filter(|&variable| vocabulary[variable].bit_count() >= WIDE);
        let met: Vec<_> = carried
            .iter()
            .filter_map(|argument| sources.get(argument).copied())
            .chain(own)
            .collect();
        met.windows(2)
            .filter(|pair| pair[0] != pair[1])
            .for_each(|pair| merge(pair[0], pair[1]));
        sources.extend(
            met.first()
                .filter(|_| node.ty.kind != Kind::Boolean)
                .map(|&source| (expression, source)),
        );
    }
    for declaration in &vocabulary.declarations {
        for assigned in declaration.initial.iter().chain(&declaration.next) {
            if let (Some(&target), Some(&source)) =
                (sources.get(&declaration.current), sources.get(assigned))
            {
                merge(target, source);
            }
        }
    }
    groups.retain(|group| !group.is_empty());
    groups.iter_mut().for_each(|group| group.sort());
    groups
}

/// FORCE (Aloul, Markov and Sakallah, 2003): each vertex moves to the centre of its edges, again and again.
/// The result is the place of each in the round whose edges were shortest.
fn force(vertices: usize, edges: &[Vec<usize>]) -> Vec<usize> {
    const ROUNDS: usize = 30;
    /// Keeps a vertex with no edge where it is.
    const INERTIA: f64 = 1e-3;
    let round = |places: &Vec<usize>| {
        let mut pulls: Vec<(f64, f64)> = places
            .iter()
            .map(|&place| (place as f64 * INERTIA, INERTIA))
            .collect();
        for edge in edges {
            let weight = 1.0 / edge.len() as f64;
            let centre = edge.iter().map(|&vertex| places[vertex]).sum::<usize>() as f64 * weight;
            edge.iter().for_each(|&vertex| {
                pulls[vertex] = (pulls[vertex].0 + centre * weight, pulls[vertex].1 + weight)
            });
        }
        let mut order = Vec::from_iter(0..vertices);
        let mut moved = places.clone();
        order.sort_by(|&left, &right| {
            (pulls[left].0 / pulls[left].1).total_cmp(&(pulls[right].0 / pulls[right].1))
        });
        order
            .into_iter()
            .enumerate()
            .for_each(|(place, vertex)| moved[vertex] = place);
        Some(moved)
    };
    let length = |places: &Vec<usize>| -> usize {
        let ends = |edge: &Vec<usize>| {
            edge.iter().fold((vertices, 0), |(low, high), &vertex| {
                (low.min(places[vertex]), high.max(places[vertex]))
            })
        };
        edges.iter().map(ends).map(|(low, high)| high - low).sum()
    };
    std::iter::successors(Some(Vec::from_iter(0..vertices)), round)
        .take(ROUNDS)
        .min_by_key(length)
        .unwrap_or_default()
}
