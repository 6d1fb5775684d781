"""What every suite is given."""

from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs
from measure import Timer
from peers import Peers


@dataclass(frozen=True)
class Setting:
    whycert: Path
    checker: Path
    cores: int
    inputs: Inputs
    peers: Peers
    timer: Timer
    scratch: Path
    """An empty folder for what the timed commands write."""
    rows: int
    """The larger size of the growth shapes."""
