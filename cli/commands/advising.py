"""`advise`."""

from typing import Annotated

from twentyone import engine

from ..flags import (
    CardCount,
    DealerPolicy,
    Full,
    IndexSets,
    SeatPolicy,
    TableFormat,
    Typed,
    one_policy,
    seat_policies,
    text,
)
from ..settings import GameFlags
from ..views.advice import advice_rows, show_advice, show_choice
from ..views.counting import show_correlations, show_counting
from ..views.data import advice_data, choice_data, print_csv, print_json


def advise(
    settings: GameFlags,
    form: TableFormat,
    dealer: DealerPolicy = None,
    seat: SeatPolicy = None,
    hand: Annotated[Typed, text("--hand", "CARDS", "Blackjack: one hand, such as 8,8.")] = None,
    up: Annotated[Typed, text("--up", "CARD", "Blackjack: the dealer's up card.")] = None,
    seen: Annotated[Typed, text("--seen", "CARDS", "Blackjack: other cards that are gone.")] = None,
    indices: IndexSets = None,
    count: CardCount = None,
    full: Full = False,
) -> None:
    """Give the best move in every state, as a chart.

    In pig, it gives the opening's value for the first optimal --seat, and the moves with --csv.

    In blackjack, --indices gives those index plays instead, and --count says how good a count is.

    Example: twentyone advise blackjack --hand 8,8 --up 10
    """
    game = settings.every()[0]  # a game with a swept setting is refused, so that is not asked for
    advice = engine.advise(
        game,
        dealer=one_policy("dealer", dealer),
        seats=seat_policies(seat),
        hand=hand,
        up=up,
        seen=seen,
        indices=indices,
        count=count,
    )
    if form.json:
        print_json(advice_data(advice, full=full) | (choice_data(advice.states[0]) if hand else {}))
    elif form.csv:
        print_csv(advice_rows(advice))
    elif hand:
        show_choice(advice, game)
        show_correlations(advice.count)
    elif advice.indices or advice.count:
        show_counting(advice, game, full=full)
    else:
        show_advice(advice, game, full=full)
