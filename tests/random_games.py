"""Small random games, and an oracle that works out their odds without the engine.

A game is a list of places. Each move leads to a later place, and the last places end the round.
"""

import random
from collections import Counter
from fractions import Fraction
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from attrs import frozen

from twentyone.engine import BUST, CardDeck, Deal, Die, Game, Hold, Move, Turn
from twentyone.events import Busted, Card, Dealt, Held, Outcome, Rolled, Seat, Settled

HOLD = "hold"
THRESHOLDS = range(7)


class Step(NamedTuple):
    target: int
    later_events: tuple


class Place(NamedTuple):
    totals: dict
    seat: Seat | None = None
    steps: dict | None = None
    """The step after each roll or card if drawing is legal, and after `HOLD` if that is."""
    outcome: Outcome | None = None
    results: tuple = ()


class Rules(NamedTuple):
    source: Die | CardDeck
    pool: list
    """The equally likely rolls, or the cards of a fresh deck."""
    is_used_up: bool
    places: list


def random_source(rng):
    if rng.random() < 0.6:
        faces = rng.choice([range(1, rng.randint(3, 8)), rng.choices(range(-2, 6), k=5)])
        count = rng.choice([1, 1, 1, 2, 2, 3])
        return Die(faces=faces, count=count), [*product(faces, repeat=count)], False
    ranks, decks = rng.sample("A27QK", rng.randint(1, 3)), rng.randint(1, 2)
    cards = [Card(rank, suit) for rank, suit, _ in product(ranks, "SHDC", range(decks))]
    endless = rng.random() < 0.3
    return CardDeck(decks, ranks=ranks, endless=endless), cards, not endless


def random_order(rng, seats, levels):
    """The seats that may move at each level of a game."""
    order = seats if rng.random() < 0.7 else seats[::-1]
    first, second = order[0], order[-1]
    switch = rng.randint(1, levels)
    one_after_the_other = [[first if level < switch else second] for level in range(levels)]
    alternating = [[second if level % 2 else first] for level in range(levels)]
    return rng.choice([one_after_the_other, one_after_the_other, alternating, [seats] * levels])


@cache
def random_rules(number, seats):
    rng = random.Random(number)
    source, pool, is_used_up = random_source(rng)
    levels = rng.randint(1, 4) if is_used_up else rng.choice([1, 3, 5, 8, 30])
    movers, level_starts = [], []
    for level, choices in enumerate(random_order(rng, seats, levels)):
        level_starts.append(len(movers))
        movers += rng.choices(choices, k=rng.randint(1, 3) if level else 1)
    level_starts.append(len(movers))
    outcomes = rng.choices(list(Outcome), k=rng.randint(2, 5))
    end = len(movers) + len(outcomes)

    def totals():
        return {seat: rng.randint(-1, 6) for seat in seats}

    def step(place):
        soonest = next(start for start in level_starts if start > place)
        farthest = end if rng.random() < 1.5 / levels else min(end, soonest + 3)
        target = rng.randrange(soonest, farthest)
        events = [rng.choice([Held, Busted])(rng.choice(seats)) for _ in range(rng.randint(-4, 2))]
        if target >= len(movers):
            events.append(Settled(outcomes[target - len(movers)]))
        return Step(target, tuple(events))

    places = []
    for place, seat in enumerate(movers):
        can_draw, can_hold = rng.choices([(True, True), (True, False), (False, True)], (5, 3, 1))[0]
        few = [step(place) for _ in range(rng.randint(1, 4))]
        steps = {drawn: rng.choice(few) for drawn in dict.fromkeys(pool) if can_draw}
        if can_hold:
            steps[HOLD] = step(place)
        places.append(Place(totals(), seat, steps))
    for outcome in outcomes:
        last = totals()
        results = tuple(rng.choice([last[seat], last[seat], BUST, None]) for seat in seats)
        places.append(Place(last, outcome=outcome, results=results))
    return Rules(source, pool, is_used_up, places)


def move_in(event):
    """What a step is looked up by."""
    if isinstance(event, Held):
        return HOLD
    return event.faces if isinstance(event, Rolled) else event.card


class State(NamedTuple):
    place: int = 0
    events_due: int = 0


@frozen
class RandomDuel(Game[State]):
    name = "random-duel"
    thresholds = THRESHOLDS
    number: int = 0

    @cached_property
    def rules(self):
        return random_rules(self.number, self.seats)

    @property
    def source(self):
        return self.rules.source

    @property
    def default_policies(self):
        return dict.fromkeys(self.seats, 4)

    def initial(self):
        return State()

    def turn(self, state):
        place = self.rules.places[state.place]
        if place.outcome:
            return None
        return Turn(place.seat, can_draw=[*place.steps] != [HOLD], can_hold=HOLD in place.steps)

    def decide(self, state, command):
        if isinstance(command, Hold):
            event = Held(command.seat)
        elif isinstance(command, Deal):
            event = Dealt(command.seat, command.card)
        else:
            event = Rolled(command.seat, command.faces)
        return [event, *self.rules.places[state.place].steps[move_in(event)].later_events]

    def evolve(self, state, event):
        if state.events_due:
            return State(state.place, state.events_due - 1)
        step = self.rules.places[state.place].steps[move_in(event)]
        return State(step.target, len(step.later_events))

    def total(self, state, seat):
        return self.rules.places[state.place].totals[seat]

    def result(self, state, seat):
        return self.rules.places[state.place].results[self.seats.index(seat)]


@frozen
class RandomSolo(RandomDuel):
    name = "random-solo"
    seats = (Seat.PLAYER,)


def every_third_place(state):
    return Move.DRAW if state.place % 3 else Move.HOLD


class Oracle:
    """Follows every way that a round can go. `gone` is the cards that have left the deck."""

    def __init__(self, rules, policies):
        self.rules, self.policies = rules, policies
        self.endings = cache(self._endings)

    def holds(self, number, gone):
        place = self.rules.places[number]
        if HOLD not in place.steps or len(place.steps) == 1:
            return HOLD in place.steps
        policy, total = self.policies[place.seat], place.totals[place.seat]
        if policy == "optimal":
            gain = self.value(self.drawing(number, gone)) - self.value(self.holding(number, gone))
            return gain <= 0 if place.seat == Seat.PLAYER else gain >= 0
        if policy == "chase":
            return total > place.totals[Seat.PLAYER]
        return policy(State(number)) == Move.HOLD if callable(policy) else total >= policy

    def value(self, endings):
        points = {Outcome.WIN: 1, Outcome.TIE: 0, Outcome.LOSS: -1}
        return sum(points[self.rules.places[last].outcome] * p for last, p in endings.items())

    def without(self, gone, drawn):
        return tuple(sorted([*gone, drawn], key=str)) if self.rules.is_used_up else gone

    def holding(self, number, gone):
        return self.endings(self.rules.places[number].steps[HOLD].target, gone)

    def drawing(self, number, gone):
        left, ways, chances = Counter(self.rules.pool) - Counter(gone), Counter(), Counter()
        for drawn, copies in left.items():
            ways[self.rules.places[number].steps[drawn].target, self.without(gone, drawn)] += copies
        for after, count in ways.items():
            for last, chance in self.endings(*after).items():
                chances[last] += chance * Fraction(count, left.total())
        return chances

    def _endings(self, number, gone):
        """The chance of each last place."""
        if self.rules.places[number].outcome:
            return {number: Fraction(1)}
        return (self.holding if self.holds(number, gone) else self.drawing)(number, gone)

    def last_place(self, events):
        """Where these events end. They must keep to the rules, the policies and the deck."""
        number, gone, events = 0, (), list(events)
        while events:
            place, move = self.rules.places[number], move_in(events[0])
            assert events[0].seat == place.seat and (move == HOLD) == self.holds(number, gone)
            if move != HOLD:
                assert gone.count(move) < self.rules.pool.count(move)
                gone = self.without(gone, move)
            number, later_events = place.steps[move]
            assert tuple(events[1 : 1 + len(later_events)]) == later_events
            del events[: 1 + len(later_events)]
        return number
