"""Random programs with fact files, in the parts that all dialects share."""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeVar

T = TypeVar("T")
# Each bound variable, with its kind: "n" for a number, "s" for text.
Scope = dict[str, str]
# A number, or a string or a name behind a `"` or a `'`.
Value = int | str
Rows = set[tuple[str, tuple[Value, ...]]]

NUMBERS = [-3, -1, 0, 1, 2, 3, 5, 7]
EDGES = [sign * (2**bits - less) for bits in (5, 6, 16, 31) for less in (0, 1) for sign in (1, -1)]
WIDE_EDGES = [2**32, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 2**63]
WORDS = ["a", "b", "ab", "ba", "abc"]
# fmt: off
ODD_WORDS = [
    "", " ", " a", "a ", "a b", "A", "Z", "é", "e\u0301", "日本", "😀", "\uffee", "\u00a0", "a\u200b",
    "7", "007", "-7", "+7", "7a", " 7", "1.5", "1e3", "0x1F", "0b11", "99999999999", "a,b", "a;b",
    "a|b", "a:b", "a'b", "'a'", 'a"b', '"a"', "a\\b", "a\\", "a\\n", "a\tb", "a\nb", "a\rb", "[a",
    "[a,b]", "<a>", "#a", "%a", "//a", "/*a", "_", "_:a", "true", "nil", "http://e.org/a", "c0",
]
ODD_NUMBER_CELLS = [
    "", "+7", "007", "-0", "-007", "--7", "7.0", "7.", ".5", "1e3", "1,200", "1_000", "0x1F", "0b11",
    "7a", "$7", '"7"', "'7'", "٧", "７", "−7", "NaN", "inf", "4294967303", "99999999999999999999",
]
# fmt: on


@dataclass
class Case:
    """A program, a statement a line, and its fact files. Derived relations are `r0`, `r1`, …"""

    name: str
    lines: list[str] = field(default_factory=list)
    # Each row twice: as it is in the file, and without the untidiness that means nothing.
    files: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    # Of whycert's copy of the fact files. The peers know UTF-8 alone.
    encoding: str = "utf-8"
    # Whether the files that `model -D` writes are compared too.
    writes: bool = False
    flags: list[str] = field(default_factory=list)

    @property
    def program(self) -> str:
        return "".join(line + "\n" for line in self.lines)

    def tidied(self, name: str) -> "Case":
        return replace(self, files=self.files | {name: [(row, row) for _, row in self.files[name]]})

    def smaller(self) -> Iterator["Case"]:
        yield from (replace(self, lines=lines) for lines in one_fewer(self.lines))
        for name, rows in self.files.items():
            yield replace(self, files={k: v for k, v in self.files.items() if k != name})
            yield from (replace(self, files=self.files | {name: it}) for it in one_fewer(rows))

    def __str__(self) -> str:
        files = (f"{k}: {''.join(row for row, _ in v)!r}\n" for k, v in self.files.items())
        title = f"{' '.join([self.name, *self.flags])}, with fact files in {self.encoding}"
        return f"{title}:\n{self.program}{''.join(files)}"


def one_fewer(items: list[T]) -> Iterator[list[T]]:
    return (items[:at] + items[at + 1 :] for at in reversed(range(len(items))))


class Generator(ABC):
    """Makes one case. A subclass gives a dialect's grammar.

    The grammar has plain and odd forms of a number `$n`, a text `$s`, a test `$t` and a whole
    statement `$p`. In a form, `$N` and `$S` are a variable or a constant, and `$a` is an atom.
    Each case is odd in one or two respects only, since one refusal hides all else in it.
    """

    PLAIN: ClassVar[dict[str, list[str]]]
    ODD: ClassVar[dict[str, list[str]]]
    NEGATION: ClassVar[str]
    VARIABLE: ClassVar[str]
    LEAST_ARITY: ClassVar[int] = 0

    def __init__(self, seed: int, name: str) -> None:
        self.random = random.Random(seed)
        respects = ["numbers", "words", "cells", "rows", "options", "forms", "forms", "kinds"]
        self.oddities = self.random.sample(respects, self.pick([1, 1, 2]))
        self.case = Case(name)
        self.relations: dict[str, str] = {}
        self.variables = 0
        # Few values, so that joins find something.
        edges = EDGES + (WIDE_EDGES if self.chance(0.4) else [])
        self.numbers = [self.either("numbers", NUMBERS, edges, 0.5) for _ in range(3)]
        self.words = [self.either("words", WORDS, ODD_WORDS, 0.5) for _ in range(3)]

    @abstractmethod
    def text(self, word: str) -> str:
        """A constant of the program."""

    @abstractmethod
    def read_from_file(self, relation: str) -> None:
        """Adds a fact file, and the directive that reads it."""

    @abstractmethod
    def aggregate(self, scope: Scope, body: list[str]) -> tuple[str, str]:
        """Extends the body, and returns an argument for the head with its kind."""

    @abstractmethod
    def declare(self, relation: str) -> None:
        """Adds the directives of a relation."""

    def generate(self) -> Case:
        for relation in ("e0", "e1"):
            arity = self.pick([self.LEAST_ARITY, 1, 1, 1, 2, 2, 2, 2, 3])
            kinds = self.relations[relation] = "".join(self.random.choices("nns", k=arity))
            self.declare(relation)
            if self.chance(0.9 if {"cells", "rows", "options"} & {*self.oddities} else 0.2):
                self.read_from_file(relation)
            else:
                for _ in range(self.random.randint(1, 4)):
                    self.say(self.apply(relation, [self.leaf(it, {}) for it in kinds]) + ".")
        for at, relation in enumerate(("e0", "e1")):
            scope: Scope = {}
            arguments = [self.fresh(kind, scope) for kind in self.relations[relation]]
            self.define(f"r{at}", [*scope.items()], [self.apply(relation, arguments)])
        for at in range(2, 6):
            self.derive(f"r{at}")
        if self.odd("forms", 0.4):
            self.say(self.expand(self.pick(self.ODD["p"]), {}))
        if self.odd("rows", 0.2):
            self.case.encoding = self.pick(["utf-8-sig", "utf-16"])
        return self.case

    def derive(self, relation: str) -> None:
        scope: Scope = {}
        body = self.body(scope)
        head = []
        if self.chance(0.35):
            head.append(self.aggregate(scope, body))
        elif self.chance(0.6):
            kind = self.pick([it for it in "nns" if it in self.PLAIN])
            value = self.expand(self.form(kind), scope)
            if self.chance(0.5):
                variable = self.fresh(kind, scope)
                body.append(f"{variable} = {value}")
                value = variable
            head.append((value, kind))
        head += self.random.sample([*scope.items()], min(len(scope), self.pick([0, 1, 1, 2])))
        if len(head) < self.LEAST_ARITY:
            head.append(("1", "n"))
        self.random.shuffle(head)
        self.define(relation, head, body)
        if self.chance(0.2):
            # This rule may be recursive, so it makes no new values.
            scope = {}
            body = self.body(scope)
            arguments = [self.leaf(kind, scope) for _, kind in head]
            self.say(f"{self.apply(relation, arguments)} :- {', '.join(body)}.")

    def define(self, relation: str, head: list[tuple[str, str]], body: list[str]) -> None:
        self.relations[relation] = "".join(kind for _, kind in head)
        self.declare(relation)
        self.random.shuffle(body)
        self.say(f"{self.apply(relation, [term for term, _ in head])} :- {', '.join(body)}.")

    def body(self, scope: Scope) -> list[str]:
        body = [self.atom(scope, binds=True) for _ in range(self.pick([1, 1, 2]))]
        if self.chance(0.25):
            body.append(self.NEGATION + self.atom(scope, binds=False))
        if self.chance(0.4):
            body.append(self.expand(self.form("t"), scope))
        return body

    def atom(self, scope: Scope, binds: bool) -> str:
        def argument(kind: str) -> str:
            if self.chance(0.2):
                return "_"
            return self.fresh(kind, scope) if binds and self.chance(0.8) else self.leaf(kind, scope)

        relation = self.pick([*self.relations])
        return self.apply(relation, [argument(kind) for kind in self.relations[relation]])

    def apply(self, relation: str, arguments: list[str]) -> str:
        return f"{relation}({', '.join(arguments)})"

    def form(self, symbol: str) -> str:
        return self.either("forms", self.PLAIN[symbol], self.ODD[symbol], 0.12)

    def expand(self, form: str, scope: Scope) -> str:
        def fill(hole: re.Match[str]) -> str:
            symbol = hole[1]
            if symbol == "a":
                return self.atom(scope, binds=False)
            if symbol == "t" or (symbol in self.PLAIN and self.chance(0.2)):
                return self.expand(self.form(symbol), scope)
            return self.leaf(symbol.lower(), scope)

        return re.sub(r"\$([nstNSa])", fill, form)

    def leaf(self, kind: str, scope: Scope) -> str:
        kind = self.mistake(kind)
        variables = [variable for variable in scope if scope[variable] == kind]
        if variables and self.chance(0.75):
            return self.pick(variables)
        return str(self.pick(self.numbers)) if kind == "n" else self.text(self.pick(self.words))

    def mistake(self, kind: str) -> str:
        return self.pick("ns") if self.odd("kinds", 0.05) else kind

    def fresh(self, kind: str, scope: Scope) -> str:
        self.variables += 1
        scope[variable := f"{self.VARIABLE}{self.variables}"] = kind
        return variable

    def write_file(self, name: str, kinds: str, delimiter: str, quotes: bool, header: bool) -> None:
        def cell(kind: str) -> tuple[str, str]:
            number = self.mistake(kind) == "n"
            text = str(self.pick(self.numbers)) if number else self.pick(self.words)
            if self.odd("cells", 0.08):
                text = self.pick(ODD_NUMBER_CELLS if number else ODD_WORDS)
            elif number and self.odd("rows", 0.05):
                return self.pick([" {}", "{} "]).format(text), text
            if quotes and self.chance(0.9 if re.search(r'[",\n]', text) else 0.2):
                text = '"' + text.replace('"', '""') + '"'
            return text, text

        end = self.either("rows", ["\n"], ["\r\n"], 0.3)
        rows = self.case.files[name] = []
        if header != self.odd("options", 0.05):
            row = delimiter.join(f"c{at}" for at in range(len(kinds))) + end
            rows.append((row, row))
        for _ in range(self.pick([0, 1, 2, 3, 3, 4, 4, 5])):
            width = self.either("rows", [kinds], [kinds[1:], kinds + "s"], 0.02)
            cells = [cell(kind) for kind in width]
            row, tidy = (delimiter.join(it[side] for it in cells) for side in (0, 1))
            rows.append((row + self.either("rows", [""], [delimiter], 0.03) + end, tidy + end))
        if self.odd("rows", 0.3):
            blank = self.pick(["", "", " ", delimiter]) + end
            rows.insert(self.random.randint(0, len(rows)), (blank, blank))
        for at, (row, _) in enumerate(rows):
            could_be_empty_texts = "n" not in kinds and row.count(delimiter) >= len(kinds) - 1
            if not row.replace(delimiter, "").strip() and not could_be_empty_texts:
                rows[at] = (row, "")
        if rows and self.odd("rows", 0.3):
            rows[-1] = (rows[-1][0].removesuffix(end), rows[-1][1].removesuffix(end))

    def say(self, line: str) -> None:
        self.case.lines.append(line)

    def pick(self, items: Sequence[T]) -> T:
        return self.random.choice(items)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def odd(self, respect: str, probability: float) -> bool:
        return respect in self.oddities and self.chance(probability)

    def either(self, respect: str, plain: Sequence[T], odd: Sequence[T], probability: float) -> T:
        return self.pick(odd if self.odd(respect, probability) else plain)


class Refused(Exception):
    """A tool gave no model, with this message."""


class Failed(Refused):
    """A tool crashed, or stopped by another fault of its own."""


def forms(text: str) -> list[str]:
    """Splits at line ends and wherever there are two spaces."""
    return re.split(r"\s{2,}", text.strip())


def escaped(word: str) -> str:
    return word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


def unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[1]:
            return chr(int(escape[1], 16))
        return {"n": "\n", "r": "\r", "t": "\t"}.get(escape[2], escape[2])

    return re.sub(r"\\(?:u\{(\w+)\}|(.))", character, text)
