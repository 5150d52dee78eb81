"""A log's header as bytes and back, with every field's type and range checked."""

from functools import cache
from typing import TYPE_CHECKING, Any

import msgpack
from attrs import field, fields_dict, frozen

from twentyone.engine import FairSeed, Indices, UsageError
from twentyone.engine.limits import MAX_ROUND, MAX_SEED, whole
from twentyone.engine.play import GENERATOR
from twentyone.engine.rules import HUMAN, Chart, Function, StoredPolicy, seat_words
from twentyone.events import Seat
from twentyone.events.wire import converter

from ..errors import corrupt
from .records import unpack_map

if TYPE_CHECKING:
    from cattrs import Converter

ADDED_KEYS = {
    1: (),
    2: ("hints", "shoe", "secret", "word"),
    3: ("seats", "fingerprint", "own", "indices"),
}
"""By format, the keys that it adds. Each is written only if it differs from its default."""
ADDED_RULES = (("surrender", "early"), ("surrender", "early-10"), ("blackjack_pays", "2:1"))
"""The settings of blackjack that came with format 3. Before it, only a variant could have them."""
NEWEST_FORMAT = max(ADDED_KEYS)
REAL_DICE = "real dice"
Setting = int | str | bool | float | None


@frozen
class Header:
    """What a log says about itself."""

    format: int
    game: str
    version: int
    rules: dict[str, Setting]
    player: StoredPolicy | None
    dealer: StoredPolicy | None
    name: str | None
    seed: int | None
    """A game with real dice has none."""
    generator: str
    first_round: int
    live: bool
    """Whether a person played it, round by round."""
    events: list[dict[str, Any]] = field(repr=False)
    hints: bool = False
    """Whether that person was shown the odds of each move."""
    shoe: bool = False
    """Whether its rounds are dealt from a shoe, as blackjack's are."""
    secret: bytes | None = field(default=None, repr=False)
    word: str | None = None
    """With a fair seed, that follows from the secret and this word."""
    seats: tuple[StoredPolicy, ...] | None = None
    """In a `Rules` game, each seat's policy. `player` and `dealer` are then `None`."""
    fingerprint: str | None = field(default=None, repr=False)
    """In a `Rules` game, a hash of how the rules behaved."""
    own: bool = field(default=False, repr=False)
    """Whether that game is a user's own, though it has the name of a built-in one."""
    indices: Indices | None = None
    """In blackjack, the plays that the player makes by the count, or that a person means to."""

    @property
    def fair_seed(self) -> FairSeed | None:
        if self.secret is None or self.word is None:
            return None
        return FairSeed(self.secret, self.word)


@cache
def _converter() -> "Converter":
    headers = converter().copy()

    def setting(value: object, _: object) -> object:
        if not isinstance(value, Setting):
            raise TypeError(f"a setting cannot be a {type(value).__name__}")
        return value

    def rule(value: object, _: object) -> object:
        simple = value is None or type(value) in (int, str)
        return value if simple else headers.structure(value, Chart)

    def seat(value: Any, _: object) -> object:
        if type(value) in (int, str):
            return value
        return Function(headers.structure(value["function"], str))

    headers.register_structure_hook(StoredPolicy, seat)
    headers.register_unstructure_hook(Function, lambda function: {"function": function.name})
    headers.register_structure_hook(Setting, setting)
    headers.register_structure_hook(StoredPolicy | None, rule)
    return headers


def policies_in(header: Header) -> tuple[StoredPolicy | None, ...]:
    """Each seat's policy, in a log of any game."""
    return (header.player, header.dealer) if header.seats is None else header.seats


def ends_on_payoffs(header: Header) -> bool:
    """Whether each round of the log ends on its payoffs, so that they can be counted unplayed."""
    return header.seats is not None


def header_of(data: object) -> Header:
    return _converter().structure(data, Header)


def has_added_rules(header: Header) -> bool:
    return header.shoe and any(rule in ADDED_RULES for rule in header.rules.items())


def pack_header(header: Header) -> bytes:
    """The header's bytes, in the oldest format that can hold it. Old runs so keep their digests."""
    data, fields = _converter().unstructure(header) | {"format": 1}, fields_dict(Header)
    if header.seed is None:
        data["format"] = 2
    for version, keys in ADDED_KEYS.items():
        for key in keys:
            if getattr(header, key) == fields[key].default:
                del data[key]
            else:
                data["format"] = version
    if header.format > 2 and has_added_rules(header):
        data["format"] = 3
    return bytes(msgpack.packb(data))


def too_new(path: object, what: str) -> UsageError:
    return UsageError(f"{path} uses {what}, which is newer than this install; upgrade to read it")


def _is_fair(header: Header) -> bool:
    try:
        return bool(header.fair_seed and header.live and header.seed is not None)
    except UsageError:
        return False


def decode_header(path: object, body: bytes) -> Header:
    """The header in these bytes, with every field's type and range checked."""
    try:
        data = unpack_map(body)
        if type(data["format"]) is int and data["format"] > NEWEST_FORMAT:
            raise too_new(path, f"twentyone's log format {data['format']}")
        header = header_of(data)
    except UsageError:
        raise
    except Exception as error:  # neither msgpack nor cattrs has one base class for bad data
        cause = f"its header is malformed ({type(error).__name__}: {error!s:.80})"
        raise corrupt(path, cause) from error
    if header.generator not in (GENERATOR, REAL_DICE):
        raise too_new(path, f"the generator {header.generator!r:.60}")
    if pack_header(header) != body:
        raise corrupt(path, f"its header is not written as format {header.format} has it")
    if header.seats is None and (header.fingerprint is not None or header.own):
        raise corrupt(path, "its header has keys of a Rules game, but no seats")
    others = header.player, header.dealer, header.events, header.shoe
    if header.seats is not None and not (
        header.seats and header.fingerprint and others == (None, None, [], False)
    ):
        raise corrupt(path, "its header has seats, but is not that of a Rules game")
    if not (header.first_round > 0 and 0 <= (header.seed or 0) <= MAX_SEED):
        raise corrupt(path, "its header has an impossible seed or first round")
    is_human = policies_in(header)[0] == HUMAN or HUMAN in (header.seats or ())
    if header.live and (
        header.first_round != 1 or not (is_human or policies_in(header)[0] is None)
    ):
        raise corrupt(path, "its header calls it a live game, but it has a simulation's settings")
    if header.hints and not (header.live and is_human):
        raise corrupt(path, "its header has hints, but no person who could have seen them")
    lacks_seed = header.seed is None
    if lacks_seed != (header.generator == REAL_DICE) or (lacks_seed and not header.live):
        raise corrupt(path, "its header lacks a seed, but it is no live game with real dice")
    if (header.secret, header.word) != (None, None) and not _is_fair(header):
        raise corrupt(path, "its header has a secret or a word, but no fair seed of a live game")
    whole(f"the first round of {path}", header.first_round, 1, MAX_ROUND)
    return header


def named_policies(header: Header) -> dict[str, StoredPolicy | None]:
    """Each seat's policy by what the header calls that seat, which needs no game."""
    names = Seat if header.seats is None else map(seat_words, range(len(header.seats)))
    return dict(zip(names, policies_in(header), strict=True))
