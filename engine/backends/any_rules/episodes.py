"""A `Rules` game as an agent meets it. An observation is the state itself."""

from collections.abc import Callable
from typing import Any

from ...play import STOPPING, Episodes, Match, Need, Observation, Step, Stop, unfold
from .referee import rules_referee_of


class RulesEpisodes(Episodes):
    def __init__(self, match: Match) -> None:
        referee = rules_referee_of(match.game)
        self._stepper, self._seat = match.stepper, match.reviewed_seat
        self.moves, self.ranges, self.first_state = [*referee.moves.sources], {}, referee.initial
        self.restart(0)

    def restart(self, seed: int) -> None:
        self._seed, self._number = seed, 0

    def begin(self) -> Stop:
        self._number += 1
        self._draws = self._stepper.seed_draws(self._seed, self._number, None)
        return self._go_on(self._stepper.first_step())

    def move(self, place: int) -> Stop:
        return self._go_on(self._stepper.next_step(self._step, self.moves[place]))

    def _go_on(self, start: Step) -> Stop:
        *_, step = unfold(self._stepper, start, self._draws)
        self._step = step
        if step.need == Need.MOVE:
            return Stop(step.state, tuple(move in step.moves for move in self.moves), None)
        payoff = self._stepper.ending(step.moments[-1]).payoffs[self._seat]
        return Stop(
            step.state, tuple(place == STOPPING for place in range(len(self.moves))), float(payoff)
        )

    def policy(self, agent: Callable[[Observation], int]) -> Callable[..., Any]:
        def choose(state: Any) -> Any:
            legal, wanted = self._stepper.legal_moves(state), self.moves[agent(state)]
            return wanted if wanted in legal else min(legal, key=self.moves.index)

        return choose
