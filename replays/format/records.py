"""The records of a log. Each is a frame of fixed size that checks itself, then a body."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

import msgpack

from twentyone.events.codebook import count_rounds, skip_rounds
from twentyone.events.wire import converter

MAGIC = b"\xadtwentyone log"
HEADER, TABLES, CHUNK, END = b"head", b"tabl", b"data", b"tail"
RAW, ZSTD = 0, 1
NO_DIGEST = bytes(32)

CHUNK_ROUNDS, FEWEST_CHUNK_ROUNDS = 2**16, 2**13
MAX_CHUNK_BYTES = 2**24
MAX_MAP_BYTES = 2**20
"""The largest body that the header or the end record may have."""

# A msgpack array whose numbers keep their full width; each `s` is a run of msgpack type bytes.
_FIELDS = struct.Struct(">2s4s1sQ1sI1sI1sB1sI2s32s2s32s")
_TYPES = (b"\x9a\xa4", b"\xcf", b"\xce", b"\xce", b"\xcc", b"\xce", b"\xc4\x20", b"\xc4\x20")
_CLOSE = struct.Struct(">BIBI")
FRAME_SIZE = _FIELDS.size + _CLOSE.size
FRAME_OPENINGS = tuple(_TYPES[0] + kind for kind in (HEADER, TABLES, CHUNK, END))

TRAILER_MARK = b"t21\xc1end\n"
TRAILER_SIZE = 18

Content = Any
"""Bytes, or a kernel's array of them, which is hashed and written where it lies."""


def chunk_rounds(longest_round: int) -> int:
    """How many rounds a simulation's full chunk holds, given the most bytes in a round."""
    rounds = CHUNK_ROUNDS
    while rounds * longest_round > MAX_CHUNK_BYTES and rounds > FEWEST_CHUNK_ROUNDS:
        rounds //= 2
    return rounds


def fitting_parts(content: Content, rounds: int) -> Iterator[tuple[Content, int]]:
    """The rounds as the fewest chunks that they fit, each with its count. Usually one is enough."""
    start = 0
    while len(content) - start > MAX_CHUNK_BYTES:
        part = bytes(content[start : start + MAX_CHUNK_BYTES])
        fitting = count_rounds(part)
        yield (part := part[: skip_rounds(part, fitting)]), fitting
        start, rounds = start + len(part), rounds - fitting
    yield content[start:] if start else content, rounds


class Frame(NamedTuple):
    """What a record holds. `size` counts the content, and `length` the body that stores it."""

    kind: bytes
    first: int
    rounds: int
    size: int
    codec: int
    length: int
    checksum: bytes
    digest: bytes

    def pack(self) -> bytes:
        fields = _FIELDS.pack(*(part for pair in zip(_TYPES, self, strict=True) for part in pair))
        return fields + _CLOSE.pack(0xCE, zlib.crc32(fields), 0xC6, self.length)

    @classmethod
    def unpack(cls, data: bytes) -> "Frame | None":
        """The frame in these bytes, unless any of them is wrong."""
        frame = cls(*_FIELDS.unpack_from(data)[1::2])
        return frame if frame.pack() == data else None


class Cursor(NamedTuple):
    """A place between two records: the next round, the byte offset, and the digest so far."""

    round: int
    offset: int
    digest: bytes

    def past(self, frame: Frame) -> "Cursor":
        offset = self.offset + FRAME_SIZE + frame.length
        return Cursor(self.round + frame.rounds, offset, frame.digest)


class Opening(NamedTuple):
    """The content of the records before the first chunk. Only a `Rules` game has tables."""

    header: bytes
    tables: bytes = b""


class Sealed(NamedTuple):
    """Content that is compressed and hashed, and so only waits for its place in the chain."""

    rounds: int
    size: int
    codec: int
    body: Content
    checksum: bytes
    content_hash: bytes

    def frame(self, kind: bytes, first: int, previous: bytes) -> Frame:
        digest = link(kind, previous, first, self.rounds, self.content_hash)
        length = len(self.body)
        return Frame(kind, first, self.rounds, self.size, self.codec, length, self.checksum, digest)


def link(kind: bytes, previous: bytes, first: int, rounds: int, content_hash: bytes) -> bytes:
    """The next digest in the chain. The end record only repeats the last one."""
    if kind == END:
        return previous
    return sha256(previous + struct.pack(">QI", first, rounds) + content_hash).digest()


def trailer(end_offset: int) -> bytes:
    """The last bytes of a complete log."""
    return b"\xc4\x10" + end_offset.to_bytes(8) + TRAILER_MARK


def seal(content: Content, rounds: int = 0, *, compress: bool = False) -> Sealed:
    """Hashes and compresses a record. That is the costly part, and any worker can do it."""
    content_hash = sha256(content).digest()
    if not compress:
        return Sealed(rounds, len(content), RAW, content, content_hash, content_hash)
    import zstandard

    # Draws are random, so a search for matches finds little: the gain is in the entropy coder.
    settings = zstandard.ZstdCompressionParameters(
        strategy=zstandard.STRATEGY_FAST, hash_log=6, min_match=7, write_content_size=True
    )
    body = zstandard.ZstdCompressor(compression_params=settings).compress(content)
    return Sealed(rounds, len(content), ZSTD, body, sha256(body).digest(), content_hash)


def _inflate(body: bytes, size: int) -> bytes:
    import zstandard

    with suppress(zstandard.ZstdError):
        # zstd believes the frame's own size over any limit, so that size is checked first.
        if zstandard.frame_content_size(body) == size:
            return zstandard.ZstdDecompressor().decompress(body, allow_extra_data=False)
    raise ValueError("its compressed bytes do not inflate to their declared size")


def unseal(frame: Frame, body: bytes, previous: bytes) -> bytes:
    """A record's content, after all its hashes are checked. `ValueError` says what is wrong."""
    if (content_hash := sha256(body).digest()) != frame.checksum:
        raise ValueError("its bytes do not match their checksum")
    content = body
    if frame.codec == ZSTD:
        content = _inflate(body, frame.size)
        content_hash = sha256(content).digest()
    if frame.digest != link(frame.kind, previous, frame.first, frame.rounds, content_hash):
        raise ValueError("it breaks the hash chain")
    return content


def is_plausible(frame: Frame) -> bool:
    """Whether every declared size is within its bounds, so that it is safe to act on."""
    stored_plainly = frame.codec == RAW and frame.length == frame.size
    if frame.kind != CHUNK:
        most = MAX_CHUNK_BYTES if frame.kind == TABLES else MAX_MAP_BYTES
        return stored_plainly and frame.rounds == 0 and frame.size <= most
    compressed = frame.codec == ZSTD and frame.length <= frame.size + frame.size // 64 + 64
    return (
        (stored_plainly or compressed)
        and 0 < frame.rounds <= CHUNK_ROUNDS
        and frame.rounds <= frame.size <= MAX_CHUNK_BYTES
    )


MAX_ENTRIES = 512


class Index:
    """The place of every chunk, then of every second, every fourth and so on as the log grows."""

    def __init__(self) -> None:
        self.entries: list[Cursor] = []
        self._chunks = 0
        self._every = 1

    def add(self, chunk: Cursor) -> None:
        if self._chunks % self._every == 0:
            self.entries.append(chunk)
            if len(self.entries) > MAX_ENTRIES:
                self.entries = self.entries[::2]
                self._every *= 2
        self._chunks += 1


def pack_summary(rounds: int, index: list[Cursor]) -> bytes:
    """The content of the end record."""
    return bytes(msgpack.packb({"rounds": rounds, "index": index}))


def unpack_summary(content: bytes) -> tuple[int, list[Cursor]]:
    """The round count and the index in an end record. `ValueError` says what is wrong with it."""
    try:
        data = unpack_map(content)
        rounds = converter().structure(data["rounds"], int)
        index = converter().structure(data["index"], list[Cursor])
    except Exception as error:  # Neither msgpack nor cattrs has one base class for bad data.
        raise ValueError("it is malformed") from error
    if pack_summary(rounds, index) != content:
        raise ValueError("it is not written as the format has it")
    return rounds, index


def unpack_map(body: bytes) -> Any:
    """A record's msgpack content. The limits stop a declared length from claiming memory."""
    return msgpack.unpackb(body, max_array_len=4096, max_map_len=64, max_ext_len=0)
