"""Best play off the top of a fresh shoe, and the basic chart that follows from it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from twentyone.events.money import TENTHS

from ....rules import Action
from ....stats import Choice
from ..hands import Hands
from ..strategy import COLUMNS, ROWS, UPS, Strategy, cell_for, pair_row, total_row
from .up_cards import HandSolver, UpCard, fresh_shoe

Values = dict[Action, float]


def best_of(values: Values, *among: Action) -> Action:
    """Level actions go to the earlier one."""
    actions = (each for each in values if each in among or not among)
    return max(actions, key=values.__getitem__, default=Action.STAND)


def _mean(weighted: list[tuple[float, Values]]) -> Values:
    total = sum(weight for weight, _ in weighted)
    unsplit = [action for action in weighted[0][1] if action != Action.SPLIT]
    shared = [action for action in unsplit if all(action in each for _, each in weighted)]
    return {a: sum(weight * each[a] for weight, each in weighted) / total for a in shared}


class OffTheTop:
    """The values of a player who looks at the very cards in the hand."""

    def __init__(self, hands: Hands, threshold: int) -> None:
        self.hands, self.solver = hands, HandSolver(hands, threshold)
        self._chances = {each: chance for chance, each in self.solver.by_up_card(fresh_shoe(hands))}
        self.against = [*self._chances]
        """By the up card's column."""

    @cached_property
    def edge(self) -> float:
        return -sum(chance * each.whole_round() for each, chance in self._chances.items()) / TENTHS

    def _rows_against(self, up: UpCard) -> dict[str, Values]:
        """A total's values are the mean over its two-card hands that are not split.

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
        """By the chart's columns."""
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
