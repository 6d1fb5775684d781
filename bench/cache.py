"""The work folder: whatever is unpacked, converted or compiled is made once, and named by its sources."""

import gzip
import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import progress


@dataclass(frozen=True)
class Cache:
    folder: Path

    def get(self, kind: str, sources: list[Path], make: Callable[[Path], object], suffix: str = "") -> Path:
        """The file or folder that `make` writes at the path it is given. An interrupted one is not kept."""
        digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
        path = self.folder / kind / (digest[:16] + suffix)
        if not path.exists():
            progress(f"preparing {kind}: {sources[0]}")
            path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=path.parent) as scratch:
                draft = Path(scratch) / path.name
                make(draft)
                draft.rename(path)
        return path

    def unzipped(self, file: Path) -> Path:
        if file.suffix != ".gz":
            return file
        suffix = Path(file.stem).suffix
        return self.get("inputs", [file], lambda path: path.write_bytes(gzip.decompress(file.read_bytes())), suffix)

    def unpacked(self, archive: Path) -> Path:
        return self.get("inputs", [archive], lambda path: shutil.unpack_archive(archive, path, filter="data"))
