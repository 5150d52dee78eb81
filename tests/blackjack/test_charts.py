"""Charts from people's own files, and functions as policies."""

import re
from pathlib import Path

import pytest

from twentyone.engine import Action, Blackjack, GameError, UsageError, simulate, solve
from twentyone.engine.runs.seating import match_for

GAME = Blackjack(surrender="late", soft_17="hit")


@pytest.fixture
def text(cli):
    return cli("advise blackjack --rule surrender=late --rule soft_17=hit --csv").out


def moves(text, game=GAME):
    Path("mine.csv").write_bytes(text.encode())
    return match_for(game, "mine.csv").player.moves


def relabelled(text, pattern, label):
    return re.sub(rf"^{pattern},", lambda found: label(found[1]) + ",", text, flags=re.MULTILINE)


def test_the_advised_chart_plays_as_basic(text):
    assert text.startswith("hand,2,3,4,5,6,7,8,9,10,A\nH4,") and "Rp" in text and "Rs" in text
    assert moves(text) == match_for(GAME, "basic").player.moves
    table = solve(GAME, player=[Path("mine.csv"), "basic"])
    assert table.cell("mine.csv").edge == table.cell("basic").edge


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
        ("10,A\n", "10,K\n", "no column for the up card A"),
    ],
)
def test_a_chart_with_a_gap_is_refused_with_its_place(text, old, new, cause):
    with pytest.raises(UsageError, match=cause):
        moves(text.replace(old, new))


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
