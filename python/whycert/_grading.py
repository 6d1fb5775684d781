"""Scores and rewards. A whole batch crosses to the native half at once."""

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

Records: TypeAlias = FilePath | Iterable[Any]
"""A file; records as a file would hold them; or a mapping from ids to such records."""

Completion: TypeAlias = str | Sequence[Mapping[str, Any]]
Format: TypeAlias = Literal[
    "whycert", "ruletaker", "proofwriter", "prontoqa", "simplelogic", "prosqa"
]
Kind: TypeAlias = Literal[
    "entailed", "proof", "justification", "justifications", "repair", "closure", "rank"
]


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
        tasks = _tasks(columns, len(completions))
        if not tasks and not completions:
            return []
        rewards, why = _native.rewards(self, tasks, list(map(_text, completions)))
        if why is not None:
            warnings.warn(f"a task got no reward: {why}", UngradedWarning, stacklevel=2)
        return rewards


grade = Grader().grade
audit_tasks = Grader().audit_tasks
reward = Grader().reward


def generate_tasks(
    count: int,
    *,
    seed: int | None = None,
    kind: Kind | None = None,
    notation: Literal["english", "datalog", "owl"] | None = None,
    depth: int | tuple[int, int] | None = None,
    width: int | None = None,
    distractors: int | None = None,
    justifications: int | None = None,
    unknown: bool = False,
    theory: FilePath | None = None,
    facts: FilePath | None = None,
) -> list[dict[str, Any]]:
    """Make tasks with certified answers, as `whycert tasks generate` does, with its defaults."""
    if theory is not None and (unknown or (notation, width, distractors) != (None, None, None)):
        raise UsageError("`notation`, `width`, `distractors` and `unknown` are not for a `theory`")
    keywords: dict[str, object] = {
        "count": count,
        "seed": seed,
        "kind": kind,
        "notation": notation,
        "depth": (depth, depth) if isinstance(depth, int) else depth,
        "width": width,
        "distractors": distractors,
        "justifications": justifications,
        "unknown": unknown,
        "theory": None if theory is None else os.path.realpath(theory),
        "facts": None if facts is None else os.path.realpath(facts),
    }
    return _native.generate_tasks(Grader(), keywords)


def _grades(summary: str, difference: str, parts: list[str], rewards: list[float | None]) -> Grades:
    return Grades(json.loads(summary), json.loads(difference), rewards, parts)


def _tasks(columns: dict[str, Any], count: int) -> list[Any]:
    if "task" in columns:
        return [json.loads(task) if isinstance(task, str) else task for task in columns["task"]]
    # TRL passes its own state and callbacks beside the columns, and the tokens as one more.
    own = {
        name: column
        for name, column in columns.items()
        if isinstance(column, list | tuple) and name != "completion_ids"
    }
    for name, column in own.items():
        if len(column) != count:
            raise UsageError(f"the column {name!r} has {len(column)} rows for {count} completions")
    return [dict(zip(own, row, strict=True)) for row in zip(*own.values(), strict=True)]


def _text(completion: Completion) -> str:
    """Of a chat, only what the assistant said after the user's last turn counts."""
    if isinstance(completion, str):
        return completion
    texts: list[str] = []
    for message in completion:
        if message.get("role") == "user":
            texts.clear()
        content = message.get("content") if message.get("role") == "assistant" else None
        if isinstance(content, str):
            texts.append(content)
        elif content is not None:
            texts += [part["text"] for part in content if part.get("type") == "text"]
    return "\n".join(texts)
