//! From basic statements to checked actions.

use super::Refusal;
use super::lexer::unescape;
use super::syntax::{Basic, Form, Path, Span, Term};
use super::units::{Context, Reader};
use crate::program::{Action, Expression, Features, Operator, Predefined, Reference, Send};

pub const CLAIMS_WATCH: &str = "a claim can neither send, nor receive, nor start a process";

pub fn increment(target: Reference, operator: Operator) -> Action {
    let old = Expression::Load(target.clone());
    let new = Expression::binary(operator, old, Expression::Constant(1));
    Action::Assign(vec![(target, new)])
}

fn unquoted(text: &str) -> String {
    let mut letters = text[1..text.len() - 1].chars();
    let mut plain = String::new();
    while let Some(letter) = letters.next() {
        plain.extend(match letter {
            '\\' => letters.next().map(unescape),
            _ => Some(letter),
        });
    }
    plain
}

impl<'a> Reader<'a> {
    pub fn action(&mut self, basic: &'a Basic<'a>, span: Span) -> Result<Action, Refusal> {
        let action = match basic {
            Basic::Skip => Action::SKIP,
            Basic::Else => Action::Else,
            Basic::Condition(term) => match self.run(term, None)? {
                Some(run) => run,
                None => Action::Condition(self.expression(term)?),
            },
            Basic::Assign(target, value) => self.assignment(target, value)?,
            Basic::Increment(target, operator) if target.plain() == Some("_priority") => {
                let old = self.value_of(target)?;
                let new = Expression::binary(*operator, old, Expression::Constant(1));
                self.set_own_priority(new, target)?
            }
            Basic::Increment(target, operator) => increment(self.reference(target)?, *operator),
            Basic::Assert(term) => Action::Assert(self.expression(term)?),
            Basic::Print(format, terms) => {
                Action::Print(unquoted(format).into(), self.expressions(terms)?)
            }
            Basic::Send {
                channel,
                fields,
                is_sorted,
            } => Action::Send(Send {
                channel: self.channel(channel)?,
                fields: self.values(fields)?,
                is_sorted: *is_sorted,
            }),
            Basic::Receive(reception) => Action::Receive(self.receive(reception)?),
            Basic::SetPriority(process, priority) => {
                self.note_exclusive(Features::PRIORITIES, span);
                Action::SetPriority {
                    process: self.expression(process)?,
                    priority: self.expression(priority)?,
                }
            }
        };
        let takes_part = action.channel().is_some() || matches!(action, Action::Run { .. });
        if takes_part && self.context == Context::Claim {
            return self.text.refuse(span, CLAIMS_WATCH);
        }
        Ok(action)
    }

    fn assignment(&mut self, target: &'a Path<'a>, value: &'a Term<'a>) -> Result<Action, Refusal> {
        let reference = match target.plain() {
            Some("_priority") => {
                let priority = self.expression(value)?;
                return self.set_own_priority(priority, target);
            }
            Some("_") => None,
            _ => Some(self.reference(target)?),
        };
        if let Some(run) = self.run(value, reference.clone())? {
            return Ok(run);
        }
        let value = self.expression(value)?;
        Ok(match reference {
            Some(reference) => Action::Assign(vec![(reference, value)]),
            None => Action::Print("".into(), vec![value]),
        })
    }

    fn set_own_priority(
        &mut self,
        priority: Expression,
        name: &'a Path<'a>,
    ) -> Result<Action, Refusal> {
        self.value_of(name)?;
        Ok(Action::SetPriority {
            process: Expression::Predefined(Predefined::Pid),
            priority,
        })
    }

    /// None if the term is no `run`.
    fn run(
        &mut self,
        term: &'a Term<'a>,
        result: Option<Reference>,
    ) -> Result<Option<Action>, Refusal> {
        let Form::Run(name, arguments, priority) = &*term.form else {
            return Ok(None);
        };
        let proctype = self.find_proctype(*name)?;
        let arguments = self.values(arguments)?;
        self.references
            .runs
            .push((term.span, proctype, arguments.len()));
        Ok(Some(Action::Run {
            proctype,
            arguments,
            priority: self.priority(priority.as_ref())?,
            result,
        }))
    }
}
