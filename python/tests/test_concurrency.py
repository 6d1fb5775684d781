import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from whycert import Limits, Theory, UndecidedError, limit_memory

# Its model is far too large to compute.
ENDLESS = "".join(f"n({it})." for it in range(300)) + "p(A) :- n(A), n(B), n(C), n(D), n(E), "
ENDLESS += "A < B, B < C, C < D, D < E, E < A."


def test_other_threads_run_during_a_call(tmp_path: Path) -> None:
    """The call cannot end until this thread has written to the pipe."""
    os.mkfifo(pipe := tmp_path / "rules.dl")
    with ThreadPoolExecutor() as threads:
        loading = threads.submit(Theory.load, pipe)
        pipe.write_text("p(a).")
        assert loading.result().prove("p(a)")


def test_threads_share_a_theory(program: Theory) -> None:
    with ThreadPoolExecutor(4) as threads:
        answers = threads.map(program.prove, ["person(erin)", "person(mit)"] * 10)
        assert [bool(it) for it in answers] == [True, False] * 10


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own(program: Theory) -> None:
    assert program.prove("person(erin)")
    with multiprocessing.get_context("fork").Pool(1) as children:
        assert children.apply_async(program.prove, ["person(erin)"]).get(timeout=120)


def test_a_timeout_or_ctrl_c_ends_a_call() -> None:
    theory = Theory.parse(ENDLESS)
    assert theory.within(Limits(timeout=0.1)).model().verdict == "undecided"
    # A background job inherits an ignored SIGINT, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        theory.model()
    assert Theory.parse("p(a).").prove("p(a)")


def test_a_call_that_spends_its_memory_raises_and_the_interpreter_goes_on() -> None:
    facts = "".join(f"d({number}). " for number in range(100))
    product = Theory.parse(facts + "big(A, B, C, D, E) :- d(A), d(B), d(C), d(D), d(E).")
    limit_memory(50_000_000)
    try:
        with pytest.raises(UndecidedError, match="was spent while deriving big"):
            product.model()
    finally:
        limit_memory(None)
    assert product.prove("d(7)")
