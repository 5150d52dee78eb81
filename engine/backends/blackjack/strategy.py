"""A player's strategy in its three forms, and the conversions between them.

A log holds a `Chart`, with a letter for each situation. Kernels use `Actions`, a table by hand.
People know a `Strategy`, with a row for each total or pair and a column for each up card.
"""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

from attrs import frozen

from ...errors import GameError
from ...games import ACE, Blackjack, Hand
from ...rules import Action, Chart, steady_moves
from ...stats import MoveChart
from .hands import ACTIONS, BUSTS, VALUES, Hands, Situation

LETTERS = dict(zip(ACTIONS, "hsdpu", strict=True))
OPEN = -1
"""This stands in place of an action where a person or the solver makes the choice."""
PURITY_CALLS = 4
"""How often a policy function is asked about each situation, to see that it is pure."""

Case = tuple[Situation, int]
Actions = list[list[list[int]]]
"""The place of an action in `ACTIONS`: by hand, room for another hand, and the up card's column."""


def points(up: int) -> int:
    """An up card as a policy sees it, with an ace as 11."""
    return 11 if up == ACE else up


def _where(case: Case) -> str:
    return f"on {case[0].hand} against {points(case[1])}"


def chart_of(hands: Hands, function: Callable[[Hand, int], Any], name: str, calls: int) -> Chart:
    """The function's first legal action in each situation, against each up card."""

    def ask(case: Case) -> Action:
        (hand, legal), up = case
        given = function(hand, points(up))
        preferred = [*map(Action, given if isinstance(given, list | tuple) else [given])]
        fallback = [] if Action.HIT in legal else [Action.STAND]  # few policies think of split aces
        for action in preferred + fallback:
            if action in legal:
                return action
        raise GameError(
            f"the policy {name} chooses {', '.join(preferred) or 'nothing'} {_where(case)}, where"
            f" it may only {', '.join(legal)}. Return a list such as [Action.DOUBLE,"
            " Action.HIT], whose first legal action is taken"
        )

    usage = "It takes a hand and the up card, and returns an Action or a list of them"
    actions = steady_moves(name, ask, _cases(hands), _where, usage, calls)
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
            wanted = Action.HIT if hand.total < policy else Action.STAND
            usual = [wanted, Action.STAND, *legal]
            return [ACTIONS.index(next(each for each in usual if each in legal))] * len(VALUES)
        return charted.get(Situation(hand, legal), [OPEN] * len(VALUES))

    return [
        [row(hand, legal) for legal in both]
        for hand, both in zip(hands.hands, hands.legal, strict=True)
    ]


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
    """The code that a chart shows for an action and its fallback."""
    return next(code for code, actions in CELLS.items() if actions in ((first,), (first, fallback)))


@frozen
class Strategy:
    """A strategy chart for one game. Called with a hand and an up card, it is a policy."""

    game: Blackjack
    rows: Mapping[str, tuple[str, ...]]

    def __call__(self, hand: Hand, up: int) -> list[Action]:
        """The actions to try in turn. A variant's hand may have no row, or may not obey it."""
        preferred: list[Action] = []
        for row in rows_for(hand):
            cell = self.rows[row][up - 2] if row in self.rows else "H" if hand.total < 12 else "S"
            if cell != "Ph" or self.game.double_after_split:
                preferred += CELLS[cell]
        return [*preferred, Action.STAND, *ACTIONS]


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
