"""The flags that several commands share, and what they mean."""

from pathlib import Path
from typing import Annotated, Any

import attrs
import typer
from attrs import frozen

from twentyone.engine import BaseGame, Policy, UsageError
from twentyone.engine.games import find_game
from twentyone.replays import Log, LogError, open_log

from . import parsing

Typed = str | None
"""A flag's value as it was typed, or `None` if the flag was left out."""


def text(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


def switch(flag: str, help: str) -> Any:
    return typer.Option(flag, help=help)


LogPath = Annotated[Path, typer.Argument(metavar="LOG", help="A .t21 file.")]
LogPaths = Annotated[list[Path], typer.Argument(metavar="LOG", help="Logs, or folders of them.")]
Seed = Annotated[Typed, text("--seed", "N", "0 to 2^64-1. By default a fresh one.")]
WorkerCount = Annotated[Typed, text("--workers", "N", "How many at once. By default one a core.")]
Scheduler = Annotated[Typed, text("--scheduler", "ADDRESS", "Run on this Dask cluster.")]
Json = Annotated[bool, switch("--json", "Print JSON.")]
Force = Annotated[bool, switch("--force", "Replace an existing output file.")]
Compress = Annotated[bool, switch("--compress", "Compress the log with zstd.")]
Full = Annotated[bool, switch("--full", "Show everything, and not only what fits the screen.")]
Conditions = Annotated[
    list[str] | None,
    text("--where", "CONDITION", 'Only such rounds, as in "dealer_draws>=4". Repeat it for more.'),
]
GameFile = Annotated[Typed, text("--game", "FILE.py:NAME", "The log's game, if not installed.")]
POLICY_HELP = "A threshold, optimal or FILE.py:NAME. Blackjack: basic or FILE.csv. Pig: random."
DealerPolicy = Annotated[
    Typed, text("--dealer", "POLICY", "A threshold, chase, optimal or FILE.py:NAME.")
]
SeatPolicy = Annotated[
    list[str] | None,
    text(
        "--seat",
        "POLICY",
        "The next seat's policy, from the first on: a threshold, random, optimal, FILE.py:NAME, or"
        " in play human. Repeat it for more.",
    ),
]
CardCount = Annotated[
    Typed, text("--count", "SYSTEM", "Blackjack: how cards are counted, such as ko (hi-lo).")
]
IndexSets = Annotated[
    Typed,
    text(
        "--indices", "SETS", "Blackjack: play by the count. illustrious-18, fab-4, best, FILE.csv."
    ),
]


@frozen
class PolicyLists:
    """The policies that a table compares."""

    player: Annotated[
        Typed,
        text("--player", "POLICIES", "Such as 15-21,optimal. By default every threshold."),
    ] = None
    dealer: Annotated[
        Typed, text("--dealer", "POLICIES", "Such as 15-21,chase. By default every threshold.")
    ] = None
    seat: Annotated[
        list[str] | None,
        text(
            "--seat",
            "POLICIES",
            "The next seat's policies, such as 18-26,optimal or FILE.py:NAME:limit=3-8. Repeat it"
            " for more.",
        ),
    ] = None

    def parsed(self) -> dict[str, Any]:
        typed = {"player": self.player, "dealer": self.dealer}.items()
        named = {seat: parsing.policies(f"--{seat}", p) for seat, p in typed if p is not None}
        return named | {"seats": [parsing.policies("--seat", each) for each in self.seat or ()]}


def one_policy(seat: str, typed: str | None) -> Policy | None:
    return None if typed is None else parsing.policy(f"--{seat}", typed)


def seat_policies(typed: list[str] | None) -> list[Policy] | None:
    return [parsing.policy("--seat", each) for each in typed] if typed else None


@frozen
class Writing:
    """How a log is written."""

    compress: Compress = False
    force: Force = False
    resume: Annotated[bool, switch("--resume", "Carry on with the log that --out names.")] = False

    def options(self, out: Path | None) -> dict[str, Any]:
        if out is None and (self.resume or self.compress):
            raise UsageError("--resume and --compress are about a log; name it with --out")
        return attrs.asdict(self)


@frozen
class Reading:
    """Which rounds of a log to read, and by which game."""

    round: Annotated[Typed, text("--round", "A-B", "Only this round, or these.")] = None
    game: GameFile = None

    @property
    def rounds(self) -> range | None:
        return None if self.round is None else parsing.span("--round", self.round)

    @property
    def kind(self) -> type[BaseGame] | None:
        return None if self.game is None else find_game(self.game)

    def open(self, path: Path) -> Log:
        return open_log(path, self.kind)

    def count(self, log: Log | Path) -> int:
        """About how many rounds will be read, for a progress bar. Faults are left to the reader."""
        try:
            rounds = self.rounds or open_log(log).numbers
        except LogError:
            return 0
        return rounds.stop - rounds.start


@frozen
class TableFormat:
    """How a table is printed."""

    json: Json = False
    csv: Annotated[bool, switch("--csv", "Print CSV, for a spreadsheet.")] = False

    def __attrs_post_init__(self) -> None:
        if self.json and self.csv:
            raise UsageError("give --json or --csv, not both")


@frozen
class Asking:
    """How rounds are grouped, which of them count, and what is described."""

    of: Annotated[
        Typed, text("--of", "FIELD", "Describe this field, such as moves, in place of the wins.")
    ] = None
    by: Annotated[
        list[str] | None,
        text("--by", "FIELDS", "Group by these, such as player_first,outcome, or by FILE.py:NAME."),
    ] = None
    where: Conditions = None

    def parsed(self) -> dict[str, Any]:
        by = [field for typed in self.by or () for field in parsing.fields("--by", typed)]
        of = None if self.of is None else parsing.fields("--of", self.of)
        return {"of": of, "by": by or None, "where": self.where}


@frozen
class Counting:
    """How cards are counted, and what is staked on the count."""

    count: CardCount = None
    bets: Annotated[
        Typed, text("--bets", "RAMP", "Blackjack: stakes by count, such as 2:4,3:8.")
    ] = None
    bet_spread: Annotated[
        Typed, text("--bet-spread", "N", "Blackjack: find the best ramp of stakes from 1 to N.")
    ] = None

    def parsed(self) -> dict[str, Any]:
        spread = None if self.bet_spread is None else parsing.spread(self.bet_spread)
        return {"count": self.count, "bets": self.bets, "bet_spread": spread}
