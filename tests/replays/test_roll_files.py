"""Files of rolls as people keep them: each is read rightly, or refused with the cause."""

import tracemalloc
from pathlib import Path

import pytest

from twentyone.engine import Dice, UsageError
from twentyone.replays import fairness, record

EVEN = [3, 1, 4, 6, 2, 5] * 20
TWENTY_EACH = dict.fromkeys(range(1, 7), 20)
LOW = [1, 2, 3] * 30 + [4, 5, 6] * 10
HIGH = [7 - face for face in LOW]


def lines(form, faces=EVEN):
    """A line for each face. The form may use its number `n`, and an id of 1 or 2."""
    return "".join(
        form.format(face=face, n=n, id=1 + n // 61) + "\n" for n, face in enumerate(faces, 1)
    )


def read(text, **options):
    Path("rolls.csv").write_text(text, "utf-8")
    return fairness("rolls.csv", **options)


@pytest.mark.parametrize("odd_line", ["Bob,absent", "Bob", "name,roll"])
def test_a_line_of_words_among_the_rolls_is_refused_and_hides_none(odd_line):
    text = f"name,roll\n{lines('Ann,6', range(60))}{odd_line}\n{lines('Cy,{face}')}"
    with pytest.raises(UsageError, match="line 62 has"):
        read(text)


@pytest.mark.parametrize(
    ("heading", "form"),
    [
        ("student,roll", "{id},{face}"),
        ("group,roll", "{id},{face}"),
        ("die,face", "{id},{face}"),
        ("Student #,Roll", "{id},{face}"),
        ("student roll", "{id} {face}"),
        ("result,obs", "{face},{n}"),
    ],
)
def test_ids_and_row_numbers_are_not_rolls(heading, form):
    found = read(f"{heading}\n{lines(form)}")
    assert found.counts == TWENTY_EACH and found.p_value == 1


@pytest.mark.parametrize(
    ("heading", "form", "column"),
    [("Gruppe,Wurf", "{id},{face}", " WURF"), ("desk,roll", "{id},{face}", "roll")],
)
def test_a_heading_that_leaves_a_doubt_is_settled_by_column(heading, form, column, cli):
    Path("rolls.csv").write_text(f"{heading}\n{lines(form)}")
    refused = cli("fairness rolls.csv")
    assert refused.code == 2 and "--column NAME" in refused.err and not refused.out
    assert cli("fairness rolls.csv --json --column", column).json["rolls"] == 120
    assert fairness("rolls.csv", column=column).counts == TWENTY_EACH


def test_several_columns_with_unknown_names_count_only_if_they_are_asked_for():
    text = "Ann,Bob\n" + lines("{face},{face}")
    assert read(text, column=["Ann", "Bob"]).rolls == 240
    with pytest.raises(UsageError, match="--column"):
        read(text)
    for ids in (sorted(EVEN), [1, 2, 3, 4, 5, 6] * 20):
        with pytest.raises(UsageError, match="--column"):
            read("Kind,Wurf\n" + "".join(map("{},{}\n".format, ids, EVEN)))


def test_several_columns_are_rolls_or_a_table(cli):
    read("a,b,c\n" + lines("{face},{id},{face}"), column=["a", "c"])
    for flags in ("--column a,c", "--column c --column a --column A"):
        assert cli(f"fairness rolls.csv --json {flags}").json["counts"]["1"] == 40
    table = "face,red count,white count\n" + lines("{face},7,20", range(1, 7))
    assert read(table, column=["white count", "face"]).counts == TWENTY_EACH


def test_dice_of_two_sizes_are_tested_apart():
    found = read("die,result\n" + lines("d4,{face}", [1, 2, 3, 4] * 30) + lines("D6,{face}"))
    assert found.groups["d4"].counts == dict.fromkeys(range(1, 5), 30)
    assert found.groups["d6"].counts == TWENTY_EACH
    assert (found.rolls, found.p_value) == (240, 1) and "Not fair" not in found.conclusion


@pytest.mark.parametrize(("name", "flags"), [("die", ""), ("owner", "--by Owner")])
def test_opposite_biases_do_not_cancel(name, flags, cli):
    rows = lines("low,{face}", LOW) + lines("high,{face}", HIGH) + lines("good,{face}") + "new,1"
    read(f"{name},result\n{rows}")
    found = cli(f"fairness rolls.csv --json {flags}").json
    low = found["groups"]["low"]
    assert low["chi_square"] == found["chi_square"] == pytest.approx(6 * 10**2 / 20)
    assert found["p_value"] == pytest.approx(3 * low["p_value"])
    assert (
        "Not fair: 'low', 'high'. No sign of being unfair: 'good'. Too few rolls to tell: 'new'."
        in cli(f"fairness rolls.csv {flags}").words
    )
    assert cli(f"fairness rolls.csv --csv {flags}").out.startswith(
        "die,face,count,expected\nlow,1,30,20"
    )


@pytest.mark.parametrize(
    "text",
    [
        lines("{face}", [3, 1, 4, 2] * 30),
        "face,count\n" + lines("{face},30", range(1, 5)),
        "die,roll\n" + lines("small,{face}", [3, 1, 4, 2] * 30),
    ],
    ids=["rolls", "table", "named"],
)
def test_a_die_whose_top_faces_never_show_is_asked_about(text):
    with pytest.raises(UsageError, match=r"no face above 4; give --sides 4 .* --sides 6"):
        read(text)
    assert read(text, sides=4).p_value == 1
    assert read(text, sides=6).chi_square == pytest.approx(4 * 10**2 / 20 + 2 * 20)


SUMS = [first + second for first in range(1, 7) for second in range(1, 7)]
TABLE_OF_SUMS = "".join(f"{total},{10 * SUMS.count(total)}\n" for total in range(2, 13))


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        (f"sum,count\n{TABLE_OF_SUMS}", None),
        (f"sum,count\n{TABLE_OF_SUMS}", 12),
        ("Total\n" + lines("{face}", SUMS), 12),
        (TABLE_OF_SUMS, None),
        (lines("{face}", SUMS), None),
    ],
    ids=range(5),
)
def test_sums_of_dice_are_refused_as_sums(text, sides):
    with pytest.raises(UsageError, match="sums of several dice"):
        read(text, sides=sides)


@pytest.mark.parametrize("heading", ["throw,score\n", "# no heading\n"])
def test_a_slip_among_numbered_rolls_is_named_by_its_line(heading):
    with pytest.raises(UsageError, match="line 6 has the face 66"):
        read(heading + lines("{n},{face}", [*EVEN[:4], 66, *EVEN[:15]]))


def test_twenty_numbered_rolls_of_a_large_die_are_never_taken_for_counts():
    text = lines("{n},{face}", [17, 12, 20, 9, 1] * 4)
    with pytest.raises(UsageError, match="--sides"):
        read(text)
    with pytest.raises(UsageError, match="counts or rolls"):
        read(text, sides=20)
    assert read(f"trial,roll\n{text}", sides=20).rolls == 20
    assert read(f"face,count\n{text}").rolls == 4 * 59


def test_row_numbers_beside_two_dice_may_have_gaps():
    assert read("throw,die 1,die 2\n" + lines("{n}0,{face},{face}")).rolls == 240


def test_only_the_result_counts_beside_other_numbers():
    assert read("guessed value,result\n" + lines("3,{face}")).counts == TWENTY_EACH
    for text in ("lucky value,result\n" + lines("3,{face}"), lines("{id},{face}")):
        with pytest.raises(UsageError, match="--column"):
            read(text)


def test_a_name_with_a_hash_is_no_comment_and_a_comment_is_named():
    rows = lines("#{n},{face}", EVEN[:60]) + "# a break\n" + lines("#ann,{face}", EVEN[60:])
    found = read(f"student,roll\n{rows}")
    assert found.counts == TWENTY_EACH and "skipping line 62" in found.read_as


@pytest.mark.parametrize(
    ("text", "rolls", "line"),
    [
        ("throw,die 1,die 2\n" + lines("{n},{face},{face}") + "121,4,\n", 241, 122),
        ("name,roll\nAnn,1\nBob,\nCy,2\n", 2, 3),
        ("throw,score\n" + lines("{n},{face}") + "121,\n", 120, 122),
    ],
    ids=range(3),
)
def test_an_empty_cell_among_rolls_is_skipped_and_named(text, rolls, line):
    found = read(text)
    assert found.rolls == rolls and f"skipping an empty cell in line {line}" in found.read_as


@pytest.mark.parametrize(
    ("title", "form", "rolls"),
    [
        ("# Dice rolls, class 7b", "{face},{face}", 240),
        ("Dice results", "{face},{face}", 240),
        ("Dice rolls", "Ann,{face}", 120),
    ],
)
def test_a_title_is_no_obstacle(title, form, rolls):
    assert read(f"{title}\n{lines(form)}").rolls == rolls


def test_a_table_may_hold_several_dice():
    rows = lines("a,{face},20", range(1, 7)) + lines("b,{face},9", range(1, 9))
    found = read(f"set,face,count\n{rows}", by="set")
    assert [die.rolls for die in found.groups.values()] == [120, 72]
    with pytest.raises(UsageError, match=r"line 8 repeats a face.*--by"):
        fairness("rolls.csv")


@pytest.mark.parametrize("heading", ["face;count", "Augen;Anzahl"])
def test_counts_with_points_are_refused_by_their_line(heading):
    with pytest.raises(UsageError, match=r"line 2 has '3\.407', which is no whole number"):
        read(f"{heading}\n" + lines("{face};3.407", range(1, 7)))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("roll,name\n" + lines("{face},Ann\tLee"), "without 'name'"),
        ("roll,name\n" + lines("{face},Ann;Lee"), "without 'name'"),
        ("name,roll\n(text),(1-6)\n" + lines("Ann,{face}"), "skipping line 2"),
        ("Class,7\nname,roll\n" + lines("Ann,{face}") + "Total,420", "skipping line 1, 123"),
    ],
    ids=range(4),
)
def test_what_surrounds_the_rolls_changes_nothing_and_is_named(text, note):
    found = read(text)
    assert found.counts == TWENTY_EACH and note in found.read_as


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a,b\n1,2\n", {"column": "c"}, "one column called 'c', but its heading is 'a, b'"),
        ("```\nname,roll\nAnn,1\n```\n", {}, "line 4 has '```'"),
        ("1\n2\n", {"by": "die"}, "it has no heading"),
        ("name,roll\nAnn,1\n", {"column": "name"}, "line 2 has 'ann'"),
        ("die,roll\nred,1\n,2\n", {}, "line 3 has .*, with no 'die'"),
        ("die,face,count\na,1,0\nb,1,9\n", {}, "every count is 0"),
        ("student,roll\n1,2\n1,3,4\n", {}, "line 3 has more cells"),
        ('roll,note\n1,"oh\n2,\n3,\n', {}, "line 2 opens a quotation mark"),
        ("face,count\n1,9\n2,\n", {}, "line 3 has .*, with no face or count"),
        ("1\n-1\n0\n", {}, "line 2 has -1, which is negative"),
        (lines("{n},{face}", EVEN * 9) + "5\n", {}, "line 1,081 has '5', with no roll"),
    ],
    ids=range(11),
)
def test_bad_input_gets_its_cause_and_no_verdict(text, options, cause):
    with pytest.raises(UsageError, match=cause):
        read(text, **options)


def test_a_log_has_no_columns():
    record("run.t21", Dice(), 9)
    with pytest.raises(UsageError, match="a log has none"):
        fairness("run.t21", by="seat")


def test_a_long_file_is_not_kept_row_by_row():
    Path("rolls.csv").write_text(lines("{face}") * 250)
    tracemalloc.start()
    try:
        rolls = fairness("rolls.csv").rolls
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert rolls == 30_000 and peak < 60 * rolls  # 200 MB for 3 million would be 66 bytes each


def test_a_long_line_is_read():
    assert read("1 2 3 4 5 6 " * 12_000).counts == dict.fromkeys(range(1, 7), 12_000)
