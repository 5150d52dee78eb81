"""What the table keeps beside the logs, in a hidden folder, so that a restart loses nothing."""

import hmac
import json
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import Factory, frozen

from twentyone.engine.play import SECRET_BYTES, Names, View
from twentyone.events.wire import converter
from twentyone.replays.disk.outputs import replacement
from twentyone.replays.errors import writing
from twentyone.replays.reading.table_folder import STATE_FOLDER

from ..quiz import Quiz
from .teachers_terminal import tell_teacher

BOARD_FILE = "board"  # without .json, which marks the files of games


@frozen
class SavedGame:
    """Whose a game is, and how far its latest round has come. Finished rounds are in its log."""

    id: str
    owner: str
    log: str
    name: str
    title: str
    started: float
    wish: str = ""
    """The signature of the form that started it. The field keeps the name that its files have."""
    round: int = 1
    moves: tuple[str, ...] = ()
    """The moves of the latest round, by their names in the forms."""
    closed: bool = False
    why_closed: str = ""
    """Why the table closed the game, unless the player chose to end it."""
    forced: int = 0
    """How many of `moves` the table made for the player when it closed the game."""
    quiz: Quiz | None = None
    """The counting drill, if the player chose it."""
    count: str | None = None
    """The counting system of that drill, if it is not the log's own."""
    partners: tuple[str, ...] = ()
    """The names of any other people who share the screen, in the order of their seats."""

    def names(self, view: View) -> Names:
        """What the pages of this game call its people."""
        return view.as_you or dict(zip(view.people, (self.name, *self.partners), strict=False))

    @property
    def mark(self) -> str:
        """A short id that the player and the teacher both see. The log's name holds it too."""
        return self.id[:4]


@frozen
class BoardSettings:
    """What the teacher has done to the class board. Rows go by their keys."""

    hides_names: bool = False
    names: dict[str, str] = Factory(dict)
    hidden: tuple[str, ...] = ()


class GameStore:
    """Keeps the saved games, and the key from which every secret of this folder follows."""

    def __init__(self, logs: Path) -> None:
        self.logs, self.folder = logs, logs / STATE_FOLDER
        with writing(self.folder):
            logs.mkdir(parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            if not (key := self.folder / "key").exists():
                with replacement(key) as scratch:
                    scratch.write_bytes(secrets.token_bytes(SECRET_BYTES))
            self._key = key.read_bytes()
        self.board = BoardSettings()
        with suppress(Exception):  # a missing or damaged file leaves the board as it starts
            saved = json.loads((self.folder / BOARD_FILE).read_bytes())
            self.board = converter().structure(saved, BoardSettings)

    def save_board(self, board: BoardSettings) -> None:
        with replacement(self.folder / BOARD_FILE) as scratch:
            scratch.write_text(json.dumps(converter().unstructure(board)))
        self.board = board

    def sign(self, *parts: str) -> bytes:
        """32 bytes that nobody can work out from the parts without the key."""
        return hmac.digest(self._key, json.dumps(parts).encode(), "sha256")

    def _path(self, saved: SavedGame) -> Path:
        return self.folder / f"{saved.id}.json"

    def save(self, saved: SavedGame) -> None:
        """Waits for the disk, so that not even a power cut takes a move back or loses the game."""
        with replacement(self._path(saved)) as scratch:
            scratch.write_text(json.dumps(converter().unstructure(saved)))

    def delete(self, saved: SavedGame) -> None:
        with suppress(OSError):
            self._path(saved).unlink()

    def saved_games(self) -> Iterator[SavedGame]:
        for path in self.folder.glob("*.json"):
            try:
                yield converter().structure(json.loads(path.read_bytes()), SavedGame)
            except Exception:  # neither json nor cattrs has one base class for bad data
                harm = "so its game cannot go on. The log is not touched"
                tell_teacher(f"{path} is damaged, {harm}.")
                yield SavedGame(path.stem, "", "", "", "", 0, closed=True)  # its secret stays used
