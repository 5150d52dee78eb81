"""`play`."""

import itertools
from datetime import datetime
from pathlib import Path
from typing import Annotated

from twentyone import replays
from twentyone.engine import BaseGame, UsageError
from twentyone.engine.limits import MAX_ROUND, whole
from twentyone.engine.play import Match
from twentyone.engine.query import NO_QUESTION
from twentyone.engine.run import backend_of, by_seat, live_match
from twentyone.replays.disk.outputs import check_output
from twentyone.replays.disk.paths import as_path
from twentyone.replays.format.header import policies_in
from twentyone.replays.writing.resuming import check_total

from .. import parsing
from ..flags import (
    CardCount,
    DealerPolicy,
    IndexSets,
    Json,
    SeatPolicy,
    Seed,
    Typed,
    Writing,
    one_policy,
    seat_policies,
    switch,
    text,
)
from ..session import Session, score_words
from ..settings import GameFlags, NoAnswerError
from ..terminal import note, progress_bar, say, wrapped


def _dated_name(game: BaseGame) -> Path:
    stem = f"{game.name}-{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}.t21") for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def _can_give_hints(match: Match) -> bool:
    """Solves the game, and says why if that cannot be done."""
    try:
        with progress_bar("Solving for hints", None):
            match.solver.odds(NO_QUESTION)
    except UsageError as error:
        for line in wrapped(f"Playing without hints: {error}."):
            note(line)
        return False
    return True


def play(
    settings: GameFlags,
    writing: Writing,
    rounds: Annotated[Typed, text("--rounds", "N", "Stop after N rounds.")] = None,
    dealer: DealerPolicy = None,
    seat: SeatPolicy = None,
    name: Annotated[Typed, text("--name", "TEXT", "Labels the player in the log.")] = None,
    hints: Annotated[bool, switch("--hints", "Show the exact odds of each move.")] = False,
    indices: IndexSets = None,
    count: CardCount = None,
    quiz: Annotated[bool, switch("--quiz", "Blackjack: ask for the running count.")] = False,
    seed: Seed = None,
    real_dice: Annotated[
        bool, switch("--real-dice", "Roll your own dice, and type what they show.")
    ] = False,
    out: Annotated[Path | None, text("--out", "LOG", "By default a new dated file.")] = None,
    no_record: Annotated[bool, switch("--no-record", "Write no log.")] = False,
    json: Json = False,
) -> None:
    """Play dice, solitaire, blackjack or pig in the terminal.

    In pig or a game of your own, any --seat may be human, and the first is by default.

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
    options, log = writing.options(path), None
    dealer_policy, seats = one_policy("dealer", dealer), seat_policies(seat)
    if out and writing.resume:
        log = replays.open_log(out)
        if total:
            check_total(out, len(log), total)
        real_dice |= seed is None and log.header.seed is None
    elif path:
        check_output(as_path(path), force=writing.force)  # before any long wait for hints
    if hints and live_match(game, None, dealer_policy, seats).view.is_slow_to_solve:
        recorded = policies_in(log.header) if log else ()
        given = itertools.zip_longest(by_seat(game, None, dealer_policy, seats), recorded)
        policies = [old if new is None else new for new, old in given]
        hints = _can_give_hints(live_match(game, None, None, policies))
    if quiz:
        backend_of(game).counter(count)  # refuses a game or a count before a log is begun
    live, session = None, Session(hints=hints, json=json, quiz=quiz, count=count)
    try:
        with replays.play(
            path,
            game,
            name=None if name is None else parsing.name(name),
            dealer=dealer_policy,
            seats=seats,
            indices=indices,
            count=None if quiz and not indices else count,
            seed=parsing.optional_number("--seed", seed),
            rolls=session.ask_roll if real_dice else None,
            hints=hints,
            keep_empty=False,
            **options,
        ) as started:
            if path:
                note(f"Recording to {path}")
            live = started
            session.run(live, total)
    finally:
        if live:  # only now, since the seed gives every draw away
            tell = note if json else say
            if live.seed is not None:
                tell(f"Seed: {live.seed}")
            if live.digest:
                tell(f"Digest: {live.digest}")
                tell(f"Log: {path}")
            elif path and not live.score.total():
                tell("No round was finished, so nothing was recorded.")
            if session.quiz and session.quiz.asked:
                tell(f"{session.quiz.score}.")
            tell(f"Final score: {score_words(live)}")
