"""Take the face of a hundred-sided die, or pay 1 and roll again."""

from attrs import frozen

from twentyone.engine import Die, Over, Rules, ToMove


@frozen
class Fee(Rules):
    """The state is the face that shows, which turns negative once it is taken."""

    name = "fee"
    moves = {"roll": Die(100), "take": None}
    thresholds = range(80, 96)

    def initial(self):
        return 0

    def turn(self, face):
        return Over([-face]) if face < 0 else ToMove(0, ["roll", "take"] if face else ["roll"])

    def evolve(self, face, event):
        return event.drawn[0] if event.drawn else -face

    def gain(self, face, event):
        return [-1] if event.move == "roll" and face else None

    def threshold(self, face, total):
        return "take" if face >= total else "roll"
