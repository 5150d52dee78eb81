"""What a log holds, without reading its rounds."""

from attrs import frozen

from ..disk.locks import is_being_written
from ..format.header import Header
from ..log import LogSource, file_of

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
    """Whether a writer holds it. Its seed then gives away draws that are still to come."""


def info(log: LogSource) -> Info:
    """Answers at once from the end record, and needs no game.

    A small log is hashed too. So is one without an end record, lest damage pass as unfinished.
    """
    opened = file_of(log)
    size, busy = opened.reader.size, is_being_written(opened.path)
    if checked := size <= CHECKED_BYTES or not opened.complete:
        for chunk in opened.reader.chunks():
            chunk.read()
    rounds = len(opened.numbers)
    return Info(opened.header, rounds, opened.digest, opened.complete, size, checked, busy)
