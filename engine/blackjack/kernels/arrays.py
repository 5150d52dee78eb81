"""The hands, one dealer and one policy as arrays."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from twentyone.events import Event, Paid, Settled

from ...basics import I32, U8, U16
from ...rules import BUST, Result, RoundEnd, outcome_of
from ..codes import CODE, PLAYER_BUSTED, codebook_of
from ..hands import ACTIONS, Hands
from ..policies import Actions
from ..table import EVENT_OF, ending_of

I8 = NDArray[np.int8]
Truths = NDArray[np.bool_]
MOST_TENTHS = 600
"""Tables by amount start at minus this."""
NO_EVENT = 0


class HandArrays(NamedTuple):
    """By hand, as in `Hands`. `pay` is by the player's hand and the dealer's."""

    value_of: U8
    add: U16
    after: U16
    actions: I8
    total: U8
    bust: Truths
    natural: Truths
    stands: Truths
    ends_at_peek: Truths
    dealer_draws: Truths
    pay: I8
    max_hands: int


class LogArrays(NamedTuple):
    """How events are written, and how endings are numbered: as a sum of three parts."""

    action_code: U8
    paid_code: U8
    """By amount."""
    settled_code: U8
    """By result."""
    result_part: I32
    """By result."""
    player_part: I32
    """By the player's last hand."""
    dealer_part: I32
    """By the dealer's hand. One who does not play and has no natural adds nothing."""


def hand_arrays(hands: Hands, threshold: int, actions: Actions) -> HandArrays:
    pay = np.zeros((len(hands.hands),) * 2, np.int8)
    pay[:, hands.dealers] = hands.pay
    flags = (
        hands.bust,
        hands.natural,
        hands.stands,
        hands.ends_at_peek,
        hands.dealer_draws(threshold),
    )
    bust, natural, stands, ends_at_peek, dealer_draws = np.array(flags)
    return HandArrays(
        value_of=np.array(hands.value_of, np.uint8),
        add=np.array(hands.add, np.uint16),
        after=np.array(hands.after, np.uint16),
        actions=np.array(actions, np.int8),
        total=np.array([hand.total for hand in hands.hands], np.uint8),
        bust=bust,
        natural=natural,
        stands=stands,
        ends_at_peek=ends_at_peek,
        dealer_draws=dealer_draws,
        pay=pay,
        max_hands=hands.game.max_hands,
    )


def _results(hands: Hands) -> list[int]:
    """Every net amount that a round may have."""
    pays: dict[bool, set[int]] = {False: set(), True: set()}
    for hand, row in zip(hands.hands, hands.pay, strict=True):
        pays[hand.split] |= {*row}
    sums, found = pays[True], set(pays[False])
    for _ in range(hands.game.max_hands - 1):
        found |= (sums := {a + b for a in sums for b in pays[True]})
    return sorted({a + b for a in found for b in (0, *hands.game.insurance_amounts)})


def log_arrays(hands: Hands, threshold: int) -> tuple[LogArrays, list[RoundEnd]]:
    """The arrays, and the ending that each number stands for."""
    final: list[Result] = [
        BUST if bust else hand.total for hand, bust in zip(hands.hands, hands.bust, strict=True)
    ]
    draws, results = hands.dealer_draws(threshold), _results(hands)
    players = [
        *dict.fromkeys(r for r, hand in zip(final, hands.hands, strict=True) if hand.size > 1)
    ]
    dealers = [None, *dict.fromkeys(final[n] for n in hands.dealers if not draws[n])]
    code: dict[Event, int] = {event: n for n, event in codebook_of(hands.game).events.items()}
    amounts = range(-MOST_TENTHS, MOST_TENTHS + 1)
    result_part = np.zeros(len(amounts), np.int32)
    result_part[MOST_TENTHS + np.array(results)] = (
        np.arange(len(results)) * len(players) * len(dealers)
    )
    action_codes = [CODE[EVENT_OF[each]] if each in EVENT_OF else NO_EVENT for each in ACTIONS]
    arrays = LogArrays(
        action_code=np.array([*action_codes, PLAYER_BUSTED], np.uint8),
        paid_code=np.array([code.get(Paid(tenths), 0) for tenths in amounts], np.uint8),
        settled_code=np.array([CODE[Settled(outcome_of(tenths))] for tenths in amounts], np.uint8),
        result_part=result_part,
        player_part=np.array(
            [players.index(r) * len(dealers) if r in players else 0 for r in final], np.int32
        ),
        dealer_part=np.array([dealers.index(r) if r in dealers else 0 for r in final], np.int32),
    )
    endings = [
        ending_of(tenths, player, dealer)
        for tenths, player, dealer in product(results, players, dealers)
    ]
    return arrays, endings
