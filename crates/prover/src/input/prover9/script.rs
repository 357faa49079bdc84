//! The commands and lists of a file.

use super::lexer::{self, Spanned, Token};
use super::operators::{MAX_PRECEDENCE, Operators, fixity, keyword_named};
use super::parser::Parser;
use super::tree::{NodeId, Tree};
use crate::input::{Purpose, cures};
use indexmap::IndexSet;
use logos::{Lexer, Logos};
use mep_base::diagnostics::{InputErrorKind, SpannedError};
use mep_base::syntax::SyntaxError;

/// These only steer Prover9's search.
const ADVICE_LISTS: [&str; 7] = [
    "weights",
    "kbo_weights",
    "actions",
    "interpretations",
    "given_selection",
    "keep",
    "delete",
];
const ADVICE_COMMANDS: [&str; 6] = [
    "lex",
    "function_order",
    "predicate_order",
    "skolem",
    "assoc_comm",
    "commutative",
];
const ASSUMPTION_LISTS: [&str; 5] = ["assumptions", "sos", "usable", "demodulators", "theory"];
/// These give symbols a meaning, so that ignoring them would answer another question.
const MEANINGFUL_FLAGS: [&str; 5] = [
    "arithmetic",
    "integer_ring",
    "order_domain",
    "production",
    "eval_rewrite",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Assumption,
    Goal,
    Distinct,
}

pub struct Script<'a> {
    lexer: Lexer<'a, Token>,
    purpose: Purpose,
    pub tree: Tree<'a>,
    pub operators: Operators<'a>,
    pub has_capital_variables: bool,
    /// What the lists hold, and where each entry starts.
    pub entries: Vec<(Use, NodeId, usize)>,
    pub ignored: IndexSet<&'a str>,
    /// Lists of formulas that Prover9 would refuse, and Mace4 assumes.
    pub unusual_lists: IndexSet<&'a str>,
    pub start_size: Option<u32>,
    pub end_size: Option<u32>,
}

impl<'a> Script<'a> {
    pub fn read(text: &'a str, purpose: Purpose) -> Result<Self, SpannedError> {
        let mut script = Self {
            lexer: Token::lexer(text),
            purpose,
            tree: Tree::default(),
            operators: Operators::built_in(),
            has_capital_variables: false,
            entries: Vec::new(),
            ignored: IndexSet::new(),
            unusual_lists: IndexSet::new(),
            start_size: None,
            end_size: None,
        };
        script.commands()?;
        Ok(script)
    }

    fn with_cure(&self, error: SyntaxError) -> SpannedError {
        cures::add(error, self.lexer.source(), &cures::PROVER9).into()
    }

    /// None at the end of the text.
    fn tokens(&mut self) -> Result<Option<Vec<Spanned>>, SpannedError> {
        let tokens = lexer::statement(&mut self.lexer, &self.operators);
        let tokens = tokens.map_err(|error| self.with_cure(error))?;
        Ok((!tokens.is_empty()).then_some(tokens))
    }

    fn first_word(&self, tokens: &[Spanned]) -> &'a str {
        &self.lexer.source()[tokens[0].1.clone()]
    }

    fn parse(&mut self, tokens: &[Spanned]) -> Result<NodeId, SpannedError> {
        let parser = Parser {
            text: self.lexer.source(),
            tokens,
            operators: &self.operators,
            tree: &mut self.tree,
        };
        parser.statement().map_err(|error| self.with_cure(error))
    }

    fn error(&self, id: NodeId, cause: impl Into<String>) -> SpannedError {
        InputErrorKind::SyntaxError.at(self.tree[id].span.clone(), cause)
    }

    fn unsupported(&self, id: NodeId, cause: String) -> SpannedError {
        InputErrorKind::Inappropriate.at(self.tree[id].span.clone(), cause)
    }

    fn commands(&mut self) -> Result<(), SpannedError> {
        let program = match self.purpose {
            Purpose::Proof => "Prover9",
            Purpose::Models => "Mace4",
        };
        // Each open `if`, and how many of them are within one for another program.
        let mut conditions = Vec::new();
        let mut skipped = 0;
        while let Some(tokens) = self.tokens()? {
            let word = self.first_word(&tokens);
            if skipped > 0 && word != "if" && word != "end_if" {
                continue;
            }
            if ADVICE_COMMANDS.contains(&word) {
                self.ignored.insert(word);
                continue;
            }
            let id = self.parse(&tokens)?;
            match (self.tree[id].name, &self.tree[id].args[..]) {
                ("if", &[condition]) => {
                    conditions.push(id);
                    skipped += usize::from(skipped > 0 || self.tree[condition].name != program);
                }
                ("end_if", []) if conditions.pop().is_some() => skipped = skipped.max(1) - 1,
                ("end_if", []) => return Err(self.error(id, "there is no `if` to end")),
                _ if skipped > 0 => (),
                _ => self.command(id)?,
            }
        }
        match conditions.pop() {
            Some(open) => Err(self.error(open, "this `if` has no `end_if.`")),
            None => Ok(()),
        }
    }

    fn command(&mut self, id: NodeId) -> Result<(), SpannedError> {
        let command = self.tree[id].name;
        match (command, &self.tree[id].args.clone()[..]) {
            ("set" | "clear", &[flag]) => self.flag(flag, command == "set"),
            ("assign", &[parameter, value]) => {
                self.assign(self.tree[parameter].name, self.tree[value].name);
                Ok(())
            }
            ("op", &[kind, names]) => self.op(None, kind, names),
            ("op", &[precedence, kind, names]) => self.op(Some(precedence), kind, names),
            ("redeclare", &[operation, name]) => self.redeclare(operation, name),
            ("formulas" | "clauses", &[name]) => {
                let usage = self.use_of_formulas(self.tree[name].name);
                self.list(id, usage)
            }
            ("list" | "terms" | "formula_list", &[name]) => {
                let usage = self.use_of_terms(id, self.tree[name].name)?;
                self.list(id, usage)
            }
            _ => Err(self.error(
                id,
                "expected a command or a list; formulas stand between `formulas(assumptions).` or `formulas(goals).` and `end_of_list.`",
            )),
        }
    }

    fn flag(&mut self, flag: NodeId, is_set: bool) -> Result<(), SpannedError> {
        match self.tree[flag].name {
            "prolog_style_variables" => self.has_capital_variables = is_set,
            name if is_set && MEANINGFUL_FLAGS.contains(&name) => {
                let cause = format!(
                    "`{name}` builds in numbers or their order, which mep reads only in TPTP and SMT-LIB"
                );
                return Err(self.unsupported(flag, cause));
            }
            name => _ = self.ignored.insert(name),
        }
        Ok(())
    }

    fn assign(&mut self, parameter: &'a str, value: &str) {
        let size = value.parse().ok().filter(|&size| size > 0);
        match (self.purpose, parameter) {
            (Purpose::Models, "domain_size") => (self.start_size, self.end_size) = (size, size),
            (Purpose::Models, "start_size") => self.start_size = size,
            (Purpose::Models, "end_size" | "iterate_up_to") => self.end_size = size,
            _ => _ = self.ignored.insert(parameter),
        }
    }

    fn op(
        &mut self,
        precedence: Option<NodeId>,
        kind: NodeId,
        names: NodeId,
    ) -> Result<(), SpannedError> {
        let fixity = match (self.tree[kind].name, precedence) {
            ("ordinary", _) => None,
            (_, None) => return Err(self.error(kind, "expected a precedence, or `ordinary`")),
            (name, Some(id)) => {
                let Ok(precedence @ 1..=MAX_PRECEDENCE) = self.tree[id].name.parse() else {
                    let cause = format!("expected a precedence from 1 to {MAX_PRECEDENCE}");
                    return Err(self.error(id, cause));
                };
                let cause = "expected `infix`, `infix_left`, `infix_right`, `prefix`, `prefix_paren`, `postfix`, `postfix_paren` or `ordinary`";
                Some(fixity(precedence, name).ok_or_else(|| self.error(kind, cause))?)
            }
        };
        for name in self.tree.elements(names).unwrap_or_else(|| vec![names]) {
            self.operators.declare(self.declared_name(name)?, fixity);
        }
        Ok(())
    }

    fn declared_name(&self, id: NodeId) -> Result<&'a str, SpannedError> {
        /// The lexer tries each length up to the longest.
        const MAX_LENGTH: usize = 100;
        let name = self.tree[id].unquoted();
        if !self.tree[id].args.is_empty() || !(1..=MAX_LENGTH).contains(&name.len()) {
            let cause = format!(
                "expected a symbol of at most {MAX_LENGTH} characters; one such as `\"**\"` needs its quotes"
            );
            return Err(self.error(id, cause));
        }
        Ok(name)
    }

    fn redeclare(&mut self, operation: NodeId, name: NodeId) -> Result<(), SpannedError> {
        let Some(keyword) = keyword_named(self.tree[operation].name) else {
            let cause = "expected an operation, such as `negation` or `implication`";
            return Err(self.error(operation, cause));
        };
        if !self.operators.redeclare(keyword, self.declared_name(name)?) {
            return Err(self.error(name, "this symbol already stands for another operation"));
        }
        Ok(())
    }

    /// None for a list that is ignored.
    fn use_of_formulas(&mut self, name: &'a str) -> Option<Use> {
        match name {
            "goals" => return Some(Use::Goal),
            "hints" => {
                self.ignored.insert(name);
                return None;
            }
            _ if ASSUMPTION_LISTS.contains(&name) => (),
            _ => _ = self.unusual_lists.insert(name),
        }
        Some(Use::Assumption)
    }

    fn use_of_terms(&mut self, id: NodeId, name: &'a str) -> Result<Option<Use>, SpannedError> {
        if name == "distinct" {
            return Ok(Some(Use::Distinct));
        }
        if ADVICE_LISTS.contains(&name) {
            self.ignored.insert(name);
            return Ok(None);
        }
        let command = self.tree[id].name;
        let cause = format!(
            "Prover9 has no `{command}({name})`, and mep does not read Otter's language; a list of formulas starts with `formulas(assumptions).`"
        );
        Err(self.unsupported(id, cause))
    }

    fn list(&mut self, header: NodeId, usage: Option<Use>) -> Result<(), SpannedError> {
        while let Some(tokens) = self.tokens()? {
            match (self.first_word(&tokens), &tokens[..]) {
                ("end_of_list", [_, _]) => return Ok(()),
                // Read as a formula, the next header would turn goals into assumptions.
                ("formulas", [_, (Token::Open, _), (Token::Word, _), _, _]) => break,
                _ => (),
            }
            if let Some(usage) = usage {
                let id = self.parse(&tokens)?;
                self.entries.push((usage, id, tokens[0].1.start));
            }
        }
        Err(self.error(header, "this list has no `end_of_list.`"))
    }
}
