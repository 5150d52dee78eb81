"""Index plays: their files, the player who follows them, and the log that holds that player."""

import random
from collections import Counter
from math import floor
from pathlib import Path

import pytest
from attrs import evolve
from forge import Forgery
from random_variants import PeeksAtATotal, SurrendersAfterDoubling, variant

from twentyone.engine import (
    Action,
    Blackjack,
    IndexPlay,
    Indices,
    UsageError,
    advise,
    play_round,
    simulate,
    sweep,
)
from twentyone.engine.backends.blackjack.counting.counts import tags_of
from twentyone.engine.backends.blackjack.strategy import COLUMNS, PAIR_ROWS, ROWS
from twentyone.engine.play.codec import EncodedRounds
from twentyone.engine.play.seeded import rounds_from_seed
from twentyone.engine.run.seating import match_for
from twentyone.events import Dealt, Doubled, Held, Insured, Seat, Shuffled, Split, Surrendered
from twentyone.replays import audit, export, open_log, record, record_sweep, review, stats

VALUE = {rank: min(10, n) for n, rank in enumerate(["A", *map(str, range(2, 11)), *"JQK"], 1)}
HEADER = "hand,up,action,index\n"


def plays_in(text, game=None):
    Path("mine.csv").write_bytes(text.encode())
    return advise(game or Blackjack(surrender="late"), indices="mine.csv").indices.plays


def random_indices(chance, count):
    plays = [IndexPlay("insurance", "A", Action.INSURE, chance.randint(-3, 1))]
    for row in (row for row in ROWS if row[1:] != "21"):
        actions = [
            Action.STAND,
            Action.DOUBLE,
            Action.SURRENDER,
            *[Action.SPLIT] * (row in PAIR_ROWS),
        ]
        for up, action in ((up, action) for up in COLUMNS for action in actions):
            if chance.random() < (0.9 if action == Action.SPLIT else 0.3):
                plays.append(
                    IndexPlay(row, up, action, chance.choice([-3, 0, 2]), chance.random() < 0.4)
                )
    return Indices(("random",), count, tags_of(count), (*plays,))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "count"),
    [
        (Blackjack(1, 0.9, resplit_aces=True, hit_split_aces=True), "halves"),
        (Blackjack(2, surrender="early"), "ko"),
        (Blackjack(1, 0.9, surrender="early-10", peek=False, max_hands=2), "zen"),
        (Blackjack(8, 0.1, surrender="late", max_hands=1), "hi-lo"),
        (variant(PeeksAtATotal, SurrendersAfterDoubling, decks=1), "ko"),
    ],
)
def test_the_kernels_equal_the_reducers_for_a_counter(game, count):
    match = match_for(game, 18, 20).with_indices(random_indices(random.Random(count), count))
    rounds = [*rounds_from_seed(match, 7, numbers := range(1, 1501))]
    simulator, scan = match.kernels.simulator(), match.kernels.scan()
    counts, written = simulator.write(7, numbers)
    content = bytes(written)
    assert content == b"".join(match.codec.codebook.encode(each.events) for each in rounds)
    endings = Counter(match.stepper.ending(each.moments[-1]) for each in rounds)
    assert match.kernels.is_compiled and +Counter(dict(simulator.endings(counts))) == endings
    assert (simulator.play(7, numbers) == counts).all()
    assert (scan.count(EncodedRounds(content, numbers))[:-2] == counts).all()
    traced = map(scan.parsed_events.get, scan.trace(EncodedRounds(content, numbers)).tolist())
    assert [each[:2] for each in traced] == [(m.event, m.total) for r in rounds for m in r.moments]
    assert any(Insured() in each.events for each in rounds)
    assert any(Shuffled() in each.events[1:] for each in rounds) or game.penetration < 0.9


def first_choices(log, tags, start=0):
    """For each round: the two cards, the up card, both counts at its first choice, the rest."""
    size = 52 * log.game.decks
    for played in log:
        if played.events[0] == Shuffled():
            gone = []
        events = [each for each in played.events if each != Shuffled()]
        cards = [VALUE[each.card.rank] for each in events if isinstance(each, Dealt)]
        running = start + sum(tags[value - 1] for value in gone + cards[:3])
        true_count = floor(running * 52 / (size - len(gone) - 3))
        if {cards[1], cards[3]} != {1, 10} or cards[1] == 1:
            yield sorted(cards[:3:2]), cards[1], running, true_count, events[4:]
        gone += cards


@pytest.mark.slow
def test_each_row_settles_its_question_by_the_cards_that_lie_face_up():
    Path("mine.csv").write_text(HEADER + "H16,10,surrender,<2\nH10,9,double,1\n")
    game, seen = Blackjack(2, surrender="late"), Counter()
    record("run.t21", game, 12_000, seed=1, indices="illustrious-18, fab-4, mine.csv")
    for hand, up, _, count, events in first_choices(
        open_log("run.t21"), [-1, *[1] * 5, 0, 0, 0, -1]
    ):
        did = (
            "hit" if getattr(events[0], "card", None) and events[0].seat == "player" else events[0]
        )
        if up == 1:
            case, expected = "insurance", Insured() if count >= 3 else None
            did = did if did == Insured() else None
        elif (hand, up) in (([6, 10], 10), ([7, 9], 10)):
            case, expected = "the later set wins", Surrendered() if count < 2 else Held(Seat.PLAYER)
        elif (hand, up) == ([5, 10], 10):
            case, expected = "no to a surrender", Surrendered() if count >= 0 else "hit"
        elif (hand, up) == ([8, 8], 10):
            case, expected = "a split is no 16", Split()
        elif (hand, up) in (([5, 5], 9), ([4, 6], 9)):
            case, expected = "fives are a 10", Doubled() if count >= 1 else "hit"
        elif (hand, up) == ([10, 10], 6):
            case, expected = "tens", Split() if count >= 4 else Held(Seat.PLAYER)
        elif (hand, up) == ([2, 10], 4):
            case, expected = "no to a stand", Held(Seat.PLAYER) if count >= 0 else "hit"
        else:
            continue
        assert did == expected, (case, count)
        seen[case, expected] += 1
    assert len(seen) == 13


@pytest.mark.slow
def test_an_unbalanced_counter_goes_by_the_running_count_and_so_do_questions(cli):
    Path("ko.csv").write_text("insurance,A,insure,-1")
    record("run.t21", Blackjack(2), 3000, seed=1, indices="ko.csv", count="KO")
    log = open_log("run.t21")
    choices = [*first_choices(log, [-1, *[1] * 6, 0, 0, -1], -4)]
    insured = [Insured() in events for *_, events in choices]
    assert insured == [up == 1 and running >= -1 for _, up, running, *_ in choices] and any(insured)
    table = stats(log, by="running_count", bets="0:4")
    assert table.cell().player == "basic+ko.csv (ko)" and table.cell().exact is None
    assert table == stats(log, by="running_count", bets="0:4", count="ko")
    assert table != stats(log, by="running_count", bets="0:4", count="hi-lo")
    assert next(log.rounds(where="running_count=-4")).number == 1
    export(log, "rounds.csv", per="round")
    assert Path("rounds.csv").read_text().splitlines()[1].split(",")[-4] == "-4"
    assert "no exact value" in cli("stats run.t21").words
    assert "exact" not in cli("stats run.t21 --json").json["cells"][0]


@pytest.mark.parametrize("rounds", [200, pytest.param(3000, marks=pytest.mark.slow)])
def test_the_audit_holds_the_player_to_the_indices_in_the_log(rounds):
    table = record("run.t21", Blackjack(1), rounds, seed=3, indices="i18")
    assert audit("run.t21") and open_log("run.t21").header.format == 3
    assert table.cell() == simulate(Blackjack(1), rounds, seed=3, indices="i18").cell()
    assert open_log("run.t21")[rounds] == play_round(Blackjack(1), rounds, seed=3, indices="i18")
    assert review("run.t21", range(1, min(rounds, 300))).cost == 0
    forgery = Forgery.of("run.t21")
    forgery.header["indices"]["plays"][0]["index"] = 999
    forgery.write()
    first = next(each.number for each in open_log("run.t21") if Insured() in each.events)
    found = audit("forged.t21")
    assert (found.status, found.first_bad_round) == ("illegal", first)
    with pytest.raises(Exception, match=f"round {first} of forged.t21 is illegal"):
        open_log("forged.t21")[first]


@pytest.mark.parametrize(
    "change",
    [
        {"count": "ko"},
        {"tags": [1]},
        {"sets": []},
        {"plays": [{"hand": "H99", "up": "2", "action": "stand", "index": 0, "below": False}]},
        {"plays": [{"hand": "H9", "up": "2", "action": "hit", "index": 0, "below": False}]},
        {"plays": [{"hand": "H9", "up": "2", "action": "stand", "index": 2**40, "below": False}]},
        {"plays": 7},
    ],
)
def test_indices_that_make_no_sense_are_a_corrupt_header(change):
    record("run.t21", Blackjack(), 5, player=17, indices="i18")
    forgery = Forgery.of("run.t21")
    forgery.header["indices"] |= change
    forgery.write()
    assert audit("forged.t21").status == "corrupt"


@pytest.mark.slow
def test_a_resumed_run_or_sweep_keeps_its_indices():
    game, run = Blackjack(), {"seed": 1, "indices": "i18"}
    whole = record("whole.t21", game, 900, **run)
    record("run.t21", game, 300, **run)
    assert record("run.t21", game, 600, resume=True, indices="Illustrious 18").cell().rounds == 600
    assert record("run.t21", game, 900, resume=True).digest == whole.digest
    with pytest.raises(UsageError, match="indices illustrious-18, not best"):
        record(
            "run.t21",
            game,
            999,
            resume=True,
            indices=evolve(open_log("run.t21").header.indices, sets=("best",)),
        )
    table = record_sweep("logs", game, 900, player=["basic", 17], **run)
    assert [cell.player for cell in table.cells] == ["17+illustrious-18", "basic+illustrious-18"]
    assert table.cells == sweep(game, 900, player=["basic", 17], **run).cells == stats("logs").cells
    assert table.cell("basic+illustrious-18") == whole.cell()


CLEAN = (
    HEADER + "insurance,A,insure,3\nH16,10,stand,0\nP10,5,split,5\nS18,A,stand,-1\n"
    "H17,A,surrender,<2\n"
)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n").upper(),
        CLEAN.replace(",", ";").replace("\n", ";;\n\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "  "),
        CLEAN.removeprefix(HEADER),
        "My indices, for six decks\n" + CLEAN + HEADER,
        "Insurance,,Insure,+3\n16,T,S,0+\n10,10,5,P,>=5\nA,7,Ace,Stand,\u22121\n"
        "hard 17,11,R,\u22641\n",
        'True count,Play,Player hand,Dealer,Notes\n3.0,insure,ins,A,"half, a bet"\n>-1,stand,16,K\n'
        '5,split,"T,T",5,rare\n\'-1,stand,soft 18,A\n< 2,surrender,17,A\n',
    ],
)
def test_a_file_is_read_as_people_save_it(text):
    assert plays_in(text) == plays_in(CLEAN)
    assert plays_in(CLEAN)[-1] == IndexPlay("H17", "A", Action.SURRENDER, 2, below=True)


@pytest.mark.parametrize(
    ("row", "play"),
    [
        ("14,3,-4,s", ("H14", "3", Action.STAND, -4)),
        ("A,8,6,1,d", ("S19", "6", Action.DOUBLE, 1)),
        ("10,10,5,5,split", ("P10", "5", Action.SPLIT, 5)),
        ("14,3,hit,<-4", ("H14", "3", Action.STAND, -4)),
        ("13,2,h,<=-2", ("H13", "2", Action.STAND, -1)),
        ("A7,A,hit,<1", ("S18", "A", Action.STAND, 1)),
        ("11,A,hit,<1", ("H11", "A", Action.DOUBLE, 1)),
        ("A6,2,hit,<1", ("S17", "2", Action.DOUBLE, 1)),
        ("16,10,hit,<0", ("H16", "10", Action.STAND, 0)),
        ("16,10,stand,10000", ("H16", "10", Action.STAND, 10_000)),
        ("16,10,stand,-10000", ("H16", "10", Action.STAND, -10_000)),
    ],
)
def test_a_row_is_read_as_the_play_that_it_means(row, play):
    assert plays_in(row, Blackjack()) == (IndexPlay(*play),)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("H16,10,hit,0", "from which count to stand"),
        ("H13,2,hit,-1", "from which count to stand"),
        ("H15,10,hit,<0", "split or surrender"),
        ("P4,5,hit,<0", "split or surrender"),
        ("H16,10,stand,10001", "no count reaches 10001"),
        ("H16,10,split,0", "hard 16 cannot be split"),
        ("H16,10,stand,0.5", "no index"),
        ("H16,10,stand", "a row has a hand"),
        ("H16,10,stand,1,5", "a row has a hand"),
        ("H16,1,stand,0", "no up card"),
        ("H16,10,run,0", "no action"),
        ("Q5,10,stand,0", "no hand"),
        ("H30,10,stand,0", "no chart has"),
        ("S21,10,stand,0", "nothing to decide"),
        ("H16,A,insure,3", "by the count alone"),
        ("insurance,10,insure,3", "no insurance against 10"),
        ("12,2,stand,4", "second, different index"),
    ],
)
def test_a_row_that_makes_no_sense_is_refused_by_its_line(row, cause):
    with pytest.raises(UsageError, match=f"mine.csv cannot be used: on line 3, .*{cause}"):
        plays_in(f"{HEADER}H12,2,stand,3\n{row}\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate blackjack --rounds 9 --indices i18 --count ko", "is for the count hi-lo"),
        ("simulate blackjack --rounds 9 --indices sweet-16", "illustrious-18, fab-4, best"),
        ("simulate blackjack --rounds 9 --indices i18 --rule peek=false", "whose dealer peeks"),
        ("advise blackjack --indices fab-4 --rule peek=false", "whose dealer peeks"),
        ("advise blackjack --indices fab-4 --rule surrender=early-10", "with late surrender"),
        ("simulate blackjack --rounds 9 --indices ,", "no set of indices"),
        ("simulate blackjack --rounds 9 --indices none.csv", "there is no file"),
        ("simulate dice --rounds 9 --indices best", "no cards to count"),
        ("sweep blackjack --count ko", "give --indices"),
        ("advise pig --count ko", "no cards to count"),
        ("advise blackjack --indices best --count 1,1,1,1,1,1,1,1,1,1", "no card from another"),
    ],
)
def test_indices_that_cannot_be_used_are_refused(cli, line, cause):
    ran = cli(line)
    assert ran.code == 2 and cause in " ".join(ran.err.split())


def test_a_log_of_a_published_set_without_a_peek_still_opens_and_resumes():
    published, game = advise(Blackjack(), indices="i18").indices, Blackjack(peek=False)
    record("old.t21", game, 20, player=17, seed=1, indices=published)
    assert audit("old.t21") and stats("old.t21").cell().player == "17+illustrious-18"
    assert record("old.t21", game, 30, resume=True).cell().rounds == 30


def test_a_set_that_changes_nothing_is_warned_of():
    with pytest.warns(UserWarning, match="no hand may surrender"):
        simulate(Blackjack(), 9, player=17, indices="fab-4")


@pytest.mark.slow
def test_the_solvers_indices_are_within_one_of_the_published_and_read_back(cli):
    best = advise(Blackjack(), indices="best").indices.plays
    found = {evolve(play, index=0): play.index for play in best}
    for play in advise(Blackjack(), indices="i18").indices.plays:
        assert abs(found[evolve(play, index=0)] - play.index) <= 1, play
    assert max(abs(play.index) for play in best) == 10
    assert plays_in(cli("advise blackjack --indices best --csv").out) == best


@pytest.mark.slow
@pytest.mark.parametrize(
    ("decks", "count", "indices"),
    [
        (1, "hi-lo", {"insurance A": 2, "H16 10": 0, "H13 2": 1, "H12 4": 2}),
        (2, "hi-lo", {"insurance A": 2, "H13 2": 0, "H12 4": 1}),
        (1, "ko", {"insurance A": 3, "H12 4": 3}),
        (6, "ko", {"insurance A": 2}),
    ],
)
def test_an_index_is_the_first_count_at_which_its_play_gains_in_dealt_shoes(decks, count, indices):
    """The answers are from millions of shoes, dealt by a C program that shares nothing with this.

    With one deck and Hi-Lo, insurance loses 3.2% at a count of 0 and 0.4% at 1, and gains 2.7% at
    2. To stand on 16 against a ten gains 0.34% at 0, with a standard error of 0.07.
    """
    plays = advise(Blackjack(decks), indices="best", count=count).indices.plays
    wanted = [play for play in plays if play.action in (Action.INSURE, Action.STAND)]
    found = {f"{play.hand} {play.up}": play.index for play in wanted if not play.below}
    assert {name: found[name] for name in indices} == indices


@pytest.mark.slow
def test_a_count_that_never_comes_up_has_no_index():
    """Three cards off the top of six decks cannot bring the true count near 3."""
    plays = advise(Blackjack(penetration=0), indices="best").indices.plays
    assert [(play.hand, play.up, play.index) for play in plays] == [("H16", "10", 0)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "betting", "insurance"),
    [("hi-lo", 0.97, 0.76), ("ko", 0.98, 0.78), ("zen", 0.96, 0.85), ("omega-ii", 0.92, 0.85)],
)
def test_the_published_correlations(cli, count, betting, insurance):
    found = cli("advise blackjack --json --count", count).json
    assert found["betting_correlation"] == pytest.approx(betting, abs=0.015)
    assert found["insurance_correlation"] == pytest.approx(insurance, abs=0.015)
    effects = found["effects_of_removal"]
    assert (min(effects, key=effects.get), max(effects, key=effects.get)) == ("A", "5")
    assert sum(effects.values()) + 3 * effects["10"] == pytest.approx(0, abs=1e-4)


@pytest.mark.slow
def test_the_known_figures_of_a_counter():
    """They are from four billion rounds of a C program that shares nothing with this one."""
    run = {"seed": 1, "indices": "i18"}
    flat = simulate(Blackjack(), 400_000_000, **run).cell()
    assert flat.edge == pytest.approx(0.00349, abs=0.00018)
    assert flat.deviation == pytest.approx(1.1585, abs=0.0004)
    bets = simulate(Blackjack(), 150_000_000, bets="1:2,2:4,3:8,4:12", **run).cell().betting
    assert bets.win_per_100 == pytest.approx(1.695, abs=0.08)
    assert bets.deviation == pytest.approx(3.907, abs=0.005)
    assert (bets.n0, bets.score) == pytest.approx((53_100, 18.8), rel=0.1)


@pytest.mark.slow
def test_the_solvers_indices_earn_as_much_as_the_published_and_ko_as_hi_lo():
    def betting(**counter):
        return simulate(Blackjack(), 80_000_000, seed=2, bet_spread=12, **counter).cell().betting

    published, best, ko = (
        betting(indices="i18"),
        betting(indices="best"),
        betting(indices="best", count="ko"),
    )
    assert published.score == pytest.approx(20.1, rel=0.1) and published.ramp.endswith("3:12")
    assert best.score > published.score and ko.score == pytest.approx(best.score, rel=0.15)


@pytest.mark.slow
def test_longer_hands_have_their_say_in_the_index_for_sixteen():
    """Two cards alone would give 1, where the published index is 0."""
    assert (
        IndexPlay("H16", "10", Action.STAND, 0) in advise(Blackjack(), indices="best").indices.plays
    )
