"""Splits a player's result, exactly, into what was expected, luck, and the cost of mistakes."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

from attrs import field, frozen

from twentyone.engine import Move, Round
from twentyone.engine.basics.display import Tabular
from twentyone.engine.games.game import AnyGame
from twentyone.engine.games.policies import Label, label
from twentyone.engine.games.worth import worth_of
from twentyone.engine.plain.recorded import move_shown_by
from twentyone.engine.runs.workers import Progress
from twentyone.engine.solver.positions import START, Position
from twentyone.events import Dealt, Rolled, Seat

from ..log import LogSource, file_of
from ..reading.log_file import LogFile, Rounds

MAX_MISTAKES = 1000
DETAILED_ROUNDS = 200
GRADES = {"A": 0.01, "B": 0.04, "C": 0.1, "D": 0.2}  # the most that mistakes may cost a round


@frozen
class Decision:
    """A mistake: the move made at a total, and how much less it was worth than the best one."""

    round: int
    total: int
    move: Move
    best: Move
    cost: Fraction


@frozen
class Luck:
    """How much one draw, by either seat, changed what the round was worth to the player."""

    round: int
    event: Rolled | Dealt
    total: int
    luck: Fraction


@frozen(kw_only=True)
class Review(Tabular):
    """Sums over rounds, with a win as 1 and a loss as -1: `result = expected + luck - cost`."""

    log: Path
    name: str | None
    rounds: int
    choices: int
    """How many decisions the player made."""
    expected: Fraction
    luck: Fraction
    cost: Fraction
    result: int
    decisions: tuple[Decision, ...] = field(repr=False)
    """The costliest mistakes first, at most 1,000."""
    draws: tuple[Luck, ...] = field(repr=False)
    """Every draw of the first 200 rounds."""
    complete: bool
    rules: Mapping[str, Any] = field(factory=dict, repr=False, hash=False)
    dealer: Label | None = None
    hints: bool = False
    """Whether the player was shown the odds of each move."""

    @property
    def cost_per_decision(self) -> Fraction:
        return self.cost / max(1, self.choices)

    @property
    def grade(self) -> str | None:
        """A to F, by what mistakes cost a round. Without decisions there is none."""
        cost = self.cost / max(1, self.rounds)
        return (
            next((g for g, most in GRADES.items() if cost <= most), "F") if self.choices else None
        )

    def rows(self) -> list[dict[str, Any]]:
        """One row a mistake."""
        return [
            {"round": d.round, "total": d.total, "move": d.move.value, "best": d.best.value}
            | {"cost": float(d.cost)}
            for d in self.decisions
        ]

    def _caption(self) -> str:
        return (
            f"Result {self.result:+} = expected {float(self.expected):+.2f}"
            f" + luck {float(self.luck):+.2f} - cost {float(self.cost):.2f}"
        )


class _Ledger:
    """Running sums. Luck and cost are integers out of `scale`."""

    def __init__(self, log: LogFile) -> None:
        self.log = log
        self.best = log.match.best_play()
        self.scale = self.best.positions.scale
        self.rounds = self.choices = self.result = self.luck = self.cost = 0
        self.mistakes: list[Decision] = []
        self.draws: list[Luck] = []

    def cost_of(self, position: Position, move: Move) -> int:
        return self.best.value(position) - self.best.value(position, move)

    def add_mistake(self, number: int, position: Position, move: Move) -> None:
        cost = Fraction(self.cost_of(position, move), self.scale)
        total = self.best.positions.node(position).total
        self.mistakes.append(Decision(number, total, move, self.best.move(position), cost))

    def rank_mistakes(self) -> None:
        self.mistakes.sort(key=lambda mistake: mistake.cost, reverse=True)
        del self.mistakes[MAX_MISTAKES:]

    def add_round(self, played: Round) -> None:
        for index, before, after in self.best.path(played.moments):
            event, _, total = played.moments[index]
            node = self.best.positions.node(before)
            move = move_shown_by(event)
            if node.seat == Seat.PLAYER and node.is_choice:
                self.choices += 1
                if cost := self.cost_of(before, move):
                    self.cost += cost
                    self.add_mistake(played.number, before, move)
            if isinstance(event, Rolled | Dealt) and total is not None:
                self.luck += (luck := self.best.value(after) - self.best.value(before, move))
                if self.rounds < DETAILED_ROUNDS:
                    self.draws.append(Luck(played.number, event, total, Fraction(luck, self.scale)))
        self.rounds += 1
        self.result += worth_of(played.outcome)
        if len(self.mistakes) > 2 * MAX_MISTAKES:
            self.rank_mistakes()

    def add_compiled(self, rounds: range, progress: Progress | None) -> None:
        """Adds rounds through the fold kernel, where a choice costs the same whatever was drawn."""
        import numpy as np

        from ..reading.scanning import Scanner

        scanner = Scanner(self.log)
        choices = {
            event_id: (parsed.choice, move_shown_by(parsed.event))
            for event_id, parsed in scanner.parsed_events.items()
            if parsed.choice is not None
        }
        costs = np.zeros(scanner.id_count)
        costs[list(choices)] = [self.cost_of(*choice) / self.scale for choice in choices.values()]
        counts = np.zeros(scanner.id_count, np.int64)
        for chunk in self.log.chunks(rounds):
            event_ids = scanner.trace(chunk)
            counts += (seen := np.bincount(event_ids, minlength=scanner.id_count))
            self.rank_mistakes()
            bar = float(self.mistakes[-1].cost) if len(self.mistakes) == MAX_MISTAKES else 0
            if seen[costs > bar].any():
                numbers = chunk.wanted.start + np.cumsum(scanner.ends[event_ids])
                for event in np.argsort(-costs[event_ids], kind="stable")[:MAX_MISTAKES]:
                    if costs[event_ids[event]] > bar:
                        self.add_mistake(int(numbers[event]), *choices[event_ids[event]])
            if progress:
                progress(len(chunk.wanted))
        endings = (
            (m.ending, int(counts[event_id])) for event_id, m in scanner.parsed_events.items()
        )
        result = sum(worth_of(ending.outcome) * count for ending, count in endings if ending)
        cost = sum(
            self.cost_of(*choice) * int(counts[event_id]) for event_id, choice in choices.items()
        )
        self.rounds += len(rounds)
        self.choices += int(counts[list(choices)].sum())
        self.result += result
        self.cost += cost
        # The luck of a round's draws telescopes to whatever its choices leave unexplained.
        self.luck += result * self.scale - len(rounds) * self.best.value(START) + cost


def review(
    log: LogSource,
    rounds: Rounds = None,
    *,
    game: type[AnyGame] | None = None,
    progress: Progress | None = None,
) -> Review:
    """The player's rounds held against best play. An unfinished log gives its intact rounds."""
    opened = file_of(log, game)
    numbers, ledger, match = (
        opened.select(rounds) or opened.numbers,
        _Ledger(opened),
        opened.match,
    )
    deck_matters = match.referee.source.depletes and Seat.PLAYER in match.game.default_policies
    plain = numbers if deck_matters or opened.header.live else numbers[:DETAILED_ROUNDS]
    for played in chain.from_iterable(map(opened.plain_rounds, opened.chunks(plain or None))):
        ledger.add_round(played)
        if progress:
            progress(1)
    if rest := numbers[len(plain) :]:
        ledger.add_compiled(rest, progress)
    ledger.rank_mistakes()
    return Review(
        log=opened.path,
        name=opened.header.name,
        rounds=ledger.rounds,
        choices=ledger.choices,
        expected=Fraction(ledger.rounds * ledger.best.value(START), ledger.scale),
        luck=Fraction(ledger.luck, ledger.scale),
        cost=Fraction(ledger.cost, ledger.scale),
        result=ledger.result,
        decisions=tuple(ledger.mistakes),
        draws=tuple(ledger.draws),
        complete=opened.complete,
        rules=opened.header.rules,
        dealer=label(opened.header.dealer),
        hints=opened.header.hints,
    )
