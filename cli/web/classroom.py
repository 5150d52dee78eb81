"""All the games in one folder: who may see which, how they start, and when they close."""

import re
import secrets
import time
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock

from attrs import evolve, frozen

from twentyone.engine import FairSeed, GameError, LimitError, TwentyOneError, UsageError
from twentyone.engine.play import DEFAULT_WORD
from twentyone.engine.rules import Function, label
from twentyone.replays import Log, LogError, WriteError, open_log, play
from twentyone.replays.disk.paths import logs_in
from twentyone.replays.format.header import policies_in
from twentyone.replays.log import with_seats
from twentyone.replays.reading.table_folder import ID_DIGITS

from .. import parsing
from ..quiz import Quiz
from .limits import MAX_GAMES, MAX_OPEN_GAMES, MAX_OPEN_GAMES_EACH, MAX_PLAYER_NAME
from .offers import Offer
from .saved_games import GameStore, SavedGame
from .table_game import StalePageError, StillSolvingError, TableGame
from .teachers_terminal import tell_teacher


class FullTableError(LimitError):
    """No more games can be started."""


@frozen
class StartForm:
    """What the start page's form asks for. `nonce` stands for the secret that the page promised."""

    nonce: str
    name: str
    game: str
    word: str
    hints: bool
    ends: str = ""
    """The id of the open game that the player agrees to end, to make room for this one."""
    quiz: bool = False
    partners: tuple[str, ...] = ()
    """The names of the other people, in a game that several play on one screen."""


def checked_name(typed: str) -> str:
    if not (name := parsing.name(" ".join(typed.split()))):
        raise UsageError("please type your name")
    if len(name) > MAX_PLAYER_NAME:
        raise UsageError(f"that name is too long; use at most {MAX_PLAYER_NAME} characters")
    return name


def _file_name(*parts: str) -> str:
    plain = unicodedata.normalize("NFKD", " ".join(parts)).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower()))[-100:] + ".t21"


class Classroom:
    def __init__(
        self, folder: Path, offers: dict[str, Offer], *, allows_hints: bool, idle_seconds: float
    ) -> None:
        self.folder, self.offers, self.allows_hints = folder, offers, allows_hints
        self.store, self.idle_seconds, self._starting = GameStore(folder), idle_seconds, Lock()
        self.teachers_secret = secrets.token_hex(16)
        """The end of the teacher's link. It is never saved, so it lasts until the table stops."""
        self._games = {saved.id: self._game_of(saved) for saved in self.store.saved_games()}

    def _game_of(self, saved: SavedGame) -> TableGame:
        return TableGame(saved, self.store, partial(self.open_log, saved.log))

    def log_names(self) -> list[str]:
        """The logs in the folder. A symbolic link is left out, since it could lead outside."""
        paths = logs_in(self.folder)
        return sorted(path.name for path in paths if path.is_file() and not path.is_symlink())

    def open_log(self, name: str) -> Log:
        """A log in the folder, of an installed game or of the one that the teacher gave."""
        path = self.folder / name
        if Path(name).name != name or path.is_symlink() or not path.is_file():
            raise UsageError(f"there is no log {name!r:.120} in the table's folder")
        log = open_log(path)
        offer, *others = self.offers.values()
        if others or log.header.game != offer.game.name:
            return log
        log = Log(path, type(offer.game))
        # A log has only the name of a seat's function. The teacher has given its code.
        functions = {label(p): p for p in offer.match.policies if isinstance(p, Function)}
        seats = policies_in(log.header)
        given = [functions.get(label(p)) if isinstance(p, Function) else None for p in seats]
        return with_seats(log, given) if any(given) else log

    def secret_for(self, owner: str, nonce: str) -> bytes:
        return self.store.sign("secret", owner, nonce)

    def game(self, owner: str, game_id: str) -> TableGame | None:
        found = self._games.get(game_id)
        return found if found and found.saved.owner == owner else None

    def games_of(self, owner: str) -> list[TableGame]:
        """The games of one browser, with the latest first."""
        own = (game for game in [*self._games.values()] if game.saved.owner == owner)
        return sorted(own, key=lambda game: -game.saved.started)

    def logs_and_games(self) -> tuple[list[str], dict[str, SavedGame]]:
        """The folder's logs, and the table's games by log, while no game is half started."""
        with self._starting:
            return self.log_names(), {game.saved.log: game.saved for game in self._games.values()}

    def open_games(self) -> Iterator[TableGame]:
        return (game for game in [*self._games.values()] if not game.saved.closed)

    def game_in_the_way(self, owner: str) -> TableGame | None:
        """The owner's oldest open game, if it has to end before they can start another."""
        own = [game for game in self.games_of(owner) if not game.saved.closed]
        return own[-1] if len(own) >= MAX_OPEN_GAMES_EACH else None

    def _make_room(self, owner: str, form: StartForm) -> None:
        if len(self._games) >= MAX_GAMES:
            raise FullTableError("the table's folder is full; ask your teacher to start a new one")
        if oldest := self.game_in_the_way(owner):
            limit = f"a browser may have only {MAX_OPEN_GAMES_EACH} games open"
            if form.ends != oldest.saved.id:
                raise UsageError(f"{limit}. Go on with one, or tick the box that ends the oldest")
            self._close(oldest, limit)
        if len([*self.open_games()]) >= MAX_OPEN_GAMES:
            raise FullTableError(f"the table is full, with {MAX_OPEN_GAMES} games; try again soon")

    def start(self, owner: str, form: StartForm) -> TableGame:
        """Starts a game. A secret serves only one, so a repeated form gives the same game."""
        name = checked_name(form.name)
        fair = FairSeed(self.secret_for(owner, form.nonce), form.word or DEFAULT_WORD)
        if not (offer := self.offers.get(form.game)):
            raise UsageError("please choose one of the games")
        partners = tuple(map(checked_name, form.partners[: len(offer.match.view.people) - 1]))
        if len({name, *partners}) <= len(partners):
            raise UsageError("please give each player a name of their own")
        game_id, hints = fair.commitment[:ID_DIGITS], form.hints and self.allows_hints
        asked = self.store.sign("start", repr(form)).hex()
        with self._starting:
            if known := self._games.get(game_id):
                if known.saved.closed or known.saved.wish != asked:
                    raise StalePageError(
                        "that page was out of date: its secret has served a game. Here is a new"
                        " secret. The table chose it after it saw your word, so choose a new word"
                    )
                return known
            self._make_room(owner, form)
            log = _file_name(name, offer.game.name, game_id[:8])
            saved = SavedGame(game_id, owner, log, name, offer.title, time.time(), asked)
            saved = evolve(saved, partners=partners)
            if form.quiz and offer.has_count:
                saved = evolve(saved, quiz=Quiz(), count=offer.count)
            game, path = self._game_of(saved), self.folder / log
            playing = play(
                path,
                offer.game,
                name=name,
                dealer=offer.dealer,
                seats=offer.seats,
                **offer.match.backend.options,
                seed=fair,
                hints=hints,
            )
            try:
                game.start(playing)
            except TwentyOneError:
                self.store.delete(saved)
                raise
            return self._games.setdefault(game_id, game)

    def _close(self, game: TableGame, why: str) -> None:
        """Closes a game, or gives it up if its log is lost or damaged, or if its rules fail.

        After any other fault the game stays open for another idle period.
        """
        try:
            game.close(why)
        except StillSolvingError:
            raise
        except TwentyOneError as error:
            game.touch()
            tell_teacher(f"{game.saved.name}'s game cannot be closed properly: {error}")
            if isinstance(error, LogError | GameError) or game.saved.log not in self.log_names():
                with suppress(WriteError):
                    game.give_up(why)

    def close_all_games(self) -> int:
        """Ends every open game, and returns how many could not be ended yet."""
        for game in self.open_games():
            with suppress(StillSolvingError):
                self._close(game, "the teacher ended all games")
        return len([*self.open_games()])

    def close_idle_games(self) -> None:
        for game in self.open_games():
            if time.monotonic() - game.last_seen > self.idle_seconds:
                with suppress(StillSolvingError):  # the next check tries again
                    self._close(game, "nobody played it for a while")

    def pause(self) -> None:
        """Completes the log of every open game, so that each command can read the folder."""
        for game in self.open_games():
            try:
                game.put_away()
            except TwentyOneError as error:
                tell_teacher(f"error: {error}")
