"""Exceptions and warnings."""

import os
import sys
import warnings
from collections.abc import Iterable


class InputError(ValueError):
    """Input that mep refuses. `file`, `line` and `column` are None if the cause has no one place; they count from 1."""

    file: str | None
    line: int | None
    column: int | None

    def __init__(self, report: str, cause: str | None = None, place: tuple[str, int, int] | None = None) -> None:
        super().__init__(report)
        self.cause = cause or report
        self.file, self.line, self.column = place or (None, None, None)


class ParseError(InputError):
    """Text that breaks its language's grammar."""


class SortError(InputError, TypeError):
    """A term or formula where one of another sort is needed."""


class UnsupportedError(InputError):
    """Input that is outside what mep reads, or that is meant for another function."""


class UndecidedError(Exception):
    """A result that is neither true nor false was used as a condition, or a list of models could not be completed."""


class MepWarning(UserWarning):
    """A result stands, but may not mean what was intended."""


def input_error(kind: str, report: str, cause: str, place: tuple[str, int, int] | None) -> InputError:
    """The exception for one of the library's errors."""
    classes = {"SyntaxError": ParseError, "TypeError": SortError, "Inappropriate": UnsupportedError}
    return classes.get(kind, InputError)(report.removeprefix("error: "), cause, place)


def warn(messages: Iterable[str]) -> None:
    """Warns at the user's call, however deep in this package that has led."""
    level = 1
    frame = sys._getframe()
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level += 1
        frame = frame.f_back
    for message in messages:
        warnings.warn(message, MepWarning, stacklevel=level)
