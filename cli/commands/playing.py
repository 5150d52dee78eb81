"""`play`."""

import sys
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Annotated

from twentyone import replays
from twentyone.engine import Move, UsageError
from twentyone.engine.basics.limits import MAX_ROUND, whole
from twentyone.engine.games.game import AnyGame
from twentyone.events import Outcome, Seat
from twentyone.replays import LiveGame
from twentyone.replays.writing.resuming import check_total

from .. import parsing
from ..flags import DealerPolicy, Json, Seed, Writing, one_policy, switch, text
from ..settings import GameFlags, NoAnswerError
from ..terminal import QUIT, ask, note, say
from ..views.data import print_json, round_data
from ..views.story import Storyteller

MOVES = dict.fromkeys(("r", "roll", "hit", "d", "draw"), Move.DRAW) | dict.fromkeys(
    ("h", "hold", "s", "stand", "stay"), Move.HOLD
)
MOST_UNASKED_ROUNDS = 20


class _QuitError(Exception):
    """The player left in the middle of a round."""


def _dated_name(game: AnyGame) -> Path:
    stem = f"{game.name}-{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}.t21") for n in count(1))
    return next(name for name in names if not name.exists())


def _hint(live: LiveGame) -> None:
    odds, best = live.odds(), live.best_move()
    for move, word in ((Move.DRAW, "Roll"), (Move.HOLD, "Hold")):
        win, tie, loss = map(float, odds[move])
        mark = "  <- best" if move == best else ""
        say(f"    {word}: win {win:6.2%}, tie {tie:6.2%}, lose {loss:6.2%}{mark}", "cyan")


def _ask_move(total: int) -> Move:
    while (reply := ask(f"You have {total}. [r]oll, [h]old or [q]uit?")) not in (None, *QUIT):
        if reply in MOVES:
            return MOVES[reply]
        note(f"{reply!r:.40} is not a move. Type r to roll, h to hold or q to quit.")
    raise _QuitError


def _one_round(game: AnyGame, live: LiveGame, *, hints: bool, json: bool) -> bool:
    """Plays a round on screen. Returns whether the player was asked anything."""
    teller = None if json else Storyteller(game, live.next_round, pictures=True)
    asked = False

    def choose(state: object) -> Move:
        nonlocal asked
        asked = True
        if teller:
            teller.show_hand()
        if teller and hints:
            _hint(live)
        return _ask_move(game.total(state, Seat.PLAYER))

    played = live.play_round(choose, teller.tell if teller else None)
    if json:
        print_json(round_data(played))
    else:
        say("Score: won {}, tied {}, lost {}".format(*(live.score[each] for each in Outcome)))
        say()
    sys.stdout.flush()
    return asked


def _wants_another() -> bool:
    return sys.stdin.isatty() and ask("Enter deals another, q quits.") not in (
        None,
        "n",
        "no",
        *QUIT,
    )


def _session(game: AnyGame, live: LiveGame, rounds: int | None, *, hints: bool, json: bool) -> None:
    # Without prompts there is no place to quit, so the game stops to offer one.
    patience = MOST_UNASKED_ROUNDS if Seat.PLAYER in game.default_policies else 1
    unasked = 0
    while rounds is None or live.score.total() < rounds:
        number = live.next_round
        try:
            unasked = 0 if _one_round(game, live, hints=hints, json=json) else unasked + 1
        except (_QuitError, KeyboardInterrupt):
            if live.next_round == number:
                note(f"Round {number:,} was left midway, so it is dropped.")
            raise
        if rounds is None and unasked >= patience and not _wants_another():
            return


def play(
    settings: GameFlags,
    writing: Writing,
    rounds: Annotated[str | None, text("--rounds", "N", "Stop after N rounds.")] = None,
    dealer: DealerPolicy = None,
    name: Annotated[str | None, text("--name", "TEXT", "Labels the player in the log.")] = None,
    hints: Annotated[bool, switch("--hints", "Show the exact odds of each move.")] = False,
    seed: Seed = None,
    out: Annotated[Path | None, text("--out", "LOG", "By default a new dated file.")] = None,
    no_record: Annotated[bool, switch("--no-record", "Write no log.")] = False,
    json: Json = False,
) -> None:
    """Play against the dealer, or play solitaire.

    Example: twentyone play dice --dice 2 --hints --name Ada
    """
    if no_record and out:
        raise UsageError("give --out or --no-record, not both")
    total = parsing.optional_number("--rounds", rounds)
    if total is not None:
        whole("the number of rounds", total, 1, MAX_ROUND)
    try:
        game = settings.one(out if writing.resume else None)
    except NoAnswerError:
        return
    path = out or (None if no_record or writing.resume else _dated_name(game))
    if out and total and writing.resume:
        check_total(out, len(replays.open_log(out)), total)
    live = None
    try:
        with replays.play(
            path,
            game,
            name=None if name is None else parsing.name(name),
            dealer=one_policy("dealer", dealer),
            seed=parsing.optional_number("--seed", seed),
            hints=hints,
            keep_empty=False,
            **writing.options(path),
        ) as started:
            if path:
                note(f"Recording to {path}")
            live = started
            with suppress(_QuitError):
                _session(game, live, total, hints=hints, json=json)
    finally:
        if live:  # only now, since the seed gives every draw away
            tell = note if json else say
            tell("Final score: won {}, tied {}, lost {}".format(*(live.score[o] for o in Outcome)))
            tell(f"Seed: {live.seed}")
            if live.digest:
                tell(f"Log: {path}")
                tell(f"Digest: {live.digest}")
            elif path and not live.score.total():
                tell("No round was finished, so nothing was recorded.")
