"""Reads what each tool wrote into a form that can be compared.

A file that a tool wrote beside its standard output is removed once read, so that it cannot answer for a later run.
"""

import hashlib
import json
import re
import shutil
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from xml.etree import ElementTree

from measure import first_answer

OWL = "http://www.w3.org/2002/07/owl#"
Axiom = tuple[str, list[str]]


def whycert_sizes(relations: list[str], output: Path) -> dict[str, int]:
    sizes = first_answer(output)["relations"]
    return {relation: sizes[relation] for relation in relations}


def printed_sizes(output: Path) -> dict[str, int]:
    return {relation: int(size) for relation, size in map(str.split, output.read_text().splitlines())}


def exported_sizes(folder: Path) -> dict[str, int]:
    sizes = {file.stem: file.read_bytes().count(b"\n") for file in folder.iterdir()}
    shutil.rmtree(folder)
    return sizes


def whycert_counts(output: Path) -> list[int | None]:
    """The number of justifications of each goal, or None where the list is not certified complete."""
    with output.open(encoding="utf-8") as lines:
        return [len(answer["justifications"]) if answer["complete"] else None for answer in map(json.loads, lines)]


def printed_counts(output: Path) -> list[int]:
    return [int(line) for line in output.read_text().split()]


def functional_pairs(taxonomy: Path) -> tuple[int, str]:
    text = taxonomy.read_text(encoding="utf-8")
    taxonomy.unlink()
    found = re.findall(r"^(SubClassOf|EquivalentClasses|Declaration\(Class)\((.*)\)$", text, re.MULTILINE)
    return pairs([(kind, re.findall("<(.*?)>", names)) for kind, names in found])


def xml_pairs(taxonomy: Path) -> tuple[int, str]:
    try:
        root = ElementTree.parse(taxonomy).getroot()
    except ElementTree.ParseError as error:
        raise ValueError(error) from error
    taxonomy.unlink()
    kinds = ("SubClassOf", "EquivalentClasses")
    return pairs(
        [(kind, [c.attrib["IRI"] for c in axiom]) for kind in kinds for axiom in root.iter(f"{{{OWL}}}{kind}")]
    )


def pairs(taxonomy: list[Axiom]) -> tuple[int, str]:
    """The line count and SHA-256 of the sorted pairs file that a direct taxonomy stands for."""
    edges: set[tuple[str, str]] = set()
    for kind, (first, *others) in taxonomy:
        edges.update((first, other) for other in others)
        if kind == "EquivalentClasses":
            edges.update((other, first) for other in others)
    return closure(frozenset(name for _, names in taxonomy for name in names), frozenset(edges))


@lru_cache(maxsize=3)
def closure(names: frozenset[str], edges: frozenset[tuple[str, str]]) -> tuple[int, str]:
    parents = defaultdict(list)
    for sub, sup in edges:
        parents[sub].append(sup)
    lines: list[str] = []
    for name in names - {OWL + "Thing", OWL + "Nothing"}:
        above, pending = {name, OWL + "Thing"}, [name, OWL + "Thing"]
        while pending:
            fresh = set(parents.get(pending.pop(), ())) - above
            above |= fresh
            pending += fresh
        supers = {OWL + "Nothing"} if OWL + "Nothing" in above else above - {name, OWL + "Thing"}
        lines += (f"{name}\t{sup}\n" for sup in supers)
    return len(lines), hashlib.sha256("".join(sorted(lines)).encode()).hexdigest()
