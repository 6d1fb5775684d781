"""Every command on a large input, and on ontologies of awkward shapes."""

import gzip
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import wide_shapes as shapes
from measure import Command, Contender
from peers import run
from report import cell, table
from setting import Setting
from wide_clinical import write_ontology

Job = tuple[str, Command, int]
"""What is timed, the arguments of whycert, and the status that is the right answer."""

COPIES = 200


def wide(setting: Setting) -> None:
    large = [*on_galen(setting), *gating(setting), *grading(setting)]
    time_each(setting, "commands", "On GALEN, unless another input is named.", large)
    time_each(setting, "shapes", "The ontologies are those of `bench/wide_shapes.py`.", list(awkward(setting)))


def time_each(setting: Setting, title: str, note: str, jobs: list[Job]) -> None:
    contenders = [Contender(name, [setting.whycert, *arguments], None, status) for name, arguments, status in jobs]
    results = setting.timer.race(title, contenders)
    table(title, note, ["Run", "whycert"], [[name, cell(result)] for name, result in results.items()])


def sample_pairs(setting: Setting, ontology: Path, file: Path, count: int) -> list[tuple[str, str]]:
    """Writes every subsumption to the file, and gives some whose converse does not hold."""
    run([setting.whycert, "classify", ontology, "-o", file, "--ignore-unsupported"])
    pairs = [(sub, sup) for sub, sup in map(str.split, file.read_text(encoding="utf-8").splitlines())]
    entailed = set(pairs)
    return Random(count).sample([(sub, sup) for sub, sup in pairs if (sup, sub) not in entailed], count)


def write_goals(stem: Path, pairs: list[tuple[str, str]]) -> tuple[Path, Path]:
    """A file with the pairs as goals, and one with their converses."""
    files = stem.with_suffix(".yes"), stem.with_suffix(".no")
    for file, goals in zip(files, [pairs, [(sup, sub) for sub, sup in pairs]], strict=True):
        file.write_text("".join(f"SubClassOf(<{sub}> <{sup}>)\n" for sub, sup in goals), encoding="utf-8")
    return files


def on_galen(setting: Setting) -> Iterator[Job]:
    galen, stem = setting.inputs.real("galen-el.ofn").file, setting.scratch / "galen"
    pairs, certificate, edited = (stem.with_suffix(suffix) for suffix in [".tsv", ".cert", ".edited.ofn"])
    sample = sample_pairs(setting, galen, pairs, 1000)
    (yes, no), (sub, sup) = write_goals(stem, sample), sample[0]
    lines = galen.read_text(encoding="utf-8").splitlines(keepends=True)
    kept = (line for number, line in enumerate(lines) if number % 500 or not line.startswith("SubClassOf"))
    edited.write_text("".join(kept), encoding="utf-8")
    faulty = stem.with_suffix(".faulty.ofn")
    faulty.write_text(f"{''.join(lines).rstrip()[:-1]}DisjointClasses(<{sub}> <{sup}>))", encoding="utf-8")
    yield "`classify --cert`", ["classify", galen, "--cert", certificate], 0
    yield "`classify`, to HTML", ["classify", galen, "-o", stem.with_suffix(".html")], 0
    yield "`prove`, 1,000 proofs", ["prove", galen, "--goals", yes], 0
    yield "`prove`, 1,000 counter-examples", ["prove", galen, "--goals", no], 1
    yield "`justify`, 1,000 goals", ["justify", galen, "--goals", yes], 0
    yield "`repair`, with what it would lose", ["repair", galen, f"SubClassOf(<{sub}> <{sup}>)"], 0
    yield "`debug`, with one wrong disjointness", ["debug", faulty], 1
    yield "`diff`, less one subclass axiom in 500", ["diff", galen, edited], 1
    yield "`audit`, every pair", ["audit", galen, pairs], 0
    yield "`show`", ["show", galen, certificate], 0
    yield "`convert`, to JSON", ["convert", certificate, stem.with_suffix(".json")], 0


def gating(setting: Setting) -> Iterator[Job]:
    go, stem = setting.inputs.real("go.obo").file, setting.scratch / "go"
    yes, no = write_goals(stem, sample_pairs(setting, go, stem.with_suffix(".tsv"), 500))
    claims: dict[str, object] = {"file": str(go), "entails-from": [yes.name], "not-entails-from": [no.name]}
    whole = dict.fromkeys(["consistent", "coherent", "no-unasserted-equivalences"], True)
    for number, (name, theory) in enumerate([("", claims), (", coherence and equivalences", claims | whole)]):
        manifest = stem.with_suffix(f".{number}.toml")
        keys = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in theory.items())
        manifest.write_text(f"[[theory]]\n{keys}", encoding="utf-8")
        yield f"`gate` on GO: 1,000 goals{name}", ["gate", manifest], 0


def grading(setting: Setting) -> Iterator[Job]:
    files = []
    for name in ["prontoqa_dev", "prontoqa_cot_mistral-7b"]:
        records = json.loads(gzip.decompress((setting.inputs.corpus / f"grading/{name}.json.gz").read_bytes()))
        copies = (record | {"id": f"{record['id']}/{copy}"} for copy in range(COPIES) for record in records)
        files.append(setting.scratch / f"{name}.jsonl")
        files[-1].write_text("".join(f"{json.dumps(record)}\n" for record in copies), encoding="utf-8")
    yield f"`grade`, {COPIES * len(records):,} of Mistral-7B's PrOntoQA chains", ["grade", *files], 0
    tasks = setting.scratch / "tasks.jsonl"
    yield "`tasks generate`, 10,000 proofs", ["tasks", "generate", "-n", "10000", "--kind", "proof", "-o", tasks], 0
    yield "`tasks audit`, the same", ["tasks", "audit", tasks], 0


def awkward(setting: Setting) -> Iterator[Job]:
    def ontology(shape: Callable[[int], Iterator[str]], size: int) -> Path:
        file = setting.scratch / f"{shape.__name__}{size}.ofn"
        write_ontology(file, shape(size))
        return file

    for name, shape, size in [
        ("a chain {} deep", shapes.chain, 2_000),
        ("{} subclasses of one class", shapes.subclasses, 100_000),
        ("{} superclasses of one class", shapes.superclasses, 100_000),
        ("{} equivalent classes", shapes.synonyms, 1_000),
        ("a conjunction of {}", shapes.conjunction, 100_000),
        ("a transitive path of {}", shapes.transitive_path, 1_000),
        ("{} individuals with types, links and values", shapes.assertions, 30_000),
        ("{} individuals with a key", shapes.keyed, 50_000),
        ("{} nominals", shapes.nominals, 5_000),
        ("{} individuals that merge in pairs", shapes.mailboxes, 20_000),
        ("{} individuals under a rule", shapes.grandparents, 20_000),
        ("{} closure axioms", shapes.closures, 10_000),
    ]:
        command: Command = ["classify", ontology(shape, size), "-o", setting.scratch / "taxonomy.ofn"]
        yield f"`classify`, {name.format(f'{size:,}')}", command, 0
    chain, goal = ontology(shapes.unsatisfiable_chain, 10_000), "C10000 SubClassOf A"
    yield "`debug`, an unsatisfiable chain 10,000 deep", ["debug", chain], 1
    yield "`justify --all`, the same", ["justify", chain, goal, "--all"], 0
    yield "`repair --all`, the same", ["repair", chain, goal, "--all", "--losses", "0"], 0
    yield "`debug`, a disjointness of 10,000", ["debug", ontology(shapes.disjointness, 10_000)], 1
    yield "`debug`, 10,000 unrelated faults", ["debug", ontology(shapes.faults, 10_000)], 1
    tangle = ontology(shapes.tangle, 80)
    yield "`justify --all`, a random hierarchy of 80", ["justify", tangle, "C79 SubClassOf C0", "--all"], 0
