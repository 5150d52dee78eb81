"""Plays and reads rounds on any graph, one event at a time. `lanes.py` is faster where it fits."""

from typing import Any

import numpy as np
from numpy import uint64

from twentyone.events.codebook import ROUND_ENDS

from ....arrays import I32, I64, U8, U32
from ....jit import HALF, Word, inlined, kernel, philox, signed, split, word_at_each_byte
from ....limits import MAX_MOVES, MAX_PLAYERS, MAX_WEIGHT
from ..chance import FIRST_SEATS_STREAM, GAME_STREAM
from ..rules_graph import GraphArrays
from .codes import (
    LENGTH_SHIFT,
    LONGEST_ROUND,
    UINT8,
    UINT32,
    Codes,
    differs,
    number_at,
    read_ending,
    write_ending,
)

FRESH = float(MAX_WEIGHT)
Stream = tuple[Word, float, int]
"""Its word, the product of the radixes that were taken from that, and how many words it has had."""


@inlined
def _digit(seed: Word, number: int, which: int, stream: Stream, radix: int) -> tuple[int, Stream]:
    word, used, words = stream
    used *= radix
    if used > MAX_WEIGHT:
        both = philox(seed, uint64(number), uint64(words >> 1), uint64(which))
        word, used, words = both[1] if words & 1 else both[0], float(radix), words + 1
    digit, rest = (
        (word >> HALF, word << HALF) if radix == MAX_WEIGHT else split(word, uint64(radix))
    )
    return signed(digit), (rest, used, words)


@inlined
def _first_above(values: Any, low: int, high: int, wanted: int) -> int:
    """The place of the first value above `wanted` among rising ones, or else `high`."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if values[middle] > wanted else (middle + 1, high)
    return low


@kernel
def play_rounds(
    graph: GraphArrays,
    weights: I64,
    codes: Codes,
    seed: Word,
    rounds: tuple[int, int],
    gains: I64,
    output: tuple[I64, I64, U8],
) -> tuple[int, int, int]:
    """Fills in the counts, results and room of an `Output`, until no further round may fit.

    Returns the next round, the end of the output, and the node of a round that was too long or -1.
    """
    counts, results, out = output
    unaligned, end = word_at_each_byte(out.view(np.uint64)), 0
    policies = [(uint64(0), FRESH, 0)] * MAX_PLAYERS
    for number in range(*rounds):
        if 0 < len(out) < end + LONGEST_ROUND + 8:
            return number, end, -1
        game = (uint64(0), FRESH, 0)
        for seat in range(MAX_PLAYERS):
            policies[seat] = game
        node, moves, place = 0, 0, number - (rounds[1] - results.shape[1])
        while graph.node_endings[node] < 0:
            choice, total, options = graph.first_choices[node], 0, 0
            for each in range(choice, graph.first_choices[node + 1]):
                total, options = total + weights[each], options + (weights[each] > 0)
            digit = 0
            if options > 1:
                seat = graph.seats[node]
                which = FIRST_SEATS_STREAM + seat
                digit, policies[seat] = _digit(seed, number, which, policies[seat], total)
            while digit >= weights[choice]:
                digit, choice = digit - weights[choice], choice + 1
            label = graph.choice_labels[choice]
            entry = first = signed(graph.first_entries[label])
            stop = signed(graph.first_entries[label + 1])
            if stop - first > 1:
                digit, game = _digit(seed, number, GAME_STREAM, game, graph.entry_bounds[stop - 1])
                entry = _first_above(graph.entry_bounds, first, stop, digit)
            for seat in range(len(gains)):
                results[1 + seat, place] += gains[seat, entry]
            if len(out):
                word = unaligned[end] = codes.words[graph.entry_events[entry]]
                end += signed(word >> LENGTH_SHIFT)
            node, moves = graph.targets[graph.first_edges[choice] + entry - first], moves + 1
            if moves == MAX_MOVES:
                return number, end, node
        counts[graph.node_endings[node]] += 1
        if len(results):
            results[0, place] = graph.node_endings[node]
        if len(out):
            end = write_ending(codes, graph.node_endings[node], out, end)
    return rounds[1], end, -1


@kernel
def read_rounds(
    graph: GraphArrays, codes: Codes, data: U8, size: int, endings: I32, gains: I64, sums: I64
) -> bool:
    """Fills in each round's ending. False unless `size` bytes make just so many legal rounds.

    If there are `gains` by seat and entry, it adds them up in `sums`, by seat and round.
    """
    unaligned, at = word_at_each_byte(data.view(np.uint64)), 0
    for place in range(len(endings)):
        node = moves = 0
        while graph.node_endings[node] < 0:
            number, target = number_at(data, at), -1
            for choice in range(graph.first_choices[node], graph.first_choices[node + 1]):
                label = graph.choice_labels[choice]
                first, stop = (
                    signed(graph.first_entries[label]),
                    signed(graph.first_entries[label + 1]),
                )
                entry = _first_above(graph.entry_events, first, stop, number - 1)
                if entry < stop and graph.entry_events[entry] == number:
                    target = graph.targets[graph.first_edges[choice] + entry - first]
                    for seat in range(len(gains)):
                        sums[seat, place] += gains[seat, entry]
                    break
            moves += 1
            if target < 0 or moves == MAX_MOVES or differs(unaligned[at], codes.words[number]):
                return False
            node, at = target, at + signed(codes.words[number] >> LENGTH_SHIFT)
        endings[place] = graph.node_endings[node]
        at = read_ending(codes, endings[place], data, at)
        if at < 0 or at > size:
            return False
    return at == size


@kernel
def event_ids_in(codes: Codes, data: U8, size: int, endings: I32) -> U32:
    """In legal rounds, each event's number. The numbers of endings follow those of the moves."""
    ids, count, at = np.empty(size, np.uint32), 0, 0
    for ending in endings:
        while ROUND_ENDS <= data[at] < 0x80 or UINT8 <= data[at] <= UINT32:
            number = ids[count] = number_at(data, at)
            at, count = at + signed(codes.words[number] >> LENGTH_SHIFT), count + 1
        ids[count] = len(codes.words) + ending
        at, count = at + codes.first_bytes[ending + 1] - codes.first_bytes[ending], count + 1
    return ids[:count]
