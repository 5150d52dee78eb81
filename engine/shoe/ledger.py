"""The `Ledger` of blackjack, against exact play off the top. Importing this loads numba."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from attrs import evolve

from twentyone.events import Dealt, Event, Paid, Seat, Settled, Shuffled
from twentyone.events.money import TENTHS

from ..compiler.arrays import U32
from ..games.game import Action
from ..games.referee import Moment, tenths_of
from ..matches.ledger import Decision, Ledger, WrongCell
from ..matches.scan import Scan
from ..plain.rounds import Round
from .basic import OffTheTop, Values, best_of
from .codes import CODE
from .hints import columns, insurance_values
from .policies import points
from .solver import without
from .strategy import COLUMNS, UPS, pair_row, row_words, total_row
from .table import BlackjackState, Table, action_shown_by

END, DROPPED = 255, 254
PLAYER_VALUES, DEALER_VALUES = 128, 160
"""A round is told from others by symbols: these plus a card's value, or else an event's code."""
MOST_KEPT = 2**17  # judged rounds


class Judged(NamedTuple):
    """How many decisions a round had, and its mistakes with any wrong cell, all as of round 0."""

    choices: int
    mistakes: list[tuple[Decision, WrongCell | None]]


@lru_cache(maxsize=2**16)
def _values(
    best: OffTheTop,
    cards: tuple[int, ...],
    up: int,
    hand: int | None,
    legal: tuple[Action, ...],
    in_play: int,
) -> Values:
    against = best.against[up]
    if Action.INSURE in legal:
        return insurance_values(best.hands, without(against.shoe, cards), up)
    return against.choices(cards, legal, hand=hand, hands_in_play=in_play)


class ShoeLedger(Ledger):
    def __init__(self, table: Table, best: OffTheTop, *, is_asked_to_insure: bool) -> None:
        super().__init__(Fraction(-best.edge))
        self._table, self._best, self._is_asked_to_insure = table, best, is_asked_to_insure
        self._cells: dict[object, WrongCell] = {}
        self._judged: dict[bytes, Judged] = {}

    @property
    def wrong_cells(self) -> list[WrongCell]:
        return sorted(self._cells.values(), key=lambda cell: cell.cost, reverse=True)

    def _choices(self, moments: Iterable[Moment]) -> Iterator[tuple[BlackjackState, Action]]:
        """Each state in which the player chose, and what they chose."""
        own = (moment for moment in moments if not isinstance(moment.event, Shuffled))
        for (_, state, _), (event, _, _) in pairwise(own):
            if state.offered and self._is_asked_to_insure:
                yield state, action_shown_by(state, event)
            after = evolve(state, offered=False)
            is_insuring = action_shown_by(state, event) == Action.INSURE
            if not is_insuring and self._table.has_choice(after):
                yield after, action_shown_by(after, event)

    def _mistake(self, state: BlackjackState, action: Action) -> tuple[Decision, WrongCell | None]:
        hands, hand, legal = self._best.hands, state.hand, self._table.legal(state)
        cards, up = tuple(sorted(columns(hands, state.holding.cards))), self._table.up(state)
        in_play = len(state.player) if Action.SPLIT in legal else 1
        values = _values(
            self._best, cards, up - 1, hands.numbers[hand] if hand.split else None, legal, in_play
        )
        best, column = best_of(values), COLUMNS[UPS.index(up)]
        cost = Fraction(values[best] - values[action])
        row = pair_row(hand) if Action.SPLIT in legal else total_row(hand)
        words = "the offer of insurance" if state.offered else f"{row_words(row)} against {column}"
        wishes = [Action.DECLINE, *self._best.strategy(hand, points(up)), Action.STAND]
        charted = next(each for each in wishes if each in legal)
        cell = WrongCell("insurance" if state.offered else row, column, action, charted, 1, cost, 0)
        return Decision(
            0, hand.total, action, best, cost, words
        ), cell if action != charted else None

    def _judge(self, moments: Iterable[Moment]) -> Judged:
        judged = [self._mistake(state, action) for state, action in self._choices(moments)]
        return Judged(len(judged), [each for each in judged if each[0].cost])

    def _add(self, judged: Judged, times: int, first_round: int) -> None:
        self.choices += times * judged.choices
        for mistake, cell in judged.mistakes:
            self.cost += times * mistake.cost
            if cell:
                key = cell.hand, cell.up, cell.move, cell.best
                old = self._cells.get(
                    key, evolve(cell, times=0, cost=Fraction(0), first_round=first_round)
                )
                self._cells[key] = evolve(
                    old, times=old.times + times, cost=old.cost + times * cell.cost
                )

    def add_round(self, played: Round, *, detailed: bool) -> None:
        self._add(judged := self._judge(played.moments), 1, played.number)
        for mistake, _ in judged.mistakes:
            self.keep(evolve(mistake, round=played.number))
        self.result += Fraction(sum(e.tenths for e in played.events if isinstance(e, Paid)), TENTHS)

    def _symbol(self, event: Event) -> int:
        if isinstance(event, Dealt):
            first = PLAYER_VALUES if event.seat == Seat.PLAYER else DEALER_VALUES
            return first + self._table.game.value(event.card)
        if isinstance(event, Settled):
            return END
        return CODE[event] if event.seat == Seat.PLAYER else DROPPED

    def _players_parts(self, scan: Scan, event_ids: U32) -> list[bytes]:
        """For each round, what its decisions depend on: the up card and the player's events."""
        by_id = np.zeros(scan.id_count, np.uint8)
        by_id[[*scan.parsed_events]] = [self._symbol(e.event) for e in scan.parsed_events.values()]
        symbols = by_id[event_ids]
        symbols = symbols[symbols != DROPPED]
        is_up = np.roll(symbols == END, 2)
        kept = (symbols < DEALER_VALUES) | (symbols == END) | is_up
        return bytes(symbols[kept].data).split(bytes([END]))[:-1]

    def add_traced(self, scan: Scan, event_ids: U32, rounds: range) -> None:
        """Rounds in which the player did the same are judged once."""
        stops = np.flatnonzero(scan.ends[event_ids]) + 1
        for event_id, count in Counter(event_ids[stops - 1].tolist()).items():
            ending = scan.parsed_events[event_id].ending
            assert ending
            self.result += Fraction(count * tenths_of(ending), TENTHS)
        if len(self._judged) > MOST_KEPT:
            self._judged.clear()
        parts = self._players_parts(scan, event_ids)
        places = dict(zip(reversed(parts), reversed(range(len(parts))), strict=True))
        bar, costly = self.least_cost_kept, {}
        for part, times in Counter(parts).items():
            place = places[part]
            if part not in self._judged:
                ids = event_ids[stops[place - 1] if place else 0 : stops[place]].tolist()
                events = (scan.parsed_events[event_id].event for event_id in ids)
                self._judged[part] = self._judge(self._table.moments(BlackjackState(), events))
            self._add(judged := self._judged[part], times, rounds[place])
            costly[part] = [mistake for mistake, _ in judged.mistakes if mistake.cost > bar]
        for number, part in zip(rounds, parts, strict=True):
            for mistake in costly[part]:
                self.keep(evolve(mistake, round=number))
