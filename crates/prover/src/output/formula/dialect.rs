//! Prover9's syntax, with the input's own operators and keywords.

use super::layout::{Binding, Layout, Room};
use super::{Printer, Style};
use crate::output::notation::escape;
use mep_kernel::logic::{Dialect, Fixity, Grouping, Keyword, Placement, Symbol, Term};
use std::borrow::Cow;

/// Looser than any operator, since `all x p(x) | q` is easily misread.
const QUANTIFIED: Binding = Binding::ungrouped(999);

/// As Prover9 names them. `v` is an operator.
pub(super) fn variable(number: usize) -> Cow<'static, str> {
    ["x", "y", "z", "u", "w"]
        .get(number)
        .map_or_else(|| format!("v{number}").into(), |&name| name.into())
}

/// The operators that mathematics has a sign for. The letter `v` is one only between two terms.
pub(super) fn latex_sign(name: &str) -> Option<&'static str> {
    Some(match name {
        "*" => "*",
        "+" => "+",
        "-" => "-",
        "/" => "/",
        "<" => "<",
        ">" => ">",
        "'" => "'",
        "\\" => r"\backslash ",
        "^" => r"\wedge ",
        "~" => r"\sim ",
        "<=" => r"\leq ",
        ">=" => r"\geq ",
        "==" => r"\equiv ",
        _ => return None,
    })
}

/// `sign` has its spaces.
fn operation<'a>(sign: Cow<'a, str>, fixity: Fixity, args: &[Term]) -> Layout<'a> {
    let binding = Binding::from(fixity);
    let mut layout = Layout::new(binding);
    for (place, &arg) in args.iter().enumerate() {
        if place > 0 || fixity.placement == Placement::Prefix {
            layout.text(sign.clone());
        }
        let side = match fixity.placement {
            Placement::Prefix => Grouping::Right,
            _ if place == 0 => Grouping::Left,
            _ if place + 1 == args.len() => Grouping::Right,
            _ => Grouping::None,
        };
        layout.operand(arg, binding.room(side));
    }
    if fixity.placement == Placement::Postfix {
        layout.text(sign);
    }
    layout
}

fn is_word(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphanumeric() || "_$".contains(first))
}

fn text_sign(name: &str, placement: Placement) -> Cow<'_, str> {
    match placement {
        Placement::Infix => format!(" {name} ").into(),
        Placement::Prefix if is_word(name) => format!("{name} ").into(),
        Placement::Postfix if is_word(name) => format!(" {name}").into(),
        _ => name.into(),
    }
}

impl<'a> Printer<'a> {
    pub(super) fn dialect_layout(self, term: Term) -> Option<Layout<'a>> {
        let dialect = self.dialect()?;
        let head = self.terms.head(term);
        let mut args = self.terms.args(term);
        let keyword = match head {
            Symbol::AND if args.is_empty() => Keyword::Truth,
            Symbol::OR if args.is_empty() => Keyword::Falsity,
            Symbol::NOT if self.terms.sides(args[0]).is_some() => {
                args = self.terms.args(args[0]);
                Keyword::Unequal
            }
            Symbol::NOT => Keyword::Not,
            Symbol::AND => Keyword::And,
            Symbol::OR => Keyword::Or,
            Symbol::IMPLIES => Keyword::Implies,
            Symbol::IFF => Keyword::Iff,
            Symbol::FORALL => return Some(self.quantified(dialect, Keyword::All, term)),
            Symbol::EXISTS => return Some(self.quantified(dialect, Keyword::Exists, term)),
            _ if head.is_equality() => Keyword::Equal,
            _ => {
                let fixity = *dialect.operators.get(&head)?;
                return Some(operation(self.sign(head, fixity.placement), fixity, args));
            }
        };
        let spelling = self.spelling(dialect, keyword);
        let Some(&fixity) = dialect.fixities.get(&keyword) else {
            let mut layout = Layout::new(Binding::CLOSED);
            layout.text(spelling);
            return Some(layout);
        };
        Some(operation(
            text_sign(spelling, fixity.placement),
            fixity,
            args,
        ))
    }

    fn quantified(self, dialect: &'a Dialect, quantifier: Keyword, formula: Term) -> Layout<'a> {
        let (variables, body) = self.terms.binder(formula);
        let mut layout = Layout::new(QUANTIFIED);
        for &variable in variables {
            layout.text(text_sign(
                self.spelling(dialect, quantifier),
                Placement::Prefix,
            ));
            layout.operand(variable, Room::ANY);
            layout.text(self.either(" ", r"\, "));
        }
        let goes_on = self.terms.head(body).is_quantifier();
        layout.operand(body, if goes_on { Room::ANY } else { Room::TIGHT });
        layout
    }

    fn sign(self, symbol: Symbol, placement: Placement) -> Cow<'a, str> {
        let name = self.names.plain(symbol);
        if self.style != Style::Latex {
            return text_sign(name, placement);
        }
        let sign: Cow<str> = match (latex_sign(name), placement) {
            (Some("'"), Placement::Postfix) => return "'".into(),
            (Some("'"), _) => r"\prime ".into(),
            (Some(sign), _) => sign.into(),
            (None, Placement::Infix) if name == "v" => r"\vee ".into(),
            (None, _) => format!(r"\mbox{{\textsf{{{}}}}}", escape(name)).into(),
        };
        let is_function = self.names.signature[symbol].is_function();
        match placement {
            Placement::Infix if is_function => format!(r" \mathbin{{{sign}}} "),
            Placement::Infix => format!(r" \mathrel{{{sign}}} "),
            Placement::Prefix if is_word(name) => format!(r"{sign}\, "),
            Placement::Postfix if is_word(name) => format!(r"\, {sign}"),
            _ => format!("{{{sign}}}"),
        }
        .into()
    }

    fn spelling(self, dialect: &'a Dialect, keyword: Keyword) -> &'a str {
        if self.style != Style::Latex {
            return &dialect.spellings[&keyword];
        }
        let is_lattice_sign = |&symbol: &Symbol| matches!(self.names.plain(symbol), "^" | "v");
        let has_lattice_signs = || dialect.operators.keys().any(is_lattice_sign);
        match keyword {
            Keyword::Truth => r"\top ",
            Keyword::Falsity => r"\bot ",
            Keyword::Not => r"\neg ",
            Keyword::Or if has_lattice_signs() => r"\mathrel{\mathrm{or}}",
            Keyword::And if has_lattice_signs() => r"\mathrel{\mathrm{and}}",
            Keyword::Or => r"\lor",
            Keyword::And => r"\land",
            Keyword::Implies => r"\rightarrow",
            Keyword::ImpliedBy => r"\leftarrow",
            Keyword::Iff => r"\leftrightarrow",
            Keyword::All => r"\forall ",
            Keyword::Exists => r"\exists ",
            Keyword::Equal => "=",
            Keyword::Unequal => r"\neq",
            Keyword::Attribute => r"\#",
        }
    }
}
