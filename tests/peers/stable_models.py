"""Solves a batch of programs with clingo.

Each input line is a program. Each output line is a JSON list of its first stable models, each a
list of atoms.
"""

import json
import sys

import clingo

MOST_MODELS = 50


def stable_models(program: str) -> list[list[str]]:
    control = clingo.Control([str(MOST_MODELS), "--warn=none"])
    control.add("base", [], program)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return [[str(atom) for atom in model.symbols(atoms=True)] for model in models]


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(stable_models(line)))
