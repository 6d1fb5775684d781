"""Finds the peers, and compiles the programs that run on them. An absent peer gives None, and is named."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from cache import Cache
from measure import Command

HERE = Path(__file__).resolve().parent


@dataclass
class Peers:
    cache: Cache
    elk: str | None
    puli: str | None
    skipped: dict[str, str] = field(default_factory=dict)

    def installed(self, peer: str, program: str) -> bool:
        found = shutil.which(program) is not None
        if not found:
            self.skipped[peer] = f"no `{program}` on the PATH"
        return found

    def souffle(self, program: Path) -> Path | None:
        if not self.installed("Soufflé", "souffle"):
            return None
        # Without -j here, Soufflé generates serial code.
        return self.cache.get("souffle", [program], lambda path: run(["souffle", "-w", "-j2", "-o", path, program]))

    @cached_property
    def nemo(self) -> Command | None:
        if find_spec("nmo_python") is None:
            self.skipped["Nemo"] = "this Python lacks the package `nemo-python`"
            return None
        return [sys.executable, HERE / "nemo.py"]

    @cached_property
    def ascent(self) -> Path | None:
        if not self.installed("Ascent", "cargo"):
            return None
        crate, target = HERE / "ascent", self.cache.folder / "ascent"

        def build(path: Path) -> None:
            manifest = crate / "Cargo.toml"
            run(["cargo", "build", "--release", "--locked", "--manifest-path", manifest, "--target-dir", target])
            shutil.copy(target / "release/ascent-peer", path)

        return self.cache.get("ascent", [crate / "src/main.rs", crate / "Cargo.toml", crate / "Cargo.lock"], build)

    def java(self, peer: str, driver: str, *libraries: str | None) -> Command | None:
        """The command that starts a driver of `elk/`, if the class path of each library is given."""
        given = [library for library in libraries if library]
        if len(given) < len(libraries):
            self.skipped[peer] = "no class path given"
            return None
        if not self.installed(peer, "javac"):
            return None
        class_path = os.pathsep.join(given)
        sources = [HERE / "elk" / f"{name}.java" for name in (driver, "Ontologies")]
        classes = self.cache.get("java", sources, lambda path: run(["javac", "-cp", class_path, "-d", path, *sources]))
        quiet = "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"
        return ["java", quiet, "-cp", f"{classes}{os.pathsep}{class_path}", driver]


def run(command: Command) -> None:
    """Runs a step of preparation, keeping its words out of the report."""
    subprocess.run(command, stdout=2, check=True)
