"""The installed command, in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("twentyone"))


def run(line, typed="", env=None, **options):
    return subprocess.run(
        [PROGRAM, *line.split()],
        input=typed,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=200,
        check=False,
        **options,
    )


def start(line):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([PROGRAM, *line.split()], text=True, **pipes)
