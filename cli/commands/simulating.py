"""`simulate`."""

from pathlib import Path
from typing import Annotated, Any

from twentyone import engine, replays
from twentyone.engine import UsageError
from twentyone.engine.play import check_start, choose_seed, rounds_from_seed
from twentyone.engine.run import match_for
from twentyone.engine.workers import round_range

from .. import flags
from ..flags import Typed, one_policy, seat_policies, switch, text
from ..parsing import number, optional_number
from ..settings import GameFlags
from ..terminal import note, progress_bar
from ..views.screens import show_table
from ..views.story import show_round


def simulate(
    settings: GameFlags,
    writing: flags.Writing,
    form: flags.TableFormat,
    asking: flags.Asking,
    counting: flags.Counting,
    rounds: Annotated[str, text("--rounds", "N", "How many, such as 1000 or 10M.")],
    player: Annotated[Typed, text("--player", "POLICY", flags.POLICY_HELP)] = None,
    dealer: flags.DealerPolicy = None,
    seat: flags.SeatPolicy = None,
    indices: flags.IndexSets = None,
    seed: flags.Seed = None,
    first_round: Annotated[Typed, text("--first-round", "N", "Start a slice here.")] = None,
    out: Annotated[Path | None, text("--out", "LOG", "Record every event in this log.")] = None,
    show: Annotated[bool, switch("--show", "Print the rounds, as replay does.")] = False,
    full: flags.Full = False,
    workers: flags.WorkerCount = None,
    scheduler: flags.Scheduler = None,
) -> None:
    """Play computer against computer.

    Example: twentyone simulate dice --player 18 --dealer 17 --rounds 10M --out run.t21
    """
    first = optional_number("--first-round", first_round)
    numbers = round_range(number("--rounds", rounds), 1 if first is None else first)
    options = writing.options(out)
    if show and form.csv:
        raise UsageError("--show has no CSV form; record with --out, and export that log")
    if show and asking.where:
        raise UsageError("--show prints every round; record with --out, and use replay --where")
    seats = one_policy("player", player), one_policy("dealer", dealer), seat_policies(seat)
    run: dict[str, Any] = {
        "player": seats[0],
        "dealer": seats[1],
        "seats": seats[2],
        "indices": indices,
        "seed": optional_number("--seed", seed),
        "workers": optional_number("--workers", workers),
        "scheduler": scheduler,
        **asking.parsed(),
        **counting.parsed(),
    }
    game = settings.one(out if writing.resume else None)
    if out is None:
        run["seed"] = choose_seed(run["seed"])
        match = match_for(game, *seats).with_indices(indices, counting.count)
        run |= match.backend.options
        check_start(match, numbers.start)
        # The rounds come first, so that `| head` need not wait for the run.
        for played in rounds_from_seed(match, run["seed"], numbers) if show else ():
            show_round(match, played, json=form.json)
    with progress_bar("Simulating", len(numbers)) as run["progress"]:
        if out is None:
            table = engine.simulate(game, len(numbers), first_round=numbers.start, **run)
        else:
            table = replays.record(out, game, len(numbers), first_round=first, **run, **options)
    if out and show:
        match = (log := replays.open_log(out, type(game))).match
        for played in log:
            show_round(match, played, json=form.json)
    if form.csv and seed is None:
        note(f"Seed: {table.seed}")
    show_table(table, form, full=full)
