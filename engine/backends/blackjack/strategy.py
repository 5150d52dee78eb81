"""A strategy chart as people know it: a row for each total or pair, a column for each up card."""

from collections.abc import Mapping

from attrs import frozen

from ...games import ACE, Blackjack, Hand
from ...rules import Action
from ...stats import MoveChart
from .hands import ACTIONS, VALUES, Hands
from .policies import Actions

UPS = (*VALUES[1:], ACE)
COLUMNS = tuple("A" if up == ACE else str(up) for up in UPS)
COLUMN_OF, UP_OF = dict(zip(UPS, COLUMNS, strict=True)), dict(zip(COLUMNS, UPS, strict=True))
"""From an up card's value to the name of its column, and back."""
HARD_ROWS = tuple(f"H{total}" for total in range(4, 22))
SOFT_ROWS = tuple(f"S{total}" for total in range(12, 22))
PAIR_ROWS = tuple(f"P{column}" for column in COLUMNS)
ROWS = (*HARD_ROWS, *SOFT_ROWS, *PAIR_ROWS)

INSURANCE = "insurance"
"""What an index play for insurance has in place of a row."""

CELLS = {
    "H": (Action.HIT,),
    "S": (Action.STAND,),
    "Dh": (Action.DOUBLE, Action.HIT),
    "Ds": (Action.DOUBLE, Action.STAND),
    "P": (Action.SPLIT,),
    "Ph": (Action.SPLIT,),
    "Rh": (Action.SURRENDER, Action.HIT),
    "Rs": (Action.SURRENDER, Action.STAND),
    "Rp": (Action.SURRENDER, Action.SPLIT),
}
"""Each cell's action, and then the one to take if that is not legal."""
PAIR_CELLS = ("P", "Ph", "Rp")
LEGEND = {code: ", or else ".join(actions) for code, actions in CELLS.items()}


def total_row(hand: Hand) -> str:
    return f"{'S' if hand.soft else 'H'}{hand.total}"


def pair_row(hand: Hand) -> str:
    return "PA" if hand.soft else f"P{hand.total // 2}"


def rows_for(hand: Hand) -> list[str]:
    """The rows that a hand is in. A pair's own comes first."""
    return [pair_row(hand), total_row(hand)] if hand.pair else [total_row(hand)]


def total_row_of(row: str) -> str:
    """The row that a hand of this row plays by if its split is not allowed."""
    return row if row not in PAIR_ROWS else "S12" if row == "PA" else f"H{2 * int(row[1:])}"


def cell_for(first: Action, fallback: Action) -> str:
    """The cell of an action and its fallback."""
    return next(code for code, actions in CELLS.items() if actions in ((first,), (first, fallback)))


@frozen
class Strategy:
    """A chart under some rules. Called with a hand and an up card, it is a policy."""

    game: Blackjack
    rows: Mapping[str, tuple[str, ...]]

    def __call__(self, hand: Hand, up: int) -> list[Action]:
        """A variant's hand may have no row, or be barred from all that its cell says."""
        wishes: list[Action] = []
        for row in rows_for(hand):
            cell = self.rows[row][up - 2] if row in self.rows else "H" if hand.total < 12 else "S"
            if cell != "Ph" or self.game.double_after_split:
                wishes += CELLS[cell]
        return [*wishes, Action.STAND, *ACTIONS]


def move_chart(rows: Mapping[str, tuple[str, ...]]) -> MoveChart:
    used = {cell for row in rows.values() for cell in row}
    return MoveChart(
        down="hand",
        across="up card",
        columns=COLUMNS,
        rows=rows,
        legend={code: words for code, words in LEGEND.items() if code in used},
        reading="Across is the dealer's up card. Down is your hand: H is a hard total, S a soft"
        " one, with an ace as 11, and P a pair.",
    )


def rows_of(hands: Hands, actions: Actions) -> dict[str, tuple[str, ...]]:
    """The rows that come closest to a policy: what it does with two cards, and with more."""
    found: dict[tuple[str, bool], list[int]] = {}
    after_split: dict[str, list[int]] = {}  # shows what a pair does when it cannot surrender
    for number, hand in enumerate(hands.hands):
        if hand.size < 2 or hand.doubled or not hands.options[number]:
            continue
        if hand.pair and hand.split:
            after_split[pair_row(hand)] = actions[number][True]
        if not hand.split:
            found.setdefault((total_row(hand), hand.size > 2), actions[number][False])
            if hand.pair:
                found[pair_row(hand), False] = actions[number][True]
    rows = {}
    for row in ROWS:
        if not (first := found.get((row, False)) or found.get((row, True))):
            continue
        later = found.get((total_row_of(row), True), first)
        cells = []
        for up in UPS:
            action = ACTIONS[first[up - 1]]
            others = after_split.get(row, later) if action == Action.SURRENDER else later
            fallback = ACTIONS[others[up - 1]]
            if fallback not in (Action.STAND, Action.SPLIT):
                fallback = Action.HIT
            cells.append(cell_for(action, fallback))
        rows[row] = tuple(cells)
    return rows
