//! One statement, by precedence climbing (Pratt, 1973). No fixed grammar can do, as `op` changes it.

use super::lexer::{Spanned, Token};
use super::operators::{MAX_PRECEDENCE, Operators, QUANTIFIER_PRECEDENCE};
use super::tree::{CONS, NIL, Node, NodeId, Tree};
use mep_base::deep;
use mep_base::syntax::SyntaxError;
use mep_kernel::logic::{Fixity, Grouping, Keyword, Placement};
use std::ops::Range;

pub const ONE_VARIABLE_EACH: &str =
    "each variable needs its own quantifier, as in `all x all y p(x,y)`";

type Parsed<T = NodeId> = Result<T, SyntaxError>;

/// A term, and the precedence of its top operator. That is 0 in brackets.
type Operand = (NodeId, u16);

pub struct Parser<'a, 'b> {
    pub text: &'a str,
    /// What is left of the statement. The last is its full stop, which is never taken.
    pub tokens: &'b [Spanned],
    pub operators: &'b Operators<'a>,
    pub tree: &'b mut Tree<'a>,
}

/// The highest precedence that an operand on this side may have.
fn room(fixity: Fixity, side: Grouping) -> u16 {
    fixity.precedence - u16::from(fixity.grouping != side)
}

impl<'a> Parser<'a, '_> {
    pub fn statement(mut self) -> Parsed {
        let root = self.whole()?;
        match self.peek(0) {
            Token::Stop => Ok(root),
            _ => Err(self.unexpected("an operator or `.`")),
        }
    }

    fn peek(&self, ahead: usize) -> Token {
        self.tokens.get(ahead).map_or(Token::Stop, |token| token.0)
    }

    fn spelling(&self, ahead: usize) -> &'a str {
        &self.text[self.tokens[ahead].1.clone()]
    }

    fn take(&mut self) -> Range<usize> {
        let span = self.tokens[0].1.clone();
        self.tokens = &self.tokens[1..];
        span
    }

    fn accept(&mut self, token: Token) -> bool {
        let is_next = self.peek(0) == token;
        if is_next {
            self.take();
        }
        is_next
    }

    fn expect(&mut self, token: Token, expected: &str) -> Parsed<()> {
        if self.accept(token) {
            return Ok(());
        }
        Err(self.unexpected(expected))
    }

    fn error(&self, cause: impl Into<String>) -> SyntaxError {
        SyntaxError {
            span: self.tokens[0].1.clone(),
            cause: cause.into(),
        }
    }

    fn unexpected(&self, expected: &str) -> SyntaxError {
        let found = self.spelling(0);
        self.error(format!("expected {expected}, but found `{found:.40}`"))
    }

    fn node(&mut self, span: Range<usize>, args: &[NodeId]) -> NodeId {
        let name = &self.text[span.clone()];
        self.tree.add(Node {
            name,
            keyword: self.operators.keyword(name),
            args: args.into(),
            span,
        })
    }

    fn whole(&mut self) -> Parsed {
        self.expression(MAX_PRECEDENCE)
    }

    /// Takes the operators whose precedence is at most `most`.
    fn expression(&mut self, most: u16) -> Parsed {
        let (mut left, mut precedence) = deep(|| self.operand(most))?;
        while let Some(fixity) = self.next_operator().filter(|next| next.precedence <= most) {
            if precedence > room(fixity, Grouping::Left) {
                return Err(self.needs_brackets(self.tree[left].name, fixity));
            }
            let span = self.take();
            left = if fixity.placement == Placement::Infix {
                let right = deep(|| self.expression(room(fixity, Grouping::Right)))?;
                self.node(span, &[left, right])
            } else {
                self.node(span, &[left])
            };
            precedence = fixity.precedence;
        }
        Ok(left)
    }

    fn needs_brackets(&self, first: &str, fixity: Fixity) -> SyntaxError {
        let second = self.spelling(0);
        let mut cause = format!("`{second}` after `{first}` needs brackets");
        if fixity.placement == Placement::Infix && self.operators.fixity(first, 2).is_some() {
            cause += &format!(": write `(a {first} b) {second} c` or `a {first} (b {second} c)`");
            if first == second && self.operators.keyword(first).is_none() {
                let precedence = fixity.precedence;
                cause += &format!(", or declare `op({precedence}, infix_left, \"{first}\").`");
            }
        }
        self.error(cause)
    }

    fn placed(&self, ahead: usize, placement: Placement) -> Option<Fixity> {
        let name = self.peek(ahead).is_symbol().then(|| self.spelling(ahead))?;
        self.operators.placed(name, placement)
    }

    /// One that is both infix and postfix is infix if an operand follows.
    fn next_operator(&self) -> Option<Fixity> {
        let postfix = self.placed(0, Placement::Postfix);
        let infix = self.placed(0, Placement::Infix);
        match (infix, postfix) {
            (Some(_), Some(_)) if !self.starts_operand(1) => postfix,
            _ => infix.or(postfix),
        }
    }

    fn may_start_operand(&self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        token.is_symbol() || matches!(token, Token::Open | Token::OpenList)
    }

    fn starts_operand(&self, ahead: usize) -> bool {
        let is = |placement| self.placed(ahead, placement).is_some();
        self.may_start_operand(ahead)
            && (is(Placement::Prefix) || !is(Placement::Infix) && !is(Placement::Postfix))
    }

    fn operand(&mut self, most: u16) -> Parsed<Operand> {
        if self.accept(Token::Open) {
            let inner = self.whole()?;
            self.expect(Token::Close, "an operator or `)`")?;
            return Ok((inner, 0));
        }
        if self.peek(0) == Token::OpenList {
            return Ok((self.list()?, 0));
        }
        if !self.peek(0).is_symbol() {
            return Err(self.unexpected("a term or a formula"));
        }
        let keyword = self.operators.keyword(self.spelling(0));
        if matches!(keyword, Some(Keyword::All | Keyword::Exists)) && self.peek(1) == Token::Word {
            return Ok((self.quantified()?, QUANTIFIER_PRECEDENCE.min(most)));
        }
        match self.placed(0, Placement::Prefix) {
            Some(fixity) if self.may_start_operand(1) && !self.has_several_arguments() => {
                if fixity.precedence > most {
                    let name = self.spelling(0);
                    return Err(self.error(format!("`{name}` and its operand need brackets here")));
                }
                let span = self.take();
                let operand = self.expression(room(fixity, Grouping::Right))?;
                Ok((self.node(span, &[operand]), fixity.precedence))
            }
            _ => Ok((self.application()?, 0)),
        }
    }

    /// Tells `-(a,b)` from `-(a)'`. Only an operator that is also infix can have two arguments.
    fn has_several_arguments(&self) -> bool {
        if self.peek(1) != Token::Open || self.placed(0, Placement::Infix).is_none() {
            return false;
        }
        let mut depth = 0;
        for (token, _) in &self.tokens[1..] {
            match token {
                Token::Open | Token::OpenList => depth += 1,
                Token::Close | Token::CloseList if depth > 1 => depth -= 1,
                Token::Close | Token::CloseList => break,
                Token::Comma if depth == 1 => return true,
                _ => (),
            }
        }
        false
    }

    fn quantified(&mut self) -> Parsed {
        let quantifier = self.take();
        let name = self.take();
        let variable = self.node(name, &[]);
        let lists_variables = self.peek(0) == Token::Comma
            || self.peek(0) == Token::Word
                && self.peek(1) == Token::Word
                && self.operators.keyword(self.spelling(0)).is_none()
                && self.placed(0, Placement::Prefix).is_none()
                && self.starts_operand(1);
        if lists_variables {
            return Err(self.error(ONE_VARIABLE_EACH));
        }
        let body = self.expression(QUANTIFIER_PRECEDENCE)?;
        Ok(self.node(quantifier, &[variable, body]))
    }

    fn application(&mut self) -> Parsed {
        let name = self.take();
        let mut args = Vec::new();
        if self.accept(Token::Open) {
            args = self.arguments()?;
            self.expect(Token::Close, "an operator, `,` or `)`")?;
        }
        Ok(self.node(name, &args))
    }

    fn arguments(&mut self) -> Parsed<Vec<NodeId>> {
        let mut args = vec![self.whole()?];
        while self.accept(Token::Comma) {
            args.push(self.whole()?);
        }
        Ok(args)
    }

    fn list(&mut self) -> Parsed {
        let span = self.take();
        let cell = |name, args: &[NodeId]| Node {
            name,
            keyword: None,
            args: args.into(),
            span: span.clone(),
        };
        let elements = match self.peek(0) {
            Token::CloseList => Vec::new(),
            _ => self.arguments()?,
        };
        let mut rest = if self.accept(Token::Colon) {
            self.whole()?
        } else {
            self.tree.add(cell(NIL, &[]))
        };
        self.expect(Token::CloseList, "an operator, `,`, `:` or `]`")?;
        for &first in elements.iter().rev() {
            rest = self.tree.add(cell(CONS, &[first, rest]));
        }
        Ok(rest)
    }
}
