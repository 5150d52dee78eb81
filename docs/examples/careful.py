"""A policy for the dice duel: hold on 19, and also on 17 exactly."""

from twentyone.engine import DiceState, Move


def careful(state: DiceState) -> Move:
    return Move.HOLD if state.player >= 19 or state.player == 17 else Move.DRAW
