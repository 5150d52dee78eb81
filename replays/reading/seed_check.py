"""Plays a log's rounds again from its seed, and compares them with the recorded ones."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, starmap, takewhile, tee
from typing import Any

from twentyone.engine import GameError, UsageError
from twentyone.engine.play import EncodedRounds, Job, Match, batch_rounds, describe, kernels_for
from twentyone.engine.rules import is_built_in
from twentyone.engine.run import can_be_solved
from twentyone.engine.workers import ONE_THREAD, Workers, spans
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


def _from_block_start(log: LogFile, chunk: Chunk) -> range:
    """The rounds that have to be simulated to get those of the chunk."""
    return range(log.match.codec.block_start(chunk.wanted.start), chunk.wanted.stop)


def _compare(log: LogFile, sample: range, chunk: Chunk, simulated: Any) -> Chunk:
    """Compares the chunk's bytes with simulated ones. The reducers explain any mismatch."""
    content, expected = chunk.read(), memoryview(simulated)
    if earlier := len(_from_block_start(log, chunk)) - len(chunk.wanted):
        expected = expected[skip_rounds(bytes(expected), earlier) :]
    if len(content) == len(expected) and content.startswith(expected):  # == is slow on a view
        _check_sample(log, chunk, content, sample)
        return chunk
    pairs = zip(split_rounds(content), split_rounds(bytes(expected)), strict=False)
    return _check_plainly(log, chunk, sum(1 for _ in takewhile(lambda p: p[0] == p[1], pairs)))


def _simulated_elsewhere(
    log: LogFile, rounds: Rounds, write: Callable[[range], Any], size: int, workers: Workers
) -> Iterator[tuple[Chunk, bytes]]:
    """Each chunk, with the bytes that workers simulate for it in tasks of `size` rounds."""

    def tasks(chunk: Chunk) -> Iterator[range]:
        return spans(_from_block_start(log, chunk), size)

    chunks, chunks_ahead = tee(log.chunks(rounds))
    written = workers.map(write, chain.from_iterable(map(tasks, chunks_ahead)))
    for chunk in chunks:
        try:
            yield chunk, b"".join([next(written)[1] for _ in tasks(chunk)])
        except GameError:
            _check_plainly(log, chunk)  # An earlier round may differ, and that fault comes first.
            raise
    deque(written, 0)  # If the workers' reader was the one to meet damage, this raises it.


def checked_chunks(log: LogFile, rounds: Rounds, workers: Workers) -> Iterator[Chunk]:
    """Each chunk, once its rounds are seen to come from the seed. The first fault is raised."""
    match, numbers = log.match, rounds or log.estimated_numbers
    plainly = partial(_check_plainly, log)
    if log.header.live or match.unchecked_seats:
        if workers.is_remote:
            raise UsageError(
                f"a cluster cannot play {log.path} again, since its moves are those of a person,"
                " or of a function that --seat has not given; audit it without --scheduler"
            )
        return map(plainly, log.chunks(rounds))
    kernels = kernels_for(match, len(numbers), Job.PLAY)
    is_short = len(numbers) <= MOST_SLOW_ROUNDS or match.codec.block_rounds > 1
    if is_short and not (kernels.is_compiled or workers.is_remote):
        return map(plainly, log.chunks(rounds))
    with log.checking_tables():
        simulator = kernels.simulator()
    write, compare = (
        partial(simulator.write, log.seed),
        partial(_compare, log, _sample(log, numbers)),
    )
    if kernels.is_compiled and not workers.is_remote:
        return log.map(
            lambda chunk: compare(chunk, write(_from_block_start(log, chunk))[1]), rounds, workers
        )
    size = batch_rounds(match, kernels, simulator)
    return starmap(
        compare, _simulated_elsewhere(log, rounds, write, size, kernels.sharing(workers))
    )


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
        deque(checked_chunks(log, wanted or None, workers), 0)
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


def rules_may_mislead(log: LogFile, rounds: Rounds, workers: Workers) -> bool:
    """Whether the rules have changed, for a log that is counted alone and by its payoffs.

    Only an exact value could then be wrong, so without one the first rounds settle it.
    """
    if is_built_in(log.match.game) or not can_be_solved([log.match]):
        return log.code_has_changed
    return rules_have_changed(log, rounds, workers)


def require_same_rules(log: LogFile, rounds: Rounds) -> None:
    """Refuses to compare the rounds with the exact odds of rules that they may not have had."""
    if rules_have_changed(log, rounds, ONE_THREAD):
        raise log.changed_code_error()
