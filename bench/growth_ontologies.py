"""Ontologies whose cost should grow about as their axioms do, and that a naive reasoner makes quadratic."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from wide_clinical import some

Axioms = Callable[[int], Iterator[str]]
TRANSITIVE = "TransitiveObjectProperty(:partOf)"
LOCATED = "SubObjectPropertyOf(ObjectPropertyChain(:locatedIn :partOf) :locatedIn)"


def path(size: int, link: str = "partOf", asked: str = "partOf") -> Iterator[str]:
    yield from (f"SubClassOf(:C{it} {some(link, f':C{it + 1}')})" for it in range(size))
    yield from ["SubClassOf(:A :C0)", f"EquivalentClasses(:B {some(asked, f':C{size}')})"]


def part_of(size: int) -> Iterator[str]:
    yield from [TRANSITIVE, *path(size)]


def sub_property(size: int) -> Iterator[str]:
    yield from [TRANSITIVE, "SubObjectPropertyOf(:directlyIn :partOf)", "SubObjectPropertyOf(:partOf :overlaps)"]
    yield from path(size, "directlyIn", "overlaps")


def ranges(size: int) -> Iterator[str]:
    yield from ["ObjectPropertyDomain(:partOf :Piece)", "ObjectPropertyRange(:partOf :Whole)", *part_of(size)]


def reflexive(size: int) -> Iterator[str]:
    yield from ["ReflexiveObjectProperty(:partOf)", *part_of(size)]


def cycle(size: int) -> Iterator[str]:
    yield from [f"SubClassOf(:C{size} {some('partOf', ':C0')})", *part_of(size)]


def kinds(size: int) -> Iterator[str]:
    """Each part is of a kind, and the kinds have the links."""
    yield from [TRANSITIVE, "SubClassOf(:A :C0)", f"EquivalentClasses(:B {some('partOf', f':C{size // 2}')})"]
    for it in range(size // 2):
        yield from [f"SubClassOf(:C{it} :K{it})", f"SubClassOf(:K{it} {some('partOf', f':C{it + 1}')})"]


def right_chain(size: int) -> Iterator[str]:
    yield from [TRANSITIVE, LOCATED, f"SubClassOf(:A {some('locatedIn', ':C0')})", *path(size, asked="locatedIn")]


def left_chain(size: int) -> Iterator[str]:
    yield from [TRANSITIVE, "SubObjectPropertyOf(ObjectPropertyChain(:partOf :locatedIn) :locatedIn)"]
    yield from [f"SubClassOf(:C{size - 1} {some('locatedIn', f':C{size}')})", *path(size, asked="locatedIn")]


def other_chain(size: int) -> Iterator[str]:
    """A chain takes the whole path as one of its links."""
    yield from [TRANSITIVE, "SubObjectPropertyOf(ObjectPropertyChain(:hasPart :partOf) :overlaps)"]
    yield from [f"SubClassOf(:A {some('hasPart', ':C0')})", *path(size, asked="overlaps")]


def ancestors(size: int) -> Iterator[str]:
    """Transitivity spelled as recursion."""
    yield "SubObjectPropertyOf(:parent :ancestor)"
    yield "SubObjectPropertyOf(ObjectPropertyChain(:parent :ancestor) :ancestor)"
    yield from path(size, "parent", "ancestor")


def individuals(size: int) -> Iterator[str]:
    yield from (f"ObjectPropertyAssertion(:partOf :i{it} :i{it + 1})" for it in range(size))
    yield from [TRANSITIVE, "SubClassOf(:A ObjectHasValue(:partOf :i0))"]
    yield f"EquivalentClasses(:B ObjectHasValue(:partOf :i{size}))"


def inverse(size: int) -> Iterator[str]:
    yield from ["InverseObjectProperties(:partOf :hasPart)", *part_of(size)]


def definitions(size: int) -> Iterator[str]:
    """No transitivity: each definition rests on the next."""
    half = size // 2
    yield from ["SubClassOf(:A :C0)", "SubClassOf(:D0 :B)", f"SubClassOf(:C{half} :D{half})"]
    for it in range(half):
        yield f"SubClassOf(:C{it} {some('r', f':C{it + 1}')})"
        yield f"EquivalentClasses(:D{it} {some('r', f':D{it + 1}')})"


def subclasses(size: int) -> Iterator[str]:
    yield from (f"SubClassOf(:C{it} :C{it + 1})" for it in range(size))
    yield from ["SubClassOf(:A :C0)", f"SubClassOf(:C{size} :B)"]


def diamonds(size: int) -> Iterator[str]:
    for it in range(size // 4):
        for side in "LR":
            yield from [f"SubClassOf(:C{it} :{side}{it})", f"SubClassOf(:{side}{it} :C{it + 1})"]
    yield from ["SubClassOf(:A :C0)", f"SubClassOf(:C{size // 4} :B)"]


def routes(size: int) -> Iterator[str]:
    for it in range(size // 2):
        yield from [f"SubClassOf(:A :C{it})", f"SubClassOf(:C{it} :B)"]


def properties(size: int) -> Iterator[str]:
    yield from (f"SubObjectPropertyOf(:r{it} :r{it + 1})" for it in range(size))
    yield from [f"SubClassOf(:A {some('r0', ':C')})", f"EquivalentClasses(:B {some(f'r{size}', ':C')})"]


def same_individuals(size: int) -> Iterator[str]:
    yield from (f"SameIndividual(:i{it} :i{it + 1})" for it in range(size))
    yield from ["SubClassOf(:A ObjectOneOf(:i0))", f"ClassAssertion(:B :i{size})"]


@dataclass(frozen=True)
class Question:
    """A command about `A SubClassOf B`, which every shape entails."""

    arguments: tuple[str, ...]
    status: int = 0
    fault: str = ""
    """A further axiom."""


QUESTIONS = {
    "classify": Question(("classify",)),
    "prove": Question(("prove", "A SubClassOf B")),
    "refute": Question(("prove", "A SubClassOf Other"), 1),
    "justify": Question(("justify", "A SubClassOf B")),
    "repair": Question(("repair", "A SubClassOf B")),
    "debug": Question(("debug",), 1, "DisjointClasses(:A :B)"),
}


@dataclass(frozen=True)
class Shape:
    axioms: Axioms
    is_deep: bool = False
    """Whether its subsumptions are quadratic in number, so that it is not classified."""

    def questions(self) -> dict[str, Question]:
        return {name: it for name, it in QUESTIONS.items() if not (self.is_deep and name in ("classify", "debug"))}

    def write(self, folder: Path, size: int, question: Question) -> list[str | Path]:
        """Writes the ontology, and returns whycert's arguments."""
        lines = ["Prefix(:=<http://example.org/>)", "Ontology(Declaration(Class(:Other))", *self.axioms(size)]
        (folder / "shape.ofn").write_text("\n".join([*lines, question.fault, ")\n"]))
        return [question.arguments[0], folder / "shape.ofn", *question.arguments[1:]]


SHAPES = {
    "part-of": Shape(part_of),
    "with a sub-property": Shape(sub_property),
    "with domain and range": Shape(ranges),
    "reflexive": Shape(reflexive),
    "a cycle": Shape(cycle),
    "through kinds": Shape(kinds),
    "`locatedIn o partOf`": Shape(right_chain),
    "`partOf o locatedIn`": Shape(left_chain),
    "`hasPart o partOf`": Shape(other_chain),
    "`parent o ancestor`": Shape(ancestors),
    "between individuals": Shape(individuals),
    "with an inverse": Shape(inverse),
    "nested definitions": Shape(definitions),
    "a chain of subclasses": Shape(subclasses, is_deep=True),
    "a chain of diamonds": Shape(diamonds, is_deep=True),
    "parallel routes": Shape(routes),
    "a chain of properties": Shape(properties),
    "a chain of equal individuals": Shape(same_individuals, is_deep=True),
}
