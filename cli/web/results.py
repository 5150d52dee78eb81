"""Audits and reviews the table's logs, and keeps each result until its log changes."""

import time
from collections import deque
from itertools import islice
from threading import Lock
from typing import NamedTuple

from attrs import evolve, frozen

from twentyone.engine import BaseGame, Cell, Indices, TwentyOneError
from twentyone.engine.play import Habits, Match
from twentyone.engine.rules import StoredPolicy, words_of
from twentyone.engine.text import plural
from twentyone.replays import Audit, Review, Status, audit
from twentyone.replays.analysis.reviews import review_with_habits
from twentyone.replays.disk.paths import version_of

from .classroom import Classroom
from .limits import CSV_SECONDS, JUDGING_SECONDS, MAX_JUDGED_ROUNDS, MAX_LISTED_LOGS
from .saved_games import SavedGame
from .solving import NOT_YET, why_unsolved

MISSING = "The log is missing from the folder. Put it back, and its figures return."

Conditions = tuple[BaseGame, tuple[StoredPolicy | None, ...], bool, Indices | None, bool]
"""The game, each seat's policy, any hints and indices, and whether the dice were real."""


class Moves(NamedTuple):
    """One person's moves. An open game is reviewed in parts, as its rounds come in."""

    reviews: tuple[Review, ...] = ()
    habits: Habits | None = None

    def then(self, later: "Moves") -> "Moves":
        habits = self.habits + later.habits if self.habits and later.habits else later.habits
        return Moves(self.reviews + later.reviews, habits)


@frozen(eq=False)
class Entry:
    """A person's log that has passed its audit."""

    log: str
    name: str | None
    match: Match
    conditions: Conditions
    audit: Audit
    cell: Cell
    people: dict[int, Moves]
    """Each person's moves, by seat. It is empty if best play is not known."""
    unsolved: str
    """The reason why best play is not known, if it is not."""


@frozen
class Other:
    """A log that is not ranked, with a sentence that says why."""

    log: str
    words: str
    name: str | None = None
    status: Status | None = None
    """What is wrong with the log, if an audit has failed."""
    could_not_be_read: bool = False
    """Whether an error stopped its judging. The error may pass, so each look tries again."""


class Findings(NamedTuple):
    """What is known of the folder at one moment."""

    entries: list[Entry]
    others: list[Other]
    saved: dict[str, SavedGame]
    """The table's own games, by the names of their logs."""
    old: set[str]
    """The logs that have changed since they were judged."""


def _needs_another_try(found: Entry | Other) -> bool:
    if isinstance(found, Other):
        return found.could_not_be_read
    return found.unsolved == NOT_YET and why_unsolved(found.match) != NOT_YET


class Results:
    """The judgement of each log in the folder, which is kept until that log changes."""

    def __init__(self, classroom: Classroom) -> None:
        self._classroom, self._lock = classroom, Lock()
        self._known: dict[str, tuple[object, Entry | Other]] = {}
        self._matches: dict[Conditions, Match] = {}
        """One match for all the logs that were played alike, so that it is solved only once."""

    def _judge(self, name: str, earlier: Entry | None) -> Entry | Other:
        """Judges a log, or only the rounds that it has gained since an `earlier` entry."""
        log = self._classroom.open_log(name)
        player = log.header.name
        if not log.header.live or len(log) > MAX_JUDGED_ROUNDS:
            kind = "A long game" if log.header.live else "A simulation"
            about = f"{plural(len(log), 'round')}: {words_of(log.game, log.game.in_words)}"
            if not log.complete:
                words = f"{kind} that was cut short, or is still being written. So far {about}."
                return Other(name, words, player, Status.UNFINISHED)
            return Other(name, f"{kind} of {about}. `twentyone audit` checks it.", player)
        if earlier and (earlier.unsolved or earlier.cell.rounds >= len(log)):
            earlier = None
        new = log.numbers[earlier.cell.rounds :] if earlier else None
        if (found := audit(log, new, workers=1)).status not in (Status.OK, Status.UNFINISHED):
            return Other(name, found.problem or "", player, found.status)
        header = log.header
        conditions = log.game, log.match.policies, header.hints, header.indices, header.seed is None
        match = self._matches.setdefault(conditions, evolve(log.match, name=None))
        rounds = islice(log.rounds(new), found.rounds)
        cell = match.cell([(match.stepper.ending(each.moments[-1]), 1) for each in rounds])
        unsolved, people = why_unsolved(match), {}
        for seat in () if unsolved else match.view.people:
            review, habits = review_with_habits(log, seat, new, match=match)
            moves = Moves((review,), habits)
            people[seat] = earlier.people[seat].then(moves) if earlier else moves
        cell = earlier.cell + cell if earlier else cell
        return Entry(name, player, match, conditions, found, cell, people, unsolved)

    def _refresh(self, versions: dict[str, object], still_open: set[str], deadline: float) -> None:
        """Judges the logs that have changed, until the deadline. The longest wait comes first.

        A log that changes while it is read is judged again, and its entry in `versions` updated.
        Of a game that is `still_open` only the new rounds are judged, and all again once it ends.
        """
        waiting = deque(name for name in versions if name not in self._known)
        for name, (version, found) in self._known.items():
            if name in versions and (version != versions[name] or _needs_another_try(found)):
                waiting.append(name)
        while waiting and time.monotonic() <= deadline:
            path = self._classroom.folder / (name := waiting.popleft())
            version = version_of(path)
            _, known = self._known.get(name, (None, None))
            earlier = known if name in still_open and isinstance(known, Entry) else None
            try:
                found = self._judge(name, earlier)
            except (TwentyOneError, OSError) as error:
                status = getattr(error, "status", None)
                found = Other(name, str(error), status=status, could_not_be_read=True)
            versions[name] = version_of(path)
            if versions[name] != version:
                waiting.append(name)
                continue
            others = {n: each for n, each in self._known.items() if n != name}
            self._known = others | {name: (version, found)}

    def look(self, *, waits: bool = False) -> Findings:
        """Judges what has changed, and returns all that is known.

        Only one request judges at a time. Any other gets what is known, unless it `waits`.
        """
        deadline = time.monotonic() + (CSV_SECONDS if waits else JUDGING_SECONDS)
        may_judge = self._lock.acquire(timeout=CSV_SECONDS if waits else 0)
        try:
            names, saved = self._classroom.logs_and_games()
            folder = self._classroom.folder
            versions = {name: version_of(folder / name) for name in names[:MAX_LISTED_LOGS]}
            if may_judge:
                self._refresh(versions, {n for n in saved if not saved[n].closed}, deadline)
            known = self._known
        finally:
            if may_judge:
                self._lock.release()
        findings = Findings([], [], saved, set())
        originals: dict[str | None, str] = {}
        # Of two equal logs, the original is the table's own, or else the one with the shorter name.
        for name in sorted(versions, key=lambda name: (name not in saved, len(name))):
            version, found = known.get(name, ("unknown", Other(name, "Not judged yet.")))
            if version != versions[name]:
                findings.old.add(name)
            if isinstance(found, Other):
                findings.others.append(found)
            elif (original := originals.setdefault(found.audit.digest, name)) != name:
                findings.others.append(Other(name, f"A copy of {original}.", found.name))
            else:
                findings.entries.append(found)
        for name in sorted(saved.keys() - {*names, ""}):  # a damaged record names no log
            findings.others.append(Other(name, MISSING))
        if more := len(names) - len(versions):
            findings.others.append(Other("", f"{plural(more, 'more log')} cannot be listed here."))
        return findings
