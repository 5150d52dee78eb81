"""Saves what is sound in a damaged log."""

from attrs import frozen

from twentyone.engine import BaseGame, UsageError
from twentyone.engine.limits import switch
from twentyone.engine.workers import Progress
from twentyone.events.codebook import skip_rounds

from ..analysis.audits import audit_file
from ..disk.outputs import check_output, whole_file
from ..disk.paths import PathLike, as_path
from ..errors import LogError, Status
from ..format.records import ZSTD, Opening, seal
from ..format.writer import Writer
from ..log import LogSource, open_log
from ..reading.log_file import LogFile
from ..reading.table_folder import must_hide_seed


@frozen
class Recovery:
    """How many rounds the new log holds, its digest, and what was wrong with the old one."""

    rounds: int
    digest: str
    fault: Status | None


def copy_rounds(
    source: LogFile, writer: Writer, opening: Opening, rounds: int, compress: bool
) -> str:
    """Writes a complete log of the source's first rounds under this header. Returns its digest."""
    writer.begin(opening, source.header.first_round)
    chunks = source.chunks()
    while left := rounds - writer.rounds:
        chunk = next(chunks)
        content, kept = chunk.read(), min(left, chunk.frame.rounds)
        packed = compress or chunk.frame.codec == ZSTD
        writer.append(seal(content[: skip_rounds(content, kept)], kept, compress=packed))
    return writer.finish()


def recover(
    log: LogSource,
    out: PathLike,
    *,
    compress: bool = False,
    force: bool = False,
    game: type[BaseGame] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Recovery:
    """Copies the rounds that pass an audit into a new, complete log. The input is only read."""
    source, path = open_log(log, game).file, as_path(out)
    switch("compress", compress)
    check_output(path, force=force, inputs=[source.path])
    if source.header.live and must_hide_seed(source):
        raise UsageError(
            f"the game in {source.path} can still go on, and a copy would give its seed away."
            " End the game first; a running table also ends one that nobody plays"
        )
    found = audit_file(source, workers=workers, progress=progress)
    if not found and found.first_bad_round is None and found.digest is None:
        raise LogError(found.status, f"nothing can be recovered: {found.problem}")
    with whole_file(path, force=force) as scratch, Writer(path, scratch) as writer:
        digest = copy_rounds(source, writer, source.reader.opening, found.rounds, compress)
    return Recovery(found.rounds, digest, None if found else found.status)
