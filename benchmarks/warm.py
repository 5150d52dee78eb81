"""Times commands in a process that has already run them once: `python warm.py SHORT LONG ...`.

The short run of each pair loads numba and the kernels. Prints a line of JSON for each long one.
"""

import io
import json
import re
import resource
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from twentyone.cli.app import main


def prepare(log, rounds):
    """Fills the RAM disk and frees it again, so that the run gets pages that the machine has used.

    In a virtual machine the first use of a page faults in the host, at more cost than the run.
    """
    with log.open("wb") as file:
        for _ in range(15 * rounds // 2**20):
            file.write(bytes(2**20))
    log.unlink()


def run(line):
    with redirect_stdout(io.StringIO()) as output:
        start = time.perf_counter()
        if main(line.split()):
            sys.exit(f"{line} failed")
        seconds = time.perf_counter() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, output.getvalue()


for short, long in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    run(short)
    if found := re.search(r"--rounds (\d+) .*--out (\S+)", long):
        prepare(Path(found[2]), int(found[1]) * (6 if " pig " in long else 1))
    print(json.dumps(run(long)))
