"""Shut the Box: one seat, and moves that are tuples."""

from itertools import combinations
from typing import NamedTuple

from attrs import frozen

from twentyone.engine import Die, Over, Pool, Row, Rules, Tile, ToMove

TILES = tuple(range(1, 10))


class Box(NamedTuple):
    open: tuple[int, ...] = TILES
    rolled: int = 0  # the total that is still to be shut


def ways_to_make(total, tiles):
    """The sets of tiles with this sum. Twelve, the highest roll, takes at most four."""
    sets = (each for size in range(1, 5) for each in combinations(tiles, size))
    return [each for each in sets if sum(each) == total]


def highest_tiles(state):
    """A policy: shut the highest tile that can be shut, and roll one die where that is allowed."""
    if not state.rolled:
        return "one die"
    return max(ways_to_make(state.rolled, state.open), key=lambda tiles: tiles[::-1])


@frozen
class ShutTheBox(Rules[Box]):
    name = "shut-the-box"
    moves = {"two dice": Pool(6, 2), "one die": Die(6)} | {
        tiles: None for total in range(1, 13) for tiles in ways_to_make(total, TILES)
    }
    default_policy = staticmethod(highest_tiles)

    one_die: bool = False  # whether one die may be rolled once the open tiles sum to 6 or less

    def initial(self):
        return Box()

    def turn(self, state):
        if not state.open:
            return Over([1])
        if state.rolled:
            ways = ways_to_make(state.rolled, state.open)
            return ToMove(0, ways) if ways else Over([0])
        may_choose = self.one_die and sum(state.open) <= 6
        return ToMove(0, ["two dice", "one die"] if may_choose else ["two dice"])

    def evolve(self, state, event):
        if event.drawn:
            return Box(state.open, sum(event.drawn))
        return Box(tuple(tile for tile in state.open if tile not in event.move))

    def show(self, state):
        box = Row("Open", [Tile(tile, up=tile in state.open) for tile in TILES])
        return [box, Row("To shut", [Tile(state.rolled)])] if state.rolled else box

    def show_move(self, move):
        return f"roll {move}" if isinstance(move, str) else Row("shut", map(Tile, move))

    def remark(self, before, after):
        if after.rolled and not ways_to_make(after.rolled, after.open):
            return f"no open tiles make {after.rolled}"
        return None if after.open else "the box is shut"

    def in_words(self):
        return "Shut the Box, with one die at the end" if self.one_die else "Shut the Box"

    def how_to_play(self):
        return (
            "Roll, and shut any open tiles that add up to the roll. Shut all nine and you win."
            " If no tiles add up to a roll, you lose."
        )
