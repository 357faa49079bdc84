//! The terms of one statement, from syntax to the logic: names, binders and definitions.

use super::context::Context;
use super::datatypes::ConstructorId;
use super::encoder::{Declared, Typed};
use super::error::{Error, Result, exactly, function_values};
use super::generic::{Generic, SortValues};
use super::scope::{Age, Definition, Function};
use super::syntax::{
    Attribute, Case, Identifier, Name, SortId, Sorted, Spanned, Syntax, TermId, TermSyntax,
    WILDCARD,
};
use super::theories;
use super::types::{Head, Type, TypeList, check_count};
use hashbrown::{HashMap, HashSet};
use mep_base::deep;
use mep_kernel::logic::{Args, FreeVariables, Symbol, Term};
use smallvec::SmallVec;
use std::sync::Arc;

/// The most different calls of defined functions in one statement. Each definition can double them.
const MAX_EXPANSIONS: usize = 2_000_000;
/// An asserted `distinct` of more terms than this is not spelt out in pairs.
const MAX_ASSERTED_PAIRWISE: usize = 150;

pub type Values = SmallVec<[Typed; 4]>;
/// A defined function, its sort parameters, and its arguments.
pub type Call = (Name, TypeList, Values);

pub struct Translator<'a> {
    syntax: &'a Syntax,
    context: &'a mut Context,
    /// What the binders around the current term bind. A definition's body starts with none.
    locals: HashMap<Name, Typed>,
    sorts: SortValues,
    /// The age of the definition whose body this is.
    inside: Option<Age>,
    /// Only the sorts matter, so definitions are not expanded.
    is_checking: bool,
    /// The name of each variable, by its number.
    variables: Vec<Name>,
    free: FreeVariables,
    /// The calls whose value has variables, which are numbered within this statement.
    expansions: HashMap<Call, Typed>,
    expansion_count: usize,
    /// Annotated formulas with one pattern each, until a quantifier takes them.
    patterns: Vec<(Term, Box<[Term]>)>,
}

impl<'a> Translator<'a> {
    pub fn new(syntax: &'a Syntax, context: &'a mut Context) -> Self {
        Self {
            syntax,
            context,
            locals: HashMap::new(),
            sorts: SortValues::default(),
            inside: None,
            is_checking: false,
            variables: Vec::new(),
            free: FreeVariables::default(),
            expansions: HashMap::new(),
            expansion_count: 0,
            patterns: Vec::new(),
        }
    }

    /// As `Statement::variables` has them.
    pub fn variable_names(&self) -> Box<str> {
        let mut names = String::new();
        for &name in &self.variables {
            let letters = self.syntax[name].chars();
            names.extend(letters.map(|letter| if letter == ',' { '_' } else { letter }));
            names.push(',');
        }
        names.pop();
        names.into()
    }

    /// Confirms that a definition's body is well sorted.
    pub fn check(mut self, definition: &Definition) -> Result<()> {
        self.is_checking = true;
        let types = definition.parameters.iter().map(|&(_, ty)| ty);
        self.body(definition, &types.map(placeholder).collect::<Values>())
            .map(drop)
    }

    /// A formula that is equisatisfiable with the term as an assertion.
    pub fn assertion(&mut self, term: TermId) -> Result<Term> {
        let syntax = self.syntax;
        match &syntax[term].value {
            TermSyntax::Apply(function, None, args)
                if args.len() > MAX_ASSERTED_PAIRWISE && &syntax[function.name] == "distinct" =>
            {
                let mut args = self.terms(args)?;
                theories::numbering(&mut self.context.encoder, &mut args)
            }
            _ => Ok(self.term_of(term, Type::BOOL)?.term),
        }
    }

    pub(super) fn formula_at(&mut self, sorts: SortValues, term: TermId) -> Result<Term> {
        self.sorts = sorts;
        Ok(self.term_of(term, Type::BOOL)?.term)
    }

    pub(super) fn schema_instance(
        &mut self,
        schema: &Definition,
        sorts: SortValues,
    ) -> Result<Term> {
        self.inside = Some(schema.age);
        self.formula_at(sorts, schema.body)
    }

    /// That a recursive function equals its body, for all arguments.
    pub fn defining_axiom(&mut self, function: &Declared, definition: &Definition) -> Result<Term> {
        self.sorts = definition.sorts.clone();
        self.inside = Some(definition.age).filter(|_| !self.sorts.names.is_empty());
        let span = self.syntax[definition.body].span;
        let binder = |&(value, ty)| (Spanned { span, value }, ty);
        let binders = Vec::from_iter(definition.parameters.iter().map(binder));
        self.quantified(Symbol::FORALL, &binders, |this, variables| {
            let call = this.call(function, &mut Values::from_slice(variables))?;
            let body = this.term_of(definition.body, function.result)?;
            let equation = this.context.encoder.equal(call, body)?;
            this.patterns.push((equation, [call.term].into()));
            Ok(equation)
        })
    }

    fn term_of(&mut self, term: TermId, wanted: Type) -> Result<Typed> {
        let value = self.term(term)?;
        let coerced = self.context.encoder.coerce(value, wanted);
        coerced.map_err(|error| error.at(self.syntax[term].span))
    }

    fn terms(&mut self, terms: &[TermId]) -> Result<Values> {
        let mut values = Values::new();
        for &term in terms {
            values.push(self.term(term)?);
        }
        Ok(values)
    }

    pub fn term(&mut self, term: TermId) -> Result<Typed> {
        let Spanned { span, value } = &self.syntax[term];
        deep(|| match value {
            TermSyntax::Literal(text) => {
                let Context {
                    encoder, numerals, ..
                } = self.context;
                theories::literal(encoder, &self.syntax[*text], *numerals)
            }
            TermSyntax::Apply(function, sort, args) => self.application(function, *sort, args),
            TermSyntax::Let(bindings, body) => {
                let values = bindings.iter().map(|&(_, value)| self.term(value));
                let values: Values = values.collect::<Result<_>>()?;
                let names = bindings.iter().map(|&(name, _)| name);
                self.with_locals(names, &values, |this| this.term(*body))
            }
            TermSyntax::Forall(variables, body) | TermSyntax::Exists(variables, body) => {
                let quantifier = Symbol::FORALL.under_sign(matches!(value, TermSyntax::Forall(..)));
                let binder = |&(name, sort): &Sorted| Ok((name, self.resolve(sort)?));
                let binders: Vec<_> = variables.iter().map(binder).collect::<Result<_>>()?;
                self.quantified(quantifier, &binders, |this, _| {
                    Ok(this.term_of(*body, Type::BOOL)?.term)
                })
                .map(Typed::formula)
            }
            TermSyntax::Match(subject, cases) => self.by_cases(*subject, cases),
            TermSyntax::Annotated(inner, attributes) => self.annotated(*inner, attributes),
        })
        .map_err(|error| error.at(*span))
    }

    fn visible(&self) -> Age {
        self.inside.unwrap_or(Age::MAX)
    }

    fn resolve(&mut self, sort: SortId) -> Result<Type> {
        let visible = self.visible();
        let Context { scope, encoder, .. } = self.context;
        let SortValues { names, types } = &self.sorts;
        let ty = scope.resolve(self.syntax, &mut encoder.types, sort, names, visible)?;
        match types[..] {
            [] => Ok(ty),
            _ => encoder.types.substitute(ty, types),
        }
    }

    fn constructor(&self, name: Name) -> Option<ConstructorId> {
        match self.context.scope.function(name, self.visible())? {
            Function::Constructor(constructor) => Some(*constructor),
            _ => None,
        }
    }

    fn application(
        &mut self,
        function: &Identifier,
        sort: Option<SortId>,
        args: &[TermId],
    ) -> Result<Typed> {
        let stated = sort.map(|sort| self.resolve(sort)).transpose()?;
        let mut args = self.terms(args)?;
        let name = function.name;
        let value = if !function.indices.is_empty() {
            self.indexed(function, &mut args, stated)?
        } else if let Some(&value) = self.locals.get(&name) {
            check_count(&self.syntax[name], 0, args.len())?;
            value
        } else if let Some(meaning) = self.context.scope.function(name, self.visible()) {
            self.declared(name, meaning.clone(), &mut args, stated)?
        } else {
            self.built_in(function, &mut args, stated)?
        };
        let wanted = stated.unwrap_or(value.ty);
        self.context.encoder.coerce(value, wanted)
    }

    /// TIP's `(_ f SORT…)`, or else a theory's function.
    fn indexed(
        &mut self,
        function: &Identifier,
        args: &mut Values,
        stated: Option<Type>,
    ) -> Result<Typed> {
        let sorts: Option<Vec<SortId>> = function.indices.iter().map(|index| index.sort).collect();
        let meaning = self.context.scope.function(function.name, self.visible());
        let is_tester = &self.syntax[function.name] == "is";
        let (Some(sorts), Some(meaning), false) = (sorts, meaning.cloned(), is_tester) else {
            return self.built_in(function, args, stated);
        };
        let given = sorts.into_iter().map(|sort| self.resolve(sort));
        let given: TypeList = given.collect::<Result<_>>()?;
        let label = format!("_ {}", &self.syntax[function.name]);
        let types = &mut self.context.encoder.types;
        match meaning {
            Function::Generic(generic) => {
                let values = generic.infer(types, given, args, stated)?;
                self.instance(function.name, &generic, values, args)
            }
            Function::Constructor(id) | Function::Selector(id, _) => {
                check_count(&label, types.args(id.generic).len(), given.len())?;
                let whole = types.substitute(id.generic, &given)?;
                if let Function::Selector(..) = meaning {
                    self.context.encoder.coerce_all(args, whole)?;
                }
                self.declared(function.name, meaning, args, Some(whole))
            }
            _ => Err(super::error::wrong_count(&label, 0, given.len())),
        }
    }

    fn instance(
        &mut self,
        name: Name,
        generic: &Generic,
        values: TypeList,
        args: &mut Values,
    ) -> Result<Typed> {
        let rank = generic.rank(&mut self.context.encoder.types, &values)?;
        self.context.instances.uses.insert((name, values.clone()));
        if self.is_checking {
            self.pass(&rank.name, rank.args.iter().copied(), args)?;
            return Ok(placeholder(rank.result));
        }
        let definition = generic.definition(&rank, &values);
        match (&generic.body, definition) {
            (Some(body), Some(definition)) if !body.is_recursive => {
                self.expand(name, &definition, args)
            }
            (_, definition) => {
                let Context {
                    instances,
                    functions,
                    ..
                } = self.context;
                let function = instances.get((name, values), rank, definition, functions)?;
                self.call(&function, args)
            }
        }
    }

    fn declared(
        &mut self,
        name: Name,
        meaning: Function,
        args: &mut Values,
        stated: Option<Type>,
    ) -> Result<Typed> {
        let text = &self.syntax[name];
        let encoder = &mut self.context.encoder;
        match meaning {
            Function::Declared(function) => self.call(&function, args),
            Function::Defined(definition) => self.expand(name, &definition, args),
            Function::Generic(generic) => {
                let values = generic.infer(&encoder.types, TypeList::new(), args, stated)?;
                self.instance(name, &generic, values, args)
            }
            Function::Ground(value) if self.is_checking => {
                exactly(text, args).map(|[]| placeholder(value.ty))
            }
            Function::Ground(value) => exactly(text, args).map(|[]| value),
            Function::Open => Err(Error::ill_sorted(format!(
                "`{text}` names a term under a binder, which is not closed"
            ))),
            Function::Constructor(constructor) => constructor.construct(encoder, args, stated),
            Function::Selector(constructor, place) => {
                let [value] = exactly(text, args)?;
                constructor.select(encoder, place, value)
            }
        }
    }

    fn built_in(
        &mut self,
        function: &Identifier,
        args: &mut [Typed],
        stated: Option<Type>,
    ) -> Result<Typed> {
        let syntax = self.syntax;
        let name = &syntax[function.name];
        let indices: Vec<&str> = function.indices.iter().map(|it| &syntax[it.name]).collect();
        let tested = match (name, &indices[..]) {
            ("is", [constructor]) => Some(*constructor),
            ("@", []) => return Err(function_values(name)),
            (_, []) => name.strip_prefix("is-"),
            _ => None,
        };
        let Some(tested) = tested else {
            let encoder = &mut self.context.encoder;
            // TIP compares values of a sort parameter. Each instance then checks that they are numbers.
            let is_generic = |arg: &Typed| matches!(encoder.types.head(arg.ty), Head::Parameter(_));
            let is_order = matches!(name, "<" | "<=" | ">" | ">=");
            let is_deferred = self.is_checking && is_order && args.iter().all(is_generic);
            let name = if is_deferred { "=" } else { name };
            return theories::apply(encoder, name, &indices, args, stated);
        };
        let constructor = syntax.find(tested).and_then(|name| self.constructor(name));
        let constructor = constructor
            .ok_or_else(|| Error::ill_sorted(format!("`{tested}` is not a constructor")))?;
        let [value] = exactly(name, args)?;
        let formula = constructor.test(&mut self.context.encoder, value)?;
        Ok(Typed::formula(formula))
    }

    fn call(&mut self, function: &Declared, args: &mut [Typed]) -> Result<Typed> {
        self.pass(&function.name, function.args.iter().copied(), args)?;
        let encoder = &mut self.context.encoder;
        let symbol = encoder.function(function)?;
        encoder.apply(symbol, args, function.result)
    }

    /// Gives arguments the types that a function takes.
    fn pass(
        &mut self,
        name: &str,
        types: impl ExactSizeIterator<Item = Type>,
        args: &mut [Typed],
    ) -> Result<()> {
        check_count(name, types.len(), args.len())?;
        for ((place, arg), ty) in (1..).zip(args).zip(types) {
            *arg = self.context.encoder.coerce(*arg, ty).map_err(|error| {
                Error::ill_sorted(format!("argument {place} of `{name}`: {}", error.cause))
            })?;
        }
        Ok(())
    }

    fn expand(&mut self, name: Name, definition: &Definition, args: &mut Values) -> Result<Typed> {
        let types = definition.parameters.iter().map(|&(_, ty)| ty);
        self.pass(&self.syntax[name], types, args)?;
        if self.is_checking {
            return Ok(placeholder(definition.result));
        }
        let call = (name, definition.sorts.types.clone(), args.clone());
        let known = self.context.ground_expansions.get(&call);
        if let Some(&value) = known.or_else(|| self.expansions.get(&call)) {
            return Ok(value);
        }
        self.expansion_count += 1;
        if self.expansion_count > MAX_EXPANSIONS {
            return Err(Error::unsupported(format!(
                "the definitions expand to more than {MAX_EXPANSIONS} different calls"
            )));
        }
        // The body is in the text of another command, so an error belongs to the call.
        let value = self.body(definition, args);
        let value = value.map_err(|error| Error::new(error.kind, error.cause))?;
        if value.term.is_ground() {
            self.context.ground_expansions.insert(call, value);
        } else {
            self.expansions.insert(call, value);
        }
        Ok(value)
    }

    fn body(&mut self, definition: &Definition, args: &[Typed]) -> Result<Typed> {
        let names = definition.parameters.iter().map(|&(name, _)| name);
        let parameters = names.zip(args.iter().copied()).collect();
        let locals = std::mem::replace(&mut self.locals, parameters);
        let inside = self.inside.replace(definition.age);
        let sorts = std::mem::replace(&mut self.sorts, definition.sorts.clone());
        let value = self.term_of(definition.body, definition.result);
        self.sorts = sorts;
        self.locals = locals;
        self.inside = inside;
        value
    }

    fn with_locals<T>(
        &mut self,
        names: impl ExactSizeIterator<Item = Spanned<Name>> + Clone,
        values: &[Typed],
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        check_distinct(self.syntax, names.clone())?;
        let shadowed: SmallVec<[_; 4]> = names
            .zip(values)
            .map(|(name, &value)| (name.value, self.locals.insert(name.value, value)))
            .collect();
        let result = inside(self);
        for (name, outer) in shadowed {
            match outer {
                Some(outer) => self.locals.insert(name, outer),
                None => self.locals.remove(&name),
            };
        }
        result
    }

    fn quantified(
        &mut self,
        quantifier: Symbol,
        binders: &[(Spanned<Name>, Type)],
        body: impl FnOnce(&mut Self, &[Typed]) -> Result<Term>,
    ) -> Result<Term> {
        let mut variables = Args::new();
        let mut values = Values::new();
        for &(name, ty) in binders {
            let variable = Term::variable(self.variables.len() as u32);
            self.variables.push(name.value);
            variables.push(variable);
            values.push(self.context.encoder.typed(variable, ty)?);
        }
        let first_pattern = self.patterns.len();
        let names = binders.iter().map(|&(name, _)| name);
        let body = self.with_locals(names, &values, |this| body(this, &values))?;
        let patterns = self.patterns.split_off(first_pattern);
        if self.is_checking {
            return Ok(body);
        }
        variables.retain(|variable| self.occurs(*variable, body));
        let terms = self.context.encoder.terms();
        let formula = terms.quantify(quantifier, &variables, body);
        for (annotated, pattern) in patterns {
            if annotated == body
                && !variables.is_empty()
                && pattern.iter().all(|&term| self.is_covered(term, body))
            {
                let problem = &mut self.context.encoder.encoding.problem;
                let known = problem.patterns.entry(formula).or_default();
                if !known.contains(&pattern) {
                    known.push(pattern);
                }
            }
        }
        Ok(formula)
    }

    /// Whether each variable has a bit of its own in a term's mask.
    fn masks_are_exact(&self) -> bool {
        self.variables.len() <= u32::BITS as usize
    }

    fn occurs(&mut self, variable: Term, body: Term) -> bool {
        let terms = &self.context.encoder.encoding.problem.terms;
        if self.masks_are_exact() {
            return terms.variable_mask(variable) & terms.variable_mask(body) != 0;
        }
        self.free.occurs(terms, variable, body)
    }

    /// Whether the body has all the variables of a pattern's term. Others may be dropped.
    fn is_covered(&mut self, term: Term, body: Term) -> bool {
        let terms = &self.context.encoder.encoding.problem.terms;
        if self.masks_are_exact() {
            return terms.variable_mask(term) & !terms.variable_mask(body) == 0;
        }
        let variables = self.free.of(terms, term);
        variables.iter().all(|&it| self.occurs(it, body))
    }

    fn annotated(&mut self, inner: TermId, attributes: &[Attribute]) -> Result<Typed> {
        let value = self.term(inner)?;
        for attribute in attributes {
            match attribute {
                Attribute::Pattern(terms) if !terms.is_empty() => {
                    let values = self.terms(terms)?;
                    let encoder = &self.context.encoder;
                    let trigger = |it: &Typed| encoder.boolean_term(it.term).unwrap_or(it.term);
                    let pattern = values.iter().map(trigger).collect();
                    self.patterns.push((value.term, pattern));
                }
                Attribute::Named(name) if self.inside.is_none() => {
                    self.name_term(*name, inner, value)?;
                }
                _ => {}
            }
        }
        Ok(value)
    }

    fn name_term(&mut self, name: Spanned<Name>, body: TermId, value: Typed) -> Result<()> {
        let scope = &mut self.context.scope;
        let meaning = if value.term.is_ground() {
            Function::Ground(value)
        } else if self.locals.is_empty() {
            Function::Defined(Arc::new(Definition {
                sorts: self.sorts.clone(),
                parameters: Vec::new(),
                result: value.ty,
                body,
                age: scope.age(),
            }))
        } else {
            Function::Open
        };
        if value.ty == Type::BOOL && !matches!(meaning, Function::Open) {
            self.context.named_formulas.push((name.value, value.term));
        }
        scope.add_function(self.syntax, name, meaning)
    }

    /// A `match`, as a chain of `ite`.
    fn by_cases(&mut self, subject: TermId, cases: &[Case]) -> Result<Typed> {
        let subject = self.term(subject)?;
        let types = &self.context.encoder.types;
        let Some(constructors) = types.constructors(subject.ty) else {
            return Err(types.mismatch("a datatype", subject.ty));
        };
        let mut is_open = vec![true; constructors.len()];
        let mut tests = Vec::new();
        let mut values = Values::new();
        for case in cases {
            let (constructor, value) = self.case(subject, case)?;
            if is_open.contains(&true) {
                tests.push(constructor);
            }
            match constructor {
                Some(constructor) => is_open[constructor.index] = false,
                None => is_open.fill(false),
            }
            values.push(value);
        }
        if let Some(missing) = is_open.iter().position(|&is_open| is_open) {
            let missing = &constructors[missing].name;
            return Err(Error::ill_sorted(format!("no case matches `{missing}`")));
        }
        let encoder = &mut self.context.encoder;
        encoder.unify(&mut values)?;
        let last = tests.len() - 1;
        let mut result = values[last];
        for (constructor, &value) in tests[..last].iter().zip(&values).rev() {
            let constructor = constructor.expect("a variable is the last case that is reached");
            let test = constructor.test(encoder, subject)?;
            result = encoder.ite(test, value, result)?;
        }
        Ok(result)
    }

    /// The constructor that a case matches, if it is no variable, and its value.
    fn case(&mut self, subject: Typed, case: &Case) -> Result<(Option<ConstructorId>, Typed)> {
        let head = &self.syntax[case.head.value];
        let types = &self.context.encoder.types;
        let constructor = self
            .constructor(case.head.value)
            .filter(|it| types.head(it.generic) == types.head(subject.ty));
        let at_head = |error: Error| error.at(case.head.span);
        let (names, values) = match constructor {
            Some(constructor) => {
                let fields = constructor.fields(&mut self.context.encoder, subject)?;
                check_count(head, fields.len(), case.variables.len()).map_err(at_head)?;
                (&case.variables[..], fields)
            }
            None if case.variables.is_empty() => (std::slice::from_ref(&case.head), vec![subject]),
            None => {
                let cause = format!("`{head}` is no constructor of `{}`", types.text(subject.ty));
                return Err(at_head(Error::ill_sorted(cause)));
            }
        };
        let value =
            self.with_locals(names.iter().copied(), &values, |this| this.term(case.body))?;
        Ok((constructor, value))
    }
}

/// Stands for any value of the type while a definition is checked.
fn placeholder(ty: Type) -> Typed {
    let term = Term::variable(0);
    Typed { term, ty }
}

/// Refuses a binder that has a name twice.
pub fn check_distinct(
    syntax: &Syntax,
    mut names: impl ExactSizeIterator<Item = Spanned<Name>>,
) -> Result<()> {
    if names.len() < 2 {
        return Ok(());
    }
    let mut seen = HashSet::with_capacity(names.len());
    match names.find(|name| !seen.insert(name.value) && &syntax[name.value] != WILDCARD) {
        Some(name) => {
            let cause = format!("`{}` is bound twice", &syntax[name.value]);
            Err(Error::ill_sorted(cause).at(name.span))
        }
        None => Ok(()),
    }
}
