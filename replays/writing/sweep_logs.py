"""A sweep that also writes one log for each cell."""

import itertools
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from math import gcd
from pathlib import Path
from typing import Any

from twentyone.engine import LimitError, UsageError
from twentyone.engine.play import Job, Match, batch_rounds, choose_seed, kernels_for
from twentyone.engine.query import By, Count, IndexSets, Of, Where
from twentyone.engine.rules import current_rules, fixed_rules
from twentyone.engine.run import (
    AUTO,
    DEFAULT_ROUNDS,
    Games,
    Policies,
    given_parts,
    line_up,
    sweep_lineup,
)
from twentyone.engine.stats import varied_settings
from twentyone.engine.workers import Progress, open_workers, round_range

from ..disk.outputs import check_output
from ..disk.paths import PathLike, as_path, logs_in
from ..errors import writing
from ..format.header_match import encode_opening
from ..format.records import FRAME_SIZE, chunk_rounds
from ..reading.log_file import LogFile
from .recording import Recorder, make_chunks
from .resuming import audited, check_mode, check_total, claimed_log, open_for_resume

PILOT_ROUNDS, PLAIN_PILOT_ROUNDS = 8192, 100
PILOT_CELLS = 48


def size_words(size: float) -> str:
    """A number of bytes, such as "5.7 GB"."""
    power = min(5, (len(str(int(size))) - 1) // 3)
    return f"{size / 1000**power:,.1f} {' kMGTP'[power].strip()}B"


def _file_name(match: Match, varied: Sequence[str]) -> str:
    """It tells the cell from the others: by the settings that vary, its policies and its bound."""
    cell, settings = match.matchup, [f"{name}-{getattr(match.game, name)}" for name in varied]
    seats = zip(match.backend.seat_names, cell.policies, strict=True)
    words = [
        str(rule) if cell.scoring.is_numbered(n) else f"{name}-{rule}"
        for n, (name, rule) in enumerate(seats)
        if rule is not None
    ]
    name = "-".join(
        [
            match.game.name,
            *settings,
            *words,
            *([] if cell.bound is None else [f"bound-{cell.bound}"]),
        ]
    )
    return re.sub(r"[^\w-]", "_", name) + ".t21"


def started_logs(folder: Path) -> list[Path]:
    """The logs of an earlier sweep. One that was killed while still empty counts as none."""
    return [path for path in logs_in(folder) if path.stat().st_size]


def _estimate(matches: Sequence[Match], seed: int, rounds: int, compress: bool) -> int:
    """The size of all the logs, from short runs of cells that are spread over the table."""
    steps = itertools.count(max(1, len(matches) // PILOT_CELLS))
    step = next(n for n in steps if gcd(n, len(matches)) == 1)
    sizes = []
    for match in matches[::step]:
        kernels = kernels_for(match, rounds * len(matches), Job.PLAY)
        simulator = kernels.simulator()
        pilot = round_range(min(rounds, PILOT_ROUNDS, batch_rounds(match, kernels, simulator)))
        pilot = pilot if kernels.is_compiled else pilot[:PLAIN_PILOT_ROUNDS]
        _, chunks = make_chunks(simulator.write, seed, compress, pilot)
        frames = FRAME_SIZE * (3 + rounds // chunk_rounds(match.codec.longest_bytes))
        events = sum(len(chunk.body) for chunk in chunks) * rounds / len(pilot)
        sizes.append(events + frames + sum(map(len, encode_opening(match, 0, 1))))
    return round(sum(sizes) / len(sizes) * len(matches))


def _check_room(folder: Path, size: int, taken: Sequence[Path]) -> None:
    with writing(folder):
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        free = shutil.disk_usage(nearest).free + sum(path.stat().st_size for path in taken)
    if size > free:
        raise LimitError(
            f"the logs need about {size_words(size)}, but {folder} has room for {size_words(free)};"
            " use fewer rounds or rules, or --compress"
        )


@current_rules()
def record_sweep(
    folder: PathLike,
    game: Games,
    rounds: int = DEFAULT_ROUNDS,
    *,
    player: Policies = None,
    dealer: Policies = None,
    seats: Iterable[Policies] | None = None,
    indices: IndexSets = None,
    count: Count = None,
    of: Of = None,
    by: By = None,
    where: Where = None,
    seed: int | None = None,
    compress: bool = False,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    on_estimate: Callable[[int], object] | None = None,
) -> Any:
    """Sweeps as `twentyone.engine.sweep` does, and records each cell in the folder.

    `on_estimate` hears how many bytes that will take, before anything is written.
    """
    check_mode(compress=compress, force=force, resume=resume)
    if str(rounds) == AUTO:
        raise UsageError("a log needs its number of rounds beforehand; leave out --out, or auto")
    out, numbers = as_path(folder), round_range(rounds)
    lineup = line_up(game, player, dealer, seats, indices=indices, count=count)
    rounds, asked = len(numbers), given_parts(of=of, by=by, where=where)
    lineup[0][0].question(**asked)
    varied = varied_settings([fixed_rules(variant[0].game) for variant in lineup])
    logs = {out / _file_name(match, varied): match for variant in lineup for match in variant}
    if len(logs) < sum(map(len, lineup)):
        raise UsageError("two policies would share a file name; rename one")
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is not a folder; a sweep writes one log for each cell")
    taken = [path for path in logs if path.exists()]
    for path in taken:
        check_output(path, force=force or resume)
    begun = started_logs(out) if resume else []
    seed = choose_seed(LogFile(begun[0], None).header.seed if begun and seed is None else seed)
    resumed = logs.keys() & begun
    for path in sorted(resumed):  # Any refusal comes before a log is touched.
        match = logs[path]
        log = open_for_resume(path, match.game, match.policies, seed, 1, **match.backend.options)
        check_total(path, len(log.numbers), rounds)
        logs[path] = log.match
    lineup = [[logs[out / _file_name(match, varied)] for match in variant] for variant in lineup]
    size = _estimate(list(logs.values()), seed, rounds, compress)
    if on_estimate:
        on_estimate(size)
    _check_room(out, size, taken)

    with open_workers(workers, scheduler) as pool:
        with writing(out):
            out.mkdir(parents=True, exist_ok=True)
        for path, match in logs.items():
            recorder = Recorder(match, seed, numbers, pool)
            if path in resumed:
                with claimed_log(path):
                    log = audited(LogFile(path, type(match.game), match.policies), workers)
                    recorder.extend(log, compress, progress)
            else:
                recorder.start(path, compress, progress, force=force or resume)
        return sweep_lineup(lineup, seed, numbers, pool, None, asked)
