"""A player's policy as data: in the form that a log holds, and as an action for each hand."""

from collections.abc import Callable, Iterable
from typing import Any

from attrs import evolve

from ..basics import USER_FAULTS, GameError, UsageError
from ..games import ACE, Hand
from ..rules import BASIC, NAMED, Action, Chart, check_name, is_chart_file
from .hands import ACTIONS, BUSTS, VALUES, Hands, Situation

LETTERS = dict(zip(ACTIONS, "hsdpu", strict=True))
OPEN = -1
"""In place of an action, where the choice is left to a person or to the solver."""
ASKINGS = 4  # of a function for each situation, to see that it is pure

Actions = list[list[list[int]]]
"""The place of an action in `ACTIONS`: by hand, room for another hand, and the up card's column."""


def points(up: int) -> int:
    """An up card as a policy sees it, with an ace as 11."""
    return 11 if up == ACE else up


def _answer(function: Callable[[Hand, int], Any], name: str, at: Situation, up: int) -> Action:
    """The first legal action among those that the function gives."""
    where = f"on {at.hand} against {up}"
    try:
        given = function(at.hand, up)
        wishes = [*map(Action, given if isinstance(given, list | tuple) else [given])]
    except USER_FAULTS as error:
        raise GameError(
            f"the policy {name} fails {where}: {type(error).__name__}: {error}. It takes a hand"
            " and the up card, and returns an Action or a list of them"
        ) from error
    if legal := [action for action in wishes if action in at.legal]:
        return legal[0]
    if (
        Action.HIT not in at.legal and Action.STAND in at.legal
    ):  # split aces, which few policies think of
        return Action.STAND
    raise GameError(
        f"the policy {name} chooses {', '.join(wishes) or 'nothing'} {where}, where it may only"
        f" {', '.join(at.legal)}. Return a list such as [Action.DOUBLE, Action.HIT], whose first"
        " legal action is taken"
    )


def chart_of(hands: Hands, function: Callable[[Hand, int], Any], name: str, askings: int) -> Chart:
    """The function's action in each situation, against each up card."""
    answers = {
        "".join(LETTERS[_answer(function, name, at, points(up))] for at, up in _cases(hands))
        for _ in range(askings)
    }
    if len(answers) > 1:
        raise GameError(
            f"the policy {name} gives two actions for one hand and up card. Its action must depend"
            " on those alone, and not on chance or on earlier calls"
        )
    return Chart(name, answers.pop())


def _cases(hands: Hands) -> Iterable[tuple[Situation, int]]:
    return ((situation, up) for situation in hands.situations for up in VALUES)


def checked_chart(hands: Hands, chart: Chart) -> Chart:
    check_name("a policy's name", chart.name)
    cases = [*_cases(hands)]
    if (
        chart.name in NAMED
        or len(chart.moves) != len(cases)
        or not all(
            letter in map(LETTERS.get, at.legal)
            for letter, (at, _) in zip(chart.moves, cases, strict=True)
        )
    ):
        raise UsageError(f"the player's chart does not fit {hands.game.name}")
    return chart


def stands_for(hands: Hands, asked: Chart, recorded: Chart) -> bool:
    """Whether the chart that is asked for on resuming is `basic` again, or the same file.

    Some logs were made by a reading of chart files in which a pair that is not split plays by its
    total's row. The file may differ from such a log in those cells, and in no others.
    """
    if asked.name != recorded.name:
        return False
    if not is_chart_file(asked.name):
        return asked.name == BASIC
    old = dict(zip(_cases(hands), recorded.moves, strict=True))
    for (at, up), letter in zip(_cases(hands), asked.moves, strict=True):
        if letter == old[at, up]:
            continue
        if not at.hand.pair or LETTERS[Action.SPLIT] in (letter, old[at, up]):
            return False
        unpaired = evolve(at.hand, pair=False)
        by_total = Situation(unpaired, hands.game.actions(unpaired, False)), up
        if by_total in old and old[by_total] != old[at, up]:
            return False
    return True


def actions_of(hands: Hands, policy: object) -> Actions:
    """What each hand does under a threshold or a chart. Any other policy leaves choices open."""
    chosen = [*map([*LETTERS.values()].index, policy.moves)] if isinstance(policy, Chart) else []
    starts = range(0, len(chosen), len(VALUES))
    charted = {
        at: chosen[n : n + len(VALUES)] for at, n in zip(hands.situations, starts, strict=False)
    }

    def row(hand: Hand, legal: tuple[Action, ...]) -> list[int]:
        if len(legal) < 2:
            return [ACTIONS.index(legal[0]) if legal else BUSTS] * len(VALUES)
        if isinstance(policy, int):
            wish = Action.HIT if hand.total < policy else Action.STAND
            usual = [wish, Action.STAND, *legal]
            return [ACTIONS.index(next(each for each in usual if each in legal))] * len(VALUES)
        return charted.get(Situation(hand, legal), [OPEN] * len(VALUES))

    return [
        [row(hand, legal) for legal in both]
        for hand, both in zip(hands.hands, hands.legal, strict=True)
    ]
