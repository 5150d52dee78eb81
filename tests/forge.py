"""Takes a log apart, and puts it together with every hash valid again.

It follows docs/format.md and shares no code with the product, so it tests that page too.
"""

import struct
import zlib
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import msgpack
import zstandard

MAGIC = msgpack.packb("twentyone log")


def pack_record(kind, first, rounds, size, codec, body, digest, length=None):
    length = len(body) if length is None else length
    head = b"\x9a\xa4" + kind.encode()
    head += struct.pack(
        ">BQBIBIBBBI", 0xCF, first, 0xCE, rounds, 0xCE, size, 0xCC, codec, 0xCE, length
    )
    head += b"\xc4\x20" + sha256(body).digest() + b"\xc4\x20" + digest
    return head + struct.pack(">BIBI", 0xCE, zlib.crc32(head), 0xC6, length) + body


def pieces(path):
    """The bytes of each top-level object: magic, header, chunks, end record, trailer."""
    data = Path(path).read_bytes()
    objects = msgpack.Unpacker()
    objects.feed(data)
    ends = [objects.tell() for _ in objects]
    return [data[start:end] for start, end in zip([0, *ends], ends, strict=False)]


@dataclass
class Forgery:
    header: dict
    chunks: list
    """Each a list of rounds, and each round a list of codes."""
    compress: bool
    tables: dict | None = None
    """The content of the record that follows the header of a `Rules` game."""

    @classmethod
    def of(cls, path):
        header, *records = (msgpack.unpackb(piece) for piece in pieces(path)[1:-2])
        tables = (
            msgpack.unpackb(records.pop(0)[-1]) if "seats" in msgpack.unpackb(header[-1]) else None
        )
        chunks = []
        for record in records:
            codes = msgpack.Unpacker()
            codes.feed(zstandard.decompress(record[-1]) if record[4] else record[-1])
            rounds = [[]]
            for code in codes:
                rounds[-1].append(code)
                if code in (0, 1, 2):
                    rounds.append([])
            chunks.append(rounds[:-1])
        compress = any(record[4] for record in records)
        return cls(msgpack.unpackb(header[-1]), chunks, compress, tables)

    def code(self, **event):
        return next(e["code"] for e in self.header["events"] if event.items() <= e.items())

    def numbered(self):
        return list(enumerate((codes for chunk in self.chunks for codes in chunk), 1))

    def write(self, path="forged.t21", header=None, tamper=None, end=None):
        """`tamper` may change a chunk's fields, and `end` may replace the end record's content."""
        header = msgpack.packb(self.header) if header is None else header
        digest = sha256(bytes(44) + sha256(header).digest()).digest()
        data = MAGIC + pack_record("head", 0, 0, len(header), 0, header, digest)
        if self.tables is not None:
            tables = msgpack.packb(self.tables)
            digest = sha256(digest + bytes(12) + sha256(tables).digest()).digest()
            data += pack_record("tabl", 0, 0, len(tables), 0, tables, digest)
        first, index = 1, []
        for number, rounds in enumerate(self.chunks):
            content = b"".join(msgpack.packb(code) for codes in rounds for code in codes)
            fields = {"first": first, "rounds": len(rounds), "content": content}
            if tamper:
                tamper(number, fields)
            content = fields.pop("content")
            body = zstandard.compress(content) if self.compress else content
            fields = {"size": len(content), "codec": int(self.compress), "body": body} | fields
            index.append([first, len(data), digest])
            place = struct.pack(">QI", fields["first"], fields["rounds"])
            digest = sha256(digest + place + sha256(content).digest()).digest()
            data += pack_record("data", digest=digest, **fields)
            first += fields["rounds"]
        summary = {"rounds": first - 1, "index": index}
        body = end(summary) if end else summary
        body = body if isinstance(body, bytes) else msgpack.packb(body)
        trailer = msgpack.packb(len(data).to_bytes(8) + b"t21\xc1end\n")
        Path(path).write_bytes(
            data + pack_record("tail", first, 0, len(body), 0, body, digest) + trailer
        )
        return path
