//! The whole formula as a Büchi transducer, whose edges carry a mark for each fairness condition that holds of their position.

use super::Normalised;
use super::classes::Classifier;
use super::compile::Compiler;
use super::encoding::Encoding;
use super::explicit::{Grouping, SymbolicSystem, Translation, guards};
use super::tableau::Tableau;
use crate::logic::formula::{Array, Formula, Formulas, Mode, Node};
use crate::loops::BuchiSystem;
use crate::meter::{Halt, Meter};
use mep_base::diagnostics::SpannedError;
use oxidd::BooleanFunction;

pub struct BuchiForm<'a> {
    source: &'a Normalised,
    formulas: Formulas,
    initial: Formula,
    unmarked_step: Formula,
    step: Formula,
    /// For each mark, the [promise](super::tableau::Fairness::promise) of its condition.
    promises: Vec<Option<usize>>,
}

pub struct BuchiAutomata {
    system: SymbolicSystem,
    promises: Vec<Option<usize>>,
}

impl<'a> BuchiForm<'a> {
    pub fn new(source: &'a Normalised) -> Result<Self, SpannedError> {
        let mut formulas = source.formulas.clone();
        let tableau = Tableau::new(&mut formulas, source.root)?;
        // One by one, since the model's own steps come early and keep the products small.
        let mut unmarked_step = formulas.add(Node::Constant(true));
        for &part in &tableau.steps {
            unmarked_step = formulas.and(unmarked_step, part);
        }
        let mut step = unmarked_step;
        // The first condition gets the lowest bit of the marks, which is the last array.
        for fairness in tableau.fairness.iter().rev() {
            let mark = formulas.flag(formulas.arrays.len(), fairness.position, false);
            formulas.arrays.push(Array {
                name: "@mark".into(),
                values: None,
            });
            let is_marked = formulas.add(Node::Iff(mark, fairness.condition));
            let all_marked = formulas.for_all(fairness.position, is_marked);
            step = formulas.and(step, all_marked);
        }
        Ok(Self {
            source,
            initial: formulas.join_all(Mode::All, &tableau.initial),
            formulas,
            unmarked_step,
            step,
            promises: tableau.fairness.iter().map(|it| it.promise).collect(),
        })
    }

    pub fn compile(self, meter: &Meter) -> Result<BuchiAutomata, Halt> {
        let encoding = Encoding::new(&self.formulas, self.promises.len(), self.source.memory)?;
        let mut compiler = Compiler::new(&self.formulas, &encoding, meter);
        let initial = compiler.compile(self.initial)?.trimmed(meter)?;
        let unmarked = compiler.compile(self.unmarked_step)?.trimmed(meter)?;
        let classifier = Classifier {
            encoding: &encoding,
            meter,
        };
        compiler.restrict(classifier.live_letters(&guards(&initial), &guards(&unmarked))?);
        let system = SymbolicSystem {
            step: compiler.compile(self.step)?.trimmed(meter)?,
            initial,
            encoding,
            own_arrays: self.source.formulas.arrays.len(),
        };
        Ok(BuchiAutomata {
            system,
            promises: self.promises,
        })
    }
}

impl BuchiAutomata {
    /// It has a fair run of a size if and only if the formula has a model of that size.
    /// Its loops start only after all that must happen once, which keeps their closure small.
    pub fn system(&self, meter: &Meter) -> Result<(BuchiSystem, Translation<'_>), Halt> {
        self.explicit(&self.promises, Grouping::Bisimilar, meter)
    }

    /// It has each lasso of the formula, at the same length.
    pub fn tight_system(&self, meter: &Meter) -> Result<(BuchiSystem, Translation<'_>), Halt> {
        self.explicit(
            &vec![None; self.promises.len()],
            Grouping::Singletons,
            meter,
        )
    }

    fn explicit(
        &self,
        promises: &[Option<usize>],
        grouping: Grouping,
        meter: &Meter,
    ) -> Result<(BuchiSystem, Translation<'_>), Halt> {
        let encoding = &self.system.encoding;
        let mut marks = 0;
        let mut recurring = encoding.everything.clone();
        for (bit, &promise) in promises.iter().enumerate() {
            match promise {
                Some(array) => recurring = recurring.and(encoding.value(array, false, 0))?,
                None => marks |= 1 << bit,
            }
        }
        let translation = Translation::new(&self.system, &[recurring.clone()], grouping, meter)?;
        let mut may_recur = Vec::new();
        for class in &translation.classes {
            may_recur.push(class.and(&recurring)?.satisfiable());
        }
        let system = BuchiSystem {
            letters: translation.names(meter)?,
            initial: translation.set(&self.system.initial, meter)?,
            step: translation.relation(&self.system.step, meter)?,
            marks,
            may_recur,
        };
        Ok((system, translation))
    }
}
