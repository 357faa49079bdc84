//! The precedence of PSL's operators. A prefix may bind less tightly than the infix before it, as in
//! `p & always q | r`, so the grammar gives a flat row of operators and operands.

use super::syntax::{Form, Phrase, Span, Tree};
use mep_base::diagnostics::{InputErrorKind, SpannedError};

pub enum Part<'a> {
    Operand(Phrase),
    Prefix(Span, &'a str),
    Infix(Span, &'a str),
    /// `? then :`
    Choice(Phrase),
    /// `forall` or `forany`, with its name and its values.
    Replicator(Span, &'a str, &'a str, Vec<Phrase>),
}

const IMPLICATION: u8 = 2;
const CHOICE: u8 = 9;

impl Part<'_> {
    /// As in NuSMV's grammar. Higher is tighter.
    fn level(&self) -> u8 {
        match *self {
            Self::Replicator(..) => 0,
            Self::Prefix(_, "always" | "never" | "G") => 1,
            Self::Infix(_, "->" | "<->") => IMPLICATION,
            Self::Prefix(_, "eventually!" | "next" | "next!") => 3,
            Self::Infix(_, operator) if operator.starts_with("before") => 4,
            Self::Infix(_, operator) if operator.starts_with("until") => 5,
            Self::Prefix(_, "!" | "-") | Self::Operand(_) => 20,
            Self::Prefix(..) => 6,
            Self::Infix(_, "in") => 7,
            Self::Infix(_, "union") => 8,
            Self::Choice(_) => CHOICE,
            Self::Infix(_, "||") => 10,
            Self::Infix(_, "&&") => 11,
            Self::Infix(_, "|") => 12,
            Self::Infix(_, "xor" | "xnor" | "^") => 13,
            Self::Infix(_, "&") => 14,
            Self::Infix(_, "=" | "==" | "!=") => 15,
            Self::Infix(_, "<" | "<=" | ">" | ">=") => 16,
            Self::Infix(_, "<<" | ">>") => 17,
            Self::Infix(_, "+" | "-") => 18,
            Self::Infix(..) => 19,
        }
    }
}

/// The operator of SMV that means the same, if it has one. On infinite runs `next` is as strong as `next!`.
pub fn in_smv(operator: &str) -> &str {
    match operator {
        "always" | "next_a" | "next_a!" => "G",
        "eventually!" | "next_e" | "next_e!" => "F",
        "next" | "next!" | "X!" => "X",
        "until!" => "U",
        "W" => "until",
        "||" => "|",
        "&&" => "&",
        "^" => "xor",
        "==" => "=",
        "%" => "mod",
        other => other,
    }
}

/// Dijkstra's shunting yard.
pub fn arrange<'a>(tree: &mut Tree<'a>, row: Vec<Part<'a>>) -> Result<Phrase, SpannedError> {
    let mut operands = Vec::new();
    let mut waiting: Vec<Part> = Vec::new();
    for part in row {
        let level = part.level();
        match &part {
            Part::Operand(phrase) => {
                operands.push(*phrase);
                continue;
            }
            Part::Prefix(span, operator) if operator.starts_with("next_") => {
                let cause = format!("`{operator}` needs a range, as in `{operator}[1:3](p)`");
                return Err(InputErrorKind::SyntaxError.at(span.clone(), cause));
            }
            Part::Prefix(..) | Part::Replicator(..) => (),
            Part::Infix(..) | Part::Choice(_) => {
                let is_tighter =
                    |top: &mut Part| top.level() > level || top.level() == level && level != CHOICE;
                while let Some(top) = waiting.pop_if(is_tighter) {
                    if let (Part::Infix(span, _), IMPLICATION) = (&part, top.level()) {
                        let cause = "PSL and NuSMV group a chain of `->` differently; add brackets";
                        return Err(InputErrorKind::SyntaxError.at(span.clone(), cause));
                    }
                    apply(tree, top, &mut operands);
                }
            }
        }
        waiting.push(part);
    }
    while let Some(top) = waiting.pop() {
        apply(tree, top, &mut operands);
    }
    Ok(operands[0])
}

fn apply<'a>(tree: &mut Tree<'a>, operator: Part<'a>, operands: &mut Vec<Phrase>) {
    let mut pop = || {
        operands
            .pop()
            .expect("the grammar gives each operator its operands")
    };
    let last = pop();
    let (start, form) = match operator {
        Part::Prefix(span, operator) => (span.start, Form::Operation(in_smv(operator), vec![last])),
        Part::Replicator(span, keyword, name, values) => {
            let connective = if keyword == "forall" { "&" } else { "|" };
            (
                span.start,
                Form::Replication(connective, name, values, last),
            )
        }
        Part::Infix(_, operator) => {
            let first = pop();
            let form = Form::Operation(in_smv(operator), vec![first, last]);
            (tree.span(first).start, form)
        }
        Part::Choice(then) => {
            let first = pop();
            let form = Form::Operation("?", vec![first, then, last]);
            (tree.span(first).start, form)
        }
        Part::Operand(_) => unreachable!("only operators wait"),
    };
    operands.push(tree.add(start..tree.span(last).end, form));
}

/// The place of something that PSL has beyond LTL and CTL, if the tokens show one.
pub fn sequence_operator(text: &str, span: Span) -> Option<Span> {
    use super::lexer::{Token, property_tokens};
    let mut brackets = Vec::new();
    let mut last = Token::Property;
    for (start, token, end) in property_tokens(text, span).flatten() {
        let is_of_sequences = match (std::mem::replace(&mut last, token), token) {
            (_, Token::Fixed("|->" | "|=>") | Token::Name("abort")) => true,
            (_, Token::Name(name)) => name.starts_with("within") || name.starts_with("whilenot"),
            (Token::Fixed("["), Token::Fixed("*" | "+" | "=" | "->")) => true,
            (Token::Fixed("}"), Token::Fixed("(" | "!")) => true,
            (_, Token::Fixed(";")) => brackets.last() == Some(&"{"),
            (_, Token::Fixed(opening @ ("{" | "case"))) => {
                brackets.push(opening);
                false
            }
            (_, Token::Fixed("}" | "esac")) => {
                brackets.pop();
                false
            }
            _ => false,
        };
        if is_of_sequences {
            return Some(start..end);
        }
    }
    None
}
