//! Expanding `inline`s. As in SPIN, an argument replaces its parameter token by token, with no brackets around it.

use super::Refusal;
use super::lexer::{Lexeme, Token};
use hashbrown::HashMap;

const MAX_TOKENS: usize = 4_000_000;
const MAX_NESTING: usize = 100;

#[derive(Clone)]
struct Inline<'a> {
    parameters: Vec<&'a str>,
    /// With its braces.
    body: Vec<Lexeme<'a>>,
}

#[derive(Default)]
struct Expander<'a> {
    inlines: HashMap<&'a str, Inline<'a>>,
    /// The inlines that are being expanded.
    open: Vec<&'a str>,
    output: Vec<Lexeme<'a>>,
}

pub fn expand<'a>(lexemes: &[Lexeme<'a>]) -> Result<Vec<Lexeme<'a>>, Refusal> {
    let mut expander = Expander::default();
    expander.copy(lexemes)?;
    Ok(expander.output)
}

fn nesting(lexeme: &Lexeme) -> isize {
    match lexeme.fixed() {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Splits after the bracket that closes the first token, which must be `opening`.
fn bracketed<'s, 'a>(
    lexemes: &'s [Lexeme<'a>],
    opening: &str,
    before: &Lexeme,
) -> Result<(&'s [Lexeme<'a>], &'s [Lexeme<'a>]), Refusal> {
    let first = lexemes.first().unwrap_or(before);
    if first.fixed() != opening {
        let cause = format!("expected `{opening}`");
        return Err(Refusal::syntax(first.span.clone(), cause));
    }
    let mut depth = 0;
    let last = lexemes.iter().position(|lexeme| {
        depth += nesting(lexeme);
        depth == 0
    });
    let unclosed = || Refusal::syntax(first.span.clone(), "this bracket is not closed");
    Ok(lexemes.split_at(last.ok_or_else(unclosed)? + 1))
}

/// The items between the brackets of a list.
fn items<'s, 'a>(list: &'s [Lexeme<'a>]) -> Vec<&'s [Lexeme<'a>]> {
    let inner = &list[1..list.len() - 1];
    if inner.is_empty() {
        return Vec::new();
    }
    let mut depth = 0;
    let is_separator = |lexeme: &Lexeme| {
        depth += nesting(lexeme);
        depth == 0 && lexeme.fixed() == ","
    };
    inner.split(is_separator).collect()
}

impl<'a> Expander<'a> {
    fn copy(&mut self, mut rest: &[Lexeme<'a>]) -> Result<(), Refusal> {
        while let [first, after @ ..] = rest {
            let is_applied = after.first().is_some_and(|next| next.fixed() == "(");
            rest = match first.token {
                Token::Fixed("inline") => self.define(first, after)?,
                Token::Name(name) if is_applied && self.inlines.contains_key(name) => {
                    let (arguments, after) = bracketed(after, "(", first)?;
                    self.call(first, &items(arguments))?;
                    after
                }
                _ => {
                    self.output.push(first.clone());
                    after
                }
            };
        }
        Ok(())
    }

    /// Gives what follows the definition.
    fn define<'s>(
        &mut self,
        keyword: &Lexeme<'a>,
        rest: &'s [Lexeme<'a>],
    ) -> Result<&'s [Lexeme<'a>], Refusal> {
        let refuse = |cause: &str| Refusal::syntax(keyword.span.clone(), cause);
        let name = rest.first().and_then(Lexeme::name);
        let name = name.ok_or_else(|| refuse("an inline needs a name"))?;
        let (list, rest) = bracketed(&rest[1..], "(", keyword)?;
        let (body, rest) = bracketed(rest, "{", keyword)?;
        let parameters = items(list).into_iter().map(|item| match item {
            [only] => only.name(),
            _ => None,
        });
        let parameters = parameters.collect::<Option<_>>();
        let inline = Inline {
            parameters: parameters
                .ok_or_else(|| refuse("an inline's parameters are plain names"))?,
            body: body.to_vec(),
        };
        match self.inlines.insert(name, inline) {
            Some(_) => Err(refuse(&format!("`{name}` is defined twice"))),
            None => Ok(rest),
        }
    }

    fn call(&mut self, call: &Lexeme<'a>, arguments: &[&[Lexeme<'a>]]) -> Result<(), Refusal> {
        let name = call.spelling;
        let refuse = |cause: String| Err(Refusal::syntax(call.span.clone(), cause));
        let wanted = self.inlines[name].parameters.len();
        if arguments.len() != wanted || arguments.iter().any(|argument| argument.is_empty()) {
            return refuse(format!("`{name}` takes {wanted} arguments"));
        }
        if self.open.contains(&name) {
            return refuse(format!("`{name}` calls itself"));
        }
        let target = self.take_target();
        let body = self.inlines[name].applied(arguments, &target);
        let fits = self.open.len() < MAX_NESTING && self.output.len() < MAX_TOKENS;
        let Some(mut body) = body.filter(|_| fits) else {
            return refuse(format!(
                "inlines may nest {MAX_NESTING} deep, and expand to {MAX_TOKENS} tokens"
            ));
        };
        body[0].starts_line = target.first().unwrap_or(call).starts_line;
        self.open.push(name);
        self.copy(&body)?;
        self.open.pop();
        Ok(())
    }

    /// Takes back the `variable =` before a call, if there is one.
    fn take_target(&mut self) -> Vec<Lexeme<'a>> {
        if self.output.last().is_none_or(|last| last.fixed() != "=") {
            return Vec::new();
        }
        let mut depth = 0;
        let start = (1..self.output.len() - 1).rev().find(|&at| {
            depth += nesting(&self.output[at]);
            depth == 0 && self.output[at].name().is_some() && self.output[at - 1].fixed() != "."
        });
        self.output.split_off(start.unwrap_or(self.output.len()))
    }
}

impl<'a> Inline<'a> {
    /// `target` replaces `return`. None if the body grows too long.
    fn applied(
        &self,
        arguments: &[&[Lexeme<'a>]],
        target: &[Lexeme<'a>],
    ) -> Option<Vec<Lexeme<'a>>> {
        let mut body: Vec<Lexeme<'a>> = Vec::new();
        for lexeme in &self.body {
            let is_field = body.last().is_some_and(|last| last.fixed() == ".");
            let mut parameters = self.parameters.iter();
            let replacement = match parameters.position(|name| lexeme.name() == Some(name)) {
                Some(index) if !is_field => arguments[index],
                _ if lexeme.fixed() == "return" && !target.is_empty() => target,
                _ => std::slice::from_ref(lexeme),
            };
            body.extend(replacement.iter().enumerate().map(|(at, part)| Lexeme {
                effective: lexeme.effective,
                starts_line: at == 0 && lexeme.starts_line,
                follows_space: if at == 0 { lexeme } else { part }.follows_space,
                ..part.clone()
            }));
            if body.len() > MAX_TOKENS {
                return None;
            }
        }
        Some(body)
    }
}
