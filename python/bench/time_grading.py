"""Items graded a second by the command and from Python, on copies of a data set.

Both files are gzipped JSON arrays of records with an `id`, as Logic-LM's are.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import whycert


def copied(source: Path, copies: int, target: Path) -> list[dict[str, Any]]:
    records = json.loads(gzip.decompress(source.read_bytes()))
    records = [it | {"id": f"{it['id']}/{copy}"} for copy in range(copies) for it in records]
    target.write_text("".join(json.dumps(it) + "\n" for it in records))
    return records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("--copies", type=int, default=200)
    parser.add_argument("--command", default=Path(sys.executable).with_name("whycert"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "tasks.jsonl"), Path(folder, "predictions.jsonl")
        tasks = copied(arguments.tasks, arguments.copies, files[0])
        predictions = copied(arguments.predictions, arguments.copies, files[1])
        command = [arguments.command, "grade", *files, "--json"]
        ways: dict[str, Callable[[], object]] = {
            "command": lambda: subprocess.run(command, check=True, capture_output=True),
            "Python, files": lambda: whycert.grade(*files),
            "Python, records": lambda: whycert.grade(tasks, predictions),
            "Python, records, scores decoded": lambda: whycert.grade(tasks, predictions).scores,
        }
        for name, way in ways.items():
            seconds = min(timeit.repeat(way, setup="gc.enable()", number=1, repeat=3))
            print(f"{name:32}{len(tasks) / seconds:10,.0f} items a second")


if __name__ == "__main__":
    main()
