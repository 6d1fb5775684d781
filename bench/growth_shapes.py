"""Soufflé programs whose cost should grow about as their input does, and that a naive join makes quadratic.

The rules read `e`, and conclude the output `o`. Every column is a number.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random

Rows = Iterable[tuple[int, ...]]


def numbers(count: int) -> Rows:
    return ((number,) for number in Random(count).sample(range(20 * count), count))


def times(count: int) -> Rows:
    """Seconds since 1970, for each of three keys."""
    return ((number % 3, 1_700_000_000 + number) for (number,) in numbers(count))


def intervals(count: int) -> Rows:
    return ((number, number + number % 37) for (number,) in numbers(count))


def points(count: int) -> Rows:
    random, side = Random(count), int(10 * count**0.5)
    return ((random.randrange(side), random.randrange(side)) for _ in range(count))


def chain(count: int) -> Rows:
    return ((node, node + 1) for node in range(count))


def groups(count: int) -> Rows:
    return ((member, member % 3) for member in range(count))


def hub(count: int) -> Rows:
    """A wheel: a chain whose nodes all have edges to and from node 0."""
    return (edge for node in range(1, count // 3) for edge in [(0, node), (node, 0), (node, node + 1)])


@dataclass(frozen=True)
class Shape:
    rows: Callable[[int], Rows]
    rules: str
    goal: str | None = None
    """What to prove, with `{n}` for the size. With none, the outputs are written."""
    status: int = 0
    qualifier: str = ""
    """That of the relation `p`."""

    def write_facts(self, folder: Path, size: int) -> None:
        folder.mkdir()
        with (folder / "e.facts").open("w") as file:
            file.writelines("\t".join(map(str, row)) + "\n" for row in self.rows(size))

    def write_rules(self, folder: Path, size: int) -> list[str | Path]:
        """Returns whycert's arguments, but for the facts."""
        atoms = re.findall(r"\b([a-z])\(([^)]*)\)", self.rules)
        lines = [
            f".decl {name}({', '.join(f'c{it}: number' for it in range(arity))}) {self.qualifier * (name == 'p')}"
            for name, arity in {name: len(terms.split(",")) for name, terms in atoms}.items()
        ]
        lines += [".input e", ".output o" * (self.goal is None), self.rules]
        (folder / "prog.dl").write_text("\n".join(lines) + "\n")
        if self.goal:
            return ["prove", folder / "prog.dl", self.goal.format(n=size)]
        return ["model", folder / "prog.dl", "-D", folder / "out"]


BASE = "p(x, y) :- e(x, y)."
LEFT = f"{BASE} p(x, z) :- p(x, y), e(y, z)."
RIGHT = f"{BASE} p(x, z) :- e(x, y), p(y, z)."
DOUBLE = f"{BASE} p(x, z) :- p(x, y), p(y, z)."
DEPTHS = "d(0, 0). d(y, g) :- d(x, _), e(x, y), g = y % 3."

SHAPES = {
    "band join": Shape(numbers, "o(x, y) :- e(x), e(y), x < y, y < x + 10."),
    "distance between times": Shape(times, "o(s, t) :- e(k, s), e(k, t), max(s - t, t - s) < 60."),
    "same bucket": Shape(numbers, "o(x, y) :- e(x), e(y), x / 20 = y / 20."),
    "same remainder": Shape(numbers, "o(x, y) :- e(x), e(y), x % 1000003 = y % 1000003."),
    "same digits": Shape(numbers, "o(x, y) :- e(x), e(y), substr(to_string(x), 0, 6) = substr(to_string(y), 0, 6)."),
    "overlapping intervals": Shape(intervals, "o(a, c) :- e(a, b), e(c, d), a < d, c < b."),
    "nearby points": Shape(points, "o(x, y, u, v) :- e(x, y), e(u, v), x < u, u < x + 9, y < v, v < y + 9."),
    "steps within a band": Shape(numbers, "o(x) :- e(x), x < 500. o(y) :- o(x), e(y), x < y, y < x + 400."),
    "next": Shape(numbers, "o(x, m) :- e(x), m = min y : { e(y), y > x }."),
    "previous, by key": Shape(times, "o(t, m) :- e(k, t), m = max s : { e(k, s), s < t }."),
    "next, by negation": Shape(
        numbers,
        "b(x, z) :- e(x), e(y), e(z), x < y, y < z, z < x + 50. o(x, z) :- e(x), e(z), x < z, z < x + 50, !b(x, z).",
    ),
    "a band within a recursion": Shape(
        chain, "d(0). d(y) :- d(x), e(x, y). o(x, y) :- d(x), d(y), x < y, y < x + 3. d(y) :- o(_, y)."
    ),
    "count in a window": Shape(numbers, "o(x, c) :- e(x), c = count : { e(z), z > x, z < x + 50 }."),
    "rank": Shape(numbers, "o(x, c) :- e(x), c = count : { e(y), y < x }."),
    "rank among some": Shape(groups, "o(x, c) :- e(x, _), c = count : { e(y, g), g % 2 = 0, y < x }."),
    "running sum": Shape(groups, "o(x, s) :- e(x, _), s = sum g : { e(y, g), y <= x }."),
    "running sum of a join": Shape(
        groups, "p(g, g + 1) :- e(_, g). o(x, s) :- e(x, _), s = sum v : { e(y, g), p(g, v), y <= x }."
    ),
    "a later one that is marked": Shape(groups, "h(y) :- e(y, _), y < 5000. o(x) :- e(x, g), e(y, g), h(y), x < y."),
    "another in the group": Shape(groups, "o(x) :- e(x, g), e(y, g), x != y."),
    "not the greatest": Shape(groups, "o(x) :- e(x, g), e(y, g), x < y."),
    "another, of derived facts": Shape(chain, f"{DEPTHS} o(x) :- d(x, g), d(y, g), x != y."),
    "a marked one in the group": Shape(groups, "h(y) :- e(y, 0), y % 50 = 0. o(x) :- e(x, g), e(y, g), h(y)."),
    "a witness by arithmetic": Shape(groups, "o(x) :- e(x, g), e(y, g), (x + y) % 7 = 0."),
    "through few groups": Shape(groups, "k(x, y) :- e(y, _), x = y % 5. o(x, z) :- k(x, y), e(y, g), e(z, g)."),
    "an empty group": Shape(groups, "o(x) :- e(x, g), !e(_, g + 1)."),
    "a recursive atom apart": Shape(chain, "o(0, 0). o(y, 0) :- o(x, 0), e(x, y). o(x, 1) :- e(x, _), o(_, 0)."),
    "triangles": Shape(hub, "o(x, y, z) :- e(x, y), e(y, z), e(z, x)."),
    "four-cliques": Shape(hub, "o(w, x, y, z) :- e(w, x), e(w, y), e(w, z), e(x, y), e(x, z), e(y, z)."),
    "common neighbours": Shape(hub, "o(x, y, c) :- e(x, y), c = count : { e(x, z), e(y, z) }."),
    "an unused relation": Shape(numbers, "p(x, y) :- e(x), e(y), x != y. o(x) :- e(x)."),
    "`inline`": Shape(chain, "p(x, y) :- e(x, _), e(y, _), x < y. o(x) :- e(x, y), p(x, y).", qualifier="inline"),
    "`inline`, negated": Shape(
        chain, "p(x, y) :- e(x, _), e(y, _), x < y. o(x) :- e(x, y), !p(x, y).", qualifier="inline"
    ),
    "`magic`": Shape(chain, f"{LEFT} o(y) :- p(0, y).", qualifier="magic"),
    "`eqrel`, one class": Shape(chain, f"{BASE} o(y) :- p(0, y).", qualifier="eqrel"),
    "`eqrel`, tests": Shape(chain, f"{BASE} o(x) :- e(x, y), p(x, y + 5), !p(x, -1).", qualifier="eqrel"),
    "`eqrel`, least members": Shape(chain, f"{BASE} o(x, m) :- e(x, _), m = min y : {{ p(x, y) }}.", qualifier="eqrel"),
    "`eqrel`, a proof": Shape(chain, BASE, "p({n}, 0)", qualifier="eqrel"),
    "right recursion, from a node": Shape(chain, RIGHT, "p(0, y)"),
    "left recursion, to a node": Shape(chain, LEFT, "p(x, {n})"),
    "mutual recursion, from a node": Shape(
        chain, f"{BASE} p(x, z) :- e(x, y), q(y, z). q(x, z) :- e(x, y), p(y, z).", "p(0, y)"
    ),
    "right recursion, within a proof": Shape(chain, f"{RIGHT} q(1) :- p(0, y), !e(y, _).", "q(1)"),
    "double recursion, a proof": Shape(chain, DOUBLE, "p(0, {n})"),
    "double recursion, to a node": Shape(chain, DOUBLE, "p(x, {n})"),
    "double recursion, a refutation": Shape(chain, DOUBLE, "p(5, 0)", status=1),
    "a negated closure": Shape(chain, f"{LEFT} q(y) :- e(y, _), !p(9, y).", "q(y)"),
}
