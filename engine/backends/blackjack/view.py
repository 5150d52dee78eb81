"""What the player can see of a round, and the words for it."""

from collections.abc import Sequence

from attrs import evolve

from twentyone.events import Card, Dealt, Insured, Paid, Seat, Settled, Split
from twentyone.events.cards import RANKS
from twentyone.events.money import in_stakes

from ...games import BlackjackState, Holding
from ...play import Match, View
from ...rules import HUMAN, AnyMove, Moment
from ...stats import MoveChart
from ...text import signed
from .hands import ACTIONS, hands_of
from .policies import actions_of
from .ranks import WORDS
from .strategy import COLUMNS, UPS, move_chart, rows_of
from .table import has_offer, table_of


def _deals_hole_card(moment: Moment) -> bool:
    event, state, _ = moment
    return isinstance(event, Dealt) and event.seat == Seat.DEALER and len(state.dealer.cards) == 2


def _pair_words(first: Card, second: Card) -> str:
    """Such as "two queens", or "a king and a ten"."""
    one, other = (WORDS[RANKS.index(card.rank)] for card in (first, second))
    if one != other:
        return f"a {one} and a {other}"
    return "two sixes" if one == "six" else f"two {one}s"


class ShoeView(View):
    holds = "stands"

    def __init__(self, match: Match) -> None:
        self._player, self._table, self._hands = match.player, table_of(match), hands_of(match.game)

    def chart(self) -> MoveChart | None:
        if self._player == HUMAN:
            return None
        return move_chart(rows_of(self._hands, actions_of(self._hands, self._player)))

    def hidden_draws(self, state: BlackjackState) -> int:
        has_two_cards = len(state.player) + len(state.holding.cards) > 2
        return 1 if has_two_cards and len(state.dealer.cards) == 1 else 0

    @property
    def all_moves(self) -> tuple[AnyMove, ...]:
        offered = {action for each in self._hands.situations for action in each.legal}
        return tuple(action for action in ACTIONS if action in offered)

    def shown(self, state: BlackjackState) -> BlackjackState:
        """During an offer, it also hides whether the peek has ended the round."""
        dealer = self._table.dealt(Holding(), state.dealer.cards[0])
        return evolve(state, dealer=dealer, finished=0 if has_offer(state) else state.finished)

    def as_seen(self, moments: Sequence[Moment]) -> Sequence[Moment]:
        """The hole card's moment is held back until the dealer plays or pays."""
        hole = next((place for place, each in enumerate(moments) if _deals_hole_card(each)), None)
        if hole is None:
            return moments
        seen = [*moments[:hole]]
        for place, (event, state, total) in enumerate(moments[hole + 1 :], hole + 1):
            if isinstance(event, Paid) or getattr(event, "seat", None) == Seat.DEALER:
                turned = moments[hole]._replace(state=moments[place - 1].state)
                return [*seen, turned, *moments[place:]]
            # Someone who has just insured has not yet heard how the peek went.
            shown = evolve(state, finished=0) if isinstance(event, Insured) else state
            seen.append(Moment(event, self.shown(shown), total))
        return seen

    def situation(self, state: BlackjackState) -> str:
        if state.offered:
            return "Insure, for half a stake?"
        up = COLUMNS[UPS.index(self._table.up(state))]
        total = f"{'soft ' if state.hand.soft else ''}{state.hand.total} against {up}"
        who = f"Hand {state.finished + 1} has" if state.player[1:] else "You have"
        return f"{who} {total}." + " Surrender, and lose half?" * state.may_surrender

    def own_words(self, moment: Moment) -> str:
        event, state, total = moment
        if isinstance(event, Split):
            first, second = (each.cards[0] for each in state.player[state.finished :][:2])
            return f"Player splits {_pair_words(first, second)}"
        if isinstance(event, Insured):
            return "Player takes insurance, for half a stake"
        if isinstance(event, Dealt) and _deals_hole_card(moment):
            natural = " (a natural)" if self._table.game.is_natural(state.dealer.hand) else ""
            return f"Dealer's hole card is {event.card}: total {total}{natural}"
        return ""

    def remark(self, before: Moment | None, moment: Moment) -> str:
        event, state, _ = moment
        if isinstance(event, Settled) and len(paid := self._table.payments(state)) > 1:
            return f"net {signed(in_stakes(sum(each.tenths for each in paid)))}"
        if not isinstance(event, Dealt):
            return ""
        is_natural = self._table.game.is_natural
        if _deals_hole_card(moment):
            return "the dealer has a natural" if is_natural(state.dealer.hand) else ""
        if event.seat == Seat.PLAYER and state.player[1:]:
            return f"hand {state.finished + 1}"
        return "a natural" if event.seat == Seat.PLAYER and is_natural(state.hand) else ""
