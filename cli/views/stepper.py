"""`replay --step`: one event at a time, forward and back."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

import typer

from twentyone.engine import Moment, UsageError
from twentyone.engine.play import Match
from twentyone.replays import Log

from .. import parsing
from ..terminal import QUIT, ask, note, say
from .pictures import scene_lines
from .story import tell

KEYS = "n next, b back, ] next round, [ previous round, g go to a round, q quit"
ROUND_LINES = 19  # for the table and the story together
KEY = re.compile(r"\x1b\[.|\xe0.|.", re.DOTALL)
FORWARD = ("", "n", "next", "f", "\x1b[c", "\xe0m")
BACK = ("b", "back", "p", "prev", "\x1b[d", "\xe0k", "\x7f")
NEXT_ROUND, PREVIOUS_ROUND = ("]", "\x1b[b", "\xe0p"), ("[", "\x1b[a", "\xe0h")


def _keys() -> Iterator[str]:
    """Key presses on a terminal, where several can arrive together, and lines from a pipe."""
    while not sys.stdin.isatty():
        if (line := ask(">")) is None:
            return
        yield line
    with suppress(EOFError):
        while pressed := typer.getchar():
            yield from (key.strip().lower() for key in KEY.findall(pressed))


def _destination(key: str, numbers: range) -> int | None:
    """The round that "g", "g 7" or "7" asks for."""
    typed = key.removeprefix("goto").removeprefix("go").removeprefix("g").strip()
    try:
        number = parsing.number("a round", typed or ask("Go to round:") or "")
    except UsageError:
        return None
    return number if number in numbers else None


def _show_step(match: Match, number: int, moments: Sequence[Moment]) -> None:
    """The scene, and below it as much of the story's end as fits."""
    say(f"Round {number:,}", bold=True)
    scene = [*scene_lines(match.view.scene(moments, len(moments) - 1, {}), most_pictures=2)]
    for line in scene:
        print(line)
    for place in range(len(moments))[-max(1, ROUND_LINES - len(scene)) :]:
        tell(match, moments, place, {})


def step_through(log: Log, numbers: range, start: int) -> None:
    """Shows the round up to the current event, and moves on each key."""
    played, shown, problem = log[start], 1, None
    keys = _keys()
    while True:
        if sys.stdout.isatty():
            print("\x1b[2J\x1b[H", end="")
        _show_step(log.match, played.number, played.moments[:shown])
        note(problem or f"Event {shown} of {len(played.moments)}")
        note(KEYS)
        key, number, problem = next(keys, None), played.number, None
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
