"""The runs of systems, in one shape for all languages."""

import re
from functools import cached_property
from itertools import accumulate
from operator import or_
from typing import Any

from ._printing import Displayed
from ._values import read_number

Values = dict[str, Any]


class Trace(Displayed):
    """A run that has been replayed on the model. `data` is the trace as `mep check --json` gives it."""

    def __init__(self, text: str, data: dict[str, Any]) -> None:
        self._text = text
        self.data = data
        self.loop_start: int | None = data["loop_start"]

    @cached_property
    def states(self) -> list[Values]:
        match self.data:
            case {"latches": names, "steps": steps}:
                return [_bits(names, step["latches"]) for step in steps]
            case {"arrays": names, "states": states}:
                return [{name: [cell[place] for cell in row] for place, name in enumerate(names)} for row in states]
            case {"steps": steps}:
                return list(accumulate((_read(step["changes"]) for step in steps), or_))
        return [_read(state) for state in self.data["states"]]

    @cached_property
    def inputs(self) -> list[Values]:
        """Empty in a language that has none."""
        if "latches" in self.data:
            return [_bits(self.data["inputs"], step["inputs"]) for step in self.data["steps"]]
        return [_read(step) for step in self.data.get("inputs", [])]

    def __repr__(self) -> str:
        return self._text.rstrip("\n")


def _bits(names: list[str], digits: str) -> Values:
    return {name: digit == "1" for name, digit in zip(names, digits, strict=True)}


def _read(values: dict[str, str]) -> Values:
    """With Python's truth values and integers for those that are spelt out."""
    return {
        name: read_number(text, True)
        if re.fullmatch("-?[0-9]+", text)
        else {"TRUE": True, "FALSE": False}.get(text, text)
        for name, text in values.items()
    }
