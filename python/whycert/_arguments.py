"""What many functions take."""

import os
from collections.abc import Iterable
from typing import TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]


def listed(texts: str | Iterable[str]) -> list[str]:
    """One text is a list of one, and not of its characters."""
    return [texts] if isinstance(texts, str) else list(texts)
