"""A seed that neither side can pick: a secret promised beforehand, and the player's word."""

import re
from hashlib import sha256

from attrs import field, frozen

from ..basics import MAX_NAME, UsageError

SECRET_BYTES = 32
DEFAULT_WORD = "luck"
"""The word that the web table uses when a browser sends none."""


def commitment_to(secret: bytes) -> str:
    """The secret's SHA-256, which the player is shown before they choose their word."""
    return sha256(secret).hexdigest()


@frozen
class FairSeed:
    """The seed that follows from the table's secret and the player's word.

    A new game needs a word. An empty one is allowed here only because old logs may have it.
    """

    secret: bytes = field(repr=False)
    word: str = ""

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.secret, bytes) or len(self.secret) != SECRET_BYTES:
            raise UsageError(f"a secret must be {SECRET_BYTES} bytes")
        is_text = isinstance(self.word, str) and not re.search(r"[\ud800-\udfff]", self.word)
        if not is_text or len(self.word) > MAX_NAME:
            raise UsageError(f"the word must be text of at most {MAX_NAME} characters")

    @property
    def commitment(self) -> str:
        return commitment_to(self.secret)

    @property
    def could_be_known(self) -> bool:
        """Whether one side could have known the seed before the game.

        With an empty word, the seed is the start of the commitment, which the player sees. The
        default word is known to the table when it chooses its secret.
        """
        return self.word in ("", DEFAULT_WORD)

    @property
    def seed(self) -> int:
        return int.from_bytes(sha256(self.secret + self.word.encode()).digest()[:8], "big")
