"""Times whycert beside the peers that are installed, and prints the tables in Markdown.

The peers are `souffle` and `Konclude` on the PATH, Nemo as the package `nemo-python`, Ascent through `cargo`, and
ELK and PULi by class path.
The status is 1 if any tool failed or gave a wrong answer. Needs Linux and Python 3.11.4 or later.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import alone
import growth
import scale
import versus
import wide
from cache import Cache
from inputs import Inputs
from measure import Timer, progress
from page import Page
from peers import HERE, Peers, run
from report import hardware, pages, section
from setting import Setting

TARGET = HERE.parent / "target"
SUITES = {
    "model": versus.model,
    "further": versus.further,
    "classify": versus.classify,
    "dl": versus.classify_dl,
    "justify": versus.justify,
    "check": alone.check,
    "growth": growth.growth,
    "paths": growth.ontologies,
    "replay": alone.replay,
    "scale": scale.scale,
    "small": alone.small,
    "read": alone.read,
    "wide": wide.wide,
}


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus", type=existing, help="the folder with datalog/workloads and owl/real")
    add("--whycert", type=existing, metavar="PATH", help="the binary (default: built by cargo build --release)")
    add("--checker", type=existing, metavar="PATH", help="whycert-check (default: the one beside whycert)")
    add("--only", choices=SUITES, nargs="+", default=list(SUITES), metavar="SUITE", help=", ".join(SUITES))
    add("--runs", type=positive, default=3, metavar="N", help="take the median of N runs (default: 3)")
    add("--slow", type=float, default=3, metavar="SECONDS", help="do not repeat a peer slower than this (default: 3)")
    add("--limit", type=positive, default=60, metavar="SECONDS", help="stop a run after this long (default: 60)")
    add("--cores", type=positive, default=2, metavar="N", help="pin every tool to N cores (default: 2)")
    add("--work", type=Path, default=TARGET / "bench", metavar="DIR", help="keeps inputs and compiled peers")
    add("--programs", type=existing, nargs="+", default=[], metavar="DIR", help="further ones: prog.dl and facts/")
    add("--ontologies", type=existing, nargs="+", default=[], metavar="FILE", help="further ones: .ofn or .obo")
    add("--rows", type=positive, default=100_000, metavar="N", help="the size for growth (default: 100000)")
    add("--update", type=existing, metavar="PAGE", help="replace the tables of this Markdown page")
    add("--prepare", action="store_true", help="only compile the peers and make the inputs")
    add("--elk", metavar="CLASSPATH", help="ELK 0.6 and the OWL API 5")
    add("--puli", metavar="CLASSPATH", help="PULi 0.1")
    return parser.parse_args()


def build_whycert() -> Path:
    where: list[str | Path] = ["--manifest-path", HERE.parent / "Cargo.toml", "--target-dir", TARGET]
    run(["cargo", "build", "--release", "--locked", "-p", "whycert", "-p", "whycert-check", *where])
    return TARGET / "release/whycert"


def main() -> int:
    options = parse_options()
    whycert = options.whycert or build_whycert()
    checker = options.checker or whycert.with_name("whycert-check")
    cores = sorted(os.sched_getaffinity(0))[: options.cores]
    os.sched_setaffinity(0, cores)
    cache = Cache(options.work.absolute())
    peers = Peers(cache, options.elk, options.puli)
    inputs = Inputs(options.corpus, options.programs, options.ontologies, cache, peers)
    pages.extend([Page(options.update)] if options.update and not options.prepare else [])
    section(
        "Method",
        f"{hardware()}.\n\n"
        "Cells are wall seconds / peak MB of the whole process, reading and the kernel's check included. They are the "
        f"median of {options.runs} interleaved runs; † marks a single run. "
        "Times are compared with the fastest peer of the row.\n",
    )
    with TemporaryDirectory() as scratch:
        timer = Timer(options.runs, options.slow, options.limit, Path(scratch) / "output", options.prepare)
        for suite in options.only:
            start = time.monotonic()
            SUITES[suite](Setting(whycert, checker, len(cores), inputs, peers, timer, Path(scratch), options.rows))
            progress(f"{suite} took {time.monotonic() - start:.0f} s")
    for peer, reason in peers.skipped.items():
        print(f"Skipped {peer}: {reason}.")
    for fault in timer.faults:
        print(f"Failed: {fault}.")
    return int(bool(timer.faults))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
