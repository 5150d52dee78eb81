"""The `ReviewSums` of blackjack. Importing this loads numba.

A mistake costs what it loses against exact play off the top. The chart's move is never a mistake,
and nor is a person's move that was the best for the cards seen, which is what a hint names.
Where an index has a say, any other move is a mistake, and costs what it loses for the cards seen.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from heapq import nlargest
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from attrs import evolve

from twentyone.events import Dealt, Event, Paid, Seat, Settled, Shuffled
from twentyone.events.money import TENTHS

from ....arrays import U32
from ....games import BlackjackState
from ....play import MAX_MISTAKES, CarryOver, Decision, Match, ReviewSums, Round, Scan, WrongCell
from ....rules import HUMAN, PLAYER, Action, AnyMove, Moment
from ....stats import row_words
from ..codes import CODE
from ..strategy import COLUMNS, INSURANCE, UPS, pair_row, points, total_row
from ..table import PlainTable, action_shown_by, has_offer, reply
from .best_play import OffTheTop, Values, best_of, columns, insurance_values, values_at
from .up_cards import without

END, DROPPED = 255, 254
PLAYER_VALUES, DEALER_VALUES = 128, 160
"""Rounds are compared as bytes. A card is one of these plus its value, and an action its code."""
MOST_KEPT = 2**17  # judged rounds
ByTheCount = Callable[[Sequence[Moment], BlackjackState, CarryOver], tuple[Action, str] | None]


class Made(NamedTuple):
    """An action that the player chose."""

    state: BlackjackState
    action: Action
    before: Sequence[Moment]
    """The round up to the choice."""
    event: int
    """The number of the first event after it, not being a shuffle."""


class Judged(NamedTuple):
    """How many decisions a round had, and its mistakes, each with its cell of the chart."""

    choices: int
    mistakes: list[tuple[Decision, WrongCell]]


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
    return against.choices(cards, legal, hand, in_play)


class ShoeReviewSums(ReviewSums):
    def __init__(
        self, match: Match, table: PlainTable, best: OffTheTop, by_the_count: ByTheCount
    ) -> None:
        super().__init__(Fraction(-best.edge))
        self._match, self._table, self._best = match, table, best
        self._by_the_count, self.needs_reducers = by_the_count, bool(match.backend.options)
        self._sees_the_shoe = match.player == HUMAN or bool(match.backend.options)
        """Only a person or a counter thinks about insurance, and about earlier rounds' cards."""
        self._cells: dict[object, WrongCell] = {}
        self._judged: dict[bytes, Judged] = {}

    @property
    def wrong_cells(self) -> list[WrongCell]:
        return sorted(self._cells.values(), key=lambda cell: cell.cost, reverse=True)

    def _choices(self, moments: Sequence[Moment]) -> Iterator[Made]:
        own = (each for each in enumerate(moments, 1) if not isinstance(each[1].event, Shuffled))
        for (last, (_, state, _)), (number, (event, _, _)) in pairwise(own):
            action = None
            while has_offer(state) and action in (None, Action.DECLINE):
                action = action_shown_by(state, event)
                if state.may_surrender or self._sees_the_shoe:
                    yield Made(state, action, moments[:last], number)
                state = self._table.declined(state)
            if action in (None, Action.DECLINE) and self._table.has_choice(state):
                yield Made(state, action_shown_by(state, event), moments[:last], number)

    def _values_for_cards_seen(self, made: Made) -> dict[AnyMove, float]:
        hints = self._match.solver.hints(made.before, made.state, self.carried)
        return {hint.move: hint.value for hint in hints}

    def _against_the_chart(self, made: Made) -> tuple[Action, Action, Fraction] | None:
        """For a mistake: the chart's move, the best one, and what it cost."""
        state, action = made.state, made.action
        hands, (cards, hand) = self._best.hands, state.holding
        legal, up = self._table.in_question(state), self._table.up(state)
        wishes = [Action.DECLINE, *self._best.strategy(hand, points(up))]
        charted = reply(state, next(each for each in wishes if each in legal), insures=False)
        if action == charted:
            return None
        held = tuple(sorted(columns(hands, cards)))
        in_play = len(state.player) if {Action.SPLIT, Action.SURRENDER} & {*legal} else 1
        split_hand = hands.numbers[hand] if len(state.player) > 1 else None
        values = values_at(state, _values(self._best, held, up - 1, split_hand, legal, in_play))
        if not (cost := Fraction(values[best := best_of(values)] - values[action])):
            return None
        if self._sees_the_shoe and (seen := self._values_for_cards_seen(made))[action] == max(
            seen.values()
        ):
            return None
        return charted, best, cost

    def _against_the_index(self, made: Made, due: Action) -> tuple[Action, Action, Fraction] | None:
        if made.action == due:
            return None
        values = self._values_for_cards_seen(made)
        return due, due, Fraction(max(0, values[due] - values[made.action]))

    def _mistake(self, number: int, made: Made) -> tuple[Decision, WrongCell] | None:
        state, action, (cards, hand) = made.state, made.action, made.state.holding
        due, why = self._by_the_count(made.before, state, self.carried) or (None, "")
        if not (
            found := self._against_the_index(made, due) if due else self._against_the_chart(made)
        ):
            return None
        charted, best, cost = found
        legal, column = self._table.in_question(state), COLUMNS[UPS.index(self._table.up(state))]
        row = pair_row(hand) if Action.SPLIT in legal else total_row(hand)
        words = f"{row_words(row)} against {column}"
        if state.offered:
            row, words = INSURANCE, "the offer of insurance"
        words += f" ({why})" if why else ""
        return (
            Decision(number, hand.total, action, best, cost, words, cards, made.event),
            WrongCell(row, column, action, charted, 1, cost, number, cards),
        )

    def _judge(self, number: int, moments: Sequence[Moment], most: int | None = None) -> Judged:
        judged = [self._mistake(number, made) for made in islice(self._choices(moments), most)]
        return Judged(len(judged), [each for each in judged if each])

    def _add(self, judged: Judged, times: int) -> None:
        self.choices += times * judged.choices
        for _, cell in judged.mistakes:
            self.cost += times * cell.cost
            key = cell.hand, cell.up, cell.move, cell.best
            old = self._cells.get(key) or evolve(cell, times=0, cost=Fraction(0))
            cost = old.cost + times * cell.cost
            self._cells[key] = evolve(old, times=old.times + times, cost=cost)

    def add_first_moves(self, played: Round, moves: int, events: int, *, detailed: bool) -> None:
        """This goes by the number of moves, since declining an offer leaves no event."""
        self._add(judged := self._judge(played.number, played.moments, moves), 1)
        for mistake, _ in judged.mistakes:
            self.keep(mistake)

    def add_round(self, played: Round, *, detailed: bool) -> None:
        self._add(judged := self._judge(played.number, played.moments), 1)
        for mistake, _ in judged.mistakes:
            self.keep(mistake)
        if self._sees_the_shoe:
            self.carried = self._match.codec.carried_after_round(played, self.carried)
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
        """Rounds in which a computer did the same are judged once."""
        stops = np.flatnonzero(scan.ends[event_ids]) + 1
        for event_id, count in Counter(event_ids[stops - 1].tolist()).items():
            ending = scan.parsed_events[event_id].ending
            assert ending
            self.result += count * ending.payoffs[PLAYER]
        if len(self._judged) > MOST_KEPT:
            self._judged.clear()

        def judge(place: int) -> Judged:
            ids = event_ids[stops[place - 1] if place else 0 : stops[place]].tolist()
            events = (scan.parsed_events[event_id].event for event_id in ids)
            return self._judge(rounds[place], [*self._table.moments(BlackjackState(), events)])

        parts = self._players_parts(scan, event_ids)
        places = dict(zip(reversed(parts), reversed(range(len(parts))), strict=True))
        worst = {}
        for part, times in Counter(parts).items():
            if part not in self._judged:
                self._judged[part] = judge(places[part])
            self._add(judged := self._judged[part], times)
            worst[part] = max((float(each.cost) for each, _ in judged.mistakes), default=0)
        # The rounds that will be listed are judged again, since each has cards of its own.
        bar = float(self.least_cost_kept)
        costly = {place: worst[part] for place, part in enumerate(parts) if worst[part] > bar}
        for place in sorted(nlargest(MAX_MISTAKES, costly, key=costly.__getitem__)):
            for mistake, _ in judge(place).mistakes:
                self.keep(mistake)
