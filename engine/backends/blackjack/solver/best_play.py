"""The best action and the value of each: off the top of a fresh shoe, or given the cards seen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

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
from ..strategy import (
    COLUMN_OF,
    COLUMNS,
    ROWS,
    UPS,
    Strategy,
    cell_for,
    pair_row,
    rows_for,
    total_row,
)
from ..table import PlainTable
from .up_cards import HandSolver, UpCard, fresh_shoe, without

Values = dict[Action, float]


def best_of(values: Values, *among: Action) -> Action:
    """The best action, of all or of those in `among`. Of tied actions, the earlier wins."""
    actions = (each for each in values if each in among or not among)
    return max(actions, key=values.__getitem__, default=Action.STAND)


def _mean(weighted: list[tuple[float, Values]]) -> Values:
    total = sum(weight for weight, _ in weighted)
    unsplit = [action for action in weighted[0][1] if action != Action.SPLIT]
    shared = [action for action in unsplit if all(action in each for _, each in weighted)]
    return {a: sum(weight * each[a] for weight, each in weighted) / total for a in shared}


class OffTheTop:
    """Composition-dependent best play in the first round of a fresh shoe."""

    def __init__(self, hands: Hands, threshold: int) -> None:
        self.hands, self.solver = hands, HandSolver(hands, threshold)
        self._chances = {each: chance for chance, each in self.solver.by_up_card(fresh_shoe(hands))}
        self.against = [*self._chances]
        """The values against each up card, by its column."""

    @cached_property
    def edge(self) -> float:
        return -sum(chance * each.whole_round() for each, chance in self._chances.items()) / TENTHS

    def _rows_against(self, up: UpCard) -> dict[str, Values]:
        """The values of each row. A total has the mean of its two-card hands that are not split.

        A total without any takes the values of its pair.
        """
        hands, rows = self.hands, {}
        unsplit: dict[str, list[tuple[float, Values]]] = defaultdict(list)
        for chance, cards in up.first_hands():
            hand = hands.hands[number := self.solver.hand_of(cards)]
            values = up.choices(cards, hands.first_actions(number, up.up))
            if hand.pair:
                rows[pair_row(hand)] = values
                rows.setdefault(total_row(hand), _mean([(1, values)]))
            if best_of(values) != Action.SPLIT:
                unsplit[total_row(hand)].append((chance * up.goes_on(cards), values))
        return rows | {row: _mean(weighted) for row, weighted in unsplit.items()}

    @cached_property
    def _values(self) -> list[dict[str, Values]]:
        """The values of each row, for each column of the chart."""
        return [self._rows_against(self.against[up - 1]) for up in UPS]

    def _cell(self, row: str, column: dict[str, Values]) -> str:
        values = column.get(row, {Action.STAND: 0})
        best = best_of(values)
        if best_of({a: v for a, v in values.items() if a != Action.SURRENDER}) == Action.SPLIT:
            return cell_for(best, Action.SPLIT)
        return cell_for(best, best_of(values, Action.HIT, Action.STAND))

    @cached_property
    def strategy(self) -> Strategy:
        rows = {row: tuple(self._cell(row, column) for column in self._values) for row in ROWS}
        return Strategy(self.hands.game, rows)

    def choices(self) -> Iterator[Choice]:
        """Each cell of the chart that two cards can reach with something to decide."""
        for row in ROWS:
            for name, column in zip(COLUMNS, self._values, strict=True):
                if len(values := column.get(row, {})) > 1:
                    yield Choice({"hand": row, "up": name}, best_of(values), dict(values.items()))


off_the_top = lru_cache(maxsize=12)(OffTheTop)


solver_of = lru_cache(maxsize=8)(HandSolver)


def columns(hands: Hands, cards: Sequence[Card]) -> list[int]:
    return [VALUES.index(hands.game.value(card)) for card in cards]


def insurance_values(hands: Hands, unseen: F64, up: int) -> Values:
    """The values of declining and of taking insurance, as a side bet alone."""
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
    """The value of each legal action. `gone` has the cards of the shoe's earlier rounds.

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
