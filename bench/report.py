"""Markdown tables."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

from measure import Result
from page import Page

pages: list[Page] = []
"""The page that `--update` names, which gets each table too."""


def table(title: str, note: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    text = f"{note}\n\n"
    for row in [header, ["---"] + ["---:"] * (len(header) - 1), *rows]:
        text += "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n"
    section(title, text)


def section(title: str, text: str) -> None:
    print(f"## {title}\n\n{text}", flush=True)
    for page in pages:
        page.put(title, f"\n{text}\n")


def cell(result: Result | None) -> str:
    if result is None:
        return ""
    once = " †" if len(result.walls) == 1 else ""
    return result.fault or f"{result.seconds:.2f} / {result.megabytes:.0f}{once}"


def mean(ratios: Sequence[float], rows: int) -> str:
    """The geometric mean, saying so if some rows have no part in it."""
    if not ratios:
        return ""
    return f"**{geometric_mean(ratios):.2f}**" + ("" if len(ratios) == rows else f" ({len(ratios)} of {rows})")


def comparison(title: str, note: str, races: dict[str, dict[str, Result]], memory: str | None = None) -> None:
    """Sets whycert against the fastest peer of each row, or for memory against the one that `memory` names."""
    names = list(dict.fromkeys(name for results in races.values() for name in results))
    rows, speeds, memories = [], [], []
    for work, results in races.items():
        ours = results["whycert"]
        peers = {name: result for name, result in results.items() if result is not ours and not result.fault}
        best = min(peers.values(), key=lambda it: it.seconds, default=None)
        reference = peers.get(memory) if memory else best
        ratios = ["", ""]
        if best and not ours.fault:
            speeds.append(best.seconds / ours.seconds)
            ratios[0] = f"{speeds[-1]:.2f}"
        if reference and not ours.fault:
            memories.append(ours.megabytes / reference.megabytes)
            ratios[1] = f"{memories[-1]:.2f}"
        rows.append([work, *(cell(results.get(name)) for name in names), *ratios])
    rows.append(["Geometric mean", *[""] * len(names), mean(speeds, len(races)), mean(memories, len(races))])
    table(title, note, ["Input", *names, "Times as fast", "Share of memory"], rows)


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores in use, "
        f"{memory / 2**30:.0f} GiB, {platform.system()} {platform.release()}; "
        f"load average {os.getloadavg()[0]:.1f} at the start"
    )
