"""What ten times the input costs, on programs that a naive evaluation makes quadratic."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import growth_shapes
from growth_shapes import SHAPES, Shape
from measure import Contender, Result, first_answer
from report import table
from setting import Setting


def growth(setting: Setting) -> None:
    sizes, rows = [setting.rows // 10, setting.rows], []
    for name, shape in SHAPES.items():
        small, large = (measure(setting, name, shape, size) for size in sizes)
        cells = [it.fault or f"{it.cpu_seconds:.2f} / {it.megabytes:.0f}" for it in (small, large)]
        ratio = "" if small.fault or large.fault else f"{large.cpu_seconds / small.cpu_seconds:.1f}"
        rows.append([name, *cells, ratio])
    note = (
        "The programs of `bench/growth_shapes.py`, proved and checked. Cells are CPU seconds / peak MB of one run. "
        "Growth is the ratio of the two times; 10 is linear."
    )
    table("growth", note, ["Shape", *(f"{size:,} rows" for size in sizes), "Growth"], rows)


def measure(setting: Setting, name: str, shape: Shape, size: int) -> Result:
    kind, source = f"{shape.rows.__name__}-{size}", Path(growth_shapes.__file__)
    facts = setting.inputs.cache.get(kind, [source], partial(shape.write_facts, size=size))
    command = [setting.whycert, *shape.write_rules(setting.scratch, size), "-F", facts, "--json"]
    contender = Contender("whycert", command, verdict, shape.status)
    expected = "refuted" if shape.status else "verified"
    return replace(setting.timer, runs=1).race(f"growth, {name}, {size:,}", [contender], expected)["whycert"]


def verdict(output: Path) -> object:
    return first_answer(output)["verdict"]
