"""Baccarat (punto banco): the table deals by fixed rules, from a shoe that lives in the state.

A card is only its value, and hands are sorted. Suits or order would make millions of states.
"""

from fractions import Fraction
from typing import NamedTuple

from attrs import frozen

from twentyone.engine import CardFace, Over, Row, Rules, ToMove, setting

DECK = {0: 16} | dict.fromkeys(range(1, 10), 4)  # tens and court cards count 0
PAYS = {"banker": Fraction(19, 20), "player": 1, "tie": 8}
# By the value of the player's third card, the highest total on which the banker draws.
BANKER_DRAWS_TO = (3, 3, 4, 4, 5, 5, 6, 6, 2, 3)


class Coup(NamedTuple):
    bet: str = ""
    player: tuple[int, ...] = ()  # a third card stays last, since the banker's rule needs it
    banker: tuple[int, ...] = ()


def total(hand):
    return sum(hand) % 10


def with_card(hand, card):
    return (*hand, card) if len(hand) == 2 else tuple(sorted((*hand, card)))


def next_hand(state):
    """The hand that gets the next card, or `None` when the coup is over."""
    _, player, banker = state
    if len(banker) < 2:
        return "player" if len(player) == len(banker) else "banker"
    if len(banker) == 3 or max(total(player[:2]), total(banker)) >= 8:
        return None
    if len(player) == 3:
        return "banker" if total(banker) <= BANKER_DRAWS_TO[player[2]] else None
    if total(player) <= 5:
        return "player"
    return "banker" if total(banker) <= 5 else None


def result(state):
    player, banker = total(state.player), total(state.banker)
    if player == banker:
        return "tie"
    return "player" if player > banker else "banker"


def face(value):
    """A card's picture. The state knows no suit, and a king stands for all cards that count 0."""
    return CardFace({0: "K", 1: "A"}.get(value, str(value)))


def banker(state):
    """A policy: the bet that loses least."""
    return "banker"


@frozen
class Baccarat(Rules[Coup]):
    name = "baccarat"
    moves = dict.fromkeys(PAYS) | {("deal", "player"): DECK, ("deal", "banker"): DECK}
    default_policy = staticmethod(banker)

    decks: int = setting(1, 8, default=8)

    def initial(self):
        return Coup()

    def turn(self, state):
        if not state.bet:
            return ToMove(0, [*PAYS])
        if hand := next_hand(state):
            return ToMove(None, [("deal", hand)])
        if result(state) == state.bet:
            return Over([PAYS[state.bet]])
        return Over([0 if result(state) == "tie" else -1])

    def chance(self, state, move):
        gone = state.player + state.banker
        return {card: copies * self.decks - gone.count(card) for card, copies in DECK.items()}

    def evolve(self, state, event):
        bet, player, banker = state
        if event.move == ("deal", "player"):
            return Coup(bet, with_card(player, event.drawn), banker)
        if event.move == ("deal", "banker"):
            return Coup(bet, player, with_card(banker, event.drawn))
        return Coup(bet=event.move)

    def show(self, state):
        hands = {"Player": state.player, "Banker": state.banker}
        if not state.player:
            return [Row(name, [CardFace(), CardFace()]) for name in hands]
        return [
            Row(name, map(face, hand), note=f"total {total(hand)}")
            for name, hand in hands.items()
            if hand
        ]

    def show_move(self, move):
        return f"{move} bet" if move in PAYS else f"deal to the {move[1]}"

    def show_draw(self, move, drawn):
        return [face(drawn)]

    def in_words(self):
        return f"Baccarat, from {self.decks} deck{'s' if self.decks > 1 else ''}"

    def remark(self, before, after):
        if next_hand(after):
            return None
        words = "a tie" if result(after) == "tie" else f"the {result(after)} wins"
        return f"{words}: player {total(after.player)}, banker {total(after.banker)}"

    def how_to_play(self):
        return (
            "Bet on which hand ends nearer to 9. Only the last digit of a total counts. The banker"
            " pays 19 to 20, the player 1 to 1, and a tie 8 to 1. A tie returns the other bets."
        )
