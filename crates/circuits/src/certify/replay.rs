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

#[cfg(test)]
mod tests {
    use super::super::refute::{Outcome, Refuter};
    use super::*;
    use crate::{Graph, Signal};

    /// It says that the parity of four inputs depends on their order, or with `flip` that it does not.
    fn parities_differ(flip: bool) -> Formula {
        let mut graph = Graph::default();
        let inputs = [0, 1, 2, 3].map(|number| graph.input(number));
        let forward = inputs
            .iter()
            .fold(Signal::FALSE, |sum, &x| graph.xor(sum, x));
        let backward = inputs
            .iter()
            .rfold(Signal::FALSE, |sum, &x| graph.xor(sum, x));
        Formula::new(
            &graph,
            &[],
            vec![vec![forward, backward.negate_if(!flip)]],
            "",
        )
    }

    fn refutation() -> Vec<Lemma> {
        match Refuter::new(parities_differ(false)).run(u64::MAX) {
            Outcome::Refuted(lemmas) => lemmas,
            _ => panic!("xor is associative"),
        }
    }

    #[test]
    fn a_refutation_fits_only_its_own_formula() {
        assert!(refutes(&parities_differ(false), &refutation()));
        assert!(!refutes(&parities_differ(true), &refutation()));
    }

    #[test]
    fn a_refutation_needs_each_of_its_lemmas_and_their_conflicts() {
        let formula = parities_differ(false);
        let corruptions: [fn(&mut Vec<Lemma>, usize); 4] = [
            |lemmas, place| _ = lemmas.remove(place),
            |lemmas, place| _ = lemmas[place].hints.pop(),
            |lemmas, place| lemmas[place].hints = vec![lemmas[place].name],
            |lemmas, place| lemmas[place].literals.push(Lit::new(1_000, true)),
        ];
        for place in 0..refutation().len() {
            for corrupt in corruptions {
                let mut lemmas = refutation();
                corrupt(&mut lemmas, place);
                assert!(!refutes(&formula, &lemmas), "{place}");
            }
        }
    }
}
