#!/usr/bin/env python3
"""Copies a list's TPTP problems with their includes inlined, their symbols renamed and their formulas shuffled."""

import argparse
import random
import re
from pathlib import Path

TOKEN = re.compile(r"""%[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\$?\w+|\s+|.""", re.DOTALL)
# The tokens of `fof ( name , role ,`.
HEAD = 6


def statements(file: Path, library: Path) -> list[list[str]]:
    found: list[list[str]] = []
    tokens: list[str] = []
    for token in TOKEN.findall(file.read_text(errors="replace")):
        if not token.isspace() and not token.startswith(("%", "/*")):
            tokens.append(token)
        if tokens[-2:] == [")", "."]:
            if tokens[0] == "include":
                included = statements(library / tokens[2][1:-1], library)
                found += [statement for statement in included if tokens[3] == ")" or statement[2] in tokens[4:]]
            else:
                found.append(tokens)
            tokens = []
    return found


def disguised(file: Path, library: Path, rng: random.Random) -> str:
    formulas = statements(file, library)
    symbols = sorted({token for tokens in formulas for token in tokens[HEAD:] if token[0].islower() or token[0] == "'"})
    rng.shuffle(symbols)
    rng.shuffle(formulas)
    names = {symbol: f"s{number}" for number, symbol in enumerate(symbols)}
    return "".join("".join(tokens[:HEAD] + [names.get(t, t) for t in tokens[HEAD:]]) + "\n" for tokens in formulas)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="a table whose first column is a path, under a heading")
    parser.add_argument("root", type=Path, help="where the paths start; their first folder holds the includes")
    parser.add_argument("copy", type=Path, help="the root of the copies")
    args = parser.parse_args()
    rng = random.Random(0)
    for line in args.list.read_text().splitlines()[1:]:
        path = Path(line.split("\t")[0])
        (args.copy / path).parent.mkdir(parents=True, exist_ok=True)
        (args.copy / path).write_text(disguised(args.root / path, args.root / path.parts[0], rng))


if __name__ == "__main__":
    main()
