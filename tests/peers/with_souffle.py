"""Programs in Soufflé's dialect, and Soufflé's answers. `souffle` must be on the PATH."""

import json
import re
import subprocess
from pathlib import Path
from typing import ClassVar

from generator import Case, Failed, Generator, Refused, Rows, Scope, escaped, forms


class Programs(Generator):
    NEGATION = "!"
    VARIABLE = "x"
    PLAIN: ClassVar = {
        "n": forms("""$n + $n  $n - $n  $n * $n  ($n + $n)  -($n)  $n / 2  $n % 3  $n band $n
            $n bor $n  $n bxor $n  (bnot $n)  $n land $n  $n lor $n  $n lxor $n  (lnot $n)
            min($n, $n)  max($n, $n, $n)  strlen($s)  as($n, number)  $N bshr 1  $N ^ 2"""),
        "s": forms("""cat($s, $s)  cat($s, $s, $s)  to_string($n)  substr($s, 0, 1)
            substr($s, 1, 2)  min($s, $s)  max($s, $s)"""),
        "t": forms("""$n < $n  $n <= $n  $n > $n  $n >= $n  $n = $n  $n != $n  $s < $s  $s >= $s
            $s = $s  $s != $s  contains($s, $s)  !contains($s, $s)  match("a.*", $s)
            !match(".", $s)  match("..?", $s)  ($t; $a)  ($a; !$a)  !($t)  !($a, $t)  true"""),
    }
    ODD: ClassVar = {
        "n": forms("""$n / $n  $n % $n  $n ^ $n  $n bshl $n  $n bshr $n  $n bshru $n  -$N ^ 2
            2 ^ $N ^ 2  bnot $n + $n  lnot $n band $n  $n - $n - $n  $n bor $n bxor $n band $n
            $n lor $n lxor $n land $n  1 bshl 2 + $n  $n-1  to_number($s)  to_number(to_string($n))
            (0x1F+0)  (0b101+0)  (010+0)  (0xFFFFFFFF+0)  (-0x80000000+0)  (1.2.3.4+0)  7u  2.0
            ord($s)  2024-01-15"""),
        "s": forms(r"""substr($s, $n, $n)  substr($s, 1, -1)  $s + $s  to_string($s)  cat($s)
            "a\tb"  "\x41"  "\101"  "\u00e9"  "a\'b"  "\a\b\f\v"  "a\qb"  as($s, symbol)"""),
        "t": forms(r"""match($s, $s)  !match($s, $s)  match("\\w+", $s)  match("[^a]", $s)
            match("\\s*\\S*", $s)  match("(?i)A", $s)  match("a.b", $s)  match("[[:alpha:]]+", $s)
            match("a{1,2}b?", $s)  match("^a|b$", $s)  match("a**", $s)  match("[aé]+", $s)
            match("\\d+", $s)  match("(a|b)\\1?", $s)  match("é?", $s)  match("a{,2}", $s)
            $t; $a  !($t; $a)  !!$a  false  _ = $n  $N = $N + 0"""),
        "p": [
            ".decl r6(x:number, y:number) eqrel .output r6 r6($N, $N). r6($N, $N). r6(9, $n).",
            ".type T <: number .decl r6(x:T) .output r6 r6($n). r6(as(x + 1, T)) :- r6(x), x = 1.",
            ".decl i(x:number) inline .decl r6(x:number) .output r6 i($N). r6(x) :- i(x), !$a.",
            ".decl r6, r7(x:number) .output r6, r7 r6($n), r7($n) :- $a; $t.",
            ".decl r6(x:number) .output r6 r6($N). r6(x + 1) :- r6(x), x < 9, x > -9.",
            ".decl r6(x:number) .output r6 r6($N). r6(x) :- r6(x + 1), r6(x).",
            ".decl r6(x:number) .output r6 r6(1) :- !r6(2).",
            ".decl r6(x:number) .output r6 /* /* */ r6(1). // */ r6(2).",
            ".decl r6(x:number) .output r6 r6(n) :- n = count : { $a, $a }.",
            ".decl r6(x:number) .output r6 r6(n) :- n = sum $N : { $t }.",
        ],
    }

    def __init__(self, seed: int) -> None:
        super().__init__(seed, "p.dl")
        self.case.writes = self.odd("options", 0.5) or self.odd("words", 0.3)
        self.case.flags = ["--lenient"] * ("forms" not in self.oddities and self.chance(0.4))
        self.case.flags += ["--overflow=wrap"] * self.odd("numbers", 0.6)

    def text(self, word: str) -> str:
        return '"' + escaped(word).replace("\r", "\\r") + '"'

    def mistake(self, kind: str) -> str:
        # Nearly every such program is ill-typed, so a few are enough.
        return super().mistake(kind) if self.chance(0.1) else kind

    def declare(self, relation: str) -> None:
        types = {"n": "number", "s": "symbol"}
        columns = (f"c{at}:{types[kind]}" for at, kind in enumerate(self.relations[relation]))
        options = self.options()
        if len(options) > 1:
            options.pop("headers", None)  # Soufflé writes them with tabs, whatever the delimiter.
        output = f" .output {relation}{listed(options)}" if relation[0] == "r" else ""
        self.say(f".decl {relation}({', '.join(columns)}){output}")

    def options(self) -> dict[str, str]:
        choices = {
            "delimiter": ['","', '";"', '"|"', '" "', '"\\t"', '", "', '"::"'],
            "headers": ["true", "true", '"true"', "false"],
            "rfc4180": ["true", "true", '"true"', "false"],
        }
        return {key: self.pick(choices[key]) for key in choices if self.odd("options", 0.35)}

    def read_from_file(self, relation: str) -> None:
        options, kinds, name = self.options(), self.relations[relation], f"{relation}.facts"
        if self.chance(0.3):
            options["rfc4180"] = "true"
        if self.odd("options", 0.3):
            name = f"{relation}.csv"
            options |= {"IO": "file", "filename": f'"{name}"'}
        if kinds and self.odd("options", 0.3):
            columns = self.random.sample(range(len(kinds) + 1), len(kinds))
            options["columns"] = '"' + ":".join(map(str, columns)) + '"'
            kind_at = dict(zip(columns, kinds, strict=True))
            kinds = "".join(kind_at.get(at, "s") for at in range(len(kinds) + 1))
        quotes = "true" in options.get("rfc4180", "")
        delimiter = json.loads(options.get("delimiter", '","' if quotes else '"\\t"'))
        self.write_file(name, kinds, delimiter, quotes, "true" in options.get("headers", ""))
        self.say(f".input {relation}{listed(options)}")

    def aggregate(self, scope: Scope, body: list[str], is_nested: bool = False) -> tuple[str, str]:
        inner = dict(scope)
        conditions = [it for it in self.body(inner) if not re.search(r";|!\(|false", it)]
        local = {name: kind for name, kind in inner.items() if name not in scope}
        if self.chance(0.1):
            # Soufflé cannot reach two levels out, nor take a witness from two levels in.
            self.aggregate(local, conditions, is_nested=True)
        function = self.pick(["count", "count", "sum $N", "sum ($n)", "min $N", "max $N"])
        value = self.expand(function, self.either("forms", [local], [inner], 0.2))
        aggregate = f"{value} : {{ {', '.join(conditions)} }}"
        if function.startswith("m") and not is_nested and self.odd("forms", 0.3):
            # Each variable becomes a witness: Soufflé would group by any that is left.
            witnesses = {name: kind for name, kind in local.items() if name not in value.split()}
            scope |= witnesses
            body += [f"{name} = {name}" for name in witnesses]
        variable = self.fresh("n", scope)
        body.append(f"{variable} = {aggregate}")
        return variable, "n"


def listed(options: dict[str, str]) -> str:
    return "(" + ", ".join(f"{k}={v}" for k, v in options.items()) + ")" if options else ""


def run(case: Case, folder: Path) -> Rows:
    # Only JSON shows where a symbol with a tab or a line end stops.
    relations = re.findall(r"\br\d\b", " ".join(re.findall(r"\.output ([\w, ]+)", case.program)))
    outputs = "".join(f".output {it}(IO=jsonfile)\n" for it in sorted(set(relations)))
    (folder / case.name).write_text(case.program + outputs)
    command = ["souffle", "--no-preprocessor", "-D", "out", case.name]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=5, check=False)
    if done.returncode != 0:
        message = done.stderr.decode(errors="replace")
        # Soufflé's rewriting unbinds a negated `_` in a `count`, and variables of nested aggregates.
        unbound = r"\w" if re.search(r"\{[^}]*\{", case.program) else "_"
        errors = re.findall(f"Error(?!: Ungrounded variable {unbound}).*", message)
        raise Refused(errors[0]) if errors else Failed(message)
    rows: Rows = set()
    for path in list(folder.glob("out/*.json")):
        for row in json.loads(path.read_bytes().decode(errors="surrogateescape")):
            values = (it if isinstance(it, int) else '"' + it for it in row or [])
            rows.add((path.stem, tuple(values)))
        path.unlink()
    return rows
