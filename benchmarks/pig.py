"""Times one way to play or to solve Pig: `python pig.py NAME FOLDER`. It prints JSON."""

import json
import random
import sys
from pathlib import Path

from peers import Found, timed

HOLD, ROUNDS, SMALL_GOAL = 20, 5000, 20


def bare_loop(_: Path) -> Found:
    """The reducers and Python's own dice. Nothing is checked or recorded."""
    from twentyone.engine import Over, Pig
    from twentyone.events import Moved

    game, rng = Pig(), random.Random(1)

    def play() -> Found:
        wins = 0
        for _ in range(ROUNDS):
            state = game.initial()
            while not isinstance(turn := game.turn(state), Over):
                move = game.threshold(state, HOLD) if turn.moves[1:] else turn.moves[0]
                drawn = (rng.randint(1, 6),) if move == "roll" else None
                state = game.evolve(state, Moved(turn.seat, move, drawn))
            wins += turn.payoffs[0]
        return {"rounds": ROUNDS, "wins": wins}

    return timed(play)


def plain_recording(folder: Path) -> Found:
    from twentyone.engine import Pig
    from twentyone.engine.play import seeded as choosing
    from twentyone.replays import record

    choosing.PLAIN_ROUNDS = sys.maxsize  # as for a game that is too big for a graph

    def play(rounds: int = ROUNDS) -> Found:
        table = record(folder / "plain.t21", Pig(), rounds, seed=1, force=True)
        return {"rounds": rounds, "wins": table.cell().wins}

    play(1)
    return timed(play)


def bare_search(_: Path) -> Found:
    """Numbers every state, and notes where each outcome of each move leads. Nothing is solved."""
    from twentyone.engine import Over, Pig
    from twentyone.events import Moved

    game, outcomes = Pig(), {"roll": [(face,) for face in range(1, 7)], "hold": [None]}

    def search() -> Found:
        states, numbers, targets = [game.initial()], {game.initial(): 0}, []
        for state in states:
            if isinstance(turn := game.turn(state), Over):
                continue
            for move in turn.moves:
                for drawn in outcomes[move]:
                    after = game.evolve(state, Moved(turn.seat, move, drawn))
                    targets.append(numbers.setdefault(after, len(states)))
                    if targets[-1] == len(states):
                        states.append(after)
        return {"states": len(states)}

    return timed(search)


def solving(_: Path, goal: int = 100) -> Found:
    """Both seats play best. A tiny game has loaded the kernels."""
    from twentyone.engine import Pig, solve

    def value(goal: int) -> Found:
        return {"value": solve(Pig(goal), seats=["optimal", "optimal"]).cell().seats[0].payoff}

    value(3)
    return timed(lambda: value(goal))


def solving_a_small_goal(folder: Path) -> Found:
    return solving(folder, SMALL_GOAL)


def open_spiel_playing(_: Path) -> Found:
    """Its Pig has the player hold at the goal. The pot is followed here, as it has no getter."""
    import pyspiel

    game, rng = pyspiel.load_game("pig", {"winscore": 100}), random.Random(1)
    roll, hold = 0, 1

    def play() -> Found:
        wins = 0
        for _ in range(ROUNDS):
            state, pot = game.new_initial_state(), 0
            while not state.is_terminal():
                if pot >= HOLD or roll not in state.legal_actions():
                    state.apply_action(hold)
                    pot = 0
                else:
                    state.apply_action(roll)
                    state.apply_action(face := rng.randrange(6))
                    pot = pot + face + 1 if face else 0
            wins += state.returns()[0] > 0
        return {"rounds": ROUNDS, "wins": wins}

    return timed(play)


def open_spiel_solving(_: Path) -> Found:
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    game = pyspiel.load_game("pig", {"winscore": SMALL_GOAL})

    def solve() -> Found:
        values = value_iteration(game, -1, 1e-7, cyclic_game=True)
        return {"value": (1 + values[str(game.new_initial_state())]) / 2}

    return timed(solve)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](Path(sys.argv[2]))))
