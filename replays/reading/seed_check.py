"""Plays a log's rounds again from its seed, and compares them with the recorded ones."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from twentyone.engine.play import EncodedRounds, Job, Match, Simulator, describe, kernels_for
from twentyone.engine.rules import is_built_in
from twentyone.engine.run import can_be_solved
from twentyone.engine.workers import ONE_THREAD, Workers
from twentyone.events.codebook import skip_rounds, split_rounds

from ..errors import LogError, Status, or_changed_code
from ..format.reader import Chunk
from ..format.records import chunk_rounds
from .log_file import LogFile, Rounds

# The kernels are compared with the reducers in so many short runs of rounds, spread over the log.
SAMPLE_RUN, FEWEST_RUNS, ROUNDS_FOR_ONE_MORE = 6, 10, 4_000_000
MOST_SLOW_ROUNDS = 500


def _check_round(log: LogFile, one: EncodedRounds) -> None:
    """Compares one recorded round with the round that the seed gives with the same human moves."""
    data, number = one.content, one.rounds.start
    if log.header.seed is None:
        log.checked_round(one)
        return
    recorded, expected = log.from_seed(one)
    if recorded == expected:
        return
    status = Status.SEED_MISMATCH
    message = f"round {number:,} of {log.path} is legal, but its draws do not come from the seed"
    message += or_changed_code(log.match.game)
    try:
        log.checked_round(one, strict=True)
    except LogError as error:
        status, message = error.status, error.message
    shown = describe(recorded[: 2 * len(expected) + 20]) if recorded else data[:40].hex(" ")
    raise LogError(status, message, number, shown, describe(expected))


def _check_plainly(log: LogFile, chunk: Chunk, sound: int = 0) -> Chunk:
    """Checks each round but the first `sound` through the reducers."""
    encoded = log.encoded(chunk)
    for one in log.one_by_one(encoded, sound):
        _check_round(log, one)
    chunk.check_count(encoded.content, len(chunk.wanted))
    return chunk


def _sample(log: LogFile, numbers: range) -> range:
    """The first round of each run. In a long log they start chunks, and so are found at once."""
    step = max(SAMPLE_RUN, len(numbers) // (FEWEST_RUNS + len(numbers) // ROUNDS_FOR_ONE_MORE))
    size = chunk_rounds(log.match.codec.longest_bytes)
    if step < size:
        return numbers[::step]
    return numbers[(1 - numbers.start) % size :: step - step % size]


def _check_sample(log: LogFile, chunk: Chunk, content: bytes, sample: range) -> None:
    """Puts the sample's rounds in this chunk through the reducers, as a check on the kernels."""
    rounds, codec = chunk.wanted, log.match.codec
    for first in sample[bisect_left(sample, rounds.start) : bisect_left(sample, rounds.stop)]:
        part = rounds[: first - rounds.start + SAMPLE_RUN]
        carried = log.carried_into(rounds.start)
        encoded = EncodedRounds(content[: len(part) * codec.longest_bytes], part, carried)
        for one in log.one_by_one(encoded, first - rounds.start):
            _check_round(log, one)


def _check_compiled(log: LogFile, simulator: Simulator, sample: range, chunk: Chunk) -> Chunk:
    """Simulates the chunk again and compares bytes. The reducers explain any mismatch."""
    content, rounds = chunk.read(), chunk.wanted
    start = log.match.codec.block_start(rounds.start)
    expected = memoryview(simulator.write(log.seed, range(start, rounds.stop))[1])
    if start < rounds.start:
        expected = expected[skip_rounds(bytes(expected), rounds.start - start) :]
    if len(content) == len(expected) and content.startswith(expected):  # == is slow on a view
        _check_sample(log, chunk, content, sample)
        return chunk
    pairs = zip(split_rounds(content), split_rounds(bytes(expected)), strict=False)
    return _check_plainly(log, chunk, sum(1 for _ in takewhile(lambda p: p[0] == p[1], pairs)))


def seed_checker(log: LogFile, numbers: range | None) -> Callable[[Chunk], Chunk]:
    """A function that gives a chunk back, or raises at the first round that differs."""
    numbers = numbers or log.estimated_numbers
    if not (log.header.live or log.match.unchecked_seats):
        kernels = kernels_for(log.match, len(numbers), Job.PLAY)
        if kernels.is_compiled:
            with log.checking_tables():
                return partial(_check_compiled, log, kernels.simulator(), _sample(log, numbers))
    return partial(_check_plainly, log)


def _lacks_kernels_and_value(match: Match, rounds: int) -> bool:
    """Whether so many rounds have neither kernels nor an exact value."""
    return not (kernels_for(match, rounds, Job.PLAY).is_compiled or can_be_solved([match]))


def _later_rounds_differ(log: LogFile, rounds: Rounds, workers: Workers) -> bool:
    match, wanted = log.match, log.select(rounds)
    numbers = wanted or log.estimated_numbers
    if not log.header.live and (
        match.unchecked_seats or _lacks_kernels_and_value(match, len(numbers))
    ):
        wanted = log.numbers[:MOST_SLOW_ROUNDS] if wanted is None else wanted[:MOST_SLOW_ROUNDS]
    try:
        deque(log.map(seed_checker(log, wanted or None), wanted or None, workers), 0)
    except LogError as fault:
        if fault.status != Status.SEED_MISMATCH:
            raise
        return True
    return False


def rules_have_changed(log: LogFile, rounds: Rounds, workers: Workers) -> bool:
    """Whether the log's game is a user's own, whose code today does not give these rounds.

    A change may show in one round of a million, so every round is played again. Only a long log
    that has no exact value to lose, and no kernel to play it, is judged by its first rounds.
    """
    if log.header.seed is None or is_built_in(log.match.game):
        return False
    if not log.code_has_changed and rounds not in log.replayed:
        log.code_has_changed = _later_rounds_differ(log, rounds, workers)
        log.replayed.append(rounds)
    return log.code_has_changed


def require_same_rules(log: LogFile, rounds: Rounds) -> None:
    """Refuses to compare the rounds with the exact odds of rules that they may not have had."""
    if rules_have_changed(log, rounds, ONE_THREAD):
        raise log.changed_code_error()
