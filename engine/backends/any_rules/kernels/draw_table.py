"""A match as one table with a cell for each draw, if its graph has that shape.

It does if no policy uses chance, the round opens with a draw, and all draws have the same total
weight, as in a game with one kind of dice. The moves between draws are folded into the cells.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from ....arrays import I32, I64, U32, U64
from ....jit import Word, inlined, kernel, signed
from ....play import draws_per_word
from ....tally import combinations_in
from ..rules_graph import GraphArrays, RulesGraph
from .codes import LENGTH_SHIFT, Codes

MOST_CELLS, MOST_RADIX, MOST_TEXTS = 2**24, 1296, 256
MOST_PAIRED = 64  # The pairs of so many texts still fit the processor's nearest cache.
TEXT_BITS = 8


class DrawTable(NamedTuple):
    """A row starts at a multiple of `radix`. Rounds start on row 0, and rest on an ending's row."""

    radix: int
    per_word: int
    first_end: int
    """The start of the first ending's row. The others follow it."""
    cells: U32
    """By row and digit: the start of the next row, and in the low byte the number of a text."""
    texts: U64
    """The bytes of a cell's events, and their count in the top byte. Text 0 is empty."""
    digits: U32
    """By byte: a digit that gives the event with that code, as a reader's first guess."""
    gains: I64
    """By seat and text: what its events earn. A game without `gain` has no rows."""
    pairs: U64
    """By two texts in a row: both as one. It is empty unless the texts are few and short."""


@inlined
def _only_choice(graph: GraphArrays, weights: I64, node: int) -> int:
    found = -1
    for choice in range(graph.first_choices[node], graph.first_choices[node + 1]):
        if weights[choice]:
            found = choice if found == -1 else -2
    return found


@kernel
def _fill(
    graph: GraphArrays, weights: I64, words: U64, gains: I64, radix: int, out: tuple[I32, U64, I64]
) -> int:
    """Fills in each cell's next row or `~ending`, text and gains. Returns the row count, or 0."""
    rows, texts, sums = out
    row_of, nodes = np.full(len(graph.seats), -1, np.int32), np.zeros(len(graph.seats), np.int32)
    row_of[0], row, found = 0, 0, 1
    while row < found:
        choice = _only_choice(graph, weights, nodes[row])
        label = graph.choice_labels[choice]
        first, stop = graph.first_entries[label], graph.first_entries[label + 1]
        if stop - first < 2 or graph.entry_bounds[stop - 1] != radix or found * radix > len(rows):
            return 0
        cell = row * radix
        for entry in range(first, stop):
            text = words[graph.entry_events[entry]]
            for seat in range(len(gains)):
                sums[seat, cell] = gains[seat, entry]
            node = graph.targets[graph.first_edges[choice] + entry - first]
            while graph.node_endings[node] < 0:
                later = _only_choice(graph, weights, node)
                if later < 0:
                    return 0
                if graph.first_edges[later + 1] - graph.first_edges[later] > 1:
                    break
                only = graph.first_entries[graph.choice_labels[later]]
                word = words[graph.entry_events[only]]
                for seat in range(len(gains)):
                    sums[seat, cell] += gains[seat, only]
                length, more = text >> LENGTH_SHIFT, word >> LENGTH_SHIFT
                if length + more > uint64(7):
                    return 0
                text += (word - (more << LENGTH_SHIFT) << uint64(8) * length) + (
                    more << LENGTH_SHIFT
                )
                node = graph.targets[graph.first_edges[later]]
            if graph.node_endings[node] < 0 and row_of[node] < 0:
                row_of[node], nodes[found], found = found, node, found + 1
            start = cell
            while cell < row * radix + graph.entry_bounds[entry]:
                for seat in range(len(gains)):
                    sums[seat, cell] = sums[seat, start]
                rows[cell] = (
                    row_of[node] if graph.node_endings[node] < 0 else ~graph.node_endings[node]
                )
                texts[cell], cell = text, cell + 1
        row += 1
    return found


def _pairs(texts: U64) -> U64:
    lengths = texts >> LENGTH_SHIFT
    if len(texts) > MOST_PAIRED or 2 * lengths.max() > 7:
        return texts[:0]
    contents, marks = texts - (lengths << LENGTH_SHIFT), lengths << LENGTH_SHIFT
    joined: U64 = texts[:, None] + (contents << uint64(8) * lengths[:, None]) + marks
    return joined.ravel()


def draw_table(graph: RulesGraph, weights: I64, codes: Codes, gains: I64) -> DrawTable | None:
    arrays, endings = graph.arrays, len(graph.endings)
    opening = [choice for choice in graph.choices_of(0) if weights[choice]]
    radix = sum(weight for _, weight, _ in graph.edges_of(opening[0])) if len(opening) == 1 else 0
    if (
        not 1 < radix <= MOST_RADIX
        or (room := min(len(arrays.seats), MOST_CELLS // radix - endings)) < 1
    ):
        return None
    rows, texts = np.empty(room * radix, np.int32), np.empty(room * radix, np.uint64)
    sums = np.empty((len(gains), len(rows)), np.int64)
    if not (size := radix * _fill(arrays, weights, codes.words, gains, radix, (rows, texts, sums))):
        return None
    listed, numbers = np.unique(np.append(uint64(0), texts[:size]), return_inverse=True)
    earned = np.zeros((0, 0), np.int64)
    if len(gains):  # the same events with other gains count as another text
        kinds = combinations_in([numbers > 0, *np.pad(sums[:, :size], ((0, 0), (1, 0))), numbers])
        listed, earned, numbers = listed[kinds.found[-1]], kinds.found[1:-1].copy(), kinds.places()
    if len(listed) > MOST_TEXTS:
        return None
    starts = np.where(rows[:size] < 0, size + ~rows[:size] * radix, rows[:size] * radix)
    resting = np.repeat(size + np.arange(endings) * radix, radix) << TEXT_BITS
    cells = np.append(starts.astype(np.int64) << TEXT_BITS | numbers[1:], resting).astype(np.uint32)
    digits = np.zeros(256, np.uint32)
    digits[texts[:size].astype(np.uint8)] = np.arange(size) % radix
    return DrawTable(
        radix, draws_per_word(radix), size, cells, listed, digits, earned, _pairs(listed)
    )


@inlined
def ending_at(table: DrawTable, row: Word) -> int:
    return signed(uint32(row - table.first_end) // uint32(table.radix))
