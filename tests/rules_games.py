"""The example `Rules` games, games that are written as tables, and a plain solver for any."""

from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

from attrs import frozen

from twentyone.engine import Die, Over, Pool, Rules, ToMove, solve
from twentyone.engine.games.registry import find_game
from twentyone.events import Moved

EXAMPLES = Path(__file__).parent.parent / "docs/examples"
ShutTheBox = find_game(f"{EXAMPLES}/shut_the_box.py:ShutTheBox")
Wheel = find_game(f"{EXAMPLES}/wheel.py:Wheel")
Baccarat = find_game(f"{EXAMPLES}/baccarat.py:Baccarat")
Farkle = find_game(f"{EXAMPLES}/farkle.py:Farkle")


def payoffs(game, *seats):
    """Each seat's mean payoff, from the product's solver."""
    return [seat.payoff for seat in solve(game, seats=seats).cell().seats]


def table_game(table, players=1, moves=None, chances=None):
    """A game whose states are the keys of `table`, and which starts on the first.

    A state has `Over`, or a seat and where each move leads. A move that draws has a mapping from
    outcome to state. Unless `moves` says otherwise, it draws from equally likely outcomes.
    """
    turns = [entry[1] for entry in table.values() if not isinstance(entry, Over)]
    plain = {
        move: dict.fromkeys(after, 1) if isinstance(after, dict) else None
        for turn in turns
        for move, after in turn.items()
    }

    @frozen
    class TableGame(Rules):
        name = "table"

        def initial(self):
            return next(iter(table))

        def turn(self, state):
            entry = table[state]
            return entry if isinstance(entry, Over) else ToMove(entry[0], [*entry[1]])

        def chance(self, state, move):
            return (chances or {}).get((state, move))

        def evolve(self, state, event):
            after = table[state][1][event.move]
            return after if event.drawn is None else after[event.drawn]

    TableGame.players, TableGame.moves = players, moves or plain
    return TableGame()


def outcomes(game, state, move):
    """Each outcome that can come of a move, with its chance."""
    source = game.moves[move]
    if source is None:
        return {None: 1}
    if isinstance(source, Die | Pool):
        rolls = [*product(range(1, source.sides + 1), repeat=source.count)]
        rolls = [tuple(sorted(roll)) for roll in rolls] if isinstance(source, Pool) else rolls
        source = {roll: rolls.count(roll) for roll in rolls}
    weights = game.chance(state, move) or source
    return {each: Fraction(n, sum(weights.values())) for each, n in weights.items() if n}


class Oracle:
    """Values by sweeps over every state, with none of the engine. Every policy must end a round."""

    def __init__(self, game, seats):
        self.game, self.seats, self.values = game, seats, {}
        self.follow = cache(self.follow)
        self._find(game.initial())
        moved = 1
        while moved > 1e-14:
            moved = 0
            for state, old in self.values.items():
                new = self.values[state] = self._value(state)
                moved = max(moved, *(abs(a - b) for a, b in zip(old, new, strict=True)))
        self.opening = self.values[game.initial()]

    def follow(self, state, move):
        seat = self.game.turn(state).seat
        return [
            (float(chance), self.game.evolve(state, Moved(seat, move, drawn)))
            for drawn, chance in outcomes(self.game, state, move).items()
        ]

    def _find(self, first):
        states = [first]
        seen = {first}
        for state in states:
            for move in getattr(self.game.turn(state), "moves", ()):
                new = dict.fromkeys(s for _, s in self.follow(state, move) if s not in seen)
                states += new
                seen.update(new)
        self.values = dict.fromkeys(reversed(states), (0.0,) * self.game.players)

    def worth(self, state, move, seat):
        return sum(chance * self.values[after][seat] for chance, after in self.follow(state, move))

    def _weights(self, state, seat, legal):
        policy = "random" if len(legal) == 1 else self.seats[seat]
        if policy == "random":
            return dict.fromkeys(legal, 1)
        if policy == "optimal":
            worth = {move: self.worth(state, move, seat) for move in legal}
            return {next(m for m in legal if worth[m] > max(worth.values()) - 1e-11): 1}
        answer = policy(state) if callable(policy) else self.game.threshold(state, policy)
        return answer if isinstance(answer, dict) else {answer: 1}

    def _value(self, state):
        if isinstance(turn := self.game.turn(state), Over):
            return [*map(float, turn.payoffs)]
        weights = self._weights(state, *turn)
        return [
            sum(n * self.worth(state, move, seat) for move, n in weights.items())
            / sum(weights.values())
            for seat in range(self.game.players)
        ]
