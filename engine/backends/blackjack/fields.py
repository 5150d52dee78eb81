"""The fields that a round of blackjack has, beyond those of every game."""

from collections.abc import Hashable

from attrs import evolve

from twentyone.events import Card, Dealt, Doubled, Event, Insured, Seat, Settled, Split, Surrendered

from ...games import Blackjack, Hand
from ...inputs import folded
from ...query import PAYOFF, Field
from ...rules import Action
from .chart_files import rows_named
from .counting.counts import CardCount
from .counting.fields import running_count_field, true_count_field
from .hands import ACTIONS
from .strategy import ROWS, rows_for
from .table import ACTION_OF

NO_ACTION = "over"


def _happened(name: str, kind: type) -> Field:
    return Field(name, False, lambda event, *_: isinstance(event, kind), max, bool)


def _players_card(event: Event) -> Card | None:
    return event.card if isinstance(event, Dealt) and event.seat == Seat.PLAYER else None


def _row_named(text: str) -> str | None:
    rows = rows_named(folded(text))
    return rows[0] if len(rows) == 1 and rows[0] in ROWS else None


def _first_hand(game: Blackjack) -> Field:
    """The field's value is a `Hand` until the second card, and then that hand's chart row."""

    def card_value(event: Event, *_: object) -> int | None:
        card = _players_card(event)
        return game.value(card) if card else None

    def step(hand: Hand | str, value: int | None) -> Hand | str:
        if isinstance(hand, str) or value is None:
            return hand
        hand = game.add(hand, value)
        return hand if hand.size < 2 else rows_for(hand)[0]

    takes = "one row of a chart, such as H16, S18 or P8"
    return Field("first_hand", Hand(), card_value, step, str, read=_row_named, takes=takes)


def _action_seen(event: Event, *_: object) -> str | None:
    if isinstance(event, Settled):
        return NO_ACTION
    action = Action.HIT if _players_card(event) else ACTION_OF.get(event)
    return action.value if action in ACTIONS and action else None


def _first_action(value: Hashable, seen: str | None) -> Hashable:
    """Until the player acts, the value is the number of cards that are still to be dealt."""
    if not isinstance(value, int) or seen is None:
        return value
    return None if seen == NO_ACTION else value - 1 if value else seen


RESULT = evolve(PAYOFF, name="result")
HANDS = Field("hands", 1, lambda event, *_: isinstance(event, Split), lambda n, more: n + more, int)
DOUBLED, SURRENDERED = _happened("doubled", Doubled), _happened("surrendered", Surrendered)
INSURED = _happened("insured", Insured)
FIRST_ACTION = Field(
    "first_action",
    2,
    _action_seen,
    _first_action,
    str,
    read={action.value: action.value for action in ACTIONS}.get,
    takes="hit, stand, double, split or surrender",
)


def round_fields(counted: CardCount, standard: dict[str, Field]) -> dict[str, Field]:
    """Blackjack's fields by name, in the order of an export's columns."""
    game = counted.game
    fixed = RESULT, HANDS, DOUBLED, SURRENDERED, true_count_field(counted)
    fields = standard | {field.name: field for field in fixed}
    for field in (running_count_field(counted), _first_hand(game), FIRST_ACTION, INSURED):
        fields.setdefault(field.name, field)  # a variant's own field of that name wins
    return fields
