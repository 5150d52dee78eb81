"""From a match to the header and the tables that describe it, and back."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgpack
from attrs import asdict

from twentyone.engine import (
    BaseGame,
    Blackjack,
    FairSeed,
    GameError,
    LimitError,
    Player,
    Rules,
    UsageError,
)
from twentyone.engine.games import BUILT_IN, installed_game
from twentyone.engine.play import GENERATOR, Match, check_start
from twentyone.engine.rules import NAMED, OPTIMAL, Chart, configure, is_built_in, label, settings_of
from twentyone.engine.run import match_for
from twentyone.events.codebook import Codebook
from twentyone.events.move_codebook import MoveCodebook
from twentyone.events.wire import event_data

from ..errors import corrupt, or_changed_code
from .header import (
    NEWEST_FORMAT,
    REAL_DICE,
    Header,
    has_added_rules,
    header_of,
    pack_header,
    policies_in,
    too_new,
)
from .records import MAX_CHUNK_BYTES, Opening, unpack_map


class MissingGameError(UsageError):
    """A log's game is neither installed nor given."""


@lru_cache(maxsize=16)
def _event_table(codebook: Codebook | MoveCodebook) -> list[dict[str, Any]]:
    if isinstance(codebook, MoveCodebook):  # its events follow from the table of moves
        return []
    table = [{"code": code, **event_data(event)} for code, event in codebook.events.items()]
    return list(unpack_map(msgpack.packb(table)))  # as a reader will see it


def _fits(header: Header, kind: type[BaseGame]) -> bool:
    """Whether a game that has the header's name is also of its kind."""
    has_seats = header.seats is not None
    return header.shoe == issubclass(kind, Blackjack) and has_seats == issubclass(kind, Rules)


def _installed(header: Header) -> type[BaseGame] | None:
    def fits(kind: type[BaseGame]) -> bool:
        has_built_in_name = issubclass(kind, Rules) and kind.name in BUILT_IN
        return _fits(header, kind) and not (
            has_built_in_name and header.own == (kind in BUILT_IN.values())
        )

    return installed_game(header.game, fits)


def _seat_keys(match: Match) -> dict[str, Any]:
    if not (declaration := match.codec.declaration):
        return {"player": match.player, "dealer": match.dealer}
    return {
        "player": None,
        "dealer": None,
        "seats": tuple(each.name if isinstance(each, Chart) else each for each in match.policies),
        "fingerprint": declaration.fingerprint,
        "own": match.game.name in BUILT_IN and not is_built_in(match.game),
    }


def encode_opening(
    match: Match,
    seed: int | FairSeed | None,
    first_round: int,
    *,
    live: bool = False,
    hints: bool = False,
) -> Opening:
    """The header's bytes and any tables, which are sure to read back as this match."""
    game = match.game
    header = Header(
        format=NEWEST_FORMAT,
        game=game.name,
        version=game.version,
        rules=settings_of(game),
        name=match.name,
        seed=seed.seed if isinstance(seed, FairSeed) else seed,
        generator=REAL_DICE if seed is None else GENERATOR,
        first_round=first_round,
        live=live,
        events=_event_table(match.codec.codebook),
        hints=hints,
        shoe=isinstance(game, Blackjack),
        **match.backend.options,
        **_seat_keys(match),
        **(asdict(seed) if isinstance(seed, FairSeed) else {}),
    )
    read_back = _installed(header) if game.name in BUILT_IN else None
    if read_back in BUILT_IN.values() and read_back is not type(game):
        raise GameError(
            f"{type(game).__name__} would be read back as the built-in {game.name};"
            " give it a name of its own"
        )
    is_held = False
    with suppress(TypeError, ValueError, OverflowError):
        body = pack_header(header)
        is_held = configure(type(game), header_of(unpack_map(body)).rules) == game
    if not is_held:
        raise GameError(
            f"a log cannot hold the settings of {game!r}; give each a type among int, float, bool"
            " and str, and a value of that type"
        )
    return Opening(body, pack_tables(match))


def game_class(path: object, header: Header, given: type[BaseGame] | None) -> type[BaseGame]:
    """The class of the log's game. It is installed or given, so a log cannot make a file run."""
    kind = given or _installed(header)
    if kind is None:
        raise MissingGameError(
            f"{path} is a log of {header.game!r:.60}, which is not installed; give its file as"
            " --game FILE.py:NAME, or its class as game= in Python"
        )
    if kind.name != header.game:
        raise UsageError(f"{path} is a log of {header.game!r:.60}, not of {kind.name}")
    if not _fits(header, kind):
        raise UsageError(f"{path} is a log of another game that is also called {kind.name}")
    if header.version > kind.version:
        raise too_new(path, f"version {header.version} of the rules of {kind.name}")
    if header.version < kind.version:
        raise UsageError(
            f"{path} uses version {header.version} of the rules of {kind.name}, not version"
            f" {kind.version}; read it with that version of the game"
        )
    return kind


def match_of(path: object, header: Header, tables: bytes, given: type[BaseGame] | None) -> Match:
    """The match that the header and its tables describe."""
    kind = game_class(path, header, given)
    if isinstance(header.player, str) and header.player not in NAMED:  # it could name a file
        raise corrupt(path, f"in its header, {header.player!r:.60} is no player policy")
    try:
        game = configure(kind, header.rules)
        player = Player(None, header.name)
        match = match_for(game, player, seats=policies_in(header), live=header.live, recorded=True)
        match = match.with_indices(header.indices)
        check_start(match, header.first_round)
        if header.seed is None:
            match.backend.die()
    except (LimitError, GameError) as error:
        raise type(error)(f"cannot read {path}: {error}") from error
    except UsageError as error:
        raise corrupt(path, f"in its header, {error}{or_changed_code(kind)}") from error
    if [*map(label, match.policies)] != [*map(label, policies_in(header))]:
        raise corrupt(path, "its header lacks a policy")
    if header.rules.keys() != settings_of(game).keys():
        cause = f"its header lacks a setting that {game.name} has"
        raise corrupt(path, cause + or_changed_code(kind))
    if is_built_in(game) and header.format < 3 and has_added_rules(header):
        raise corrupt(path, f"its header has rules that format {header.format} does not know")
    # They are compared as text, since == would take True or 1.0 for 1.
    if repr(header.events) != repr(_event_table(match.codec.codebook)):
        raise corrupt(path, f"its table of events does not fit its rules{or_changed_code(kind)}")
    if not match.codec.declaration:
        return match
    if is_built_in(game) and (header.own or has_other_fingerprint(header, match)):
        raise corrupt(path, f"its header does not describe the built-in {game.name}")
    return with_tables(path, match, tables)


def has_other_fingerprint(header: Header, match: Match) -> bool:
    """Whether the header holds a hash of how its rules behaved, and today's rules give another."""
    declaration = match.codec.declaration
    return declaration is not None and declaration.fingerprint != header.fingerprint


def _packed(match: Match, optimal: str) -> bytes:
    assert match.codec.declaration
    return bytes(msgpack.packb({"moves": match.codec.declaration.moves, "optimal": optimal}))


def pack_tables(match: Match) -> bytes:
    """The record's content. Other kinds of game have none."""
    if not match.codec.declaration:
        return b""
    if len(content := _packed(match, " ".join(match.codec.best_moves()))) > MAX_CHUNK_BYTES:
        raise LimitError(
            f"the moves of {match.game.name} take more than the 16 MiB that a log allows"
        )
    return content


def with_tables(path: object, match: Match, content: bytes) -> Match:
    """The match, with each `optimal` replaced by its recorded moves."""
    start, text = len(_packed(match, "")) - 1, None
    with suppress(ValueError, msgpack.UnpackException):
        text = msgpack.unpackb(content[start:], max_array_len=0, max_map_len=0, max_ext_len=0)
    if not isinstance(text, str) or _packed(match, text) != content:
        raise corrupt(
            path, f"its table of moves does not fit its rules{or_changed_code(match.game)}"
        )
    seats = [seat for seat, policy in enumerate(match.policies) if policy == OPTIMAL]
    if len(tables := text.split(" ", len(seats))) != len(seats) and (seats or text):
        raise corrupt(path, "it does not have a table of best moves for each optimal seat")
    for seat, moves in zip(seats, tables, strict=False):
        match = match.with_policy(seat, Chart(OPTIMAL, moves))
    return match
