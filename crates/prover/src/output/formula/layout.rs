//! Operators around their operands, with only the brackets that precedence needs.

use super::{Printer, Shown, Style};
use mep_kernel::logic::{Fixity, Grouping, Term};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::fmt::{Formatter, Result};

/// How tightly a term holds together. The numbers are on Prover9's scale, where lower is tighter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::output) struct Binding {
    precedence: u16,
    grouping: Grouping,
}

impl Binding {
    pub const CLOSED: Self = Self::ungrouped(0);
    pub const RELATION: Self = Self::ungrouped(700);

    pub const fn new(precedence: u16, grouping: Grouping) -> Self {
        Self {
            precedence,
            grouping,
        }
    }

    pub const fn ungrouped(precedence: u16) -> Self {
        Self::new(precedence, Grouping::None)
    }

    /// What such an operator takes on this side.
    pub(super) fn room(self, side: Grouping) -> Room {
        Room {
            below: self.precedence,
            equal: (side == self.grouping && side != Grouping::None).then_some(self),
        }
    }
}

impl From<Fixity> for Binding {
    fn from(fixity: Fixity) -> Self {
        Self::new(fixity.precedence, fixity.grouping)
    }
}

/// What may stand in a place without brackets.
#[derive(Clone, Copy)]
pub(super) struct Room {
    below: u16,
    equal: Option<Binding>,
}

impl Room {
    pub const ANY: Self = Self::below(u16::MAX);
    pub const SIDE: Self = Self::below(Binding::RELATION.precedence);
    /// Takes a sign, but no sum or product.
    pub const TIGHT: Self = Self::below(351);
    pub const CLOSED: Self = Self::below(1);

    pub const fn below(below: u16) -> Self {
        Self { below, equal: None }
    }

    fn admits(self, binding: Binding) -> bool {
        binding.precedence < self.below || self.equal == Some(binding)
    }
}

enum Piece<'a> {
    Text(Cow<'a, str>),
    Operand(Term, Room),
}

/// One level of a term that is not written as `f(a,b)`.
pub(super) struct Layout<'a> {
    binding: Binding,
    pieces: SmallVec<[Piece<'a>; 3]>,
}

impl<'a> Layout<'a> {
    pub fn new(binding: Binding) -> Self {
        Self {
            binding,
            pieces: SmallVec::new(),
        }
    }

    pub fn text(&mut self, text: impl Into<Cow<'a, str>>) {
        self.pieces.push(Piece::Text(text.into()));
    }

    pub fn operand(&mut self, term: Term, room: Room) {
        self.pieces.push(Piece::Operand(term, room));
    }

    fn text_at(&self, place: usize) -> &str {
        match self.pieces.get(place) {
            Some(Piece::Text(text)) => text,
            _ => "",
        }
    }

    /// Whether LaTeX would see two superscripts or subscripts if `next` followed. Primes may repeat.
    fn clashes_with(&self, next: &str) -> bool {
        let ends_in_prime = self.text_at(self.pieces.len().wrapping_sub(1)) == "'";
        next.starts_with(['^', '_']) || next.starts_with('\'') && !ends_in_prime
    }
}

impl<'a> Printer<'a> {
    /// None for a variable, a plain application, and TPTP's own connectives and equations.
    #[inline]
    pub(super) fn layout(self, term: Term) -> Option<Layout<'a>> {
        if term.is_variable() {
            return None;
        }
        if self.style == Style::Tptp {
            return self.numeral_layout(term);
        }
        self.numeral_layout(term)
            .or_else(|| self.theory_layout(term))
            .or_else(|| self.template_layout(term))
            .or_else(|| self.dialect_layout(term))
    }
}

impl Shown<'_> {
    pub(super) fn laid_out(&self, f: &mut Formatter, layout: &Layout) -> Result {
        for (place, piece) in layout.pieces.iter().enumerate() {
            match *piece {
                Piece::Text(ref text) => f.write_str(text)?,
                Piece::Operand(term, room) => {
                    self.operand_before(f, term, room, layout.text_at(place + 1))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn operand(&self, f: &mut Formatter, term: Term, room: Room) -> Result {
        self.operand_before(f, term, room, "")
    }

    fn operand_before(&self, f: &mut Formatter, term: Term, room: Room, next: &str) -> Result {
        let Some(layout) = self.printer.layout(term) else {
            return self.whole(f, term);
        };
        let [opening, closing] = if !room.admits(layout.binding) {
            ["(", ")"]
        } else if self.printer.style == Style::Latex && layout.clashes_with(next) {
            ["{", "}"]
        } else {
            ["", ""]
        };
        f.write_str(opening)?;
        mep_base::deep(|| self.laid_out(f, &layout))?;
        f.write_str(closing)
    }
}
