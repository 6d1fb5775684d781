from collections.abc import Sequence
from os import PathLike
from typing import TypeAlias, final

from ._grading import Grader, Records
from ._theory import _Source

_Path: TypeAlias = str | PathLike[str]
_Graded: TypeAlias = tuple[str, str, list[str], list[float | None]]

__version__: str
FORMAT_VERSION: int

@final
class Document:
    @staticmethod
    def load(path: _Path, source: _Source) -> Document: ...
    @staticmethod
    def parse(bytes: bytes, name: _Path, source: _Source) -> Document: ...
    def digest(self) -> str: ...
    def warnings(self) -> list[str]: ...
    def axioms(self) -> str: ...

def main(arguments: Sequence[str]) -> int | None: ...
def call(
    arguments: Sequence[str], document: Document | None, claim: bytes | None
) -> tuple[bytes, bytes | None]: ...
def grade(
    options: Grader, tasks: Records, named: Sequence[tuple[str, Records]], title: str | None
) -> tuple[list[_Graded], str, str | None]: ...
def rewards(
    options: Grader, tasks: Records, completions: Sequence[str]
) -> tuple[list[float | None], str | None]: ...
def audit_tasks(options: Grader, tasks: Records) -> str: ...
