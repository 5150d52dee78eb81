"""Practice for a counter: the quiz, and hints and reviews that know the indices."""

import re
from pathlib import Path

import pytest
from web_table import Server, Visitor, with_known_secrets

from twentyone.engine import Action, Blackjack
from twentyone.events import Dealt, Shuffled
from twentyone.replays import audit, open_log, play, rank, record, review, stats

HI_LO = dict.fromkeys("23456", 1) | dict.fromkeys(["10", *"JQKA"], -1)
KO = HI_LO | {"7": 1}


def counts_after(log, tags, start=0):
    for played in log:
        running = start if played.events[0] == Shuffled() else running  # noqa: F821
        running += sum(tags.get(e.card.rank, 0) for e in played.events if isinstance(e, Dealt))
        yield running


def stander(path, rounds, **more):
    """Plays rounds without ever taking a card. Returns what to type for each of them."""
    keys = []
    with play(path, Blackjack(2), seed=4, **more) as live:

        def choose(_):
            keys[-1].append("s" if Action.STAND in live.legal_moves() else "n")
            return Action.STAND if keys[-1][-1] == "s" else Action.DECLINE

        for _ in range(rounds):
            keys.append([])
            live.play_round(choose)
    return keys


@pytest.mark.parametrize(("flags", "tags", "start"), [("", HI_LO, 0), ("--count ko", KO, -4)])
def test_the_quiz_asks_every_third_round_and_keeps_the_score(cli, flags, tags, start):
    keys = stander("known.t21", 24)
    counts = [*counts_after(open_log("known.t21"), tags, start)]
    for place in range(2, 24, 3):
        keys[place] += ["lots", f" {counts[place] + (place == 5):+} ".replace("-", "\u2212")]
    typed = "".join(f"{key}\n" for own in keys for key in own)
    ran = cli(
        f"play blackjack --decks 2 --seed 4 --rounds 24 --quiz --out q.t21 {flags}", typed=typed
    )
    assert f"Start each shoe at {start}," in ran.words and "'lots' is no count" in ran.err
    assert re.findall(r"(Right|No): the count is", ran.out) == ["Right", "No", *["Right"] * 6]
    assert "You have 7 of 8 counts right. Final score" in ran.words
    assert open_log("q.t21").digest == open_log("known.t21").digest


@pytest.mark.parametrize(
    "flags", ["dice --quiz", "blackjack --count ko", "blackjack --quiz --count x"]
)
def test_a_drill_that_cannot_be_played_leaves_no_log(cli, flags):
    assert cli(f"play {flags} --out q.t21").code == 2 and not Path("q.t21").exists()


def test_hints_name_the_index_and_the_review_holds_the_player_to_it(cli):
    """Standing on 20 is best by the cards, so only the index can make it a mistake."""
    Path("odd.csv").write_text("".join(f"P10,{up},split,-50\n" for up in range(2, 11)))
    typed = "".join(f"{key}\n" for own in stander("plain.t21", 30) for key in own)
    line = "play blackjack --decks 2 --seed 4 --rounds 30 --hints --indices odd.csv --out odd.t21"
    shown = " ".join((ran := cli(line, typed=typed)).out.split() + ran.err.split())
    assert re.search(r"Split: \S+ of the stake <- best Index: split from -50 up;", shown)
    held, plain = review("odd.t21"), review("plain.t21")
    splits = [each for each in held.decisions if "index: split from -50 up" in each.situation]
    assert splits and all((each.total, each.best, each.cost) == (20, "split", 0) for each in splits)
    assert len(held.decisions) == len(plain.decisions) + len(splits) and held.cost == plain.cost
    assert review("plain.t21", indices="odd.csv").decisions == held.decisions
    assert cli("review odd.t21 --json").json["indices"] == "odd.csv" and audit("odd.t21")
    assert cli("review plain.t21 --json").json["indices"] is None
    stander("other.t21", 3, indices="i18", name="Ben")
    assert len(rank("plain.t21", "other.t21").groups) == 2
    assert stats("odd.t21", "plain.t21").cell().rounds == 60


def test_a_flat_player_loses_by_the_published_indices():
    record("run.t21", Blackjack(1), 500, seed=1)
    found = review("run.t21", indices="illustrious-18")
    assert review("run.t21").cost == 0 < found.cost
    assert {("H16", "10", "stand"), ("insurance", "A", "insure")} <= {
        (cell.hand, cell.up, cell.best) for cell in found.cells
    }


def test_the_web_table_waits_for_the_count_and_remembers_the_score():
    with_known_secrets("class")
    with Server("class", "--game blackjack --count ko") as server:
        ada = Visitor.dealt(server, "1", quiz="on")
        assert "Start each shoe at -20" in ada.page.words and "New shoe" in ada.page.words
        while ada.page.moves:
            ada.move(next(m for m in ("stand", "decline", "deal") if m in ada.page.moves))
        asked, (*_, count) = ada.page, counts_after(open_log(server.log_of(ada))[1:4], KO, -20)
        assert "What is the running count?" in asked.words and not ada.move("deal", asked).moves
        assert "Type a number" in ada.get(f"{ada.game}/count", asked.hidden | {"count": "x"}).words
        for _ in range(2):  # a form that is sent twice counts once
            page = ada.get(f"{ada.game}/count", asked.hidden | {"count": count})
            assert "You have 1 of 1 counts right" in page.words and page.moves == ["deal"]
    with Server("class", "--game blackjack") as ada.server:
        assert "Start each shoe at -20" in ada.get(ada.game).words
        assert "You have 1 of 1 counts right" in ada.end().words


@pytest.mark.slow
def test_the_report_draws_the_gain_the_ramp_and_the_ruin(cli):
    record("run.t21", Blackjack(1), 200_000, seed=1, indices="i18")
    assert cli("report run.t21 --bet-spread 8 --out run.html").code == 0
    page = Path("run.html").read_text()
    ramp = stats("run.t21", bet_spread=8).cell().betting.ramp
    for words in ("gain by true count", f"The ramp of bets: {ramp}", "never stops, by bankroll"):
        assert re.search(f'<div role="img" aria-label="[^"]*{words}', page)
    assert "--indices illustrious-18 --count hi-lo" in page and "--bet-spread 8" in page
