//! The first order of the BDD variables.

use crate::temporal::expression::{Expression, Kind, Operator, Variable};
use crate::temporal::model::Vocabulary;
use hashbrown::HashMap;
use std::cmp::Reverse;

/// Variables of this many bits have them interleaved with those of the variables that they meet.
const WIDE: u32 = 4;

/// Bits that stay together when the order changes.
pub type Block = Vec<(Variable, u32)>;

/// The order of declaration, which models are usually written for, with the choice of process first.
pub fn initial(vocabulary: &Vocabulary) -> Vec<Block> {
    let (mut groups, mut blocks) = (groups(vocabulary), Vec::new());
    groups.sort_by_key(|group| (vocabulary[group[0]].name != "_process_selector_", group[group.len() - 1]));
    for group in groups {
        let bits =
            group.iter().flat_map(|&variable| (0..vocabulary[variable].bit_count()).map(move |bit| (variable, bit)));
        let mut bits: Block = bits.collect();
        bits.sort_by_key(|&(variable, bit)| (Reverse(bit), variable));
        blocks.extend(bits.chunk_by(|left, right| group.len() == 1 || left.1 == right.1).map(Block::from));
    }
    blocks
}

/// Comparing, adding or copying two numbers takes exponentially many nodes unless their bits are interleaved.
fn groups(vocabulary: &Vocabulary) -> Vec<Vec<Variable>> {
    let expressions = &vocabulary.expressions;
    let mut groups: Vec<Vec<Variable>> =
        (0..vocabulary.declarations.len() as u32).map(|index| vec![Variable(index)]).collect();
    let mut group_of: Vec<usize> = (0..groups.len()).collect();
    let mut merge = |left: Variable, right: Variable| {
        let mut both = [left, right].map(|variable| group_of[variable.0 as usize]);
        both.sort_by_key(|&group| groups[group].len());
        let moved = std::mem::take(&mut groups[both[0]]);
        moved.iter().for_each(|variable| group_of[variable.0 as usize] = both[1]);
        groups[both[1]].extend(moved);
    };
    // A wide variable whose bits flow into the expression's value.
    let mut sources: HashMap<Expression, Variable> = HashMap::new();
    for expression in expressions.all() {
        let node = &expressions[expression];
        let carried = if matches!(node.operator, Operator::ShiftLeft | Operator::ShiftRight) {
            &node.arguments[..1]
        } else {
            &node.arguments
        };
        let own = expressions.occurrence(expression).map(|(variable, _)| variable);
        let own = own.filter(|&variable| vocabulary[variable].bit_count() >= WIDE);
        let met: Vec<_> = carried.iter().filter_map(|argument| sources.get(argument).copied()).chain(own).collect();
        met.windows(2).filter(|pair| pair[0] != pair[1]).for_each(|pair| merge(pair[0], pair[1]));
        sources.extend(met.first().filter(|_| node.ty.kind != Kind::Boolean).map(|&source| (expression, source)));
    }
    for declaration in &vocabulary.declarations {
        for assigned in declaration.initial.iter().chain(&declaration.next) {
            if let (Some(&target), Some(&source)) = (sources.get(&declaration.current), sources.get(assigned)) {
                merge(target, source);
            }
        }
    }
    groups.retain(|group| !group.is_empty());
    groups.iter_mut().for_each(|group| group.sort());
    groups
}
