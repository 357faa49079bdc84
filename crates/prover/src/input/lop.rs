//! A LOP file as a set of clauses, or as a program; and a `.pl1` file as a formula.

use super::builder::{Builder, unescape};
use super::{InputErrorKind, Source, cures};
use hashbrown::HashMap;
use lop::{Form, Shape};
use mep_base::deep;
use mep_base::diagnostics::SpannedError;
use mep_kernel::logic::{
    Args, BuiltIn, Origin, ProgramClause, Role, Sort, Statement, Symbol, Term,
};

pub(super) fn read(source: &Source, builder: &mut Builder) -> Result<(), SpannedError> {
    let clauses =
        lop::parse(&source.text).map_err(|error| cures::add(error, &source.text, &cures::LOP))?;
    let is_program = clauses.iter().any(|clause| {
        !clause.constraints.is_empty()
            || clause
                .head
                .iter()
                .chain(&clause.tail)
                .any(|literal| !is_pure(&literal.atom, true))
    });
    let mut program = Vec::new();
    let mut line = 1;
    let mut counted = 0;
    for (index, clause) in clauses.iter().enumerate() {
        builder.starts.push(clause.span.start);
        let mut reader = ClauseReader::new(builder, is_program);
        let formula = reader.clause(clause)?;
        let starts = matches!(clause.form, Form::Goal | Form::Query);
        if is_program {
            line += source.text
                [std::mem::replace(&mut counted, clause.span.start)..clause.span.start]
                .matches('\n')
                .count();
            let constraints = clause
                .constraints
                .iter()
                .map(|constraint| reader.constraint(constraint))
                .collect::<Result<_, _>>()?;
            let fans = matches!(clause.form, Form::Axiom | Form::Goal);
            let variables = reader.names.len() as u32;
            program.push(ProgramClause {
                starts,
                has_head: !clause.head.is_empty(),
                fans,
                constraints,
                variables,
                place: format!("{}:{line}", source.name).into(),
            });
        }
        let name = clause
            .label
            .map_or_else(|| format!("clause_{}", index + 1).into(), Into::into);
        reader.finish(
            source,
            name,
            if starts {
                Role::NegatedConjecture
            } else {
                Role::Axiom
            },
            formula,
        );
    }
    let signature = builder.problem.signature.clone();
    if signature
        .symbols()
        .any(|symbol| &*signature[symbol].name == "$functor")
    {
        // It gives a function's name as a constant.
        let functions = signature.symbols().filter(|&symbol| {
            signature[symbol].is_function() && !signature[symbol].args.is_empty()
        });
        functions.for_each(|function| {
            _ = builder.symbol(&signature[function].name, 0, Sort::INDIVIDUAL, Origin::Word)
        });
    }
    builder.problem.is_question = clauses.iter().any(|clause| clause.form == Form::Query);
    builder.problem.program = is_program.then_some(program);
    Ok(())
}

pub(super) fn read_formula(source: &Source, builder: &mut Builder) -> Result<(), SpannedError> {
    let mut reader = ClauseReader::new(builder, false);
    let formula = reader.formula(&lop::parse_formula(&source.text)?)?;
    reader.finish(source, "formula".into(), Role::Axiom, formula);
    Ok(())
}

fn is_pure(term: &lop::Term, is_atom: bool) -> bool {
    match (term.shape, &term.args[..]) {
        (Shape::BuiltIn("$true" | "$false" | "$fail"), [])
        | (
            Shape::Operator("-"),
            [
                lop::Term {
                    shape: Shape::Number(_),
                    ..
                },
            ],
        ) => true,
        (Shape::BuiltIn("$unify") | Shape::Operator("=" | "!="), [left, right]) if is_atom => {
            is_pure(left, false) && is_pure(right, false)
        }
        (Shape::BuiltIn(_) | Shape::Global(_) | Shape::Operator(_), _) => false,
        (_, args) => deep(|| args.iter().all(|arg| is_pure(arg, false))),
    }
}

/// What a term may hold where it stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Plain,
    Expression,
    Pattern,
}

struct ClauseReader<'a, 'text> {
    builder: &'a mut Builder,
    is_program: bool,
    variables: HashMap<&'text str, Term>,
    /// By variable.
    names: Vec<&'text str>,
    /// Literals that fetch the global variables of the literal being read.
    fetches: Args,
}

impl<'a, 'text> ClauseReader<'a, 'text> {
    fn new(builder: &'a mut Builder, is_program: bool) -> Self {
        Self {
            builder,
            is_program,
            variables: HashMap::new(),
            names: Vec::new(),
            fetches: Args::new(),
        }
    }

    fn finish(self, source: &Source, name: Box<str>, role: Role, formula: Term) {
        self.builder.problem.statements.push(Statement {
            name,
            role,
            formula,
            variables: self.names.join(",").into(),
            file: source.name.clone(),
        });
    }

    fn clause(&mut self, clause: &lop::Clause<'text>) -> Result<Term, SpannedError> {
        let mut literals: Args = clause
            .head
            .iter()
            .map(|literal| self.literal(&literal.atom, literal.positive))
            .collect::<Result<_, _>>()?;
        for literal in &clause.tail {
            let negation = self.tail_literal(literal)?;
            literals.extend(self.fetches.drain(..).chain([negation]));
        }
        literals.append(&mut self.fetches);
        Ok(self.builder.problem.terms.junction(Symbol::OR, &literals))
    }

    fn tail_literal(&mut self, literal: &lop::Literal<'text>) -> Result<Term, SpannedError> {
        let (atom, refuse) = (&literal.atom, |kind: InputErrorKind, cause: String| {
            Err(kind.at(literal.atom.span.clone(), cause))
        });
        let (Shape::BuiltIn(name) | Shape::Operator(name), true) = (atom.shape, self.is_program)
        else {
            return self.literal(atom, !literal.positive);
        };
        let Some(built_in) = BuiltIn::named(name, atom.args.len()) else {
            return refuse(
                InputErrorKind::Inappropriate,
                format!(
                    "mep does not have the built-in `{name}/{}`",
                    atom.args.len()
                ),
            );
        };
        if !literal.positive {
            return refuse(
                InputErrorKind::SyntaxError,
                format!("the built-in `{name}` takes no `~`"),
            );
        }
        let mut args = Args::new();
        for (place, arg) in atom.args.iter().enumerate() {
            args.push(match (built_in, place, arg.shape) {
                (BuiltIn::Assign | BuiltIn::AssignValue, 0, Shape::Global(global)) => self
                    .builder
                    .apply(global, Sort::INDIVIDUAL, Origin::BuiltIn, &[]),
                (BuiltIn::Assign | BuiltIn::AssignValue, 0, _) => {
                    return refuse(
                        InputErrorKind::SyntaxError,
                        format!("`{name}` needs a global variable on its left"),
                    );
                }
                (BuiltIn::Is | BuiltIn::AssignValue, 1, _) | (BuiltIn::Compare(_), ..) => {
                    self.term(arg, Sort::INDIVIDUAL, Place::Expression)?
                }
                _ => self.term(arg, Sort::INDIVIDUAL, Place::Plain)?,
            });
        }
        let atom = self
            .builder
            .apply(name, Sort::BOOLEAN, Origin::BuiltIn, &args);
        Ok(self.builder.problem.terms.not(atom))
    }

    fn literal(&mut self, atom: &lop::Term<'text>, positive: bool) -> Result<Term, SpannedError> {
        let (formula, positive) = match (atom.shape, atom.args.len()) {
            (Shape::BuiltIn(name) | Shape::Operator(name), _) if self.is_program => {
                return Err(InputErrorKind::Inappropriate.at(
                    atom.span.clone(),
                    format!("in a LOP program, `{name}` is a built-in and belongs in a tail"),
                ));
            }
            (Shape::BuiltIn(name), 0) => {
                return Ok(self
                    .builder
                    .problem
                    .terms
                    .truth((name == "$true") == positive));
            }
            (Shape::Operator(_) | Shape::BuiltIn(_) | Shape::Name("equal"), 2) => {
                let sides = self.arguments(atom, Place::Plain)?;
                let problem = &mut self.builder.problem;
                (
                    problem
                        .terms
                        .apply(problem.signature.equality(Sort::INDIVIDUAL), &sides),
                    positive != (atom.shape == Shape::Operator("!=")),
                )
            }
            _ => (self.term(atom, Sort::BOOLEAN, Place::Plain)?, positive),
        };
        Ok(if positive {
            formula
        } else {
            self.builder.problem.terms.not(formula)
        })
    }

    fn constraint(
        &mut self,
        constraint: &lop::Constraint<'text>,
    ) -> Result<(Term, Term), SpannedError> {
        let pair = (
            self.term(&constraint.left, Sort::INDIVIDUAL, Place::Plain)?,
            self.term(&constraint.right, Sort::INDIVIDUAL, Place::Pattern)?,
        );
        let span = constraint.left.span.start..constraint.right.span.end;
        self.fetches.is_empty().then_some(pair).ok_or_else(|| {
            InputErrorKind::Inappropriate.at(span, "a constraint cannot have a global variable")
        })
    }

    fn formula(&mut self, formula: &lop::Term<'text>) -> Result<Term, SpannedError> {
        let Shape::Operator(connective) = formula.shape else {
            return self.literal(formula, true);
        };
        let (bound, parts) = formula
            .args
            .split_at(if matches!(connective, "forall" | "exists") {
                formula.args.len() - 1
            } else {
                0
            });
        let names = bound.iter().filter_map(|variable| {
            if let Shape::Variable(name) = variable.shape {
                Some(name)
            } else {
                None
            }
        });
        let shadowed: Vec<_> = names
            .map(|name| (name, self.variables.remove(name), self.variable(name)))
            .collect();
        let mut args: Args = shadowed.iter().map(|&(.., variable)| variable).collect();
        for part in parts {
            args.push(deep(|| self.formula(part))?);
        }
        for &(name, outer, _) in shadowed.iter().rev() {
            self.variables.remove(name);
            self.variables.extend(outer.map(|outer| (name, outer)));
        }
        let head = match connective {
            "~" => Symbol::NOT,
            "&" => Symbol::AND,
            ";" => Symbol::OR,
            "->" => Symbol::IMPLIES,
            "<->" => Symbol::IFF,
            quantifier => Symbol::FORALL.under_sign(quantifier == "forall"),
        };
        Ok(self.builder.problem.terms.apply(head, &args))
    }

    fn arguments(&mut self, term: &lop::Term<'text>, place: Place) -> Result<Args, SpannedError> {
        deep(|| {
            term.args
                .iter()
                .map(|arg| self.term(arg, Sort::INDIVIDUAL, place))
                .collect()
        })
    }

    fn term(
        &mut self,
        term: &lop::Term<'text>,
        result: Sort,
        place: Place,
    ) -> Result<Term, SpannedError> {
        let misplaced =
            |kind: InputErrorKind, cause: String| Err(kind.at(term.span.clone(), cause));
        let (name, origin) = match (term.shape, term.args.as_slice()) {
            (Shape::Variable(name), _) => return Ok(self.variable(name)),
            (Shape::Global(name), _) => return Ok(self.fetch(name)),
            (Shape::List { has_rest }, _) => return self.list(term, has_rest, place),
            (Shape::Number(digits), _) => (number("", digits).into(), Origin::Word),
            (
                Shape::Operator("-"),
                &[
                    lop::Term {
                        shape: Shape::Number(digits),
                        ..
                    },
                ],
            ) => {
                return Ok(self
                    .builder
                    .apply(&number("-", digits), result, Origin::Word, &[]));
            }
            (Shape::Name(name), _) => (name.into(), Origin::Word),
            // In E, the one dialect with single quotes, `'a'` is not `a`.
            (Shape::Quoted(name), _) if lop::is_plain_name(name) => {
                (format!("'{name}'").into(), Origin::Word)
            }
            (Shape::Quoted(name), _) => (unescape(name), Origin::Word),
            (Shape::Operator(name), _) if place == Place::Expression => {
                (name.into(), Origin::BuiltIn)
            }
            (Shape::ConstraintVariable(name), _) if place == Place::Pattern => {
                (name.into(), Origin::Wildcard)
            }
            (Shape::Operator(name), _) => {
                return misplaced(
                    InputErrorKind::SyntaxError,
                    format!(
                        "`{name}` belongs after `is` or in a comparison; an expression is not a term"
                    ),
                );
            }
            (Shape::ConstraintVariable(name), _) => {
                return misplaced(
                    InputErrorKind::Inappropriate,
                    format!("`{name}` belongs on the right of `=/=`"),
                );
            }
            (Shape::BuiltIn(name), _) => {
                return misplaced(
                    InputErrorKind::Inappropriate,
                    format!("`{name}` is not a term"),
                );
            }
        };
        let args = self.arguments(term, place)?;
        Ok(self.builder.apply(&name, result, origin, &args))
    }

    fn variable(&mut self, name: &'text str) -> Term {
        let fresh = Term::variable(self.names.len() as u32);
        let variable = if name == "_" {
            fresh
        } else {
            *self.variables.entry(name).or_insert(fresh)
        };
        self.names.extend((variable == fresh).then_some(name));
        variable
    }

    fn fetch(&mut self, global: &str) -> Term {
        let args = [
            self.builder
                .apply(global, Sort::INDIVIDUAL, Origin::BuiltIn, &[]),
            self.variable("_"),
        ];
        let atom = self
            .builder
            .apply("$Fetch", Sort::BOOLEAN, Origin::BuiltIn, &args);
        self.fetches.push(self.builder.problem.terms.not(atom));
        args[1]
    }

    fn list(
        &mut self,
        list: &lop::Term<'text>,
        has_rest: bool,
        place: Place,
    ) -> Result<Term, SpannedError> {
        let mut elements = self.arguments(list, place)?;
        let rest = if has_rest { elements.pop() } else { None };
        let rest = rest.unwrap_or_else(|| {
            self.builder
                .apply("[]", Sort::INDIVIDUAL, Origin::List, &[])
        });
        Ok(elements.iter().rfold(rest, |rest, &first| {
            self.builder
                .apply("[|]", Sort::INDIVIDUAL, Origin::List, &[first, rest])
        }))
    }
}

fn number(sign: &str, digits: &str) -> String {
    match digits.trim_start_matches('0') {
        "" => "0".into(),
        magnitude => format!("{sign}{magnitude}"),
    }
}
