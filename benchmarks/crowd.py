"""Sixty players at one web table: `python crowd.py FOLDER`. Prints how long their moves took.

Each makes a move about once a second, and last all move in the same instant. A move is a form, and
then the page that it leads to.
"""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles
from threading import Barrier

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from web_table import Server, Visitor

PLAYERS, MOVES = 60, 10
GAMES = ("dice", "two-dice", "solitaire", "blackjack")


def play(number):
    visitor, whim, seconds = Visitor(server), random.Random(number), []
    visitor.start(GAMES[number % len(GAMES)], f"Player {number}", hints="on")
    everyone.wait()
    for move in range(MOVES + 1):
        time.sleep(whim.uniform(0, 2))
        if move == MOVES:
            everyone.wait()
        start = time.perf_counter()
        assert visitor.move(whim.choice(visitor.page.moves)).status == 200
        seconds.append(time.perf_counter() - start)
    return seconds


everyone = Barrier(PLAYERS)
with Server(sys.argv[1]) as server, ThreadPoolExecutor(PLAYERS) as pool:
    *spread, at_once = zip(*pool.map(play, range(PLAYERS)), strict=True)
times = {"spread": sum(spread, ()), "at_once": at_once}
print(json.dumps({name: quantiles(each, n=20)[-1] for name, each in times.items()}))
