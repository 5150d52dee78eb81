"""One player's game at the web table. A move is noted on disk before it is made."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from threading import RLock

from attrs import evolve, frozen

from twentyone.engine import Moment, UsageError
from twentyone.engine.play import Hint, LiveRounds, Match, Names, Pause, Scene
from twentyone.engine.rules import AnyMove, Function
from twentyone.replays import LiveGame, Log, WriteError, play
from twentyone.replays.writing.live import complete_log

from ..views.story import standing
from .limits import MAX_FORCED_MOVES, MAX_GAME_ROUNDS
from .saved_games import GameStore, SavedGame
from .solving import NOT_YET, why_unsolved

DEAL = "deal"


class StalePageError(UsageError):
    """A form from a page that shows an earlier state of things."""


class StillSolvingError(UsageError):
    """The table cannot finish a round yet, because it is still working out best play."""


@frozen
class PlayerView:
    """All that the player may see just now."""

    match: Match
    round: int
    turn: str
    """Changes with every move, so that a page can make only the move that it was drawn for."""
    scene: Scene
    pause: Pause | None
    """The pause at which the scene stops, if more has happened since. Nothing is legal there."""
    legal: dict[str, AnyMove]
    hints: tuple[Hint, ...]
    why_no_hints: str
    standing: list[tuple[str, str]]
    is_count_due: bool
    """Whether the drill waits for the running count."""


def _legal_moves(rounds: LiveRounds) -> dict[str, AnyMove]:
    """The legal moves by their names in a form."""
    options = rounds.match.view.options(rounds.legal_moves if rounds.is_waiting else ())
    return {option.name: option.move for option in options}


def _play_out(moments: Iterator[Moment]) -> None:
    """Plays up to the next choice. A live round goes on only as its moments are asked for."""
    for _ in moments:
        pass


def _scene_at(rounds: LiveRounds, stage: int, names: Names) -> tuple[Scene, Pause | None]:
    """The scene after so many of the pauses since the last move, and the pause that ends it."""
    view, seen, choice = rounds.match.view, rounds.seen, rounds.open_choice
    pauses = view.pauses(seen, rounds.before_last_move, choice.seat if choice else None)
    told = [rounds.before_last_move, *(pause.moments for pause in pauses[:stage])][-1]
    if stage < len(pauses):
        return view.scene(seen[: pauses[stage].moments], told, names), pauses[stage]
    return view.scene(seen, told, names, choice), None


class TableGame:
    """One game, which any thread may use. Its log is opened when it is first needed."""

    def __init__(self, saved: SavedGame, store: GameStore, open_log: Callable[[], Log]) -> None:
        self.saved, self._store, self.open_log = saved, store, open_log
        self.last_seen = time.monotonic()
        self._lock, self._stack = RLock(), ExitStack()
        self._rounds: LiveRounds | None = None

    @property
    def turn(self) -> str:
        return f"{self.saved.round}.{len(self.saved.moves)}"

    @property
    def _path(self) -> Path:
        return self._store.logs / self.saved.log

    def touch(self) -> None:
        """Puts off the moment at which the game counts as idle."""
        self.last_seen = time.monotonic()

    def _save(self, saved: SavedGame) -> None:
        self._store.save(saved)
        self.saved = saved

    def _reopen(self) -> LiveRounds:
        """Opens the log, and plays the saved moves of the latest round again."""
        log = self.open_log()
        functions = [p if isinstance(p, Function) else None for p in log.match.policies]
        playing = play(log.path, log.game, seats=functions, seed=log.header.fair_seed, resume=True)
        rounds = self._rounds = self._stack.enter_context(playing).rounds
        self._file, self._shows_hints = self._path.stat(), log.header.hints
        self._hints: dict[str, tuple[Hint, ...]] = {}
        if rounds.next_round > self.saved.round:
            rounds.before_last_move = len(rounds.seen) - 2  # the last move, and the ending
            self.saved = evolve(self.saved, round=rounds.next_round - 1)
        elif rounds.next_round < self.saved.round:
            raise UsageError("the log of this game has lost rounds, so it cannot go on")
        else:
            _play_out(rounds.begin())
            for move in self.saved.moves:
                _play_out(rounds.move(_legal_moves(rounds).get(move)))
        return rounds

    def _log_is_in_place(self) -> bool:
        """Whether the file that is being written still lies in the folder, under its name."""
        try:
            return os.path.samestat(self._file, self._path.stat())
        except OSError:
            return False

    def _current_rounds(self) -> LiveRounds:
        """The game is reopened from disk after a pause, or if its log was moved or replaced."""
        if self._rounds and self._log_is_in_place():
            return self._rounds
        self.pause()
        if not self._path.exists():
            raise UsageError(
                f"the log of this game, {self.saved.log}, is gone, so no more of it can be"
                " recorded. Ask your teacher to put it back, or start a new game"
            )
        return self._reopen()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """After any failure the log is closed, and the next request reopens the game from disk."""
        with self._lock:
            try:
                yield
            except (StalePageError, StillSolvingError):
                raise
            except Exception as error:
                self._rounds = None
                with suppress(WriteError):
                    self._stack.__exit__(type(error), error, None)
                raise

    def start(self, playing: AbstractContextManager[LiveGame]) -> None:
        """Completes the empty log at once, since a new log without rounds is lost in a failure."""
        with self._guarded():
            self._save(self.saved)
            self._stack.enter_context(playing)
            self.pause()

    def _is_count_due(self, rounds: LiveRounds) -> bool:
        quiz = self.saved.quiz
        return bool(quiz and not rounds.is_waiting and quiz.is_due(self.saved.round))

    def _has_ended(self) -> bool:
        """Whether the game is closed. A closing that a fault interrupted is completed first.

        The table's moves are so always the last of a game, which is where a review looks for them.
        """
        if self.saved.forced:
            self.close(self.saved.why_closed)
        return self.saved.closed

    def player_view(self, stage: int = 0) -> PlayerView | None:
        """What the player may see after so many pauses, or `None` once the game is closed."""
        with self._guarded():
            if self._has_ended():
                return None
            rounds = self._current_rounds()
            names = self.saved.names(rounds.match.view)
            scene, pause = _scene_at(rounds, stage, names)
            wants_hints = bool(scene.options) and self._shows_hints
            why_no_hints = why_unsolved(rounds.match) if wants_hints else ""
            if wants_hints and not why_no_hints and self.turn not in self._hints:
                self._hints = {self.turn: tuple(rounds.hints())}
            return PlayerView(
                match=rounds.match,
                round=self.saved.round,
                turn=self.turn,
                scene=scene,
                pause=pause,
                legal={option.name: option.move for option in scene.options},
                hints=self._hints.get(self.turn, ()) if wants_hints else (),
                why_no_hints=why_no_hints,
                standing=[] if pause and not rounds.is_waiting else standing(rounds, names),
                is_count_due=self._is_count_due(rounds),
            )

    @property
    def is_in_mid_round(self) -> bool:
        with self._guarded():
            return not self._has_ended() and self._current_rounds().is_waiting

    def _make(self, rounds: LiveRounds, move: str, saved: SavedGame) -> None:
        self._save(evolve(saved, moves=(*saved.moves, move)))
        _play_out(rounds.move(_legal_moves(rounds).get(move)))

    def act(self, turn: str, move: str) -> None:
        """Makes a move, or deals the next round."""
        with self._guarded():
            if self._has_ended():
                raise StalePageError("this game has ended")
            rounds = self._current_rounds()
            moves = _legal_moves(rounds) or ([] if self._is_count_due(rounds) else [DEAL])
            if turn != self.turn or move not in moves:
                raise StalePageError("that page was out of date")
            if move != DEAL:
                self._make(rounds, move, self.saved)
            elif rounds.next_round > MAX_GAME_ROUNDS:
                self.close(f"a game has at most {MAX_GAME_ROUNDS:,} rounds")
            else:
                self._save(evolve(self.saved, round=rounds.next_round, moves=()))
                _play_out(rounds.begin())

    def answer_quiz(self, turn: str, given: float) -> None:
        with self._guarded():
            rounds, quiz = None if self._has_ended() else self._current_rounds(), self.saved.quiz
            if not (rounds and quiz and turn == self.turn and self._is_count_due(rounds)):
                raise StalePageError("that page was out of date")
            count = rounds.running_count(self.saved.count)
            self._save(evolve(self.saved, quiz=quiz.answered(self.saved.round, given, count)))

    def _finish_round(self, rounds: LiveRounds, why: str) -> None:
        """Plays the rest of the open round for the player, with best play if that is known."""
        if (unsolved := why_unsolved(rounds.match)) == NOT_YET:
            raise StillSolvingError(
                "the open round needs best play, which is not worked out yet. Try again in a minute"
            )
        rounds.can_be_solved = not unsolved
        while rounds.is_waiting and self.saved.forced < MAX_FORCED_MOVES:
            name = [*_legal_moves(rounds)][rounds.legal_moves.index(rounds.stand_in_move())]
            closing = evolve(self.saved, forced=self.saved.forced + 1, why_closed=why)
            self._make(rounds, name, closing)

    def close(self, why: str = "") -> None:
        """Finishes any open round, completes the log, and only then lets the seed out."""
        with self._guarded():
            if self.saved.closed:
                return
            if (rounds := self._current_rounds()).is_waiting:
                self._finish_round(rounds, why)
            self.pause()
            self.give_up(why)

    def give_up(self, why: str) -> None:
        """Marks the game as closed, whatever the state of its log."""
        with self._lock:
            self._save(evolve(self.saved, closed=True, why_closed=why))

    def pause(self) -> None:
        """Completes the log. The game can still go on, since nobody has seen its seed."""
        with self._lock:
            self._rounds = None
            self._stack.close()

    def put_away(self) -> None:
        """Pauses the game, and also completes a log that a killed table left unfinished.

        A log that has lost rounds stays unfinished, so that every command shows the loss.
        """
        with self._lock:
            self.pause()
            log = Log(self._path)
            if not log.complete and len(log) >= self.saved.round - 1:
                complete_log(self._path)
