"""Games with real dice, fair seeds, and the test of a die."""

from hashlib import sha256
from pathlib import Path
from random import Random

import pytest
from forge import Forgery
from odd_games import Loaded

from twentyone.engine import Dice, FairSeed, Move, Solitaire, UsageError
from twentyone.events import Rolled
from twentyone.replays import audit, fairness, open_log, play, record

WOLF = dict(enumerate((3407, 3631, 3176, 2916, 3448, 3422), 1))
"""Rudolf Wolf's 20,000 throws of a red die."""
TWO_DICE = "3 5\nr\n7 1\n4\nx\n 6,6 \nh\n65\n5+5\n"


def rolls_in(path):
    return [e.faces for each in open_log(path) for e in each.events if isinstance(e, Rolled)]


def test_each_roll_is_asked_for_until_the_dice_can_show_it(cli):
    ran = cli("play dice --dice 2 --real-dice --out real.t21 --rounds 1", typed=TWO_DICE)
    assert rolls_in("real.t21") == [(3, 5), (6, 6), (6, 5), (5, 5)] and "Seed" not in ran.out
    assert all(
        words in ran.err
        for words in ("has no 7", "2 faces, not 1", "'x' is no roll", "for the dealer")
    )
    found = cli("audit real.t21 --json").json
    assert (found["status"], found["seed_checked"]) == ("ok", False)
    assert (
        cli("info real.t21 --json").json["seed"] is None and open_log("real.t21").header.format == 2
    )


def test_every_command_reads_it_and_it_resumes_with_real_dice(cli):
    for more in ("--real-dice --dice 2", "--resume --hints"):
        assert cli(f"play dice --out real.t21 {more}", typed=TWO_DICE).code == 0
    assert len(open_log("real.t21")) == 2
    for command in (
        "info",
        "stats --what-if",
        "replay",
        "review",
        "bankroll",
        "fairness",
        "export --out a.csv",
        "report --out a.html",
        "recover --out b.t21",
    ):
        assert cli(f"{command} real.t21").code == 0, command
    assert "--real-dice" in Path("a.html").read_text()
    with (
        pytest.raises(UsageError, match="played with real dice"),
        play("real.t21", Dice(2), resume=True),
    ):
        pass


@pytest.mark.parametrize(
    ("line", "cause"), [("blackjack", "no dice"), ("dice --seed 1", "no seed")]
)
def test_real_dice_need_dice_and_no_seed(cli, line, cause):
    ran = cli(f"play {line} --real-dice")
    assert ran.code == 2 and cause in ran.err and not [*Path().iterdir()]


def test_its_audit_still_checks_the_rules_and_a_simulation_cannot_shed_its_seed(cli):
    cli("play dice --dice 2 --real-dice --out real.t21", typed=TWO_DICE)
    forgery = Forgery.of("real.t21")
    forgery.chunks[0][0][-1] = 0
    assert audit(forgery.write()).status == "illegal"
    record("run.t21", Dice(), 9)
    forgery = Forgery.of("run.t21")
    forgery.header |= {"format": 2, "seed": None, "generator": "real dice"}
    assert audit(forgery.write()).status == "corrupt" and audit("run.t21").seed_checked


def test_a_fair_seed_is_held_against_its_secret_its_word_and_the_commitment(cli):
    secret = bytes(range(32))
    with play("fair.t21", Dice(), seed=FairSeed(secret, "owl")) as live:
        live.play_round(lambda _: Move.HOLD)
        assert cli("info fair.t21 --json").json["secret"] is None
    assert cli("play dice --resume --hints --out fair.t21", typed="h\n").code == 0
    assert cli("audit fair.t21 --commitment", sha256(secret).hexdigest().upper()).code == 0
    record("run.t21", Dice(), 9)
    for path in ("fair.t21", "run.t21"):
        assert audit(path, commitment="0" * 64).status == "seed-mismatch"
    assert cli("audit fair.t21 --commitment 12").code == 2
    changes = [
        ({"word": "fox"}, "seed-mismatch"),
        ({"secret": bytes(32)}, "seed-mismatch"),
        ({"secret": b"x"}, "corrupt"),
    ]
    for change, status in changes:
        forgery = Forgery.of("fair.t21")
        forgery.header |= change
        assert audit(forgery.write()).status == status


def of_text(text, sides=None):
    Path("rolls.txt").write_bytes(text.encode())
    return fairness("rolls.txt", sides)


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("", "{},{}\n"),
        ("\ufeffFace;Count\r\n", "{};{}\r\n"),
        ("Wolf's red die, 1882\n\nface\tcount\n", "{}\t{:,}\n\n"),
        ("# a comment\n", "  {}   {}  # another\n"),
        ("face,count\n", '"{}","{:,}",\n'),
        ("", "{}: {}\r"),
        ("times,note,side\n", "{1},red,{0}\n"),
        ("face,n,percent\n", "{},{},17\n"),
        ("Face,Expected count,Observed\n", "{},3333,{}\n"),
        ("Face,Tally,Number of rolls\n", "{},IIII,{}\n"),
        ("number,rolls\n", "{},{}\n"),
        ("count face\n", "{1} {0}\n"),
        ("", "{} - {}\n"),
    ],
)
def test_wolfs_die_is_unfair_however_its_table_is_written(heading, line, cli):
    of_text(heading + "".join(line.format(*row) for row in WOLF.items()) + "Total,20000")
    found = cli("fairness rolls.txt --json").json
    assert found["counts"] == {str(face): count for face, count in WOLF.items()}
    assert found["chi_square"] == pytest.approx(94.189) and found["p_value"] < 1e-17
    words = cli("fairness rolls.txt").words
    assert "table of faces and counts" in words and "not fair: 4 came up 14.6%" in words


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("roll\n1\n\n1 # again\n2\n6\n", "one roll to a line"),
        ("1 2\n1 6\n", "each number is one die's roll"),
        ("Dice rolls, class 7b\n1,1,2,6", "each number"),
        ("die1,die2,total\n1,1,2\n2,6,8", "without 'total'"),
        ("student,roll\nSum Yi,1\nAda,1\nBen,2\nCy,6", "without 'student'"),
        ("Roll,Number rolled\n1,1\n2,1\n3,2\n4,6", "without 'roll'"),
        ("1,1,2,6", "each number is one die's roll"),
        ("trial,face\n1,1\n2,1\n3,2\n4,6\n", "without 'trial'"),
        ("who,die 1,die 2\nAda,1,1\nBen,2,6\n", "each number is one die's roll"),
    ],
)
def test_rolls_are_counted_and_it_says_how_it_read_them(text, how):
    found = of_text(text)
    assert [*found.counts.values()] == [2, 1, 0, 0, 0, 1] and how in found.read_as
    assert not found.enough_rolls and "too few" in found.conclusion


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing", "no rolls"),
        ("1\n17\n", "line 2 has the face 17.*--sides"),
        ("face,count\n1,3,407\n2,3,631", "more cells than its heading"),
        ("face,red count,white count\n1,5,5\n2,5,5", "unclear what to count"),
        ("1,2,3,4,5,6\n4,5,6,4,5,6", "runs across"),
        ("1\n0\n", "face 0"),
        ("1\n2.5\n", "'2.5'"),
        ("roll\nNaN\n2\n", "line 2 has 'nan'"),
        ("face,count\n#N/A,9\n2,9\n", "line 2 has '#n/a'"),
        ("1\nsix\n", "line 2 has 'six'"),
        ("1,5\n2,3.407", "'3.407'"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_its_line(text, cause):
    with pytest.raises(UsageError, match=cause):
        of_text(text)


def test_a_log_is_held_against_its_own_die():
    record("run.t21", Loaded(dice=2), 700, seed=1)
    found = fairness("run.t21", game=Loaded)
    faces = [
        face
        for each in open_log("run.t21", Loaded)
        for e in each.events
        for face in getattr(e, "faces", ())
    ]
    assert found.counts == {face: faces.count(face) for face in range(1, 7)}
    assert found.p_value > 0.05 and of_text("\n".join(map(str, faces))).p_value < 1e-9
    record("cards.t21", Solitaire(17), 9)
    with pytest.raises(UsageError, match="no dice"):
        fairness("cards.t21")


@pytest.mark.parametrize(
    ("sides", "critical"),
    [(2, 3.841459), (3, 5.991465), (6, 11.070498), (20, 30.143527), (100, 123.225221)],
)
def test_the_p_value_agrees_with_published_tables(sides, critical):
    each = 10**12
    excess = round((critical * each / 2) ** 0.5)
    counts = [each + excess, each - excess, *[each] * (sides - 2)]
    found = of_text("".join(f"{face},{n}\n" for face, n in enumerate(counts, 1)), sides)
    assert found.p_value == pytest.approx(0.05, rel=1e-4)


@pytest.mark.parametrize(("sides", "noncentrality"), [(2, 7.849), (6, 12.828)])
def test_the_detectable_bias_agrees_with_published_tables_of_power(sides, noncentrality):
    found = of_text("".join(f"{face},100\n" for face in range(1, sides + 1)), sides)
    variance = (sides - 1) / sides**2
    assert found.rolls * found.detectable_bias**2 / variance == pytest.approx(
        noncentrality, abs=0.002
    )


def test_the_bias_that_it_says_it_could_show_is_found_four_times_in_five():
    bias, rng = of_text("1,100\n2,100\n3,100\n4,100\n5,100\n6,100").detectable_bias, Random(1)
    weights = [1 / 6 + bias, *[1 / 6 - bias / 5] * 5]
    trials = ("\n".join(rng.choices("123456", weights, k=600)) for _ in range(150))
    assert 105 <= sum(of_text(text).p_value < 0.05 for text in trials) <= 132


def test_two_digits_are_not_two_dice_where_they_could_be_one(cli):
    ran = cli("play dice --real-dice --dice 2 --sides 20 --no-record", typed="12\n")
    assert "2 faces, not 1" in ran.err


def test_twenty_numbered_rolls_are_not_a_die_of_twenty_sides():
    found = of_text("".join(f"{number},{number % 6 + 1}\n" for number in range(1, 21)))
    assert (found.rolls, len(found.counts)) == (20, 6)
