"""A person or an agent plays, and each finished round goes to the log at once."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from twentyone.engine import (
    Action,
    BaseGame,
    Chances,
    Dealer,
    FairSeed,
    Moment,
    Move,
    Player,
    Policy,
    Round,
    UsageError,
)
from twentyone.engine.agents.learning import match_for_agent
from twentyone.engine.limits import switch
from twentyone.engine.play import LiveRounds, Match, RealDice, Recording, Rolls, choose_seed
from twentyone.engine.query import Count, IndexSets
from twentyone.engine.rules import AnyMove, Label, current_rules, label
from twentyone.engine.run import Seats, backend_of, check_count_has_use, live_match
from twentyone.events import Outcome

from ..disk.outputs import check_output
from ..disk.paths import PathLike, as_path
from ..errors import WriteError
from ..format.header_match import encode_opening
from ..format.records import seal
from ..format.writer import Writer, new_log, rewriting
from ..reading.log_file import LogFile
from ..reading.table_folder import table_record
from .recovery import copy_rounds
from .resuming import audited, check_mode, claimed_log, open_for_resume


class LiveGame:
    """A game in progress. Only `play` makes one."""

    def __init__(
        self, match: Match, seed: int | RealDice, writer: Writer | None, compress: bool
    ) -> None:
        self._codebook, self._writer, self._compress = match.codec.codebook, writer, compress
        self.rounds = LiveRounds(match, seed, self._write)
        self._is_over, self.syncs_each_round = False, True
        self.seed: int | None = seed if isinstance(seed, int) else None
        """A game with real dice has none."""
        self.dealer: Label | None = label(match.dealer)
        """The dealer's policy, as tables name it."""
        self.score: Counter[Outcome] = self.rounds.score
        """The outcomes so far, those of a resumed log included."""
        self.digest: str | None = None
        """The log's digest, once the game is over."""

    def _write(self, played: Round) -> None:
        if self._writer:
            content = self._codebook.encode(played.events)
            self._writer.append(seal(content, 1, compress=self._compress))
            if self.syncs_each_round:
                self._writer.sync()

    @property
    def next_round(self) -> int:
        return self.rounds.next_round

    def legal_moves(self) -> tuple[AnyMove, ...]:
        """For use inside `choose`: the moves that it may return."""
        return self.rounds.legal_moves

    def values(self) -> dict[AnyMove, float]:
        """For use inside `choose`: what each move is worth in stakes, with best play after it."""
        return {hint.move: hint.value for hint in self.rounds.hints()}

    def odds(self) -> dict[Move, Chances]:
        """For use inside `choose`: the exact chances of each move, with best play after it."""
        hints = self.rounds.hints()
        if not (odds := {Move(str(hint.move)): hint.chances for hint in hints if hint.chances}):
            raise UsageError("this game's solver gives no chances of winning; use values()")
        return odds

    def best_move(self) -> AnyMove:
        """For use inside `choose`: the move whose chances are better. Equal chances hold."""
        return self.rounds.best_move()

    def play_round(
        self,
        choose: Callable[[Any], AnyMove] | None = None,
        watch: Callable[[Moment], object] | None = None,
    ) -> Round:
        """Plays the next round. `choose` gets the state at each choice; `watch` sees each event.

        If either of them raises, the unfinished round is dropped.
        """
        if self._is_over:
            raise UsageError("this game is over; play inside the with block, or resume its log")
        return self.rounds.play_round(choose, watch)


@contextmanager
def _played(live: LiveGame, writer: Writer, keep_empty: bool) -> Iterator[LiveGame]:
    """Completes the log however the game ends, unless it is the disk that has failed."""
    try:
        yield live
    except WriteError:
        raise
    except BaseException:
        live.digest = writer.finish() if writer.rounds else None
        raise
    else:
        live.digest = writer.finish() if writer.rounds or keep_empty else None
    finally:
        live._is_over = True


def _with_hints(log: LogFile) -> LogFile:
    """The log under a header that says that hints were shown."""
    seed = log.header.fair_seed or log.header.seed
    opening = encode_opening(log.match, seed, 1, live=True, hints=True)
    with rewriting(log.path) as writer:
        copy_rounds(log, writer, opening, len(log.numbers), compress=False)
    return log.reopened()


def complete_log(path: Path) -> None:
    """Adds the end record to a live log whose writer was killed. It needs no game's code."""
    with claimed_log(path), Writer(path) as writer:
        log = LogFile(path, None)
        writer.continue_from(log.reader, log.numbers.stop)
        writer.finish()


def _check_table_allows(log: LogFile, seed: int | FairSeed | None) -> None:
    """Only the table may resume a game in its folder. It proves itself by giving the secret."""
    if table_record(log) and seed != log.header.fair_seed:
        raise UsageError(
            f"{log.path} is a game of the web table, and can only go on there; open the table"
            " with `twentyone serve` and that folder"
        )


@current_rules()
@contextmanager
def play(
    path: PathLike | None,
    game: BaseGame,
    *,
    name: str | None = None,
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    indices: IndexSets = None,
    count: Count = None,
    seed: int | FairSeed | None = None,
    rolls: Rolls | None = None,
    compress: bool = False,
    force: bool = False,
    resume: bool = False,
    hints: bool = False,
    keep_empty: bool = True,
) -> Iterator[LiveGame]:
    """A live game, recorded at `path` unless that is `None`. Leaving the block ends the log.

    `hints` records that the player sees the odds. Without `keep_empty`, no rounds leave no log.
    With `rolls`, each roll is asked of that function, and the log has no seed.
    In a `Rules` game, any of the `seats` may be "human". By default the first is.
    In blackjack, hints and reviews go by any `indices`, under that `count`.
    """
    check_mode(compress=compress, force=force, resume=resume)
    backend = backend_of(game)
    check_count_has_use(indices, count)
    switch("keep_empty", keep_empty)
    hints = switch("hints", hints) and backend.has_decisions
    if rolls and seed is not None:
        raise UsageError("real dice have no seed; give one or the other")
    dice = RealDice(backend.die(), rolls) if rolls else None
    number = seed.seed if isinstance(seed, FairSeed) else seed
    if resume:
        if path is None:
            raise UsageError("resuming needs the log to continue; name it with --out")
        with claimed_log(out := as_path(path)):
            _check_table_allows(LogFile(out, None), seed)
            given = out, game, seats, number, None
            player = Player(None, name)
            log = open_for_resume(
                *given, player=player, dealer=dealer, live=True, indices=indices, count=count
            )
            audited(log)
            if (log.header.seed is None) != bool(dice):
                played_with = "a seed" if dice else "real dice"
                raise UsageError(f"{out} was played with {played_with}, and can only go on so")
            log = _with_hints(log) if hints and not log.header.hints else log
            with Writer(out) as writer:
                live = LiveGame(log.match, dice or log.seed, writer, compress)
                for played in chain.from_iterable(map(log.plain_rounds, log.chunks())):
                    live.rounds.pass_over(played)
                writer.continue_from(log.reader, log.numbers.stop)
                with _played(live, writer, keep_empty):
                    yield live
        return
    if isinstance(seed, FairSeed) and not seed.word:
        raise UsageError(
            "a new game needs the player's word, as in FairSeed(secret, word); without one, the"
            " commitment gives the seed away"
        )
    match = live_match(game, name, dealer, seats).with_indices(indices, count)
    number = choose_seed(number)
    if path is None:
        yield LiveGame(match, dice or number, None, compress)
        return
    check_output(out := as_path(path), force=force)
    recorded = None if dice else seed if isinstance(seed, FairSeed) else number
    opening = encode_opening(match, recorded, 1, live=True, hints=hints)
    with (
        new_log(out, opening, 1, force=force) as writer,
        _played(LiveGame(match, dice or number, writer, compress), writer, keep_empty) as live,
    ):
        yield live


if TYPE_CHECKING:
    from twentyone.engine.agents.gym_env import Environment


@contextmanager
def record_episodes(
    path: PathLike,
    game: BaseGame,
    *,
    name: str | None = "agent",
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    seed: int | None = None,
    force: bool = False,
    flat: bool = False,
) -> Iterator["Environment"]:
    """An `environment` whose finished episodes go to a log. Leaving the block ends the log."""
    match = match_for_agent(game, dealer, seats)

    from twentyone.engine.agents.gym_env import Environment

    def next_of(moves: list[AnyMove]) -> AnyMove:
        """The agent's next move. It is never asked about an offer, but its move may take one up."""
        legal = live.legal_moves()
        is_offer = any(move is Action.DECLINE for move in legal)
        return Action.DECLINE if is_offer and not (moves and moves[0] in legal) else moves.pop(0)

    def keep(moves: list[AnyMove]) -> None:
        live.play_round(lambda _: next_of(moves))

    def finish(moves: list[AnyMove]) -> list[AnyMove]:
        added: list[AnyMove] = []

        def choose(_: object) -> AnyMove:
            if moves:
                return next_of(moves)
            added.append(live.rounds.stand_in_move())
            return added[-1]

        live.play_round(choose)
        return added

    seed = choose_seed(seed)
    with play(path, game, name=name, dealer=dealer, seats=seats, seed=seed, force=force) as live:
        live.syncs_each_round = False
        yield Environment(match, Recording(seed, keep, finish), flat=flat)
