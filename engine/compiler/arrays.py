"""The types that compilers hand to kernels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..games.sources import Source, slots_of
from ..plain.draws import draws_per_word

U8 = NDArray[np.uint8]
U16 = NDArray[np.uint16]
U32 = NDArray[np.uint32]
U64 = NDArray[np.uint64]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]


class DrawSpec(NamedTuple):
    """All that a kernel knows of a source."""

    slots: int
    per_word: int
    depletes: bool

    @classmethod
    def of(cls, source: Source) -> "DrawSpec":
        slots = len(slots_of(source))
        return cls(slots, draws_per_word(slots), source.depletes)
