"""Expressions as Python would have them written, and text for notebooks."""

import html
from enum import IntEnum, auto
from typing import NamedTuple

from ._expressions import Expression, parts_first
from ._sorts import INT

# Shared parts can make a small expression astronomically long in print.
_MAX_LENGTH = 5000


class _Binding(IntEnum):
    COMPARISON = auto()
    OR = auto()
    AND = auto()
    SUM = auto()
    PRODUCT = auto()
    PREFIX = auto()
    ATOM = auto()


class _Shown(NamedTuple):
    text: str
    binding: _Binding = _Binding.ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


_INFIX = {
    "=": ("==", _Binding.COMPARISON),
    "<=>": ("==", _Binding.COMPARISON),
    "<": ("<", _Binding.COMPARISON),
    "<=": ("<=", _Binding.COMPARISON),
    "|": ("|", _Binding.OR),
    "&": ("&", _Binding.AND),
    "+": ("+", _Binding.SUM),
    "-": ("-", _Binding.SUM),
    "*": ("*", _Binding.PRODUCT),
    "/": ("/", _Binding.PRODUCT),
}
_CALLS = {"implies": "Implies", "if": "If", "store": "Store", "floor": "Floor", "and": "And", "or": "Or"}


def show(root: Expression) -> str:
    shown: dict[Expression, _Shown] = {}
    for part in parts_first(root, shown):
        text, binding = _show(part, shown)
        shown[part] = _Shown(text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "…", binding)
    return shown[root].text


def _show(part: Expression, shown: dict[Expression, _Shown]) -> _Shown:
    kind, name = part.symbol[:2]
    args = [shown[arg] for arg in part.args]
    match kind, args:
        case "and" | "or", []:
            return _Shown("TRUE" if kind == "and" else "FALSE")
        case "number", _:
            is_fraction = part.sort is not INT and "/" in name
            return _Shown(name, _Binding.PRODUCT if is_fraction else _Binding.PREFIX)
        case "not", _ if part.args[0].symbol.kind == "equal":
            return _infix("!=", _Binding.COMPARISON, [shown[side] for side in part.args[0].args])
        case "forall" | "exists", [*variables, body]:
            names = ", ".join(variable.text for variable in variables)
            return _Shown(f"{'ForAll' if kind == 'forall' else 'Exists'}([{names}], {body.text})")
        case "select", [array, index]:
            return _Shown(f"{array.within(_Binding.ATOM)}[{index.text}]")
        case _, [operand] if name in ("~", "-"):
            return _Shown(name + operand.within(_Binding.PREFIX), _Binding.PREFIX)
        case _, [_, _, *others] if name in _INFIX and (not others or kind in ("and", "or")):
            return _infix(*_INFIX[name], args)
    name = _CALLS.get(kind, name)
    return _Shown(f"{name}({', '.join(arg.text for arg in args)})" if args else name)


def _infix(operator: str, binding: _Binding, args: list[_Shown]) -> _Shown:
    first = args[0].within(binding + 1 if binding is _Binding.COMPARISON else binding)
    return _Shown(f" {operator} ".join([first, *(arg.within(binding + 1) for arg in args[1:])]), binding)


class Displayed:
    """A notebook shows its text, in which no name can pass for markup or for MathJax."""

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore mathjax_ignore">{html.escape(str(self))}</pre>'
