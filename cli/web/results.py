"""The class's results: each log judged once, and like games pooled."""

import time
from collections import defaultdict
from functools import lru_cache, reduce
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
from twentyone.replays import Audit, Review, Status, audit, review, stats

from ..views import reviews, sheets
from .hall import Hall
from .limits import JUDGING_SECONDS, MAX_JUDGED_ROUNDS, MAX_LISTED_LOGS

Conditions = tuple[BaseGame, StoredPolicy | None, bool]
"""The game, its dealer, and whether there were hints."""


@frozen
class Entry:
    """A person's log that has passed its audit."""

    log: str
    conditions: Conditions
    review: Review
    audit: Audit
    cells: tuple[Cell, ...]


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
    game, dealer, _ = entries[0].conditions
    title = reviews.conditions(entries[0].review, game)
    if not (cells := [evolve(cell, name=None) for each in entries for cell in each.cells]):
        return Pool(title, entries, None)
    cell = evolve(reduce(add, cells), exact=_best_play(game, dealer), draws=None)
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
        conditions = log.game, log.header.dealer, log.header.hints
        return Entry(name, conditions, review(log), found, stats(log, workers=1).cells)

    def _entry(self, name: str, deadline: float) -> Entry | Other:
        try:
            status = (self._hall.folder / name).stat()
            version, known = (status.st_size, status.st_mtime_ns), self._known.get(name)
            if known and known[0] == version:
                return known[1]
            if time.monotonic() > deadline:
                return Other(name, "Not judged yet. Load this page again in a moment.")
            self._known[name] = version, self._judge(name)
            return self._known[name][1]
        except (TwentyOneError, OSError) as error:
            return Other(name, str(error), status=getattr(error, "status", None))

    def look(self) -> tuple[list[Pool], list[Other]]:
        with self._lock:
            deadline, names = time.monotonic() + JUDGING_SECONDS, self._hall.log_names()
            # Logs that have never been judged come first, so that busy games cannot keep them out.
            listed = sorted(names[:MAX_LISTED_LOGS], key=self._known.__contains__)
            found = sorted(
                (self._entry(name, deadline) for name in listed), key=lambda each: each.log
            )
        alike: dict[Conditions, list[Entry]] = defaultdict(list)
        for entry in found:
            if isinstance(entry, Entry):
                alike[entry.conditions].append(entry)
        others = [each for each in found if isinstance(each, Other)]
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
        | {"audit": each.audit.status}
        for pool in pools
        for each in pool.entries
    ]
    rows += [{"name": o.name, "log": o.log, "audit": o.status, "note": o.words} for o in others]
    return [blank | row for row in rows]
