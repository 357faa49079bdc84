"""The wheel's `mep` command behaves as the binary does."""

import json
import os
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

import mep

COMMAND = Path(sysconfig.get_path("scripts")) / "mep"


def run(*arguments, text="", **options):
    return subprocess.run([COMMAND, *arguments], input=text, capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize(
    ("text", "code", "status"),
    [("p. <- p.", 0, "Unsatisfiable"), ("p.", 1, "Satisfiable"), ("p(.", 2, "SyntaxError")],
)
def test_standard_input_and_exit_codes(text, code, status):
    done = run("prove", text=text)
    assert (done.returncode, done.stdout.splitlines()[0]) == (code, f"% SZS status {status} for stdin")


def test_version_and_usage():
    assert run("--version").stdout == f"mep {mep.__version__}\n"
    wrong = run("prove", "--steam")
    assert (wrong.returncode, "Usage: mep prove" in wrong.stderr) == (2, True)


def start_reading(command, text):
    """Writes more than a pipe holds, so that the command is running once this returns."""

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    child = subprocess.Popen([COMMAND, command], text=True, preexec_fn=heed_ctrl_c, **pipes)  # noqa: PLW1509
    child.stdin.write(text + " " * (1 << 20))
    child.stdin.flush()
    return child


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, "User"), (signal.SIGTERM, "Timeout")])
def test_a_signal_gives_its_status(endless_text, sent, status):
    child = start_reading("prove", endless_text)
    child.send_signal(sent)
    assert (*child.communicate(), child.returncode) == (f"% SZS status {status} for stdin\n", "", 3)


def test_a_closed_standard_input_is_empty():
    done = subprocess.run(["sh", "-c", '"$0" prove <&-', COMMAND], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "% SZS status Satisfiable for stdin")


def test_a_file_name_need_not_be_utf8(tmp_path):
    file = tmp_path / os.fsdecode(b"caf\xe9.lop")
    file.write_text("p. <- p.")
    assert run("prove", file).returncode == 0
    assert mep.prove(mep.read(file)).status == "Unsatisfiable"


def test_bench_starts_the_command_again(tmp_path, problems):
    (tmp_path / "mep.py").write_text("raise SystemExit('a file of the user has hidden the package')")
    done = run("bench", problems / "socrates.p", problems / "midpoint.smt2", "--json", "run.json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "run.json").read_text())["results"]
    assert sorted(result["status"] for result in results) == ["Satisfiable", "Theorem"]


def test_the_command_verifies_what_the_module_saves(tmp_path, problems):
    saved = tmp_path / "saved.json"
    saved.write_text(mep.prove(mep.read(problems / "socrates.p")).proof.json())
    assert run("verify", problems / "socrates.p", saved).stdout == "accepted: Theorem\n"
    circuit = tmp_path / "stuck.aag"
    circuit.write_text("aag 1 0 1 0 0 1\n2 2\n2\n")
    saved.write_text(mep.check(circuit, certificate=True).certificate)
    done = run("verify", circuit, saved)
    assert (done.returncode, done.stdout.startswith("accepted")) == (0, True)
