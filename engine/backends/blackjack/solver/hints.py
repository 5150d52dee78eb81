"""What each action is worth, given the cards that have been seen. Importing this loads numba."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from twentyone.events import Card
from twentyone.events.money import TENTHS

from ....arrays import F64
from ....errors import UsageError
from ....games import BlackjackState
from ....play import Hint
from ....rules import Action
from ....stats import Choice
from ....text import plural
from ..hands import EMPTY, VALUES, Hands, hands_of
from ..ranks import card_values
from ..strategy import COLUMN_OF, rows_for
from ..table import PlainTable
from .basic import Values, best_of
from .up_cards import HandSolver, UpCard, fresh_shoe, without

solver_of = lru_cache(maxsize=8)(HandSolver)


def columns(hands: Hands, cards: Sequence[Card]) -> list[int]:
    return [VALUES.index(hands.game.value(card)) for card in cards]


def insurance_values(hands: Hands, unseen: F64, up: int) -> Values:
    """What the side bet alone is worth."""
    naturals = [hands.natural[each] for each in hands.add[hands.add[EMPTY][up]]]
    gains = np.array([hands.game.insurance_amounts[natural] for natural in naturals])
    return {Action.DECLINE: 0.0, Action.INSURE: float(unseen @ gains / unseen.sum() / TENTHS)}


def _points_to_spare(
    solver: HandSolver, unseen: F64, cards: Sequence[int], up: int, legal: Sequence[Action]
) -> float:
    """The unseen cards' points, as a multiple of the most that could leave the round unfinished."""
    hands = solver.hands
    held = sum(VALUES[card] for card in cards)
    player = hands.highest - held
    if Action.SPLIT in legal:
        player = hands.game.max_hands * (hands.highest - held // 2)
    drawing = zip(hands.hands, solver.arrays.dealer_draws, strict=True)
    dealer = max(hand.total for hand, draws in drawing if draws) - VALUES[up]
    needed = dealer + 1 + (player if Action.HIT in legal or Action.SPLIT in legal else 0)
    return float(unseen @ np.array(VALUES)) / needed


def values_at(state: BlackjackState, values: Values) -> Values:
    """The values of the hand's actions, or of the replies if it is offered early surrender."""
    if not state.may_surrender:
        return values
    others = (value for action, value in values.items() if action != Action.SURRENDER)
    return {Action.DECLINE: max(others), Action.SURRENDER: values[Action.SURRENDER]}


def _against(solver: HandSolver, unseen: F64, cards: Sequence[int], up: int) -> UpCard:
    is_pair = len(cards) == 2 and cards[0] == cards[1]
    shoe = unseen + np.bincount(cards, minlength=len(VALUES))
    return UpCard(solver, shoe, up, cards[:1] if is_pair else cards)


def hints_at(table: PlainTable, state: BlackjackState, gone: bytes) -> list[Hint]:
    """`gone` has the cards of the shoe's earlier rounds.

    Values are estimates once those cards could come back within this round.
    """
    hands, legal = hands_of(table.game), table.legal(state)
    solver, (up,) = solver_of(hands, table.threshold), columns(hands, state.dealer.cards[:1])
    on_table = columns(hands, [card for each in state.player for card in each.cards])
    elsewhere = without(fresh_shoe(hands), [up, *on_table])
    unseen, spare = without(elsewhere, [hands.value_of[card] for card in gone]), 1.0
    if state.offered:
        values = insurance_values(hands, unseen, up)
    else:
        cards, actions = columns(hands, state.holding.cards), table.in_question(state)
        spare = _points_to_spare(solver, unseen, cards, up, actions)
        against = _against(solver, unseen if spare > 0.5 else elsewhere, cards, up)
        hand, in_play = hands.numbers[state.hand], len(state.player)
        values = values_at(state, against.choices(cards, actions, hand, in_play))
    best = best_of(values)
    return [Hint(action, values[action], action == best, is_exact=spare >= 1) for action in legal]


def choice_for(
    hands: Hands, threshold: int, hand: object, up: object, seen: object
) -> tuple[Choice, list[str]]:
    """The values of a hand that a person has named, and the rows of a chart that it is in."""
    if hand is None or up is None:
        raise UsageError("one hand takes its cards and the up card, as in --hand 8,8 --up 10")
    named = {"the hand": hand, "the up card": up, "the cards seen": seen or ()}
    cards, ups, gone = ([v - 1 for v in card_values(*each)] for each in named.items())
    if len(cards) < 2 or len(ups) != 1:
        raise UsageError("a hand has two cards or more, and the dealer has one up card")
    solver, unseen = solver_of(hands, threshold), without(fresh_shoe(hands), [*cards, *ups, *gone])
    names = [COLUMN_OF[value] for value in VALUES]
    if unseen[short := int(unseen.argmin())] < 0:
        held = int(fresh_shoe(hands)[short])
        raise UsageError(
            f"that takes {held - unseen[short]:.0f} cards of the value {names[short]}, but a shoe"
            f" of {hands.game.source} has only {held}"
        )
    number = solver.hand_of(cards)
    if not (legal := hands.first_actions(number, ups[0])):
        raise UsageError("that hand is bust, so there is nothing to decide")
    if _points_to_spare(solver, unseen, cards, ups[0], legal) < 1:
        left = plural(int(unseen.sum()), "card")
        raise UsageError(f"that leaves {left}, which may not finish the round; name fewer as seen")
    against = _against(solver, unseen, cards, ups[0])
    if not against.goes_on(cards):
        raise UsageError("every card that is left gives the dealer a natural, which ends the round")
    values = against.choices(cards, legal)
    state = {"hand": ",".join(names[card] for card in cards), "up": names[ups[0]]}
    return Choice(state, best_of(values), dict(values.items())), rows_for(hands.hands[number])
