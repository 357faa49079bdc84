//! Symbols that the user's notation writes, and LOP's infix built-ins.

use super::layout::{Binding, Layout, Room};
use super::{Printer, Style};
use crate::output::notation::{Part, Slot, Template, escape};
use mep_kernel::logic::{Grouping, Origin, Symbol, Term};

/// A function whose precedence nobody stated. Only a relation takes it without brackets.
const LOOSE: Binding = Binding::ungrouped(699);
/// Such as an inverse or a power.
const POSTFIX: Binding = Binding::ungrouped(300);

impl<'a> Printer<'a> {
    /// Also gives the binding that the notation or else the input states.
    fn template(self, symbol: Symbol) -> Option<(&'a Template, Option<Binding>)> {
        let info = &self.names.signature[symbol];
        if matches!(
            info.origin,
            Origin::DistinctObject | Origin::Connective | Origin::Equality
        ) {
            return None;
        }
        let notation = self.names.notation?;
        let entry = notation.entry(self.names.plain(symbol), info.args.len())?;
        let template = match self.style {
            Style::Tptp => None,
            Style::Text => entry.text.as_ref(),
            Style::Latex => entry.latex.as_ref(),
        };
        let declared = self.dialect().and_then(|own| own.operators.get(&symbol));
        let binding = entry.binding.or(declared.map(|&fixity| fixity.into()));
        Some((template?, binding))
    }

    fn is_infix_built_in(self, symbol: Symbol) -> bool {
        let info = &self.names.signature[symbol];
        self.style != Style::Tptp
            && info.origin == Origin::BuiltIn
            && info.args.len() == 2
            && !info.name.starts_with('$')
    }

    pub fn has_template(self, symbol: Symbol) -> bool {
        self.is_infix_built_in(symbol) || self.template(symbol).is_some()
    }

    pub(super) fn template_layout(self, term: Term) -> Option<Layout<'a>> {
        let head = self.terms.head(term);
        let args = self.terms.args(term);
        let (usual_binding, usual_room) = if self.names.signature[head].is_function() {
            (LOOSE, Room::below(301))
        } else {
            (Binding::RELATION, Room::SIDE)
        };
        if self.is_infix_built_in(head) {
            let name = self.names.plain(head);
            let mut layout = Layout::new(usual_binding);
            layout.operand(args[0], usual_room);
            layout.text(match self.style {
                Style::Latex => format!(r" \mathrel{{\texttt{{{}}}}} ", escape(name)),
                _ => format!(" {name} "),
            });
            layout.operand(args[1], usual_room);
            return Some(layout);
        }
        let (template, mut stated) = self.template(head)?;
        if usual_binding == LOOSE && args.len() == 1 && template.has(Slot::First) {
            stated.get_or_insert(POSTFIX);
        }
        let mut layout = Layout::new(if template.has(Slot::First) || template.has(Slot::Last) {
            stated.unwrap_or(usual_binding)
        } else {
            Binding::CLOSED
        });
        let room = |side| stated.map_or(usual_room, |binding| binding.room(side));
        for part in &template.parts {
            match *part {
                Part::Text(ref text) => layout.text(&**text),
                Part::Argument(place, slot) => layout.operand(
                    args[place],
                    match slot {
                        Slot::First => room(Grouping::Left),
                        Slot::Last => room(Grouping::Right),
                        Slot::Inner => room(Grouping::None),
                        Slot::Enclosed => Room::ANY,
                    },
                ),
            }
        }
        Some(layout)
    }
}
