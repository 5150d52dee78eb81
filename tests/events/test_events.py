import msgpack
import pytest
from attrs.exceptions import FrozenInstanceError

from twentyone.engine import CardDeck, Die
from twentyone.events import Card, Dealt, Held, Outcome, Rolled, Seat, Settled
from twentyone.events.codebook import (
    Codebook,
    UnknownCodeError,
    count_rounds,
    skip_rounds,
    split_rounds,
)
from twentyone.events.wire import converter, event_data

WIDE = Codebook(event for seat in Seat for event in Die(6, 4).events(seat))


def test_an_event_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Held(Seat.PLAYER).seat = Seat.DEALER


def test_events_have_fixed_wire_forms():
    dealt = event_data(Dealt(Seat.PLAYER, Card("10", "H")))
    assert dealt == {"type": "dealt", "seat": "player", "card": "10H"}
    assert event_data(Settled(Outcome.TIE)) == {"type": "settled", "outcome": "tie"}


def test_there_are_52_cards_and_no_others():
    assert len(set(map(str, CardDeck().outcomes))) == 52
    with pytest.raises(ValueError, match="rank"):
        Card("1", "H")


@pytest.mark.parametrize(
    ("value", "kind"), [(True, int), (3.9, int), ("4", int), (5, bytes), ("no", bool)]
)
def test_plain_data_is_never_coerced(value, kind):
    with pytest.raises(TypeError):
        converter().structure(value, kind)


def test_only_settled_has_a_byte_below_three():
    ending = {event for event, packed in WIDE.packed.items() if min(packed) < 3}
    assert ending == set(map(Settled, Outcome))


def test_wide_codes_are_ordinary_msgpack():
    assert len(WIDE.events) == 7 + 2 * 6**4
    assert all(msgpack.unpackb(WIDE.packed[event]) == code for code, event in WIDE.events.items())
    assert WIDE.decode(WIDE.encode(WIDE.events.values())) == tuple(WIDE.events.values())


def test_rounds_are_found_without_decoding():
    one = WIDE.encode([Rolled(Seat.DEALER, (6, 6, 6, 6)), Settled(Outcome.WIN)])
    two = WIDE.encode([Settled(Outcome.LOSS)])
    assert count_rounds(one + two + one) == 3
    assert [skip_rounds(one + two + one, n) for n in range(4)] == [0, 4, 5, 9]
    assert list(split_rounds(one + two + b"\x07")) == [one, two]


@pytest.mark.parametrize(
    "data", [b"\xcc\x07", b"\xcd\x03", b"\xc3", b"\xc1", b"\xff", b"\x90", b"\xa1\xff"]
)
def test_other_bytes_are_no_events(data):
    with pytest.raises(UnknownCodeError):
        WIDE.decode(data)
