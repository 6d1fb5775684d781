"""Tasks and completions, out of what a trainer passes to a reward function."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ._errors import UsageError

Completion: TypeAlias = str | Sequence[Mapping[str, Any]]

# What says which task it is. Gold fields earn nothing, so whatever they hold is not read.
_OWN_FIELDS = frozenset(
    [
        "kind",
        "language",
        "world",
        "theory",
        "theory_file",
        "facts_folder",
        "goal",
        "opposite",
        "options",
        "merges_steps",
    ]
)
# In the published sets an id tells the world, and "Unknown" among the answers does too.
_PUBLISHED_FIELDS = frozenset(
    [
        "id",
        "theory",
        "context",
        "question",
        "query",
        "text",
        "options",
        "answer",
        "label",
        "facts",
        "rules",
        "triples",
        "representation",
        "test_example",
        "steps",
        "neg_target",
    ]
)


def as_task(value: object) -> Mapping[str, Any] | None:
    """A record, or the one that a text holds as JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = json.loads(value)
        except json.JSONDecodeError as error:
            raise UsageError(f"a task is not JSON: {error}") from error
    return value if isinstance(value, Mapping) else None


def tasks_of_columns(columns: Mapping[str, Any], count: int) -> list[Mapping[str, Any]]:
    """The records in the column `task`, or else the rows of the columns that a task has."""
    whole = [as_task(it) for it in columns.get("task", ())]
    if whole and None not in whole:
        return [it for it in whole if it is not None]
    is_own = not {"goal", "theory_file"}.isdisjoint(columns) or {"kind", "theory"} <= set(columns)
    wanted = _OWN_FIELDS if is_own else _PUBLISHED_FIELDS
    own = {name: column for name, column in columns.items() if name in wanted}
    for name, column in own.items():
        if len(column) != count:
            raise UsageError(f"the column {name!r} has {len(column)} rows for {count} completions")
    return [dict(zip(own, row, strict=True)) for row in zip(*own.values(), strict=True)]


def completion_text(completion: Completion) -> str:
    """Of a chat, only what the assistant said after the user's last turn counts."""
    if isinstance(completion, str):
        return completion
    texts: list[str] = []
    for message in completion:
        role = str(message.get("role")).lower()
        if role in ("user", "human"):
            texts.clear()
        content = message.get("content") if role == "assistant" else None
        if isinstance(content, str):
            texts.append(content)
        elif content is not None:
            texts += [part["text"] for part in content if part.get("type") == "text"]
    return "\n".join(texts)
