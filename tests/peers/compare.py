"""Compares whycert's models of random programs with those of Soufflé, Nemo or clingo.

Fails, with the case shrunk, if whycert verifies a model that the peer does not give. Fails too if
too many cases are refused.
"""

import argparse
import importlib
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from generator import Case, Failed, Refused, Rows, Value, unescaped

Tool = Callable[[Case, Path], Rows]

SAME, DECLINED = "the same rows", "only whycert refuses"
LEAST_SAME, MOST_DECLINED = 0.5, 0.3
SYNTAX_ERROR = re.compile("syntax error|lexer error|^expected `|Underscore in binary relation")
TERM = re.compile(
    r""""(?:\\.|[^"\\])*"(?:@[\w-]+|\^\^<[^>]*>)?|'(?:\\.|[^'\\])*'|<(?:\\.|[^>\\])*>|[^,\s]+"""
)


@dataclass
class Outcome:
    kind: str
    cause: str = ""
    detail: str = ""


def value(term: str) -> Value:
    if re.fullmatch("-?[0-9]+", term):
        return int(term)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+f?", term):
        return repr(float(term.rstrip("f")))
    if term in ("true", "false"):
        return term
    if literal := re.fullmatch(r'"(.*)"(@[\w-]+|\^\^<[^>]*>)', term):
        return unescaped(literal[1]) + literal[2]
    if term[0] in "\"'<":
        return ('"' if term[0] == '"' else "'") + unescaped(term[1:-1])
    return "'" + term


def whycert_at(binary: Path) -> Tool:
    def model(case: Case, folder: Path, output: str) -> str:
        command = [str(binary), "model", case.name, "--threads=1", "-D", output, *case.flags]
        command += ["-F", "."] if case.files else []
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=60, check=False)
        if done.returncode == 0:
            return done.stdout.decode()
        message = (done.stderr + done.stdout).decode()
        if done.returncode not in (2, 3) or "fault in whycert" in message:
            raise Failed(message)
        raise Refused((re.findall("(?:error|undecided): .*", message) or [message])[0])

    def run(case: Case, folder: Path) -> Rows:
        facts = re.findall(r"^  (r\d)(?:\((.*)\))?$", model(case, folder, "-"), re.MULTILINE)
        if case.writes:
            model(case, folder, "out")
        return {(name, tuple(map(value, TERM.findall(terms)))) for name, terms in facts}

    return run


def answer(tool: Tool, case: Case, encoding: str = "utf-8") -> Rows | Refused:
    """The rows of the derived relations, and the lines of the files that are written."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "out").mkdir()
        (folder / case.name).write_bytes(case.program.encode())
        for file, lines in case.files.items():
            (folder / file).write_bytes("".join(line for line, _ in lines).encode(encoding))
        try:
            rows = tool(case, folder)
        except Refused as refusal:
            return refusal
        except subprocess.TimeoutExpired as timeout:
            return Failed(timeout)
        for path in folder.glob("out/r[0-5]*") if case.writes else []:
            # An empty field may be quoted or not.
            text = re.sub('(?<!")""(?!")', "", path.read_bytes().decode(errors="replace"))
            rows |= {(path.name, (line,)) for line in text.split("\n")[:-1]}
        return rows


def compare(case: Case, whycert: Tool, peer: Tool) -> Outcome:
    ours, theirs = answer(whycert, case, case.encoding), answer(peer, case)
    # Spaces around a number, and the like, stop Soufflé. They must not change our answer.
    for name in [] if isinstance(ours, Refused) else [*case.files] * 2:
        if isinstance(theirs, Refused) and f"fact file {name}" in str(theirs):
            theirs = answer(peer, case := case.tidied(name))
    if isinstance(ours, Failed):
        return Outcome("FAULT: whycert crashes", detail=str(ours))
    if isinstance(theirs, Failed):
        return Outcome("the peer fails")
    if isinstance(ours, Refused):
        return Outcome("both refuse" if isinstance(theirs, Refused) else DECLINED, gist(ours))
    if isinstance(theirs, Refused):
        if SYNTAX_ERROR.search(str(theirs)):
            return Outcome("only whycert knows the syntax", gist(theirs))
        return Outcome("FAULT: only the peer refuses", gist(theirs), str(theirs))
    # What a peer writes with escapes, or Nemo without `< >`, does not read back. Ours must.
    files = {name for name, row in theirs if "." in name and "\\" in str(row[0])}
    files |= {name for name, row in ours - theirs if "." in name and "<" in str(row[0])}
    ours, theirs = ({row for row in rows if row[0] not in files} for rows in (ours, theirs))
    if ours == theirs:
        return Outcome(SAME)
    only = [sorted(rows, key=str)[:6] for rows in (ours - theirs, theirs - ours)]
    return Outcome("FAULT: other rows", detail=f"only whycert: {only[0]}\nonly the peer: {only[1]}")


def gist(refusal: Refused) -> str:
    """A message without its names and positions."""
    return re.sub(r"""`.*?`|<.*>|\S*\d\S*""", "…", str(refusal).strip())[:90]


def shrink(case: Case, fault: Outcome, whycert: Tool, peer: Tool) -> tuple[Case, Outcome]:
    for smaller in case.smaller():
        outcome = compare(smaller, whycert, peer)
        if (outcome.kind, outcome.cause) == (fault.kind, fault.cause):
            return shrink(smaller, outcome, whycert, peer)
    return case, fault


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["souffle", "souffle_values", "nemo", "clingo"])
    parser.add_argument("whycert", type=Path, help="the built program")
    parser.add_argument("count", type=int, help="how many cases")
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    parser.add_argument("--shrink", type=int, default=5, help="how many faults to shrink")
    parser.add_argument("--causes", action="store_true", help="count the refusals by message")
    options = parser.parse_args()
    peer = importlib.import_module(f"with_{options.peer}")
    whycert = whycert_at(options.whycert.resolve())

    outcomes: list[Outcome] = []
    faults = 0
    for seed in range(options.seed, options.seed + options.count):
        case = peer.Programs(seed).generate()
        outcomes.append(outcome := compare(case, whycert, peer.run))
        if outcome.kind.startswith("FAULT"):
            faults += 1
            if faults <= options.shrink:
                case, outcome = shrink(case, outcome, whycert, peer.run)
                print(f"{case}{outcome.detail}")
            print(f"--seed {seed}: {outcome.kind}  {outcome.cause}\n", flush=True)
    kinds = Counter(it.kind for it in outcomes)
    shown = Counter(f"{it.kind}  {it.cause}" for it in outcomes) if options.causes else kinds
    for kind, count in shown.most_common():
        print(f"{count:6}  {kind}")
    if kinds[DECLINED] > MOST_DECLINED * options.count or kinds[SAME] < LEAST_SAME * options.count:
        sys.exit("too few cases were compared")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
