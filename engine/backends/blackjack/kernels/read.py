"""Blackjack's `Scan`, and the kernels that read rounds once they have been found legal."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy import uint32, uint64

from twentyone.events import Paid, Seat, Settled
from twentyone.events.codebook import ROUND_ENDS
from twentyone.events.money import TENTHS

from ....arrays import I32, I64, U8, U32
from ....jit import kernel, signed
from ....play import EncodedRounds, Match, Scan
from ....rules import ParsedEvent, outcome_of
from ....stats import Cell
from ..arrays import IS_CARD, HandArrays, LogArrays
from ..codes import CODE_COUNT, DEALER_BUSTED, DEALER_CARDS, DEALER_HELD, PLAYER_CARDS
from ..hands import BUSTS, EMPTY, HIT, SPLIT, STAND, SURRENDER
from ..shoe import played_before
from .check import CARD_OF, count_recorded, is_seats_card, tables_to_try
from .match_arrays import compiled


@kernel
def cards_by_seat(data: U8) -> tuple[int, int]:
    player = dealer = uint32(0)
    for index in range(len(data)):
        player = uint32(player + uint32(is_seats_card(data[index], PLAYER_CARDS)))
        dealer = uint32(dealer + uint32(is_seats_card(data[index], DEALER_CARDS)))
    return int(player), int(dealer)


@kernel
def trace(hands: HandArrays, log: LogArrays, tenths: I32, totals: int, data: U8) -> U32:
    """Each event's id: its code times `totals` plus its total, or after all those, its ending."""
    event_ids = np.empty(len(data), np.uint32)
    action_of = np.full(CODE_COUNT, HIT, np.uint8)  # which leaves a hand as it is
    for each, own_code in enumerate(log.action_code):
        action_of[own_code] = each
    player = dealer = half = signed(EMPTY)
    result, played, is_finished = log.zero, False, False
    for index, code in enumerate(data):
        if code < ROUND_ENDS:
            dealers = log.dealer_part[dealer] if played or hands.natural[dealer] else 0
            ending = log.result_part[result] + log.player_part[player] + dealers
            event_ids[index] = CODE_COUNT * totals + ending
            player = dealer = half = signed(EMPTY)
            result, played, is_finished = log.zero, False, False
        elif PLAYER_CARDS <= code < DEALER_CARDS:
            player, is_finished = half if is_finished else player, False
            player = signed(hands.add[player, hands.value_of[CARD_OF[code]]])
            event_ids[index] = code * totals + hands.total[player]
        elif IS_CARD[code]:
            dealer = signed(hands.add[dealer, hands.value_of[CARD_OF[code]]])
            event_ids[index] = code * totals + hands.total[dealer]
        else:
            action, stops = action_of[code], (code == DEALER_HELD) | (code == DEALER_BUSTED)
            player = signed(hands.after[player, action])
            half = player if action == SPLIT else half
            is_finished |= (action == STAND) | (action == SURRENDER) | (action == BUSTS)
            result, played = result + tenths[code], played | stops
            event_ids[index] = code * totals + hands.total[dealer if stops else player]
    return event_ids


@kernel
def round_results(tenths: I32, zero: int, data: U8, rounds: int) -> U32:
    """Each round's net result in tenths, plus `zero` so that none is negative."""
    results, count, result = np.empty(rounds + 1, np.uint32), uint64(0), zero
    for code in data:
        results[count] = result = result + tenths[code]
        count += uint64(code < ROUND_ENDS)
        result = zero if code < ROUND_ENDS else result
    return results[:rounds]


class ShoeScan(Scan):
    """Reads recorded rounds. It counts each ending, and after those each seat's cards."""

    def __init__(self, match: Match) -> None:
        self._arrays, self._counter, self._endings = compiled(match)
        self._tables = tables_to_try(self._arrays, self._counter)
        self._totals = int(self._arrays.hands.total.max()) + 1
        events = [*match.codec.codebook.events.items()]
        tenths = [event.tenths if isinstance(event, Paid) else 0 for _, event in events]
        self._tenths = np.array(tenths, np.int32)
        parsed = {
            code * self._totals + total: ParsedEvent(
                event, total if getattr(event, "seat", None) else None, None
            )
            for (code, event), total in product(events[ROUND_ENDS:], range(self._totals))
        }
        for event_id, ending in enumerate(self._endings, CODE_COUNT * self._totals):
            parsed[event_id] = ParsedEvent(Settled(outcome_of(ending.payoffs[0])), None, ending)
        super().__init__(match, parsed)

    def _count_endings(self, encoded: EncodedRounds) -> I64 | None:
        played = played_before(encoded)
        earlier = count_recorded(self._arrays, self._counter, self._tables, played)
        both = count_recorded(self._arrays, self._counter, self._tables, played + encoded.content)
        if earlier is None or both is None or both.sum() - earlier.sum() != len(encoded.rounds):
            return None
        return both - earlier

    def count(self, encoded: EncodedRounds) -> I64 | None:
        if (counts := self._count_endings(encoded)) is None:
            return None
        return np.append(counts, cards_by_seat(np.frombuffer(encoded.content, np.uint8)))

    def cell(self, counts: I64 | None) -> Cell:
        *by_ending, player, dealer = [0, 0] if counts is None else counts.tolist()
        endings = zip(self._endings, by_ending, strict=False)
        draws = {Seat.PLAYER: player, Seat.DEALER: dealer}
        cell: Cell = self._match.cell(endings, draws)
        return cell

    def trace(self, encoded: EncodedRounds) -> U32 | None:
        if self._count_endings(encoded) is None:
            return None
        data = np.frombuffer(encoded.content, np.uint8)
        return trace(self._arrays.hands, self._arrays.log, self._tenths, self._totals, data)

    def payoffs(self, encoded: EncodedRounds) -> tuple[U32, I64, int] | None:
        if self._count_endings(encoded) is None:
            return None
        zero, data = self._arrays.log.zero, np.frombuffer(encoded.content, np.uint8)
        results = round_results(self._tenths, zero, data, len(encoded.rounds))
        return results, np.arange(-zero, zero + 1), TENTHS


scan_of = lru_cache(maxsize=4)(ShoeScan)
