"""The `mep` command, in a process that Python has started."""

import os
import signal
import sys

from . import native


def main() -> None:
    # Python has set these for its own sake. An interrupt that the caller ignores stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # As Rust's own start-up does, so that no file takes the place of a closed stream.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
    native.run_command(os.path.abspath(sys.argv[0]), sys.argv)
