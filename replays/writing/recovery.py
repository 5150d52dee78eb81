"""Saves what is sound in a damaged log."""

from attrs import frozen

from twentyone.engine.games.game import AnyGame
from twentyone.engine.runs.workers import Progress
from twentyone.events.codebook import skip_rounds

from ..analysis.audits import audit_file
from ..disk.outputs import PathLike, as_path, check_output
from ..errors import LogError, Status
from ..format.records import ZSTD, seal
from ..format.writer import Writer
from ..log import LogSource, file_of


@frozen
class Recovery:
    """How many rounds the new log holds, its digest, and what was wrong with the old one."""

    rounds: int
    digest: str
    fault: Status | None


def recover(
    log: LogSource,
    out: PathLike,
    *,
    compress: bool = False,
    force: bool = False,
    game: type[AnyGame] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Recovery:
    """Copies the rounds that pass an audit into a new, complete log. The input is only read."""
    source, path = file_of(log, game), as_path(out)
    check_output(path, force=force, inputs=[source.path])
    found = audit_file(source, workers=workers, progress=progress)
    if not found and found.first_bad_round is None and found.digest is None:
        raise LogError(found.status, f"nothing can be recovered: {found.problem}")
    first, reader = source.header.first_round, source.reader
    with Writer.create(path, reader.header_bytes, first, force=force) as writer:
        chunks = reader.chunks()
        while left := first + found.rounds - writer.cursor.round:
            chunk = next(chunks)
            content, rounds = chunk.read(), min(left, chunk.frame.rounds)
            packed = compress or chunk.frame.codec == ZSTD
            writer.append(seal(content[: skip_rounds(content, rounds)], rounds, compress=packed))
        return Recovery(found.rounds, writer.finish(), None if found else found.status)
