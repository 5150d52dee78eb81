"""A reducer for `--by`: how many sixes were rolled in a round."""

from twentyone.events import Rolled


def sixes(count=0, event=None):
    return count + (event.faces.count(6) if isinstance(event, Rolled) else 0)
