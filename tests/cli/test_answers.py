"""The sentence that ends a screen is true, and about what was asked."""

import re
from pathlib import Path

import pytest

from twentyone.engine import Blackjack, Dice, UsageError, simulate, solve, sweep


def test_the_best_dealer_is_given_with_its_wins_and_without_a_false_floor(cli):
    words = cli("sweep dice --dice 2 --seed 21 --brief").words
    exact = solve(Dice(dice=2), dealer=17)
    hardest = min(exact.cells, key=lambda cell: cell.edge)
    assert "at least" not in words and "exactly 7.48" in words
    assert re.search(rf"dealer wins [^;]*; exactly {100 * float(hardest.loss):.3f}", words)


def test_bounds_that_only_happened_to_win_every_round_are_not_said_to_always_win(cli):
    ran = cli("sweep solitaire --rounds 3 --seed 1")
    assert ran.out.count("100.00%") > 4 and "Every lower bound up to 12 always wins." in ran.words


def test_the_best_bound_is_among_the_rows(cli):
    ran = cli("solve solitaire --lower-bound 1,13-21")
    assert "The best lower bound is 1:" in ran.words and re.search(r"^ +1 +100.00%", ran.out, re.M)


def test_listed_blackjack_players_are_compared_with_each_other(cli):
    Path("mine.csv").write_text(cli("advise blackjack --csv").out.replace("Dh", "H"))
    line = "blackjack --player basic,17,mine.csv"
    table, solved = cli(f"sweep {line} --seed 1 --json").json, cli(f"solve {line} --json").json
    assert [cell["dealer"] for cell in table["cells"]] == [17] * 3
    best, second, _ = sorted(cell["edge"] for cell in solved["cells"])
    low, high = table["lead"]["margin_interval"]
    assert low < second - best < high
    assert re.search(r"beats the next best, \S+, by .* \(95% interval", table["answer"])


def test_the_margin_between_dice_players_is_paired():
    lead = sweep(Dice(), 100_000, player=[17, 18], dealer=17, seed=1).lead
    exact = solve(Dice(), player=[17, 18], dealer=17).lead
    assert (lead.player, lead.runner_up) == (18, 17)
    assert lead.margin_interval.low < exact.margin < lead.margin_interval.high
    assert lead.margin_interval.high - lead.margin < 0.005  # unpaired, it would be 0.008


def test_the_best_group_names_the_better_ones_that_are_too_small():
    table = simulate(Blackjack(), 200_000, seed=1, by="true_count")
    best = int(re.search(r"best where true_count is (-?\d+)", table.conclusion)[1])
    edges = {group.key["true_count"]: group.edge for group in table.groups}
    assert min(edges.values()) < edges[best]
    assert "too small to judge: the rounds where true_count is" in table.conclusion


def test_every_rate_says_what_it_is_a_share_of(cli):
    screen = cli("simulate blackjack --rounds 200k --seed 1 --out run.t21").out
    assert re.search("Dealer busts .* its turns", screen)
    assert re.search("Player wins .* all rounds", screen)
    grouped = cli("stats run.t21 --by dealer_first,dealer_bust").words
    assert "A share is of all rounds. In 20% the dealer has no turn" in grouped


def test_a_printed_table_is_short_and_gives_its_answer():
    table = solve(Dice())
    assert "should hold on 19" in str(table) and max(len(str(table)), len(repr(table))) < 400


@pytest.mark.parametrize("other", [Blackjack(), Dice(target=30), Dice(dice=2)])
def test_cells_of_different_games_do_not_add_up(other):
    one, two = (simulate(game, 9, player=17, dealer=17, seed=1).cell() for game in (Dice(), other))
    assert (one + one).rounds == 18
    with pytest.raises(UsageError, match="different games"):
        one + two
