"""Checking the properties of systems."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from _mep import native

from ._errors import UndecidedError, warn
from ._printing import Displayed
from ._problem import File, existing
from ._settings import Limits, Names, Settings, listed
from ._status import Status
from ._traces import Trace
from ._values import read_number


class Verdict(Displayed):
    """The result for one property. `holds` is None if it is undecided, and as a condition the verdict then raises."""

    def __init__(self, finding: dict[str, Any]) -> None:
        claim = finding["property"] or {"kind": "refinement", "name": None, "text": "the refinement"}
        self.kind: str = claim["kind"]
        self.name: str | None = claim["name"]
        self.text: str = claim["text"]
        self.holds: bool | None = finding["holds"]
        self.delay: float | None = float(finding["delay"]) if isinstance(finding["delay"], str) else finding["delay"]
        self.trace = Trace(**finding["trace"]) if finding["trace"] else None
        self.remarks: list[str] = finding["remarks"]
        if self.holds is None and finding["coverage"]:
            self.remarks.append(finding["coverage"])
        self.document: str | None = finding["document"]

    def __bool__(self) -> bool:
        if self.holds is None:
            raise UndecidedError(f"{self._line()}, which is neither true nor false")
        return self.holds

    def _line(self) -> str:
        subject = self.text if self.name in (None, self.text) else f"{self.name}: {self.text}"
        truth = {True: "true", False: "false", None: "undecided"}[self.holds]
        return f"{subject} is {truth if self.delay is None else self.delay}"

    def __repr__(self) -> str:
        return f"<Verdict: {self._line()}>"

    def __str__(self) -> str:
        lines = [self._line(), *(f"  {remark}" for remark in self.remarks)]
        return "\n".join(lines if self.trace is None else [*lines, str(self.trace)])


class Report(Displayed):
    """A verdict for each property, by position or by name.

    As a condition, it is false if any is false, and true if all are true. Otherwise that raises.
    """

    def __init__(self, text: str, has_certificate: bool) -> None:
        report = json.loads(text)
        self.verdicts = [Verdict(finding) for finding in report["findings"]]
        self.stopped = Status(report["stopped"]) if report["stopped"] else None
        count = report["reachable_states"]
        self.reachable_states = None if count is None else int(read_number(count, True))
        self.certificate = json.dumps(report["certificates"]) if has_certificate else None
        self.statistics: dict[str, int] = dict(report["counters"])
        warn(report["warnings"])
        if not self.verdicts and not self.stopped and count is None:
            warn(["the model has no property"])

    def __getitem__(self, key: int | str) -> Verdict:
        if not isinstance(key, str):
            return self.verdicts[key]
        for verdict in self.verdicts:
            if verdict.name == key:
                return verdict
        raise KeyError(key)

    def __iter__(self) -> Iterator[Verdict]:
        return iter(self.verdicts)

    def __len__(self) -> int:
        return len(self.verdicts)

    def __bool__(self) -> bool:
        if any(verdict.holds is False for verdict in self.verdicts):
            return False
        if not self.verdicts:
            raise UndecidedError(f"no property was checked: {self.stopped or 'the model has none'}")
        return all(verdict for verdict in self.verdicts if verdict.delay is None)

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.verdicts), *([f"stopped: {self.stopped}"] if self.stopped else [])])


def check(
    file: File | None = None,
    *,
    text: str | bytes | None = None,
    language: str | None = None,
    properties: str | int | Iterable[str | int] = (),
    reachable: bool = False,
    certificate: bool = False,
    form: str | None = None,
    options: Names = (),
    time_limit: float | None = 60,
    memory_limit: float | None = None,
    work_limit: int | None = None,
    threads: int | None = None,
    engines: Names = (),
) -> Report:
    """Checks a model in a file, or given as `text`, as `mep check` does. It takes the limits that `prove` does.

    language: "smv", "aiger", "promela", "ltlmso" or "automata". None is by the extension, or else by the text.
    properties: only these, by name or by number from 1.
    reachable: whether to count the `reachable_states`.
    certificate: whether the report gets a `certificate`, which `mep verify` checks.
    form: that of each verdict's `document`, as the extension of `--output` names it.
    options: any other options of the model's language, as the command takes them.
    """
    if (file is None) == (text is None):
        raise TypeError("give either a file or text")
    settings = Settings(time_limit, memory_limit, work_limit, threads, engines)
    request: native.Check = {
        "file": "<text>" if file is None else existing(file),
        "text": text.encode() if isinstance(text, str) else text,
        "language": language,
        "options": listed(options) + (["--reachable"] if reachable else []),
        "properties": listed(properties),
        "certificate": certificate,
        "form": form,
    }
    return Report(native.check(request, settings), certificate)


def refine(specification: File, implementation: File, observe: Names = (), **limits: Unpack[Limits]) -> Verdict:
    """Checks that each trace of one SMV model is a trace of another, as `mep refine` does."""
    text = native.refine(existing(specification), existing(implementation), listed(observe), Settings(**limits))
    report = Report(text, has_certificate=False)
    if not report.verdicts:
        raise UndecidedError(f"the models were not read within the limits: {report.stopped}")
    return report[0]
