"""Python's arguments, as the command's."""

import os
from collections.abc import Iterable
from typing import TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]


def flags(**options: object) -> list[str]:
    """`max_facts=9` is `--max-facts=9`. A list repeats its option; None and False leave it out."""
    arguments = []
    for name, values in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        for value in values if isinstance(values, list) else [values]:
            if value is True:
                arguments.append(flag)
            elif isinstance(value, os.PathLike):
                arguments.append(f"{flag}={os.fspath(value)}")
            elif value is not None and value is not False:
                arguments.append(f"{flag}={value}")
    return arguments


def listed(texts: str | Iterable[str]) -> list[str]:
    """One text is a list of one, and not of its characters."""
    return [texts] if isinstance(texts, str) else list(texts)
