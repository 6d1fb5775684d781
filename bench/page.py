"""A Markdown page whose sections this run's tables replace."""

import re
from dataclasses import dataclass
from pathlib import Path

LAST = "What is slow"
"""A table that the page lacks goes before this heading."""


@dataclass(frozen=True)
class Page:
    path: Path

    def put(self, title: str, text: str) -> None:
        start, *parts = re.split(r"^## (.*)\n", self.path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        titles = parts[::2]
        sections = dict(zip(titles, parts[1::2], strict=True)) | {title: text}
        if title not in titles:
            titles.insert(titles.index(LAST) if LAST in titles else len(titles), title)
        self.path.write_text(start + "".join(f"## {it}\n{sections[it]}" for it in titles), encoding="utf-8")
