"""The errors that the library raises on purpose, and the check for an optional extra."""

from importlib.util import find_spec
from pathlib import PurePath
from typing import Any


class TwentyOneError(Exception):
    """The base of all our errors. Its message names the cause and what to do next."""


class UsageError(TwentyOneError, ValueError):
    """A setting, policy, file or request makes no sense."""


class LimitError(UsageError):
    """A request is past one of the documented limits."""


class UnsupportedRulesError(LimitError):
    """A game's rules break something that the kernels or the solver assume."""


class GameError(UsageError):
    """The code of a game or a policy broke its contract.

    If that code raised an error, the message ends with the file, the line and the method.
    """

    def __str__(self) -> str:
        message, place = super().__str__(), _users_line(self.__cause__)
        return message if place in message else f"{message} ({place})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle has no traceback, so it keeps the place as text."""
        return type(self), (str(self),), vars(self)


def _users_line(error: BaseException | None) -> str:
    """The last place in the error's traceback that is neither in a library nor in this package."""
    if error is None or isinstance(error, TwentyOneError):
        return ""
    import sysconfig
    import traceback

    not_users = (*sysconfig.get_paths().values(), "<attrs", "<frozen", "<string>")
    for frame, line in reversed([*traceback.walk_tb(error.__traceback__)]):
        is_ours = frame.f_globals.get("__name__", "").startswith("twentyone.")
        if not (is_ours or (file := frame.f_code.co_filename).startswith(not_users)):
            return f"{PurePath(file).name}, line {line}, in {frame.f_code.co_name}"
    return ""


class MisfitTableError(GameError):
    """A recorded table of best moves does not fit the game's graph."""


class ClusterError(TwentyOneError):
    """A Dask cluster could not be reached, or workers gave up on the work."""


USER_FAULTS = (Exception, SystemExit)
"""What a user's game, policy or reducer may raise. A call of `sys.exit` there is a fault too."""


EXTRAS = {
    "plot": ("matplotlib", "jinja2"),
    "parquet": ("pyarrow",),
    "cluster": ("distributed",),
    "gym": ("gymnasium",),
    "web": ("flask", "segno", "waitress"),
}


def require(extra: str, purpose: str) -> None:
    """Refuses to go on unless the extra is installed."""
    if missing := [module for module in EXTRAS[extra] if not find_spec(module)]:
        raise UsageError(
            f'{purpose} needs the {extra} extra: run pip install ".[{extra}]" in the twentyone'
            f" folder, or pip install {' '.join(missing)}"
        )
