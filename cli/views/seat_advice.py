"""The advice for a `Rules` game in a terminal."""

from collections.abc import Sequence
from typing import Any

from twentyone.engine import Advice, Choice, Rules, ToMove
from twentyone.engine.rules import general_referee_of, seat_words
from twentyone.engine.statistics import value_words

from ..terminal import paragraph, say
from .captions import seating_words
from .moves import word_for
from .screens import show_sheet
from .seat_sheets import advised_seats, payoff_words, seat_list
from .sheets import Sheet, sheet_of

MOST_STATES = 2000  # with --full
OPENING_MOVES = 6


def _ranked(choice: Choice, game: Rules[Any], is_share: bool) -> list[tuple[str, str]]:
    """Each move's words and worth, from the best down."""
    moves = sorted(choice.values, key=lambda move: (move != choice.best, -choice.values[move]))
    return [(word_for(m, game), payoff_words(float(choice.values[m]), is_share)) for m in moves]


def _states(choices: Sequence[Choice], game: Rules[Any], is_share: bool) -> Sheet:
    rows = []
    for choice in choices:
        best, second, *_ = *_ranked(choice, game, is_share), ("", "")
        rows.append(
            {f"{name} ": value_words(value) for name, value in choice.state.items()}
            | dict(zip(("Best", "Worth", "Next best", " Worth"), (*best, *second), strict=True))
        )
    return sheet_of("The two best moves in each state", rows)


def _opens_with_a_choice(game: Rules[Any], seat: int) -> bool:
    referee = general_referee_of(game)
    turn = referee.turn(referee.initial)
    return isinstance(turn, ToMove) and turn.seat == seat and len(turn.moves) > 1


def show_seat_advice(advice: Advice, game: Rules[Any], *, full: bool) -> None:
    seats = advised_seats(advice)
    own = seats[advice.seat]
    paragraph(f"{advice.title}. {seating_words([seat.policy for seat in seats])}", bold=True)
    show_sheet(seat_list(seats))
    notes = "--csv gives the best move in every state, and what each move is worth there."
    if full and advice.states:
        show_sheet(_states(advice.states[:MOST_STATES], game, own.is_share))
        if advice.states[MOST_STATES:]:
            notes = f"Those are the first {MOST_STATES:,} of {len(advice.states):,}. {notes}"
    elif _opens_with_a_choice(game, advice.seat):
        moves = _ranked(advice.states[0], game, own.is_share)[:OPENING_MOVES]
        show_sheet(Sheet("The best opening moves", ["", "Worth"], [[*each] for each in moves]))
    say()
    paragraph(notes)
    say()
    worth = payoff_words(own.payoff, own.is_share)
    result = f"wins {worth} of rounds" if own.is_share else f"makes {worth} a round"
    paragraph(f"With best play, {seat_words(advice.seat)} {result}.", bold=True)
