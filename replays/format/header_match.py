"""From a match to the header that describes it, and back."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgpack
from attrs import asdict

from twentyone.engine import BaseGame, FairSeed, GameError, LimitError, Player, UsageError
from twentyone.engine.games import BUILT_IN, installed_game
from twentyone.engine.matches import Match, check_start
from twentyone.engine.rounds import GENERATOR, die_of
from twentyone.engine.rules import NAMED, configure, settings_of
from twentyone.engine.seating import has_shoe, match_for
from twentyone.events.codebook import Codebook
from twentyone.events.wire import event_data

from ..errors import corrupt, or_changed_code
from .header import NEWEST_FORMAT, REAL_DICE, Header, header_of, pack_header, too_new, unpack_map


@lru_cache(maxsize=16)
def _event_table(codebook: Codebook) -> list[dict[str, Any]]:
    table = [{"code": code, **event_data(event)} for code, event in codebook.events.items()]
    return list(unpack_map(msgpack.packb(table)))  # as a reader will see it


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
    with suppress(TypeError, ValueError, OverflowError):
        body = pack_header(header)
        if configure(type(game), header_of(unpack_map(body)).rules) == game:
            return body
    raise GameError(
        f"a log cannot hold the settings of {game!r}; give each a type among int, float, bool and"
        " str, and a value of that type"
    )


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
        raise too_new(path, f"version {header.version} of the rules of {kind.name}")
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
        cause = f"its header lacks a setting that {game.name} has"
        raise corrupt(path, cause + or_changed_code(kind))
    # They are compared as text, since == would take True or 1.0 for 1.
    if repr(header.events) != repr(_event_table(match.codec.codebook)):
        raise corrupt(path, f"its table of events does not fit its rules{or_changed_code(kind)}")
    return match
