"""What the player can see of a round, and the words for it."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from twentyone.events import (
    Busted,
    Card,
    Dealt,
    Doubled,
    Held,
    Insured,
    Outcome,
    Paid,
    Seat,
    Shuffled,
    Split,
    Surrendered,
)
from twentyone.events.cards import RANKS
from twentyone.events.money import in_stakes

from ...games import BlackjackState, Holding
from ...play import RESULT_VERBS, DuelView, Match, Names, OpenChoice, Scene, ShownHand, does
from ...rules import HUMAN, PLAYER, Action, AnyMove, CardFace, Moment
from ...stats import MoveChart
from .hands import ACTIONS, hands_of
from .ranks import WORDS
from .strategy import COLUMNS, UPS, actions_of, move_chart, rows_of
from .table import has_offer, table_of

REPLIES: dict[AnyMove, tuple[str, ...]] = {
    Action.HIT: ("h", "hit"),
    Action.STAND: ("s", "stand", "stay", "hold"),
    Action.DOUBLE: ("d", "double", "double down"),
    Action.SPLIT: ("p", "split"),
    Action.SURRENDER: ("u", "surrender"),
    Action.INSURE: ("y", "yes", "insure"),
    Action.DECLINE: ("n", "no", "decline"),
}
BETS = {Doubled: "doubled", Surrendered: "surrendered"}
NEW_SHOE = "New shoe: the count starts again."


def _stakes_words(tenths: int) -> str:
    stakes = in_stakes(abs(tenths))
    return f"{stakes} {'stake' if stakes == 1 else 'stakes'}"


def _payment_words(paid: Paid, earlier: Sequence[Moment]) -> str:
    """What one bet has won or lost. After a split, the hands go by their numbers."""
    bet = "The insurance" if paid.insurance else "The hand"
    if not paid.insurance and any(isinstance(each.event, Split) for each in earlier):
        settled = sum(isinstance(each.event, Paid) and not each.event.insurance for each in earlier)
        bet = f"Hand {settled + 1}"
    if not paid.tenths:
        return f"{bet} is a push: its stake comes back"
    return f"{bet} {'wins' if paid.tenths > 0 else 'loses'} {_stakes_words(paid.tenths)}"


def _deals_hole_card(moment: Moment) -> bool:
    event, state, _ = moment
    return isinstance(event, Dealt) and event.seat == Seat.DEALER and len(state.dealer.cards) == 2


def _pair_words(first: Card, second: Card) -> str:
    """Such as "two queens", or "a king and a ten"."""
    one, other = (WORDS[RANKS.index(card.rank)] for card in (first, second))
    if one != other:
        return f"a {one} and a {other}"
    return "two sixes" if one == "six" else f"two {one}s"


class ShoeView(DuelView):
    holds = "stand"

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self._table, self._numbered_hands = table_of(match), hands_of(match.game)

    def chart(self) -> MoveChart | None:
        player, hands = self._match.player, self._numbered_hands
        return None if player == HUMAN else move_chart(rows_of(hands, actions_of(hands, player)))

    @property
    def all_moves(self) -> tuple[AnyMove, ...]:
        offered = {action for each in self._numbered_hands.situations for action in each.legal}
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

    def _replies(self, move: AnyMove, legal: Sequence[AnyMove]) -> tuple[str, ...]:
        takes_an_offer = len(legal) == 2 and Action.DECLINE in legal and move != Action.DECLINE
        return (*REPLIES[Action.INSURE][:2], *REPLIES[move]) if takes_an_offer else REPLIES[move]

    def _prompt(self, state: BlackjackState) -> str:
        if state.offered:
            return "Insure, for half a stake?"
        up = COLUMNS[UPS.index(self._table.up(state))]
        total = f"{'soft ' if state.hand.soft else ''}{state.hand.total} against {up}"
        who = f"Hand {state.finished + 1} has" if len(state.player) > 1 else "You have"
        return f"{who} {total}." + " Surrender, and lose half?" * state.may_surrender

    def _verdict(self, moments: Sequence[Moment], outcome: Outcome, names: Names) -> str:
        payments = [each.event.tenths for each in moments if isinstance(each.event, Paid)]
        player = self._subject(PLAYER, names)
        if net := sum(payments):
            return f"{does(player, RESULT_VERBS[outcome])} {_stakes_words(net)}."
        return f"{does(player, 'break')} even." if any(payments) else "It is a tie."

    def _action(self, event: Any, name: str) -> str:
        verb = {Doubled: "double", Surrendered: "surrender"}.get(type(event))
        return does(name, verb) if verb else super()._action(event, name)

    def line(self, moments: Sequence[Moment], place: int, names: Names) -> str:
        (event, state, total), player = moments[place], self.name(PLAYER, names)
        if isinstance(event, Shuffled):
            return "The shoe is shuffled"
        if isinstance(event, Paid):
            return _payment_words(event, moments[:place])
        if isinstance(event, Split):
            first, second = (each.cards[0] for each in state.player[state.finished :][:2])
            return f"{does(player, 'split')} {_pair_words(first, second)}"
        if isinstance(event, Insured):
            return f"{does(player, 'take')} insurance, for half a stake"
        if isinstance(event, Dealt) and _deals_hole_card(moments[place]):
            natural = " (a natural)" if self._game.is_natural(state.dealer.hand) else ""
            return f"Dealer's hole card is {event.card}: total {total}{natural}"
        return super().line(moments, place, names)

    def _remark(self, before: Moment | None, moment: Moment) -> str:
        event, state, _ = moment
        if not (isinstance(event, Dealt) and event.seat == Seat.PLAYER):
            return ""
        if len(state.player) > 1:
            return f"hand {state.finished + 1}"
        return "a natural" if self._game.is_natural(state.hand) else ""

    def _hands(
        self, moments: Sequence[Moment], beats: dict[int, int], seat: Seat, name: str
    ) -> list[ShownHand]:
        if seat == Seat.PLAYER:
            return self._players_hands(moments, beats, name)
        [hand] = super()._hands(moments, beats, seat, name)
        dealt = sum(isinstance(each.event, Dealt) for each in moments)
        has_hole_card = len(hand.pieces) == 1 and dealt > 2
        return [evolve(hand, pieces=(*hand.pieces, CardFace())) if has_hole_card else hand]

    def _players_hands(
        self, moments: Sequence[Moment], beats: dict[int, int], name: str
    ) -> list[ShownHand]:
        hands, finished, paid = [ShownHand(name)], 0, 0
        for place, moment in enumerate(moments):
            event, at = moment.event, min(finished, len(hands) - 1)
            if isinstance(event, Paid) and not event.insurance:
                hands[paid], paid = evolve(hands[paid], paid=event.amount), paid + 1
            elif getattr(event, "seat", None) == Seat.PLAYER:
                hand = self._after(hands[at], moment, beats.get(place))
                hands[at] = evolve(hand, bet=BETS.get(type(event), hand.bet))
                if isinstance(event, Split):
                    halves = (evolve(hand, pieces=(card,), beats=(None,)) for card in hand.pieces)
                    hands[at : at + 1] = halves
                finished += isinstance(event, Held | Busted)
        if len(hands) == 1:
            return hands
        active = None if paid else min(finished, len(hands) - 1)
        return [
            evolve(hand, name=f"Hand {number + 1}", is_active=number == active)
            for number, hand in enumerate(hands)
        ]

    def _layout(
        self, moments: Sequence[Moment], told: int, names: Names, choice: OpenChoice | None
    ) -> Scene:
        scene, events = super()._layout(moments, told, names, choice), [m.event for m in moments]
        if Insured() in events:
            paid = next((e.amount for e in events if isinstance(e, Paid) and e.insurance), None)
            scene = evolve(scene, side_bets=(ShownHand("Insurance", paid=paid),))
        return evolve(scene, notice=NEW_SHOE) if Shuffled() in events else scene
