"""Lines in and out. Results go to stdout; prompts, notes and progress go to stderr."""

import locale
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING

import typer

from twentyone.engine.text import printable
from twentyone.engine.workers import Progress

from .parsing import tidy

if TYPE_CHECKING:
    from rich import progress

QUIT = ("q", "quit", "exit")


def width() -> int:
    """The columns to draw in: 80, or fewer on a narrow terminal."""
    return min(80, shutil.get_terminal_size().columns) if sys.stdout.isatty() else 80


def can_redraw() -> bool:
    """Whether prompts, typing and results all share one terminal, whose cursor can be moved."""
    streams = sys.stdin, sys.stdout, sys.stderr
    return all(stream.isatty() for stream in streams) and os.getenv("TERM") != "dumb"


def wrapped(text: str, margin: int = 0) -> list[str]:
    return textwrap.wrap(
        printable(text), width() - margin, break_long_words=False, break_on_hyphens=False
    )


def has_colour() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"


def has_unicode() -> bool:
    # Python writes UTF-8 even in the C locale, so there it is the locale that knows the terminal.
    by_locale = sys.flags.utf8_mode and sys.platform != "win32"
    encoding = locale.getencoding() if by_locale else sys.stdout.encoding
    return (encoding or "").lower().startswith("utf")


def paint(text: str, colour: str | None = None, *, bold: bool = False) -> str:
    """The text made safe to print, and coloured on a terminal."""
    text = printable(text)
    return typer.style(text, fg=colour, bold=bold or None) if has_colour() else text


def say(text: str = "", colour: str | None = None, *, bold: bool = False) -> None:
    """One line of results."""
    print(paint(text, colour, bold=bold) if colour or bold else printable(text))


def paragraph(text: str, *, bold: bool = False) -> None:
    for line in wrapped(text):
        say(line, bold=bold)


def note(text: str) -> None:
    """One line that is not a result."""
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def ask(prompt: str) -> str | None:
    """The next line of input, tidied and in lower case, or `None` once input has ended."""
    sys.stdout.flush()
    print(prompt, end=" ", file=sys.stderr, flush=True)
    try:
        line: str | None = tidy(input()).lower()  # a notebook forwards only input()
    except EOFError:
        line = None
    if line is None or not sys.stdin.isatty():  # nothing echoed the end of the line
        print(file=sys.stderr)
    return line


@cache
def _bars() -> "progress.Progress":
    """One display for all bars, since a terminal can animate only one."""
    from rich import progress
    from rich.console import Console

    return progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def bar_line(doing: str, total: int | None) -> Iterator[Callable[..., None]]:
    """A bar under any others. It gives the function that advances it or changes its words."""
    bars = _bars()
    task = bars.add_task(doing, total=total)
    try:
        bars.start()
        yield partial(bars.update, task)
    finally:
        if len(bars.tasks) == 1:
            bars.stop()
            _bars.cache_clear()
        bars.remove_task(task)


@contextmanager
def progress_bar(doing: str, total: int | None) -> Iterator[Progress | None]:
    """A bar that vanishes when the work is done. There is none in a pipe."""
    if not sys.stderr.isatty():
        yield None
        return
    with bar_line(doing, total) as update:
        yield lambda done: update(advance=done)
