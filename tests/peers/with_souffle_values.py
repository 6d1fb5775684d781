"""Programs with Soufflé's records, algebraic types, unsigned numbers, floats and ranges.

The files that the two tools write are compared, so the derived relations are `r0v`, `r1v`, …
"""

import random
import re

from generator import Case, Scope, forms
from with_souffle import run

__all__ = ["Programs", "run"]

TYPES = {"n": "number", "u": "unsigned", "f": "float", "s": "symbol", "R": "R", "A": "A"}
HEAD = ".type R = [n: number, f: float] .type A = X {u: unsigned} | Y {s: symbol, r: R} | Z {}"
CONSTANTS = {
    "n": forms("-1  0  1  2"),
    "u": forms("0u  1u  2u  4294967295u"),
    "f": forms("0.0  -0.0  -0  0.5  -1.5  2"),
    "s": forms('"a"  "b"  "1"'),
}
# In a form, `#n` is a term of that kind.
SHAPES = {"R": forms("[#n, #f]  [#n, #f]  nil"), "A": forms("$X(#u)  $Y(#s, #R)  $Z()")}
FUNCTIONS = {
    "n": forms("""(#n + #n)  (#n * #n)  range(0, 3)  range(3, 0, -2)  (range(0, 4) / 2)
        as(#u, number)  to_number(#f + 0.5)  max(#n, #n)"""),
    "u": forms("""(#u + #u)  (#u - #u)  (#u bshr 1)  (#u band #u)  (#u / 2)  range(1u, 3u)
        min(#u, #u)"""),
    "f": forms("""(#f + #f)  (#f * #f)  (#f / 2)  (-(#f))  to_float(#n + 1)  max(#f, 1.0)
        range(0.0, 1.0, 0.5)"""),
    "s": forms("cat(#s, #s)  to_string(#f + 0.5)  to_string(#u + 1u)"),
}


def nonzero(text: str) -> str:
    """Soufflé tells 0 from -0 in some patterns, and puts one for the other in some."""
    return re.sub(r"-0\b(?!\.)|-?\b0\.0\b(?!, 1)", "0.5", text)


class Programs:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.case = Case("p.dl", [HEAD], writes=True, flags=["--overflow=wrap", "--lenient"])
        self.relations: dict[str, str] = {}
        self.variables = 0

    def generate(self) -> Case:
        for relation in ("e0", "e1", "e2"):
            kinds = "".join(self.random.choices("nnuffsRRA", k=self.random.randint(1, 3)))
            self.declare(relation, kinds)
            for _ in range(self.random.randint(2, 5)):
                fields = ", ".join(self.term(kind, {}) for kind in kinds)
                self.case.lines.append(f"{relation}({fields}).")
        for at in range(4):
            self.derive(f"r{at}v")
        return self.case

    def declare(self, relation: str, kinds: str) -> None:
        self.relations[relation] = kinds
        columns = ", ".join(f"c{at}: {TYPES[kind]}" for at, kind in enumerate(kinds))
        output = f" .output {relation}" if relation.startswith("r") else ""
        self.case.lines.append(f".decl {relation}({columns}){output}")

    def derive(self, relation: str) -> None:
        scope: Scope = {}
        body = self.body(scope)
        kind = self.random.choice([*TYPES])
        head = [(self.term(kind, scope, computes=True), kind)]
        if self.chance(0.5):
            head = [self.aggregate(scope, body)]
        head += self.random.sample([*scope.items()], min(len(scope), 2))
        self.declare(relation, "".join(kind for _, kind in head))
        terms = ", ".join(term for term, _ in head)
        self.case.lines.append(f"{relation}({terms}) :- {', '.join(body)}.")

    def aggregate(self, scope: Scope, body: list[str]) -> tuple[str, str]:
        # Soufflé's rewriting unbinds a variable from outside that was found within a record.
        plain = re.findall(r"x\d+", re.sub(r"\[.*\]|\$.*", "", body[0]))
        inner = {name: scope[name] for name in plain if scope[name] not in SHAPES}
        # It crashes on a record in an aggregate's only atom.
        conditions = nonzero(", ".join([self.atom(inner, binds=True), *self.body(inner)]))
        local = {name: kind for name, kind in inner.items() if name not in scope}
        values = [(name, kind) for name, kind in local.items() if kind in "nuf"]
        function, kind = "count", "n"
        if values and self.chance(0.6):
            name, kind = self.random.choice(values)
            folds = ["sum", "min", "max"] + ["mean"] * (kind == "f")
            # Which of 0 and -0 is Soufflé's extreme depends on the order of its index.
            function = f"{self.random.choice(folds)} {name}{' + 0.0' * (kind == 'f')}"
        result = self.fresh(kind, {})
        body.append(f"{result} = {function} : {{ {conditions} }}")
        return result, kind

    def body(self, scope: Scope) -> list[str]:
        body = [self.atom(scope, binds=True) for _ in range(self.random.choice([1, 1, 2]))]
        if self.chance(0.2):
            body.append("!" + self.atom(scope, binds=False))
        if scope and self.chance(0.5):
            name, kind = self.random.choice([*scope.items()])
            sign = self.random.choice(["=", "!="] + ["<", ">="] * (kind in "nuf"))
            if sign == "=" and kind in SHAPES:
                body.append(f"{name} = {nonzero(self.shape(kind, scope, binds=True))}")
            else:
                body.append(f"{name} {sign} {self.term(kind, scope, computes=True)}")
        return body

    def atom(self, scope: Scope, binds: bool) -> str:
        relation, kinds = self.random.choice([*self.relations.items()])
        terms = ("_" if self.chance(0.2) else self.term(it, scope, binds) for it in kinds)
        return f"{relation}({', '.join(terms)})"

    def term(self, kind: str, scope: Scope, binds: bool = False, computes: bool = False) -> str:
        if kind in SHAPES and self.chance(0.5):
            return self.shape(kind, scope, binds)
        if binds and self.chance(0.75):
            return "_" if self.chance(0.25) else self.fresh(kind, scope)
        if computes and kind in FUNCTIONS and self.chance(0.6):
            form = self.random.choice(FUNCTIONS[kind])
            return re.sub("#(.)", lambda hole: self.term(hole[1], scope), form)
        variables = [name for name in scope if scope[name] == kind]
        if variables and self.chance(0.7):
            return self.random.choice(variables)
        if kind in SHAPES:
            return self.shape(kind, scope, binds)
        return self.random.choice(CONSTANTS[kind])

    def shape(self, kind: str, scope: Scope, binds: bool) -> str:
        form = self.random.choice(SHAPES[kind])
        return re.sub("#(.)", lambda hole: self.term(hole[1], scope, binds), form)

    def fresh(self, kind: str, scope: Scope) -> str:
        self.variables += 1
        scope[name := f"x{self.variables}"] = kind
        return name

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability
