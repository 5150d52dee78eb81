"""The errors that the library raises on purpose, and the check for an optional extra."""

from importlib.util import find_spec


class TwentyOneError(Exception):
    """The base of all our errors. Its message names the cause and what to do next."""


class UsageError(TwentyOneError, ValueError):
    """A setting, policy, file or request makes no sense."""


class LimitError(UsageError):
    """A request is past one of the documented limits."""


class UnsupportedRulesError(LimitError):
    """A game's rules break something that the kernels or the solver assume."""


class GameError(UsageError):
    """The code of a game or a policy broke its contract."""


class MisfitTableError(GameError):
    """A recorded table of best moves does not fit the game's graph."""


class ClusterError(TwentyOneError):
    """A Dask cluster could not be reached, or gave up on the work."""


USER_FAULTS = (Exception, SystemExit)
"""What a user's game, policy or reducer may raise. A call of `sys.exit` there is a fault too."""


EXTRAS = {
    "plot": ("matplotlib", "jinja2"),
    "parquet": ("pyarrow",),
    "cluster": ("distributed",),
    "gym": ("gymnasium",),
    "web": ("flask", "waitress"),
}


def require(extra: str, purpose: str) -> None:
    """Refuses to go on unless the extra is installed."""
    if missing := [module for module in EXTRAS[extra] if not find_spec(module)]:
        raise UsageError(
            f'{purpose} needs the {extra} extra: run pip install ".[{extra}]" in the twentyone'
            f" folder, or pip install {' '.join(missing)}"
        )
