"""`replay --step`: one event at a time, forward and back."""

import sys

import typer

from twentyone.engine import UsageError
from twentyone.replays import Log

from .. import parsing
from ..flags import QUIT
from ..terminal import ask, note
from .story import Storyteller

KEYS = "n next, b back, ] next round, [ previous round, g go to a round, q quit"
FORWARD = ("", "n", "next", "f", "\x1b[c", "\xe0m")
BACK = ("b", "back", "p", "prev", "\x1b[d", "\xe0k", "\x7f")
NEXT_ROUND, PREVIOUS_ROUND = ("]", "\x1b[b", "\xe0p"), ("[", "\x1b[a", "\xe0h")


def _key() -> str | None:
    """A key press on a terminal, and a line from a pipe."""
    if not sys.stdin.isatty():
        return ask(f"{KEYS}:")
    note(KEYS)
    try:
        return typer.getchar().strip().lower()
    except EOFError:
        return None


def _destination(key: str, numbers: range) -> int | None:
    """The round that "g", "g 7" or "7" asks for."""
    typed = key.removeprefix("goto").removeprefix("go").removeprefix("g").strip()
    try:
        number = parsing.number("a round", typed or ask("Go to round:") or "")
    except UsageError:
        return None
    return number if number in numbers else None


def step_through(log: Log, numbers: range, start: int) -> None:
    """Shows the round up to the current event, and moves on each key."""
    played, shown, problem = log[start], 1, None
    while True:
        if sys.stdout.isatty():
            print("\x1b[2J\x1b[H", end="")
        teller = Storyteller(log.game, played.number, pictures=True)
        for moment in played.moments[:shown]:
            teller.tell(moment)
        teller.show_hand()
        note(problem or f"Event {shown} of {len(played.moments)}")
        key, number, problem = _key(), played.number, None
        if key is None or key in QUIT:
            return
        if key in FORWARD and shown < len(played.moments):
            shown += 1
        elif key in BACK and shown > 1:
            shown -= 1
        elif key in FORWARD + NEXT_ROUND + BACK + PREVIOUS_ROUND:
            number += 1 if key in FORWARD + NEXT_ROUND else -1
            if number in numbers:
                played = log[number]
                shown = len(played.moments) if key in BACK else 1
            else:
                problem = "There are no more rounds that way."
        elif not (key.startswith("g") or (key[0].isdigit() and not sys.stdin.isatty())):
            problem = "That key does nothing."
        elif target := _destination(key, numbers):
            played, shown = log[target], 1
        else:
            problem = f"Choose a round from {numbers[0]:,} to {numbers[-1]:,}."
