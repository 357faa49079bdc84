//! Checking a refutation by unit propagation along its hints.

use super::formula::Formula;
use hashbrown::HashMap;
use mep_base::sat::{Hint, Lemma, Lit};

/// Whether each lemma follows from the formula and the earlier lemmas, and the last is the empty clause.
pub(super) fn refutes(formula: &Formula, lemmas: &[Lemma]) -> bool {
    let mut proved: HashMap<Hint, &[Lit]> = HashMap::new();
    // By literal: the last lemma, from 1, whose denial made it false.
    let mut false_in = vec![0; 2 * formula.definitions.len()];
    for (number, lemma) in (1..).zip(lemmas) {
        let premises = lemma.hints.iter().map_while(|hint| match *hint {
            Hint::Tagged(tag) if (tag as usize) < formula.len() => {
                Some(formula.clause(tag as usize))
            }
            _ => proved.get(hint).copied(),
        });
        if !follows(&lemma.literals, premises, &mut false_in, number) {
            return false;
        }
        proved.insert(lemma.name, &lemma.literals);
    }
    lemmas.last().is_some_and(|lemma| lemma.literals.is_empty())
}

/// With `clause` denied, each premise must force a literal, until one is false.
fn follows<'a>(
    clause: &[Lit],
    premises: impl Iterator<Item = &'a [Lit]>,
    false_in: &mut [usize],
    number: usize,
) -> bool {
    for literal in clause {
        let Some(entry) = false_in.get_mut(literal.index()) else {
            return false;
        };
        *entry = number;
    }
    for premise in premises {
        let mut open = premise.iter().filter(|l| false_in[l.index()] != number);
        let Some(&forced) = open.next() else {
            return true;
        };
        if open.any(|&other| other != forced) {
            return false;
        }
        false_in[(!forced).index()] = number;
    }
    false
}
