"""Remembers what has been worked out about a game, for as long as that is safe.

A built-in game never changes. A user's may read a table or a variable that is changed between two
calls, as happens in a notebook, so what is known of it is forgotten when the next call starts.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from .base_game import BaseGame

Function = TypeVar("Function", bound=Callable[..., Any])

_users_caches: list[Any] = []
_running: list[None] = []  # an entry for each call that is under way, in any thread


def is_built_in(game: BaseGame) -> bool:
    return type(game).__module__.startswith("twentyone.engine.")


def cached_by_game(function: Function) -> Function:
    """Caches a function whose first argument is a game, or has one as its `game`."""
    ours, users = lru_cache(64)(function), lru_cache(64)(function)
    _users_caches.append(users)

    @wraps(function)
    def cached(first: Any, *others: Any) -> Any:
        game = first if isinstance(first, BaseGame) else first.game
        return (ours if is_built_in(game) else users)(first, *others)

    return cast("Function", cached)


@contextmanager
def current_rules() -> Iterator[None]:
    """Marks a call from the user's program. Calls within it share what they work out."""
    if not _running:
        for cache in _users_caches:
            cache.cache_clear()
    _running.append(None)
    try:
        yield
    finally:
        _running.pop()
