"""A player's policy as data: in the form that a log holds, and as an action for each hand."""

from collections.abc import Callable
from itertools import product
from typing import Any

from ...errors import GameError
from ...games import ACE, Hand
from ...rules import Action, Chart, steady_moves
from .hands import ACTIONS, BUSTS, VALUES, Hands, Situation

LETTERS = dict(zip(ACTIONS, "hsdpu", strict=True))
OPEN = -1
"""This stands in place of an action where the choice is left to a person or to the solver."""
ASKINGS = 4
"""How often a policy function is asked about each situation, to see that it is pure."""

Case = tuple[Situation, int]
Actions = list[list[list[int]]]
"""The place of an action in `ACTIONS`: by hand, room for another hand, and the up card's column."""


def points(up: int) -> int:
    """An up card as a policy sees it, with an ace as 11."""
    return 11 if up == ACE else up


def _where(case: Case) -> str:
    return f"on {case[0].hand} against {points(case[1])}"


def chart_of(hands: Hands, function: Callable[[Hand, int], Any], name: str, askings: int) -> Chart:
    """The function's first legal action in each situation, against each up card."""

    def ask(case: Case) -> Action:
        (hand, legal), up = case
        given = function(hand, points(up))
        wishes = [*map(Action, given if isinstance(given, list | tuple) else [given])]
        fallback = [] if Action.HIT in legal else [Action.STAND]  # few policies think of split aces
        if action := next((each for each in wishes + fallback if each in legal), None):
            return action
        raise GameError(
            f"the policy {name} chooses {', '.join(wishes) or 'nothing'} {_where(case)}, where it"
            f" may only {', '.join(legal)}. Return a list such as [Action.DOUBLE, Action.HIT],"
            " whose first legal action is taken"
        )

    usage = "It takes a hand and the up card, and returns an Action or a list of them"
    actions = steady_moves(name, ask, _cases(hands), _where, usage, askings)
    return Chart(name, "".join(LETTERS[action] for action in actions))


def _cases(hands: Hands) -> list[Case]:
    cases = product(hands.situations, VALUES)
    return [(Situation(at.hand, hands.against(at.legal, up - 1)), up) for at, up in cases]


def legal_letters(hands: Hands) -> list[str]:
    """The letters that a chart may have, for each of its choices."""
    return ["".join(LETTERS[action] for action in at.legal) for at, _ in _cases(hands)]


def actions_of(hands: Hands, policy: object) -> Actions:
    """What each hand does under a threshold or a chart. Any other policy leaves choices open."""
    chosen = [*map([*LETTERS.values()].index, policy.moves)] if isinstance(policy, Chart) else []
    starts = range(0, len(chosen), len(VALUES))
    charted = {
        at: chosen[n : n + len(VALUES)] for at, n in zip(hands.situations, starts, strict=False)
    }

    def row(hand: Hand, legal: tuple[Action, ...]) -> list[int]:
        if len(legal) < 2:
            return [ACTIONS.index(legal[0]) if legal else BUSTS] * len(VALUES)
        if isinstance(policy, int):
            wish = Action.HIT if hand.total < policy else Action.STAND
            usual = [wish, Action.STAND, *legal]
            return [ACTIONS.index(next(each for each in usual if each in legal))] * len(VALUES)
        return charted.get(Situation(hand, legal), [OPEN] * len(VALUES))

    return [
        [row(hand, legal) for legal in both]
        for hand, both in zip(hands.hands, hands.legal, strict=True)
    ]
