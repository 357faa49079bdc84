"""The examples of the manual and of the package's own documentation."""

import doctest

import mep


def test_the_manuals_examples(root, monkeypatch):
    monkeypatch.chdir(root)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    results = doctest.testfile("docs/python.md", module_relative=False, optionflags=flags, encoding="utf-8")
    assert (results.failed, results.attempted > 20) == (0, True)


def test_the_packages_example():
    assert doctest.testmod(mep) == (0, 3)
