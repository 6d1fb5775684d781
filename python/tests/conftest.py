import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from whycert import Theory

EXAMPLES = next(it / "examples" for it in Path(__file__).parents if (it / "examples").is_dir())
PROGRAM, ONTOLOGY = EXAMPLES / "academic.dl", EXAMPLES / "academic.ofn"


@pytest.fixture
def program() -> Theory:
    return Theory.load(PROGRAM)


@pytest.fixture
def ontology() -> Theory:
    return Theory.load(ONTOLOGY)


def command(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Runs the command that the wheel installs."""
    script = Path(sys.executable).with_name("whycert")
    return subprocess.run([script, *arguments], capture_output=True, text=True, check=False)


def lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]
