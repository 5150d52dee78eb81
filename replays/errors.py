"""What can go wrong with a log."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from attrs import define

from twentyone.engine import BaseGame, TwentyOneError
from twentyone.engine.games import BUILT_IN


class Status(StrEnum):
    """What an audit found."""

    OK = "ok"
    UNFINISHED = "unfinished"
    CORRUPT = "corrupt"
    ILLEGAL = "illegal"
    SEED_MISMATCH = "seed-mismatch"
    DIGEST_MISMATCH = "digest-mismatch"


@define(slots=False)
class LogError(TwentyOneError):
    """A log failed a check. `round` is the first round in doubt, where one can be named."""

    status: Status
    message: str
    round: int | None = None
    recorded: str | None = None
    expected: str | None = None

    def __str__(self) -> str:
        return self.message


class WriteError(TwentyOneError):
    """A file could not be written."""


@contextmanager
def writing(path: object) -> Iterator[None]:
    """Turns a failed write into a `WriteError`."""
    try:
        yield
    except OSError as error:
        raise WriteError(
            f"cannot write {path}: {error.strerror or error}; check the folder and its free space"
        ) from error


def corrupt(path: object, cause: str, round: int | None = None) -> LogError:
    """The error for damaged bytes. With no round to name, it is the header that is damaged."""
    if round is None:
        return LogError(Status.CORRUPT, f"{path} is corrupt: {cause}. Use another copy of it")
    return LogError(
        Status.CORRUPT,
        f"{path} is corrupt from round {round:,}: {cause}. `twentyone recover` saves the rounds"
        " before that",
        round,
    )


def unfinished(path: object) -> LogError:
    """The error for a log that stops without its end record."""
    return LogError(
        Status.UNFINISHED,
        f"{path} is unfinished: it was cut short, or is still being written. Carry on with"
        " --resume, or save its intact rounds with `twentyone recover`",
    )


def or_changed_code(game: BaseGame | type[BaseGame]) -> str:
    """Words to add when a log does not fit a user's own game, whose code may have changed."""
    if (game if isinstance(game, type) else type(game)) in BUILT_IN.values():
        return ""
    return f" (or the code of {game.name} has changed since it was recorded)"
