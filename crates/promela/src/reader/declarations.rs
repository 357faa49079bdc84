//! Declarations of variables and channels.

use super::Refusal;
use super::names::{Entity, Member, Shape};
use super::syntax::{Declaration, Declarator, Initializer, Span, Type};
use super::units::{Context, Reader};
use crate::program::{
    Action, ChannelType, Expression, Features, Initial, MAX_FIELDS, Meaning, Reference, Scalar,
    Variable,
};
use std::rc::Rc;

/// Of all variables together.
const MAX_CELLS: usize = 1 << 20;
const MAX_VARIABLES: usize = 1 << 15;
const MAX_CAPACITY: usize = 1 << 15;
const MAX_TYPE_DEPTH: usize = 50;

/// The structures and arrays around a field.
#[derive(Clone, Default)]
struct Outer {
    path: Vec<(String, bool)>,
    dimensions: Vec<usize>,
}

impl<'a> Reader<'a> {
    /// A late variable is declared after a statement, and gets its value there. Its assignments are given back.
    pub fn declare(
        &mut self,
        declaration: &'a Declaration<'a>,
        is_late: bool,
    ) -> Result<Vec<(Span, Action)>, Refusal> {
        let mut steps = Vec::new();
        for declarator in &declaration.declarators {
            let first = self.program.variables.len();
            let member = self.declare_one(declaration.of, declarator)?;
            if !is_late {
                if !matches!(self.context, Context::Proctype(_)) {
                    self.require_constants(first, declarator.span)?;
                }
                continue;
            }
            let assignments = member.cells(&[]).into_iter().filter_map(|target| {
                let variable = &self.program.variables[target.variable];
                let Initial::Values(values) = &variable.initial else {
                    return None;
                };
                let value = values[target.cell(&variable.dimensions)? % values.len()].clone();
                Some((target, value))
            });
            steps.push((declarator.span, Action::Assign(assignments.collect())));
            for variable in &mut self.program.variables[first..] {
                if let Initial::Values(values) = &mut variable.initial {
                    *values = vec![Expression::Constant(0)];
                }
            }
        }
        Ok(steps)
    }

    /// Computes the initial values of the variables from `first` on. Earlier globals may be used.
    fn require_constants(&mut self, first: usize, span: Span) -> Result<(), Refusal> {
        let (earlier, own) = self.program.variables.split_at_mut(first);
        for variable in own {
            let Initial::Values(values) = &mut variable.initial else {
                continue;
            };
            for value in values {
                value.fold(&|part| initial_value(earlier, part));
                let Some(constant) = value.constant() else {
                    let cause = "a global variable needs an initial value that is constant";
                    return self.text.refuse(span, cause);
                };
                *value = Expression::Constant(variable.scalar.cut(constant));
            }
        }
        Ok(())
    }

    pub fn declare_parameters(
        &mut self,
        declaration: &'a Declaration<'a>,
    ) -> Result<Vec<Reference>, Refusal> {
        let first = self.program.variables.len();
        let mut cells = Vec::new();
        for declarator in &declaration.declarators {
            if declarator.initial.is_some() || declarator.length.is_some() {
                let cause = "a parameter is no array, and has no initial value";
                return self.text.refuse(declarator.span, cause);
            }
            cells.extend(self.declare_one(declaration.of, declarator)?.cells(&[]));
        }
        for variable in &mut self.program.variables[first..] {
            variable.initial = Initial::Parameter;
        }
        Ok(cells)
    }

    /// A counter that the user does not see.
    pub fn declare_counter(&mut self, span: Span) -> Result<Reference, Refusal> {
        let outer = Outer {
            path: vec![("_counter".into(), false)],
            dimensions: Vec::new(),
        };
        let zero = Initial::Values(vec![Expression::Constant(0)]);
        Ok(Reference {
            variable: self.add_variable(outer, number(16, false), zero, span)?,
            indices: Vec::new(),
        })
    }

    fn declare_one(
        &mut self,
        of: Type<'a>,
        declarator: &'a Declarator<'a>,
    ) -> Result<Rc<Member<'a>>, Refusal> {
        let member = Rc::new(self.member(of, declarator, Outer::default())?);
        if let Context::Proctype(proctype) = self.context {
            let known = self.names.locals.entry((proctype, member.name));
            known.or_insert(member.clone());
        }
        self.bind(declarator.name, Entity::Data(member.clone()))?;
        Ok(member)
    }

    fn member(
        &mut self,
        of: Type<'a>,
        declarator: &'a Declarator<'a>,
        mut outer: Outer,
    ) -> Result<Member<'a>, Refusal> {
        let Declarator { name, span, .. } = *declarator;
        let length = self.length(declarator)?;
        outer.path.push((name.text.into(), length.is_some()));
        outer.dimensions.extend(length);
        if outer.dimensions.iter().product::<usize>() > MAX_CELLS
            || outer.path.len() > MAX_TYPE_DEPTH
        {
            return self.text.refuse(span, "this structure is too large");
        }
        let shape = if let Type::Structure(structure) = of {
            if declarator.initial.is_some() || declarator.bits.is_some() {
                let cause = "a structure's initial values and widths go in its typedef";
                return self.text.refuse(span, cause);
            }
            let mut fields = Vec::new();
            for declaration in self.find_type(structure)? {
                for field in &declaration.declarators {
                    fields.push(self.member(declaration.of, field, outer.clone())?);
                }
            }
            Shape::Structure(fields)
        } else {
            let scalar = self.scalar(of, Some(declarator))?;
            let initial = self.initial(declarator, scalar, length)?;
            Shape::Variable(self.add_variable(outer, scalar, initial, span)?)
        };
        Ok(Member {
            name: name.text,
            length,
            shape,
        })
    }

    fn length(&mut self, declarator: &'a Declarator<'a>) -> Result<Option<usize>, Refusal> {
        let length = declarator.length.as_ref();
        let length = length.map(|term| self.constant_within(term, 1..=MAX_CELLS));
        length.transpose()
    }

    fn add_variable(
        &mut self,
        outer: Outer,
        scalar: Scalar,
        initial: Initial,
        span: Span,
    ) -> Result<usize, Refusal> {
        let owner = match self.context {
            Context::Proctype(proctype) => Some(proctype),
            _ => None,
        };
        let cells = self.names.cells.entry(owner).or_default();
        let variable = Variable {
            path: outer.path,
            dimensions: outer.dimensions,
            scalar,
            owner,
            offset: *cells,
            initial,
        };
        *cells += variable.cells();
        let total: usize = self.names.cells.values().sum();
        if total > MAX_CELLS || self.program.variables.len() >= MAX_VARIABLES {
            let cause = format!(
                "a model may have {MAX_VARIABLES} variables, with {MAX_CELLS} values in all"
            );
            return self.text.refuse(span, cause);
        }
        self.program.variables.push(variable);
        Ok(self.program.variables.len() - 1)
    }

    fn scalar(
        &mut self,
        of: Type<'a>,
        declarator: Option<&'a Declarator<'a>>,
    ) -> Result<Scalar, Refusal> {
        let with_meaning = |bits, meaning| Scalar {
            meaning,
            ..number(bits, false)
        };
        let bits = declarator.and_then(|declarator| declarator.bits.as_ref());
        let name = match of {
            Type::Mtype(subtype) => {
                return Ok(with_meaning(8, Meaning::Mtype(self.mtype(subtype))));
            }
            Type::Basic(name) | Type::Structure(name) => name,
        };
        Ok(match (name.text, bits) {
            ("unsigned", Some(bits)) => number(self.constant_within(bits, 1..=32)? as u32, false),
            ("unsigned", None) | (_, Some(_)) => {
                let cause = "a width goes with `unsigned`, as in `unsigned x : 3`";
                return self.text.refuse(name.span, cause);
            }
            ("bit", _) => number(1, false),
            ("bool", _) => with_meaning(1, Meaning::Boolean),
            ("chan", _) => with_meaning(8, Meaning::Channel),
            ("short", _) => number(16, true),
            ("int", _) => number(32, true),
            _ => number(8, false),
        })
    }

    fn initial(
        &mut self,
        declarator: &'a Declarator<'a>,
        scalar: Scalar,
        length: Option<usize>,
    ) -> Result<Initial, Refusal> {
        let zero = Expression::Constant(0);
        let values = match (&declarator.initial, length) {
            (None, _) => vec![zero],
            (Some(Initializer::Value(term)), _) => vec![self.expression(term)?],
            (Some(Initializer::List(terms)), Some(length)) if terms.len() <= length => {
                let mut values = self.expressions(terms)?;
                // As in SPIN, and unlike C, the last value fills the other cells.
                let last = values.last().cloned().unwrap_or(zero);
                values.resize(length, last);
                values
            }
            (Some(Initializer::List(_)), _) => {
                let cause = "a list of values needs an array that is at least as long";
                return self.text.refuse(declarator.span, cause);
            }
            (Some(Initializer::Channel(capacity, types)), _) => {
                if scalar.meaning != Meaning::Channel || self.context == Context::Claim {
                    let cause = "only a `chan` outside the claims can be a channel";
                    return self.text.refuse(declarator.span, cause);
                }
                let capacity = self.constant_within(capacity, 0..=MAX_CAPACITY)?;
                let mut fields = Vec::new();
                for &of in types {
                    self.add_fields(of, None, &mut fields, 0, declarator.span)?;
                }
                if capacity == 0 {
                    self.program.features |= Features::RENDEZVOUS;
                }
                let types = &mut self.program.channel_types;
                types.push(ChannelType { capacity, fields });
                return Ok(Initial::Channels(types.len() - 1));
            }
        };
        Ok(Initial::Values(values))
    }

    fn add_fields(
        &mut self,
        of: Type<'a>,
        declarator: Option<&'a Declarator<'a>>,
        fields: &mut Vec<Scalar>,
        depth: usize,
        channel: Span,
    ) -> Result<(), Refusal> {
        if fields.len() >= MAX_FIELDS || depth > MAX_TYPE_DEPTH {
            let cause = format!("a message may have {MAX_FIELDS} fields");
            return self.text.refuse(channel, cause);
        }
        let Type::Structure(structure) = of else {
            fields.push(self.scalar(of, declarator)?);
            return Ok(());
        };
        for declaration in self.find_type(structure)? {
            for field in &declaration.declarators {
                for _ in 0..self.length(field)?.unwrap_or(1) {
                    self.add_fields(declaration.of, Some(field), fields, depth + 1, channel)?;
                }
            }
        }
        Ok(())
    }
}

fn number(bits: u32, is_signed: bool) -> Scalar {
    Scalar {
        bits,
        is_signed,
        meaning: Meaning::Number,
    }
}

/// The initial value of a cell of a global variable.
pub fn initial_value(variables: &[Variable], part: &Expression) -> Option<i32> {
    let Expression::Load(reference) = part else {
        return None;
    };
    let variable = variables.get(reference.variable)?;
    let (Initial::Values(values), None) = (&variable.initial, variable.owner) else {
        return None;
    };
    values[reference.cell(&variable.dimensions)? % values.len()].constant()
}
