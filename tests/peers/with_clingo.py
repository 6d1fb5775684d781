"""Programs in `.lp` files, and in what the classic dialect shares with clingo; clingo's answers."""

import re
from pathlib import Path
from typing import ClassVar

import clingo
from generator import Case, Failed, Generator, Refused, Rows, Scope, Value, escaped, forms


class Programs(Generator):
    NEGATION = "not "
    VARIABLE = "X"
    PLAIN: ClassVar = {
        "n": forms("$n + $n  $n - $n  $n * $n  ($n + $n)  $n / 2  -($n)  $n - $n - $n  $n / 2 * 3"),
        "t": forms("""$n < $n  $n <= $n  $n > $n  $n >= $n  $n = $n  $n != $n  $s < $s  $s >= $s
            $s = $s  $s != $s  not $n = $n  not $s != $s  not $a"""),
    }
    ODD: ClassVar = {
        "n": forms(r"""$n / $n  $n \ $n  $n ** $n  $n ^ $n  $n & $n  $n ? $n  ~$n  |$n|  -$N ** 2
            1..3  ($n; $n)  0x1F  0o17  0b11  007  2024-01-15  abs($n)  min($n, $n)  $n rem 2  $N-1
            f($n)  ($n, $n)  #sup  _a  a'  -a  'a'  "a\tb"  _"""),
        "t": forms("""$n == $n  $n <> $n  $n =< $n  $n < $s  $s < $n  $t; $a  $a; $a  not not $a
            not $n < $n  $n < $n < $n  #true  #false  true  false  neq($n, $n)  $a : $a  -$a"""),
        # Each has a rule, since whycert shows only derived relations.
        "p": forms(r"""r6 :- not r7. r7 :- not r6.  r6 :- not r6, $a.  r6 :- not r7. r7 :- r7.
            r6, r7 :- $a.  r6; r7 :- $a.  r6 | r7 :- $a.  {r6} :- $a.  :- $a.  :- not $a.
            false :- $a.  -f. r6 :- not f.  r6(1..3) :- $a.  r6(1; 2) :- $a.  r6() :- $a.
            f(1). f(1, 2). r6(X) :- f(X).  #const a = 3. r6(a) :- $a.  #external f. r6 :- not f.
            #program other. r6 :- $a.  %* f. *% r6 :- $a.  /* f. */ r6 :- $a.  r6 :- $a. // f.
            r6($N). r6(X + 1) :- r6(X), X < 9, X > -9.  f($N). r6(X) :- f(X + 1).
            f($N). r6(X) :- f(Y), Y = X + 1.  r6(_X) :- _X = 1.""")
        + ["%*\nr6 :- $a.\n*% r7 :- $a."],
    }

    def __init__(self, seed: int) -> None:
        super().__init__(seed, "p.lp" if seed % 3 else "p.dl")
        if self.case.name == "p.dl":
            # The classic dialect has 64 bits, and its own meaning for some of the odd forms.
            self.numbers = [it if abs(it) < 99 else 4 for it in self.numbers]
            self.oddities = [it for it in self.oddities if it != "forms"]

    def text(self, word: str) -> str:
        is_name = re.fullmatch("[a-z]+", word) and not self.odd("kinds", 0.3)
        return word if is_name else f'"{escaped(word)}"'

    def apply(self, relation: str, arguments: list[str]) -> str:
        return super().apply(relation, arguments) if arguments else relation

    def declare(self, relation: str) -> None:
        pass

    def read_from_file(self, relation: str) -> None:
        kinds = self.relations[relation]
        if self.case.name == "p.dl" and kinds:
            self.write_file(f"{relation}.facts", kinds, "\t", quotes=False, header=False)
            return
        for _ in range(3):
            self.say(self.apply(relation, [self.leaf(kind, {}) for kind in kinds]) + ".")

    def aggregate(self, scope: Scope, body: list[str]) -> tuple[str, str]:
        if not self.odd("forms", 0.2):
            return self.leaf("n", scope), "n"
        inner = dict(scope)
        conditions = ", ".join(self.body(inner))
        function = self.expand(self.pick(["count{$S", "sum{$N, $S", "min{$N", "max{$N"]), inner)
        variable = self.fresh("n", scope)
        body.append(f"{variable} = #{function} : {conditions}}}")
        return variable, "n"


def symbol(cell: str) -> clingo.Symbol:
    """clingo has no fact files, so this is the meaning that docs/datalog.md gives a field."""
    cell = cell.strip()
    if re.fullmatch("0|-?[1-9][0-9]*", cell):
        if abs(int(cell)) >= 2**31:
            raise Failed("clingo has no such number")
        return clingo.Number(int(cell))
    if re.fullmatch(r'"[^"\\]*"', cell):
        return clingo.String(cell[1:-1])
    return clingo.Function(cell[1:-1] if re.fullmatch(r"'[^'\\]*'", cell) else cell)


def value(term: clingo.Symbol) -> Value:
    if term.type == clingo.SymbolType.Number:
        return term.number
    if term.type == clingo.SymbolType.String:
        return '"' + term.string
    is_name = term.type == clingo.SymbolType.Function and term.positive and not term.arguments
    # whycert prints these two names as it does Nemo's truth values.
    return "'" + term.name if is_name and term.name not in ("true", "false") else str(term)


def run(case: Case, folder: Path) -> Rows:
    messages: list[str] = []
    # A message that quotes half a character aborts the process, so such a program gets none.
    limit = 20 if case.program.isascii() else 0
    control = clingo.Control(
        ["2"], logger=lambda _, message: messages.append(message), message_limit=limit
    )
    with control.backend() as backend:
        for name, rows in case.files.items():
            for row in filter(str.strip, re.split("\r?\n", "".join(row for _, row in rows))):
                fact = clingo.Function(Path(name).stem, [symbol(it) for it in row.split("\t")])
                backend.add_rule([backend.add_atom(fact)])
    try:
        control.add("base", [], case.program)
        control.ground([("base", [])])
    except RuntimeError:
        raise Refused(" ".join(re.findall("error: (.*)", "\n".join(messages))[:1])) from None
    with control.solve(yield_=True) as solutions:
        models = [model.symbols(atoms=True) for model in solutions]
    if len(models) != 1:
        raise Refused("several stable models" if models else "no stable model")
    derived = (atom for atom in models[0] if atom.name[0] == "r" and atom.positive)
    return {(atom.name, tuple(map(value, atom.arguments))) for atom in derived}
