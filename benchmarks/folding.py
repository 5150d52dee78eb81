"""Times `log.fold` beside `functools.reduce` over the same events: `python folding.py FOLDER`."""

import json
import sys
import time
from functools import reduce
from pathlib import Path

from twentyone.engine import Dice
from twentyone.events import Rolled
from twentyone.replays import open_log, record

ROUNDS = 1_000_000


def pips(count=0, event=None):
    """All the points rolled in a round, by either seat."""
    return count + (event.faces[0] if isinstance(event, Rolled) else 0)


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


if __name__ == "__main__":
    record(path := Path(sys.argv[1], "folding.t21"), Dice(), ROUNDS, player=18, seed=1, force=True)
    log = open_log(path)
    events = [event for each in log for event in each.events]
    theirs, ready = timed(lambda: reduce(pips, events, 0))
    del events
    ours, fold = timed(lambda: log.fold(pips, 0))
    rounds, iterate = timed(lambda: sum(1 for _ in log))
    if (ours, rounds) != (theirs, ROUNDS):
        sys.exit("the fold differs from reduce")
    print(json.dumps({"rounds": ROUNDS, "ready": ready, "fold": fold, "iterate": iterate}))
