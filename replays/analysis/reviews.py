"""Splits a player's result, exactly, into what was expected, luck, and the cost of mistakes."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

from attrs import field, frozen

from twentyone.engine import BaseGame, Moment, Round, UsageError
from twentyone.engine.play import (
    DETAILED_ROUNDS,
    Decision,
    Draws,
    Habits,
    Job,
    Luck,
    Match,
    Step,
    WrongCell,
    kernels_for,
    unfold,
)
from twentyone.engine.query import Count, IndexSets
from twentyone.engine.rules import AnyMove, Label, current_rules, label, token_words
from twentyone.engine.run import check_count_has_use
from twentyone.engine.stats import Matchup
from twentyone.engine.text import Tabular
from twentyone.engine.workers import Progress

from ..log import Log, LogSource, open_log
from ..reading.log_file import LogFile, Rounds
from ..reading.scanning import Scanner
from ..reading.seed_check import require_same_rules
from ..reading.table_folder import table_record

GRADES = {"A": 0.01, "B": 0.04, "C": 0.1, "D": 0.2}
"""The most that mistakes may cost a round for each grade, as a share of a review's `scale`."""


def grade_of(cost_per_round: float | Fraction, scale: float) -> str:
    return next((g for g, most in GRADES.items() if cost_per_round <= most * scale), "F")


@frozen(kw_only=True)
class Review(Tabular):
    """One seat's sums over rounds, in the game's payoffs: `result = expected + luck - cost`."""

    log: Path
    name: str | None
    rounds: int
    choices: int
    """How many decisions the player made."""
    expected: Fraction
    luck: Fraction
    cost: Fraction
    result: int | Fraction
    decisions: tuple[Decision, ...] = field(repr=False)
    """The costliest mistakes first, at most 1,000."""
    draws: tuple[Luck, ...] = field(repr=False)
    """Every draw of the first 200 rounds. Blackjack has none."""
    complete: bool
    rules: Mapping[str, Any] = field(factory=dict, repr=False, hash=False)
    dealer: Label | None = None
    hints: bool = False
    """Whether the player was shown the odds of each move."""
    cells: tuple[WrongCell, ...] = field(default=(), repr=False)
    """In blackjack, the cells of the basic chart that the player gets wrong, costliest first."""
    seat: int = field(default=0, repr=False)
    """The seat that is reviewed, counted from 0."""
    scale: float = field(default=1.0, repr=False)
    """What the grade measures costs against: the prize, one stake, or a score's deviation."""
    seats: tuple[Label | None, ...] = field(default=(), repr=False)
    """Each seat's policy."""
    matchup: Matchup = field(repr=False, eq=False)
    indices: str | None = field(default=None, repr=False)
    """In blackjack, the names of any indices that the player was held to."""
    table_moves: int = field(default=0, repr=False)
    """How many moves the web table made to close the game. What they led to counts as luck."""
    table_share: Fraction = field(default=Fraction(0), repr=False)
    """Those moves as a share of all the moves that their round asked of the player."""

    @property
    def cost_per_decision(self) -> Fraction:
        return self.cost / max(1, self.choices)

    @property
    def cost_per_round(self) -> Fraction:
        """The measure that grades and ranks go by. The table's share of a round is left out."""
        return self.cost / max(Fraction(1), self.rounds - self.table_share)

    @property
    def grade(self) -> str | None:
        """The grade from A to F, or `None` if the player made no decision."""
        if not self.choices:
            return None
        return grade_of(self.cost_per_round, self.scale)

    def rows(self) -> list[dict[str, Any]]:
        """One row a mistake."""
        return [
            {
                "round": d.round,
                "total": d.total,
                "move": token_words(d.move),
                "best": token_words(d.best),
            }
            | {"cost": float(d.cost)}
            for d in self.decisions
        ]

    def _caption(self) -> str:
        return (
            f"Result {float(self.result):+g} = expected {float(self.expected):+.2f}"
            f" + luck {float(self.luck):+.2f} - cost {float(self.cost):.2f}"
        )


def _own_events(log: LogFile, played: Round, own_moves: int) -> int:
    """How many events the round had when the table took over, after people's own moves."""
    stepper, moments = log.match.stepper, list[Moment]()

    def choose(step: Step, draws: Draws) -> AnyMove | None:
        nonlocal own_moves
        if (move := stepper.seeded_choice(step, draws)) is None and own_moves:
            own_moves -= 1
            next_event = next(iter(played.events[len(moments) :]), None)
            return stepper.move_shown_by(step.state, next_event)
        return move

    draws = stepper.seed_draws(log.seed, played.number, log.carried_into(played.number))
    for step in unfold(stepper, stepper.first_step(), draws, choose):
        moments += step.moments
    return len(moments)


def review_with_habits(
    log: Log,
    seat: int | None,
    rounds: Rounds = None,
    *,
    match: Match | None = None,
    progress: Progress | None = None,
) -> tuple[Review, Habits | None]:
    """One seat's review, and for a person also their habits, if the game's states come back.

    `match` is what the moves are held against. By default it is the log's own.
    """
    opened = log.file
    require_same_rules(opened, rounds)
    numbers = opened.select(rounds) or opened.numbers
    match = match or opened.match
    seat = match.reviewed_seat if seat is None else seat
    if seat not in match.view.people:
        seats = " or ".join(map(str, match.view.people))
        raise UsageError(f"the seat to review in this log must be {seats}, not {seat!r:.20}")
    sums = match.solver.review_sums().for_seat(seat)
    if rounds:  # these may start in mid-shoe, and a hint goes by the cards that are gone
        sums.carried = opened.encoded(next(opened.chunks(rounds))).carried
    detailed = numbers[:DETAILED_ROUNDS]
    needs_reducers = sums.needs_reducers or opened.header.live
    kernels = None if needs_reducers else kernels_for(opened.match, len(numbers), Job.READ)
    plain = detailed if kernels and kernels.is_compiled else numbers
    record, table_moves, table_share = table_record(opened), 0, Fraction(0)
    for played in chain.from_iterable(map(opened.plain_rounds, opened.chunks(plain or None))):
        is_detailed = played.number in detailed
        if record and record.table_moves and played.number == record.last_round:
            events = _own_events(opened, played, record.own_moves)
            sums.add_first_moves(played, record.own_moves, events, detailed=is_detailed)
            sums.result += match.stepper.ending(played.moments[-1]).payoffs[seat]
            table_moves = record.table_moves
            table_share = Fraction(table_moves, record.own_moves + table_moves)
        else:
            sums.add_round(played, detailed=is_detailed)
        if progress:
            progress(1)
    if rest := numbers[len(plain) :]:
        scanner = Scanner(opened, kernels)
        for chunk in opened.chunks(rest):
            sums.add_traced(scanner.scan, scanner.trace(chunk), chunk.wanted)
            if progress:
                progress(len(chunk.wanted))
    expected = len(numbers) * sums.expected
    found = Review(
        log=opened.path,
        name=opened.header.name if seat == match.reviewed_seat else None,
        rounds=len(numbers),
        choices=sums.choices,
        expected=expected,
        luck=sums.result - expected + sums.cost,
        cost=sums.cost,
        result=int(sums.result) if sums.result.denominator == 1 else sums.result,
        decisions=tuple(sums.mistakes),
        draws=tuple(sums.draws),
        complete=opened.complete,
        rules=opened.header.rules,
        dealer=label(opened.match.dealer),
        seats=match.labels,
        matchup=match.matchup,
        seat=seat,
        scale=sums.scale,
        hints=opened.header.hints,
        indices="+".join(map(str, match.backend.options.values())) or None,
        cells=tuple(sums.wrong_cells),
        table_moves=table_moves,
        table_share=table_share,
    )
    return found, sums.habits if opened.header.live else None


@current_rules()
def review(
    log: LogSource,
    rounds: Rounds = None,
    *,
    seat: int | None = None,
    indices: IndexSets = None,
    count: Count = None,
    game: type[BaseGame] | None = None,
    progress: Progress | None = None,
) -> Review:
    """The player's rounds held against best play. An unfinished log gives its intact rounds.

    Where several people played, `seat` says whose, counted from 0. By default it is the first's.
    In blackjack the player is also held to `indices`, by default those of the log. In the web
    table's folder, the moves that the table made to close a game are not judged.
    """
    check_count_has_use(indices, count)
    match = (opened := open_log(log, game)).match.with_indices(indices, count)
    return review_with_habits(opened, seat, rounds, match=match, progress=progress)[0]
