"""Checking systems."""

import math
from html import escape

import pytest

import mep

COUNTER = """MODULE main
IVAR push : boolean;
VAR count : 0..3; mode : {idle, busy};
ASSIGN init(count) := 0; next(count) := push ? (count + 1) mod 4 : count; mode := count = 0 ? idle : busy;
INVARSPEC NAME small := count < 2
INVARSPEC NAME bounded := count < 4
LTLSPEC NAME moves := F mode = busy
COMPUTE MIN [count = 0, count = 3]
COMPUTE MAX [count = 0, count = 3]
"""

# A latch that is set from the second step on, which is bad.
LATCH = "aag 1 0 1 0 0 1\n2 1\n2\nl0 set\n"


def test_verdicts_and_traces():
    report = mep.check(text=COUNTER, reachable=True)
    assert not report
    assert [(verdict.kind, verdict.holds, verdict.delay) for verdict in report] == [
        ("invariant", False, None),
        ("invariant", True, None),
        ("ltl", False, None),
        ("compute", None, 3),
        ("compute", None, math.inf),
    ]
    assert (report.reachable_states, report.stopped) == (4, None)
    trace = report["small"].trace
    assert trace.states == [{"count": 0, "mode": "idle"}, {"count": 1, "mode": "busy"}, {"count": 2, "mode": "busy"}]
    assert [step["push"] for step in trace.inputs[:2]] == [True, True]
    assert trace.loop_start is None
    assert report["moves"].trace.loop_start is not None
    assert escape("count < 2 is false") in report._repr_html_()


def test_chosen_properties(problems):
    assert [verdict.name for verdict in mep.check(text=COUNTER, properties=["bounded", 1])] == ["bounded", "small"]
    assert mep.check(text=COUNTER, properties=[2, 4])
    assert mep.check(problems / "peterson.smv")


@pytest.mark.parametrize("text", [LATCH, LATCH.encode()])
def test_a_circuit(text):
    (verdict,) = mep.check(text=text, language="aiger", form="vcd")
    assert not verdict
    assert [state["set"] for state in verdict.trace.states] == [False, True]
    assert "$enddefinitions" in verdict.document


def test_a_regular_model():
    text = """let
    s :: {'n', 't'}
    start = all1 i (s[i] = 't' <=> i = 0)
    full = start() & ex1 i i = 1 & ev all1 j s[j] = 't'
    in full()"""
    states = mep.check(text=text)[0].trace.states
    assert states[0] == {"s": ["t", "n"]}
    assert {"s": ["t", "t"]} in states


def test_a_promela_model():
    text = "byte n; active proctype count() { n = 1; n = n + STEP; assert(n < 3) }"
    assert mep.check(text=text, options=["-D", "STEP=1"])
    trace = mep.check(text=text, options=["-D", "STEP=2"])[0].trace
    assert (trace.states[0], trace.states[-1], trace.loop_start) == ({"n": 1}, {"n": 3}, None)


def test_an_undecided_check_is_no_condition():
    report = mep.check(text=COUNTER, time_limit=1e-9)
    assert (report.stopped, report[0].holds) == ("Timeout", None)
    for undecided in (report, report[0]):
        with pytest.raises(mep.UndecidedError):
            bool(undecided)


def test_a_model_with_no_run_is_refused():
    with pytest.raises(mep.InputError, match="vacuous"):
        mep.check(text="MODULE main VAR x : boolean; INIT x & !x INVARSPEC x")


def test_a_model_with_no_property_is_not_true():
    with pytest.warns(mep.MepWarning, match="no property"):
        report = mep.check(text="MODULE main VAR x : boolean;")
    with pytest.raises(mep.UndecidedError):
        bool(report)


def test_refusals(tmp_path):
    with pytest.raises(mep.InputError) as raised:
        mep.check(text="MODULE main\nINVARSPEC unknown")
    assert (raised.value.file, raised.value.line, raised.value.column) == ("<text>", 2, 11)
    assert mep.check(text="MODULE main\nINVARSPEC unknown\nINVARSPEC TRUE", properties=2)
    with pytest.raises(FileNotFoundError):
        mep.check(tmp_path / "missing.smv")
    for wrong in ({"engines": "steam"}, {"properties": "steam"}, {"language": "steam"}, {"options": "--steam"}):
        with pytest.raises(ValueError, match="steam"):
            mep.check(text=COUNTER, **wrong)


def test_refinement(problems):
    buffer = problems / "buffer"
    assert mep.refine(buffer / "abstract.smv", buffer / "abstract.smv")
    verdicts = [mep.refine(buffer / "abstract.smv", buffer / name) for name in ("distributed.smv", "frozen.smv")]
    assert sorted(verdict.holds for verdict in verdicts) == [False, True]
    assert all(verdict.holds or verdict.trace.states for verdict in verdicts)
