"""What the library logs: all of it with `--verbose`, and otherwise its warnings and long waits."""

import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from .terminal import bar_line, note

logger = logging.getLogger("twentyone")


PURPOSES = {
    "work out exact values": {"solver", "values", "components"},
    "read logs fast": {"read", "read_lanes", "check"},
    "answer questions about rounds": {"tally", "counting"},
}
"""What the kernels in the folders or modules of these names are for. The others play rounds."""


class _CompileNotice(logging.Handler):
    """Prints one line for each purpose for which a command has to wait for the compiler."""

    def __init__(self) -> None:
        super().__init__()
        self._told: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg != "compiling":
            return
        path = {*vars(record)["kernel_module"].split(".")}
        purpose = next((p for p, names in PURPOSES.items() if names & path), "play rounds fast")
        if purpose not in self._told:
            self._told.add(purpose)
            note(f"First run: compiling kernels to {purpose}. Later runs skip this.")


class _ExploringNotice(logging.Handler):
    """Shows a running count of states on a terminal, and a single line in a pipe."""

    def __init__(self) -> None:
        super().__init__()
        self._told, self._bar = False, ExitStack()
        self._update: Callable[..., None] | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg == "explored":
            self._bar.close()
            self._update = None
        elif record.msg == "exploring" and sys.stderr.isatty():
            self._update = self._update or self._bar.enter_context(bar_line("Exploring", None))
            self._update(description=f"Exploring: {vars(record)['states']:,} states so far")
        elif record.msg == "exploring" and not self._told:
            self._told = True
            note(f"Exploring the states of {vars(record)['game']}. This may take a while.")


def be_verbose() -> None:
    """Renders every record through structlog, on stderr."""
    if logger.level == logging.DEBUG:
        return
    from structlog import dev, processors, stdlib

    details: list[Any] = [stdlib.add_log_level, stdlib.ExtraAdder(), processors.TimeStamper("iso")]
    renderer = dev.ConsoleRenderer(colors=False, repr_native_str=True)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(stdlib.ProcessorFormatter(renderer, foreign_pre_chain=details))
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)


@contextmanager
def diagnostics() -> Iterator[None]:
    """Listens to the library for the length of one command."""
    handlers, level = logger.handlers, logger.level
    logger.handlers = [*handlers, _CompileNotice(), _ExploringNotice()]
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings(action="default", category=UserWarning):
            warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
            yield
    finally:
        logger.handlers = handlers
        logger.setLevel(level)
