"""Grade across the workers of a local Ray instance.

    pip install ./python 'ray[data]'
    cd examples/grading && python grade_on_ray.py tasks.jsonl careful.jsonl

Both files are JSON lines in whycert's own format, and pair by `id`.
"""

import argparse
import json
import math
import os
import site
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import whycert

# Ray reads these when it is imported: no usage statistics, and one machine on loopback.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
# Ray runs a worker on each core, so each worker needs one thread.
os.environ["RAYON_NUM_THREADS"] = "1"

import ray

GRADER = whycert.Grader(format="whycert")


def grade_batch(batch: dict[str, Any]) -> dict[str, Any]:
    """Runs on a worker, with one call into whycert for the whole batch."""
    grades = GRADER.grade(map(json.loads, batch["task"]), map(json.loads, batch["prediction"]))
    return {
        "outcome": [score["outcome"] for score in grades.scores],
        "reward": [float("nan") if it is None else it for it in grades.rewards],
        "worker": [os.getpid()] * len(grades.rewards),
    }


def records(path: Path) -> list[dict[str, Any]]:
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def rows(tasks: Path, predictions: Path) -> Iterator[dict[str, str]]:
    """Records stay JSON text, since an answer may be a label, a list or an object."""
    by_id = {prediction["id"]: prediction for prediction in reversed(records(predictions))}
    for task in records(tasks):
        if task.get("theory_file"):
            task["theory_file"] = str(tasks.absolute().parent / task["theory_file"])
        if task.get("facts_folder"):
            task["facts_folder"] = str(tasks.absolute().parent / task["facts_folder"])
        prediction = by_id.get(task["id"], {"id": task["id"], "completion": None})
        yield {"task": json.dumps(task), "prediction": json.dumps(prediction)}


@contextmanager
def local_ray(workers: int) -> Iterator[None]:
    """Even with usage statistics off, Ray asks the clouds' metadata services where it runs, unless
    the home folder describes a cluster. So it gets a home with an empty description.
    """
    with tempfile.TemporaryDirectory() as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(HOME=home, USERPROFILE=home, PYTHONUSERBASE=site.getuserbase())
        ray.init(
            address="local", num_cpus=workers, include_dashboard=False, _node_ip_address="127.0.0.1"
        )
        try:
            yield
        finally:
            ray.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description="Grade across the workers of a local Ray instance")
    parser.add_argument("tasks", type=Path)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()

    items = list(rows(arguments.tasks, arguments.predictions))
    with local_ray(arguments.workers):
        dataset = ray.data.from_items(items, override_num_blocks=4 * arguments.workers)
        scores = dataset.map_batches(grade_batch, batch_size=None).take_all()

    counted = [it["reward"] for it in scores if not math.isnan(it["reward"])]
    summary = {
        "items": len(scores),
        "outcomes": Counter(str(it["outcome"]) for it in scores),
        "reward": statistics.fmean(counted) if counted else None,
        "workers": len({it["worker"] for it in scores}),
    }
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
