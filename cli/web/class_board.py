"""The class board: one row for each student and game, the class's stopping totals, and the CSV."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from hashlib import sha256
from math import sqrt
from operator import add
from typing import Any, NamedTuple

from attrs import evolve, frozen

from twentyone.engine import BaseGame, Odds, Table, TwentyOneError, solve
from twentyone.engine.play import Decision, Habits, Match
from twentyone.engine.rules import HUMAN, OPTIMAL, StoredPolicy, as_number, total_words
from twentyone.engine.run import judged_table
from twentyone.engine.stats import Z95, unit_of
from twentyone.engine.text import plural
from twentyone.replays import Review
from twentyone.replays.analysis.reviews import grade_of

from ..views import sheets
from ..views.drawing import Sheet
from ..views.reviews import conditions, cost_figure
from .limits import RANKED_DECISIONS
from .results import Conditions, Entry, Findings, Moves
from .saved_games import BoardSettings, SavedGame

CSV_COLUMNS = (
    *("name", "id", "rank", "grade", "status", "game", "stops on", "cost a round", "95% interval"),
    *("decisions", "rounds", "result", "audit", "note", "log"),
)
COMMON_MISTAKES = 3


class Figures(NamedTuple):
    """What one student's logs of one game come to, as the board and the CSV write it."""

    rounds: int
    result: float
    decisions: int | None = None
    cost: Fraction | None = None
    cost_words: str = ""
    interval: str = ""
    grade: str = ""
    stops_on: int | None = None
    habits: Habits | None = None
    mistakes: tuple[Decision, ...] = ()


def _margin(reviews: tuple[Review, ...], mean: float, rounds: float) -> float:
    """Half of the 95% interval of the cost a round, from how much the rounds' costs differ."""
    costs: dict[object, float] = defaultdict(float)
    for review in reviews:
        for mistake in review.decisions:
            costs[review.log, mistake.round] += float(mistake.cost)
    squares = sum(cost**2 for cost in costs.values()) - rounds * mean**2
    return Z95 * sqrt(max(0, squares) / (rounds - 1) / rounds)


@lru_cache(maxsize=512)
def _figures(entries: tuple[Entry, ...], seat: int) -> Figures:
    cells, scoring = [entry.cell for entry in entries], entries[0].match.scoring
    result = sum(paid[seat] * times for cell in cells for paid, times in cell.payoffs.items())
    figures = Figures(sum(cell.rounds for cell in cells), round(as_number(result), 2))
    if not all(entry.people for entry in entries):
        return figures
    reviews, habits = reduce(Moves.then, (entry.people[seat] for entry in entries))
    if not (decisions := sum(review.choices for review in reviews)):
        return figures._replace(decisions=0)
    if habits:
        cost, figures = habits.cost, figures._replace(stops_on=habits.stopping_total, habits=habits)
    else:
        rounds = max(Fraction(1), sum(review.rounds - review.table_share for review in reviews))
        cost = Fraction(sum(review.cost for review in reviews), rounds)
        if rounds >= 2:
            margin = _margin(reviews, float(cost), float(rounds))
            low, high = (cost_figure(x, scoring) for x in (max(0, cost - margin), cost + margin))
            figures = figures._replace(interval=f"{low} to {high}")
    return figures._replace(
        decisions=decisions,
        cost=cost,
        cost_words=cost_figure(cost, scoring),
        grade=grade_of(cost, reviews[0].scale) if decisions >= RANKED_DECISIONS else "",
        mistakes=tuple(mistake for review in reviews for mistake in review.decisions),
    )


def _closing_note(entry: Entry, saved: SavedGame, is_old: bool) -> str:
    """What the table did to the last round when it closed the game, if anything."""
    if saved.closed and saved.round > entry.cell.rounds and not is_old:
        return f"Round {saved.round:,} could not be finished, and is not counted."
    if not saved.forced:
        return ""
    return (
        f"Not graded: {plural(saved.forced, 'move')} that the table made when the game"
        f" closed, because {saved.why_closed or 'the player ended it in mid-round'}."
    )


@frozen(kw_only=True)
class Student:
    """A row of the board: all that one person has played of one game, in one browser."""

    key: str
    owner: tuple[str, int]
    """The browser, or else the log, and the person's place among those who share it."""
    name: str
    id: str
    """The short id of their latest game. Without the `#`, 12e3 would be a number in a sheet."""
    seat: int
    entries: tuple[Entry, ...]
    is_playing: bool
    is_old: bool
    notes: tuple[str, ...]
    figures: Figures
    rank: int | None = None

    @property
    def stops_on(self) -> str:
        total = self.figures.stops_on
        return "" if total is None else total_words(self.entries[0].match.game, total)

    @property
    def audit(self) -> str:
        """The worst that an audit has found. An open game's log is unfinished, and should be."""
        words = "ok" if all(entry.audit for entry in self.entries) else "unfinished"
        words = "ok so far" if self.is_playing else words
        return words if self.entries[0].audit.seed_checked else f"{words}, no seed"


def _student(
    owner: str, entries: list[Entry], place: int, found: Findings, settings: BoardSettings
) -> Student:
    """The row of one of the people who share these logs."""
    games = [(entry, found.saved[entry.log]) for entry in entries if entry.log in found.saved]
    games.sort(key=lambda pair: pair[1].started)
    first, latest = games[0][0] if games else entries[0], games[-1][1] if games else None
    seat, name = first.match.view.people[place], latest.name if latest else first.name or first.log
    if place:
        partners = latest.partners if latest else ()
        name = partners[place - 1] if partners else f"{name}, {first.match.scoring.who(seat)}"
    key = sha256(f"{first.log} {place}".encode(errors="replace")).hexdigest()[:16]
    notes = (_closing_note(entry, saved, entry.log in found.old) for entry, saved in games)
    return Student(
        key=key,
        owner=(owner, place),
        name=settings.names.get(key, name),
        id=f"#{latest.mark}" if latest else "",
        seat=seat,
        entries=tuple(entries),
        is_playing=any(not saved.closed for _, saved in games),
        is_old=any(entry.log in found.old for entry in entries),
        notes=tuple(filter(None, notes)),
        figures=_figures(tuple(entries), seat),
    )


def _ranked(students: list[Student]) -> list[Student]:
    """Equal costs share a rank. Those with too few decisions follow, without one."""
    ranked = [student for student in students if student.figures.grade]
    ranked.sort(key=lambda student: (student.figures.cost, student.name))
    costs = [student.figures.cost for student in ranked]
    waiting = [student for student in students if not student.figures.grade]
    return [
        *(evolve(student, rank=costs.index(student.figures.cost) + 1) for student in ranked),
        *sorted(waiting, key=lambda student: student.name),
    ]


class StoppingTotal(NamedTuple):
    total: str
    students: int
    worth: str
    is_best: bool


@lru_cache(maxsize=64)
def _best_play(game: BaseGame, policies: tuple[StoredPolicy | None, ...]) -> Odds | None:
    """The exact odds if every person played best."""
    try:
        table: Table[Odds] = solve(
            game, seats=[OPTIMAL if each == HUMAN else each for each in policies]
        )
        return table.cell()
    except TwentyOneError:  # not every game of one's own can be solved
        return None


@frozen(slots=False)
class Group:
    """The students who have played under the same conditions, in the order of their ranks."""

    title: str
    match: Match
    students: list[Student]
    hidden: list[Student]
    unsolved: str

    @cached_property
    def stopping_totals(self) -> list[StoppingTotal]:
        """The totals that the class stops on and the best one, each with its exact worth."""
        counts = Counter(student.figures.stops_on for student in self.students)
        if not (habits := next(filter(None, (s.figures.habits for s in self.students)), None)):
            return []
        game, unit = self.match.game, unit_of(self.match.scoring)
        totals = {total for total in (*counts, *game.thresholds) if total is not None}
        worth = {total: habits.worth_of_stopping(total) for total in totals}
        best = max(worth, key=worth.__getitem__)
        return [
            StoppingTotal(total_words(game, t), counts[t], unit.figure(worth[t], 1), t == best)
            for t in sorted(worth)
            if counts[t] or abs(t - best) <= 1
        ]

    @property
    def common_mistakes(self) -> list[tuple[int, str]]:
        """The mistakes that the most students have made, each after the number who made it."""
        kinds: dict[object, list[tuple[str, Decision]]] = defaultdict(list)
        for student in self.students:
            for each in student.figures.mistakes:
                kinds[each.total, each.situation, each.move].append((student.key, each))
        found = [
            (len({key for key, _ in made}), max((m for _, m in made), key=lambda m: m.cost))
            for made in kinds.values()
        ]
        found.sort(key=lambda pair: (-pair[0], -pair[1].cost))
        words = self.match.view.mistake_words
        return [(n, words(evolve(m, cards=()), "They")) for n, m in found[:COMMON_MISTAKES]]

    @property
    def rates(self) -> Sheet | None:
        """All the rounds together, beside best play."""
        entries = dict.fromkeys(entry for student in self.students for entry in student.entries)
        if not (cells := [each.cell for each in entries if each.cell.rounds]):
            return None
        exact = None if self.unsolved else _best_play(self.match.game, self.match.policies)
        cell = evolve(reduce(add, cells), exact=exact)
        rates = sheets.rates(judged_table(self.match, [cell]), cell)
        renamed = {"Measured": "The class", "Exact": "Best play, exactly"}
        columns = [renamed.get(column, column) for column in rates.columns]
        return Sheet(f"All {plural(cell.rounds, 'round')} together", columns, rates.rows)


def groups_of(found: Findings, settings: BoardSettings) -> list[Group]:
    """The board's groups, with the largest first."""
    logs: dict[Conditions, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in found.entries:
        saved = found.saved.get(entry.log)
        logs[entry.conditions][saved.owner if saved else entry.log].append(entry)
    groups = []
    for (_, _, hints, indices, has_real_dice), by_owner in logs.items():
        first = next(iter(by_owner.values()))[0]
        students = [
            _student(owner, entries, place, found, settings)
            for owner, entries in by_owner.items()
            for place in range(len(first.match.view.people))
        ]
        title = conditions(first.match, hints, indices) + ", with real dice" * has_real_dice
        shown = _ranked([each for each in students if each.key not in settings.hidden])
        hidden = [each for each in students if each.key in settings.hidden]
        groups.append(Group(title, first.match, shown, hidden, first.unsolved))
    return sorted(groups, key=lambda group: (-len(group.students), group.title))


def _csv_row(student: Student, group: Group) -> dict[str, Any]:
    figures, notes = student.figures, [group.unsolved, *student.notes]
    if figures.decisions and not figures.grade:
        notes.append(f"A rank and a grade need {RANKED_DECISIONS} decisions.")
    if any(student is each for each in group.hidden):
        notes.append("Hidden from the board, and so not ranked.")
    return {
        "name": student.name,
        "id": student.id,
        "rank": student.rank,
        "grade": figures.grade,
        "status": "playing" if student.is_playing else "done",
        "game": group.title,
        "stops on": student.stops_on,
        "cost a round": figures.cost_words,
        "95% interval": figures.interval,
        "decisions": figures.decisions,
        "rounds": figures.rounds,
        "result": figures.result,
        "audit": student.audit,
        "note": " ".join(filter(None, notes)),
        "log": " ".join(entry.log for entry in student.entries),
    }


def csv_rows(found: Findings, settings: BoardSettings) -> list[dict[str, Any]]:
    """The board's rows, hidden ones too, and then one for each log that is not ranked."""
    groups = groups_of(found, settings)
    rows = [_csv_row(each, group) for group in groups for each in (*group.students, *group.hidden)]
    for other in found.others:
        row = {"name": other.name, "audit": other.status, "note": other.words, "log": other.log}
        if saved := found.saved.get(other.log):
            status = "done" if saved.closed else "playing"
            row |= {"name": saved.name, "id": f"#{saved.mark}", "status": status}
        rows.append(row)
    return rows
