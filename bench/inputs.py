"""The programs, ontologies and goals to time, with their known answers."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

import facts
from cache import Cache
from peers import HERE, Peers, run

ONTOLOGIES = ["galen-el.ofn", "cl-composite.el.ofn", "go.obo"]


@dataclass(frozen=True)
class Program:
    name: str
    source: Path
    facts: Path
    sizes: dict[str, int] | None


@dataclass(frozen=True)
class Ontology:
    name: str
    file: Path
    pairs: tuple[int, str] | None
    """The line count and SHA-256 of the sorted pairs file."""


@dataclass(frozen=True)
class Batch:
    name: str
    file: Path
    queries: Path
    goals: Path
    counts: list[int]


@dataclass(frozen=True)
class Inputs:
    corpus: Path
    more_programs: list[Path]
    more_ontologies: list[Path]
    cache: Cache
    peers: Peers

    def workload(self, name: str) -> Program:
        folder = self.corpus / "datalog/workloads" / name
        sizes = {row["relation"]: int(row["tuples"]) for row in self._sizes() if row["workload"] == name}
        return Program(name, folder / "prog.dl", self.cache.unpacked(folder / "facts.tar.xz") / "facts", sizes)

    def workloads(self) -> list[Program]:
        return [self.workload(name) for name in dict.fromkeys(row["workload"] for row in self._sizes())]

    def generated(self, name: str, label: str, generator: facts.Generator) -> Program:
        """A program of `programs/`. The label tells apart its sets of facts."""
        folder = self.cache.get(label, [Path(facts.__file__)], lambda path: facts.write(generator(Random(1)), path))
        return Program(label, HERE / "programs" / f"{name}.dl", folder, None)

    def further_programs(self) -> list[Program]:
        return [self.generated(it.__name__, it.__name__, it) for it in facts.TUNED]

    def held_out_programs(self) -> list[Program]:
        return [self.generated(it.__name__, it.__name__, it) for it in facts.HELD_OUT]

    def given_programs(self) -> list[Program]:
        return [Program(folder.name, folder / "prog.dl", folder / "facts", None) for folder in self.more_programs]

    def real(self, name: str) -> Ontology:
        folder = self.corpus / "owl/real"
        known = {row["ontology"]: (int(row["lines"]), row["sha256"]) for row in rows(folder / "PAIRS.tsv")}
        return Ontology(name, self.cache.unzipped(folder / f"{name}.gz"), known.get(name))

    def ontologies(self) -> list[Ontology]:
        further = [Ontology(file.name, self.cache.unzipped(file), None) for file in self.more_ontologies]
        return [self._for_peers(ontology) for ontology in [*map(self.real, ONTOLOGIES), *further]]

    def dl_ontologies(self) -> list[Ontology]:
        """Those beyond EL, with the whole Cell Ontology last. No answer is known for that or for EMMO."""
        folder = self.corpus / "owl/dl"
        known = {row["file"]: (int(row["pairs"]), row["sha256"]) for row in rows(folder / "PAIRS.tsv")}
        files = [*sorted(folder.glob("*.gz")), self.corpus / "owl/real/cl-composite.ofn.gz"]
        return [self._for_peers(Ontology(it.stem, self.cache.unzipped(it), known.get(it.name))) for it in files]

    def batches(self) -> list[Batch]:
        return [self._batch(queries) for queries in sorted(self.corpus.glob("owl/real/*.queries.tsv"))]

    def _sizes(self) -> list[dict[str, str]]:
        return rows(self.corpus / "datalog/workloads/SIZES.tsv")

    def _for_peers(self, ontology: Ontology) -> Ontology:
        """In functional syntax, which every peer reads. OBO stays as it is if the OWL API is absent."""
        file = ontology.file
        if file.suffix not in (".ofn", ".obo"):
            raise SystemExit(f"{ontology.name}: give an ontology as .ofn or .obo")
        refuse_imports(ontology)
        if file.suffix == ".obo" and (convert := self.peers.java("OBO conversion", "Convert", self.peers.elk)):
            logical = self.cache.get("converted", [file], lambda path: run([*convert, file, path]), ".ofn")
            return Ontology(f"{ontology.name}, logical axioms", logical, ontology.pairs)
        return ontology

    def _batch(self, queries: Path) -> Batch:
        ontology = self.real(queries.name.replace(".queries.tsv", ".ofn"))
        refuse_imports(ontology)
        text = "".join(f"SubClassOf(<{row['sub']}> <{row['super']}>)\n" for row in rows(queries))
        goals = self.cache.get("inputs", [queries], lambda path: path.write_text(text, encoding="utf-8"), ".txt")
        counts = [int(row["justifications"]) for row in rows(queries)]
        return Batch(ontology.name, ontology.file, queries, goals, counts)


def refuse_imports(ontology: Ontology) -> None:
    pattern = rb"(?m)^\s*import\s*:" if ontology.file.suffix == ".obo" else rb"Import\s*\("
    if re.search(pattern, ontology.file.read_bytes()):
        raise SystemExit(f"{ontology.name} has imports, which the peers would fetch over the network: merge them first")


def rows(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))
