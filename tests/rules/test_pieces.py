"""The pieces that a game shows, and what becomes of one that breaks the contract."""

from types import MappingProxyType

import pytest
from attrs import frozen
from odd_games import ROOT

from twentyone.cli.views.pictures import scene_lines
from twentyone.engine import CardFace, DieFace, GameError, Over, Row, Rules, Tile, ToMove, Track
from twentyone.engine.run.seating import live_match
from twentyone.events import Card

EXAMPLES = ROOT / "docs/examples"


def scene_of(board):
    """The first scene of a game whose `show` returns what this function does."""

    @frozen
    class Shows(Rules[int]):
        name = "shows"
        moves = MappingProxyType({"left": None, "right": None})

        def initial(self):
            return 0

        def turn(self, state):
            return Over([1]) if state else ToMove(0, [*self.moves])

        def evolve(self, state, event):
            return 1

        def show(self, state):
            return board()

    view = live_match(Shows(), None, None, None).view
    return view.scene((), 0, view.as_you)


def test_a_terminal_draws_lines_and_each_kind_of_piece():
    board = [
        "A line\x1b",
        Row(0, [Track(10, 30)]),
        Row("Open", [Tile(1), Tile(12, up=False), Tile("\x1b")]),
        Row("Hand", [Card("Q", "S"), CardFace("10"), DieFace(20)], note="total 9"),
    ]
    track, line, tiles, *pictures = scene_lines(scene_of(lambda: board))
    assert track.split()[0] == "You" and track.endswith(" 10 of 30")
    bar = track.split()[1]
    assert (bar.count(bar[0]), len(bar)) == (10, 30)
    assert (line, tiles) == ("  A line\\x1b", "  Open: [1] [--] [\\x1b]")
    assert len(pictures) == 5 and "total 9" in pictures[2] and " 20 " in pictures[2]
    assert [word for word in pictures[1].split() if word.isalnum()] == ["Hand", "Q", "10"]


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (lambda: Row("a", [DieFace("6")]), "a DieFace's number must be a whole number, not '6'"),
        (lambda: Row("a", [CardFace("1", "S")]), "a CardFace's rank must be one of 'A'"),
        (lambda: Row("a", [Tile(None)]), "a Tile's text must be"),
        (lambda: Row("a", [Track(1, 0)]), "a Track's goal must be above 0, not 0"),
        (lambda: Row("a", [Track(float("nan"), 1)]), "a Track's so_far must be a number"),
        (lambda: Row("a", [5]), "a piece must be a DieFace, CardFace, Tile or Track, not 5"),
        (lambda: Row("a", Tile(5)), "a Row's pieces must be a list, not Tile"),
        (lambda: Row("a", [Tile(5)] * 201), "at most 200 pieces"),
        (lambda: Row(1, [Tile(5)]), "a Row is for the seat 1, but there is none"),
        (lambda: [Tile(5)], "must be a line or a Row, not Tile"),
    ],
)
def test_a_piece_that_breaks_the_contract_is_named(board, words):
    with pytest.raises(GameError) as caught:
        scene_of(board)
    assert words in str(caught.value) and "shows" in str(caught.value)


@pytest.mark.parametrize(
    ("game", "typed", "words"),
    [
        ("matches.py:Matches", "", "21 left: [|] [|]"),
        ("shut_the_box.py:ShutTheBox", "", "Open: [1] [2] [3] [4] [5] [6] [7] [8] [9] To shut: ["),
        ("wheel.py:Wheel", "", "0 of 20"),
        ("farkle.py:Farkle", "", "0 of 10,000 Pot: [200] 1. roll"),
        ("baccarat.py:Baccarat", "tie\n" * 5, "deal to the banker, gets K"),
    ],
)
def test_an_example_shows_its_pieces(cli, game, typed, words):
    assert words in cli(f"play {EXAMPLES}/{game} --seed 1 --no-record", typed=typed).words
