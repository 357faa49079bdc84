//! SMT-LIB 2.6 scripts.

pub(crate) mod context;
mod datatypes;
mod encoder;
pub(crate) mod error;
mod functions;
mod generic;
pub(crate) mod lexer;
mod opaque;
mod schemas;
mod scope;
pub(crate) mod script;
pub(crate) mod syntax;
mod theories;
pub(crate) mod translate;
mod types;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/input/smtlib/grammar.rs"
);

pub(crate) use lexer::quoted;

use error::{Error, Result};
use lexer::{Lexer, Token};
use mep_base::diagnostics::SpannedError;
use mep_base::source::Source;
use mep_kernel::logic::Problem;
use script::Script;
use syntax::{Command, Spanned, TermId};

/// The assertions in force at the script's one `check-sat`, or at its end if it has none.
pub(super) fn read(source: &Source) -> Result<Problem, SpannedError> {
    let mut script = Script::new(source.name.clone());
    let mut lexer = Lexer::new(&source.text);
    let assumptions = run_to_check(&mut script, &mut lexer)?;
    if assumptions.is_some() {
        refuse_another_check(&mut script, &mut lexer)?;
    }
    let (syntax, mut context) = script.into_context()?;
    context.pose(&syntax, &assumptions.unwrap_or_default())?;
    Ok(context.encoder.encoding.problem)
}

/// Gives the assumptions of the first check, or None if the script ends without one.
fn run_to_check(script: &mut Script, lexer: &mut Lexer) -> Result<Option<Vec<TermId>>> {
    while let Some(Spanned { span, value }) = script.parse(lexer)? {
        let done = match value {
            Command::Add(addition) => script.add(addition),
            Command::CheckSatAssuming(assumptions) => return Ok(Some(assumptions)),
            Command::GetValue(_) => Ok(()),
            Command::Other(name, args) => {
                let name = script.syntax[name].to_owned();
                let args: Vec<&str> = args.iter().map(|it| &lexer.source()[it.range()]).collect();
                match (&name[..], &args[..]) {
                    ("check-sat", []) => return Ok(Some(Vec::new())),
                    ("exit", []) => break,
                    _ => pass_over(script, &name, &args),
                }
            }
        };
        done.map_err(|error| error.at(span))?;
    }
    Ok(None)
}

/// An unknown command may assert something, so only those that ask or set are passed over.
fn pass_over(script: &mut Script, name: &str, args: &[&str]) -> Result<()> {
    let is_harmless =
        matches!(name, "set-info" | "set-option" | "echo") || name.starts_with("get-");
    if script.manage(name, args)? || is_harmless {
        return Ok(());
    }
    Err(Error::unsupported(format!(
        "SMT-LIB 2.6 has no command `{name}` with such arguments"
    )))
}

fn refuse_another_check(script: &mut Script, lexer: &mut Lexer) -> Result<()> {
    while let Some(Spanned { span, value }) = script.parse(lexer)? {
        match value {
            Command::Other(name, _) if &script.syntax[name] == "exit" => break,
            Command::Other(name, _) if &script.syntax[name] != "check-sat" => {}
            Command::Add(_) | Command::GetValue(_) => {}
            Command::Other(..) | Command::CheckSatAssuming(_) => {
                let cause = "a problem has one `check-sat`; `mep smt` answers a script of several";
                return Err(Error::unsupported(cause).at(span));
            }
        }
    }
    Ok(())
}

/// The word after a script's `(set-info :status`.
pub fn stated_status(text: &str) -> Option<&str> {
    let mut tokens = Lexer::new(text).map_while(|token| token.ok());
    tokens.find(|&token| token == Token::Keyword(":status"))?;
    match tokens.next()? {
        Token::Symbol(status) => Some(status),
        _ => None,
    }
}
