"""All that the kernels and the solver assume of the rules, beyond what the plain table does.

Each assumption comes with the numbers of the hands that break it. `docs/extending.md` lists them.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, combinations, product

from attrs import evolve

from ...errors import GameError, UnsupportedRulesError
from ...games import ACE_BONUS, Blackjack, Hand
from ...limits import MAX_ROUND_EVENTS
from ...numbering import Numbering
from ...rules import Action
from .hands import DOUBLE, EMPTY, HIT, SPLIT, STAND, SURRENDER, VALUES, Hands, as_game_error

COLUMNS = range(len(VALUES))
Assumptions = Iterator[tuple[str, Iterable[int]]]


def _kernel_assumptions(hands: Hands) -> Assumptions:
    yield "a split hand that splits again leaves the same hand as before", _changing_halves(hands)
    too_long = [EMPTY] if hands.longest > MAX_ROUND_EVENTS else []
    yield f"a round cannot have more than {MAX_ROUND_EVENTS} events", too_long


def _solver_assumptions(hands: Hands) -> Assumptions:
    """The solver's assumptions, each of which may rely on those before it."""
    add, after, options, played = hands.add, hands.after, hands.options, hands.played
    dealt = [number for first in add[EMPTY] for number in add[first]]
    unused = (add[EMPTY][column] for column in COLUMNS if column not in hands.value_of)
    yield "some card has each value from 1 to 10", unused
    yield "a card adds its value to the total, and a soft hand has 10 more", _miscounted(hands)
    yield "the order of a hand's cards does not matter", _changed_by_order(hands)
    yield "two cards are never bust", (n for n in dealt if hands.bust[n])
    naturals = (n for n in dealt if hands.natural[n])
    yield "a natural can only stand", (n for n in naturals if options[n] != {STAND})
    yield "standing leaves a hand as it is", (n for n in played if after[n][STAND] != n)
    doubled = [after[n][DOUBLE] for n in played if DOUBLE in options[n]]
    doubled += [number for each in doubled for number in add[each]]
    yield "a doubled hand takes one card, and stands", (n for n in doubled if options[n] - {STAND})
    lost = [after[n][SURRENDER] for n in played if SURRENDER in options[n] or hands.bust[n]]
    waiting = (n for n in lost if hands.stands[n])
    yield "a bust or surrendered hand does not wait for the dealer", waiting
    by_room = (n for n in played if {*hands.legal[n][0]} != {*hands.legal[n][1]} - {Action.SPLIT})
    yield "room for another hand allows a split, and changes nothing else", by_room
    yield "only two cards of one value can split", _unequal_splits(hands)
    yield "a split hand that splits again leaves the same hand as before", _changing_halves(hands)
    yield "a split or a double changes no bust, and allows no new action", _unlike_unsplit(hands)
    yield (
        "a split hand that does not wait is paid alike whatever the dealer draws",
        _paid_by_later_draws(hands),
    )
    always_ended = (up for up in add[EMPTY] if all(hands.ends_at_peek[n] for n in add[up]))
    yield "a round can go on after the peek, whatever the up card", always_ended


def _splits(hands: Hands, numbers: Iterable[int]) -> dict[int, int]:
    """Maps each of these hands that may split to the hand that a split leaves."""
    return {n: hands.after[n][SPLIT] for n in numbers if SPLIT in hands.options[n]}


def _changing_halves(hands: Hands) -> Iterator[int]:
    for half in _splits(hands, hands.played).values():
        yield from (n for n, again in _splits(hands, hands.add[half]).items() if again != half)


def _miscounted(hands: Hands) -> Iterator[int]:
    hard = [hand.total - ACE_BONUS if hand.soft else hand.total for hand in hands.hands]
    for (number, larger), column in product(enumerate(hands.add), COLUMNS):
        if hands.options[number] and hard[larger[column]] != hard[number] + VALUES[column]:
            yield larger[column]


def _changed_by_order(hands: Hands) -> Iterator[int]:
    for larger, (a, b) in product(hands.add, combinations(COLUMNS, 2)):
        one, other = hands.add[larger[a]][b], hands.add[larger[b]][a]
        if one != other and not (hands.bust[one] and hands.bust[other]):
            yield one


def _one_card_hands(hands: Hands) -> Iterator[tuple[int, int]]:
    """Each hand of one card, whether dealt or left by a split, with that card's column."""
    for column, first in enumerate(hands.add[EMPTY]):
        for number in (first, *_splits(hands, [hands.add[first][column]]).values()):
            yield number, column


def _unequal_splits(hands: Hands) -> Iterator[int]:
    for number, column in _one_card_hands(hands):
        yield from _splits(hands, (hands.add[number][c] for c in COLUMNS if c != column))


def _unlike_unsplit(hands: Hands) -> Iterator[int]:
    """The hands that play unlike the same cards would with no split and no double."""
    pairs = Numbering(*((n, hands.add[EMPTY][column]) for n, column in _one_card_hands(hands)))
    for own, plain in pairs.in_order:
        options = hands.options[own]
        if hands.bust[own] != hands.bust[plain] or options - hands.options[plain] - {STAND, SPLIT}:
            yield own
        for action in options & {HIT, DOUBLE}:
            pairs.add(zip(hands.add[hands.after[own][action]], hands.add[plain], strict=True))


def _paid_by_later_draws(hands: Hands) -> Iterator[int]:
    """The split hands that do not wait for the dealer, yet whose pay depends on later draws.

    The dealer plays on if another split hand stands, but the solver values each hand alone.
    """
    draws = [(d, larger) for d in hands.dealers if hands.may_draw[d] for larger in hands.add[d]]
    for number in hands.finished_splits():
        pay = dict(zip(hands.dealers, hands.pay[number], strict=True))
        if not hands.stands[number] and any(pay[d] != pay[larger] for d, larger in draws):
            yield number


def _check(hands: Hands, who_assumes: str, assumptions: Assumptions) -> None:
    for assumption, breaches in assumptions:
        for number in breaches:
            see = "" if number == EMPTY else f" with {hands.hands[number]}"
            raise UnsupportedRulesError(
                f"{who_assumes} that {assumption}, and {hands.game.name} breaks that{see}"
            )


def check_for_kernels(hands: Hands) -> None:
    _check(hands, "the kernels assume", _kernel_assumptions(hands))


@lru_cache(maxsize=16)
def check_for_solver(hands: Hands) -> None:
    _check(hands, "the solver assumes", _solver_assumptions(hands))


def _with_true_sizes(hands: Hands, actions: list[set[int]]) -> Iterator[tuple[Hand, Hand]]:
    """Each reachable hand whose `size` is too low, and the same hand with its true size."""
    reached = Numbering((EMPTY, 0))
    for number, size in reached.in_order:
        if (hand := hands.hands[number]).size < size:
            yield hand, evolve(hand, size=size)
        for action in actions[number]:
            after = hands.after[number][action]
            if action in (HIT, DOUBLE):
                reached.add((larger, size + 1) for larger in hands.add[after])
            else:
                reached.add([(after, 1 if action == SPLIT else size)])


def _hooks_that_count_cards(hands: Hands) -> Iterator[tuple[str, Hand]]:
    """Each hook that would answer otherwise if `size` went on counting, with such a hand."""
    game = hands.game
    dealers, players = ([hands.hands[n] for n in each] for each in (hands.dealers, hands.played))

    def for_any(hand: Hand) -> dict[str, object]:
        larger = [] if game.is_bust(hand) or hand.surrendered else VALUES
        return {
            "is_bust": game.is_bust(hand),
            "is_natural": game.is_natural(hand),
            "add": [evolve(game.add(hand, value), size=0) for value in larger],
        }

    def for_player(hand: Hand) -> dict[str, object]:
        rooms = [] if game.is_bust(hand) or hand.surrendered else [False, True]
        legal = [[*game.actions(hand, has_room)] for has_room in rooms]
        others = {*chain(*legal)} - {Action.HIT}
        return for_any(hand) | {
            "actions": legal,
            "after": {a: evolve(game.after(hand, a), size=0) for a in others},
            "stands": game.stands(hand),
            "pay": [game.pay(hand, dealer) for dealer in dealers],
        }

    def for_dealer(hand: Hand) -> dict[str, object]:
        thresholds = [] if game.is_bust(hand) else game.thresholds
        return for_any(hand) | {
            "dealer_draws": [game.dealer_draws(hand, threshold) for threshold in thresholds],
            "pay": [game.pay(player, hand) for player in players if player.size > 1],
        }

    drawing = [{HIT} if draws else set() for draws in hands.may_draw]
    for answers, actions in ((for_player, hands.options), (for_dealer, drawing)):
        as_played = cache(answers)
        for hand, counted in _with_true_sizes(hands, actions):
            given = as_played(hand)
            yield from ((hook, counted) for hook, a in answers(counted).items() if a != given[hook])


@lru_cache(maxsize=16)
def check_card_counts(hands: Hands) -> None:
    """Refuses a variant that asks `size` for more cards than it counts.

    Such a rule never fires. Logs were played that way, so this is only for new rounds.
    """
    if type(hands.game) is Blackjack:
        return
    with as_game_error(hands.game):
        found = next(_hooks_that_count_cards(hands), None)
    if found:
        raise GameError(
            f"{found[0]}() of {hands.game.name} treats a hand of {found[1].size} cards differently,"
            " but hand.size stops at 3, so that rule cannot work. To count cards, return a subclass"
            " of Hand from add(), as docs/examples/charlie.py does"
        )
