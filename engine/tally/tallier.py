"""Puts a question to the event ids of legal rounds. Importing this loads numba."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import islice
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from ..arrays import I64, U32
from ..errors import UsageError
from ..play import EncodedRounds, Match, Scan
from ..query import PAYOFF, Field, GroupKey, Question, paired
from ..rules import ParsedEvent
from ..stats import Cell, as_field_value, described
from ..workers import Progress
from .distinct import combinations_in
from .field_table import ID_BITS, UNKNOWN, FieldArrays, FieldTable, joined, round_ends, tally

FIRST_TO_LEARN = 64  # rounds to learn from before the kernel tries again; it doubles each time
SMALL_TABLE = 100  # columns
Trace = Callable[[], U32]
"""Checks the rounds, and gives their event ids. It is called only if those are needed."""


class Counts(NamedTuple):
    """The rounds that meet the conditions: by group and payoff, and by their last event's id."""

    groups: Counter[tuple[Any, ...]]
    last_events: I64
    bets: Counter[tuple[Any, ...]]
    """By bet and payoff."""


class Column(NamedTuple):
    """A value for each round, as its number in a short list."""

    numbers: U32
    values: list[Any]


def _passes(
    fields: Sequence[Field], events: Mapping[int, ParsedEvent]
) -> list[tuple[Sequence[Field], FieldTable]]:
    """A table for each pass over the events. Two small fields share one, which halves the time."""
    if len(fields) == 2 and all(field.kind is not object for field in fields):
        table = FieldTable(paired(*fields), events)
        if table.width <= SMALL_TABLE:
            return [(fields, table)]
    return [([field], FieldTable(field, events)) for field in fields]


class Tallier:
    """Folds fields over the rounds of one match. Threads may share it."""

    def __init__(self, match: Match, question: Question, scan: Scan) -> None:
        self._match, self._question, self._scan = match, question, scan
        folded = [field for field in question.fields if not field.of_rounds]
        self._passes = _passes(folded or [PAYOFF], scan.parsed_events)
        self._learning = Lock()
        self._turn = Lock() if scan.is_growing else nullcontext()
        """New event ids rearrange the tables, so with such a scan the threads take turns."""
        self._byte_tables: dict[FieldTable, FieldArrays | None] = {}
        self._index_endings()

    def _index_endings(self) -> None:
        events = self._scan.parsed_events
        self._known_events, self._id_count = len(events), max(events, default=0) + 1
        self._endings = {event_id: each.ending for event_id, each in events.items() if each.ending}
        payoffs = [ending.payoffs for ending in self._endings.values()]
        places = {payoff: place for place, payoff in enumerate(dict.fromkeys(payoffs))}
        numbers = np.zeros(self._id_count, np.uint32)
        numbers[list(self._endings)] = [places[payoff] for payoff in payoffs]
        self._payoffs = Column(numbers, [*places])
        """By event id."""

    def _fold_bytes(self, table: FieldTable, encoded: EncodedRounds) -> tuple[U32, U32] | None:
        """What `_fold` gives, if the rounds are legal and the table has nothing to learn."""
        arrays, automaton = self._byte_tables.get(table), self._scan.automaton
        if not (arrays and automaton and automaton.may_read(encoded)):
            return None
        last_events, finals = np.empty((2, len(encoded.rounds)), np.uint32)
        tally(arrays, np.frombuffer(encoded.content, np.uint8), last_events, finals)
        if not finals.all():
            return None
        return finals & np.uint32(2**ID_BITS - 1), finals >> np.uint32(ID_BITS)

    def _fold(self, table: FieldTable, event_ids: U32, rounds: range) -> tuple[U32, U32]:
        """Each round's last event id and final value. The table learns any round that it lacks."""
        last_events, finals = np.empty((2, len(rounds)), np.uint32)
        to_learn = FIRST_TO_LEARN
        while True:
            tally(table.arrays, event_ids, last_events, finals)
            if finals.all():
                return last_events, finals
            lost = np.flatnonzero(finals == UNKNOWN)
            ends = round_ends(self._scan.ends.view(np.uint8), event_ids, len(rounds))
            with self._learning:
                for index in lost[:to_learn].tolist():
                    start = ends[index - 1] if index else 0
                    try:
                        finals[index] = table.learn(event_ids[start : ends[index]].tolist())
                    except UsageError as error:
                        raise type(error)(f"in round {rounds[index]:,}, {error}") from error
                if self._scan.automaton:
                    self._byte_tables[table] = joined(table, self._scan.automaton)
            if len(lost) <= to_learn:
                return last_events, finals
            to_learn *= 2

    def _columns(
        self, encoded: EncodedRounds, trace: Trace
    ) -> tuple[I64 | None, list[Column], U32]:
        """The places of the rounds that meet the conditions, their values and last event ids.

        The values are those of the question's `keys`, and then of any bet.
        """
        folded = [self._fold_bytes(table, encoded) for _, table in self._passes]
        event_ids = np.empty(0, np.uint32) if all(folded) else trace()
        question, events = self._question, self._scan.parsed_events
        if len(events) > self._known_events:
            self._index_endings()
            for _, table in self._passes:
                table.add_events(events)
        found = {f: Column(*f.of_rounds(encoded)) for f in question.fields if f.of_rounds}
        for (fields, table), done in zip(self._passes, folded, strict=True):
            last_events, finals = done or self._fold(table, event_ids, encoded.rounds)
            for place, field in enumerate(fields):
                values = [v and v[place] for v in table.finals] if fields[1:] else table.finals[:]
                found[field] = Column(finals, values)
        columns = [found[field] for field in question.keys]
        columns += [found[question.wager.field]] if question.wager else []
        if not question.where:
            return None, columns, last_events
        meets = np.ones(len(encoded.rounds), np.bool_)
        for field in {each.field for each in question.where}:
            finals, values = found[field]
            meets &= np.array([question.admits(field, value) for value in values]).take(finals)
        kept = np.flatnonzero(meets)
        columns = [Column(numbers[kept], values) for numbers, values in columns]
        return kept, columns, last_events[kept]

    def select(self, encoded: EncodedRounds, trace: Trace) -> tuple[I64, list[Column]]:
        """The places of the rounds that meet the conditions, and their values of each `by`."""
        with self._turn:
            kept, columns, _ = self._columns(encoded, trace)
        return np.arange(len(encoded.rounds)) if kept is None else kept, columns

    def count(self, encoded: EncodedRounds, trace: Trace) -> Counts:
        with self._turn:
            _, columns, last_events = self._columns(encoded, trace)
        last_ids = last_events.astype(np.intp)  # or else each of their uses would convert them
        payoffs = Column(self._payoffs.numbers.take(last_ids), self._payoffs.values)
        bets = _rows([columns.pop(), payoffs]) if self._question.wager else Counter()
        by_id = np.bincount(last_ids, minlength=self._id_count)
        return Counts(_rows([*columns, payoffs]), by_id, bets)

    def cell(self, parts: Iterable[tuple[Counts, int]], progress: Progress | None) -> Cell:
        """The cell of several chunks, each given as its counts and its number of rounds."""
        groups: Counter[tuple[Any, ...]] = Counter()
        bets: Counter[Any] = Counter()
        keys: set[GroupKey] = set()
        names, of = [field.name for field in self._question.by], self._question.of
        last_events, examined = np.zeros(self._id_count, np.int64), 0
        for counts, rounds in parts:
            known = len(groups)
            groups.update(counts.groups)
            for row in islice(groups, known, None):
                keys.add(row[: len(names)])
                if of and row[-2] is not None:
                    as_field_value(of.name, row[-2])
            self._question.check_group_count(len(keys))
            if (missing := len(counts.last_events) - len(last_events)) > 0:
                last_events = np.pad(last_events, (0, missing))
            last_events[: len(counts.last_events)] += counts.last_events
            bets.update(counts.bets)
            examined += rounds
            if progress:
                progress(rounds)
        endings = [(ending, int(last_events[i])) for i, ending in self._endings.items()]
        payoffs = [(row[: len(names)], row[-1], count) for row, count in groups.items()]
        cell, wager = self._match.cell(endings).with_groups(names, payoffs), self._question.wager
        return evolve(
            described(cell, of.name, [(r[:-1], n) for r, n in groups.items()]) if of else cell,
            betting=wager.betting(bets) if wager and bets else None,
            left_out=examined - groups.total(),
        )


def _rows(columns: list[Column]) -> Counter[tuple[Any, ...]]:
    """How many rounds have each combination of values."""
    numbers, counts = _combinations(columns)
    values = (map(c.values.__getitem__, n) for c, n in zip(columns, numbers, strict=True))
    rows: Counter[tuple[Any, ...]] = Counter()
    for row, count in zip(zip(*values, strict=True), counts, strict=True):
        rows[row] += count
    return rows


def _combinations(columns: list[Column]) -> tuple[list[list[int]], list[int]]:
    """The combinations of numbers that occur, as a list for each column, and their counts."""
    if len(columns) > 2 and columns[0].numbers is columns[1].numbers:  # they shared a pass
        rest, sums = _combinations(columns[1:])
        return [rest[0], *rest], sums
    found = combinations_in([c.numbers for c in columns], [len(c.values) or 1 for c in columns])
    return found.found.tolist(), found.counts.tolist()
