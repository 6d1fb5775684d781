"""A Markdown page with the tables of an earlier run, which this run's replace."""

import re
from pathlib import Path

from measure import Result

LAST = "What is slow"
"""A table that the page lacks goes before this heading."""


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.start, *parts = re.split(r"^## (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        self.sections = dict(zip(parts[::2], parts[1::2], strict=True))

    def results(self, title: str, work: str) -> dict[str, Result]:
        """The cells of a row that hold seconds and megabytes, by the name of their column."""
        lines = [line for line in self.sections.get(title, "").splitlines() if line.startswith("| ")]
        rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
        pairs = (pair for row in rows if row[0] == work for pair in zip(rows[0], row, strict=True))
        cells = ((name, re.match(r"([\d.]+) / (\d+)", cell)) for name, cell in pairs)
        return {name: Result([float(it[1])], [float(it[2])], is_earlier=True) for name, it in cells if it}

    def put(self, title: str, text: str) -> None:
        titles = list(self.sections)
        if title not in titles:
            titles.insert(titles.index(LAST) if LAST in titles else len(titles), title)
        self.sections = {it: text if it == title else self.sections[it] for it in titles}

    def save(self) -> None:
        sections = (f"## {title}\n{text}" for title, text in self.sections.items())
        self.path.write_text(self.start + "".join(sections), encoding="utf-8")
