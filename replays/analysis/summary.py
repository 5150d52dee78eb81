"""What a log holds, without reading its rounds."""

from attrs import evolve, frozen

from ..disk.locks import is_being_written
from ..format.header import Header
from ..log import LogSource, open_log
from ..reading.table_folder import must_hide_seed

CHECKED_BYTES = 2**24  # hashing this much takes a hundredth of a second


@frozen
class Info:
    """A log's header and extent. `checked` says whether the hashes of its chunks were verified."""

    header: Header
    rounds: int
    digest: str
    complete: bool
    size: int
    checked: bool
    being_written: bool = False
    """Whether another program is writing the log."""
    seed_withheld: bool = False
    """Whether the header's `seed` and `secret` are left out, because the game can still go on."""


def info(log: LogSource) -> Info:
    """The log's header and extent, read from its end record. The game's code is not needed.

    A small log is also hashed. So is one without an end record, so that damage is not mistaken
    for an unfinished log.
    """
    opened = open_log(log).file
    size, busy = opened.reader.size, is_being_written(opened.path)
    if checked := size <= CHECKED_BYTES or not opened.complete:
        for chunk in opened.reader.chunks():
            chunk.read()
    rounds, withheld = len(opened.numbers), must_hide_seed(opened)
    header = evolve(opened.header, seed=None, secret=None) if withheld else opened.header
    return Info(header, rounds, opened.digest, opened.complete, size, checked, busy, withheld)
