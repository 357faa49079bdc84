//! What is wrong with a command.

use super::syntax::Span;
use mep_base::diagnostics::{InputErrorKind, SpannedError};
use mep_base::syntax::SyntaxError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error {
    pub kind: InputErrorKind,
    pub cause: String,
    /// None until the error has risen to a part of the text.
    pub span: Option<Span>,
}

impl Error {
    pub fn new(kind: InputErrorKind, cause: impl Into<String>) -> Self {
        Self {
            kind,
            cause: cause.into(),
            span: None,
        }
    }

    pub fn syntax(cause: impl Into<String>) -> Self {
        Self::new(InputErrorKind::SyntaxError, cause)
    }

    pub fn ill_sorted(cause: impl Into<String>) -> Self {
        Self::new(InputErrorKind::TypeError, cause)
    }

    pub fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(InputErrorKind::Inappropriate, cause)
    }

    /// Gives the error a place, unless it has one.
    pub fn at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Self {
        Self::syntax(error.cause).at(Span::new(error.span.start, error.span.end))
    }
}

impl From<Error> for SpannedError {
    fn from(error: Error) -> Self {
        let span = error.span.unwrap_or_default();
        error.kind.at(span.range(), error.cause)
    }
}

/// The arguments of a symbol that takes just `N`.
pub fn exactly<const N: usize, T: Copy>(name: &str, args: &[T]) -> Result<[T; N]> {
    args.try_into()
        .map_err(|_| wrong_count(name, N, args.len()))
}

pub fn function_values(name: &str) -> Error {
    Error::unsupported(format!(
        "`{name}` needs functions as values, which first-order logic lacks"
    ))
}

pub fn wrong_count(name: &str, wanted: usize, found: usize) -> Error {
    let plural = if wanted == 1 { "" } else { "s" };
    Error::ill_sorted(format!(
        "`{name}` takes {wanted} argument{plural}, but has {found}"
    ))
}
