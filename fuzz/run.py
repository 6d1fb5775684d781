#!/usr/bin/env python3
"""Fuzzes each target in turn, with seeds from the repository's examples and tests."""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "fuzz/target"
BUILD = "cargo fuzz build --sanitizer none --debug-assertions --codegen-units 16"
LITERAL = re.compile(r"""'(?:\\.|[^'\\])'|r#"(.*?)"#|"((?:\\.|[^"\\])*)["]""", re.DOTALL)
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
W3C = "http://www.w3.org/"
PREFIXES = {
    "rdf": W3C + "1999/02/22-rdf-syntax-ns#",
    "rdfs": W3C + "2000/01/rdf-schema#",
    "owl": W3C + "2002/07/owl#",
    "xsd": W3C + "2001/XMLSchema#",
}
TURTLE = "@prefix : <urn:x#> ." + "".join(f"@prefix {k}: <{v}> ." for k, v in PREFIXES.items())
RDF_XML = "<rdf:RDF" + "".join(f" xmlns:{k}='{v}'" for k, v in PREFIXES.items())


class Target(NamedTuple):
    """Patterns of files that give seeds, and of source that gives words; frames for the seeds."""

    seeds: str
    words: str
    frames: tuple[str, ...] = ()


DATALOG, OWL = "syntax/src/datalog/**/*.rs", "syntax/src/owl"
PROGRAMS = "**/*.dl **/*.rls syntax/src/datalog/tests/*.rs"
FORMATS = f"{OWL}/formats/tests/*.rs"
GRADING = "examples/grading/*.jsonl grade/tests/it/*.rs"
TARGETS = {
    "decoder": Target("certs/golden/*/*.cert certs/golden/*/*.json", "certs/src/*.rs"),
    "kernel": Target("certs/golden/*/*.cert", "certs/src/*.rs"),
    "classic": Target(PROGRAMS, DATALOG),
    "souffle": Target(PROGRAMS, DATALOG, (".decl p(x: number) .decl e(x: number, y: number) $",)),
    "nemo": Target(PROGRAMS, DATALOG),
    "facts": Target("syntax/src/datalog/tests/files.rs", DATALOG),
    "functional": Target(
        f"**/*.ofn {OWL}/tests/*.rs {FORMATS}",
        f"{OWL}/functional/*.rs {OWL}/literal/*.rs {OWL}/op.rs",
        ("Prefix(:=<urn:x#>) Ontology($)",),
    ),
    "manchester": Target(FORMATS, f"{OWL}/formats/manchester/*.rs", ("Prefix: : <urn:x#> $",)),
    "obo": Target(
        FORMATS,
        f"{OWL}/formats/obo/*.rs",
        tuple(f"ontology: o\n[{it}]\nid: X:A\n$\n" for it in ("Term", "Typedef", "Instance")),
    ),
    "owl-xml": Target(
        FORMATS, f"{OWL}/formats/owl_xml.rs {OWL}/formats/xml/*.rs", ("<Ontology>$</Ontology>",)
    ),
    "turtle": Target(FORMATS, f"{OWL}/formats/rdf/*.rs", (TURTLE + "$ .", TURTLE + "$")),
    "rdf-xml": Target(FORMATS, f"{OWL}/formats/rdf/*.rs", (RDF_XML + ">$</rdf:RDF>",)),
    "goals": Target(
        "certs/golden/*/*.json cli/tests/it/*.rs certs/golden/*/features.ofn",
        f"{OWL}/formats/manchester/*.rs",
    ),
    "audit": Target(
        "examples/audit/* audit/tests/it/*.rs", "audit/src/**/*.rs", ("2$", "3$", "5$", "6$")
    ),
    "manifest": Target("examples/gate/*.toml cli/tests/it/gate.rs", "gate/src/manifest.rs"),
    "tasks": Target(
        GRADING, "grade/src/**/*.rs", ('{"language":"english","goal":"Pip is wet.","theory":"$"}',)
    ),
    "predictions": Target(GRADING, "grade/src/**/*.rs"),
}


def literals(source: str) -> Iterator[str]:
    """The strings in Rust source."""
    for raw, plain in LITERAL.findall(source):
        joined = re.sub(r"\\\n\s*", "", plain)
        yield raw or re.sub(r"\\(.)", lambda it: ESCAPES.get(it[1], it[0]), joined)


def pieces(patterns: str) -> Iterator[bytes]:
    """The tracked files that match: the strings of Rust and JSON, and other files and their lines."""
    listing = ["git", "ls-files", *(f":(glob){it}" for it in patterns.split())]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        content = (ROOT / name).read_bytes()
        if name.endswith((".rs", ".json")):
            yield from (it.encode() for it in literals(content.decode()) if it)
        if not name.endswith(".rs"):
            yield from (content, *content.splitlines())


def fuzz(name: str, inputs: int, binary: Path) -> bool:
    """Runs one target. Its corpus, its log and any failing input stay in a folder of its name."""
    target, folder = TARGETS[name], WORK / "runs" / name
    corpus, words, log = folder / "corpus", folder / "words", folder / "log"
    corpus.mkdir(parents=True, exist_ok=True)
    for piece in pieces(target.seeds):
        for frame in ("$", *target.frames):
            seed = frame.encode().replace(b"$", piece)
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    short = sorted({it for it in pieces(target.words) if len(it) <= 32})
    words.write_text("".join('"' + "".join(f"\\x{b:02x}" for b in it) + '"\n' for it in short))
    flags = f"-runs={inputs} -max_len=4096 -timeout=30 -seed=1 -print_final_stats=1"
    with tempfile.TemporaryDirectory() as scratch, log.open("wb") as errors:
        status = subprocess.call(
            [binary, corpus, f"-dict={words}", f"-artifact_prefix={folder}/", *flags.split()],
            cwd=scratch,
            env={**os.environ, "WHYCERT_FUZZ": name, "RAYON_NUM_THREADS": "1"},
            stderr=errors,
        )
    text = log.read_text(errors="replace")
    runs = re.findall(r"number_of_executed_units: (\d+)", text)
    edges = re.findall(r" cov: (\d+)", text)
    figures = f"{runs[-1] if runs else 0:>9} inputs {edges[-1] if edges else 0:>6} edges"
    print(f"{name:12}{figures}  {f'FAILED, see {log}' if status else 'ok'}", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--inputs", type=int, default=200_000, help="for each target")
    arguments = parser.parse_args()
    # The libraries are fuzzed in the versions that the product is built with.
    shutil.copy(ROOT / "Cargo.lock", ROOT / "fuzz")
    subprocess.check_call(BUILD.split(), cwd=ROOT)
    [binary] = WORK.glob("*/release/targets")
    results = [fuzz(name, arguments.inputs, binary) for name in arguments.targets or TARGETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
