"""Living in the user's process: its lock, its signals and its memory."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import mep

GROWS = "p(a).  p(f(X, Y)) <- p(X), p(Y).  q(g(X)) <- p(X).  <- q(X), q(h(X))."
GREEDY = "saturation:eager=all,eliminate=none"
LONG_COUNT = """MODULE main VAR n : unsigned word[60];
    ASSIGN init(n) := 0ud60_0; next(n) := n + 0ud60_1;  SPEC AG AF n = 0ud60_0"""


def test_limits_give_their_statuses(endless):
    assert mep.prove(endless, time_limit=0.05).status is mep.Status.TIMEOUT
    assert mep.prove(endless, work_limit=100_000).status is mep.Status.GAVE_UP
    assert mep.prove(mep.parse(GROWS), memory_limit=15, strategies=GREEDY).status is mep.Status.MEMORY_OUT


def test_the_interpreters_own_memory_counts_against_no_limit(endless):
    own = b"x" * (300 << 20)
    result = mep.prove(endless, memory_limit=100, work_limit=5_000_000, threads=1)
    assert (result.status, len(own)) == (mep.Status.GAVE_UP, 300 << 20)
    assert result.statistics["work"] >= 5_000_000


@contextmanager
def ctrl_c_after_some_work():
    """The signal comes from a Python thread, which can run only if the GIL is released."""
    done = threading.Event()
    start = time.process_time()

    def press():
        while not done.wait(0.01):
            if time.process_time() > start + 0.2:
                return os.kill(os.getpid(), signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=press)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        done.set()
        thread.join()
        signal.signal(signal.SIGINT, handler)


def test_ctrl_c_ends_a_search_and_the_next_one_works(endless):
    with ctrl_c_after_some_work():
        mep.prove(endless, time_limit=None, threads=1)
    assert mep.prove(mep.Int("n") ** 1 == mep.Int("n"))


def test_ctrl_c_ends_a_check():
    with ctrl_c_after_some_work():
        mep.check(text=LONG_COUNT, time_limit=None, threads=1)


def test_reading_releases_the_gil(tmp_path):
    pipe = tmp_path / "pipe.lop"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(mep.read, pipe)
        pipe.write_text("p.")
        assert reading.result().axioms["clause_1"] is mep.Bool("p")


def test_searches_run_side_by_side():
    n = mep.Int("n")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda k: mep.solve(2 * n == 2 * k, threads=1).model[n], range(16))
    assert list(found) == list(range(16))
