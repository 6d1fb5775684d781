"""Ontologies of awkward shapes. Each function takes a size and gives the axioms."""

from collections.abc import Iterator
from random import Random

from wide_clinical import both, some


def names(stem: str, count: int) -> list[str]:
    return [f":{stem}{position}" for position in range(count)]


def chain(depth: int) -> Iterator[str]:
    return (f"SubClassOf(:C{position + 1} :C{position})" for position in range(depth))


def unsatisfiable_chain(depth: int) -> Iterator[str]:
    yield from chain(depth)
    yield from ["SubClassOf(:C0 :A)", "SubClassOf(:C0 :B)", "DisjointClasses(:A :B)"]


def subclasses(count: int) -> Iterator[str]:
    return (f"SubClassOf({name} :A)" for name in names("C", count))


def superclasses(count: int) -> Iterator[str]:
    return (f"SubClassOf(:A {name})" for name in names("C", count))


def synonyms(count: int) -> Iterator[str]:
    yield f"EquivalentClasses({' '.join(names('C', count))})"


def conjunction(count: int) -> Iterator[str]:
    yield f"EquivalentClasses(:A {both(*names('C', count))})"
    yield f"SubClassOf(:B {both(*reversed(names('C', count)), ':D')})"


def disjointness(count: int) -> Iterator[str]:
    yield f"DisjointClasses({' '.join(names('C', count))})"
    yield f"SubClassOf(:A {both(':C0', f':C{count - 1}')})"


def transitive_path(length: int) -> Iterator[str]:
    yield "TransitiveObjectProperty(:partOf)"
    yield f"EquivalentClasses(:A {some('partOf', ':C0')})"
    yield from (f"SubClassOf(:C{position + 1} {some('partOf', f':C{position}')})" for position in range(length))


def assertions(count: int) -> Iterator[str]:
    """Individuals in a hundred classes, each with two links and a value."""
    random = Random(count)
    yield from (f"SubClassOf(:C{position} :C{position // 2})" for position in range(1, 100))
    yield from (f"EquivalentClasses(:D{position} {some('knows', f':C{position}')})" for position in range(20))
    yield from ["ObjectPropertyRange(:knows :C0)", "ObjectPropertyDomain(:likes :C1)"]
    for position, name in enumerate(names("i", count)):
        yield f"ClassAssertion(:C{random.randrange(100)} {name})"
        yield from (
            f"ObjectPropertyAssertion(:{role} {name} :i{random.randrange(count)})" for role in ["knows", "likes"]
        )
        yield f'DataPropertyAssertion(:code {name} "{position}"^^xsd:integer)'


def keyed(count: int) -> Iterator[str]:
    """Individuals that a key identifies in pairs."""
    yield from ["HasKey(:A () (:code))", "FunctionalDataProperty(:code)"]
    for position, name in enumerate(names("i", count)):
        yield f"ClassAssertion(:A {name})"
        yield f'DataPropertyAssertion(:code {name} "{position // 2}"^^xsd:integer)'


def nominals(count: int) -> Iterator[str]:
    """Classes that each say something new of an individual, if they have an element."""
    for position in range(count):
        yield f"SubClassOf(:C{position} {some('r', both(f'ObjectOneOf(:i{position})', f':D{position}'))})"
        yield f"EquivalentClasses(:E{position} ObjectHasValue(:r :i{position}))"


def faults(count: int) -> Iterator[str]:
    """Unsatisfiable classes that share no axiom."""
    for position in range(count):
        yield from (f"SubClassOf(:C{position} :{stem}{position})" for stem in "AB")
        yield f"DisjointClasses(:A{position} :B{position})"


def tangle(count: int) -> Iterator[str]:
    """Each class has two random parents among the ten before it."""
    random = Random(count)
    for position in range(1, count):
        parents = random.sample(range(max(position - 10, 0), position), min(position, 2))
        yield from (f"SubClassOf(:C{position} :C{parent})" for parent in parents)


def mailboxes(count: int) -> Iterator[str]:
    """Each two individuals are one, as they share the value of an inverse functional property."""
    yield "InverseFunctionalObjectProperty(:mbox)"
    yield from (f"ObjectPropertyAssertion(:mbox :i{position} :b{position // 2})" for position in range(count))


def grandparents(count: int) -> Iterator[str]:
    """A rule with a join, over a tree of individuals."""
    body = "ObjectPropertyAtom(:parent Variable(:x) Variable(:y)) ObjectPropertyAtom(:parent Variable(:y) Variable(:z))"
    yield "Declaration(Class(:Grandparent))"
    yield f"DLSafeRule(Body({body}) Head(ClassAtom(:Grandparent Variable(:z))))"
    yield from (f"ObjectPropertyAssertion(:parent :i{position} :i{position // 3})" for position in range(1, count))


def closures(count: int) -> Iterator[str]:
    """As in the Pizza ontology, each class has two parts and no others."""
    for position in range(count):
        parts = [f":C{position}", f":C{position + 1}"]
        only = f"ObjectAllValuesFrom(:hasPart ObjectUnionOf({' '.join(parts)}))"
        yield f"SubClassOf(:D{position} {both(*(some('hasPart', part) for part in parts), only)})"
