"""`launch.py LIMIT OUTPUT COMMAND...` runs a command, and prints its status, wall and CPU seconds, and peak kB.

Linux counts the parent's peak memory towards a child's, so the parent has to be this small process.
"""

import os
import signal
import sys
import time


def main() -> None:
    limit, output, *command = sys.argv[1:]
    redirect = (os.POSIX_SPAWN_OPEN, 1, output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    start = time.perf_counter()
    child = os.posix_spawnp(command[0], command, os.environ, file_actions=[redirect])
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.alarm(int(limit))
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - start
    signal.alarm(0)
    print(os.waitstatus_to_exitcode(status), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


if __name__ == "__main__":
    main()
