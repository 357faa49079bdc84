//! The Büchi normal form of a formula: `Initial & alw Step & all1 i alw ev Fair(i) & …`.
//!
//! Each other temporal subformula gets a Boolean array, whose cell promises that it holds of that position.
//! A position or set that is chosen once for the whole run is kept in an array that never changes.

use super::safety::conjuncts;
use crate::logic::formula::{Array, Formula, Formulas, Mode, Node, Variable};
use mep_base::deep;
use mep_base::diagnostics::InputErrorKind::Inappropriate;
use mep_base::diagnostics::SpannedError;

const MAX_ADDED_ARRAYS: usize = 32;

/// A condition that must hold of each position again and again.
pub struct Fairness {
    pub position: Variable,
    pub condition: Formula,
    /// The array of an `ev` that is under no `alw`. Once that is false for good, the condition holds.
    pub promise: Option<usize>,
}

#[derive(Default)]
pub struct Tableau {
    pub initial: Vec<Formula>,
    pub steps: Vec<Formula>,
    pub fairness: Vec<Fairness>,
}

/// Where a subformula stands.
#[derive(Clone, Default)]
struct Scope {
    /// The variables that are kept in arrays.
    frozen: Vec<(Variable, usize)>,
    is_under_always: bool,
    is_under_for_all: bool,
    /// The array of the nearest temporal operator around it, if that has one.
    parent: Option<usize>,
}

impl Tableau {
    /// The formula is in normal form. Its models are those of the tableau without the arrays that this adds.
    pub fn new(formulas: &mut Formulas, formula: Formula) -> Result<Self, SpannedError> {
        let mut builder = Builder {
            own_arrays: formulas.arrays.len(),
            formulas,
            tableau: Self::default(),
            place: (0, 0),
        };
        builder.require(formula, &Scope::default())?;
        Ok(builder.tableau)
    }
}

struct Builder<'a> {
    formulas: &'a mut Formulas,
    tableau: Tableau,
    own_arrays: usize,
    /// That of the last temporal operator, for errors.
    place: (usize, usize),
}

impl Builder<'_> {
    /// The formula holds at the start.
    fn require(&mut self, formula: Formula, scope: &Scope) -> Result<(), SpannedError> {
        for conjunct in conjuncts(self.formulas, formula) {
            match self.formulas[conjunct] {
                Node::Quantified(Mode::Some, variable, body) if self.formulas.is_temporal(body) => {
                    let scope = self.freeze(variable, scope)?;
                    self.require(body, &scope)?;
                }
                Node::Temporal(Mode::All, body, _) => {
                    let mut scope = scope.clone();
                    scope.is_under_always = true;
                    self.require_always(body, None, &scope)?;
                }
                _ => {
                    let mut condition = self.now(conjunct, scope)?;
                    if self.formulas.reads_next(condition) {
                        let (array, first) = self.new_global_flag()?;
                        self.require_if(array, first, condition, scope);
                        condition = self.anywhere(array, first);
                    }
                    let condition = self.bind(condition, &scope.frozen);
                    self.tableau.initial.push(condition);
                }
            }
        }
        Ok(())
    }

    /// The formula holds at all times, and of all values of `each`.
    fn require_always(
        &mut self,
        formula: Formula,
        each: Option<Variable>,
        scope: &Scope,
    ) -> Result<(), SpannedError> {
        for conjunct in conjuncts(self.formulas, formula) {
            match self.formulas[conjunct] {
                Node::Temporal(Mode::All, body, _) => {
                    deep(|| self.require_always(body, each, scope))?;
                }
                Node::Temporal(Mode::Some, body, place) => {
                    self.place = place;
                    let mut condition = self.now(body, scope)?;
                    let position = each.unwrap_or_else(|| self.formulas.new_variable(false));
                    if each.is_none() {
                        let is_first = self.formulas.add(Node::At(position, 0));
                        condition = self.formulas.implies(is_first, condition);
                    }
                    self.add_fairness(position, condition, None, scope)?;
                }
                Node::Quantified(Mode::All, variable, body)
                    if self.formulas.is_temporal(body) && each.is_none() && !variable.is_set =>
                {
                    self.require_always(body, Some(variable), scope)?;
                }
                _ => {
                    let mut step = self.now(conjunct, scope)?;
                    if let Some(variable) = each {
                        step = self.formulas.for_all(variable, step);
                    }
                    let step = self.bind(step, &scope.frozen);
                    self.tableau.steps.push(step);
                }
            }
        }
        Ok(())
    }

    /// A condition on the current step that promises the formula.
    fn now(&mut self, formula: Formula, scope: &Scope) -> Result<Formula, SpannedError> {
        if !self.formulas.is_temporal(formula) {
            return Ok(formula);
        }
        deep(|| match self.formulas[formula] {
            Node::Junction(mode, left, right) => {
                let node = Node::Junction(mode, self.now(left, scope)?, self.now(right, scope)?);
                Ok(self.formulas.add(node))
            }
            Node::Quantified(Mode::Some, variable, body)
                if !scope.is_under_always && !scope.is_under_for_all =>
            {
                let inner = self.freeze(variable, scope)?;
                let body = self.now(body, &inner)?;
                Ok(self.bind(body, &inner.frozen[scope.frozen.len()..]))
            }
            Node::Quantified(mode, variable, body) => {
                let mut scope = scope.clone();
                scope.is_under_for_all |= mode == Mode::All;
                let body = self.now(body, &scope)?;
                Ok(self.formulas.add(Node::Quantified(mode, variable, body)))
            }
            Node::Temporal(mode, body, place) => {
                self.place = place;
                self.promise(mode, body, scope)
            }
            _ => unreachable!("no other node of a normal form is temporal"),
        })
    }

    fn promise(
        &mut self,
        mode: Mode,
        body: Formula,
        scope: &Scope,
    ) -> Result<Formula, SpannedError> {
        let own = self.own_position(body, scope)?;
        let (array, position) = match own {
            Some(position) => (self.new_array("promise")?, position),
            None => self.new_global_flag()?,
        };
        self.raise_only_on_demand(array, position, scope);
        let mut inner = scope.clone();
        inner.parent = Some(array);
        inner.is_under_always |= mode == Mode::All;
        let body = self.now(body, &inner)?;
        let promised = self.formulas.flag(array, position, false);
        let renewed = self.formulas.flag(array, position, true);
        let kept = self.formulas.add(Node::Junction(mode, body, renewed));
        self.require_if(array, position, kept, scope);
        if mode == Mode::Some {
            let is_met = self.formulas.implies(promised, body);
            let once = (!scope.is_under_always).then_some(array);
            self.add_fairness(position, is_met, once, scope)?;
        }
        Ok(match own {
            Some(_) => promised,
            None => self.anywhere(array, position),
        })
    }

    /// A promise is made only at a time when its subformula is looked at. Needless ones would multiply the runs.
    fn raise_only_on_demand(&mut self, array: usize, position: Variable, scope: &Scope) {
        let [now, next] = [false, true].map(|is_next| self.formulas.flag(array, position, is_next));
        let mut reason = now;
        match scope.parent {
            None if scope.is_under_always => return,
            None => (),
            Some(parent) => {
                let other = self.formulas.new_variable(false);
                let [at_first, later] = [false, true].map(|is_next| {
                    let flag = self.formulas.flag(parent, other, is_next);
                    self.formulas.exists(other, flag)
                });
                let is_needed = self.formulas.implies(now, at_first);
                let all_needed = self.formulas.for_all(position, is_needed);
                self.tableau.initial.push(all_needed);
                reason = self.formulas.join_all(Mode::Some, &[now, later]);
            }
        }
        let is_needed = self.formulas.implies(next, reason);
        let all_needed = self.formulas.for_all(position, is_needed);
        self.tableau.steps.push(all_needed);
    }

    /// The one free variable that is not frozen.
    fn own_position(&self, body: Formula, scope: &Scope) -> Result<Option<Variable>, SpannedError> {
        let mut free = self.formulas.free(body).to_vec();
        free.retain(|variable| scope.frozen.iter().all(|frozen| frozen.0 != *variable));
        let subject = match free[..] {
            [] => return Ok(None),
            [only] if !only.is_set => return Ok(Some(only)),
            _ if free.iter().any(|variable| variable.is_set) => "a set",
            _ => "more than one position",
        };
        Err(self.refuse(&format!(
            "this temporal formula depends on {subject} that a quantifier outside it varies; \
             it may depend on one position, and on what is chosen once for the whole run"
        )))
    }

    fn refuse(&self, cause: &str) -> SpannedError {
        Inappropriate.at(self.place.0..self.place.1, cause)
    }

    fn new_array(&mut self, purpose: &str) -> Result<usize, SpannedError> {
        let number = self.formulas.arrays.len() - self.own_arrays + 1;
        if number > MAX_ADDED_ARRAYS {
            return Err(
                self.refuse("the formula has more than 32 nested or alternative temporal parts")
            );
        }
        self.formulas.arrays.push(Array {
            name: format!("@{purpose}{number}"),
            values: None,
        });
        Ok(self.formulas.arrays.len() - 1)
    }

    /// An array that is false beyond the first position, and a variable for its positions.
    fn new_global_flag(&mut self) -> Result<(usize, Variable), SpannedError> {
        let array = self.new_array("promise")?;
        let position = self.formulas.new_variable(false);
        let [now, next] = [false, true].map(|is_next| {
            let flag = self.formulas.flag(array, position, is_next);
            let is_first = self.formulas.add(Node::At(position, 0));
            let only_first = self.formulas.implies(flag, is_first);
            self.formulas.for_all(position, only_first)
        });
        self.tableau.initial.push(now);
        self.tableau.steps.extend([now, next]);
        Ok((array, position))
    }

    fn anywhere(&mut self, array: usize, position: Variable) -> Formula {
        let flag = self.formulas.flag(array, position, false);
        self.formulas.exists(position, flag)
    }

    /// In each step, the condition holds of each position where the array does.
    fn require_if(&mut self, array: usize, position: Variable, condition: Formula, scope: &Scope) {
        let flag = self.formulas.flag(array, position, false);
        let condition = self.bind(condition, &scope.frozen);
        let step = self.formulas.implies(flag, condition);
        let step = self.formulas.for_all(position, step);
        self.tableau.steps.push(step);
    }

    fn add_fairness(
        &mut self,
        position: Variable,
        condition: Formula,
        promise: Option<usize>,
        scope: &Scope,
    ) -> Result<(), SpannedError> {
        if self.tableau.fairness.len() == crate::loops::Marks::BITS as usize {
            return Err(self.refuse("the formula has more than 32 fairness conditions"));
        }
        let condition = self.bind(condition, &scope.frozen);
        self.tableau.fairness.push(Fairness {
            position,
            condition,
            promise,
        });
        Ok(())
    }

    fn freeze(&mut self, variable: Variable, scope: &Scope) -> Result<Scope, SpannedError> {
        let array = self.new_array("chosen")?;
        let is_kept = self.is_kept_in(variable, array);
        let some_value = self.formulas.exists(variable, is_kept);
        self.tableau.initial.push(some_value);
        let each = self.formulas.new_variable(false);
        let [now, next] = [false, true].map(|is_next| self.formulas.flag(array, each, is_next));
        let unchanged = self.formulas.add(Node::Iff(now, next));
        let unchanged = self.formulas.for_all(each, unchanged);
        self.tableau.steps.extend([some_value, unchanged]);
        let mut scope = scope.clone();
        scope.frozen.push((variable, array));
        Ok(scope)
    }

    /// The array is true at just the variable's position, or positions.
    fn is_kept_in(&mut self, variable: Variable, array: usize) -> Formula {
        let each = self.formulas.new_variable(false);
        let flag = self.formulas.flag(array, each, false);
        let belongs = self.formulas.add(if variable.is_set {
            Node::Member(each, variable)
        } else {
            Node::Offset(each, variable, 0)
        });
        let same = self.formulas.add(Node::Iff(flag, belongs));
        self.formulas.for_all(each, same)
    }

    /// Gives these variables the values that their arrays keep.
    fn bind(&mut self, mut formula: Formula, frozen: &[(Variable, usize)]) -> Formula {
        for &(variable, array) in frozen {
            if self.formulas.free(formula).contains(&variable) {
                let is_kept = self.is_kept_in(variable, array);
                let body = self.formulas.and(is_kept, formula);
                formula = self.formulas.exists(variable, body);
            }
        }
        formula
    }
}
