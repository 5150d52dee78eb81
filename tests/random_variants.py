"""Variants of blackjack, each a mix of changes to its hooks, and an oracle for any of them."""

from fractions import Fraction
from functools import cache
from random import Random

from attrs import asdict, evolve, frozen

from twentyone.engine import Action, Blackjack, Hand

HIT, STAND, DOUBLE, SPLIT, SURRENDER = tuple(Action)[:5]
CHANGES = []


class Change:
    """Overrides a hook or two. `total` is a number for the change to use, from 13 to 20."""

    total = 16

    def __init_subclass__(cls):
        if cls.__bases__ == (Change,):
            CHANGES.append(cls)


def variant(*changes, total=16, **settings):
    amounts = {*Blackjack.amounts, *(a for each in changes for a in getattr(each, "more", ()))}
    members = {"name": "variant", "total": total, "amounts": tuple(sorted(amounts))}
    return type("Variant", (*changes, Blackjack), members)(**settings)


def also(legal, *actions):
    return tuple(action for action in Action if action in (*legal, *actions))


class PeeksAt21(Change):
    def ends_at_peek(self, dealer):
        return dealer.total == 21


class PeeksAtATotal(Change):
    def ends_at_peek(self, dealer):
        return dealer.total == self.total or super().ends_at_peek(dealer)


class AnAceEndsIt(Change):
    def ends_at_peek(self, dealer):
        return dealer.soft


class HitsAfterDoubling(Change):
    def actions(self, hand, has_room):
        legal = super().actions(hand, has_room)
        return also(legal, HIT) if hand.doubled else legal


class SurrendersAfterDoubling(Change):
    def actions(self, hand, has_room):
        legal = super().actions(hand, has_room)
        return also(legal, SURRENDER) if hand.doubled else legal


class SurrendersAfterSplitting(Change):
    def actions(self, hand, has_room):
        legal = super().actions(hand, has_room)
        return also(legal, SURRENDER) if hand.size == 2 and HIT in legal else legal


class DoublesOnAnyCards(Change):
    def actions(self, hand, has_room):
        legal = super().actions(hand, has_room)
        return also(legal, DOUBLE) if HIT in legal else legal


class MustHit(Change):
    def actions(self, hand, has_room):
        legal = super().actions(hand, has_room)
        must_hit = HIT in legal and hand.total < self.total
        return tuple(action for action in legal if action != STAND or not must_hit)


class HitsOn21(Change):
    def actions(self, hand, has_room):
        legal = super().actions(hand, has_room)
        return also(legal, HIT) if hand.total == 21 and not hand.doubled else legal


class DoublesOnlyWithRoom(Change):
    def actions(self, hand, has_room):
        return tuple(a for a in super().actions(hand, has_room) if has_room or a != DOUBLE)


class SplitsAnyTwoCards(Change):
    def actions(self, hand, has_room):
        legal = super().actions(hand, has_room)
        fits = hand.size == 2 and not hand.soft and hand.total == self.total and HIT in legal
        return also(legal, SPLIT) if fits and has_room else legal


class BustsTie(Change):
    def stands(self, hand):
        return self.is_bust(hand) or super().stands(hand)

    def pay(self, hand, dealer):
        return 0 if self.is_bust(hand) and self.is_bust(dealer) else super().pay(hand, dealer)


class BustsTieIfTheDealerPlays(Change):
    def pay(self, hand, dealer):
        return 0 if self.is_bust(hand) and self.is_bust(dealer) else super().pay(hand, dealer)


class NaturalsWait(Change):
    def stands(self, hand):
        return self.is_natural(hand) or super().stands(hand)

    def pay(self, hand, dealer):
        return 0 if self.is_natural(hand) and dealer.total == 21 else super().pay(hand, dealer)


class Any21IsANatural(Change):
    def is_natural(self, hand):
        return hand.total == 21


class ATotalPays150(Change):
    more = (150,)

    def pay(self, hand, dealer):
        paid = super().pay(hand, dealer)
        return 150 if paid > 0 and hand.total == self.total else paid


class ATotalLoses5000(Change):
    more = (-5000,)

    def pay(self, hand, dealer):
        paid = super().pay(hand, dealer)
        return -5000.0 if paid < 0 and hand.total == self.total else paid


class StandingAddsAPoint(Change):
    def after(self, hand, action):
        is_raised = action == STAND and hand.total == self.total
        return evolve(hand, total=hand.total + 1) if is_raised else super().after(hand, action)


class DoublingCostsAPoint(Change):
    def after(self, hand, action):
        made = super().after(hand, action)
        return evolve(made, total=made.total - 1) if action == DOUBLE and not made.soft else made


class SplitsAreUnmarked(Change):
    def after(self, hand, action):
        return evolve(super().after(hand, action), split=False)


class SplitHandsBustSooner(Change):
    def is_bust(self, hand):
        return hand.total > (20 if hand.split and not hand.soft else 21)


class BustsPast23(Change):
    def is_bust(self, hand):
        return hand.total > 23


class AcesCountOne(Change):
    def add(self, hand, value):
        made = super().add(hand, value)
        return evolve(made, total=made.total - 10, soft=False) if made.soft else made


class AcesCountEleven(Change):
    def add(self, hand, value):
        made = super().add(hand, value)
        is_low = value == 1 and made.total == hand.total + 1
        return evolve(made, total=made.total + 10 if is_low else made.total, soft=False)


class NinesCountTen(Change):
    def value(self, card):
        return 10 if card.rank == "9" else super().value(card)


class DealerDrawsToAnySoftHand(Change):
    def dealer_draws(self, dealer, threshold):
        return dealer.soft or super().dealer_draws(dealer, threshold)


@frozen
class MarkedHand(Hand):
    ends_on_a_seven: bool = False


class ALastSevenWins(Change):
    def add(self, hand, value):
        made = asdict(super().add(hand, value))
        return MarkedHand(**made | {"ends_on_a_seven": value == 7})

    def pay(self, hand, dealer):
        return 10 if hand.ends_on_a_seven and self.stands(hand) else super().pay(hand, dealer)


def random_variant(rng):
    peek = rng.random() < 0.7
    return variant(
        *rng.sample(CHANGES, rng.randint(1, 3)),
        total=rng.randint(13, 20),
        decks=rng.choice([1, 1, 2]),
        penetration=rng.choice([0, 0.5, 0.9]),
        soft_17=rng.choice(["stand", "hit"]),
        max_hands=rng.randint(1, 3),
        resplit_aces=rng.random() < 0.5,
        hit_split_aces=rng.random() < 0.5,
        surrender=rng.choice(["none", "early", "early-10", *["late"] * peek]),
        peek=peek,
    )


def random_policy(seed):
    """Splits most of the time, and otherwise ranks the actions by chance."""

    @cache
    def whim(hand, up):
        rng = Random(f"{seed} {hand} {up}")
        ranked = rng.sample([HIT, STAND, DOUBLE, SURRENDER], 4)
        if hand.total < 12 and rng.random() < 0.5:
            ranked.insert(0, HIT)
        return [SPLIT, *ranked] if rng.random() < 0.8 else [*ranked, SPLIT]

    return whim


def any_card(shoe):
    """Each next card of a shoe that is given as counts by value: its chance, value and the rest."""
    for place, count in enumerate(shoe):
        if count:
            yield (
                Fraction(count, sum(shoe)),
                place + 1,
                (*shoe[:place], count - 1, *shoe[place + 1 :]),
            )


def top_card(shoe):
    """The same for a shoe that is given as values in order."""
    yield 1, shoe[0], shoe[1:]


def mean_tenths(game, policy, threshold, shoe, cards):
    """The oracle: a round's mean result, from the game's hooks and nothing else of the engine."""

    def draw(hand, shoe, then):
        return sum(chance * then(game.add(hand, v), rest) for chance, v, rest in cards(shoe))

    def pay(done, dealer):
        return sum(int(game.pay(hand, dealer)) for hand in done)

    def chosen(hand, in_play, up):
        legal = {*game.actions(hand, in_play < game.max_hands)}
        legal -= {SURRENDER} if game.surrender == "early-10" and up == 1 else set()
        return next(each for each in policy(hand, 11 if up == 1 else up) if each in legal)

    @cache
    def house(done, dealer, shoe):
        if game.is_bust(dealer) or not game.dealer_draws(dealer, threshold):
            return pay(done, dealer)
        return draw(dealer, shoe, lambda larger, rest: house(done, larger, rest))

    def finish(done, waiting, up, dealer, shoe):
        if waiting:
            return draw(
                waiting[0], shoe, lambda h, rest: play(done, h, waiting[1:], up, dealer, rest)
            )
        return house(done, dealer, shoe) if any(map(game.stands, done)) else pay(done, dealer)

    @cache
    def play(done, hand, waiting, up, dealer, shoe):
        if game.is_bust(hand):
            return finish((*done, hand), waiting, up, dealer, shoe)
        action = chosen(hand, len(done) + 1 + len(waiting), up)
        hand = hand if action == HIT else game.after(hand, action)
        if action in (STAND, SURRENDER):
            return finish((*done, hand), waiting, up, dealer, shoe)
        return finish(
            done, (hand, hand, *waiting) if action == SPLIT else (hand, *waiting), up, dealer, shoe
        )

    def deal(values, shoe):
        if len(values) < 4:
            return sum(chance * deal((*values, v), rest) for chance, v, rest in cards(shoe))
        hand, dealer = (game.add(game.add(Hand(), values[n]), values[n + 2]) for n in (0, 1))
        is_early = "early" in game.surrender and not (game.is_natural(hand) or game.is_bust(hand))
        if is_early and chosen(hand, 1, values[1]) == SURRENDER:
            return pay([game.after(hand, SURRENDER)], dealer)
        if game.ends_at_peek(dealer):
            return pay([hand], dealer)
        if game.is_natural(hand):
            return finish((hand,), (), values[1], dealer, shoe)
        return play((), hand, (), values[1], dealer, shoe)

    return deal((), shoe)
