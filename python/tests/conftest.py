from pathlib import Path

import pytest

import mep


@pytest.fixture
def root() -> Path:
    return Path(__file__).parents[2]


@pytest.fixture
def problems(root) -> Path:
    return root / "problems"


@pytest.fixture
def endless_text() -> str:
    """It has only infinite models, and no engine comes to an end."""
    return """
        cnf(rises, axiom, below(X, up(X))).
        cnf(chains, axiom, ~ below(X, Y) | ~ below(Y, Z) | below(X, Z)).
        cnf(strict, negated_conjecture, ~ below(X, X)).
        cnf(mixes, axiom, mix(mix(X, Y), mix(Y, up(Z))) = mix(up(Z), mix(X, mix(Y, Y)))).
        cnf(either, axiom, below(mix(X, Y), mix(Y, mix(X, Z))) | below(Z, mix(X, X))).
    """


@pytest.fixture
def endless(endless_text) -> mep.Problem:
    return mep.parse(endless_text)
