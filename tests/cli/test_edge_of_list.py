"""A best rule at an end of the list says so, if any rule lies beyond it."""

import pytest


@pytest.mark.parametrize(
    ("line", "side"),
    [
        ("solve pig --rule goal=12 --seat 2-4 --seat 5", "higher"),
        ("solve pig --rule goal=30 --seat 18-20 --seat 20", "lower"),
        ("solve dice --player 18 --dealer 15-17", "higher"),
        ("solve dice --player 18 --dealer 20-21", "lower"),
        ("solve dice --player 12-14 --dealer 17", "higher"),
        ("solve solitaire --lower-bound 17-21", "lower"),
        ("solve dice --player 18 --dealer 17-21", None),
        ("solve solitaire --lower-bound 1,21", None),
        ("solve pig --rule goal=8 --seat 2,8 --seat 8", None),
    ],
)
def test_only_an_end_with_more_rules_beyond_it_is_named(cli, line, side):
    said = cli(line, "--brief").words
    assert [each for each in ("lower", "higher") if f"No {each} rule" in said] == [side] * bool(
        side
    )
