//! The properties of a model. One that cannot be read is kept, with its error.

use super::lexer::Token;
use super::scopes::Scope;
use super::syntax::{Claim, Form, Phrase, Span, Tree};
use super::{Reader, Result, grammar, lexer, psl, wrong};
use crate::expression::Features;
use crate::model::{Premise, Property, Question};
use hashbrown::HashMap;
use lalrpop_util::ParseError;
use mep_base::diagnostics::{InputError, InputErrorKind};
use mep_base::source::Source;
use mep_base::syntax::SyntaxError;
use mep_verdicts::PropertyKind;
use std::sync::Arc;

/// The most premises of one property that are looked into.
const MAX_PREMISES: usize = 8;

pub type Parsed<'a> = std::result::Result<Claim<'a>, Arc<InputError>>;

/// A line that starts with a name after a whole formula is a misspelt section. The model would be
/// another without it, so that is an error of the file.
pub fn parse<'a>(
    source: &'a Source,
    tree: &mut Tree<'a>,
    span: Span,
) -> std::result::Result<Parsed<'a>, InputError> {
    let text = source.text();
    let tokens = lexer::property_tokens(text, span.clone());
    let parsed = grammar::PropertyParser::new().parse(text, tree, tokens);
    let is_psl = text[span.clone()].starts_with("PSLSPEC");
    if let Err(ParseError::UnrecognizedToken {
        token: (start, Token::Name(name), end),
        ..
    }) = parsed
        && !is_psl
        && text[..start]
            .trim_end_matches([' ', '\t'])
            .ends_with(['\n', '\r'])
    {
        let before = lexer::property_tokens(text, span.start..start);
        if grammar::PropertyParser::new()
            .parse(text, tree, before)
            .is_ok()
        {
            let cause = format!(
                "`{name:.40}` is neither a section's keyword nor part of the property above"
            );
            let error = InputErrorKind::SyntaxError.at(start..end, cause);
            return Err(error.locate(source));
        }
    }
    Ok(parsed.map_err(|error| {
        let error = match psl::sequence_operator(text, span).filter(|_| is_psl) {
            Some(place) => InputErrorKind::Inappropriate
                .at(place, "PSL's sequences and `abort` are not supported"),
            None => SyntaxError::from_parser(error, text),
        };
        Arc::new(error.locate(source))
    }))
}

/// Puts the path of its instance before each name that several properties have.
pub fn with_distinct_names(mut properties: Vec<(String, Property)>) -> Vec<Property> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for name in properties
        .iter()
        .flat_map(|(_, property)| &property.outline.name)
    {
        *counts.entry_ref(name).or_default() += 1;
    }
    for (prefix, property) in &mut properties {
        if let Some(name) = property
            .outline
            .name
            .as_mut()
            .filter(|name| counts[*name] > 1)
        {
            name.insert_str(0, prefix);
        }
    }
    properties.into_iter().map(|(_, found)| found).collect()
}

impl Reader<'_> {
    pub(super) fn property(&mut self, scope: Scope, span: Span, parsed: &Parsed) -> Property {
        let source = self.source;
        let (keyword, name, mut text) = lexer::outline(&source.text()[span]);
        if let Some(path) = self.instances[scope.0].prefix.strip_suffix('.') {
            text += &format!(" IN {path}");
        }
        let mut premises = Vec::new();
        let question = parsed.as_ref().map_err(Arc::clone).and_then(|claim| {
            self.question(scope, claim, &mut premises)
                .map_err(|error| Arc::new(error.locate(source)))
        });
        let kind = match (keyword, &question) {
            ("INVARSPEC", _) => PropertyKind::Invariant,
            ("COMPUTE", _) => PropertyKind::Compute,
            ("SPEC" | "CTLSPEC", _) | (_, Ok(Question::Ctl(_))) => PropertyKind::Ctl,
            _ => PropertyKind::Ltl,
        };
        Property {
            outline: mep_verdicts::Property { kind, text, name },
            question,
            premises,
        }
    }

    fn question(
        &mut self,
        mut scope: Scope,
        claim: &Claim,
        premises: &mut Vec<Premise>,
    ) -> Result<Question> {
        if let Some(context) = claim.context {
            scope = self.instance(scope, context)?;
        }
        let of_steps = Features::NEXT | Features::INPUT;
        let mut read = |index: usize, allowed| {
            self.formula(scope, claim.formulas[index], claim.keyword, allowed)
        };
        let question = match claim.keyword {
            "INVARSPEC" => Question::Invariant(read(0, of_steps)?),
            "LTLSPEC" => Question::Ltl(read(0, of_steps | Features::LTL)?),
            "MIN" => Question::ShortestDelay([read(0, Features::CTL)?, read(1, Features::CTL)?]),
            "MAX" => Question::LongestDelay([read(0, Features::CTL)?, read(1, Features::CTL)?]),
            "PSLSPEC" => {
                let formula = read(0, of_steps | Features::TEMPORAL)?;
                let has = |features| self.vocabulary.expressions.has(formula, features);
                match (has(Features::CTL), has(of_steps | Features::LTL)) {
                    (false, _) => Question::Ltl(formula),
                    (true, false) => Question::Ctl(formula),
                    (true, true) => {
                        let cause = "a CTL operator does not mix with LTL operators or inputs";
                        return wrong(self.tree.span(claim.formulas[0]), cause);
                    }
                }
            }
            _ => Question::Ctl(read(0, Features::CTL)?),
        };
        if let [formula] = claim.formulas[..] {
            *premises = self.premises(scope, formula)?;
        }
        Ok(question)
    }

    /// The left sides of the implications that the formula asserts.
    fn premises(&mut self, scope: Scope, formula: Phrase) -> Result<Vec<Premise>> {
        let mut premises = Vec::new();
        let mut pending = vec![formula];
        while premises.len() < MAX_PREMISES
            && let Some(phrase) = pending.pop()
        {
            match self.tree.form(phrase) {
                Form::Operation("G" | "AG", parts) => pending.extend(parts.last()),
                Form::Operation("&", parts) => pending.extend(parts.iter().rev()),
                Form::Operation("->", parts) => {
                    pending.push(parts[1]);
                    let operand = self.operand(scope, parts[0])?;
                    let condition = self.condition(&operand)?;
                    if !self
                        .vocabulary
                        .expressions
                        .has(condition, Features::TEMPORAL)
                    {
                        let text = lexer::on_one_line(&self.source.text()[operand.span]);
                        premises.push(Premise { condition, text });
                    }
                }
                _ => (),
            }
        }
        Ok(premises)
    }
}
