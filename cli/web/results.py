"""The class's results: each log judged once, and like games pooled."""

import time
from collections import defaultdict
from functools import lru_cache, reduce
from itertools import islice
from operator import add
from threading import Lock
from typing import Any, NamedTuple

from attrs import evolve, frozen

from twentyone.engine import Cell, Odds, Table, TwentyOneError, solve
from twentyone.engine.basics.phrases import plural
from twentyone.engine.games.game import BaseGame
from twentyone.engine.games.policies import OPTIMAL, StoredPolicy
from twentyone.engine.games.referee import words_of
from twentyone.events import Seat
from twentyone.replays import Audit, Review, Status, audit, review
from twentyone.replays.log import file_of

from ..views import reviews, sheets
from .hall import Hall
from .limits import JUDGING_SECONDS, MAX_JUDGED_ROUNDS, MAX_LISTED_LOGS

WAITING = "Not judged yet. Load this page again in a moment."
Conditions = tuple[BaseGame, StoredPolicy | None, bool, bool]
"""The game, its dealer, and whether there were hints, and real dice."""


@frozen
class Entry:
    """A person's log that has passed its audit."""

    log: str
    conditions: Conditions
    review: Review
    audit: Audit
    cell: Cell


@frozen
class Other:
    """Any other log, with what there is to say of it."""

    log: str
    words: str
    name: str | None = None
    status: Status | None = None
    """What is wrong with it, if an audit has failed."""


class Pool(NamedTuple):
    """Like games, with the lowest cost a decision first."""

    title: str
    entries: list[Entry]
    rates: sheets.Sheet | None


@lru_cache(maxsize=64)
def _best_play(game: BaseGame, dealer: StoredPolicy | None) -> Odds | None:
    try:
        return solve(
            game, player=OPTIMAL if Seat.PLAYER in game.default_policies else None, dealer=dealer
        ).cell()
    except TwentyOneError:  # not every game of one's own can be solved
        return None


def _pool(entries: list[Entry]) -> Pool:
    entries.sort(key=lambda each: (not each.review.choices, each.review.cost_per_decision))
    game, dealer, _, has_real_dice = entries[0].conditions
    title = reviews.conditions(entries[0].review, game) + ", with real dice" * has_real_dice
    if not (cells := [evolve(cell, name=None) for each in entries if (cell := each.cell).rounds]):
        return Pool(title, entries, None)
    cell = evolve(reduce(add, cells), exact=_best_play(game, dealer))
    rates = sheets.rates(Table.of(game, [cell]), cell)
    renamed = {"Measured": "The class", "Exact": "Best play, exactly"}
    columns = [renamed.get(column, column) for column in rates.columns]
    return Pool(
        title,
        entries,
        sheets.Sheet(f"All {plural(cell.rounds, 'round')} together", columns, rates.rows),
    )


class Results:
    """Remembers what it has found out about each log, for as long as that stays the same."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._lock = hall, Lock()
        self._known: dict[str, tuple[object, Entry | Other]] = {}

    def _judge(self, name: str) -> Entry | Other:
        log = self._hall.open_log(name)
        player = log.header.name
        if not log.header.live or len(log) > MAX_JUDGED_ROUNDS:
            kind = "A long game" if log.header.live else "A simulation"
            about = f"{plural(len(log), 'round')}: {words_of(log.game, log.game.in_words)}"
            return Other(name, f"{kind} of {about}. `twentyone audit` checks it.", player)
        if (found := audit(log, workers=1)).status not in (Status.OK, Status.UNFINISHED):
            return Other(name, found.problem or "", player, found.status)
        conditions = log.game, log.header.dealer, log.header.hints, log.header.seed is None
        match, rounds = file_of(log).match, islice(log, found.rounds)
        cell = Cell.count(
            match.matchup, [(match.ending(each), 1) for each in rounds], log.game.seats
        )
        return Entry(name, conditions, review(log), found, cell)

    def _refresh(self, names: list[str]) -> None:
        """Judges what has changed, for a limited time. What has waited longest comes first."""
        deadline, order = time.monotonic() + JUDGING_SECONDS, [*self._known]
        for name in [n for n in names if n not in self._known] + [n for n in order if n in names]:
            if time.monotonic() > deadline:
                return
            version = None
            try:
                status = (self._hall.folder / name).stat()
                version = status.st_size, status.st_mtime_ns
                if name in self._known and self._known[name][0] == version:
                    continue
                found = self._judge(name)
            except (TwentyOneError, OSError) as error:
                found = Other(name, str(error), status=getattr(error, "status", None))
            self._known = {n: each for n, each in self._known.items() if n != name} | {
                name: (version, found)
            }

    def look(self) -> tuple[list[Pool], list[Other]]:
        """Only one request judges at a time. Any other gets what is known, so that none waits."""
        names = self._hall.log_names()
        listed = names[:MAX_LISTED_LOGS]
        if self._lock.acquire(blocking=False):
            try:
                self._refresh(listed)
            finally:
                self._lock.release()
        known, others = self._known, list[Other]()
        alike: dict[Conditions, list[Entry]] = defaultdict(list)
        originals: dict[str | None, str] = {}
        for name in sorted(listed, key=len):  # a copy's name is usually the longer one
            found = known[name][1] if name in known else Other(name, WAITING)
            if isinstance(found, Other):
                others.append(found)
            elif (original := originals.setdefault(found.audit.digest, name)) != name:
                others.append(Other(name, f"A copy of {original}.", found.review.name))
            else:
                alike[found.conditions].append(found)
        if more := len(names) - len(listed):
            others.append(Other("", f"{plural(more, 'more log')} cannot be listed here."))
        return sorted(map(_pool, alike.values()), key=lambda pool: pool.title), others


def csv_rows(pools: list[Pool], others: list[Other]) -> list[dict[str, Any]]:
    """One row a log."""
    figures = ("rounds", "choices", "cost_per_decision", "expected", "luck", "cost", "result")
    blank = dict.fromkeys(("name", "log", "game", "grade", *figures, "audit", "note"))
    rows: list[dict[str, Any]] = [
        {"name": each.review.name, "log": each.log, "game": pool.title, "grade": each.review.grade}
        | {
            name: value if isinstance(value := getattr(each.review, name), int) else float(value)
            for name in figures
        }
        | {"audit": each.audit.status, "note": "" if each.audit.seed_checked else "no seed"}
        for pool in pools
        for each in pool.entries
    ]
    rows += [{"name": o.name, "log": o.log, "audit": o.status, "note": o.words} for o in others]
    return [blank | row for row in rows]
