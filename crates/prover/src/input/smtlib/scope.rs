//! What the names that a script has declared stand for.

use super::datatypes::ConstructorId;
use super::encoder::{Declared, Typed};
use super::error::{Error, Result, function_values};
use super::generic::{Generic, SortValues};
use super::syntax::{Name, SortId, SortSyntax, Spanned, Syntax, TermId};
use super::theories::CORE;
use super::types::{Head, Type, TypeList, Types, check_count};
use hashbrown::HashMap;
use mep_base::deep;
use std::sync::Arc;

/// The number of declarations so far. A definition's body sees only those before it.
pub type Age = usize;

/// A `define-fun`, or a named term. The body is translated anew where it is used.
#[derive(Debug)]
pub struct Definition {
    pub sorts: SortValues,
    pub parameters: Vec<(Name, Type)>,
    pub result: Type,
    pub body: TermId,
    pub age: Age,
}

#[derive(Clone, Debug)]
pub enum Function {
    Declared(Arc<Declared>),
    Defined(Arc<Definition>),
    Generic(Arc<Generic>),
    /// A named term that has no variables.
    Ground(Typed),
    /// A named term that may depend on the variables around it.
    Open,
    Constructor(ConstructorId),
    Selector(ConstructorId, usize),
}

#[derive(Clone, Default)]
pub struct Scope {
    /// Each with its arity, and the type over its parameters.
    sorts: HashMap<Name, (Age, usize, Type)>,
    functions: HashMap<Name, (Age, Function)>,
}

impl Scope {
    pub fn age(&self) -> Age {
        self.sorts.len() + self.functions.len()
    }

    pub fn add_sort(
        &mut self,
        syntax: &Syntax,
        name: Spanned<Name>,
        arity: usize,
        ty: Type,
    ) -> Result<()> {
        let text = &syntax[name.value];
        if text == "Bool" || self.sorts.contains_key(&name.value) {
            let cause = format!("the sort `{text}` is already declared");
            return Err(Error::ill_sorted(cause).at(name.span));
        }
        self.sorts.insert(name.value, (self.age(), arity, ty));
        Ok(())
    }

    pub fn add_function(
        &mut self,
        syntax: &Syntax,
        name: Spanned<Name>,
        function: Function,
    ) -> Result<()> {
        let text = &syntax[name.value];
        if CORE.contains(&text) || self.functions.contains_key(&name.value) {
            return Err(Error::ill_sorted(format!("`{text}` is already declared")).at(name.span));
        }
        self.functions.insert(name.value, (self.age(), function));
        Ok(())
    }

    pub fn function(&self, name: Name, before: Age) -> Option<&Function> {
        let (age, function) = self.functions.get(&name)?;
        (*age < before).then_some(function)
    }

    /// The type that a sort stands for, among the sorts declared `before` and these parameters.
    pub fn resolve(
        &self,
        syntax: &Syntax,
        types: &mut Types,
        sort: SortId,
        parameters: &[Spanned<Name>],
        before: Age,
    ) -> Result<Type> {
        let SortSyntax { head, args } = &syntax[sort].value;
        let mut resolve = || {
            let args: TypeList = args
                .iter()
                .map(|&arg| deep(|| self.resolve(syntax, types, arg, parameters, before)))
                .collect::<Result<_>>()?;
            let name = &syntax[head.name];
            if head.indices.is_empty() {
                if let Some(place) = parameters.iter().position(|it| it.value == head.name) {
                    check_count(name, 0, args.len())?;
                    return types.apply(Head::Parameter(place), &[]);
                }
                if let Some(&(age, arity, ty)) = self.sorts.get(&head.name)
                    && age < before
                {
                    check_count(name, arity, args.len())?;
                    return types.substitute(ty, &args);
                }
            }
            if matches!(name, "=>" | "->") {
                return Err(function_values(name));
            }
            let indices = head
                .indices
                .iter()
                .map(|index| syntax[index.name].parse().ok());
            let indices: Option<Vec<u32>> = indices.collect();
            let (head, arity) = indices
                .and_then(|indices| Head::built_in(name, &indices))
                .ok_or_else(|| Error::ill_sorted(format!("the sort `{name}` is not declared")))?;
            check_count(name, arity, args.len())?;
            match args[..] {
                [text] if head == Head::RegLan && types.head(text) == Head::String => {
                    types.apply(head, &[])
                }
                _ => types.apply(head, &args),
            }
        };
        resolve().map_err(|error| error.at(syntax[sort].span))
    }
}
