"""The class's results: each log judged once, and like games pooled."""

import time
from collections import defaultdict, deque
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice
from operator import add
from threading import Lock
from typing import Any, NamedTuple

from attrs import evolve, frozen

from twentyone.engine import BaseGame, Cell, Indices, Odds, Table, TwentyOneError, solve
from twentyone.engine.play import Match
from twentyone.engine.rules import HUMAN, OPTIMAL, StoredPolicy, words_of
from twentyone.engine.run import judged_table
from twentyone.engine.text import plural
from twentyone.replays import Audit, Log, Review, Status, audit, review
from twentyone.replays.analysis.rankings import ranked
from twentyone.replays.disk.paths import version_of
from twentyone.replays.format.header import policies_in

from ..views import reviews, sheets
from ..views.drawing import Sheet
from .classroom import Classroom
from .limits import CSV_SECONDS, JUDGING_SECONDS, MAX_JUDGED_ROUNDS, MAX_LISTED_LOGS
from .saved_games import SavedGame
from .solving import NOT_YET, why_unsolved

MISSING = "The log is missing from the folder. Put it back, and its figures return."
FIGURES = ("rounds", "choices", "cost_per_decision", "expected", "luck", "cost", "result")
CSV_COLUMNS = (
    *("name", "log", "game", "grade", *FIGURES, "audit", "note"),
    *("rank", "cost_per_round", "id"),
)
Conditions = tuple[BaseGame, tuple[StoredPolicy | None, ...], tuple[bool, Indices | None], bool]
"""The game, each seat's policy, any hints and indices, and whether the dice were real."""


@frozen
class Entry:
    """A person's log that has passed its audit."""

    log: str
    conditions: Conditions
    review: Review
    audit: Audit
    cell: Cell
    match: Match
    is_old: bool = False
    """Whether the log has changed since it was judged."""
    unsolved: str = ""
    """If best play is not known, the reason. The review then has only rounds and result."""
    rank: int | None = None
    saved: SavedGame | None = None

    @property
    def forced_note(self) -> str:
        if (
            self.saved
            and self.saved.closed
            and self.saved.round > self.review.rounds
            and not self.is_old
        ):
            return f"Round {self.saved.round:,} could not be finished, and is not counted."
        if not (self.saved and self.saved.forced):
            return ""
        return (
            f"Not graded: {plural(self.saved.forced, 'move')} that the table made when the game"
            f" closed, because {self.saved.why_closed or 'the player ended it in mid-round'}."
        )


@frozen
class Other:
    """A log that is not ranked, with a sentence that says why."""

    log: str
    words: str
    name: str | None = None
    status: Status | None = None
    """What is wrong with the log, if an audit has failed."""
    is_old: bool = False
    could_not_be_read: bool = False
    """Whether an error stopped its judging. The error may pass, so each look tries again."""
    saved: SavedGame | None = None


class Pool(NamedTuple):
    """Games that were played under the same conditions, with the lowest cost a round first."""

    title: str
    entries: list[Entry]
    rates: Sheet | None


@lru_cache(maxsize=64)
def _best_play(game: BaseGame, policies: tuple[StoredPolicy | None, ...]) -> Odds | None:
    """The exact odds if every person played best."""
    try:
        table: Table[Odds] = solve(game, seats=[OPTIMAL if p == HUMAN else p for p in policies])
        return table.cell()
    except TwentyOneError:  # not every game of one's own can be solved
        return None


def _ungraded(log: Log, cell: Cell) -> Review:
    """A review that has only the rounds and the result, for a game whose best play is not known."""
    match = log.match
    seat, zero = match.reviewed_seat, Fraction(0)
    result = sum(payoffs[seat] * count for payoffs, count in cell.payoffs.items())
    return Review(
        log=log.path,
        name=log.header.name,
        rounds=cell.rounds,
        result=result,
        seat=seat,
        seats=match.labels,
        matchup=match.matchup,
        choices=0,
        expected=zero,
        luck=zero,
        cost=zero,
        decisions=(),
        draws=(),
        complete=log.complete,
        rules=log.header.rules,
        hints=log.header.hints,
    )


def _pool(entries: list[Entry]) -> Pool:
    by_path = {each.review.log: each for each in entries}
    entries = [
        evolve(by_path[judged.log], rank=rank if judged.choices else None)
        for rank, judged in ranked(each.review for each in entries)
    ]
    game, _, _, has_real_dice = entries[0].conditions
    title = reviews.conditions(entries[0].review, entries[0].match)
    if has_real_dice:
        title += ", with real dice"
    if not (cells := [evolve(cell, name=None) for each in entries if (cell := each.cell).rounds]):
        return Pool(title, entries, None)
    heading = f"All {plural(sum(cell.rounds for cell in cells), 'round')} together"
    match = entries[0].match
    exact = None if entries[0].unsolved else _best_play(game, match.policies)
    cell = evolve(reduce(add, cells), exact=exact)
    rates = sheets.rates(judged_table(match, [cell]), cell)
    renamed = {"Measured": "The class", "Exact": "Best play, exactly"}
    columns = [renamed.get(column, column) for column in rates.columns]
    return Pool(title, entries, Sheet(heading, columns, rates.rows))


class Results:
    """The judgement of each log in the folder, which is kept until that log changes."""

    def __init__(self, classroom: Classroom) -> None:
        self._classroom, self._lock = classroom, Lock()
        self._known: dict[str, tuple[object, Entry | Other]] = {}

    def _judge(self, name: str) -> Entry | Other:
        log = self._classroom.open_log(name)
        player = log.header.name
        if not log.header.live or len(log) > MAX_JUDGED_ROUNDS:
            kind = "A long game" if log.header.live else "A simulation"
            about = f"{plural(len(log), 'round')}: {words_of(log.game, log.game.in_words)}"
            if not log.complete:
                words = f"{kind} that was cut short, or is still being written. So far {about}."
                return Other(name, words, player, Status.UNFINISHED)
            return Other(name, f"{kind} of {about}. `twentyone audit` checks it.", player)
        match = log.match
        if (unsolved := why_unsolved(match)) == NOT_YET:
            return Other(name, NOT_YET, player, is_old=True)
        if (found := audit(log, workers=1)).status not in (Status.OK, Status.UNFINISHED):
            return Other(name, found.problem or "", player, found.status)
        aids = log.header.hints, log.header.indices
        conditions = log.game, policies_in(log.header), aids, log.header.seed is None
        rounds = islice(log, found.rounds)
        cell = match.cell([(match.stepper.ending(each.moments[-1]), 1) for each in rounds])
        judged = _ungraded(log, cell) if unsolved else review(log)
        return Entry(name, conditions, judged, found, cell, match, unsolved=unsolved)

    def _refresh(self, versions: dict[str, object], deadline: float) -> None:
        """Judges the logs that have changed, until the deadline. The longest wait comes first.

        A log that changes while it is read is judged again, and its entry in `versions` updated.
        """
        waiting = deque(name for name in versions if name not in self._known)
        for name, (version, found) in self._known.items():
            has_failed = isinstance(found, Other) and found.could_not_be_read
            if name in versions and (has_failed or version != versions[name]):
                waiting.append(name)
        while waiting and time.monotonic() <= deadline:
            path = self._classroom.folder / (name := waiting.popleft())
            version = version_of(path)
            try:
                found = self._judge(name)
            except (TwentyOneError, OSError) as error:
                status = getattr(error, "status", None)
                found = Other(name, str(error), status=status, could_not_be_read=True)
            versions[name] = version_of(path)
            if versions[name] != version:
                waiting.append(name)
                continue
            others = {n: each for n, each in self._known.items() if n != name}
            self._known = others | {name: ("unknown" if found.is_old else version, found)}

    def look(self, *, waits: bool = False) -> tuple[list[Pool], list[Other]]:
        """The ranked games and the other logs.

        Only one request judges at a time. Any other gets what is known, unless it `waits`.
        """
        deadline = time.monotonic() + (CSV_SECONDS if waits else JUDGING_SECONDS)
        may_judge = self._lock.acquire(timeout=CSV_SECONDS if waits else 0)
        try:
            names, saved = self._classroom.logs_and_games()
            folder = self._classroom.folder
            versions = {name: version_of(folder / name) for name in names[:MAX_LISTED_LOGS]}
            if may_judge:
                self._refresh(versions, deadline)
            known = self._known
        finally:
            if may_judge:
                self._lock.release()
        others = list[Other]()
        alike: dict[Conditions, list[Entry]] = defaultdict(list)
        originals: dict[str | None, str] = {}
        # Of two equal logs, the original is the table's own, or else the one with the shorter name.
        for name in sorted(versions, key=lambda name: (name not in saved, len(name))):
            version, found = known.get(name, ("unknown", Other(name, "Not judged yet.")))
            found = evolve(found, is_old=version != versions[name])
            if isinstance(found, Other):
                others.append(evolve(found, saved=saved.get(name)))
            elif (original := originals.setdefault(found.audit.digest, name)) != name:
                words = f"A copy of {original}."
                others.append(Other(name, words, found.review.name, is_old=found.is_old))
            else:
                alike[found.conditions].append(evolve(found, saved=saved.get(name)))
        for name in sorted(saved.keys() - {*names, ""}):  # a damaged record names no log
            others.append(Other(name, MISSING, saved=saved[name]))
        if more := len(names) - len(versions):
            others.append(Other("", f"{plural(more, 'more log')} cannot be listed here."))
        return sorted(map(_pool, alike.values()), key=lambda pool: pool.title), others


def count_old(pools: list[Pool], others: list[Other]) -> int:
    """How many logs have not been judged as they are now."""
    entries = (each for pool in pools for each in pool.entries)
    return sum(each.is_old for each in entries) + sum(each.is_old for each in others)


def _csv_id(saved: SavedGame | None) -> str | None:
    """A game's short id. Without the `#`, a spreadsheet would take 12e3 for a number."""
    return f"#{saved.mark}" if saved else None


def _csv_row(entry: Entry, game: str) -> dict[str, Any]:
    figures = {name: getattr(entry.review, name) for name in (*FIGURES, "cost_per_round")}
    if entry.unsolved:
        figures = {name: figures[name] for name in ("rounds", "result")}
    notes = ["" if entry.audit.seed_checked else "no seed", entry.unsolved, entry.forced_note]
    return {name: n if isinstance(n, int) else float(n) for name, n in figures.items()} | {
        "name": entry.review.name,
        "log": entry.log,
        "game": game,
        "grade": entry.review.grade,
        "audit": entry.audit.status,
        "note": " ".join(filter(None, notes)),
        "rank": entry.rank,
        "id": _csv_id(entry.saved),
    }


def _other_csv_row(other: Other) -> dict[str, Any]:
    return {
        "name": other.saved.name if other.saved else other.name,
        "log": other.log,
        "audit": other.status,
        "note": other.words,
        "id": _csv_id(other.saved),
    }


def csv_rows(pools: list[Pool], others: list[Other]) -> list[dict[str, Any]]:
    """One row for each log, and for each of the table's games whose log is missing."""
    ranked_rows = [_csv_row(each, pool.title) for pool in pools for each in pool.entries]
    return [*ranked_rows, *map(_other_csv_row, others)]
