"""A person's game in progress. `twentyone.replays` adds the log."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from ..errors import TwentyOneError, UsageError
from ..limits import MAX_ROUND, whole
from ..query import Count
from ..rules import AnyMove, Moment
from .draws import CarryOver, Draws
from .match import Match
from .rounds import Round, unfold
from .scene import Names, OpenChoice, Scene
from .solver import Hint
from .step import Need, Step


class Recording(NamedTuple):
    """The log that a Gymnasium environment's episodes go to."""

    seed: int
    keep: Callable[[list[AnyMove]], object]
    """Records a finished round, given the agent's moves."""
    finish: Callable[[list[AnyMove]], list[AnyMove]]
    """Finishes and records a round that the agent left, and returns the moves that it added."""


class LiveRounds:
    """Rounds that a person plays one after another.

    `begin` and `move` let the caller own the loop. Each gives the moments that the person sees up
    to their next choice, and plays them only as they are asked for. `play_round` is such a loop.
    """

    def __init__(self, match: Match, chance: int | Draws, keep: Callable[[Round], object]) -> None:
        """`chance` is a seed, or real dice. `keep` gets each round before anyone hears its end."""
        self.match, self._chance, self._keep = match, chance, keep
        self.next_round = 1
        self.score: Counter[Any] = Counter()
        """How many rounds have had each outcome for the person, or the first of several."""
        self.payoffs: list[int | Fraction] = [0] * len(match.policies)
        """What the rounds so far have gained each seat, in stakes."""
        self.can_be_solved = True
        """Whether `stand_in_move` asks the solver. It becomes false once the solver has failed."""
        self._carried: CarryOver = None
        self._last: tuple[Round, CarryOver] | None = None
        """The latest finished round, and what earlier ones had left to it."""
        self._moments: list[Moment] = []
        self._told = 0
        self.before_last_move = 0
        """How many of the `seen` moments came before the latest move of a person."""
        self._waiting: Step | None = None

    def pass_over(self, played: Round) -> None:
        """Counts this finished round, and goes on to the one after it."""
        match, self._moments = self.match, [*played.moments]
        payoffs = match.stepper.ending(self._moments[-1]).payoffs
        self.score[match.scoring.outcome(payoffs, match.reviewed_seat)] += 1
        for seat, payoff in enumerate(payoffs):
            self.payoffs[seat] += payoff
        self._last = played, self._carried
        self._carried = match.codec.carried_after_round(played, self._carried)
        self.next_round += 1

    def begin(self) -> Iterator[Moment]:
        """Starts the next round, and drops any unfinished one."""
        number = whole("the round", self.next_round, 1, MAX_ROUND)
        if isinstance(self._chance, int):
            self._draws = self.match.stepper.seed_draws(self._chance, number, self._carried)
        else:
            self._draws = self._chance
        self._moments, self._told = [], 0
        return self._go_on(self.match.stepper.first_step())

    def move(self, move: object) -> Iterator[Moment]:
        """Makes the person's choice."""
        legal = self.legal_moves
        if not isinstance(move, str | int | tuple) or move not in legal:
            names = (
                f"{type(m).__name__}.{m.name}" if isinstance(m, Enum) else repr(m) for m in legal
            )
            raise UsageError(f"choose must return {' or '.join(names)}, not {move!r}")
        return self._go_on(self.match.stepper.next_step(self._choice(), legal[legal.index(move)]))

    def _choice(self) -> Step:
        if self._waiting is None:
            raise UsageError("the player has no choice to make just now; ask inside choose")
        return self._waiting

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    @property
    def net(self) -> int | Fraction:
        """What the rounds so far have gained the person, or the first of several."""
        return self.payoffs[self.match.reviewed_seat]

    @property
    def seen(self) -> Sequence[Moment]:
        """The round in progress, or else the latest one, as far as the person has seen it."""
        return self.match.view.as_seen(self._moments)

    @property
    def open_choice(self) -> OpenChoice | None:
        """The choice that a person has to make now, if there is one."""
        if self._waiting is None:
            return None
        return OpenChoice(int(self._waiting.seat), self.state, self.legal_moves)

    def scene(self, names: Names) -> Scene:
        """What the person sees now, with all that has happened since their last move."""
        return self.match.view.scene(self.seen, self.before_last_move, names, self.open_choice)

    @property
    def state(self) -> Any:
        """What the person may know at their choice."""
        return self.match.view.shown(self._choice().state)

    @property
    def legal_moves(self) -> tuple[AnyMove, ...]:
        return self.match.stepper.legal_moves(self._choice().state)

    def running_count(self, count: Count = None) -> float:
        """The shoe's running count when the latest round ended."""
        assert self._last
        return self.match.backend.counter(count).after_round(*self._last)

    def hints(self) -> list[Hint]:
        return self.match.solver.hints(self._moments, self._choice().state, self._carried)

    def best_move(self) -> AnyMove:
        return next(hint.move for hint in self.hints() if hint.is_best)

    def stand_in_move(self) -> AnyMove:
        """The move to make for a person who has left: the best one, which no review will fault.

        A game that cannot be solved gets a random move, since a fixed one might never end a round.
        """
        if self.can_be_solved:
            try:
                return self.best_move()
            except TwentyOneError:
                self.can_be_solved = False
        return Random(f"{self.next_round} {len(self._moments)}").choice(self.legal_moves)

    def _go_on(self, start: Step) -> Iterator[Moment]:
        self._waiting, self.before_last_move = None, self._told
        for step in unfold(self.match.stepper, start, self._draws):
            self._moments += step.moments
            if step.need == Need.NOTHING:
                self._keep(
                    played := Round(self.next_round, tuple(self._moments), self.match.scoring)
                )
                self.pass_over(played)
            untold = self.seen[self._told :]
            self._told += len(untold)
            yield from untold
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
            if not self.is_waiting:
                return Round(number, tuple(self._moments), self.match.scoring)
            moments = self.move(choose(self.state) if choose else None)
