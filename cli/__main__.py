"""The `twentyone` process, which `python -m twentyone.cli` starts too."""

import gc
import sys


def program() -> int:
    # Imports and tables make many objects and almost no garbage. Collecting seldom, and not at all
    # on the way out, saves a fifth of a short command's time.
    gc.set_threshold(100_000)
    try:
        from .app import main
    except KeyboardInterrupt:
        return 130
    code = main()
    gc.freeze()
    return code


if __name__ == "__main__":
    sys.exit(program())
