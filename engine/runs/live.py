"""A person's game in progress. `twentyone.replays` adds the log."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from twentyone.events import Outcome, Settled

from ..basics.errors import UsageError
from ..basics.limits import MAX_ROUND, whole
from ..games.game import Move
from ..games.referee import Moment
from ..plain.draws import SeedDraws
from ..plain.rounds import Round, unfold
from ..plain.step import Need, Step, first_step, next_step
from ..solver.best_play import BestPlay, Chances
from ..solver.positions import START, Position
from .match import Match


class Sitting:
    """Rounds that a person plays one after another.

    `begin` and `move` let the caller own the loop. Each gives the moments up to the person's next
    choice, and plays them only as they are asked for. `play_round` is such a loop.
    """

    def __init__(
        self, match: Match, seed: int, first_round: int, keep: Callable[[Round], object]
    ) -> None:
        """`keep` gets each finished round before anyone else hears how it ended."""
        self.next_round = first_round
        self.score: Counter[Outcome] = Counter()
        self._match, self._seed, self._keep = match, seed, keep
        self._moments: list[Moment] = []
        self._waiting: Step | None = None

    def begin(self) -> Iterator[Moment]:
        """Starts the next round, and drops any unfinished one."""
        referee, number = self._match.referee, whole("the round", self.next_round, 1, MAX_ROUND)
        self._draws, self._moments = SeedDraws(referee.source, self._seed, number), []
        return self._go_on(first_step(referee))

    def move(self, move: Move) -> Iterator[Moment]:
        """Makes the person's choice."""
        return self._go_on(next_step(self._match.referee, self._choice(), move))

    def _choice(self) -> Step:
        if self._waiting is None:
            raise UsageError("the player has no choice to make just now; ask inside choose")
        return self._waiting

    def _go_on(self, start: Step) -> Iterator[Moment]:
        self._waiting = None
        for step in unfold(self._match.referee, start, self._draws, self._match.choice):
            for moment in step.moments:
                self._moments.append(moment)
                if isinstance(moment.event, Settled):
                    self._keep(Round(self.next_round, tuple(self._moments)))
                    self.score[moment.event.outcome] += 1
                    self.next_round += 1
                yield moment
        self._waiting = step if step.need == Need.MOVE else None

    def play_round(
        self, choose: Callable[[Any], object] | None, watch: Callable[[Moment], object] | None
    ) -> Round:
        """The next round, with the person's moves from `choose` and each moment told to `watch`."""
        number, moments = self.next_round, self.begin()
        while True:
            for moment in moments:
                if watch:
                    watch(moment)
            if self._waiting is None:
                return Round(number, tuple(self._moments))
            move = choose(self._waiting.state) if choose else None
            if not isinstance(move, str) or move not in list(Move):
                raise UsageError(f"choose must return Move.DRAW or Move.HOLD, not {move!r}")
            moments = self.move(Move(move))

    @cached_property
    def _best(self) -> BestPlay:
        return self._match.best_play()

    def _position(self) -> Position:
        self._choice()
        path = self._best.path(tuple(self._moments))
        return path[-1][2] if path else START

    def odds(self) -> dict[Move, Chances]:
        """The exact chances of each move at the present choice, with best play after it."""
        return {move: self._best.chances(self._position(), move) for move in Move}

    def best_move(self) -> Move:
        return self._best.move(self._position())
