//! From a formula to automata over a small alphabet. A true verdict on a formula rests on this.

mod classes;
mod compile;
pub mod concrete;
mod encoding;
mod names;
mod normal;
mod safety;
mod symbolic;
mod tableau;

use crate::IndexSet;
use crate::automaton::{Automaton, Letter, Nfa};
use crate::logic::Specification;
use crate::logic::formula::{Array, Formula, Formulas, Mode, Node};
use crate::loops::{BuchiSystem, Marks};
use crate::meter::{Halt, Meter};
use crate::system::TransitionSystem;
use classes::{Classifier, MAX_EDGES, TOO_MANY_EDGES, Table};
use compile::Compiler;
use encoding::{Bdd, Encoding};
use mep_base::diagnostics::SpannedError;
use oxidd::BooleanFunction;
use safety::SafetyPart;
use symbolic::Dfa;
use tableau::Tableau;

/// The two readings of a formula, before any automaton is built.
pub struct Translator {
    formulas: Formulas,
    root: Formula,
    memory: u64,
}

/// What ties a system over classes of letters to the arrays.
#[derive(Clone)]
pub struct Translation {
    encoding: Encoding,
    /// The arrays from this index on are the tableau's.
    own_arrays: usize,
    initial: Dfa,
    step: Dfa,
    classes: Vec<Bdd>,
}

/// The whole formula, as a Büchi normal form with a mark for each fairness condition.
pub struct BuchiForm {
    formulas: Formulas,
    own_arrays: usize,
    tableau: Tableau,
    memory: u64,
}

/// What a Büchi system is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It has few letters, and loops start only after all that must happen once.
    Verdict,
    /// It has each lasso of the formula, at the same length.
    ShortestLasso,
}

impl Translator {
    /// The BDDs may take about this many bytes.
    pub fn new(specification: &Specification, memory: u64) -> Self {
        let mut formulas = specification.formulas.clone();
        let normal = normal::normal_form(&mut formulas, specification.root);
        // No model is empty.
        let first = formulas.new_variable(false);
        let is_first = formulas.add(Node::At(first, 0));
        let has_position = formulas.exists(first, is_first);
        let root = formulas.and(has_position, normal);
        Self {
            formulas,
            root,
            memory,
        }
    }

    /// A system in which each model of the formula reaches a bad word.
    pub fn safety_part(&self, meter: &Meter) -> Result<(TransitionSystem, Translation), Halt> {
        let mut formulas = self.formulas.clone();
        let part = SafetyPart::new(&mut formulas, self.root);
        let encoding = Encoding::new(&formulas, 0, self.memory)?;
        let mut compiler = Compiler::new(&formulas, &encoding, meter);
        let initial = compiler.compile(part.initial)?.trimmed(meter)?;
        let step = compiler.compile(part.step)?.trimmed(meter)?;
        let bad = compiler.compile(part.bad)?.trimmed(meter)?;
        let mut translation = Translation {
            encoding,
            own_arrays: formulas.arrays.len(),
            initial,
            step,
            classes: Vec::new(),
        };
        let table = translation.classify(&guards(&bad), Purpose::Verdict, meter)?;
        let step = explicit(&translation.step, &table)?;
        let system = TransitionSystem {
            letters: translation.names(meter)?,
            width: 1,
            initial: translation.explicit_set(&translation.initial, &table, meter)?,
            step: (step.relabelled(|&(read, written, _)| [(read, written)])).trimmed(meter)?,
            bad: translation.explicit_set(&bad, &table, meter)?,
        };
        Ok((system, translation))
    }

    pub fn buchi_form(&self) -> Result<BuchiForm, SpannedError> {
        let mut formulas = self.formulas.clone();
        let mut tableau = Tableau::new(&mut formulas, self.root)?;
        // The first condition gets the lowest bit of the marks, which is the last array.
        for fairness in tableau.fairness.iter().rev() {
            let mark = formulas.flag(formulas.arrays.len(), fairness.position, false);
            formulas.arrays.push(Array {
                name: "@mark".into(),
                values: None,
            });
            let is_marked = formulas.add(Node::Iff(mark, fairness.condition));
            let all_marked = formulas.for_all(fairness.position, is_marked);
            tableau.steps.push(all_marked);
        }
        Ok(BuchiForm {
            formulas,
            own_arrays: self.formulas.arrays.len(),
            tableau,
            memory: self.memory,
        })
    }
}

impl BuchiForm {
    /// A system that has a fair run of a size if and only if the formula has a model of that size.
    /// The translation is that of [`compile`](Self::compile), and gets new classes.
    pub fn system(
        &self,
        mut translation: Translation,
        purpose: Purpose,
        meter: &Meter,
    ) -> Result<(BuchiSystem, Translation), Halt> {
        let encoding = &translation.encoding;
        let mut marks = 0;
        let mut may_recur = encoding.everything.clone();
        for (bit, fairness) in self.tableau.fairness.iter().enumerate() {
            match fairness.promise {
                Some(array) if purpose == Purpose::Verdict => {
                    may_recur = may_recur.and(encoding.value(array, false, 0))?;
                }
                _ => marks |= 1 << bit,
            }
        }
        let table = translation.classify(std::slice::from_ref(&may_recur), purpose, meter)?;
        let meets = |class: &Bdd| Ok(class.and(&may_recur)?.satisfiable());
        let system = BuchiSystem {
            letters: translation.names(meter)?,
            initial: translation.explicit_set(&translation.initial, &table, meter)?,
            step: explicit(&translation.step, &table)?.trimmed(meter)?,
            marks,
            may_recur: (translation.classes.iter().map(meets)).collect::<Result<_, Halt>>()?,
        };
        Ok((system, translation))
    }

    /// The result has no classes yet.
    pub fn compile(&self, meter: &Meter) -> Result<Translation, Halt> {
        let mut formulas = self.formulas.clone();
        let initial = formulas.join_all(Mode::All, &self.tableau.initial);
        // One by one, since the model's own steps come early and keep the products small.
        let mut step = formulas.add(Node::Constant(true));
        for &part in &self.tableau.steps {
            step = formulas.and(step, part);
        }
        let encoding = Encoding::new(&formulas, self.tableau.fairness.len(), self.memory)?;
        let mut compiler = Compiler::new(&formulas, &encoding, meter);
        Ok(Translation {
            initial: compiler.compile(initial)?.trimmed(meter)?,
            step: compiler.compile(step)?.trimmed(meter)?,
            encoding,
            own_arrays: self.own_arrays,
            classes: Vec::new(),
        })
    }
}

impl Translation {
    /// Finds classes that the tests respect, and gives the table of the tests and of all guards.
    fn classify(&mut self, tests: &[Bdd], purpose: Purpose, meter: &Meter) -> Result<Table, Halt> {
        let classifier = Classifier {
            encoding: &self.encoding,
            meter,
        };
        let initial = guards(&self.initial);
        let steps = guards(&self.step);
        let letters = classifier.live_letters(&initial, &steps)?;
        let mut all = IndexSet::from_iter(steps);
        for test in tests {
            all.insert(self.encoding.copying(test)?);
        }
        self.classes = match purpose {
            Purpose::Verdict => classifier.bisimilar(&letters, all.clone())?,
            Purpose::ShortestLasso => classifier.singletons(&letters)?,
        };
        for guard in &initial {
            all.insert(self.encoding.copying(guard)?);
        }
        classifier.table(&all, &self.classes)
    }

    fn explicit_set(&self, set: &Dfa, table: &Table, meter: &Meter) -> Result<Nfa, Halt> {
        let mut copying = set.clone();
        for (guard, _) in copying.edges.iter_mut().flatten() {
            *guard = self.encoding.copying(guard)?;
        }
        let classes = explicit(&copying, table)?;
        classes.relabelled(|&(read, ..)| [read]).trimmed(meter)
    }

    fn names(&self, meter: &Meter) -> Result<Vec<String>, Halt> {
        let values = self.encoding.arrays.iter().map(Array::size).sum::<u32>();
        let name = |class| {
            meter.spend(encoding::OPERATION * values as usize)?;
            names::name(&self.encoding, class)
        };
        self.classes.iter().map(name).collect()
    }
}

fn guards(automaton: &Dfa) -> Vec<Bdd> {
    let all = automaton.all_edges().map(|(_, guard, _)| guard.clone());
    IndexSet::from_iter(all).into_iter().collect()
}

fn explicit(automaton: &Dfa, table: &Table) -> Result<Automaton<(Letter, Letter, Marks)>, Halt> {
    let counts = automaton
        .all_edges()
        .map(|(_, guard, _)| table[guard].len());
    if counts.sum::<usize>() > MAX_EDGES {
        return Err(TOO_MANY_EDGES);
    }
    Ok(automaton.relabelled(|guard| table[guard].iter().copied()))
}
