"""The program: its commands, and the one place where errors become words and exit codes."""

import inspect
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache, wraps
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from twentyone.engine import TwentyOneError
from twentyone.engine.rules import current_rules
from twentyone.replays import LogError, WriteError

from .commands import advising, checking, comparing, fairness, playing, reading, serving, simulating
from .diagnostics import be_verbose, diagnostics, logger
from .signals import exit_code, stopping_cleanly
from .spreading import spread
from .streams import discard_output, is_closed_pipe, prepare_streams
from .terminal import note

FAILED, BAD_USAGE = 1, 2
COMMANDS: dict[str, tuple[Callable[..., int | None], ...]] = {
    "Play and learn": (playing.play, serving.serve, advising.advise, reading.review),
    "Find the best rule": (simulating.simulate, comparing.sweep, comparing.solve),
    "Ask a log": (
        reading.info,
        reading.stats,
        reading.replay,
        reading.bankroll,
        comparing.report,
        reading.export,
    ),
    "Check and mend": (checking.audit, fairness.fairness, checking.recover, checking.check),
}
Verbose = Annotated[bool, typer.Option("--verbose", help="Structured diagnostics on stderr.")]


def _flattened(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Wraps a command for typer. It adds `--verbose`, and handles Ctrl-C and output errors."""
    flat, call = spread(command)

    @wraps(command)
    def run(verbose: bool, **flags: Any) -> int | None:
        if verbose:
            be_verbose()
        try:
            return call(**flags)  # type: ignore[no-any-return]
        except OSError as error:  # typer would call a closed pipe a failure
            return _system_failed(error)
        except KeyboardInterrupt as interrupt:  # typer would drop its notes
            _explain("Interrupted.", interrupt)
            return exit_code(interrupt)

    flat.append(inspect.Parameter("verbose", flat[0].kind, default=False, annotation=Verbose))
    run.__doc__ = inspect.cleandoc(command.__doc__ or "").replace("Example: ", "\b\nExample:\n  ")
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {flag.name: flag.annotation for flag in flat}
    return run


def _explain(message: str, error: BaseException) -> None:
    for line in (message, *getattr(error, "__notes__", ())):
        note(line)


def _system_failed(error: OSError) -> int:
    """The library wraps its own such errors, so this one is from the terminal or a pipe."""
    discard_output()
    if is_closed_pipe(error):  # as after `| head`
        return 0
    _explain(f"error: cannot write the output: {error.strerror}", error)
    return FAILED


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"twentyone {version('twentyone')}")
        raise typer.Exit


VERSION = typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")


def _top(version: Annotated[bool, VERSION] = False, verbose: Verbose = False) -> None:
    """Play, simulate, audit and solve games of 21, pig, and games of your own.

    Start with: twentyone play dice
    """
    if verbose:
        be_verbose()


class _Program(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Lists the commands by what people come to do."""
        for purpose, commands in COMMANDS.items():
            rows = [(f"{c.__name__:8}", (c.__doc__ or "").partition("\n")[0]) for c in commands]
            with formatter.section(purpose):
                formatter.write_dl(rows)


@cache
def _application(first_word: str = "") -> Any:
    """With a command's name it has only that command, since making them all takes a while."""
    app = typer.Typer(
        cls=_Program,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top)
    commands = [*chain.from_iterable(COMMANDS.values())]
    for command in [each for each in commands if each.__name__ == first_word] or commands:
        app.command()(_flattened(command))
    return typer.main.get_command(app)


def _run(arguments: Sequence[str] | None) -> int:
    first_word, *_ = (sys.argv[1:] if arguments is None else arguments) or [""]
    try:
        code = _application(first_word)(
            arguments, prog_name="twentyone", standalone_mode=False, windows_expand_args=False
        )
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        note(f"error: {error.format_message()}")
        note(f"See: {context.command_path if context else 'twentyone'} --help")
        return BAD_USAGE
    except TwentyOneError as error:
        logger.info("fault", extra={"kind": type(error).__name__, "cause": str(error)})
        _explain(f"error: {error}", error)
        return FAILED if isinstance(error, LogError | WriteError) else BAD_USAGE
    return code or 0


@current_rules()
def main(arguments: Sequence[str | os.PathLike[str]] | None = None) -> int:
    """Runs one command, and returns its exit code."""
    prepare_streams()
    with diagnostics(), stopping_cleanly():
        try:
            code = _run(None if arguments is None else [str(each) for each in arguments])
            sys.stdout.flush()
        except OSError as error:
            return _system_failed(error)
        except KeyboardInterrupt as interrupt:
            return exit_code(interrupt)
    return code
