"""A round at the table, one pure step at a time: who is dealt when, and which hand plays."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce

from attrs import evolve, frozen

from twentyone.events import (
    Busted,
    Card,
    Dealt,
    Doubled,
    Event,
    Held,
    Insured,
    Paid,
    Seat,
    Settled,
    Shuffled,
    Split,
    Surrendered,
)
from twentyone.events.money import TENTHS

from ...games import Blackjack, BlackjackState, Hand, Holding
from ...play import Match, Need, Step
from ...rules import BUST, DEALER, PLAYER, SEAT_NAMES, Action, Moment, Result, RoundEnd, outcome_of
from .codes import DEALT
from .hands import VALUES, without_surrender

SHUFFLE = -1
"""What a shoe gives in place of a card when it has to be shuffled first."""
EVENT_OF: dict[Action, Event] = {
    Action.STAND: Held(Seat.PLAYER),
    Action.DOUBLE: Doubled(),
    Action.SPLIT: Split(),
    Action.SURRENDER: Surrendered(),
    Action.INSURE: Insured(),
}
"""A hit shows only as its card, and declining an offer does not show at all."""
ACTION_OF = {event: action for action, event in EVENT_OF.items()}
Summary = tuple[int, Result, Result]
"""What a round gained the player in tenths, and how the last hand and the dealer finished."""


def action_shown_by(state: BlackjackState, event: Event | None) -> Action:
    """What the player chose in that state, given the first event after it."""
    action = ACTION_OF.get(event, Action.HIT) if event else Action.HIT
    return reply(state, action, insures=action == Action.INSURE)


def has_offer(state: BlackjackState) -> bool:
    """Whether the player has to answer before hearing how the peek went."""
    return state.may_surrender or state.offered


def reply(state: BlackjackState, action: Action, *, insures: bool) -> Action:
    """The player's answer in this state, given the intended action and whether to insure."""
    if state.may_surrender:
        return action if action == Action.SURRENDER else Action.DECLINE
    if state.offered:
        return Action.INSURE if insures else Action.DECLINE
    return action


@frozen
class PlainTable:
    """Deals rounds under these rules, with a dealer who holds on this threshold."""

    game: Blackjack
    threshold: int

    def dealt(self, holding: Holding, card: Card) -> Holding:
        return Holding((*holding.cards, card), self.game.add(holding.hand, self.game.value(card)))

    def up(self, state: BlackjackState) -> int:
        return self.game.value(state.dealer.cards[0])

    def surrender_timing(self, state: BlackjackState) -> str | None:
        """When a hand may surrender in this round, or `None` before the up card is dealt."""
        return self.game.surrender_against(self.up(state)) if state.dealer.cards else None

    def _in_play(self, state: BlackjackState, *holdings: Holding) -> BlackjackState:
        """The state with these holdings in place of the hand in play."""
        earlier, later = state.player[: state.finished], state.player[state.finished + 1 :]
        player = (*earlier, *holdings, *later)
        return BlackjackState(player, state.dealer, state.finished, insured=state.insured)

    def _asks_first(self, state: BlackjackState) -> bool:
        """Whether early surrender is offered on its own, before insurance or the peek."""
        game, up = self.game, self.up(state)
        if game.surrender_against(up) != "early":
            return False
        dealers = (game.add(game.add(Hand(), up), hole) for hole in VALUES)
        return bool(game.offers_insurance(up)) or any(map(game.ends_at_peek, dealers))

    def _with_hole_card(self, state: BlackjackState, card: Card) -> BlackjackState:
        game, dealer = self.game, self.dealt(state.dealer, card)
        is_natural = game.is_natural(state.hand)
        finished = 1 if is_natural or game.ends_at_peek(dealer.hand) else 0
        is_asked = self._asks_first(state) and not (is_natural or game.is_bust(state.hand))
        if is_asked and Action.SURRENDER in self._actions(state):
            return evolve(state, dealer=dealer, finished=finished, may_surrender=True)
        offered = bool(game.offers_insurance(self.up(state)))
        return evolve(state, dealer=dealer, finished=finished, offered=offered)

    def declined(self, state: BlackjackState) -> BlackjackState:
        """The state after the player has turned its offer down."""
        offered = state.may_surrender and bool(self.game.offers_insurance(self.up(state)))
        return evolve(state, may_surrender=False, offered=offered)

    def evolve(self, state: BlackjackState, event: Event) -> BlackjackState:
        game, (cards, hand) = self.game, state.holding
        if state.may_surrender:
            is_taken = isinstance(event, Surrendered)
            state = BlackjackState(state.player, state.dealer) if is_taken else self.declined(state)
        if state.offered:
            state = evolve(state, offered=False, insured=isinstance(event, Insured))
        match event:
            case Dealt(Seat.PLAYER, card):
                return self._in_play(state, self.dealt(state.holding, card))
            case Dealt(_, card) if len(state.dealer.cards) == 1:
                return self._with_hole_card(state, card)
            case Dealt(_, card):
                return evolve(state, dealer=self.dealt(state.dealer, card))
            case Split():
                half = game.after(hand, Action.SPLIT)
                return self._in_play(state, *(Holding((card,), half) for card in cards))
            case Doubled():
                return self._in_play(state, Holding(cards, game.after(hand, Action.DOUBLE)))
            case Held(Seat.PLAYER) | Busted(Seat.PLAYER) | Surrendered():
                hand = game.after(hand, ACTION_OF[event]) if event in ACTION_OF else hand
                state = self._in_play(state, Holding(cards, hand))
                return evolve(state, finished=state.finished + 1)
        return state

    def moments(self, state: BlackjackState, events: Iterable[Event]) -> Iterator[Moment]:
        for event in events:
            place, state = state.finished, self.evolve(state, event)
            match getattr(event, "seat", None):
                case Seat.PLAYER:
                    hand = state.player[min(place, len(state.player) - 1)].hand
                    yield Moment(event, state, hand.total)
                case Seat.DEALER:
                    yield Moment(event, state, state.dealer.hand.total)
                case _:
                    yield Moment(event, state, None)

    def _actions(self, state: BlackjackState) -> tuple[Action, ...]:
        """The actions of the hand in play against this up card, including any early surrender."""
        legal = tuple(self.game.actions(state.hand, len(state.player) < self.game.max_hands))
        if Action.SURRENDER in legal and self.game.surrender_against(self.up(state)) == "none":
            return without_surrender(legal)
        return legal

    def legal(self, state: BlackjackState) -> tuple[Action, ...]:
        if has_offer(state):
            return Action.SURRENDER if state.may_surrender else Action.INSURE, Action.DECLINE
        legal = self._actions(state)
        if Action.SURRENDER in legal and self._asks_first(state):
            is_as_dealt = len(state.player) == 1 and len(state.holding.cards) == 2
            return without_surrender(legal) if is_as_dealt else legal
        return legal

    def in_question(self, state: BlackjackState) -> tuple[Action, ...]:
        """The actions to compare at a choice. For early surrender, those are all of the hand's."""
        return self._actions(state) if state.may_surrender else self.legal(state)

    def has_choice(self, state: BlackjackState) -> bool:
        """Whether the hand in play waits for one of several actions."""
        is_dealt = len(state.dealer.cards) > 1 and len(state.holding.cards) > 1
        is_over = state.finished == len(state.player) or self.game.is_bust(state.hand)
        return is_dealt and not is_over and len(self.legal(state)) > 1

    def dealer_plays(self, state: BlackjackState) -> bool:
        """Whether the dealer has a turn, once the player has finished."""
        if len(state.dealer.cards) > 2:
            return True
        stands = any(self.game.stands(each.hand) for each in state.player)
        return stands and not self.game.ends_at_peek(state.dealer.hand)

    def insurance(self, state: BlackjackState) -> Paid | None:
        """The payment of any insurance, which is a bet on the dealer's first two cards."""
        if not state.insured:
            return None
        dealer = reduce(self.dealt, state.dealer.cards[:2], Holding()).hand
        return Paid(self.game.insurance_amounts[bool(self.game.is_natural(dealer))], insurance=True)

    def payments(self, state: BlackjackState) -> list[Paid]:
        """The payment of any insurance, followed by that of each hand."""
        paid = [Paid(int(self.game.pay(hand, state.dealer.hand))) for _, hand in state.player]
        return [insurance, *paid] if (insurance := self.insurance(state)) else paid

    def summary(self, state: BlackjackState) -> Summary:
        """The summary of a settled round. A dealer with no turn and no natural has no result."""
        dealer, tenths = state.dealer.hand, sum(paid.tenths for paid in self.payments(state))
        counts = self.dealer_plays(state) or self.game.is_natural(dealer)
        return tenths, self._result(state.hand), self._result(dealer) if counts else None

    def _result(self, hand: Hand) -> Result:
        return BUST if self.game.is_bust(hand) else hand.total

    def first_step(self) -> Step:
        return Step((), BlackjackState(), Need.DRAW, PLAYER)

    def next_step(self, step: Step, given: int | Action) -> Step:
        state = step.state
        assert isinstance(state, BlackjackState)
        if given == SHUFFLE:
            return step._replace(moments=(Moment(Shuffled(), state, None),))
        if isinstance(given, int):
            return self._until_input((*self.moments(state, [DEALT[SEAT_NAMES[step.seat]][given]]),))
        return self._act((), state, given)

    def _act(self, earlier: Sequence[Moment], state: BlackjackState, action: Action) -> Step:
        if action == Action.DECLINE:
            return self._until_input(earlier, self.declined(state))
        moments = (*earlier, *self.moments(state, [EVENT_OF[action]] if action in EVENT_OF else []))
        if action in (Action.HIT, Action.DOUBLE):
            return Step(moments, moments[-1].state if moments else state, Need.DRAW, PLAYER)
        return self._until_input(moments)

    def _until_input(self, moments: Sequence[Moment], state: BlackjackState | None = None) -> Step:
        """Plays on until the round needs a card or a choice, or is settled."""
        game, state, moments = self.game, state or moments[-1].state, tuple(moments)
        if len(state.dealer.cards) < 2:
            is_behind = len(state.dealer.cards) < len(state.holding.cards)
            return Step(moments, state, Need.DRAW, DEALER if is_behind else PLAYER)
        if has_offer(state):
            return Step(moments, state, Need.MOVE, PLAYER)
        if state.finished < len(state.player):
            if len(state.holding.cards) < 2:
                return Step(moments, state, Need.DRAW, PLAYER)
            if game.is_bust(state.hand):
                return self._until_input((*moments, *self.moments(state, [Busted(Seat.PLAYER)])))
            if len(legal := self.legal(state)) > 1:
                return Step(moments, state, Need.MOVE, PLAYER)
            return self._act(moments, state, legal[0])
        events: list[Event] = []
        if self.dealer_plays(state):
            is_bust = game.is_bust(state.dealer.hand)
            if not is_bust and game.dealer_draws(state.dealer.hand, self.threshold):
                return Step(moments, state, Need.DRAW, DEALER)
            events.append(Busted(Seat.DEALER) if is_bust else Held(Seat.DEALER))
        paid = self.payments(state)
        events += [*paid, Settled(outcome_of(sum(each.tenths for each in paid)))]
        return Step((*moments, *self.moments(state, events)), state, Need.NOTHING, DEALER)


def table_of(match: Match) -> PlainTable:
    assert isinstance(match.game, Blackjack) and isinstance(match.dealer, int)
    return PlainTable(match.game, match.dealer)


@cache
def ending_of(summary: Summary) -> RoundEnd:
    gain = Fraction(summary[0], TENTHS)
    return RoundEnd((gain, -gain), summary[1:])
