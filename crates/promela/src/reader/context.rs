//! What tokens mean by their context, and the semicolons that may be left out. After this, one token of lookahead parses Promela.

use super::Refusal;
use super::lexer::{Lexeme, Token};
use hashbrown::HashSet;

/// Of blocks, selections and loops.
const MAX_NESTING: usize = 200;

fn declared_after<'a>(keyword: &str, lexemes: &[Lexeme<'a>]) -> HashSet<&'a str> {
    let pairs = lexemes.windows(2).filter(|pair| pair[0].fixed() == keyword);
    pairs.filter_map(|pair| pair[1].name()).collect()
}

/// The labels that remote references name.
pub fn remote_labels<'a>(lexemes: &[Lexeme<'a>]) -> HashSet<&'a str> {
    declared_after("@", lexemes)
}

/// The grammar's spelling of a token within a formula.
fn temporal(spelling: &str) -> Option<&'static str> {
    Some(match spelling {
        "always" => "[]",
        "eventually" => "<>",
        "X" | "next" => "X",
        "U" | "until" | "stronguntil" => "U",
        "W" | "weakuntil" => "W",
        "V" | "release" => "V",
        "->" | "implies" => "implies",
        "equivalent" => "<->",
        "/\\" => "&&",
        "\\/" => "||",
        _ => return None,
    })
}

#[rustfmt::skip]
fn starts_statement(lexeme: &Lexeme) -> bool {
    !matches!(
        lexeme.fixed(),
        ";" | "->" | "::" | "}" | "fi" | "od" | "unless" | "of" | "priority" | "," | "." | ":" | "@" | "=" | "[" | "?" | "??"
        | "&&" | "||" | "&" | "|" | "^" | "+" | "*" | "/" | "%" | "==" | "!=" | "<" | ">" | "<=" | ">=" | "<<" | ">>"
    )
}

fn implies_semicolon(last: &Lexeme, next: &Lexeme) -> bool {
    let may_end = match last.fixed() {
        "}" | "fi" | "od" | "else" => true,
        "" | ")" | "]" | "++" | "--" | "break" | "skip" | "true" | "false" => next.starts_line,
        _ => false,
    };
    may_end && starts_statement(next)
}

pub fn resolve<'a>(lexemes: &[Lexeme<'a>]) -> Result<Vec<Lexeme<'a>>, Refusal> {
    let types = declared_after("typedef", lexemes);
    let proctypes = declared_after("proctype", lexemes);
    let mut output: Vec<Lexeme<'a>> = Vec::with_capacity(lexemes.len());
    let mut blocks: usize = 0;
    let mut brackets: usize = 0;
    let mut is_in_formula = false;
    let mut is_in_loop_head = false;
    for (at, lexeme) in lexemes.iter().enumerate() {
        let next = lexemes.get(at + 1).map_or("", Lexeme::fixed);
        let last = output.last().map_or("", Lexeme::fixed);
        let is_member = matches!(last, "." | "@");
        let token = match lexeme.token {
            _ if is_in_formula
                && blocks > 0
                && !is_member
                && let Some(operator) = temporal(lexeme.spelling) =>
            {
                Token::Fixed(operator)
            }
            Token::Name("in") if is_in_loop_head && last != "(" => Token::Fixed("in"),
            Token::Name(name) if !is_member && types.contains(name) => Token::TypeName(name),
            Token::Name(name) if matches!(next, "@" | ":" | "[") && proctypes.contains(name) => {
                Token::ProctypeName(name)
            }
            token => token,
        };
        if blocks > 0
            && brackets == 0
            && !is_in_formula
            && output
                .last()
                .is_some_and(|last| implies_semicolon(last, lexeme))
        {
            output.push(lexeme.implied(";"));
        }
        output.push(Lexeme {
            token,
            ..lexeme.clone()
        });
        match output[output.len() - 1].fixed() {
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.saturating_sub(1),
            "{" | "if" | "do" => blocks += 1,
            "}" | "fi" | "od" => {
                blocks = blocks.saturating_sub(1);
                is_in_formula = false;
            }
            "ltl" => is_in_formula = true,
            "for" => is_in_loop_head = true,
            "in" | ":" => is_in_loop_head = false,
            _ => (),
        }
        if blocks > MAX_NESTING {
            let cause = format!("statements may nest {MAX_NESTING} deep");
            return Err(Refusal::syntax(lexeme.span.clone(), cause));
        }
    }
    Ok(output)
}
