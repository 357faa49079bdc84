//! `for` and `select`, written out as SPIN's manual defines them.

use super::Refusal;
use super::actions::increment;
use super::flow::Fragment;
use super::statements::{MOST_BYTES, Translator};
use super::syntax::{Form, Path, Range, Span, Step};
use super::units::Context;
use crate::program::{Action, Expression, Field, Operator, Receive, Reference, Send};

/// A `select` between two numbers this close is one step, as in SPIN. Any other counts upwards.
const MOST_SELECTED_AT_ONCE: i32 = 32;

/// A part of a loop's head, and its text.
type Spelled<T> = (T, String);

struct Head {
    counter: Spelled<Reference>,
    from: Spelled<Expression>,
    to: Spelled<Expression>,
    span: Span,
}

fn number(value: i32) -> Spelled<Expression> {
    (Expression::Constant(value), value.to_string())
}

impl<'a> Translator<'_, 'a> {
    fn spell(&self, span: Span) -> String {
        self.reader.text.spell(span, MOST_BYTES)
    }

    fn head(&mut self, range: &'a Range<'a>, span: Span) -> Result<Head, Refusal> {
        let Range { counter, from, to } = range;
        Ok(Head {
            counter: (self.reader.reference(counter)?, self.spell(counter.span)),
            from: (self.reader.expression(from)?, self.spell(from.span)),
            to: (self.reader.expression(to)?, self.spell(to.span)),
            span,
        })
    }

    fn assign(&mut self, head: &Head, (value, text): Spelled<Expression>) -> Fragment {
        let (counter, name) = &head.counter;
        let action = Action::Assign(vec![(counter.clone(), value)]);
        self.basic(action, head.span, Some(format!("{name} = {text}")))
    }

    /// `counter = from; do :: counter < to -> body; counter++ :: break od`, with `else` before the `break` if `is_bound`.
    fn count(
        &mut self,
        head: &Head,
        (comparison, sign): (Operator, &str),
        is_bound: bool,
        body: impl FnOnce(&mut Self) -> Result<Vec<Fragment>, Refusal>,
    ) -> Result<Fragment, Refusal> {
        let span = head.span;
        let (counter, name) = &head.counter;
        let (to, limit) = &head.to;
        let start = self.assign(head, head.from.clone());
        let repetition = self.repeat(span, |own| {
            let test =
                Expression::binary(comparison, Expression::Load(counter.clone()), to.clone());
            let text = format!("{name} {sign} {limit}");
            let mut round = vec![own.basic(Action::Condition(test), span, Some(text))];
            round.extend(body(own)?);
            let next = increment(counter.clone(), Operator::Add);
            round.push(own.basic(next, span, Some(format!("{name}++"))));
            let mut way_out = Vec::new();
            if is_bound {
                way_out.push(own.basic(Action::Else, span, Some("else".into())));
            }
            way_out.push(own.leave_loop(span, Some("break".into()))?);
            Ok([round, way_out]
                .into_iter()
                .flat_map(|option| own.joined(option))
                .collect())
        })?;
        Ok(self.flow.join(start, repetition))
    }

    fn count_through(&mut self, head: &Head, body: &'a [Step<'a>]) -> Result<Fragment, Refusal> {
        self.count(head, (Operator::AtMost, "<="), true, |own| {
            Ok(vec![own.scoped(body, head.span)?])
        })
    }

    pub fn for_range(
        &mut self,
        range: &'a Range<'a>,
        body: &'a [Step<'a>],
        span: Span,
    ) -> Result<Fragment, Refusal> {
        let head = self.head(range, span)?;
        self.count_through(&head, body)
    }

    /// Over the indices of an array, or the messages of a channel.
    pub fn for_each(
        &mut self,
        element: &'a Path<'a>,
        whole: &'a Path<'a>,
        body: &'a [Step<'a>],
        span: Span,
    ) -> Result<Fragment, Refusal> {
        let Some(length) = self.reader.select(whole)?.length else {
            return self.for_messages(element, whole, body, span);
        };
        let head = Head {
            counter: (self.reader.reference(element)?, self.spell(element.span)),
            from: number(0),
            to: number(length as i32 - 1),
            span,
        };
        self.count_through(&head, body)
    }

    /// Each message is received and sent again.
    fn for_messages(
        &mut self,
        message: &'a Path<'a>,
        whole: &'a Path<'a>,
        body: &'a [Step<'a>],
        span: Span,
    ) -> Result<Fragment, Refusal> {
        if self.reader.context == Context::Claim {
            return self.reader.text.refuse(span, super::actions::CLAIMS_WATCH);
        }
        let channel = self.reader.channel(whole)?;
        let cells = self.reader.select(message)?.cells;
        let receive = Action::Receive(Receive {
            channel: channel.clone(),
            fields: cells.iter().cloned().map(Field::Store).collect(),
            is_random: false,
            keeps: false,
        });
        let send = Action::Send(Send {
            channel: channel.clone(),
            fields: cells.iter().cloned().map(Expression::Load).collect(),
            is_sorted: false,
        });
        self.reader.limit_fields(cells.len(), message.span)?;
        let name = self.spell(whole.span);
        let message = self.spell(message.span);
        let head = Head {
            counter: (self.reader.declare_counter(span)?, "_counter".into()),
            from: number(0),
            to: (Expression::Length(channel.into()), format!("len({name})")),
            span,
        };
        self.count(&head, (Operator::Less, "<"), true, |own| {
            Ok(vec![
                own.basic(receive, span, Some(format!("{name}?{message}"))),
                own.basic(send, span, Some(format!("{name}!{message}"))),
                own.scoped(body, span)?,
            ])
        })
    }

    pub fn select(&mut self, range: &'a Range<'a>, span: Span) -> Result<Fragment, Refusal> {
        let head = self.head(range, span)?;
        match (range.counter.plain(), &*range.from.form, &*range.to.form) {
            (Some(_), &Form::Number(from), &Form::Number(to))
                if (0..=MOST_SELECTED_AT_ONCE).contains(&to.wrapping_sub(from)) && from <= to =>
            {
                let options: Vec<_> = (from..=to)
                    .map(|value| self.assign(&head, number(value)))
                    .collect();
                let way_out = self.unwritten(span);
                Ok(self.flow.choice(&options, way_out))
            }
            _ => self.count(&head, (Operator::Less, "<"), false, |_| Ok(Vec::new())),
        }
    }
}
