"""What `simulate --resume` and `play --resume` check before they touch a log."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve

from twentyone.engine import BaseGame, Dealer, Player, Policy, UsageError
from twentyone.engine.limits import switch
from twentyone.engine.play import Match
from twentyone.engine.query import Count, IndexSets
from twentyone.engine.rules import (
    OPTIMAL,
    Chart,
    Function,
    as_named_in_log,
    label,
    seat_words,
    settings_of,
)
from twentyone.engine.run import Seats, by_seat, match_for

from ..analysis.audits import audit_file
from ..disk.locks import sole_writer
from ..errors import LogError, Status
from ..format.header import policies_in
from ..format.header_match import has_other_fingerprint
from ..reading.log_file import LogFile


def _settings(match: Match, seed: int | None, first_round: int | None) -> dict[str, object]:
    names = (f"{name} on" if name[-1].isdigit() else name for name in match.backend.seat_names)
    policies = (
        label(each) if isinstance(each, Function) or label(each) == OPTIMAL else each
        for each in match.policies
    )
    seats: dict[str, object] = dict(zip(names, policies, strict=False))
    run = {**match.backend.options, "name": match.name, "seed": seed, "first round": first_round}
    return settings_of(match.game) | seats | run


def open_for_resume(
    path: Path,
    game: BaseGame,
    seats: Seats,
    seed: int | None,
    first_round: int | None,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    live: bool = False,
    indices: IndexSets = None,
    count: Count = None,
) -> LogFile:
    """The log, if it agrees with each setting that is given."""
    log = LogFile(path, type(game))
    header = log.header
    if header.live != live:
        kind, command = ("live game", "play") if header.live else ("simulation", "simulate")
        raise UsageError(f"{path} is a {kind}; continue it with {command} --resume")
    player = player if isinstance(player, Player) else Player(player)
    dealer = dealer if isinstance(dealer, Dealer) else Dealer(dealer)
    recorded = _settings(log.match, header.seed, header.first_round)
    given = by_seat(game, player.policy, dealer.policy, seats)
    policies = [
        old if new is None else as_named_in_log(new, old)
        for new, old in zip(given, policies_in(header), strict=False)
    ]
    asked = match_for(game, Player(None, player.name or header.name), seats=policies, live=live)
    if asked.game == log.match.game:  # so that it counts cards as the log's player does
        asked = evolve(log.match.backend.as_recorded(asked, log.match), backend=log.match.backend)
    asked = asked.with_indices(indices, count)
    for name, value in _settings(asked, seed, first_round).items():
        if value is not None and value != recorded.get(name):
            old, new = (
                label(v) if isinstance(v, Chart) else v for v in (recorded.get(name), value)
            )
            other = "whose moves were different" if str(old) == str(new) else f"not {new}"
            old = "none" if old is None else old
            raise UsageError(
                f"{path} was recorded with {name} {old}, {other}; leave that"
                " setting out to resume it, or start a new log"
            )
    for seat in asked.unchecked_seats:
        raise UsageError(
            f"{seat_words(seat)} of {path} plays by {label(asked.policies[seat])}, and no log"
            " holds a function; give it again with --seat"
        )
    if has_other_fingerprint(header, log.match):  # The audit would miss such a change.
        raise log.changed_code_error()
    return log.reopened(asked.policies) if log.match.unchecked_seats else log


def audited(log: LogFile, workers: int | None = None) -> LogFile:
    """The log, if nothing is wrong with it but that it may be unfinished."""
    found = audit_file(log, workers=workers)
    if found.status not in (Status.OK, Status.UNFINISHED):
        raise LogError(found.status, f"cannot resume: {found.problem}", found.first_bad_round)
    return log


def check_total(path: Path, held: int, rounds: int) -> None:
    """Refuses a new total that would drop rounds."""
    if rounds < held:
        raise UsageError(
            f"{path} already holds {held:,} rounds; --rounds is the new total, so give"
            " at least that many"
        )


def check_mode(*, compress: bool, force: bool, resume: bool) -> None:
    switch("compress", compress)
    if switch("force", force) & switch("resume", resume):
        raise UsageError("--force replaces a log and --resume continues it; give only one")


@contextmanager
def claimed_log(path: Path) -> Iterator[None]:
    """Keeps other writers away while a log is checked and continued."""
    if not path.is_file():
        raise UsageError(f"there is no log at {path} to resume; check the path")
    with sole_writer(path):
        yield
