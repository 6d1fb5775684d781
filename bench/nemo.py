"""`nemo.py RULES IMPORTS EXPORTS` runs Nemo through its Python package. The last two are folders."""

import importlib
import os
import sys
from pathlib import Path


def main() -> None:
    rules, imports, exports = map(Path, sys.argv[1:])
    nemo = importlib.import_module("nmo_python")
    os.chdir(imports)
    program = nemo.load_file(str(rules))
    relations, engine = program.output_predicates(), nemo.NemoEngine(program)
    engine.reason()
    for relation in relations:
        engine.write_result(relation, nemo.NemoOutputManager(str(exports), overwrite=True))


if __name__ == "__main__":
    main()
