"""The `Episodes` of blackjack, through the reducers. Insurance is always declined."""

from collections.abc import Callable
from typing import Any

from ..games import BlackjackState, Hand
from ..matches import STOPPING, Episodes, Match, Observation, Stop
from ..rounds import CarryOver, Need, Round, Step, unfold
from ..rules import Action
from .hands import hands_of
from .policies import points
from .table import reply, table_of


def _observation(hand: Hand, up: int) -> Observation:
    return hand.total, up, int(hand.soft), int(hand.pair), int(hand.size == 2), int(hand.split)


class ShoeEpisodes(Episodes):
    moves = (Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)

    def __init__(self, match: Match) -> None:
        hands = hands_of(match.game)
        self._match, self._game = match, hands.game
        switches = dict.fromkeys(("soft", "pair", "two_cards", "split"), range(2))
        self.ranges = {"total": range(hands.highest + 1), "up": range(12), **switches}
        self.restart(0)

    def restart(self, seed: int) -> None:
        self._seed, self._number = seed, 0
        self._carried: CarryOver = None

    def begin(self) -> Stop:
        self._number += 1
        self._draws = self._match.stepper.seed_draws(self._seed, self._number, self._carried)
        self._steps: list[Step] = []
        return self._go_on(self._match.stepper.first_step())

    def move(self, place: int) -> Stop:
        """An offer of early surrender is put to the agent as the hand's first choice."""
        stepper, step, action = self._match.stepper, self._steps[-1], self.moves[place]
        answer = reply(step.state, action, insures=False)
        stop = self._go_on(stepper.next_step(step, answer))
        is_put_off = answer != action and self._steps[-1].state.holding == step.state.holding
        return self.move(place) if is_put_off and stop.reward is None else stop

    def _go_on(self, start: Step) -> Stop:
        self._steps += unfold(
            self._match.stepper,
            start,
            self._draws,
            lambda step, _: Action.DECLINE if step.state.offered else None,
        )
        state = self._steps[-1].state
        assert isinstance(state, BlackjackState)
        seen = _observation(state.hand, points(self._game.value(state.dealer.cards[0])))
        if self._steps[-1].need == Need.MOVE:
            legal = table_of(self._match).in_question(state)
            return Stop(seen, tuple(move in legal for move in self.moves), None)
        played = Round(self._number, tuple(m for step in self._steps for m in step.moments))
        self._carried = self._match.codec.carried_after_round(played, self._carried)
        return Stop(seen, tuple(move == Action.STAND for move in self.moves), float(played.result))

    def policy(self, agent: Callable[[Observation], int]) -> Callable[..., Any]:
        return lambda hand, up: [self.moves[agent(_observation(hand, up))], self.moves[STOPPING]]
