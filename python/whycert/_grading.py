"""Scores and rewards. A whole batch crosses to the native half at once."""

import importlib
import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

from . import _native
from ._arguments import FilePath
from ._errors import UngradedWarning, UsageError
from ._training import Completion, as_task, completion_text, tasks_of_columns

Records: TypeAlias = FilePath | Iterable[Any]
"""A file; records as a file would hold them; or a mapping from ids to such records."""

Format: TypeAlias = Literal[
    "whycert", "ruletaker", "proofwriter", "prontoqa", "simplelogic", "prosqa"
]
Kind: TypeAlias = Literal[
    "entailed", "proof", "justification", "justifications", "repair", "closure", "rank"
]

_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Grades:
    """One run of a reasoner, graded. `rewards` has None for a task that is left out."""

    summary: dict[str, Any]
    difference: dict[str, Any] = field(repr=False)
    rewards: list[float | None] = field(repr=False)
    _parts: list[str] = field(repr=False)

    @cached_property
    def scores(self) -> list[dict[str, Any]]:
        """For each task in order, its line of `grade -o`. They are decoded on first use."""
        return [score for part in self._parts for score in json.loads(part)]


@dataclass(frozen=True)
class Comparison:
    """Several runs on the same tasks, with the command's tables and its report with plots."""

    runs: dict[str, Grades]
    table: str = field(repr=False)
    html: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Grader:
    """The options of `whycert grade`. `timeout` is for a whole batch."""

    format: Format | None = None
    timeout: float | None = None
    max_facts: int | None = None
    effort: int = 1
    ignore_unsupported: bool = False
    show_reading: bool = False
    id_field: str | None = None
    text_field: str | None = None
    answer_field: str | None = None
    by_position: bool = False
    label_weight: float = 0.2
    bridged_weight: float = 0.0
    padding_weight: float = 1.0

    def grade(self, tasks: Records, predictions: Records) -> Grades:
        """Grade every task. Predictions pair with them by id, or by position if none has one."""
        runs, _, _ = _native.grade(self, tasks, [("", predictions)], None)
        return _grades(*runs[0])

    def compare(
        self, tasks: Records, runs: Mapping[str, Records], *, title: str = "tasks"
    ) -> Comparison:
        """Grade the predictions of each named run, and compare each with the first."""
        if not runs:
            raise UsageError("there is no run to grade")
        named = list(runs.items())
        graded, table, html = _native.grade(self, tasks, named, title)
        grades = {name: _grades(*run) for name, run in zip(runs, graded, strict=True)}
        return Comparison(grades, table, html or "")

    def rank(
        self,
        theory: FilePath,
        goals: Iterable[str],
        scores: Any,
        candidates: Iterable[str],
        *,
        facts: FilePath | None = None,
    ) -> Grades:
        """Rank each goal among the candidates for its last name, raw and filtered by the closure.

        `scores` has a row for each goal and a column for each candidate. It is a matrix, or an
        iterable of batches of rows. A higher score is a likelier fact. This needs NumPy.
        """
        numpy = importlib.import_module("numpy")
        task = {"kind": "rank", "theory_file": theory, "facts_folder": facts}
        tasks = [task | {"goal": goal} for goal in goals]
        ranker = _native.Ranker(self, tasks, [str(it) for it in candidates])
        for batch in [scores] if hasattr(scores, "shape") else scores:
            rows = numpy.atleast_2d(numpy.asarray(batch))
            if rows.ndim != 2:
                raise UsageError(f"a batch of scores has {rows.ndim} dimensions")
            for first in range(0, len(rows), _ROWS_AT_ONCE):
                part = rows[first : first + _ROWS_AT_ONCE]
                ranker.push(part.astype("<f8").tobytes(), rows.shape[1])
        return _grades(*ranker.finish())

    def audit_tasks(self, tasks: Records) -> dict[str, Any]:
        """Certify a data set's labels and gold proofs, as `whycert tasks audit` does."""
        summary: dict[str, Any] = json.loads(_native.audit_tasks(self, tasks))
        return summary

    def reward(
        self, prompts: object = None, completions: Sequence[Completion] = (), **columns: Any
    ) -> list[float | None]:
        """The reward from 0 to 1 of each completion, with the signature that TRL calls.

        Each task is in the column `task`, or else is spread over the columns. One that cannot be
        graded gets None, which TRL leaves out, and a warning. The prompts are not read.
        """
        tasks = tasks_of_columns(columns, len(completions))
        if not tasks and not completions:
            return []
        rewards, why = _native.rewards(self, tasks, list(map(completion_text, completions)))
        if why is not None:
            warnings.warn(f"a task got no reward: {why}", UngradedWarning, stacklevel=2)
        return rewards

    def compute_score(
        self,
        data_source: object = None,
        solution_str: str = "",
        ground_truth: object = None,
        extra_info: Mapping[str, Any] | None = None,
        **_: object,
    ) -> float:
        """The reward of one completion, with the signature that verl calls.

        The task, or its JSON, is `ground_truth` or `extra_info["task"]`, or else it is spread over
        `extra_info`. verl needs a number, so a task that cannot be graded gets 0 and a warning.
        """
        columns = {name: [value] for name, value in (extra_info or {}).items()}
        if as_task(ground_truth) is not None:
            columns["task"] = [ground_truth]
        tasks = tasks_of_columns(columns, 1)
        return self.reward(completions=[solution_str], task=tasks)[0] or 0.0


grade = Grader().grade
audit_tasks = Grader().audit_tasks
rank = Grader().rank
reward = Grader().reward
compute_score = Grader().compute_score


def generate_tasks(
    count: int,
    *,
    seed: int | None = None,
    kind: Kind | None = None,
    notation: Literal["english", "datalog", "owl"] | None = None,
    depth: int | tuple[int, int] | None = None,
    width: int | None = None,
    distractors: int | None = None,
    decoys: int | None = None,
    justifications: int | None = None,
    unknown: bool = False,
    theory: FilePath | None = None,
    facts: FilePath | None = None,
) -> list[dict[str, Any]]:
    """Make tasks with certified answers, as `whycert tasks generate` does, with its defaults."""
    made_up = (notation, width, distractors, decoys)
    if theory is not None and (unknown or any(it is not None for it in made_up)):
        raise UsageError(
            "`notation`, `width`, `distractors`, `decoys` and `unknown` are not for a `theory`"
        )
    keywords: dict[str, object] = {
        "count": count,
        "seed": seed,
        "kind": kind,
        "notation": notation,
        "depth": (depth, depth) if isinstance(depth, int) else depth,
        "width": width,
        "distractors": distractors,
        "decoys": decoys,
        "justifications": justifications,
        "unknown": unknown,
        "theory": None if theory is None else os.path.realpath(theory),
        "facts": None if facts is None else os.path.realpath(facts),
    }
    return _native.generate_tasks(Grader(), keywords)


def _grades(summary: str, difference: str, parts: list[str], rewards: list[float | None]) -> Grades:
    return Grades(json.loads(summary), json.loads(difference), rewards, parts)
