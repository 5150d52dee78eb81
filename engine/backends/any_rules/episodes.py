"""A `Rules` game as an agent meets it. An observation is the state itself."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from ...play import STOPPING, Episodes, Match, Need, Observation, Step, Stop, unfold
from ...rules import Payoffs
from .random_play import varied_states
from .referee import rules_referee_of


class RulesEpisodes(Episodes):
    def __init__(self, match: Match) -> None:
        self._referee = referee = rules_referee_of(match.game)
        self._match = match
        self._stepper, self._seat = match.stepper, match.reviewed_seat
        self.moves, self.ranges, self.first_state = [*referee.moves.sources], {}, referee.initial
        self.restart(0)

    def restart(self, seed: int) -> None:
        self._seed, self._number = seed, 0
        self._made: list[int] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy plays the present round again, since a stepper cannot be pickled."""
        return RulesEpisodes, (self._match,), (self._seed, self._number, self._made)

    def __setstate__(self, state: tuple[int, int, list[int]]) -> None:
        self._seed, number, made = state
        if number:
            self._number = number - 1
            self.begin()
        for place in made:
            self.move(place)

    def varied_states(self) -> Sequence[Hashable]:
        return varied_states(self._referee)

    def begin(self) -> Stop:
        self._number, self._made = self._number + 1, []
        self._draws = self._stepper.seed_draws(self._seed, self._number, None)
        self._state = self.first_state
        self._handed_out: Any = 0
        self._unpaid: list[Payoffs] = []
        return self._go_on(self._stepper.first_step(), pays=False)

    def move(self, place: int) -> Stop:
        self._made.append(place)
        return self._go_on(self._stepper.next_step(self._step, self.moves[place]), pays=True)

    def _go_on(self, start: Step, *, pays: bool) -> Stop:
        """The start of a round has no reward, so the gains until then wait for the first move."""
        *_, step = steps = [*unfold(self._stepper, start, self._draws)]
        if step.need != Need.MOVE:
            payoff = self._stepper.ending(step.moments[-1]).payoffs[self._seat]
            legal = tuple(place == STOPPING for place in range(len(self.moves)))
            return Stop(step.state, legal, float(payoff - self._handed_out))
        self._unpaid += self._referee.gains_along(
            self._state, (m for s in steps for m in s.moments)
        )
        self._step, self._state = step, step.state
        gain: Any = 0
        if pays:
            gain, self._unpaid = sum(each[self._seat] for each in self._unpaid), []
            self._handed_out += gain
        return Stop(step.state, tuple(move in step.moves for move in self.moves), None, float(gain))

    def policy(self, agent: Callable[[Observation], int]) -> Callable[..., Any]:
        def choose(state: Any) -> Any:
            legal, wanted = self._stepper.legal_moves(state), self.moves[agent(state)]
            return wanted if wanted in legal else min(legal, key=self.moves.index)

        return choose
