//! TPTP files and their includes.

mod actions;
mod arithmetic;
mod encoder;
mod includes;
mod lets;
mod lexer;
mod monomorphise;
mod numerals;
mod sorts;
mod syntax;
mod types;
mod variables;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, private_interfaces)]
    grammar,
    "/input/tptp/grammar.rs"
);

use super::builder::{Builder, empty_datatype};
use super::{InputError, InputErrorKind, Source, cures};
use actions::Actions;
use encoder::Encoder;
use hashbrown::HashMap;
use lalrpop_util::ParseError;
use lexer::Token;
use mep_base::diagnostics::SpannedError;
use mep_base::syntax::SyntaxError;
use mep_kernel::logic::{Problem, Role, Statement, Symbol, Term, TermMap};
use monomorphise::{Generic, monomorphise};
use std::path::{Path, PathBuf};
use syntax::{Include, Item, Name, unsupported};

pub use includes::included_files;

const MAX_INCLUDES: usize = 10_000;
const MAX_INCLUDE_DEPTH: usize = 100;

pub(super) fn read(source: &Source, builder: &mut Builder) -> Result<(), InputError> {
    let mut reader = Reader {
        builder,
        sorts: sorts::Sorts::default(),
        open_files: Vec::from_iter(source.path.canonicalize()),
        selections: Vec::new(),
        includes: 0,
        bytes_read: source.text.len() as u64,
        numerals: numerals::Numerals::default(),
        generics: Vec::new(),
    };
    reader.file(source)?;
    let problem = &mut reader.builder.problem;
    let sorts = &mut reader.sorts;
    monomorphise(Encoder { problem, sorts }, reader.generics);
    if let Some(sort) = empty_datatype(problem) {
        return Err(InputErrorKind::TypeError.plain(format_args!(
            "{}: the constructors of the datatype `{}` build no finite value",
            source.name,
            problem.signature.sort_name(sort)
        )));
    }
    join_conjectures(problem);
    Ok(())
}

/// TPTP asks that all conjectures be proved, so several become their conjunction.
fn join_conjectures(problem: &mut Problem) {
    let is_conjecture = |statement: &Statement| statement.role == Role::Conjecture;
    if problem
        .statements
        .iter()
        .filter(|own| is_conjecture(own))
        .count()
        < 2
    {
        return;
    }
    let conjectures: Vec<Statement> = problem
        .statements
        .extract_if(.., |own| is_conjecture(own))
        .collect();
    let mut parts = Vec::new();
    let mut variables = Vec::new();
    for conjecture in &conjectures {
        // Within a statement, a variable's number decides its sort and name.
        let offset = variables.len();
        parts.push(problem.terms.replace(
            conjecture.formula,
            &mut TermMap::new(),
            &mut |_, part| {
                part.is_variable()
                    .then(|| Term::variable((offset + part.index()) as u32))
            },
        ));
        variables.extend(conjecture.variables.split_terminator(','));
    }
    let names: Vec<&str> = conjectures.iter().map(|own| &*own.name).collect();
    problem.statements.push(Statement {
        name: names.join(" & ").into(),
        role: Role::Conjecture,
        formula: problem.terms.junction(Symbol::AND, &parts),
        variables: variables.join(",").into(),
        file: conjectures[0].file.clone(),
    });
}

/// Tells what belongs to TPTP's other languages from a plain syntax error.
fn explain(
    error: ParseError<usize, Token, SpannedError>,
    text: &str,
    is_typed: bool,
) -> SpannedError {
    if let ParseError::UnrecognizedToken {
        token: (start, token, end),
        expected,
    } = &error
    {
        if text[*start..].starts_with("-->") {
            return unsupported((*start..*start + 3, "-->"));
        }
        let is_foreign = match token {
            Token::ForallTypes | Token::Other("?*") => true,
            Token::Other("<" | "+" | "}") => false,
            Token::Other(_) => is_typed,
            _ => false,
        };
        if let Some(cure) = cure(*token, *start, text, expected) {
            let cause = format!("unexpected `{:.40}`: {cure}", &text[*start..*end]);
            return InputErrorKind::SyntaxError.at(*start..*end, cause);
        }
        if is_foreign {
            return unsupported((*start..*end, &text[*start..*end]));
        }
    }
    SyntaxError::from_parser(error, text)
}

fn cure(token: Token, start: usize, text: &str, expected: &[String]) -> Option<String> {
    let expects = |name: &str| expected.iter().any(|own| own.trim_matches('"') == name);
    let usual = cures::TPTP.cure(text, start);
    usual.or_else(|| {
        let cure = match token {
            Token::And | Token::Or | Token::Binary(_) if expects(")") && !expects("(") => {
                "TPTP's connectives have no precedence, so add brackets, as in `(p & q) => r` or `p & (q => r)`"
            }
            Token::Word(_) if expected.len() == 1 && expects("a_variable") => {
                "a variable starts with a capital, as in `! [X] : p(X)`"
            }
            Token::Word(_) if expected.len() == 1 && expects(".") => {
                "the statement before it needs a `.` at its end"
            }
            _ => return None,
        };
        Some(cure.into())
    })
}

struct Reader<'a> {
    builder: &'a mut Builder,
    sorts: sorts::Sorts,
    open_files: Vec<PathBuf>,
    /// For each open include with a selection: how often each of its names was met.
    selections: Vec<HashMap<Box<str>, usize>>,
    includes: usize,
    bytes_read: u64,
    numerals: numerals::Numerals,
    generics: Vec<Generic>,
}

impl Reader<'_> {
    /// Parses one statement at a time, because an include's declarations hold for what follows it.
    fn file(&mut self, source: &Source) -> Result<(), InputError> {
        let mut tokens = lexer::tokens(&source.text).peekable();
        while tokens.peek().is_some() {
            let mut ended = false;
            let statement = std::iter::from_fn(|| {
                let token = if ended { None } else { tokens.next() };
                ended = matches!(token, Some(Ok((_, Token::Stop, _))));
                token
            });
            let mut actions = Actions::new(self.builder, &mut self.sorts, &mut self.numerals);
            let item = grammar::ItemParser::new()
                .parse(&mut actions, statement.fuse())
                .map_err(|error| explain(error, &source.text, actions.is_typed()).locate(source))?;
            let statement = |name, role, formula, variables| Statement {
                name,
                role,
                formula,
                variables,
                file: source.name.clone(),
            };
            let axioms = self
                .sorts
                .axioms
                .drain(..)
                .map(|(name, formula)| statement(name, Role::Axiom, formula, "".into()));
            self.builder.problem.statements.extend(axioms);
            match item {
                Item::Include(include) => self.include(&include, source)?,
                Item::Declaration((_, name)) => _ = self.is_selected(&name),
                Item::Formula {
                    name: (_, name),
                    role,
                    formula,
                    variables,
                    type_variables,
                } => {
                    if self.is_selected(&name) {
                        let statement = statement(name.into(), role, formula, variables);
                        self.add(statement, type_variables);
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, statement: Statement, type_variables: usize) {
        let statements = &mut self.builder.problem.statements;
        if type_variables == 0 {
            statements.push(statement);
        } else {
            self.generics.push(Generic {
                statement,
                type_variables,
                position: statements.len(),
            });
        }
    }

    fn is_selected(&mut self, name: &str) -> bool {
        self.selections
            .iter_mut()
            .rev()
            .all(|selection| selection.get_mut(name).map(|count| *count += 1).is_some())
    }

    fn include(&mut self, include: &Include, parent: &Source) -> Result<(), InputError> {
        let source = self
            .open(&include.path, &parent.path)
            .map_err(|error| error.locate(parent))?;
        if let Some(names) = &include.selection {
            let counts = names.iter().map(|(_, name)| ((**name).into(), 0));
            self.selections.push(counts.collect());
        }
        self.file(&source)?;
        self.open_files.pop();
        if let Some(names) = &include.selection
            && let Some(counts) = self.selections.pop()
            && let Some((span, name)) = names.iter().find(|(_, name)| counts[&**name] != 1)
        {
            let cause = format!(
                "{} has {} formulas named `{name}`",
                include.path.1, counts[&**name]
            );
            return Err(InputErrorKind::InputError
                .at(span.clone(), cause)
                .locate(parent));
        }
        Ok(())
    }

    fn open(&mut self, (span, name): &Name, parent: &Path) -> Result<Source, SpannedError> {
        let refuse = |cause: String| InputErrorKind::InputError.at(span.clone(), cause);
        self.includes += 1;
        if self.includes > MAX_INCLUDES || self.open_files.len() > MAX_INCLUDE_DEPTH {
            return Err(refuse(format!(
                "past the limit of {MAX_INCLUDES} includes, nested {MAX_INCLUDE_DEPTH} deep"
            )));
        }
        let path = includes::find(name, parent).ok_or_else(|| {
            refuse(format!(
                "cannot find {name} beside this file or under $TPTP"
            ))
        })?;
        let unreadable =
            |error: std::io::Error| refuse(format!("cannot read {}: {error}", path.display()));
        let identity = path.canonicalize().map_err(unreadable)?;
        if self.open_files.contains(&identity) {
            return Err(refuse(format!("{name} includes itself")));
        }
        self.open_files.push(identity);
        let source =
            Source::read(&path, std::fs::File::open(&path), self.bytes_read).map_err(unreadable)?;
        self.bytes_read += source.text.len() as u64;
        Ok(source)
    }
}
