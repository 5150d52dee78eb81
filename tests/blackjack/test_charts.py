"""Charts from people's own files, and functions as policies."""

import re
from pathlib import Path

import pytest

from twentyone.engine import Action, Blackjack, GameError, UsageError, advise, simulate, solve
from twentyone.engine.rules.policies import Chart
from twentyone.engine.run.seating import match_for
from twentyone.replays import audit, open_log, record, record_sweep, stats

GAME = Blackjack(surrender="late", soft_17="hit")
ONE_DECK = Blackjack(decks=1, surrender="late", soft_17="hit")
ONE_DECK_FLAGS = "--decks 1 --rule surrender=late --rule soft_17=hit"
HEADER = "2,3,4,5,6,7,8,9,10,A"


@pytest.fixture
def text(cli):
    return cli("advise blackjack --rule surrender=late --rule soft_17=hit --csv").out


def moves(text, game=GAME):
    Path("mine.csv").write_bytes(text.encode())
    return match_for(game, "mine.csv").player.moves


def relabelled(text, pattern, label):
    return re.sub(rf"^{pattern},", lambda found: label(found[1]) + ",", text, flags=re.MULTILINE)


@pytest.mark.slow
def test_the_advised_chart_plays_as_basic(text):
    assert text.startswith("hand,2,3,4,5,6,7,8,9,10,A\nH4,") and "Rp" in text and "Rs" in text
    assert moves(text) == match_for(GAME, "basic").player.moves
    table = solve(GAME, player=[Path("mine.csv"), "basic"])
    assert table.cell("mine.csv").edge == table.cell("basic").edge


def in_sections(text, titles):
    """The chart with these lines over its soft totals and its pairs."""
    return text.replace("S12,", f"{titles[0]}\nS12,").replace("P2,", f"{titles[1]}\nP2,")


def with_answers(text):
    """The chart with y and n in its pairs' rows."""
    start = text.index("P2,")
    pairs = re.sub(r",P\b", ",y", re.sub(r",(H|S|Dh|Ds)\b", ",N", text[start:]))
    return text[:start] + pairs


CHANGES = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "line ends and a mark": lambda text: "\ufeff" + text.replace("\n", "\r"),
    "empty column": lambda text: re.sub(r"^(?=.)", ",", text, flags=re.MULTILINE),
    "title": lambda text: "My chart, for 6 decks\n\n" + text.replace("\nS12", "\n,,,\nS12"),
    "case and order": lambda text: "\n".join([text.split()[0], *text.lower().split()[:0:-1]]),
    "columns": lambda text: text.replace("hand,2,3,4,5,6,7,8,9,10,A", ",Two,3,4,5,6,7,8,9,T,11"),
    "pictures": lambda text: re.sub(r",(\w+)(,\w+\n)", r",\1,\1\2", text).replace(
        "10,10,A", "10,K,A"
    ),
    "bare totals": lambda text: relabelled(text, r"H(\d+)", str) + "2" + ",S" * 10,
    "soft": lambda text: relabelled(text, r"S(\d+)", "soft {}".format),
    "aces": lambda text: relabelled(text, r"S(1[3-9]|20)", lambda n: f"A,{int(n) - 11}"),
    "pairs": lambda text: relabelled(text, r"P(\w+)", lambda card: card * 2),
    "dashes": lambda text: relabelled(text, r"P(\w+)", lambda card: f"{card}-{card}"),
    "words": lambda text: re.sub(r",S\b", ",Stand", re.sub(r",P\b", ",SPLIT", text)),
    "bare codes": lambda text: re.sub(r",(D|R)[hs]\b", r",\1", text),
    "short": lambda text: re.sub(r"^(H[4-7]|H19|H2.|S21),.*\n", "", text, flags=re.MULTILINE),
    "spaces": lambda text: text.replace(",", "   ").replace("hand", "    "),
    "spaces in labels": lambda text: (
        "For 4 to 8 decks\nYour " + relabelled(text, r"S(\d+)", "Soft {}".format).replace(",", " ")
    ),
    "a code fence": lambda text: f"```csv\n{text}```\n",
    "y and n": with_answers,
    "sections": lambda text: in_sections(
        text, [f"\nWith an ace\n,Dealer shows\nhand,{HEADER}", f"Two alike\n,{HEADER}"]
    ),
    "bare numbers under titles": lambda text: re.sub(
        r"^[HSP](?=[\dA])",
        "",
        in_sections(text, ["Soft totals", f"Pairs,{HEADER}"]),
        flags=re.MULTILINE,
    ),
    "runs": lambda text: re.sub(
        r"^(H[5-8]|H19|H2.|S21),.*\n",
        "",
        text.replace("H4,", "4-8,").replace("H18,", "18+,").replace("S20,", "A9+,"),
        flags=re.MULTILINE,
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_chart_as_people_write_it_gives_the_same_moves(text, change):
    assert CHANGES[change](text) != text and moves(CHANGES[change](text)) == moves(text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("H12,H,H", "H12,H,", "row 'H12', column 3 is empty"),
        ("H12,H,H", "H12,H,X", "row 'H12', column 3 has the unknown code 'x'"),
        ("H12,H,H", "H12,H,P", "only a pair"),
        ("H12,", "H3,", "no row H12"),
        ("H12,", "twelve,", "'TWELVE' on line 10 is no hand"),
        ("H12,", "H13,", "second, different row for hard 13"),
        ("P7,", "H2,", "no row P7"),
        ("H12,H,H", "H12,H,n", "unknown code 'n'"),
        ("H17,", "17+,", "second, different row for hard 18"),
        ("P7,", "7-7+,", "'7-7[+]' on line 35 is no hand"),
        ("S12,", f"hard 22{',S' * 10}\n,{HEADER}\nS12,", "'HARD 22' on line 20 is no hand"),
        ("S12,", f"bust{';S' * 10}\n,{HEADER}\nS12,", "on line 20 is no hand"),
        ("S12,", "Never double\nS12,", "'NEVER DOUBLE' on line 20 is no hand"),
        ("hand,", f"H4{',S' * 10}\nhand,", "line 1 is above the header"),
        ("10,A\n", "10,K\n", "no column for the up card A"),
    ],
)
def test_a_chart_with_a_gap_is_refused_with_its_place(text, old, new, cause):
    with pytest.raises(UsageError, match=cause):
        moves(text.replace(old, new))


@pytest.mark.parametrize(
    ("left_out", "missing"),
    [
        ("H1[3-9]|H2.", "H13"),
        ("H1[6-9]|H2.", "H16"),
        ("H[4-9]", "H9"),
        ("S1[89]|S2.", "S18"),
        ("S1[23]", "S13"),
    ],
)
def test_a_chart_that_is_cut_off_is_refused(text, left_out, missing):
    with pytest.raises(UsageError, match=f"no row {missing},"):
        moves(re.sub(rf"^({left_out}),.*\n", "", text, flags=re.MULTILINE))


def test_the_rows_that_always_hit_or_stand_may_be_left_out(cli):
    whole = cli("advise blackjack --csv").out
    short = re.sub(r"^(H[4-8]|H1[7-9]|S19|[HS]2.),.*\n", "", whole, flags=re.MULTILINE)
    assert short != whole and moves(short, Blackjack()) == moves(whole, Blackjack())


def test_each_section_is_read_by_its_own_header(text):
    start = text.index("P2,")
    pairs = [line.split(",") for line in [f"hand,{HEADER}", *text[start:].split()]]
    backwards = "\n".join(",".join([label, *cells[::-1]]) for label, *cells in pairs)
    assert moves(text[:start] + backwards) == moves(text)


def test_a_plus_gives_its_cells_to_every_higher_total(text):
    spelt_out = re.sub(r"^(H1[7-9]|H2.),.*", r"\1" + ",H" * 10, text, flags=re.MULTILINE)
    short = re.sub(r"^(H1[89]|H2.),.*\n", "", spelt_out, flags=re.MULTILINE)
    assert moves(short.replace("H17,", "17+,")) == moves(spelt_out) != moves(short)


@pytest.mark.parametrize(
    ("cell", "wishes"),
    [
        ("H", ["hit"]),
        ("Dh", ["double", "hit"]),
        ("Rh", ["surrender", "hit"]),
        ("R", ["surrender", "stand"]),
    ],
)
def test_every_cell_of_a_pairs_row_is_obeyed(text, cell, wishes):
    def two_tens(hand, up):
        return wishes if hand.pair and hand.total == 20 else "stand"

    standing = re.sub(r",(H|D[hs]|R[hsp]|P)\b", ",S", text)
    changed = standing.replace("P10" + ",S" * 10, "P10" + f",{cell}" * 10)
    assert moves(changed) == match_for(GAME, two_tens).player.moves


def test_basic_has_cells_of_its_own_for_pairs_and_its_csv_reads_back(cli):
    text = cli(f"advise blackjack {ONE_DECK_FLAGS} --csv").out
    # As in the published charts for one deck, where any other 14 hits against a ten or an ace.
    assert "P7,P,P,P,P,P,P,P,H,Rs,Rh\n" in text and "H14,S,S,S,S,S,H,H,H,H,H\n" in text
    assert advise(ONE_DECK, hand="7,7", up=10).states[0].best == Action.SURRENDER
    basic = match_for(ONE_DECK, "basic")
    assert moves(text, ONE_DECK) == basic.player.moves
    assert basic.view.chart().rows["P7"][-2:] == ("Rs", "Rh")


@pytest.fixture
def sevens(cli):
    """Writes a file in which 7-7 has cells of its own, and gives the moves without those cells."""
    text = cli(f"advise blackjack {ONE_DECK_FLAGS} --csv").out
    own = re.sub(r"(P7,.*),\w+,\w+\n", r"\1,Rs,Rh\n", text)
    as_fourteen = moves(re.sub(r"(P7,.*),\w+,\w+\n", r"\1,H,H\n", text), ONE_DECK)
    Path("mine.csv").write_text(own)
    return as_fourteen


RELEASED_DIGESTS = {
    "basic": "3d60361f84989e0bffb01544fc55dd330788de2853b40de00748f45652c121de",
    "mine.csv": "bcf5915c2a009c55be8238afb97d696fe49aa728e54f67318a95740651402b6e",
}
"""These are of 5,000 rounds at ONE_DECK with seed 1, from a release that played 7-7 as any 14."""


@pytest.mark.parametrize(("player", "given"), [("basic", "basic"), ("mine.csv", None)])
def test_a_cut_log_goes_on_with_the_chart_that_it_recorded(sevens, player, given):
    record("old.t21", ONE_DECK, 2000, player=Chart(player, sevens), seed=1)
    Path("old.t21").write_bytes(Path("old.t21").read_bytes()[:-20])
    resumed = record("old.t21", ONE_DECK, 5000, player=given, resume=True)
    fresh = record("new.t21", ONE_DECK, 5000, player=player, seed=1)
    assert resumed.digest == RELEASED_DIGESTS[player] != fresh.digest
    assert resumed.cell().results != fresh.cell().results


@pytest.mark.slow
@pytest.mark.parametrize("player", RELEASED_DIGESTS)
def test_a_sweep_goes_on_with_the_chart_that_it_recorded(sevens, player):
    record_sweep("logs", ONE_DECK, 2000, player=Chart(player, sevens), dealer=17, seed=1)
    (path,) = Path("logs").iterdir()
    Path("mine.csv").write_text(Path("mine.csv").read_text().replace("Rs,Rh\nP8", "H,H\nP8"))
    table = record_sweep("logs", ONE_DECK, 5000, player=player, dealer=[17, 18], resume=True)
    assert audit(path, digest=RELEASED_DIGESTS[player])
    assert table.cell(dealer=17).results == stats(path).cell().results
    if player == "mine.csv":
        assert {open_log(each).header.player.moves for each in path.parent.iterdir()} == {sevens}


@pytest.mark.parametrize(
    ("old", "new"),
    [("H12,H", "H12,S"), ("P8,P", "P8,S"), ("H,Rs,Rh\nP8", "H,S,Rh\nP8")],
)
def test_a_file_that_was_edited_cannot_resume_its_log(sevens, old, new):
    record("run.t21", ONE_DECK, 10, player="mine.csv", seed=1)
    Path("mine.csv").write_text(Path("mine.csv").read_text().replace(old, new))
    with pytest.raises(UsageError, match="whose moves were different"):
        record("run.t21", ONE_DECK, 20, player="mine.csv", resume=True)


def test_a_file_whose_pair_was_given_cells_of_its_own_cannot_resume_its_log(sevens):
    record("run.t21", ONE_DECK, 10, player=Chart("mine.csv", sevens), seed=1)
    with pytest.raises(UsageError, match="whose moves were different; leave that setting out"):
        record("run.t21", ONE_DECK, 20, player="mine.csv", resume=True)


def test_ph_splits_only_with_doubling_after_it(text):
    maybe, never = (text.replace("P2,P,", f"P2,{code},") for code in ("Ph", "H"))
    without = Blackjack(double_after_split=False)
    assert moves(maybe) == moves(text) != moves(never)
    assert moves(maybe, without) == moves(never, without)


def test_a_function_plays_as_the_threshold_that_it_spells_out():
    own = simulate(
        GAME, 2000, player=lambda hand, up: "hit" if hand.total < 15 else "stand", seed=1
    )
    assert own.cell().results == simulate(GAME, 2000, player=15, seed=1).cell().results


@pytest.mark.parametrize(
    ("policy", "cause"),
    [(lambda hand, up: Action.DOUBLE, "may only"), (lambda hand: "hit", "takes a hand")],
)
def test_a_function_that_cannot_be_followed_is_refused(policy, cause):
    with pytest.raises(GameError, match=cause):
        simulate(GAME, 10, player=policy)
