"""A log's header: all that is needed to re-derive its rounds."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import msgpack
from attrs import asdict, field, fields_dict, frozen

from twentyone.engine import BaseGame, Chart, FairSeed, GameError, LimitError, Player, UsageError
from twentyone.engine.basics import MAX_ROUND, MAX_SEED, whole
from twentyone.engine.games import BUILT_IN, installed_game
from twentyone.engine.matches import Match, check_start
from twentyone.engine.rounds import GENERATOR, die_of
from twentyone.engine.rules import HUMAN, NAMED, StoredPolicy, configure, settings_of
from twentyone.engine.seating import has_shoe, match_for
from twentyone.events.codebook import Codebook
from twentyone.events.wire import converter, event_data

from ..errors import corrupt, or_changed_code

if TYPE_CHECKING:
    from cattrs import Converter

ADDED_KEYS = {1: (), 2: ("hints", "shoe", "secret", "word")}
"""By format, the keys that it adds. Each is written only if it differs from its default."""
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

    @property
    def fair_seed(self) -> FairSeed | None:
        return (
            None if self.secret is None or self.word is None else FairSeed(self.secret, self.word)
        )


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

    headers.register_structure_hook(Setting, setting)
    headers.register_structure_hook(StoredPolicy | None, rule)
    return headers


def unpack_map(body: bytes) -> Any:
    """A record's msgpack content. The limits stop a declared length from claiming memory."""
    return msgpack.unpackb(body, max_array_len=4096, max_map_len=64, max_ext_len=0)


@lru_cache(maxsize=16)
def _event_table(codebook: Codebook) -> list[dict[str, Any]]:
    table = [{"code": code, **event_data(event)} for code, event in codebook.events.items()]
    return list(unpack_map(msgpack.packb(table)))  # as a reader will see it


def _pack(header: Header) -> bytes:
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
    return bytes(msgpack.packb(data))


def encode_header(
    match: Match,
    seed: int | FairSeed | None,
    first_round: int,
    *,
    live: bool = False,
    hints: bool = False,
) -> bytes:
    """The header's bytes, which are sure to read back as this match."""
    game, shoe = match.game, has_shoe(type(match.game))
    read_back = installed_game(game.name, shoe=shoe) if game.name in BUILT_IN else None
    if read_back in BUILT_IN.values() and read_back is not type(game):
        raise GameError(
            f"{type(game).__name__} would be read back as the built-in {game.name};"
            " give it a name of its own"
        )
    header = Header(
        format=NEWEST_FORMAT,
        game=game.name,
        version=game.version,
        rules=settings_of(game),
        player=match.player,
        dealer=match.dealer,
        name=match.name,
        seed=seed.seed if isinstance(seed, FairSeed) else seed,
        generator=REAL_DICE if seed is None else GENERATOR,
        first_round=first_round,
        live=live,
        events=_event_table(match.codec.codebook),
        hints=hints,
        shoe=shoe,
        **(asdict(seed) if isinstance(seed, FairSeed) else {}),
    )
    try:
        body = _pack(header)
        if configure(type(game), _converter().structure(unpack_map(body), Header).rules) == game:
            return body
    except (TypeError, ValueError, OverflowError):
        pass
    raise GameError(
        f"a log cannot hold the settings of {game!r}; give each a type among int, float, bool and"
        " str, and a value of that type"
    )


def _too_new(path: object, what: str) -> UsageError:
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
            raise _too_new(path, f"twentyone's log format {data['format']}")
        header = _converter().structure(data, Header)
    except UsageError:
        raise
    except Exception as error:  # neither msgpack nor cattrs has one base class for bad data
        cause = f"its header is malformed ({type(error).__name__}: {error!s:.80})"
        raise corrupt(path, cause) from error
    if header.generator not in (GENERATOR, REAL_DICE):
        raise _too_new(path, f"the generator {header.generator!r:.60}")
    if _pack(header) != body:
        raise corrupt(path, f"its header is not written as format {header.format} has it")
    if not (header.first_round > 0 and 0 <= (header.seed or 0) <= MAX_SEED):
        raise corrupt(path, "its header has an impossible seed or first round")
    is_human = header.player == HUMAN
    if header.live and (header.first_round != 1 or not (is_human or header.player is None)):
        raise corrupt(path, "its header calls it a live game, but it has a simulation's settings")
    if header.hints and not (header.live and is_human):
        raise corrupt(path, "its header has hints, but no person who could have seen them")
    if (header.seed is None) != (header.generator == REAL_DICE) or not (
        header.live or header.seed is not None
    ):
        raise corrupt(path, "its header lacks a seed, but it is no live game with real dice")
    if (header.secret, header.word) != (None, None) and not _is_fair(header):
        raise corrupt(path, "its header has a secret or a word, but no fair seed of a live game")
    whole(f"the first round of {path}", header.first_round, 1, MAX_ROUND)
    return header


def game_class(path: object, header: Header, given: type[BaseGame] | None) -> type[BaseGame]:
    """The log's game. Only an installed or a given one: a log never gets a file run."""
    kind = given or installed_game(header.game, shoe=header.shoe)
    if kind is None:
        raise UsageError(
            f"{path} is a log of {header.game!r:.60}, which is not installed; give its file as"
            " --game FILE.py:NAME, or its class as game= in Python"
        )
    if kind.name != header.game:
        raise UsageError(f"{path} is a log of {header.game!r:.60}, not of {kind.name}")
    if header.shoe != has_shoe(kind):
        raise UsageError(f"{path} is a log of another game that is also called {kind.name}")
    if header.version > kind.version:
        raise _too_new(path, f"version {header.version} of the rules of {kind.name}")
    if header.version < kind.version:
        raise UsageError(
            f"{path} uses version {header.version} of the rules of {kind.name}, not version"
            f" {kind.version}; read it with that version of the game"
        )
    return kind


def match_of(path: object, header: Header, given: type[BaseGame] | None) -> Match:
    """The match that the header describes."""
    kind = game_class(path, header, given)
    if isinstance(header.player, str) and header.player not in NAMED:  # it could name a file
        raise corrupt(path, f"in its header, {header.player!r:.60} is no player policy")
    try:
        game = configure(kind, header.rules)
        match = match_for(game, Player(header.player, header.name), header.dealer, live=header.live)
        check_start(match, header.first_round)
        if header.seed is None:
            die_of(game)
    except (LimitError, GameError) as error:
        raise type(error)(f"cannot read {path}: {error}") from error
    except UsageError as error:
        raise corrupt(path, f"in its header, {error}{or_changed_code(kind)}") from error
    if (match.player, match.dealer) != (header.player, header.dealer):
        raise corrupt(path, "its header lacks a policy")
    if header.rules.keys() != settings_of(game).keys():
        raise corrupt(
            path, f"its header lacks a setting that {game.name} has{or_changed_code(kind)}"
        )
    if repr(header.events) != repr(
        _event_table(match.codec.codebook)
    ):  # == would take True or 1.0 for 1
        raise corrupt(path, f"its table of events does not fit its rules{or_changed_code(kind)}")
    return match
