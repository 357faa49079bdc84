//! The types and meanings of the operators on truth values, numbers and sets.

use super::syntax::Span;
use super::{Reader, Result, wrong};
use crate::expression::{
    Expression, FIRST_SYMBOL, Features, Kind, MAX_INTEGER, Operator, Type, Value,
};
use mep_base::diagnostics::InputErrorKind;

#[derive(Clone)]
pub struct Operand {
    pub expression: Expression,
    pub span: Span,
}

pub fn describe(ty: Type) -> String {
    match ty.kind {
        Kind::Boolean => "a Boolean".into(),
        Kind::Word(_) => format!(
            "{} word[{}]",
            if ty.is_signed() {
                "a signed"
            } else {
                "an unsigned"
            },
            ty.width()
        ),
        Kind::Scalar if ty.high < FIRST_SYMBOL => "an integer".into(),
        Kind::Scalar => "a symbolic value".into(),
    }
}

/// Whether values of the two types can be compared. As in CMU SMV, a Boolean is also 0 or 1.
pub fn are_comparable(left: Type, right: Type) -> bool {
    if left.is_word() || right.is_word() {
        return left == right;
    }
    left.low.max(right.low) < FIRST_SYMBOL || left.high.min(right.high) >= FIRST_SYMBOL
}

impl Reader<'_> {
    pub(super) fn ty(&self, operand: &Operand) -> Type {
        self.vocabulary.expressions[operand.expression].ty
    }

    pub(super) fn expected<T>(&self, what: &str, operand: &Operand) -> Result<T> {
        wrong(
            operand.span.clone(),
            format!(
                "expected {what}, but this is {}",
                describe(self.ty(operand))
            ),
        )
    }

    pub(super) fn allow(&self, operand: &Operand, place: &str, allowed: Features) -> Result<()> {
        let present = self.vocabulary.expressions[operand.expression].features - allowed;
        let restricted = [
            (Features::CTL, "a CTL operator"),
            (Features::LTL, "an LTL operator"),
            (Features::NEXT, "`next`"),
            (Features::INPUT, "an input variable or `running`"),
            (Features::SET, "a set"),
        ];
        match restricted
            .into_iter()
            .find(|&(feature, _)| present.contains(feature))
        {
            Some((_, what)) => wrong(
                operand.span.clone(),
                format!("{what} is not allowed in {place}"),
            ),
            None => Ok(()),
        }
    }

    pub(super) fn condition(&mut self, operand: &Operand) -> Result<Expression> {
        self.allow(operand, "a condition", !Features::SET)?;
        match self.ty(operand) {
            Type::BOOLEAN => Ok(operand.expression),
            Type {
                kind: Kind::Scalar,
                low: 0..,
                high: ..=1,
            } => Ok(self
                .vocabulary
                .expressions
                .equal(operand.expression, Expression::TRUE)),
            _ => self.expected("a Boolean", operand),
        }
    }

    /// A number or a word.
    pub(super) fn integer(&self, operand: &Operand) -> Result<Expression> {
        if self.ty(operand).high < FIRST_SYMBOL {
            Ok(operand.expression)
        } else {
            self.expected("a number", operand)
        }
    }

    pub(super) fn integer_constant(&self, operand: &Operand) -> Result<Value> {
        let value = self.vocabulary.expressions.value(self.integer(operand)?);
        value.map_or_else(|| wrong(operand.span.clone(), "expected a constant"), Ok)
    }

    pub(super) fn number(&mut self, digits: &str, span: Span) -> Result<Expression> {
        let value = digits.parse().unwrap_or(Value::MAX);
        within_limit(value, value, span).map(|_| self.vocabulary.expressions.scalar(value))
    }

    pub(super) fn join(&self, known: Type, operand: &Operand) -> Result<Type> {
        let ty = self.ty(operand);
        if ty == known || !ty.is_word() && !known.is_word() {
            return Ok(known.join(ty));
        }
        self.expected(&describe(known), operand)
    }

    pub(super) fn compare(&self, left: &Operand, right: &Operand) -> Result<()> {
        if are_comparable(self.ty(left), self.ty(right)) {
            Ok(())
        } else {
            self.expected(&describe(self.ty(left)), right)
        }
    }

    pub(super) fn operation(
        &mut self,
        operator: &str,
        operands: &[Operand],
        span: Span,
    ) -> Result<Expression> {
        let is_on_words = operands
            .first()
            .is_some_and(|first| self.ty(first).is_word());
        if !is_on_words && let Some(formula) = self.logical(operator, operands, &span)? {
            return Ok(formula);
        }
        let allowed = match operator {
            "next" => Features::SET,
            "union" | "in" | "case" | "?" => Features::SET | Features::NEXT | Features::INPUT,
            _ => Features::NEXT | Features::INPUT,
        };
        for operand in operands {
            self.allow(operand, &format!("`{operator}`"), allowed)?;
        }
        Ok(match (operator, operands) {
            ("next", [operand]) => self.vocabulary.expressions.next(operand.expression),
            ("init", _) => return wrong(span, "`init` stands only on the left of an assignment"),
            ("=", [left, right]) => self.relation(Operator::Equal, left, right)?,
            ("in", [left, right]) => self.relation(Operator::In, left, right)?,
            ("!=", [left, right]) => {
                let equal = self.relation(Operator::Equal, left, right)?;
                self.vocabulary.expressions.not(equal)
            }
            ("<" | ">=", [left, right]) | (">" | "<=", [right, left]) => {
                let less = self.less(left, right)?;
                self.negated_if(operator.ends_with('='), less)
            }
            ("union", [first, rest @ ..]) => self.union(first, rest)?,
            ("..", [low, high]) => {
                let ty = Type::scalar(self.integer_constant(low)?, self.integer_constant(high)?);
                if ty.low > ty.high {
                    return wrong(span, "this range is empty");
                }
                self.range(ty)
            }
            ("?", [condition, values @ ..]) => {
                let conditions = [self.condition(condition)?, Expression::TRUE];
                self.case(&conditions, values, span, "")?
            }
            ("case", _) => self.case_of_arms(operands, span)?,
            ("+" | "-" | "*" | "/" | "mod", [left, right]) => {
                self.arithmetic(operator, left, right, span)?
            }
            ("-" | "abs", [operand]) => self.change_sign(operator, operand, span)?,
            ("min" | "max", [left, right]) => {
                let is_left = if operator == "min" {
                    self.less(left, right)
                } else {
                    self.less(right, left)
                }?;
                self.vocabulary
                    .expressions
                    .if_then_else(is_left, left.expression, right.expression)
            }
            ("count", _) => self.count(operands)?,
            ("toint", [operand]) => self.scalar_of(operand, span)?,
            ("bool", [operand]) => {
                let number = self.integer(operand)?;
                let is_zero = self.vocabulary.expressions.equal(number, Expression::FALSE);
                self.vocabulary.expressions.not(is_zero)
            }
            _ => self.word_operation(operator, operands, span)?,
        })
    }

    fn relation(
        &mut self,
        relation: Operator,
        left: &Operand,
        right: &Operand,
    ) -> Result<Expression> {
        self.compare(left, right)?;
        let sides = [left.expression, right.expression];
        Ok(self.vocabulary.expressions.predicate(relation, &sides))
    }

    fn union(&mut self, first: &Operand, rest: &[Operand]) -> Result<Expression> {
        let mut set = first.expression;
        for member in rest {
            let ty = self.join(self.vocabulary.expressions[set].ty, member)?;
            let parts = [set, member.expression];
            set = self
                .vocabulary
                .expressions
                .apply(Operator::Union, &parts, ty);
        }
        Ok(set)
    }

    /// The operands are conditions and values in turn.
    fn case_of_arms(&mut self, operands: &[Operand], span: Span) -> Result<Expression> {
        let mut conditions = Vec::new();
        let mut values = Vec::new();
        for arm in operands.chunks(2) {
            conditions.push(self.condition(&arm[0])?);
            values.push(arm[1].clone());
        }
        let keyword = span.start..span.start + "case".len();
        self.case(
            &conditions,
            &values,
            keyword,
            "no condition of this case holds",
        )
    }

    /// `-` always changes it, and `abs` if it is negative.
    fn change_sign(&mut self, operator: &str, operand: &Operand, span: Span) -> Result<Expression> {
        let zero = Operand {
            expression: self.vocabulary.expressions.constant(0, self.ty(operand)),
            span: span.clone(),
        };
        let negated = self.arithmetic("-", &zero, operand, span)?;
        if operator == "-" {
            return Ok(negated);
        }
        let is_negative = self.less(operand, &zero)?;
        let expressions = &mut self.vocabulary.expressions;
        Ok(expressions.if_then_else(is_negative, negated, operand.expression))
    }

    fn count(&mut self, operands: &[Operand]) -> Result<Expression> {
        let mut sum = self.vocabulary.expressions.scalar(0);
        for (most, operand) in (1..).zip(operands) {
            let parts = [sum, self.condition(operand)?];
            let ty = Type::scalar(0, most);
            sum = self.vocabulary.expressions.apply(Operator::Add, &parts, ty);
        }
        Ok(sum)
    }

    fn scalar_of(&mut self, operand: &Operand, span: Span) -> Result<Expression> {
        let number = self.integer(operand)?;
        let ty = within_limit(self.ty(operand).low, self.ty(operand).high, span)?;
        Ok(self.cast(number, ty))
    }

    pub(super) fn negated_if(&mut self, is_negated: bool, formula: Expression) -> Expression {
        if is_negated {
            self.vocabulary.expressions.not(formula)
        } else {
            formula
        }
    }

    /// The set of the type's values.
    pub(super) fn range(&mut self, ty: Type) -> Expression {
        let ends = [ty.low, ty.high].map(|end| self.vocabulary.expressions.scalar(end));
        self.vocabulary
            .expressions
            .apply(Operator::Range, &ends, ty)
    }

    fn less(&mut self, left: &Operand, right: &Operand) -> Result<Expression> {
        let sides = [self.integer(left)?, self.integer(right)?];
        self.compare(left, right).map(|()| {
            self.vocabulary
                .expressions
                .predicate(Operator::Less, &sides)
        })
    }

    pub(super) fn case(
        &mut self,
        conditions: &[Expression],
        values: &[Operand],
        span: Span,
        cause: &str,
    ) -> Result<Expression> {
        values
            .iter()
            .try_fold(self.ty(&values[0]), |ty, value| self.join(ty, value))?;
        let mut arms = conditions.iter().zip(values).rev();
        let (&condition, value) = arms.next().expect("a case has an arm");
        let last = self.require(condition, value.expression, span, cause);
        Ok(arms.fold(last, |rest, (&condition, value)| {
            self.vocabulary
                .expressions
                .if_then_else(condition, value.expression, rest)
        }))
    }

    fn arithmetic(
        &mut self,
        operator: &str,
        left: &Operand,
        right: &Operand,
        span: Span,
    ) -> Result<Expression> {
        let sides = [self.integer(left)?, self.integer(right)?];
        let a = self.ty(left);
        let b = self.ty(right);
        self.compare(left, right)?;
        let magnitude = |ty: Type| ty.high.max(-ty.low);
        let products = [
            (a.low, b.low),
            (a.low, b.high),
            (a.high, b.low),
            (a.high, b.high),
        ]
        .map(|(a, b)| a.saturating_mul(b));
        let (operator, low, high) = match operator {
            "+" => (Operator::Add, a.low + b.low, a.high + b.high),
            "-" => (Operator::Subtract, a.low - b.high, a.high - b.low),
            "*" => (
                Operator::Multiply,
                products.into_iter().fold(Value::MAX, Ord::min),
                products.into_iter().fold(Value::MIN, Ord::max),
            ),
            "/" => (
                Operator::Divide,
                if a.is_signed() || b.is_signed() {
                    -magnitude(a)
                } else {
                    0
                },
                magnitude(a),
            ),
            _ => {
                let most = magnitude(b).max(1) - 1;
                (
                    Operator::Remainder,
                    a.low.clamp(-most, 0),
                    a.high.clamp(0, most),
                )
            }
        };
        let ty = if a.is_word() {
            a
        } else {
            within_limit(low, high, span.clone())?
        };
        let result = self.vocabulary.expressions.apply(operator, &sides, ty);
        if !matches!(operator, Operator::Divide | Operator::Remainder) {
            return Ok(result);
        }
        let is_defined = self.operation("bool", std::slice::from_ref(right), span.clone())?;
        Ok(self.require(is_defined, result, span, "this divides by zero"))
    }
}

fn within_limit(low: Value, high: Value, span: Span) -> Result<Type> {
    if -MAX_INTEGER <= low && high <= MAX_INTEGER {
        return Ok(Type::scalar(low, high));
    }
    Err(InputErrorKind::Inappropriate
        .at(span, "integers of a magnitude above 2^64 are not supported"))
}
