"""Times whole processes in turn, and counts a run only if its answer is right."""

import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Contender:
    """A command, and how to read its answer once it has run, given the file of its standard output."""

    name: str
    command: Command
    answer: Callable[[Path], object] | None
    """None sends the output to /dev/null: the caller checks it in a separate run."""
    status: int = 0
    always_repeat: bool = False
    once: bool = False
    limit: int | None = None
    """The seconds after which it is stopped, if not the timer's."""


@dataclass
class Result:
    """The runs of one contender. After a fault none of them counts."""

    walls: list[float] = field(default_factory=list)
    peaks: list[float] = field(default_factory=list)
    cpus: list[float] = field(default_factory=list)
    fault: str | None = None

    @property
    def seconds(self) -> float:
        return median(self.walls)

    @property
    def cpu_seconds(self) -> float:
        return median(self.cpus)

    @property
    def megabytes(self) -> float:
        return median(self.peaks)


@dataclass
class Timer:
    """Runs contenders, and remembers every failure and wrong answer."""

    runs: int
    slow: float
    limit: int
    output: Path
    is_dry: bool = False
    """Whether to run nothing, so that a suite only prepares its inputs and peers."""
    faults: list[str] = field(default_factory=list)

    def race(self, work: str, contenders: Sequence[Contender], expected: object = None) -> dict[str, Result]:
        """Interleaves the contenders' runs. With no expected answer, all must agree with the first."""
        if self.is_dry:
            return {contender.name: Result(fault="not run") for contender in contenders}
        progress(work)
        results = {contender.name: Result() for contender in contenders}
        for _ in range(self.runs):
            for contender in contenders:
                result = results[contender.name]
                is_done = result.walls and (contender.once or result.walls[0] > self.slow)
                if result.fault or (is_done and not contender.always_repeat):
                    continue
                self._run(work, contender, result)
                if result.fault or contender.answer is None:
                    continue
                try:
                    answer = contender.answer(self.output)
                except (OSError, ValueError, LookupError) as error:
                    self._fail(work, contender, result, "unreadable answer", repr(error))
                    continue
                expected = answer if expected is None else expected
                if answer != expected:
                    self._fail(work, contender, result, "wrong answer", f"{answer}, not {expected}")
        return results

    def _run(self, work: str, contender: Contender, result: Result) -> None:
        limit = contender.limit or self.limit
        launcher: Command = [sys.executable, "-I", "-S", Path(__file__).with_name("launch.py"), str(limit)]
        output = self.output if contender.answer else "/dev/null"
        done = subprocess.run([*launcher, output, *contender.command], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            self._fail(work, contender, result, "did not start", done.stderr[-500:])
            return
        status, seconds, cpu, kilobytes = map(float, done.stdout.split())
        if seconds >= limit:
            result.fault = f"over {limit} s"
        elif status != contender.status:
            self._fail(work, contender, result, f"status {status:.0f}", done.stderr[-500:])
        result.walls.append(seconds)
        result.cpus.append(cpu)
        result.peaks.append(kilobytes * 1024 / 1e6)

    def _fail(self, work: str, contender: Contender, result: Result, fault: str, detail: str) -> None:
        result.fault = fault
        self.faults.append(f"{work}, {contender.name}: {fault}")
        progress(f"{self.faults[-1]}: {detail}")


def progress(message: str) -> None:
    print(message, file=sys.stderr)


def first_answer(output: Path) -> Any:
    """The first object that whycert printed with `--json`."""
    with output.open(encoding="utf-8") as lines:
        return json.loads(lines.readline())
