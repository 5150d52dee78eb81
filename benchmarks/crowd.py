"""Sixty players at one web table: `python crowd.py FOLDER`. Prints how long their moves took.

Each makes a move about once a second, and last all move in the same instant. A move is a form, and
then the page that it leads to. Meanwhile the class board is open, and reloads as its script does.
"""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from statistics import quantiles
from threading import Barrier, Event

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from web_table import Server, Visitor

PLAYERS, MOVES = 60, 40
BOARD_PAUSE = 1  # second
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


def watch_the_board():
    """The board's greatest lag. A change may just miss one look, and show when the next ends."""
    (teacher := Visitor(server)).get(server.sign_in)
    everyone_has_started.wait()
    seconds = []
    while not is_over.wait(BOARD_PAUSE):
        start = time.perf_counter()
        assert teacher.get("/class").status == 200, teacher.page.words
        seconds.append(time.perf_counter() - start)
    return max(first + BOARD_PAUSE + second for first, second in pairwise(seconds))


everyone_has_started, is_over = Event(), Event()
everyone = Barrier(PLAYERS, everyone_has_started.set)
with Server(sys.argv[1]) as server, ThreadPoolExecutor(PLAYERS + 1) as pool:
    board = pool.submit(watch_the_board)
    try:
        *spread, at_once = zip(*pool.map(play, range(PLAYERS)), strict=True)
    finally:
        is_over.set()
times = {"spread": sum(spread, ()), "at_once": at_once}
slowest = {name: quantiles(each, n=20)[-1] for name, each in times.items()}
print(json.dumps(slowest | {"board_behind": board.result()}))
