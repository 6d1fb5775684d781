"""Programs in Nemo's dialect, and Nemo's answers."""

import contextlib
import re
from pathlib import Path
from typing import ClassVar

import nmo_python
from generator import Case, Failed, Generator, Refused, Rows, Scope, Value, forms, unescaped


class Programs(Generator):
    NEGATION = "~"
    VARIABLE = "?X"
    LEAST_ARITY = 1
    # Nemo's BITAND of negative numbers loses the sign.
    PLAIN: ClassVar = {
        "n": forms("""$n + $n  $n - $n  $n * $n  ($n + $n)  $n / 2  ABS($n)  MIN($n, $n)
            MAX($n, $n, $n)  SUM($n, $n)  PRODUCT($n, $n)  REM($n, 3)  BITAND(ABS($n), $n)
            BITOR($n, $n)  BITXOR($n, $n)"""),
        "s": forms("""CONCAT($s, $s)  CONCAT($s, $s, $s)  $S"""),
        "t": forms("""$n < $n  $n <= $n  $n > $n  $n >= $n  $n = $n  $n != $n  $s = $s  $s != $s
            CONTAINS($s, $s)"""),
    }
    ODD: ClassVar = {
        "n": forms("""$n / $n  REM($n, $n)  $n - $n - $n  $n / 2 * $n  $n * $n / 2  $n - $n + $n
            $N-1  $N -1  +7  007  -0  2.0  0x1F  2024-01-15  STRLEN($s)  abs($n)  SUM($n)  MIN($n)
            BITOR($n)  BITSHL($n, $n)  INT($s)  COMPARE($s, $s)"""),
        "s": forms(r"""CONCAT($s)  CONCAT($s, $n)  STR($n)  UCASE($s)  SUBSTR($s, $n)  "a\tb"  <a>
            <http://e.org/a>  a-b  a_b  true  "a"@en  MIN($s, $s)  $s + $s  <7>  é  A"""),
        "t": forms("""$s < $s  $s >= $s  $n < $s  $n != $s  STRSTARTS($s, $s)  REGEX($s, $s)
            ~CONTAINS($s, $s)  isInteger($n)  CONTAINS($n, $n)  ~$a"""),
        "p": [
            "@prefix ex: <http://e.org/> . r6(ex:a). r6(<http://e.org/a>). @output r6.",
            "@parameter $x = $N . r6($x). @output r6.",
            "r6($n), r7($s) :- $a. @output r6. @output r7.",
            "r6($N). r6(?X + 1) :- r6(?X), ?X < 9, ?X > -9. @output r6.",
            "r6($N). r6(?X) :- r6(?X + 1), r6(?X). @output r6.",
            "r6(1) :- $a, ~r6(2). @output r6.",
            "r6($N). r6(#count(?X)) :- r6(?X). @output r6.",
            "f($N, $N, $N). f(1, 2, 2). r6(?X) :- f(?X, _, _), ~f(?X, ?Y, ?Y). @output r6.",
            "f($N, $N). f($N, $N). r6(?X) :- f(?X, _), ~f(?X, ?Y), ~f(?Y, ?X). @output r6.",
            "f($N, $N). f($N, $N). r6(#sum(?X) + 1) :- f(?X, _). @output r6.",
            "f($N, $N). f($N, $N). r6(?X + ?Y, #count(?X)) :- f(?X, ?Y). @output r6.",
            "/* /* */ r6(1). % */ r6(2).\n@output r6.",
        ],
    }

    def __init__(self, seed: int) -> None:
        super().__init__(seed, "p.rls")
        self.case.writes = self.odd("options", 0.5) or self.odd("words", 0.3)
        self.case.flags = ["--lenient"] * self.chance(0.3)

    def text(self, word: str) -> str:
        if word.isalpha() and self.odd("kinds", 0.1):
            return word
        return f'"""{word} """' if '"' in word or "\n" in word else f'"{word}"'

    def atom(self, scope: Scope, binds: bool) -> str:
        # Nemo ignores a negated atom that has neither a constant nor a bound variable.
        atom = super().atom(scope, binds)
        return atom if binds or not re.search(r"\([_, ]*\)", atom) else self.atom(scope, binds)

    def declare(self, relation: str) -> None:
        if relation[0] == "r" and self.case.writes:
            layout, _, options = self.layout(self.relations[relation], 0.05)
            self.say(f"@export {relation} :- {layout}{{{', '.join(options)}}}.")
        elif relation[0] == "r":
            self.say(f"@output {relation}.")

    def layout(self, kinds: str, typed: float) -> tuple[str, str, list[str]]:
        layout, delimiter = self.pick([("csv", ","), ("csv", ","), ("tsv", "\t"), ("dsv", ";")])
        options = []
        if layout == "dsv" or self.odd("options", 0.01):
            delimiter = self.pick(";| ")
            options.append(f'delimiter="{delimiter}"')
        if self.chance(typed):
            texts = self.either("kinds", ["string"], ["any"], 0.3)
            formats = {"n": ["int", "any"], "s": [texts], "-": ["skip"]}
            options.append(f"format=({', '.join(self.pick(formats[it]) for it in kinds)})")
        if self.odd("options", 0.1):
            options.append(f"quoting={self.pick(['true', 'false'])}")
        return layout, delimiter, options

    def read_from_file(self, relation: str) -> None:
        kinds, skips = self.relations[relation], self.odd("options", 0.3)
        # After a skipped column, Nemo may confuse the others.
        kinds += "-" * skips
        # With no format, a word is a name, which the string functions refuse.
        typed = 1 if skips else 0.85 if "s" in kinds else 0.5
        layout, delimiter, options = self.layout(kinds, typed)
        if header := self.odd("options", 0.4):
            options.append("ignore_headers=true")
        name = f"{relation}.{layout}"
        self.write_file(name, kinds, delimiter, quotes=True, header=header)
        options.append(f'resource="{name}"')
        self.say(f"@import {relation} :- {layout}{{{', '.join(options)}}}.")

    def aggregate(self, scope: Scope, body: list[str]) -> tuple[str, str]:
        function = self.pick(["count", "sum", "min", "max"])
        kind = self.mistake("n")
        fitting = [it for it in scope if scope[it] == kind or function == "count"]
        if not fitting:
            return "1", "n"
        arguments = [self.pick(fitting)]
        others = [it for it in scope if it not in arguments]
        if others and function in ("count", "sum") and self.chance(0.5):
            arguments.append(self.pick(others))
        for variable in arguments:
            if not self.odd("forms", 0.05):
                del scope[variable]
        return f"#{function}({', '.join(arguments)})", "n"


def value(term: object) -> Value:
    if isinstance(term, str):
        return '"' + unescaped(term[1:-1]) if term[0] == '"' else "'" + term[1:-1]
    if isinstance(term, nmo_python.NemoLiteral):
        return (
            f"{term.value()}@{term.language()}"
            if term.language()
            else f"{term.value()}^^<{term.datatype()}>"
        )
    return term if type(term) is int else repr(term).lower()


def run(case: Case, folder: Path) -> Rows:
    if not re.search("@export" if case.writes else "@output", case.program):
        raise Refused("shrunk too far: without an output, Nemo and whycert show different things")
    shown = re.findall(r"@(?:export|output) (\w+)", case.program)
    with contextlib.chdir(folder):
        try:
            program = nmo_python.load_file(case.name)
            engine = nmo_python.NemoEngine(program)
            engine.reason()
            for relation in re.findall(r"@export (\w+)", case.program):
                engine.write_result(relation, nmo_python.NemoOutputManager("out"))
            results = {it: list(engine.result(it)) for it in shown}
        except BaseException as error:
            # The module exports neither class.
            kind = {"NemoError": Refused, "PanicException": Failed}.get(type(error).__name__)
            if kind is None:
                raise
            raise kind(error) from None
    return {(name, tuple(map(value, row))) for name, rows in results.items() for row in rows}
