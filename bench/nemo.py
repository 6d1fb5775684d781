"""`nemo.py RULES IMPORTS EXPORTS` runs Nemo through its Python package. The last two are folders."""

import importlib
import os
import re
import sys
from pathlib import Path


def main() -> None:
    rules, imports, exports = map(Path, sys.argv[1:])
    nemo = importlib.import_module("nmo_python")
    os.chdir(imports)
    engine = nemo.NemoEngine(nemo.load_file(str(rules)))
    engine.reason()
    for relation in re.findall(r"^@export\s+(\w+)", rules.read_text(encoding="utf-8"), re.MULTILINE):
        engine.write_result(relation, nemo.NemoOutputManager(str(exports), overwrite=True))


if __name__ == "__main__":
    main()
