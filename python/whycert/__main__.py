"""The `whycert` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Run the command with this process's arguments, and exit with its status."""
    # Python's handler would put Ctrl-C off until the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["whycert", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
