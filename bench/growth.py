"""What ten times the input costs, on programs that a naive evaluation makes quadratic."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import growth_ontologies
import growth_shapes
from growth_shapes import SHAPES, Shape
from measure import Contender, Result, first_answer
from report import table
from setting import Setting

ONTOLOGY_SECONDS = 5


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


def ontologies(setting: Setting) -> None:
    sizes, questions = [setting.rows // 100, setting.rows // 10], growth_ontologies.QUESTIONS
    rows = []
    for name, shape in growth_ontologies.SHAPES.items():
        cells = dict.fromkeys(questions, "")
        for title, question in shape.questions().items():
            small, large = (ask(setting, name, shape, size, question) for size in sizes)
            fault = small.fault or large.fault
            cells[title] = fault or f"{large.cpu_seconds:.2f} ({large.cpu_seconds / small.cpu_seconds:.0f})"
        rows.append([name, *cells.values()])
    note = (
        f"Those of `bench/growth_ontologies.py`. Cells are the CPU seconds of one run on {sizes[1]:,} axioms, and in "
        "brackets its ratio to that on a tenth as many. An empty cell would have a quadratic answer."
    )
    table("growth of ontologies", note, ["Shape", *questions], rows)


def ask(
    setting: Setting, name: str, shape: growth_ontologies.Shape, size: int, question: growth_ontologies.Question
) -> Result:
    command = [setting.whycert, *shape.write(setting.scratch, size, question), "--json"]
    contender = Contender("whycert", command, verdict, question.status, limit=ONTOLOGY_SECONDS)
    work, expected = f"growth, {name}, {question.arguments[0]}, {size:,}", "refuted" if question.status else "verified"
    return replace(setting.timer, runs=1).race(work, [contender], expected)["whycert"]


def measure(setting: Setting, name: str, shape: Shape, size: int) -> Result:
    kind, source = f"{shape.rows.__name__}-{size}", Path(growth_shapes.__file__)
    facts = setting.inputs.cache.get(kind, [source], partial(shape.write_facts, size=size))
    command = [setting.whycert, *shape.write_rules(setting.scratch, size), "-F", facts, "--json"]
    contender = Contender("whycert", command, verdict, shape.status)
    expected = "refuted" if shape.status else "verified"
    return replace(setting.timer, runs=1).race(f"growth, {name}, {size:,}", [contender], expected)["whycert"]


def verdict(output: Path) -> object:
    return first_answer(output)["verdict"]
