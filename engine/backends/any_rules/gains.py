"""Points along the way: a round's payoffs are those of `Over` plus the gain of each event."""

from collections.abc import Hashable, Iterable

from twentyone.events import Ended

from ...errors import GameError
from ...play import Need, Step
from ...rules import Moment, Payoffs, RoundEnd
from .referee import checked_ending
from .stepper import RulesStepper


def ending_with(game_name: str, payoffs: Payoffs, gains: Iterable[Payoffs]) -> RoundEnd:
    """The ending of a round that had these gains before it was over with those payoffs."""
    try:
        return checked_ending([*map(sum, zip(payoffs, *gains, strict=True))], len(payoffs))
    except ValueError as error:
        raise GameError(f"the gains of a round of {game_name} add up too far: {error}") from error


class GainStepper(RulesStepper):
    """Adds up a round's gains when it ends."""

    def _until_input(self, before: Step | None, moments: list[Moment], state: Hashable) -> Step:
        step = super()._until_input(before, moments, state)
        if step.need is not Need.NOTHING:
            return step
        backwards, (*moves, last) = [*reversed(step.moments)], step.moments
        while before:
            backwards += reversed(before.moments)
            before = before.before
        gains = self._referee.gains_along(self._referee.initial, reversed(backwards))
        ending = ending_with(self._referee.game.name, self.ending(last).payoffs, gains)
        return step._replace(moments=(*moves, last._replace(event=Ended(ending.payoffs))))
