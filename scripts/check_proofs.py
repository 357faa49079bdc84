#!/usr/bin/env python3
"""Checks mep's proofs with other programs.

For each proof, eprover must read the TSTP and prove each `thm` step from its parents,
`mep verify` must accept the JSON, and pdflatex must compile the LaTeX.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ENGINES = ["saturation", "tableau", "delta", "model"]
STEP = re.compile(r"^(?:cnf|fof|tff)\((\w+), (\w+), (.*?)(, (?:inference|file|introduced)\(.*)?\)\.$")
PARENTS = re.compile(r"\[status\(thm\)\], \[(.*)\]\)$")
EPROVER = ["eprover", "--auto", "-s", "--free-numbers", "--cpu-limit=10"]


def run(command: list[str], text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, errors="replace", check=False)


def closed(line: str, role: str) -> str:
    """The step as a closed formula with this role."""
    step = STEP.match(line)
    assert step, line
    unquoted = re.sub(r"""'(\\.|[^'\\])*'|"(\\.|[^"\\])*\"""", "", step[3])
    variables = sorted(set(re.findall(r"\b[A-Z]\w*", unquoted))) if line.startswith("cnf") else []
    closure = f"! [{','.join(variables)}] : " if variables else ""
    return f"{line[:3].replace('cnf', 'fof')}({step[1]}, {role}, {closure}({step[3]}))."


def tstp_faults(tstp: str, counts: Counter[str]) -> list[str]:
    if run(["eprover", "--free-numbers", "--cnf", "--silent"], tstp).returncode != 0:
        return ["eprover cannot read the TSTP"]
    lines = {line[4 : line.index(",")]: line for line in tstp.splitlines()}
    types = [line for line in lines.values() if ", type, " in line]
    faults = []
    for name, line in lines.items():
        if parents := PARENTS.search(line[:-2]):
            premises = [closed(lines[parent], "axiom") for parent in parents[1].split(", ")]
            answer = run(EPROVER, "\n".join([*types, *premises, closed(line, "conjecture")])).stdout
            counts["steps"] += 1
            if "Proof found" not in answer:
                faults.append(f"eprover does not prove {name}")
    return faults


def faults(mep: str, problem: str, engine: str, counts: Counter[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        files = {form: Path(folder, f"proof.{form}") for form in ["tstp", "json", "latex"]}
        for form, file in files.items():
            options = ["--threads=1", "--work-limit=2000000", f"--engine={engine}", f"--proof={form}"]
            if run([mep, "prove", *options, f"--output={file}", problem]).returncode != 0:
                return []
        counts[engine] += 1
        found = tstp_faults(files["tstp"].read_text(), counts)
        if run([mep, "verify", problem, str(files["json"])]).returncode != 0:
            found.append("mep verify rejects the JSON")
        latex = ["pdflatex", "-halt-on-error", "-draftmode", f"-output-directory={folder}", str(files["latex"])]
        if run(latex).returncode != 0:
            found.append("pdflatex fails")
        return [f"{problem} with {engine}: {fault}" for fault in found]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="+", help="each is tried by the next engine in turn")
    parser.add_argument("--mep", default="target/release/mep")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()

    def check(number: int) -> tuple[list[str], Counter[str]]:
        counts: Counter[str] = Counter()
        return faults(args.mep, args.problems[number], ENGINES[number % len(ENGINES)], counts), counts

    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(pool.map(check, range(len(args.problems))))
    found = [fault for own, _ in results for fault in own]
    totals = sum((counts for _, counts in results), Counter[str]())
    print(*found, f"{dict(totals)}, {len(found)} faults", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
