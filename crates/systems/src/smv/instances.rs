//! The tree of module instances, and the variables that they declare.

use super::scopes::{Entity, Instance, Scope, Slot};
use super::syntax::{Element, Form, Item, Module, Name, Phrase, VariableDeclaration};
use super::{Reader, Result, wrong};
use crate::expression::{Type, Value};
use crate::model::SELECTOR;
use indexmap::IndexMap;
use mep_base::deep;
use mep_base::diagnostics::InputErrorKind;

const MAX_DEPTH: usize = 1000;

impl<'a> Reader<'a> {
    pub(super) fn instantiate_main(&mut self, modules: &'a [Module<'a>]) -> Result<()> {
        for module in modules {
            if self.modules.insert(module.name.1, module).is_some() {
                return wrong(
                    module.name.0.clone(),
                    format!("there is already a module `{}`", module.name.1),
                );
            }
        }
        let named = self.modules.get("main").copied().unwrap_or(&modules[0]);
        let place = named.name.0.clone();
        let main = Instance {
            prefix: String::new(),
            names: IndexMap::new(),
            process: 0,
            depth: 0,
        };
        self.instantiate(main, (place, "main"), Scope(0), &[])?;
        if self.process_names.len() > 1 {
            let mut values: Vec<Value> = self
                .process_names
                .iter()
                .map(|name| self.vocabulary.symbol(name))
                .collect();
            values.sort();
            let ty = Type::scalar(values[0], values[values.len() - 1]);
            self.selector = Some(
                self.vocabulary
                    .declare(SELECTOR.into(), ty, Some(values), true),
            );
            self.machine.variables.extend(self.selector);
        }
        // These may name a part of another instance, which has only now come to exist.
        for (scope, item) in self.items.clone() {
            let &Item::Define(name, value) = item else {
                continue;
            };
            let &Form::Member(owner, member) = self.tree.form(name) else {
                unreachable!("the other definitions are bound");
            };
            let slot = Slot::definition(scope, value);
            match self.entity(scope, owner) {
                Ok(Entity::Instance(owner)) => {
                    self.bind(owner, (self.tree.span(name), member), slot)?
                }
                _ => self.bind_path(scope, name, slot)?,
            }
        }
        self.refuse_clashes()
    }

    fn module(
        &self,
        (span, name): &Name,
        argument_count: usize,
        depth: usize,
    ) -> Result<&'a Module<'a>> {
        match self.modules.get(name) {
            None if matches!(*name, "integer" | "real" | "Integer" | "Real" | "clock") => {
                Err(InputErrorKind::Inappropriate.at(
                    span.clone(),
                    format!("the infinite type `{name}` is not supported"),
                ))
            }
            None => wrong(span.clone(), format!("there is no module `{name}`")),
            Some(_) if depth >= self.modules.len() => {
                wrong(span.clone(), format!("module `{name}` contains itself"))
            }
            Some(_) if depth > MAX_DEPTH => wrong(
                span.clone(),
                format!("modules are nested past the limit of {MAX_DEPTH}"),
            ),
            Some(module) if module.parameters.len() != argument_count => wrong(
                span.clone(),
                format!(
                    "module `{name}` takes {} arguments",
                    module.parameters.len()
                ),
            ),
            Some(module) => Ok(module),
        }
    }

    fn instantiate(
        &mut self,
        instance: Instance<'a>,
        name: Name,
        caller: Scope,
        arguments: &[Phrase],
    ) -> Result<Scope> {
        let scope = Scope(self.instances.len());
        let module = self.module(&name, arguments.len(), instance.depth)?;
        self.instances.push(instance);
        for (parameter, &phrase) in module.parameters.iter().zip(arguments) {
            self.bind(
                scope,
                parameter.clone(),
                Slot::Unread {
                    scope: caller,
                    phrase,
                    is_parameter: true,
                },
            )?;
        }
        let mut variables = Vec::new();
        // Definitions come first, because a type may use them.
        self.gather(scope, module, self.instances[scope.0].depth, &mut variables)?;
        for declaration in variables {
            let path = format!(
                "{}{}",
                self.instances[scope.0].prefix,
                self.declared_name(declaration.name)?
            );
            let entity = self.declare(scope, declaration, path, &declaration.dimensions)?;
            self.bind_path(scope, declaration.name, Slot::Variable(entity))?;
        }
        Ok(scope)
    }

    fn gather(
        &mut self,
        scope: Scope,
        module: &'a Module<'a>,
        depth: usize,
        variables: &mut Vec<&'a VariableDeclaration<'a>>,
    ) -> Result<()> {
        self.parts += 1 + module.items.len();
        self.check_size(module.name.0.clone())?;
        for item in &module.items {
            match item {
                Item::Variable(declaration) => variables.push(declaration),
                &Item::Constant(name) => _ = self.constant(name)?,
                Item::Isa(name) => deep(|| {
                    self.gather(
                        scope,
                        self.module(name, 0, depth + 1)?,
                        depth + 1,
                        variables,
                    )
                })?,
                &Item::Define(name, phrase)
                    if !matches!(self.tree.form(name), Form::Member(..)) =>
                {
                    self.bind_path(scope, name, Slot::definition(scope, phrase))?;
                }
                _ => self.items.push((scope, item)),
            }
        }
        Ok(())
    }

    fn declare(
        &mut self,
        scope: Scope,
        declaration: &VariableDeclaration,
        path: String,
        dimensions: &[Phrase],
    ) -> Result<Entity> {
        self.parts += 1;
        self.check_size(self.tree.span(declaration.name))?;
        if let Some((&range, inner)) = dimensions.split_first() {
            let (low, high) = self.dimension(scope, range)?;
            let elements = (low..=high).map(|index| {
                deep(|| self.declare(scope, declaration, format!("{path}[{index}]"), inner))
            });
            return elements
                .collect::<Result<_>>()
                .map(|elements| Entity::Array(low, elements));
        }
        let (ty, listed) = match declaration.element {
            Element::Boolean => (Type::BOOLEAN, None),
            Element::Word { is_signed, width } => (self.word_type(scope, is_signed, width)?, None),
            Element::Process(phrase) => return self.submodule(scope, declaration, path, phrase),
            Element::Other(phrase) => match self.tree.form(phrase) {
                Form::Operation("..", _) => self
                    .constant_range(scope, phrase)
                    .map(|(low, high)| (Type::scalar(low, high), None))?,
                Form::Operation("union", members) => self.enumeration(scope, members)?,
                &Form::Element(name, width)
                    if matches!(self.tree.form(name), Form::Name("Word")) =>
                {
                    (self.word_type(scope, false, width)?, None)
                }
                _ => return self.submodule(scope, declaration, path, phrase),
            },
        };
        let variable = self
            .vocabulary
            .declare(path, ty, listed, declaration.section == "IVAR");
        self.bits += self.vocabulary[variable].bit_count() as usize;
        self.check_size(self.tree.span(declaration.name))?;
        self.machine.variables.push(variable);
        if declaration.section == "FROZENVAR" {
            self.frozen.push(variable);
        }
        Ok(Entity::Value(self.vocabulary[variable].current))
    }

    fn word_type(&mut self, scope: Scope, is_signed: bool, width: Phrase) -> Result<Type> {
        let width = self.operand(scope, width)?;
        Ok(Type::word(is_signed, self.word_width(&width, 0)?))
    }

    /// Declares a symbolic constant.
    fn constant(&mut self, name: Phrase) -> Result<Value> {
        let name = self.declared_name(name)?;
        let value = self.vocabulary.symbol(&name);
        self.constants.insert(name);
        Ok(value)
    }

    fn enumeration(
        &mut self,
        scope: Scope,
        members: &[Phrase],
    ) -> Result<(Type, Option<Vec<Value>>)> {
        let mut values = Vec::new();
        for &member in members {
            values.push(match *self.tree.form(member) {
                Form::Name(_) | Form::Member(..) => self.constant(member)?,
                _ => self
                    .operand(scope, member)
                    .and_then(|operand| self.integer_constant(&operand))?,
            });
        }
        values.sort();
        values.dedup();
        Ok((
            Type::scalar(values[0], values[values.len() - 1]),
            Some(values),
        ))
    }

    fn submodule(
        &mut self,
        scope: Scope,
        declaration: &VariableDeclaration,
        path: String,
        phrase: Phrase,
    ) -> Result<Entity> {
        let span = self.tree.span(phrase);
        let (name, arguments) = match self.tree.form(phrase) {
            Form::Name(name) => (*name, &[][..]),
            Form::Call(name, arguments) => (*name, &arguments[..]),
            _ => return wrong(span, "expected a type or a module"),
        };
        let Instance {
            mut process, depth, ..
        } = self.instances[scope.0];
        self.module(&(span.clone(), name), arguments.len(), depth + 1)?;
        if declaration.section != "VAR" {
            return wrong(span, "a module is instantiated under `VAR` only");
        }
        let prefix = format!("{path}.");
        if let Element::Process(_) = declaration.element {
            if path == "main" {
                return wrong(
                    self.tree.span(declaration.name),
                    "the process `main` exists already",
                );
            }
            process = self.process_names.len();
            self.process_names.push(path);
        }
        let instance = Instance {
            prefix,
            names: IndexMap::new(),
            process,
            depth: depth + 1,
        };
        deep(|| self.instantiate(instance, (span, name), scope, arguments)).map(Entity::Instance)
    }

    pub(super) fn constant_range(&mut self, scope: Scope, range: Phrase) -> Result<(Value, Value)> {
        let Form::Operation("..", ends) = self.tree.form(range) else {
            unreachable!("the caller has seen a range")
        };
        let mut read = |end| {
            self.operand(scope, end)
                .and_then(|operand| self.integer_constant(&operand))
        };
        let low = read(ends[0])?;
        let high = read(ends[1])?;
        if low <= high {
            Ok((low, high))
        } else {
            wrong(self.tree.span(range), "this range is empty")
        }
    }
}
