//! Expands macros, and checks names and types.

use super::arrays::{Arrays, common_values, value_number};
use super::formula::{Cell, Formula, Formulas, Mode, Node, Variable};
use super::syntax::{self, Comparison, Definition, Form, Name, Phrase, Tree};
use hashbrown::{HashMap, HashSet};
use mep_base::diagnostics::InputErrorKind::{Inappropriate, TypeError};
use mep_base::diagnostics::SpannedError;

const MAX_PARTS: usize = 1_000_000;
const MAX_QUANTIFIERS: usize = 20_000;
const MAX_NESTED_QUANTIFIERS: usize = 64;
const MAX_NUMBER: u32 = 1_000;

#[derive(Clone, Copy)]
enum Meaning<'a> {
    Variable(Variable),
    /// A name that nothing binds, which can only be an array's.
    Free(&'a str),
}

pub struct Expander<'a> {
    pub formulas: Formulas,
    tree: &'a Tree<'a>,
    arrays: Arrays<'a>,
    definitions: HashMap<&'a str, Vec<&'a Definition<'a>>>,
    /// For each name its meanings, the innermost last. A macro sees those of the place of its use.
    scopes: HashMap<&'a str, Vec<Meaning<'a>>>,
    open_macros: HashSet<&'a str>,
    open_quantifiers: usize,
    parts: usize,
}

impl<'a> Expander<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let mut definitions: HashMap<_, Vec<_>> = HashMap::new();
        for definition in &tree.definitions {
            let same_name = definitions.entry(definition.name.text).or_default();
            same_name.push(definition);
        }
        Self {
            formulas: Formulas::default(),
            tree,
            arrays: Arrays::new(tree),
            definitions,
            scopes: HashMap::new(),
            open_macros: HashSet::new(),
            open_quantifiers: 0,
            parts: 0,
        }
    }

    pub fn expand(&mut self, phrase: Phrase) -> Result<Formula, SpannedError> {
        self.parts += 1;
        let excess = if self.parts > MAX_PARTS {
            "with its macros expanded, the formula has more than a million parts"
        } else if self.formulas.variable_count() > MAX_QUANTIFIERS {
            "with its macros expanded, the formula has more than 20,000 quantifiers"
        } else if self.open_quantifiers > MAX_NESTED_QUANTIFIERS {
            "more than 64 quantifiers are nested here"
        } else {
            return mep_base::deep(|| self.expand_form(phrase));
        };
        Err(Inappropriate.at(self.tree.span(phrase), excess))
    }

    fn expand_form(&mut self, phrase: Phrase) -> Result<Formula, SpannedError> {
        let span = self.tree.span(phrase);
        let node = match *self.tree.form(phrase) {
            Form::Constant(truth) => Node::Constant(truth),
            Form::Flag(cell) => self.flag(cell)?,
            Form::HasValue(cell, value) => {
                let cell = self.cell(cell)?;
                Node::Value(
                    cell,
                    value_number(&self.formulas.arrays[cell.array], value)?,
                )
            }
            Form::SameValue(left, right) => return self.same_value(left, right),
            Form::Compare(left, comparison, right) => self.compare(left, comparison, right)?,
            Form::Offset(left, right, offset) => {
                Node::Offset(self.position(left)?, self.position(right)?, number(offset)?)
            }
            Form::At(position, index) => Node::At(self.position(position)?, number(index)?),
            Form::Last(position) => Node::Last(self.position(position)?),
            Form::Call(name, ref arguments) => return self.call(name, arguments),
            Form::Guard(body) => {
                let body = self.expand(body)?;
                if self.formulas.is_temporal(body) {
                    let cause = "`guard` speaks of one step, so it cannot hold `alw` or `ev`";
                    return Err(Inappropriate.at(span, cause));
                }
                Node::Guard(body)
            }
            Form::Not(body) => Node::Not(self.expand(body)?),
            Form::Junction(mode, left, right) => {
                Node::Junction(mode, self.expand(left)?, self.expand(right)?)
            }
            Form::Implies(left, right) => {
                let (left, right) = (self.expand(left)?, self.expand(right)?);
                return Ok(self.formulas.implies(left, right));
            }
            Form::Iff(left, right) => Node::Iff(self.expand(left)?, self.expand(right)?),
            Form::Temporal(mode, body) => {
                Node::Temporal(mode, self.expand(body)?, (span.start, span.end))
            }
            Form::Quantified {
                mode,
                is_set,
                name,
                body,
            } => {
                let variable = self.formulas.new_variable(is_set);
                self.open_quantifiers += 1;
                let body = self.expand_with(&[(name.text, Meaning::Variable(variable))], body)?;
                self.open_quantifiers -= 1;
                Node::Quantified(mode, variable, body)
            }
        };
        Ok(self.formulas.add(node))
    }

    fn expand_with(
        &mut self,
        bindings: &[(&'a str, Meaning<'a>)],
        body: Phrase,
    ) -> Result<Formula, SpannedError> {
        self.parts += bindings.len();
        for &(name, meaning) in bindings {
            self.scopes.entry(name).or_default().push(meaning);
        }
        let body = self.expand(body);
        for &(name, _) in bindings {
            self.scopes.entry(name).or_default().pop();
        }
        body
    }

    pub fn call(
        &mut self,
        name: Name<'a>,
        arguments: &[Name<'a>],
    ) -> Result<Formula, SpannedError> {
        let refuse =
            |at: Name, fault: &str| Err(TypeError.at(at.span(), format!("`{}` {fault}", at.text)));
        let definition = match self.definitions.get(name.text).map(Vec::as_slice) {
            Some(&[only]) => only,
            Some([_, again, ..]) => return refuse(again.name, "is defined twice"),
            _ => return refuse(name, "is not defined"),
        };
        let expected = definition.parameters.len();
        if arguments.len() != expected {
            let plural = if expected == 1 { "" } else { "s" };
            let given = arguments.len();
            return refuse(
                name,
                &format!("takes {expected} argument{plural}, not {given}"),
            );
        }
        if !self.open_macros.insert(name.text) {
            return refuse(name, "is defined in terms of itself");
        }
        let pairs = definition.parameters.iter().zip(arguments);
        let bindings: Vec<_> = pairs
            .map(|(parameter, &argument)| (parameter.text, self.meaning(argument)))
            .collect();
        let body = self.expand_with(&bindings, definition.body);
        self.open_macros.remove(name.text);
        body
    }

    fn meaning(&self, name: Name<'a>) -> Meaning<'a> {
        let innermost = self.scopes.get(name.text).and_then(|all| all.last());
        innermost.copied().unwrap_or(Meaning::Free(name.text))
    }

    fn variable(&self, name: Name<'a>, is_set: bool) -> Result<Variable, SpannedError> {
        let text = name.text;
        let cause = match self.meaning(name) {
            Meaning::Variable(variable) if variable.is_set == is_set => return Ok(variable),
            Meaning::Variable(_) if is_set => format!("`{text}` is a position, not a set"),
            Meaning::Variable(_) => format!("`{text}` is a set, not a position"),
            Meaning::Free(free) if free == text => format!("no quantifier binds `{text}`"),
            Meaning::Free(free) => {
                format!("`{text}` stands for `{free}`, which no quantifier binds")
            }
        };
        Err(TypeError.at(name.span(), cause))
    }

    fn position(&self, name: Name<'a>) -> Result<Variable, SpannedError> {
        self.variable(name, false)
    }

    fn as_set(&self, name: Name<'a>) -> Option<Variable> {
        match self.meaning(name) {
            Meaning::Variable(variable) if variable.is_set => Some(variable),
            _ => None,
        }
    }

    fn cell(&mut self, cell: syntax::Cell<'a>) -> Result<Cell, SpannedError> {
        let name = match self.meaning(cell.array) {
            Meaning::Free(name) => name,
            // Positions have no cells, so they hide no array.
            Meaning::Variable(variable) if !variable.is_set => cell.array.text,
            Meaning::Variable(_) => {
                let cause = format!("`{}` is a set, not an array", cell.array.text);
                return Err(TypeError.at(cell.array.span(), cause));
            }
        };
        let used = &mut self.formulas.arrays;
        Ok(Cell {
            array: self.arrays.index(name, cell.array.span(), used)?,
            position: self.position(cell.position)?,
            is_next: cell.is_next,
        })
    }

    fn flag(&mut self, written: syntax::Cell<'a>) -> Result<Node, SpannedError> {
        if let Some(set) = self.as_set(written.array)
            && !written.is_next
        {
            return Ok(Node::Member(self.position(written.position)?, set));
        }
        let cell = self.cell(written)?;
        let array = &self.formulas.arrays[cell.array];
        if array.values.is_some() {
            let cause = format!("`{}` is not Boolean; compare it with a value", array.name);
            return Err(TypeError.at(written.array.span(), cause));
        }
        Ok(Node::Value(cell, 1))
    }

    fn same_value(
        &mut self,
        left: syntax::Cell<'a>,
        right: syntax::Cell<'a>,
    ) -> Result<Formula, SpannedError> {
        let span = left.array.start..right.position.span().end + 1;
        let (left, right) = (self.cell(left)?, self.cell(right)?);
        let arrays = &self.formulas.arrays;
        let Some(values) = common_values(&arrays[left.array], &arrays[right.array]) else {
            return Err(TypeError.at(span, "only one of these two arrays is Boolean"));
        };
        self.parts += values.len();
        let mut cases = Vec::new();
        for (left_value, right_value) in values {
            let left = self.formulas.add(Node::Value(left, left_value));
            let right = self.formulas.add(Node::Value(right, right_value));
            cases.push(self.formulas.and(left, right));
        }
        Ok(self.formulas.join_all(Mode::Some, &cases))
    }

    fn compare(
        &mut self,
        left: Name<'a>,
        comparison: Comparison,
        right: Name<'a>,
    ) -> Result<Node, SpannedError> {
        let less = |left, right| -> Result<Node, SpannedError> {
            Ok(Node::Less(self.position(left)?, self.position(right)?))
        };
        Ok(match comparison {
            Comparison::Less => less(left, right)?,
            Comparison::Greater => less(right, left)?,
            Comparison::AtMost => {
                let opposite = less(right, left)?;
                Node::Not(self.formulas.add(opposite))
            }
            Comparison::AtLeast => {
                let opposite = less(left, right)?;
                Node::Not(self.formulas.add(opposite))
            }
            Comparison::Member => Node::Member(self.position(left)?, self.variable(right, true)?),
            Comparison::Equal if self.as_set(left).is_none() => {
                Node::Offset(self.position(left)?, self.position(right)?, 0)
            }
            Comparison::Equal | Comparison::Subset => {
                let sets = [self.variable(left, true)?, self.variable(right, true)?];
                let each = self.formulas.new_variable(false);
                let [left, right] = sets.map(|set| self.formulas.add(Node::Member(each, set)));
                let body = match comparison {
                    Comparison::Equal => self.formulas.add(Node::Iff(left, right)),
                    _ => self.formulas.implies(left, right),
                };
                Node::Quantified(Mode::All, each, body)
            }
        })
    }
}

fn number(written: Name) -> Result<u32, SpannedError> {
    let number = written.text.parse().ok();
    number
        .filter(|&number| number <= MAX_NUMBER)
        .ok_or_else(|| {
            Inappropriate.at(
                written.span(),
                format!("a position may be offset by at most {MAX_NUMBER}"),
            )
        })
}
