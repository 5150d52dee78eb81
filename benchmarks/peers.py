"""Times one peer: `python peers.py NAME FOLDER`, in an environment that has `peers.txt` installed.

Prints JSON: the seconds that the work took, imports left out, and what it found.
"""

import json
import random
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

Found = dict[str, Any]
Played = list[list[Found]]
SOLITAIRE_BOUNDS = (1, 11, 17, 18, 19, 20, 21)


def timed(work: Callable[[], Found]) -> Found:
    start = time.perf_counter()
    return work() | {"seconds": time.perf_counter() - start}


def open_spiel(_: Path, rounds: int = 60_000) -> Found:
    """Blackjack from one deck, hitting below 17."""
    import pyspiel

    game, rng = pyspiel.load_game("blackjack"), random.Random(1)

    def play() -> Found:
        wins = 0
        for _ in range(rounds):
            state = game.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node():
                    state.apply_action(rng.choice(state.legal_actions()))
                else:
                    state.apply_action(int(state.get_best_player_total(0) >= 17))
            wins += state.returns()[0] > 0
        return {"rounds": rounds, "wins": wins}

    return timed(play)


def env_pool(_: Path, rounds: int = 200_000) -> Found:
    """Blackjack from an endless deck, hitting below 17, on one thread."""
    import envpool

    tables = envpool.make_gymnasium("Blackjack-v1", num_envs=1024, num_threads=1, seed=1)

    def play() -> Found:
        seen, _ = tables.reset()
        played = wins = 0
        while played < rounds:
            totals = seen[0] if isinstance(seen, tuple) else seen[:, 0]
            seen, reward, over, *_ = tables.step((totals < 17).astype("int32"))
            played, wins = played + int(over.sum()), wins + int((reward[over] > 0).sum())
        return {"rounds": played, "wins": wins}

    return timed(play)


def dice_rounds(rounds: int) -> Played:
    """Ready-made events of one die, 18 against 17, so that a store is timed on storing alone."""
    rng, played = random.Random(1), []
    for _ in range(rounds):
        events, totals = [], []
        for seat, threshold in (("player", 18), ("dealer", 17)):
            total = 0
            while total < threshold:
                total += (face := rng.randint(1, 6))
                events.append({"type": "rolled", "seat": seat, "faces": [face]})
            events.append({"type": "busted" if total > 21 else "held", "seat": seat})
            totals.append(total if total <= 21 else 0)
            if total > 21:
                break
        lead = totals[0] - totals[1] if totals[0] else -1
        outcome = "win" if lead > 0 else "loss" if lead else "tie"
        played.append([*events, {"type": "settled", "outcome": outcome}])
    return played


def store(
    path: Path, rounds: int, write: Callable[[Played], None], fold: Callable[[], int]
) -> Found:
    played = dice_rounds(rounds)
    written = timed(lambda: write(played) or {})
    folded = timed(lambda: {"wins": fold()})
    size = sum(file.stat().st_size for file in path.parent.glob(f"{path.name}*"))
    return written | {
        "rounds": rounds,
        "wins": folded["wins"],
        "fold": folded["seconds"],
        "bytes": size,
    }


def json_lines(folder: Path) -> Found:
    path = folder / "events.jsonl"

    def write(played: Played) -> None:
        with path.open("w") as file:
            for number, events in enumerate(played, 1):
                file.writelines(json.dumps({"round": number, **event}) + "\n" for event in events)

    def fold() -> int:
        with path.open() as file:
            return sum(json.loads(line).get("outcome") == "win" for line in file)

    return store(path, 15_000, write, fold)


def event_sourcing(folder: Path) -> Found:
    from eventsourcing.application import Application
    from eventsourcing.domain import Aggregate, event

    global Round  # eventsourcing finds an aggregate by its import path

    class Round(Aggregate):
        @event("Happened")
        def happen(self, data: Found) -> None:
            self.last = data

    path = folder / "events.sqlite"
    app = Application({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})
    ids = []

    def write(played: Played) -> None:
        for start in range(0, len(played), 500):
            batch = []
            for events in played[start : start + 500]:
                batch.append(Round())
                for data in events:
                    batch[-1].happen(data)
            app.save(*batch)
            ids.extend(each.id for each in batch)

    def fold() -> int:
        wins = sum(app.repository.get(each).last["outcome"] == "win" for each in ids)
        app.close()
        return wins

    return store(path, 1500, write, fold)


def icepool_dice(_: Path) -> Found:
    """All 441 pairs. Each threshold's turn is worked out once."""
    import icepool

    def turn(threshold: int) -> icepool.Die:
        return icepool.d6.map(lambda t: t if t >= threshold else t + icepool.d6, repeat=threshold)

    def outcome(player: int, dealer: int) -> int:
        return -1 if player > 21 else 1 if dealer > 21 else (player > dealer) - (player < dealer)

    def solve() -> Found:
        turns = {threshold: turn(threshold) for threshold in range(1, 22)}
        table = {(p, d): icepool.map(outcome, turns[p], turns[d]) for p in turns for d in turns}
        odds = {pair: [die.probability(k) for k in (1, 0, -1)] for pair, die in table.items()}
        return {"win": float(odds[18, 17][0])}

    return timed(solve)


def icepool_solitaire(_: Path) -> Found:
    import icepool

    @cache
    def wins(hand: tuple[int, ...], bound: int) -> icepool.Die | bool:
        total = sum(hand) + 10 * (1 in hand and sum(hand) <= 11)
        if total >= bound:
            return total <= 21
        left = {card: (16 if card == 10 else 4) - hand.count(card) for card in range(1, 11)}
        return icepool.Die(left).map(lambda card: wins(tuple(sorted((*hand, card))), bound))

    return timed(
        lambda: {"win": {b: float(wins((), b).probability(True)) for b in SOLITAIRE_BOUNDS}[17]}
    )


def twentyone_dice(_: Path) -> Found:
    from twentyone.engine import Dice, solve

    solve(Dice(target=2))  # finishes the imports, and shares no table with the timed game

    return timed(lambda: {"win": float(solve(Dice()).cell(18, 17).win)})


def twentyone_solitaire(_: Path) -> Found:
    from twentyone.engine import Solitaire, solve

    solve(Solitaire(2))  # likewise

    return timed(lambda: {"win": float(solve(map(Solitaire, SOLITAIRE_BOUNDS)).cell(bound=17).win)})


def twentyone_blackjack(_: Path) -> Found:
    from twentyone.engine import Blackjack, solve

    solve(Blackjack(decks=5))  # likewise

    found = timed(lambda: {"edge": solve(Blackjack()).cell("optimal").edge})
    assert abs(found["edge"] - 0.004028702361) < 1e-9
    return found


def episodes(environment: Any, rounds: int) -> Found:
    """An agent who hits below 17."""

    def play() -> Found:
        wins = 0
        for _ in range(rounds):
            (seen, _), is_over = environment.reset(), False
            while not is_over:
                seen, reward, is_over, *_ = environment.step(int(seen[0] < 17))
            wins += reward > 0
        return {"rounds": rounds, "wins": wins}

    environment.reset(seed=1)
    return timed(play)


def gymnasium_hit_or_stand(_: Path) -> Found:
    import gymnasium

    return episodes(gymnasium.make("Blackjack-v1", sab=True), 15_000)


def twentyone_hit_or_stand(_: Path) -> Found:
    from twentyone.engine import environment
    from twentyone.engine.games.registry import find_game

    game = find_game(f"{Path(__file__).parent}/../docs/examples/hit_or_stand.py:HitOrStand")
    return episodes(environment(game()), 150_000)


def twentyone_blackjack_episodes(_: Path) -> Found:
    from twentyone.engine import Blackjack, environment

    return episodes(environment(Blackjack()), 150_000)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](Path(sys.argv[2]))))
