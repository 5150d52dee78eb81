"""Puts a question to encoded rounds, through the tally kernel. Importing this loads numba."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import prod
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from ..basics.errors import TwentyOneError, UsageError
from ..compiler.arrays import I64, U32
from ..compiler.field_table import UNKNOWN, FieldTable
from ..compiler.parser import build_parser
from ..games.referee import Ending
from ..kernels.fold import list_events, overdraws
from ..kernels.tally import round_ends, tally
from ..questions.fields import OUTCOME
from ..questions.question import GroupKey, Question
from ..statistics.cells import Cell
from ..statistics.groups import count_groups
from .match import Match
from .workers import Progress

FIRST_LESSON = 64  # rounds to learn from before the kernel tries again; it doubles each time
MOST_BINS = 2**16  # up to here, counting every combination is faster than sorting the rounds
Counts = Counter[tuple[GroupKey, Ending]]
"""How many rounds of each group had each ending."""


class IllegalBytesError(TwentyOneError):
    """Bytes that are not so many legal rounds. Whoever read them knows how to say more."""


class Column(NamedTuple):
    """A value for each round, as its number in a short list."""

    numbers: U32
    values: list[Any]


class Tallier:
    """Folds fields over the rounds of one match. Threads may share it."""

    def __init__(self, match: Match, question: Question) -> None:
        self._match, self._question = match, question
        self._parser, events = build_parser(match.graph, match.moves)
        self._tables = {
            field: FieldTable(field, self._parser, events) for field in question.fields or [OUTCOME]
        }
        endings = {parsed.ending: event_id for event_id, parsed in events.items() if parsed.ending}
        self._endings = list(endings)
        self._ending_number = np.zeros(self._parser.id_count, np.uint32)
        self._ending_number[list(endings.values())] = range(len(endings))
        self._learning = Lock()

    def _learn(self, table: FieldTable, content: bytes, number: int) -> int:
        if (event_ids := list_events(self._parser, content)) is None:
            raise IllegalBytesError(f"round {number:,} is illegal")
        try:
            return table.learn(event_ids.tolist())
        except UsageError as error:
            raise type(error)(f"in round {number:,}, {error}") from error

    def _fold(self, table: FieldTable, content: bytes, rounds: range) -> tuple[U32, U32]:
        """Each round's last event id and final value. Rounds that the table lacks teach it."""
        data, lesson = np.frombuffer(content, np.uint8), FIRST_LESSON
        last_events, finals = np.empty((2, len(rounds)), np.uint32)
        while True:
            if not tally(self._parser, table.arrays, data, last_events, finals):
                raise IllegalBytesError("the events do not make up the rounds")
            if finals.all():
                return last_events, finals
            lost, ends = np.flatnonzero(finals == UNKNOWN), round_ends(data, len(rounds))
            with self._learning:
                for index in lost[:lesson].tolist():
                    start = ends[index - 1] if index else 0
                    finals[index] = self._learn(table, content[start : ends[index]], rounds[index])
            if len(lost) <= lesson:
                return last_events, finals
            lesson *= 2

    def _columns(self, content: bytes, rounds: range) -> tuple[I64 | slice, list[Column]]:
        """The places of the rounds that meet the conditions, their values, and their endings."""
        if self._parser.copies and overdraws(self._parser, np.frombuffer(content, np.uint8)):
            raise IllegalBytesError("a card comes too often")
        found, meets = {}, np.ones(len(rounds), np.bool_)
        for field, table in self._tables.items():
            last_events, finals = self._fold(table, content, rounds)
            found[field] = Column(finals, values := table.finals[:])
            if any(each.field is field for each in self._question.where):
                meets &= np.array([self._question.admits(field, v) for v in values]).take(finals)
        kept = np.flatnonzero(meets) if self._question.where else slice(None)
        columns = [Column(found[f].numbers[kept], found[f].values) for f in self._question.by]
        return kept, [*columns, Column(self._ending_number.take(last_events[kept]), self._endings)]

    def select(self, content: bytes, rounds: range) -> tuple[I64, list[Column]]:
        """The places of the rounds that meet the conditions, and their values of each `by`."""
        kept, columns = self._columns(content, rounds)
        return np.arange(len(rounds))[kept], columns[:-1]

    def count(self, content: bytes, rounds: range) -> Counts:
        """The rounds that meet the conditions, by group and ending."""
        columns = self._columns(content, rounds)[1]
        numbers, counts = _combinations(columns)
        *keys, ends = (map(c.values.__getitem__, n) for c, n in zip(columns, numbers, strict=True))
        groups = zip(*keys, strict=True) if keys else [()] * len(counts)
        return Counter(dict(zip(zip(groups, ends, strict=True), counts, strict=True)))

    def cell(self, parts: Iterable[tuple[Counts, int]], progress: Progress | None) -> Cell:
        """The cell of several chunks, each given as its counts and its number of rounds."""
        total: Counts = Counter()
        keys: set[GroupKey] = set()
        examined = 0
        for counts, rounds in parts:
            known = len(total)
            total.update(counts)
            keys.update(key for key, _ in islice(total, known, None))
            self._question.check_group_count(len(keys))
            examined += rounds
            if progress:
                progress(rounds)
        endings = [(ending, count) for (_, ending), count in total.items()]
        outcomes = [(key, ending.outcome, count) for (key, ending), count in total.items()]
        return evolve(
            Cell.count(self._match.matchup, endings, self._match.game.seats),
            groups=count_groups([field.name for field in self._question.by], outcomes),
            left_out=examined - total.total(),
        )


def _combinations(columns: list[Column]) -> tuple[list[list[int]], list[int]]:
    """The combinations of numbers that occur, as a list for each column, and their counts."""
    sizes = [len(column.values) for column in columns]
    if prod(sizes) >= 2**63:
        found, counts = np.unique([c.numbers for c in columns], axis=1, return_counts=True)
        return found.tolist(), counts.tolist()
    codes = columns[0].numbers.astype(np.int64)
    for column, size in zip(columns[1:], sizes[1:], strict=True):
        codes *= size
        codes += column.numbers
    if prod(sizes) <= MOST_BINS:
        bins = np.bincount(codes)
        counts = bins[found := np.flatnonzero(bins)]
    else:
        found, counts = np.unique(codes, return_counts=True)
    return [row.tolist() for row in np.unravel_index(found, sizes)], counts.tolist()
