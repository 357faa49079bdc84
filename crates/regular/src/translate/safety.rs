//! The safety part of a formula: `Initial & alw Step & ev Bad`, with no other temporal operator.
//! The formula implies it. So the formula has no model if no bad configuration can be reached.

use super::Normalised;
use super::compile::Compiler;
use super::encoding::Encoding;
use super::explicit::{Grouping, SymbolicSystem, Translation, guards};
use super::symbolic::Dfa;
use crate::IndexSet;
use crate::logic::formula::{Formula, Formulas, Mode, Node};
use crate::meter::{Halt, Meter};
use crate::system::TransitionSystem;
use hashbrown::HashMap;

pub struct SafetyAutomata {
    system: SymbolicSystem,
    bad: Dfa,
}

impl SafetyAutomata {
    pub fn new(source: &Normalised, meter: &Meter) -> Result<Self, Halt> {
        let mut formulas = source.formulas.clone();
        let part = SafetyPart::new(&mut formulas, source.root);
        let encoding = Encoding::new(&formulas, 0, source.memory)?;
        let mut compiler = Compiler::new(&formulas, &encoding, meter);
        let initial = compiler.compile(part.initial)?.trimmed(meter)?;
        let step = compiler.compile(part.step)?.trimmed(meter)?;
        let bad = compiler.compile(part.bad)?.trimmed(meter)?;
        let system = SymbolicSystem {
            encoding,
            own_arrays: formulas.arrays.len(),
            initial,
            step,
        };
        Ok(Self { system, bad })
    }

    /// Each model of the formula reaches a bad word in it.
    pub fn system(
        &self,
        grouping: Grouping,
        meter: &Meter,
    ) -> Result<(TransitionSystem, Translation<'_>), Halt> {
        let translation = Translation::new(&self.system, &guards(&self.bad), grouping, meter)?;
        let step = translation.relation(&self.system.step, meter)?;
        let system = TransitionSystem {
            letters: translation.names(meter)?,
            width: 1,
            initial: translation.set(&self.system.initial, meter)?,
            step: step.relabelled(|&(read, written, _)| [(read, written)]),
            bad: translation.set(&self.bad, meter)?,
        };
        Ok((system, translation))
    }
}

struct SafetyPart {
    initial: Formula,
    step: Formula,
    bad: Formula,
}

impl SafetyPart {
    fn new(formulas: &mut Formulas, formula: Formula) -> Self {
        let mut weakened = HashMap::new();
        let mut initial = Vec::new();
        let mut steps = Vec::new();
        let mut goals = Vec::new();
        for conjunct in conjuncts(formulas, formula) {
            let (parts, body) = match formulas[conjunct] {
                Node::Temporal(Mode::All, body, _) => (&mut steps, body),
                Node::Temporal(Mode::Some, body, _) => (&mut goals, body),
                _ => (&mut initial, conjunct),
            };
            parts.push(weaken(formulas, body, &mut weakened));
        }
        // The goals may be met at different times. A file states its property last.
        let goal = &goals[goals.len().saturating_sub(1)..];
        let step = formulas.join_all(Mode::All, &steps);
        let [initial, bad] = [&initial[..], goal].map(|parts| {
            let all = formulas.join_all(Mode::All, parts);
            if !formulas.reads_next(all) {
                return all;
            }
            let with_step = formulas.and(all, step);
            formulas.add(Node::Guard(with_step))
        });
        Self { initial, step, bad }
    }
}

/// From left to right, with no `&` between temporal formulas left.
pub fn conjuncts(formulas: &Formulas, formula: Formula) -> Vec<Formula> {
    let mut seen = IndexSet::default();
    let mut conjuncts = Vec::new();
    let mut pending = vec![formula];
    while let Some(part) = pending.pop() {
        match formulas[part] {
            _ if !seen.insert(part) => (),
            Node::Junction(Mode::All, left, right) if formulas.is_temporal(part) => {
                pending.extend([right, left]);
            }
            _ => conjuncts.push(part),
        }
    }
    conjuncts
}

/// What the formula says of the current step.
fn weaken(
    formulas: &mut Formulas,
    formula: Formula,
    known: &mut HashMap<Formula, Formula>,
) -> Formula {
    if !formulas.is_temporal(formula) {
        return formula;
    }
    if let Some(&result) = known.get(&formula) {
        return result;
    }
    let node = formulas[formula];
    let mut part = |part| mep_base::deep(|| weaken(formulas, part, known));
    let node = match node {
        Node::Temporal(Mode::All, body, _) => {
            let body = part(body);
            formulas[body]
        }
        Node::Junction(mode, left, right) => Node::Junction(mode, part(left), part(right)),
        Node::Quantified(mode, variable, body) => Node::Quantified(mode, variable, part(body)),
        _ => Node::Constant(true),
    };
    let result = formulas.add(node);
    known.insert(formula, result);
    result
}
