//! The types and meanings of the operators on words.

use super::operators::Operand;
use super::syntax::Span;
use super::{Reader, Result, wrong};
use crate::expression::{Expression, Number, Operator, Type, Value};
use mep_base::diagnostics::InputErrorKind;

const MAX_WIDTH: Value = super::MAX_BITS as Value;

fn checked_width(width: Value, span: Span) -> Result<u32> {
    if (1..=MAX_WIDTH).contains(&width) {
        return Ok(width as u32);
    }
    Err(InputErrorKind::Inappropriate.at(
        span,
        format!("a word of {width} bits is not supported; it may have 1 to {MAX_WIDTH}"),
    ))
}

impl Reader<'_> {
    pub(super) fn word_width(&self, width: &Operand, added: u32) -> Result<u32> {
        checked_width(
            self.integer_constant(width)? + Value::from(added),
            width.span.clone(),
        )
    }

    /// Reads a constant such as `0ub4_1010`.
    pub(super) fn word_constant(&mut self, text: &str, span: Span) -> Result<Expression> {
        let (head, digits) = text[1..]
            .trim_start_matches(['u', 's'])
            .split_once('_')
            .expect("the lexer has seen it");
        let is_signed = text.starts_with("0s");
        let digits = digits.replace('_', "");
        let radix: u32 = match &head[..1] {
            "b" | "B" => 2,
            "o" | "O" => 8,
            "d" | "D" => 10,
            _ => 16,
        };
        let width = match &head[1..] {
            "" if radix == 10 => {
                return wrong(span, "a decimal word needs its width, as in 0ud8_19");
            }
            "" => digits.len() as Value * Value::from(radix.ilog2()),
            width => width.parse().unwrap_or(Value::MAX),
        };
        let ty = Type::word(is_signed, checked_width(width, span.clone())?);
        // One more than the highest signed value is allowed, so that the lowest can be written with a minus.
        let most = if is_signed && radix == 10 {
            -ty.least()
        } else {
            ty.mask()
        };
        let Some(value) = Number::from_str_radix(&digits, radix)
            .ok()
            .filter(|value| *value <= most)
        else {
            return wrong(
                span,
                format!("these digits are not a value of {width} bits in base {radix}"),
            );
        };
        Ok(self.word_of(&value, ty))
    }

    /// An expression holds only small constants, so a wide one is put together from its limbs.
    fn word_of(&mut self, value: &Number, ty: Type) -> Expression {
        let mut word = self.vocabulary.expressions.constant(0, ty);
        for place in (0..ty.width() as usize).step_by(u64::BITS as usize) {
            let limb = (value >> place) & Number::from(u64::MAX);
            let limb = Value::try_from(limb).expect("a limb is small");
            if limb != 0 {
                let limb = self.vocabulary.expressions.scalar(limb);
                let limb = self.cast(limb, ty);
                let parts = [word, self.shift(Operator::ShiftLeft, limb, place as Value)];
                word = self.vocabulary.expressions.apply(Operator::Or, &parts, ty);
            }
        }
        word
    }

    fn word(&self, operand: &Operand) -> Result<Type> {
        Some(self.ty(operand))
            .filter(|ty| ty.is_word())
            .map_or_else(|| self.expected("a word", operand), Ok)
    }

    pub(super) fn cast(&mut self, number: Expression, ty: Type) -> Expression {
        self.vocabulary
            .expressions
            .apply(Operator::Cast, &[number], ty)
    }

    fn shift(&mut self, direction: Operator, word: Expression, bits: Value) -> Expression {
        let expressions = &mut self.vocabulary.expressions;
        let bits = expressions.scalar(bits);
        expressions.apply(direction, &[word, bits], expressions[word].ty)
    }

    /// `high`, followed by the lowest `width` bits of `low`.
    fn concatenate(
        &mut self,
        high: Expression,
        low: Expression,
        width: u32,
        ty: Type,
    ) -> Expression {
        let high = self.cast(high, ty);
        let low = self.cast(low, Type::word(false, width));
        let parts = [
            self.shift(Operator::ShiftLeft, high, width.into()),
            self.cast(low, ty),
        ];
        self.vocabulary.expressions.apply(Operator::Or, &parts, ty)
    }

    fn complement(&mut self, word: Expression) -> Expression {
        self.vocabulary.expressions.apply(
            Operator::Not,
            &[word],
            self.vocabulary.expressions[word].ty,
        )
    }

    fn bitwise(&mut self, operator: &str, left: &Operand, right: &Operand) -> Result<Expression> {
        let ty = self.join(self.word(left)?, right)?;
        let (bitwise, left) = match operator {
            "&" => (Operator::And, left.expression),
            "|" => (Operator::Or, left.expression),
            "xor" => (Operator::Xor, left.expression),
            "->" => (Operator::Or, self.complement(left.expression)),
            _ => (Operator::Xor, self.complement(left.expression)),
        };
        let sides = [left, right.expression];
        Ok(self.vocabulary.expressions.apply(bitwise, &sides, ty))
    }

    /// A shift, on the condition that its distance is within the word's width.
    fn checked_shift(
        &mut self,
        direction: Operator,
        word: &Operand,
        distance: &Operand,
    ) -> Result<Expression> {
        let ty = self.word(word)?;
        let bits = self.integer(distance)?;
        let allowed = self.range(Type::scalar(0, ty.width().into()));
        let expressions = &mut self.vocabulary.expressions;
        let shifted = expressions.apply(direction, &[word.expression, bits], ty);
        let is_allowed = expressions.predicate(Operator::In, &[bits, allowed]);
        let cause = format!("this shift can lie outside 0..{}", ty.width());
        Ok(self.require(is_allowed, shifted, distance.span.clone(), cause))
    }

    fn select_bits(
        &mut self,
        word: &Operand,
        high: &Operand,
        low: &Operand,
        span: Span,
    ) -> Result<Expression> {
        let width = self.word(word)?.width();
        let high = self.integer_constant(high)?;
        let low = self.integer_constant(low)?;
        if low < 0 || high < low || high >= width.into() {
            let cause = format!("a word of {width} bits has no bits {high}:{low}");
            return wrong(span, cause);
        }
        let shifted = self.shift(Operator::ShiftRight, word.expression, low);
        Ok(self.cast(shifted, Type::word(false, (high - low + 1) as u32)))
    }

    /// A signed word keeps its sign bit when it is cut short.
    fn resize(&mut self, word: &Operand, width: &Operand) -> Result<Expression> {
        let old = self.word(word)?;
        let width = self.word_width(width, 0)?;
        let ty = Type::word(old.is_signed(), width);
        if !old.is_signed() || width >= old.width() {
            return Ok(self.cast(word.expression, ty));
        }
        let sign_bit = old.width() - 1;
        let sign = self.shift(Operator::ShiftRight, word.expression, sign_bit.into());
        if width == 1 {
            return Ok(self.cast(sign, ty));
        }
        Ok(self.concatenate(sign, word.expression, width - 1, ty))
    }

    pub(super) fn word_operation(
        &mut self,
        operator: &str,
        operands: &[Operand],
        span: Span,
    ) -> Result<Expression> {
        Ok(match (operator, operands) {
            ("!", [word]) => self.complement(word.expression),
            ("&" | "|" | "xor" | "xnor" | "->" | "<->", [left, right]) => {
                self.bitwise(operator, left, right)?
            }
            ("<<", [word, distance]) => self.checked_shift(Operator::ShiftLeft, word, distance)?,
            (">>", [word, distance]) => self.checked_shift(Operator::ShiftRight, word, distance)?,
            ("::", [high, low]) => {
                let width = self.word(low)?.width();
                let ty = Type::word(
                    false,
                    checked_width((self.word(high)?.width() + width).into(), span)?,
                );
                self.concatenate(high.expression, low.expression, width, ty)
            }
            ("[:]" | "select", [word, high, low]) => self.select_bits(word, high, low, span)?,
            ("word1", [bit]) => self
                .condition(bit)
                .map(|bit| self.cast(bit, Type::word(false, 1)))?,
            ("signed" | "unsigned", [word]) => self.cast(
                word.expression,
                Type::word(operator == "signed", self.word(word)?.width()),
            ),
            ("sizeof", [word]) => self
                .word(word)
                .map(|ty| self.vocabulary.expressions.scalar(ty.width().into()))?,
            ("extend", [word, bits]) if self.integer_constant(bits)? >= 0 => {
                let ty = self.word(word)?;
                self.cast(
                    word.expression,
                    Type::word(ty.is_signed(), self.word_width(bits, ty.width())?),
                )
            }
            ("resize", [word, width]) => self.resize(word, width)?,
            ("uwconst" | "swconst", [value, width]) => {
                let ty = Type::word(operator == "swconst", self.word_width(width, 0)?);
                if !(ty.low..=ty.high).contains(&self.integer_constant(value)?) {
                    return wrong(
                        value.span.clone(),
                        format!("this value does not fit in {} bits", ty.width()),
                    );
                }
                self.cast(value.expression, ty)
            }
            _ => {
                let cause = format!(
                    "`{operator}` with these {} arguments is not supported",
                    operands.len()
                );
                return Err(InputErrorKind::Inappropriate.at(span, cause));
            }
        })
    }
}
