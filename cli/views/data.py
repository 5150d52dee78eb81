"""Results as JSON and CSV. Scripts rely on these keys: add to them, but never change one."""

import csv
import json
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from twentyone.engine import Cell, Lead, Odds, Round, Table, Verdict
from twentyone.engine.basics.display import printable
from twentyone.engine.games.policies import Chart
from twentyone.events import Event
from twentyone.events.wire import converter, event_data
from twentyone.replays import Info, Ranking, Review

if TYPE_CHECKING:
    from cattrs import Converter

Data = dict[str, Any]


@cache
def _converter() -> "Converter":
    shown = converter().copy()
    shown.register_unstructure_hook(Fraction, float)
    shown.register_unstructure_hook(Path, str)
    shown.register_unstructure_hook(Chart, lambda chart: chart.name)
    shown.register_unstructure_hook_func(lambda kind: kind in Event.__args__, event_data)
    return shown


def plain(result: object) -> Data:
    """A result's fields, under their own names."""
    return dict(_converter().unstructure(result))


def print_json(data: Data) -> None:
    print(json.dumps(data))


def _present(**data: object) -> Data:
    return {key: value for key, value in data.items() if value is not None}


def round_data(played: Round) -> Data:
    events = [event_data(event) | _present(total=total) for event, _, total in played.moments]
    return {"round": played.number, "outcome": played.outcome, "events": events}


def _fractions(odds: Odds) -> Data:
    return {name: str(getattr(odds, name)) for name in ("win", "tie", "loss")}


def _cell_data(cell: Cell | Odds) -> Data:
    if isinstance(cell, Odds):
        totals = {seat: {t: str(p) for t, p in row.items()} for seat, row in cell.totals.items()}
        return _fractions(cell) | {"edge": float(cell.edge), "totals": totals}
    names = ("rounds", "wins", "ties", "losses", "win_interval", "tie_interval", "loss_interval")
    figures = {name: getattr(cell, name) for name in (*names, "edge", "edge_interval", "totals")}
    busts = {seat: cell.bust_rate(seat) for seat in cell.totals}
    return figures | _present(bust_rates=busts, exact=cell.exact and _fractions(cell.exact))


def _pick_data(pick: Lead) -> Data:
    always = {"player": pick.player, "dealer": pick.dealer, "rivals": pick.rivals}
    level = pick.level or None
    return always | _present(name=pick.name, level=level, rounds_to_settle=pick.rounds_to_settle)


def _verdict_data(verdict: Verdict) -> Data:
    safest, reply = verdict.safest, verdict.reply
    return {
        "best_dealer": [_pick_data(pick) for pick in verdict.best],
        "safest_dealer": safest and safest.dealer,
        "safest_rivals": safest.rivals if safest else [],
        "best_player": reply and reply.player,
        "best_player_rivals": reply.rivals if reply else [],
        "paired": verdict.paired,
    }


def table_data(table: Table[Any]) -> Data:
    """Draws stand beside the cells, so that a cell is the same from a run and from its log."""
    cells = [table.heading(cell) | _cell_data(cell) for cell in table.cells]
    draws = [
        {seat: count / cell.rounds for seat, count in cell.draws.items()}
        for cell in table.cells
        if isinstance(cell, Cell) and cell.draws
    ]
    return {
        **_present(game=table.game, rules=table.rules, cells=cells),
        **(_verdict_data(table.verdict) if table.verdict else {}),
        **_present(
            best_moves=table.best_moves and plain(table.best_moves), draws_per_round=draws or None
        ),
        **_present(lead=table.lead and _present(**plain(table.lead))),
        **_present(seed=table.seed, digest=table.digest, complete=table.complete),
        "answer": table.answer,
    }


def info_data(info: Info) -> Data:
    data = plain(info)
    header = data.pop("header")
    del header["events"]
    header["seed"] = None if info.being_written else header["seed"]
    return dict(header | data)


def review_data(review: Review) -> Data:
    return plain(review) | {"cost_per_decision": float(review.cost_per_decision)}


def ranking_data(ranking: Ranking) -> Data:
    reviews: list[Data] = [
        review_data(each) | {"group": number, "rank": rank}
        for number, group in enumerate(ranking.groups, 1)
        for rank, each in enumerate(group, 1)
    ]
    sums = {
        key: sum(each[key] for each in reviews)
        for key in ("rounds", "expected", "luck", "cost", "result")
    }
    mistakes = [d | {"log": each["log"]} for each in reviews for d in each["decisions"]]
    mistakes.sort(key=lambda mistake: mistake["cost"], reverse=True)
    return sums | {"decisions": mistakes, "ranking": reviews}


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def print_csv(rows: list[Data]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows([list(row) for row in rows[:1]])
    writer.writerows(map(_inert, row.values()) for row in rows)
