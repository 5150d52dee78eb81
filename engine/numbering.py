"""Numbers things in the order in which a search meets them."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


class Numbering(dict[Item, int]):
    """A dict in which looking up a new item gives it the next number.

    A loop over `in_order` also reaches the items that are added while it runs, so it is a breadth
    first search.
    """

    def __init__(self, *first: Item) -> None:
        super().__init__({item: number for number, item in enumerate(first)})
        self.in_order = [*first]

    def add(self, items: Iterable[Item]) -> None:
        for item in items:
            self[item]

    def __missing__(self, item: Item) -> int:
        self[item] = number = len(self.in_order)
        self.in_order.append(item)
        return number
