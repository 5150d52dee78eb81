"""Lists of settings, a policy's parameters, and `--of`."""

import csv
import io
import re
import statistics
from functools import partial
from pathlib import Path

import pytest

from twentyone.cli.settings import GameFlags
from twentyone.cli.views.report import plot
from twentyone.engine import Dice, Distribution, Pig, Solitaire, UsageError, simulate, solve, sweep
from twentyone.engine.rules.policies import named
from twentyone.events import Rolled
from twentyone.replays import audit, open_log, record, stats

TACTICS = """
def cautious(state, limit=5, bold=False):
    return "hold" if state.pot >= limit + 10 * bold else "roll"
"""
OWN = """
from attrs import frozen
from twentyone.engine import Pig
@frozen
class Own(Pig):
    name = "own"
    rate: float = 0.5
    label: str = "a"
    big: int = 1
"""


def rows_of(ran):
    return [*csv.DictReader(io.StringIO(ran.out))]


def test_one_sweep_gives_both_answers_of_the_classroom_exercise(cli):
    line = "solve dice --dice 1,2 --player 15-20 --dealer 16-20"
    assert (
        "1 The dealer should hold on 19. +8.19% 2 The dealer should hold on 17." in cli(line).words
    )
    alone = [cli(line.replace("1,2", dice), "--json").json for dice in "12"]
    assert cli(line, "--json").json == {"tables": alone}
    assert [row["dice"] for row in rows_of(cli(line, "--csv"))] == ["1"] * 30 + ["2"] * 30


def test_a_swept_setting_stays_one_table_within_a_list_of_others(cli):
    assert len(cli("solve solitaire --lower-bound 16/17 --json").json["cells"]) == 2
    found = sweep([Solitaire(b, d) for d in (1, 2) for b in (16, 17)], 50, seed=1)
    assert [(row["decks"], row["lower_bound"]) for row in found.rows()] == [
        (1, 16),
        (1, 17),
        (2, 16),
        (2, 17),
    ]
    assert found[1].cell(bound=17) == simulate(Solitaire(17, 2), 50, seed=1).cell()


def test_a_list_of_settings_is_recorded_resumed_and_reported(cli):
    line = "sweep pig --rule goal=8,10 --rule players=2-3 --seat 3,4 --seed 1 --out logs"
    cli(line, "--rounds", 20)
    found = cli(line, "--rounds", 30, "--resume", "--report", "page.html", "--json").json
    assert len([*Path("logs").glob("pig-goal-*-players-*.t21")]) == 8
    assert found == cli(line.removesuffix(" --out logs"), "--rounds", 30, "--json").json
    assert Path("page.html").read_text("utf-8").count("With goal 10 and players 3") >= 1


@pytest.mark.parametrize(
    ("game", "rule", "values"),
    [
        ("pig", "goal=1,000", [1000]),
        ("pig", "goal=20,50,100", [20, 50, 100]),
        ("pig", "goal=10/500", [10, 500]),
        ("pig", "goal=1,000/5-6", [1000, 5, 6]),
        ("pig", "goal=18\u201320; 30", [18, 19, 20, 30]),
        ("dice", "ties=push,dealer", ["push", "dealer"]),
        ("blackjack", "double=9-11", ["9-11"]),
        ("blackjack", "double=9-11,10-11", ["9-11", "10-11"]),
        ("blackjack", "blackjack_pays=3/2", ["3:2"]),
        ("blackjack", "blackjack_pays=3:2/6:5", ["3:2", "6:5"]),
        ("blackjack", "peek=yes,no", [True, False]),
        ("own.py:Own", "rate=0,25", [0.25]),
        ("own.py:Own", "rate=0.1,0.2", [0.1, 0.2]),
        ("own.py:Own", "rate=0,1/0,2", [0.1, 0.2]),
        ("own.py:Own", "label=a,b", ["a,b"]),
        ("own.py:Own", "big=-3--1", [-3, -2, -1]),
    ],
)
def test_the_spelling_of_a_list(game, rule, values):
    Path("own.py").write_text(OWN)
    games = GameFlags(game, rule=[rule]).every()
    assert [getattr(each, rule.partition("=")[0]) for each in games] == values


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve pig --rule goal=10,500", "write 10500 for one value, or 10/500 for a list"),
        ("solve pig --rule goal=5,1,000", "a comma has two uses"),
        ("solve dice --dice 1,2 --target 1-100 --sides 2-100", "11,000 cells"),
        ("solve dice --target 20-60", "11,000 cells"),
        ("solve dice --ties push,never", "never"),
        ("simulate dice --dice 1,2 --rounds 5", "whole number"),
        ("solve pig --seat t.py:cautious:limt=3", "unexpected keyword argument 'limt'"),
        ("solve pig --seat t.py:cautious:limit=", "lacks a value"),
        ("solve pig --seat t.py:cautious:limit=3,5", "t.py:cautious:limit=3/5"),
        ("simulate pig --rounds 5 --seat t.py:cautious:limit=3-5", "one policy here, not 3"),
        ("simulate dice --rounds 5 --of outcome", "outcome is no number"),
        ("simulate dice --rounds 5 --of t.py:last_event", "last_event is no number"),
        ("simulate dice --rounds 5 --of player_draws,dealer_draws", "one field at a time"),
        ("solve pig --rule goal=9 --seat 5 --of winner", "cannot give winner exactly"),
        ("sweep pig --rounds auto --out logs", "leave out --out"),
    ],
)
def test_bad_input_names_its_cause(cli, line, words):
    Path("t.py").write_text(f"{TACTICS}def last_event(last=0, event=None): return str(event)")
    ran = cli(line)
    assert ran.code == 2 and words in ran.err, ran.err


def test_a_policys_parameters_make_several_policies(cli):
    Path("t.py").write_text(TACTICS)
    line = "solve pig --rule goal=15 --json --seat"
    known = cli(line, "3-5,8,13").json["cells"]
    found = cli(line, "t.py:cautious:limit=3-5/8,t.py:cautious:limit=3:bold=true").json["cells"]
    payoffs = {cell["seats"][0]["policy"]: cell["seats"][0]["payoff"] for cell in found}
    names = [f"t.py:cautious:limit={n}" for n in (3, 4, 5, 8, "3:bold=True")]
    assert [payoffs[n] for n in names] == pytest.approx([c["seats"][0]["payoff"] for c in known])


def holds_on(state, limit):
    return "hold" if state.pot >= limit else "roll"


def test_partials_and_mappings_name_their_policies():
    three, four = (partial(holds_on, limit=limit) for limit in (3, 4))
    for given, names in (
        ([three, four], ["holds_on:limit=3", "holds_on:limit=4"]),
        ({"meek": three, "bold": four}, ["bold", "meek"]),
    ):
        assert [cell.player for cell in sweep(Pig(9), 5, player=given).cells] == names


def test_an_old_log_of_a_partial_takes_any_partial():
    policy = partial(holds_on, limit=3)
    record("old.t21", Pig(9), 20, player=named(policy, "partial"), seed=1)
    assert not audit("old.t21", seats=[policy]).unchecked_seats
    assert not audit("old.t21", seats=[partial(holds_on, limit=7)])
    assert record("old.t21", Pig(9), 30, player=policy, resume=True).cell().player == "partial"


def sixes(count=0, event=None):
    return count + (isinstance(event, Rolled) and event.faces == (6,))


@pytest.mark.parametrize(
    ("game", "of", "value_of"),
    [
        (Pig(15), "moves", lambda played: len(played.events) - 1),
        (Dice(), sixes, lambda played: sum(sixes(0, event) for event in played.events)),
    ],
    ids=["a field", "a reducer"],
)
def test_a_field_is_described_as_a_loop_over_the_log_would(game, of, value_of, always_kernels):
    cell = record("run.t21", game, 401, seed=1, of=of).cell()
    values = sorted(map(value_of, open_log("run.t21")))
    assert cell.of == simulate(game, 401, seed=1, of=of).cell().of
    assert (cell.of.mean, cell.of.deviation, cell.of.median) == pytest.approx(
        (statistics.mean(values), statistics.pstdev(values), statistics.median(values))
    )
    assert (cell.of.quantiles[0.05], cell.of.quantiles[0.95]) == (values[20], values[380])
    assert cell.of.mean_interval.low < cell.exact.of.mean < cell.of.mean_interval.high


def test_of_goes_with_groups_conditions_and_several_logs():
    for name, first in (("a.t21", 1), ("b.t21", 151)):
        record(name, Dice(), 150, seed=1, first_round=first)
    asked = {"of": "dealer_total", "by": "outcome", "where": "player_draws>4"}
    pooled, whole = stats(".", **asked).cell(), simulate(Dice(), 300, seed=1, **asked).cell()
    assert pooled == whole and len(whole.groups) == 3
    wins = simulate(Dice(), 300, seed=1, of="dealer_total", where=["player_draws>4", "outcome=win"])
    assert whole.groups[-1].of == wins.cell().of
    exact = solve(Dice(), player=17, dealer=17, of="player_bust").cell()
    assert exact.of.mean == pytest.approx(float(exact.bust_rate("player")))


def test_the_exact_length_of_pig_has_its_known_value(cli):
    line = "pig --rule goal=20 --seat 8 --seat 8 --of moves --json"
    assert cli(f"solve {line}").json["cells"][0]["of"]["mean"] == pytest.approx(13.4088266702)
    of = cli(f"simulate {line} --rounds 50").json["cells"][0]["of"]
    assert [*of][:7] == [
        "field",
        "mean",
        "mean_interval",
        "deviation",
        "median",
        "quantiles",
        "counts",
    ]
    assert sum(of["counts"].values()) == 50 and of["exact"] == pytest.approx(13.4088266702)


@pytest.mark.parametrize(
    "values", [range(-40, 900), [n / 77 for n in range(500)], [*[0] * 900, *range(30)]]
)
def test_a_histogram_has_few_bars_and_loses_no_round(values):
    bars = Distribution.of("x", ((value, 1) for value in values)).bars(10)
    assert 2 < len(bars) <= 10 and sum(bars.values()) == len(values)


def test_a_described_field_fits_a_screen_and_has_its_picture(cli):
    cli("simulate pig --rule goal=30 --rounds 200 --seed 1 --out run.t21")
    screen = cli("stats run.t21 --of moves").out.splitlines()
    assert len(screen) <= 24 and any("Moves, in % of rounds" in line for line in screen)
    cli("report run.t21 --of moves --out page.html")
    assert "The spread of moves" in Path("page.html").read_text("utf-8")
    [axes] = plot(stats("run.t21", of="moves")).axes
    assert sum(bar.get_height() for bar in axes.patches) == pytest.approx(1)


def test_two_varied_seats_have_a_heat_map():
    figure = plot(solve(Pig(9), seats=[[2, 4, 6], [3, 5]]))
    assert figure.axes[0].images[0].get_array().size == 6


def test_an_export_has_every_seats_payoff(cli):
    cli("simulate pig --rule goal=9 --rule players=3 --rounds 20 --out run.t21")
    cli("export run.t21 --per round --out run.csv")
    rows = [*csv.DictReader(Path("run.csv").read_text("utf-8").splitlines())]
    paid = [tuple(float(row[f"payoff_{seat}"]) for seat in (1, 2, 3)) for row in rows]
    assert paid == [each.events[-1].payoffs for each in open_log("run.t21")]


def test_a_histogram_tells_close_values_apart_and_puts_edges_in_their_own_bar():
    def bars(values):
        return Distribution.of("x", ((value, 1) for value in values)).bars(10)

    assert bars([10**6, 10**6 + 1]) == {"1,000,000": 1, "1,000,001": 1}
    assert bars([1.0000001, 1.0000002]) == {"1.0000001": 1, "1.0000002": 1}
    tenths = bars([n / 10 for n in range(14)])
    assert [*tenths.values()] == [2] * 7 and "1 to <1.2" in tenths
    with pytest.raises(UsageError, match="too large to describe"):
        bars([10**400])


def test_large_values_are_shown_whole(cli):
    Path("t.py").write_text("def large(value=10**6, event=None): return value + 1")
    screen = cli("simulate dice --rounds 50 --seed 1 --of t.py:large").out
    assert re.search(r"Median +1,000,0\d\d\n", screen) and "e+06" not in screen


def test_a_tiny_group_is_not_called_the_highest():
    table = simulate(Pig(20), 2000, seats=[8, 8], seed=1, of="moves", by="moves")
    highest = max(group.key["moves"] for group in table.cell().groups if group.rounds >= 30)
    assert f"It is highest where moves is {highest}:" in table.conclusion


def test_a_described_field_has_no_note_on_an_edge_that_is_not_shown(cli):
    assert "exact edge" not in cli("simulate blackjack --rounds 50 --of result --full").out


def test_plot_says_that_it_takes_a_table():
    with pytest.raises(UsageError, match="plot takes a whole table"):
        plot(solve(Pig(9), seats=[3, 3]).cell())


def test_a_parameter_may_have_a_negative_exponent(cli):
    Path("t.py").write_text(TACTICS)
    [cell] = cli("solve pig --rule goal=9 --json --seat t.py:cautious:limit=1e-3").json["cells"]
    assert cell["seats"][0]["policy"] == "t.py:cautious:limit=0.001"
