"""Results as JSON and CSV. Scripts rely on the keys that `docs/commands.md` lists."""

import csv
import json
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from twentyone.engine import Advice, Cell, Choice, Group, GroupOdds, Lead, Odds, Round, Table
from twentyone.engine.rules import Chart, Function, Label, label, token_words
from twentyone.engine.stats import COUNTS, AnyCell, Bankroll, Counted, Fairness, Part
from twentyone.engine.text import spreadsheet_safe
from twentyone.events import Event
from twentyone.events.wire import converter, event_data
from twentyone.replays import Info, Ranking, Review
from twentyone.replays.analysis.rankings import ranked
from twentyone.replays.format.header import policies_in

if TYPE_CHECKING:
    from cattrs import Converter

Data = dict[str, Any]
COMPARED = ("rounds_to_settle", "runner_up", "margin", "margin_interval")


@cache
def _converter() -> "Converter":
    from cattrs.gen import make_dict_unstructure_fn, override

    shown = converter().copy()
    shown.register_unstructure_hook(Fraction, float)
    shown.register_unstructure_hook(Path, str)
    shown.register_unstructure_hook(Chart, lambda chart: chart.name)
    shown.register_unstructure_hook(Function, lambda function: function.name)
    shown.register_unstructure_hook_func(lambda kind: kind in Event.__args__, event_data)
    shown.register_unstructure_hook(
        Review, make_dict_unstructure_fn(Review, shown, matchup=override(omit=True))
    )
    return shown


def plain(result: object) -> Data:
    """A result's fields, under their own names."""
    return dict(_converter().unstructure(result))


def print_json(data: Data) -> None:
    print(json.dumps(data))


def _present(**data: object) -> Data:
    return {key: value for key, value in data.items() if value is not None}


def _attributes(result: object, *names: str) -> Data:
    return {name: getattr(result, name) for name in names}


def _with_intervals(result: object, *names: str) -> Data:
    """JSON has no infinity, so an interval without an end has null there."""
    data = {}
    for name in names:
        ends = getattr(result, f"{name}_interval")
        data[name] = getattr(result, name)
        data[f"{name}_interval"] = ends and [end if isfinite(end) else None for end in ends]
    return data


def round_data(played: Round) -> Data:
    events = [event_data(event) | _present(total=total) for event, _, total in played.moments]
    result = {"result": played.result} if any("amount" in event for event in events) else {}
    return {"round": played.number, "outcome": played.outcome, **result, "events": events}


def _fractions(odds: Odds | GroupOdds) -> Data:
    if odds.win is None:
        return {"edge": odds.edge}
    share = {"share": str(odds.share)} if isinstance(odds, GroupOdds) or odds.share != 1 else {}
    return share | {name: str(getattr(odds, name)) for name in ("win", "tie", "loss")}


def _counts(counted: Cell | Group) -> Data:
    """Without rounds there is no rate, and so no interval."""
    rates = ("win_interval", "tie_interval", "loss_interval", "edge", "edge_interval")
    counts = [*COUNTS]
    if counted.rounds and not counted.scoring.is_even_money:
        counts += ["deviation", "results"]
    figures = _attributes(counted, *rates) if counted.rounds else dict.fromkeys(rates)
    return _attributes(counted, *counts) | figures


def _json_value(value: object) -> object:
    """A reducer's value as JSON can hold it."""
    if isinstance(value, tuple):
        return [*map(_json_value, value)]
    is_plain = isinstance(value, int | str | None) or (isinstance(value, float) and isfinite(value))
    return value if is_plain else str(value)


def _seats_data(policies: Sequence[Label | None], part: Any) -> Data:
    """Each seat's figures. Without rounds, each payoff is null."""
    exact, seats = getattr(part, "exact", None), []
    for policy, seat, known in zip_longest(policies, part.seats, exact.seats if exact else ()):
        interval = (
            {"payoff_interval": seat.payoff_interval} if seat and isinstance(part, Counted) else {}
        )
        seats.append(
            {"policy": policy, "payoff": seat and seat.payoff}
            | interval
            | _present(exact=known and known.payoff)
            | (_attributes(seat, "win", "tie", "loss") if seat and seat.win is not None else {})
        )
    return {"seats": seats}


def _seats_cell(table: Table[Any], cell: AnyCell, part: Part) -> Data:
    """A cell or one of its groups, in the shape that has numbered seats."""
    data = _seats_data(cell.policies, part) | (
        _attributes(part, *COUNTS) if isinstance(part, Counted) else {}
    )
    if isinstance(part, Cell):
        return (
            _present(name=part.name)
            | data
            | {"payoffs_seen_only": part.scoring.goes_by_payoffs_seen}
        )
    return data


def _duel_cell(table: Table[Any], cell: AnyCell, part: Part) -> Data:
    """A cell or one of its groups, in the shape that has a player and a dealer."""
    data = (
        {} if part is not cell else _present(player=cell.player, dealer=cell.dealer, name=cell.name)
    )
    data |= {table.swept: cell.bound} if table.swept and part is cell else {}
    if isinstance(part, Odds | GroupOdds):
        data |= _fractions(part) | {"edge": float(part.edge)}
    else:
        data |= _counts(part) | _present(
            exact=_fractions(part.exact) if part.rounds and part.exact else None
        )
    if isinstance(part, Odds) and part.totals:
        data["totals"] = {
            seat: {t: str(p) for t, p in row.items()} for seat, row in part.totals.items()
        }
    if isinstance(part, Cell):
        data |= {
            "totals": part.totals,
            "bust_rates": {seat: part.bust_rate(seat) for seat in part.totals},
        }
    return data


def _seats_verdict(table: Table[Any]) -> Data:
    names = ("policy", "payoff", "rivals")
    best = [
        {"seat": lead.seat + 1}
        | _attributes(lead, *names)
        | _present(**_attributes(lead, *COMPARED) | {"level": lead.level or None})
        for lead in table.best
    ]
    return {"best": best} | ({"paired": table.paired} if best else {})


def _pick_data(pick: Lead) -> Data:
    always = {"player": pick.player, "dealer": pick.dealer, "rivals": pick.rivals}
    level = pick.level or None
    return always | _present(name=pick.name, level=level, rounds_to_settle=pick.rounds_to_settle)


def _duel_verdict(table: Table[Any]) -> Data:
    names = (
        "player dealer name bound rivals level rounds_to_settle runner_up margin margin_interval"
    )
    lead = {"lead": _present(**_attributes(table.lead, *names.split()))} if table.lead else {}
    if not (verdict := table.verdict):
        return lead
    safest, reply = verdict.safest, verdict.reply
    return {
        "best_dealer": [_pick_data(pick) for pick in verdict.best],
        "safest_dealer": safest and safest.dealer,
        "safest_rivals": safest.rivals if safest else [],
        "best_player": reply and reply.player,
        "best_player_rivals": reply.rivals if reply else [],
        "paired": verdict.paired,
    }


SHAPES = {"duel": (_duel_cell, _duel_verdict), "seats": (_seats_cell, _seats_verdict)}


def _field_data(part: Part) -> Data:
    if not part.of:
        return {}
    names = ("field", "mean", "mean_interval", "deviation", "median", "quantiles")
    exact = part.exact if isinstance(part, Cell | Group) else None
    counts = {value: n if isinstance(n, int) else str(n) for value, n in part.of.counts.items()}
    known = _present(exact=exact and exact.of and exact.of.mean)
    return {"of": _attributes(part.of, *names) | {"counts": counts} | known}


def _cell_data(table: Table[Any], cell: AnyCell) -> Data:
    def figures(part: Part) -> Data:
        return SHAPES[table.shape][0](table, cell, part) | _field_data(part)

    data = figures(cell)
    if isinstance(cell, Cell):
        data |= _present(left_out=cell.left_out if table.where else None)
        if cell.betting:
            names = (
                "mean_bet",
                "result_per_round",
                "result_interval",
                "deviation",
                "ramp",
                "count",
            )
            counters = _with_intervals(cell.betting, "win_per_100", "n0", "score")
            data["betting"] = _attributes(cell.betting, *names) | counters
    groups = [
        {"key": {name: _json_value(value) for name, value in group.key.items()}}
        | figures(group)
        | (_attributes(group, "share", "share_interval") if isinstance(group, Group) else {})
        for group in cell.groups
    ]
    return data | _present(groups=groups if table.by else None)


def table_data(table: Table[Any]) -> Data:
    """Draws stand beside the cells, so that a cell is the same from a run and from its log."""
    cells = [_cell_data(table, cell) for cell in table.cells]
    draws = [
        {seat: count / cell.rounds for seat, count in cell.draws.items()}
        for cell in table.cells
        if isinstance(cell, Cell) and cell.draws
    ]
    return {
        **_present(game=table.game, rules=table.rules, cells=cells),
        **SHAPES[table.shape][1](table),
        **_present(best_moves=table.best_moves and plain(table.best_moves)),
        **_present(draws_per_round=draws or None),
        **_present(seed=table.seed, digest=table.digest, complete=table.complete),
        **_present(by=table.by or None, where=table.where or None),
        **({} if table.complete is None else {"rules_changed": table.rules_changed}),
        "answer": table.answer,
    }


def info_data(info: Info) -> Data:
    data = plain(info)
    header = data.pop("header")
    del header["events"]
    header["seats"] = [*map(label, policies_in(info.header))]
    header["secret"] = info.header.secret and info.header.secret.hex()
    return dict(header | data)


def review_data(review: Review) -> Data:
    data = plain(review) | {"seat": review.seat + 1}
    return data | {
        "cost_per_decision": float(review.cost_per_decision),
        "cost_per_round": float(review.cost_per_round),
        "grade": review.grade,
        "result": review.result if isinstance(review.result, int) else float(review.result),
    }


def choice_data(choice: Choice, name: Callable[[Any], str] = token_words) -> Data:
    state = {field: _json_value(value) for field, value in choice.state.items()}
    values = {name(move): float(value) for move, value in choice.values.items()}
    return {"state": state, "best": name(choice.best), "values": values}


def _states_data(advice: Advice) -> list[Data]:
    names = advice.move_names()
    return [choice_data(each, names.__getitem__) for each in advice.states]


def _duel_advice(advice: Advice, full: bool) -> Data:
    edge = None if advice.edge is None else float(advice.edge)
    found = _present(edge=edge, chart=advice.chart and plain(advice.chart))
    if advice.indices:
        found |= {"count": advice.indices.count, "indices": plain(advice.indices)["plays"]}
    if advice.count:
        names = ("tags", "effects_of_removal", "betting_correlation", "insurance_correlation")
        found |= {"count": advice.count.name} | _attributes(advice.count, *names)
    return {"dealer": advice.dealer} | found | {"states": _states_data(advice)}


def _seats_advice(advice: Advice, full: bool) -> Data:
    """The states may be millions, so they are listed only on request."""
    seats = _seats_data([seat.policy for seat in advice.seats], advice)
    states = _present(states=_states_data(advice) if full else None)
    return {"value": advice.value, "seat": advice.seat + 1} | seats | states


def advice_data(advice: Advice, *, full: bool) -> Data:
    figures = {"duel": _duel_advice, "seats": _seats_advice}[advice.shape]
    return _attributes(advice, "game", "rules") | figures(advice, full)


def bankroll_data(found: Bankroll) -> Data:
    sizes = _attributes(found, "start", "stretch", "rounds", "stretches")
    risks = _attributes(found, "ruined", "ruin_interval", "longest_streaks", "spread", "finals")
    risks |= _with_intervals(found, "lifetime_ruin")
    risks |= {"risk": found.risk} | _with_intervals(found, "bankroll_needed") if found.risk else {}
    return sizes | risks | {"complete": found.complete}


def fairness_data(found: Fairness) -> Data:
    data = _attributes(found, "counts", "rolls", "chi_square", "p_value", "enough_rolls")
    data |= _attributes(found, "detectable_bias", "read_as") | {"answer": found.conclusion}
    if found.groups:
        data["groups"] = {name: fairness_data(die) for name, die in found.groups.items()}
    return data


def ranking_data(ranking: Ranking) -> Data:
    reviews: list[Data] = [
        review_data(each) | {"group": number, "rank": rank}
        for number, group in enumerate(ranking.groups, 1)
        for rank, each in ranked(group)
    ]
    summed = ("rounds", "expected", "luck", "cost", "result")
    sums = {key: sum(each[key] for each in reviews) for key in summed}
    mistakes = [d | {"log": each["log"]} for each in reviews for d in each["decisions"]]
    mistakes.sort(key=lambda mistake: mistake["cost"], reverse=True)
    return sums | {"decisions": mistakes, "ranking": reviews}


def print_csv(rows: list[Data]) -> None:
    if rows:
        write_csv(rows, sys.stdout)


def write_csv(rows: list[Data], file: TextIO, columns: Sequence[str] = ()) -> None:
    """By default the columns are all the keys of the rows. A row may lack some."""
    columns = columns or [*dict.fromkeys(key for row in rows for key in row)]
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_safe, columns))
    writer.writerows([spreadsheet_safe(row.get(column)) for column in columns] for row in rows)
