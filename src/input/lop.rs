//! A pure LOP file as a set of clauses.

use super::builder::{Builder, unescape};
use super::error::Flaw;
use super::{Fault, Source};
use crate::logic::{Args, Origin, Role, Sort, Statement, Symbol, Term, deep};
use hashbrown::HashMap;
use lop::{Form, Shape};

pub(super) fn read(source: &Source, builder: &mut Builder) -> Result<(), Flaw> {
    for (index, clause) in lop::parse(&source.text)?.into_iter().enumerate() {
        if let Some(constraint) = clause.constraints.first() {
            return Err(program_feature(&constraint.left, "a constraint"));
        }
        let mut reader = ClauseReader { builder, variables: HashMap::new(), variable_count: 0 };
        let head = clause.head.iter().map(|literal| (&literal.atom, literal.positive));
        let tail = clause.tail.iter().map(|literal| (&literal.atom, !literal.positive));
        let literals: Args =
            head.chain(tail).map(|(atom, positive)| reader.literal(atom, positive)).collect::<Result<_, _>>()?;
        let statement = Statement {
            name: clause.label.map_or_else(|| format!("clause_{}", index + 1).into(), Into::into),
            role: if matches!(clause.form, Form::Goal | Form::Query) { Role::NegatedConjecture } else { Role::Axiom },
            formula: builder.problem.terms.junction(Symbol::OR, &literals),
            file: source.name.clone(),
        };
        builder.problem.statements.push(statement);
    }
    Ok(())
}

fn program_feature(term: &lop::Term, feature: &str) -> Flaw {
    Fault::Inappropriate
        .at(term.span.clone(), format!("{feature} makes this file a LOP program, and mep reads pure clauses only"))
}

struct ClauseReader<'a, 'text> {
    builder: &'a mut Builder,
    variables: HashMap<&'text str, Term>,
    variable_count: u32,
}

impl<'text> ClauseReader<'_, 'text> {
    fn literal(&mut self, atom: &lop::Term<'text>, positive: bool) -> Result<Term, Flaw> {
        let (formula, positive) = match (atom.shape, atom.args.len()) {
            (Shape::BuiltIn(name @ ("$true" | "$false" | "$fail")), 0) => {
                return Ok(self.builder.problem.terms.truth((name == "$true") == positive));
            }
            (Shape::Operator("=" | "!=") | Shape::Name("equal"), 2) => {
                let sides = self.arguments(atom)?;
                let problem = &mut self.builder.problem;
                (
                    problem.terms.apply(problem.signature.equality(Sort::INDIVIDUAL), &sides),
                    positive != (atom.shape == Shape::Operator("!=")),
                )
            }
            _ => (self.term(atom, Sort::BOOLEAN)?, positive),
        };
        Ok(if positive { formula } else { self.builder.problem.terms.not(formula) })
    }

    fn arguments(&mut self, term: &lop::Term<'text>) -> Result<Args, Flaw> {
        deep(|| term.args.iter().map(|arg| self.term(arg, Sort::INDIVIDUAL)).collect())
    }

    fn term(&mut self, term: &lop::Term<'text>, result: Sort) -> Result<Term, Flaw> {
        let name = match (term.shape, term.args.as_slice()) {
            (Shape::Variable(name), _) => return Ok(self.variable(name)),
            (Shape::List { has_rest }, _) => return self.list(term, has_rest),
            (Shape::Number(digits), _) => return Ok(self.number("", digits)),
            (Shape::Operator("-"), &[lop::Term { shape: Shape::Number(digits), .. }]) => {
                return Ok(self.number("-", digits));
            }
            (Shape::Name(name), _) => name.into(),
            // In E, the one dialect with single quotes, `'a'` is not `a`.
            (Shape::Quoted(name), _) if lop::is_plain_name(name) => format!("'{name}'").into(),
            (Shape::Quoted(name), _) => unescape(name),
            (
                Shape::BuiltIn(name) | Shape::Global(name) | Shape::ConstraintVariable(name) | Shape::Operator(name),
                _,
            ) => {
                return Err(program_feature(term, &format!("`{name}`")));
            }
        };
        let args = self.arguments(term)?;
        Ok(self.builder.apply(&name, result, Origin::Word, &args))
    }

    fn variable(&mut self, name: &'text str) -> Term {
        let fresh = Term::variable(self.variable_count);
        let variable = if name == "_" { fresh } else { *self.variables.entry(name).or_insert(fresh) };
        self.variable_count += u32::from(variable == fresh);
        variable
    }

    fn number(&mut self, sign: &str, digits: &str) -> Term {
        let name = match digits.trim_start_matches('0') {
            "" => "0".into(),
            magnitude => format!("{sign}{magnitude}"),
        };
        self.builder.apply(&name, Sort::INDIVIDUAL, Origin::Word, &[])
    }

    fn list(&mut self, list: &lop::Term<'text>, has_rest: bool) -> Result<Term, Flaw> {
        let mut elements = self.arguments(list)?;
        let rest = if has_rest { elements.pop() } else { None };
        let rest = rest.unwrap_or_else(|| self.builder.apply("[]", Sort::INDIVIDUAL, Origin::List, &[]));
        Ok(elements
            .iter()
            .rfold(rest, |rest, &first| self.builder.apply("[|]", Sort::INDIVIDUAL, Origin::List, &[first, rest])))
    }
}
