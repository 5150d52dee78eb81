"""Policies, and the seats that hold them."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import PurePath
from typing import Any, ClassVar, Final, TypeVar

from attrs import field, frozen

from twentyone.events import Seat

from ..errors import USER_FAULTS, GameError, UsageError
from ..limits import MAX_NAME

OPTIMAL: Final = "optimal"
CHASE: Final = "chase"
HUMAN: Final = "human"
BASIC: Final = "basic"
RANDOM: Final = "random"
NAMED = (OPTIMAL, CHASE, HUMAN)
Case = TypeVar("Case")
Answer = TypeVar("Answer", bound=str)


@frozen
class Chart:
    """A custom policy as data: a letter for its move in each state where its seat has a choice."""

    name: str
    moves: str = field(repr=False)


@frozen
class Function:
    """A policy of a `Rules` game that is code. A log holds its name alone, and so has no `call`."""

    name: str
    call: Callable[[Any], Any] | None = field(default=None, repr=False, eq=False)
    run: object = field(default=None, repr=False)
    """Tells apart each time that a user gives it, so that nothing is kept from an earlier run. An
    agent's answers change as it learns."""


Label = int | str
"""What tables and JSON call a policy."""
StoredPolicy = int | str | Chart | Function
"""A policy in the form that a log can hold."""
Policy = StoredPolicy | Callable[..., Any] | PurePath
"""A threshold to hold on, a policy's name, a pure function, or the path of a blackjack chart."""


@frozen
class Player:
    """The seat whose wins are counted. Without a policy it takes the game's default."""

    policy: Policy | None = None
    name: str | None = None
    seat: ClassVar[Seat] = Seat.PLAYER


@frozen
class Dealer:
    """The player's opponent. Without a policy it takes the game's default."""

    policy: Policy | None = None
    seat: ClassVar[Seat] = Seat.DEALER


def label(policy: StoredPolicy | None) -> Label | None:
    return policy.name if isinstance(policy, Chart | Function) else policy


def is_chart_file(text: str) -> bool:
    return text.lower().endswith((".csv", ".tsv", ".txt"))


def check_name(what: str, name: object) -> str:
    """A name that a log can hold."""
    if (
        not isinstance(name, str)
        or not 0 < len(name) <= MAX_NAME
        or any("\ud800" <= letter <= "\udfff" for letter in name)
    ):
        raise UsageError(f"{what} must be 1 to {MAX_NAME} characters of valid text")
    return name


def _own_name(function: object) -> str:
    if isinstance(function, partial) and not hasattr(function, "__name__"):
        given = [*map(str, function.args), *(f"{k}={v}" for k, v in function.keywords.items())]
        # An address would make two runs' names, and so their digests, differ.
        return re.sub(" at 0x[0-9a-fA-F]+", "", ":".join([_own_name(function.func), *given]))[
            :MAX_NAME
        ]
    name: str = getattr(function, "__name__", type(function).__name__)
    return name


def name_of(function: object, taken: Sequence[str] = NAMED) -> str:
    """What tables call a function, such as "cautious:limit=3". It never passes for a built-in."""
    name = _own_name(function)
    return f"{name}()" if name in taken else name


def named(
    function: Callable[..., Any], name: object, keywords: Mapping[str, Any] | None = None
) -> Callable[..., Any]:
    """The function with any keywords filled in, under a name of its own."""
    policy: Any = partial(function, **keywords or {})
    policy.__name__ = check_name("a policy's name", name)
    return policy  # type: ignore[no-any-return]


def as_named_in_log(given: Any, recorded: StoredPolicy | None) -> Any:
    """The policy that is given again for a log. Earlier releases called every partial "partial"."""
    is_unnamed = isinstance(given, partial) and label(recorded) == "partial"
    return named(given, "partial") if is_unnamed else given


def steady_moves(
    name: str,
    ask: Callable[[Case], Answer],
    cases: Sequence[Case],
    where: Callable[[Case], str],
    usage: str,
    askings: int,
) -> list[Answer]:
    """A policy's move in each case. It is asked several times, to see that it is pure."""
    moves: dict[int, Answer] = {}
    for place, case in [*enumerate(cases)] * askings:
        try:
            move = ask(case)
        except GameError:
            raise
        except USER_FAULTS as error:
            cause = f"{type(error).__name__}: {error}"
            raise GameError(f"the policy {name} fails {where(case)}: {cause}. {usage}") from error
        if moves.setdefault(place, move) != move:
            one, other = sorted((move, moves[place]))
            raise GameError(
                f"the policy {name} both {one}s and {other}s {where(case)}. Its move must depend"
                " on its arguments alone, and not on chance or on earlier calls"
            )
    return [*moves.values()]


def checked_chart(chart: Chart, letters: Sequence[str], seat: Seat, game: str) -> Chart:
    """The chart, if it has one of these letters for each choice."""
    check_name("a policy's name", chart.name)
    fits = len(chart.moves) == len(letters) and all(map(str.__contains__, letters, chart.moves))
    if not fits or chart.name in NAMED:
        raise UsageError(f"the {seat}'s chart does not fit {game}")
    return chart


def policy_words(policy: Label | None) -> str:
    """What a seat with this policy does, as in "the dealer holds on 17"."""
    words = {
        OPTIMAL: "always makes the best move",
        CHASE: "goes on until ahead",
        HUMAN: "is a person",
        BASIC: "follows the basic chart",
        RANDOM: "moves at random",
    }
    if isinstance(policy, int):
        return f"holds on {policy}"
    chart, _, indices = str(policy).partition("+")
    if chart == BASIC and indices:
        return f"{words[BASIC]} with the indices {indices}"
    return words.get(str(policy), f"follows {policy}")
