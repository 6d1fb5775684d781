"""Markdown tables."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

from measure import Result


def table(title: str, note: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n## {title}\n\n{note}\n")
    for row in [header, ["---"] + ["---:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |", flush=True)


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


def comparison(title: str, note: str, races: dict[str, dict[str, Result]]) -> None:
    """Sets whycert against the fastest peer of each row."""
    names = list(dict.fromkeys(name for results in races.values() for name in results))
    rows, speeds, memories = [], [], []
    for work, results in races.items():
        ours = results["whycert"]
        peers = [result for result in results.values() if result is not ours and not result.fault]
        ratios = ["", ""]
        if peers and not ours.fault:
            best = min(peers, key=lambda result: result.seconds)
            speeds.append(best.seconds / ours.seconds)
            memories.append(ours.megabytes / best.megabytes)
            ratios = [f"{speeds[-1]:.2f}", f"{memories[-1]:.2f}"]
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
