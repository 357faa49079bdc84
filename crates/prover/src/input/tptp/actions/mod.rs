//! What the grammar's reductions do. They check sorts and build terms, with no syntax tree between.

mod applications;
mod extended;

use super::encoder::{Encoder, Typed};
use super::lets::Lets;
use super::numerals::Numerals;
use super::sorts::Sorts;
use super::syntax::{Head, Item, Name, Span, Typing, unsupported};
use super::types::{Shape, Type, TypeList};
use super::variables::{Argument, Variables};
use crate::input::InputErrorKind;
use crate::input::builder::Builder;
use mep_base::diagnostics::SpannedError;
use mep_kernel::logic::{Args, FreeVariables, Role, Sort, Symbol, Term, Terms};

/// The search for a statement's instances is quadratic in these.
const MAX_TYPE_VARIABLES: usize = 256;

/// What an expression stands for.
pub(super) enum Value<'text> {
    /// A name, and the number of its arguments on the stack. If it is not declared, its place decides its type.
    Application(Name<'text>, usize),
    Term(Typed),
    Type(Type),
    /// A formula under a quantifier over types, which only universal quantifiers may enclose.
    Generic(Term),
}

impl Value<'_> {
    fn formula(formula: Term) -> Self {
        Self::Term((formula, Type::BOOLEAN))
    }
}

/// A conditional, as far as its first branch.
pub(super) struct Branch {
    condition: Term,
    then: Typed,
}

/// What stands before `:=`.
pub(super) struct Definiendum<'text> {
    /// With the type of each one's value.
    names: Vec<(Name<'text>, Type)>,
    is_tuple: bool,
    parameters: Vec<Typed>,
    first_variable: usize,
}

/// The state while one statement is read.
pub(super) struct Actions<'text, 'b> {
    builder: &'b mut Builder,
    sorts: &'b mut Sorts,
    numerals: &'b mut Numerals,
    language: &'text str,
    is_conjecture: bool,
    variables: Variables<'text>,
    type_variables: usize,
    pub lets: Lets<'text>,
    stack: Vec<Argument>,
    /// In `tcf`: where the last quantifier starts.
    last_quantifier: usize,
}

fn ill_typed<T>((span, name): &Name, cause: impl std::fmt::Display) -> Result<T, SpannedError> {
    Err(InputErrorKind::TypeError.at(span.clone(), format!("`{name}` {cause}")))
}

impl<'text, 'b> Actions<'text, 'b> {
    pub fn new(builder: &'b mut Builder, sorts: &'b mut Sorts, numerals: &'b mut Numerals) -> Self {
        Self {
            builder,
            sorts,
            numerals,
            language: "",
            is_conjecture: false,
            variables: Variables::default(),
            type_variables: 0,
            lets: Lets::default(),
            stack: Vec::new(),
            last_quantifier: 0,
        }
    }

    fn terms(&mut self) -> &mut Terms {
        &mut self.builder.problem.terms
    }

    fn encoder(&mut self) -> Encoder<'_> {
        Encoder {
            problem: &mut self.builder.problem,
            sorts: self.sorts,
        }
    }

    pub fn push_formula(&mut self, count: usize, formula: Term) -> usize {
        self.stack.push(Argument::Term((formula, Type::BOOLEAN)));
        count + 1
    }

    pub fn push_argument(&mut self, span: Span, value: Value) -> Result<(), SpannedError> {
        let argument = match self.resolve(value, Sort::INDIVIDUAL)? {
            Value::Type(ty) => Argument::Type(ty),
            Value::Term(term) if term.1 != Type::BOOLEAN => Argument::Term(term),
            value => {
                let value = self.side(span, value)?;
                Argument::Term((self.encoder().argument(value), value.1))
            }
        };
        self.stack.push(argument);
        Ok(())
    }

    fn top(&self, count: usize) -> &[Argument] {
        &self.stack[self.stack.len() - count..]
    }

    /// Takes elements off the stack, and gives those that are terms.
    fn pop(&mut self, count: usize) -> Args {
        let mut terms = Args::new();
        for argument in self.stack.drain(self.stack.len() - count..) {
            if let Argument::Term((term, _)) = argument {
                terms.push(term);
            }
        }
        terms
    }

    fn pop_types(&mut self, name: &Name, count: usize) -> Result<TypeList, SpannedError> {
        let arguments = self.stack.drain(self.stack.len() - count..);
        let as_type = |(place, argument)| match argument {
            Argument::Type(ty) => Ok(ty),
            Argument::Term(_) => ill_typed(name, format!("expects a type as argument {place}")),
        };
        (1_usize..).zip(arguments).map(as_type).collect()
    }

    fn pop_terms(&mut self, name: &Name, count: usize) -> Result<Vec<Typed>, SpannedError> {
        let arguments = self.stack.drain(self.stack.len() - count..);
        let as_term = |(place, argument)| match argument {
            Argument::Term(term) => Ok(term),
            Argument::Type(_) => ill_typed(name, format!("expects a term as argument {place}")),
        };
        (1_usize..).zip(arguments).map(as_term).collect()
    }

    pub fn head(&mut self, head: Head<'text>) -> Head<'text> {
        self.is_conjecture = matches!(head.role.1, "conjecture" | "question");
        self.builder.problem.is_question |= head.role.1 == "question";
        head
    }

    /// Only `tff` has the extended language.
    pub fn require_tff(&self, (span, text): (Span, &str)) -> Result<(), SpannedError> {
        match text {
            _ if self.language == "tff" => Ok(()),
            "[" => Err(unsupported((span, text))),
            _ => Err(needs_tff((span, text))),
        }
    }

    pub fn begin(&mut self, (span, language): (Span, &'text str)) -> Result<(), SpannedError> {
        self.language = language;
        self.sorts.is_typed_problem |= self.is_typed();
        match language {
            "cnf" | "fof" | "tff" | "tcf" => Ok(()),
            "thf" | "tpi" => Err(InputErrorKind::Inappropriate
                .at(span, format!("`{language}` is outside first-order logic"))),
            _ => Err(InputErrorKind::SyntaxError.at(
                span,
                format!("expected `cnf`, `fof`, `tff` or `include`, but found `{language}`"),
            )),
        }
    }

    pub fn is_typed(&self) -> bool {
        self.language.starts_with('t')
    }

    fn is_clause(&self) -> bool {
        matches!(self.language, "cnf" | "tcf")
    }

    fn not_a_clause(&self, span: Span) -> SpannedError {
        let other = if self.is_typed() { "tff" } else { "fof" };
        let cause = format!(
            "a `{}` formula is a disjunction of literals; use `{other}` for this one",
            self.language
        );
        InputErrorKind::SyntaxError.at(span, cause)
    }

    pub fn statement(
        &mut self,
        head: Head<'text>,
        (span, value): (Span, Value),
    ) -> Result<Item<'text>, SpannedError> {
        let mut formula = match value {
            Value::Generic(formula) => formula,
            _ => self.formula(span.clone(), value)?,
        };
        let role = match head.role.1 {
            "axiom" | "definition" | "assumption" | "theorem" | "corollary" | "plain"
            | "unknown" => Role::Axiom,
            "lemma" => Role::Lemma,
            "hypothesis" => Role::Hypothesis,
            "negated_conjecture" => Role::NegatedConjecture,
            "conjecture" | "question" => Role::Conjecture,
            "type" => {
                let cause = "expected a declaration, such as `name: sort`";
                return Err(InputErrorKind::SyntaxError.at(span, cause));
            }
            "interpretation" | "fi_domain" | "fi_functors" | "fi_predicates" => {
                return Err(unsupported(head.role));
            }
            other => {
                let cause = format!("`{other}` is not a role");
                return Err(InputErrorKind::SyntaxError.at(head.role.0, cause));
            }
        };
        if self.is_clause() && !is_disjunction_of_literals(self.terms(), formula) {
            return Err(self.not_a_clause(span));
        }
        if self.language == "tcf" {
            let count = self.variable_count() as u32;
            let variables: Args = (0..count).map(Term::variable).collect();
            formula = self.bind_in(Symbol::FORALL, &variables, formula);
        } else if self.language == "cnf" && role == Role::Conjecture {
            formula = FreeVariables::default().closure(self.terms(), formula);
        }
        let variables = if self.lets.is_used {
            self.variables.distinct_names()
        } else {
            self.variables.names()
        };
        Ok(Item::Formula {
            name: head.name,
            role,
            formula,
            variables: variables.into(),
            type_variables: self.type_variables,
        })
    }

    pub fn declare(
        &mut self,
        head: Head<'text>,
        typing: Typing,
    ) -> Result<Item<'text>, SpannedError> {
        if head.role.1 != "type" || !self.is_typed() {
            let cause = "a declaration needs `tff` and the role `type`";
            return Err(InputErrorKind::SyntaxError.at(head.role.0, cause));
        }
        let subrole = head.subrole.as_deref();
        self.sorts
            .declare(self.builder, subrole, typing, self.type_variables)?;
        Ok(Item::Declaration(head.name))
    }

    /// In `axiom-1`, the lexer takes the hyphen for the number's sign.
    pub fn numbered_subrole(&self, (span, number): (Span, &str)) -> Result<(), SpannedError> {
        if number.starts_with('-') {
            return Ok(());
        }
        Err(InputErrorKind::SyntaxError
            .at(span, format!("expected `,` or `-`, but found `{number}`")))
    }

    pub fn select_all(&self, (span, word): (Span, &str)) -> Result<(), SpannedError> {
        if word == "all" {
            return Ok(());
        }
        Err(InputErrorKind::SyntaxError.at(span, "expected a list of names, `*` or `all`"))
    }

    /// Where no sort may stand, any will do, and its consumer refuses it.
    pub fn sort(&mut self, name: Name, args: Vec<(Span, Type)>) -> Result<Type, SpannedError> {
        if !self.is_typed() {
            return Ok(Type::INDIVIDUAL);
        }
        let args: TypeList = args.iter().map(|arg| arg.1).collect();
        self.sorts.types.find(&name, &args)
    }

    pub fn tuple_sort(
        &mut self,
        span: Span,
        parts: Vec<(Span, Type)>,
    ) -> Result<Type, SpannedError> {
        let parts: TypeList = parts.iter().map(|part| part.1).collect();
        self.tuple_type(&span, &parts)
    }

    fn tuple_type(&mut self, span: &Span, parts: &[Type]) -> Result<Type, SpannedError> {
        self.sorts.types.check_parts(span, parts)?;
        Ok(self.sorts.types.compose(Shape::Tuple, parts))
    }

    pub fn type_variable(&self, (span, name): (Span, &str)) -> Result<Type, SpannedError> {
        match self.variables.find(name) {
            Some(Argument::Type(ty)) => Ok(ty),
            _ => ill_typed(&(span, name.into()), "is not a type variable here"),
        }
    }

    pub fn type_parameter(
        &mut self,
        name: &'text str,
        (span, kind): (Span, Type),
    ) -> Result<(), SpannedError> {
        if kind != Type::KIND && self.is_typed() {
            let cause = "`!>` over terms is a dependent type, which mep does not read";
            return Err(InputErrorKind::Inappropriate.at(span, cause));
        }
        self.bind_type(span, name).map(drop)
    }

    fn bind_type(&mut self, span: Span, name: &'text str) -> Result<Argument, SpannedError> {
        if self.type_variables == MAX_TYPE_VARIABLES {
            let cause = format!("past the limit of {MAX_TYPE_VARIABLES} type variables");
            return Err(InputErrorKind::InputError.at(span, cause));
        }
        let types = &mut self.sorts.types;
        let ty = if self.is_conjecture {
            types.fresh(name)
        } else {
            self.type_variables += 1;
            types.compose(Shape::Variable(self.type_variables - 1), &[])
        };
        Ok(self.variables.bind_to(name, Argument::Type(ty)))
    }

    /// Applies an application. An undeclared name gives `usual_result`.
    fn resolve<'v>(
        &mut self,
        value: Value<'v>,
        usual_result: Sort,
    ) -> Result<Value<'v>, SpannedError> {
        match value {
            Value::Application(name, count) => self.apply(&name, count, usual_result),
            _ => Ok(value),
        }
    }

    pub fn formula(&mut self, span: Span, value: Value) -> Result<Term, SpannedError> {
        let (name, value) = match value {
            Value::Application(name, count) => {
                let value = self.apply(&name, count, Sort::BOOLEAN)?;
                (Some(name), value)
            }
            _ => (None, value),
        };
        let (term, ty) = self.term(span.clone(), value)?;
        if ty == Type::BOOLEAN {
            return Ok(term);
        }
        let found = self.sorts.name(ty);
        if let Some(name) = name {
            return ill_typed(&name, format!("gives `{found}`, but `$o` is expected here"));
        }
        let kind = if self.is_typed() {
            InputErrorKind::TypeError
        } else {
            InputErrorKind::SyntaxError
        };
        Err(kind.at(
            span,
            format!("expected a formula, but found a term of the sort `{found}`"),
        ))
    }

    /// A term or a formula. An undeclared name gives an individual.
    fn term(&mut self, span: Span, value: Value) -> Result<Typed, SpannedError> {
        match self.resolve(value, Sort::INDIVIDUAL)? {
            Value::Term(term) => Ok(term),
            Value::Generic(_) => Err(misplaced_type_quantifier(span)),
            _ => Err(InputErrorKind::TypeError.at(span, "a type cannot stand here")),
        }
    }

    fn term_like(&mut self, ty: Type, (span, value): (Span, Value)) -> Result<Typed, SpannedError> {
        match ty {
            Type::BOOLEAN => Ok((self.formula(span, value)?, ty)),
            _ => self.side(span, value),
        }
    }

    /// What stands where first-order logic has a term.
    pub fn side(&mut self, span: Span, value: Value) -> Result<Typed, SpannedError> {
        let term = self.term(span.clone(), value)?;
        if term.1 == Type::BOOLEAN && self.language != "tff" {
            let cause = "expected a term; a formula in its place (TXF) needs `tff`";
            return Err(InputErrorKind::SyntaxError.at(span, cause));
        }
        Ok(term)
    }

    pub fn negate(&mut self, start: usize, body: Term) -> Result<Value<'text>, SpannedError> {
        if self.last_quantifier > start {
            return Err(self.not_a_clause(start..start + 1));
        }
        Ok(self.signed(body, false))
    }

    pub fn binary(&mut self, connective: &str, left: Term, right: Term) -> Value<'text> {
        let (head, args, positive) = match connective {
            "=>" => (Symbol::IMPLIES, [left, right], true),
            "<=" => (Symbol::IMPLIES, [right, left], true),
            "<=>" => (Symbol::IFF, [left, right], true),
            "<~>" => (Symbol::IFF, [left, right], false),
            "~|" => (Symbol::OR, [left, right], false),
            _ => (Symbol::AND, [left, right], false),
        };
        let formula = self.terms().apply(head, &args);
        self.signed(formula, positive)
    }

    pub fn equation(
        &mut self,
        span: Span,
        left: Typed,
        right: (Span, Value),
        positive: bool,
    ) -> Result<Value<'text>, SpannedError> {
        let right = self.term_like(left.1, right)?;
        let equation = self.equal(span, left, right)?;
        Ok(self.signed(equation, positive))
    }

    fn equal(&mut self, span: Span, left: Typed, right: Typed) -> Result<Term, SpannedError> {
        if self.sorts.types.root(left.1) != self.sorts.types.root(right.1) {
            let [left, right] = [left.1, right.1].map(|side| self.sorts.name(side));
            return Err(InputErrorKind::TypeError.at(
                span,
                format!("`=` expects `{left}` on both sides, but found `{right}` on the right"),
            ));
        }
        Ok(self.encoder().equal(left, right.0))
    }

    fn signed(&mut self, formula: Term, positive: bool) -> Value<'text> {
        Value::formula(if positive {
            formula
        } else {
            self.terms().not(formula)
        })
    }

    pub fn junction(&mut self, connective: Symbol, count: usize) -> Value<'text> {
        let parts = self.pop(count);
        Value::formula(self.terms().apply(connective, &parts))
    }

    pub fn variable_count(&self) -> usize {
        self.variables.types.len()
    }

    /// Puts a quantifier's variable in scope and on the stack.
    pub fn bind(
        &mut self,
        name: &'text str,
        sort: Option<(Span, Type)>,
    ) -> Result<(), SpannedError> {
        let variable = match sort {
            Some((span, _)) if !self.is_typed() => {
                return Err(
                    InputErrorKind::SyntaxError.at(span, "a variable with a sort needs `tff`")
                );
            }
            Some((span, Type::KIND)) => self.bind_type(span, name)?,
            Some((_, ty)) => self.variables.bind(name, ty),
            None => self.variables.bind(name, Type::INDIVIDUAL),
        };
        self.stack.push(variable);
        Ok(())
    }

    pub fn quantify(
        &mut self,
        (span, quantifier): (Span, Symbol),
        count: usize,
        body: (Span, Value),
    ) -> Result<Value<'text>, SpannedError> {
        let (body, has_generic_body) = match body {
            (_, Value::Generic(formula)) => (formula, true),
            (span, value) => (self.formula(span, value)?, false),
        };
        let variables = self.pop(count);
        // A quantifier of `tcf` reaches to the end of the clause, brackets or none, so it is put on there.
        if self.language == "tcf" {
            if quantifier == Symbol::EXISTS {
                return Err(self.not_a_clause(span));
            }
            self.last_quantifier = self.last_quantifier.max(span.start);
            return Ok(Value::formula(body));
        }
        self.variables.unbind(count);
        let formula = self.bind_in(quantifier, &variables, body);
        match quantifier {
            _ if !has_generic_body && variables.len() == count => Ok(Value::formula(formula)),
            Symbol::FORALL => Ok(Value::Generic(formula)),
            _ => Err(misplaced_type_quantifier(span)),
        }
    }

    fn bind_in(&mut self, quantifier: Symbol, variables: &[Term], body: Term) -> Term {
        let problem = &mut self.builder.problem;
        self.sorts
            .quantify(problem, quantifier, variables, &self.variables.types, body)
    }

    pub fn variable(
        &mut self,
        (span, name): (Span, &'text str),
    ) -> Result<Value<'text>, SpannedError> {
        let variable = match self.variables.find(name) {
            Some(variable) => variable,
            None if self.is_clause() => self.variables.bind_implicitly(name),
            None => {
                let cause = format!(
                    "no quantifier binds `{name}` here; a quantifier's scope may need brackets"
                );
                return Err(InputErrorKind::InputError.at(span, cause));
            }
        };
        Ok(match variable {
            Argument::Term(term) => Value::Term(self.encoder().value(term)),
            Argument::Type(ty) => Value::Type(ty),
        })
    }
}

fn check_count(name: &Name, expected: usize, found: usize) -> Result<(), SpannedError> {
    if expected == found {
        return Ok(());
    }
    ill_typed(
        name,
        format!("expects {expected} arguments, but found {found}"),
    )
}

fn needs_tff((span, text): (Span, &str)) -> SpannedError {
    InputErrorKind::Inappropriate.at(span, format!("`{text}` needs `tff`"))
}

fn misplaced_type_quantifier(span: Span) -> SpannedError {
    let cause =
        "in TF1, a quantifier over types is universal and stands at the start of its formula";
    InputErrorKind::Inappropriate.at(span, cause)
}

fn is_disjunction_of_literals(terms: &Terms, formula: Term) -> bool {
    let is_atomic = |part: Term| !terms.head(part).is_connective() || terms.args(part).is_empty();
    let mut pending = Args::from_slice(&[formula]);
    while let Some(part) = pending.pop() {
        let args = terms.args(part);
        match terms.head(part) {
            Symbol::OR => pending.extend_from_slice(args),
            Symbol::NOT if is_atomic(args[0]) || terms.as_literal(args[0]).is_some() => (),
            _ if is_atomic(part) => (),
            _ => return false,
        }
    }
    true
}
