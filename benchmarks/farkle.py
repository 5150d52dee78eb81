"""Times one way to play or count Farkle: `python farkle.py NAME FOLDER`. It prints JSON."""

import json
import logging
import random
import sys
import warnings
from pathlib import Path

from peers import Found, timed

from twentyone.engine import Over, Pig, simulate
from twentyone.engine.games.registry import find_game
from twentyone.events import Moved
from twentyone.replays import open_log, record, stats
from twentyone.replays.format.records import seal
from twentyone.replays.format.writer import new_log

ROUNDS, HOLD, LOG_BYTES = 10_000, 300, 400_000_000
GAME = find_game(f"{Path(__file__).parents[1]}/docs/examples/farkle.py:Farkle")()


def bare_loop(_: Path) -> Found:
    """The reducers and Python's own dice. Nothing is checked or recorded."""
    faces, rng = range(1, 7), random.Random(1)

    def play() -> Found:
        wins = 0
        for _ in range(ROUNDS):
            state = GAME.initial()
            while not isinstance(turn := GAME.turn(state), Over):
                move = GAME.threshold(state, HOLD) if len(turn.moves) > 1 else turn.moves[0]
                drawn = tuple(sorted(rng.choices(faces, k=move[1]))) if move[0] == "roll" else None
                state = GAME.evolve(state, Moved(turn.seat, move, drawn))
            wins += turn.payoffs[0] == 1
        return {"rounds": ROUNDS, "wins": wins}

    return timed(play)


def _simulated(**workers: object) -> Found:
    """The time includes exploring, and starting any processes."""

    def play() -> Found:
        return {"rounds": ROUNDS, "wins": simulate(GAME, ROUNDS, seed=1, **workers).cell().wins}

    return timed(play)


def one_core(_: Path) -> Found:
    return _simulated(workers=1)


def two_cores(_: Path) -> Found:
    return _simulated(workers=2)


def two_dask_workers(_: Path) -> Found:
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(2, threads_per_worker=1, silence_logs=logging.ERROR, **options) as cluster:
        return _simulated(scheduler=cluster.scheduler_address)


def counting(folder: Path) -> Found:
    """The seconds that `stats` takes a byte. Each log is one chunk of real rounds, many times."""
    warnings.simplefilter("ignore")

    def long_log(game: object) -> Path:
        record(path := folder / f"{game.name}.t21", game, 8192, seed=1, force=True)
        short = open_log(path, game).file
        chunk = seal(next(short.chunks()).read(), 8192)
        with new_log(path, short.reader.opening, 1, force=True) as writer:
            for _ in range(LOG_BYTES // chunk.size):
                writer.append(chunk)
            writer.finish()
        return path

    def seconds_a_byte(path: Path, game: object = None) -> float:
        stats(path, rounds=range(1, 8193), game=game, workers=1)
        found = timed(lambda: {"cell": stats(path, game=game, workers=1)})
        return found["seconds"] / path.stat().st_size

    pig, farkle = long_log(Pig()), long_log(GAME)
    return {
        "pig": seconds_a_byte(pig),
        "without the game": seconds_a_byte(farkle),
        "with the game": seconds_a_byte(farkle, GAME),
    }


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](Path(sys.argv[2]))))
