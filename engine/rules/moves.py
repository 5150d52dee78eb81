"""What a seat may choose."""

from enum import StrEnum


class Move(StrEnum):
    """What a seat may choose."""

    DRAW = "draw"
    HOLD = "hold"


class Action(StrEnum):
    """What a blackjack player may choose. Only a person is asked about insurance."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"


AnyMove = Move | Action
