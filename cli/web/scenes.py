"""A round's moments, laid out for a page."""

from collections.abc import Sequence
from typing import NamedTuple

from twentyone.engine import Moment
from twentyone.engine.games.referee import total_words
from twentyone.engine.matches.match import Match
from twentyone.events import Card, Dealt, Outcome, Paid, Rolled, Seat, Settled
from twentyone.events.money import in_stakes

from ..views.hands import ShownHand, hand_names, hands_of
from ..views.pictures import PIPS, SUIT_SIGNS
from ..views.story import moment_words

SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
LAST_BEAT = 9  # the style sheet has a delay for each


class Tile(NamedTuple):
    """A die or a card. If it has just come, `beat` says how many others land before it."""

    words: str
    face: str
    suit: str = ""
    sign: str = ""
    pips: tuple[tuple[int, int], ...] = ()
    beat: int | None = None


class Row(NamedTuple):
    name: str
    hand: ShownHand
    total: str
    tiles: list[Tile]
    is_active: bool


class Scene(NamedTuple):
    dealer: Row | None
    player: list[Row]
    story: list[str]
    outcome: Outcome | None
    paid: str
    """What is won or lost, as in " 1.5 stakes", in a game that pays different amounts."""
    beats: int


def _card(card: Card) -> Tile:
    words = f"{RANKS.get(card.rank, card.rank)} of {SUITS[card.suit]}"
    return Tile(words, card.rank, SUITS[card.suit], SUIT_SIGNS[card.suit])


def _die(face: int) -> Tile:
    rows = enumerate(PIPS.get(face, ()))
    pips = ((x // 2, y) for y, row in rows for x, mark in enumerate(row) if mark != " ")
    return Tile(f"a die showing {face}", str(face), pips=(*pips,))


def _tiles(draw: Rolled | Dealt, beat: int | None) -> list[Tile]:
    tiles = [*map(_die, draw.faces)] if isinstance(draw, Rolled) else [_card(draw.card)]
    return [tile._replace(beat=beat) for tile in tiles]


def scene_of(match: Match, moments: Sequence[Moment], told: int, player: str = "You") -> Scene:
    """The moments after the first `told` are news."""
    hands, rows = hands_of(match, moments), []
    news = [event for event, _, _ in moments[told:] if isinstance(event, Rolled | Dealt)]
    last = moments[-1].event if moments else None
    for name, hand in zip(hand_names(hands, player), hands, strict=True):
        own = [min(LAST_BEAT, beat) for beat, event in enumerate(news) if event.seat == hand.seat]
        beats = [*[None] * len(hand.draws), *own * hand.is_latest][-len(hand.draws) :]
        tiles = [
            t for draw, beat in zip(hand.draws, beats, strict=True) for t in _tiles(draw, beat)
        ]
        is_active = hand.is_latest and name != player and not isinstance(last, Settled)
        rows.append(Row(name, hand, total_words(match.game, hand.total), tiles, is_active))
    stakes = in_stakes(abs(sum(event.tenths for event, _, _ in moments if isinstance(event, Paid))))
    return Scene(
        dealer=next((row for row in rows if row.hand.seat == Seat.DEALER), None),
        player=[row for row in rows if row.hand.seat == Seat.PLAYER],
        story=[moment_words(match, *pair) for pair in zip([None, *moments], moments, strict=False)],
        outcome=last.outcome if isinstance(last, Settled) else None,
        paid=f" {stakes} stake{'s' * (stakes != 1)}" if stakes else "",
        beats=min(LAST_BEAT, len(news)),
    )
