"""A round's moments, laid out for a page."""

from collections.abc import Sequence
from typing import NamedTuple

from twentyone.engine import Moment
from twentyone.engine.play import Match
from twentyone.engine.rules import total_words
from twentyone.engine.text import signed
from twentyone.events import Card, Dealt, Insured, Outcome, Paid, Rolled, Seat, Settled
from twentyone.events.money import in_stakes

from ..views.hands import ShownHand, hand_names, hands_of
from ..views.pictures import PIPS, SUIT_SIGNS
from ..views.story import story_line

SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
VERDICTS = {Outcome.WIN: "You win", Outcome.TIE: "It is a tie", Outcome.LOSS: "You lose"}
LAST_BEAT = 9  # the style sheet has a delay for each


class Tile(NamedTuple):
    """A die or a card. If it has just come, `beat` says how many others land before it."""

    words: str
    face: str
    suit: str = ""
    sign: str = ""
    pips: tuple[tuple[int, int], ...] = ()
    beat: int | None = None
    is_plain: bool = False
    """Whether it is some other draw, which is shown as its words."""


class Row(NamedTuple):
    name: str
    hand: ShownHand
    total: str
    tiles: list[Tile]
    is_active: bool
    paid: str


class Scene(NamedTuple):
    dealer: Row | None
    player: list[Row]
    story: list[str]
    outcome: Outcome | None
    verdict: str
    """The outcome as the player is told it, with any amount: "You win 1.5 stakes"."""
    is_insured: bool
    insurance_paid: str
    beats: int


def _verdict(outcome: Outcome, payments: Sequence[Paid]) -> str:
    if stakes := in_stakes(abs(sum(payment.tenths for payment in payments))):
        return f"{VERDICTS[outcome]} {stakes} {'stake' if stakes == 1 else 'stakes'}"
    bets_cancel_out = any(payment.tenths for payment in payments)
    return "You break even" if bets_cancel_out else VERDICTS[outcome]


def card_tile(card: Card) -> Tile:
    words = f"{RANKS.get(card.rank, card.rank)} of {SUITS[card.suit]}"
    return Tile(words, card.rank, SUITS[card.suit], SUIT_SIGNS[card.suit])


def die_tile(face: int) -> Tile:
    rows = enumerate(PIPS.get(face, ()))
    pips = ((x // 2, y) for y, row in rows for x, mark in enumerate(row) if mark != " ")
    return Tile(f"a die showing {face}", str(face), pips=(*pips,))


def _tiles(draw: Rolled | Dealt, beat: int | None) -> list[Tile]:
    tiles = [*map(die_tile, draw.faces)] if isinstance(draw, Rolled) else [card_tile(draw.card)]
    return [tile._replace(beat=beat) for tile in tiles]


def scene_of(match: Match, moments: Sequence[Moment], told: int, player: str = "You") -> Scene:
    """The first `told` moments were on the last page too. Later draws are animated."""
    hands, rows = hands_of(match, moments), []
    new_draws = [event for event, _, _ in moments[told:] if isinstance(event, Rolled | Dealt)]
    last = moments[-1].event if moments else None
    for name, hand in zip(hand_names(hands, player), hands, strict=True):
        own = [
            min(LAST_BEAT, beat) for beat, event in enumerate(new_draws) if event.seat == hand.seat
        ]
        beats = [*(None for _ in hand.draws), *(own if hand.is_latest else ())][-len(hand.draws) :]
        tiles = [tile for pair in zip(hand.draws, beats, strict=True) for tile in _tiles(*pair)]
        is_active = hand.is_latest and name != player and not isinstance(last, Settled)
        paid = "" if hand.paid is None else signed(hand.paid)
        rows.append(Row(name, hand, total_words(match.game, hand.total), tiles, is_active, paid))
    payments = [event for event, _, _ in moments if isinstance(event, Paid)]
    return Scene(
        dealer=next((row for row in rows if row.hand.seat == Seat.DEALER), None),
        player=[row for row in rows if row.hand.seat == Seat.PLAYER],
        story=[story_line(match, moments[: n + 1]) for n in range(len(moments))],
        outcome=last.outcome if isinstance(last, Settled) else None,
        verdict=_verdict(last.outcome, payments) if isinstance(last, Settled) else "",
        is_insured=any(isinstance(event, Insured) for event, _, _ in moments),
        insurance_paid=next((signed(paid.amount) for paid in payments if paid.insurance), ""),
        beats=min(LAST_BEAT, len(new_draws)),
    )
