"""A seed that neither side can pick: a secret promised beforehand, and the player's word."""

import re
from hashlib import sha256

from attrs import field, frozen

from ..basics import MAX_NAME, UsageError

SECRET_BYTES = 32


def commitment_to(secret: bytes) -> str:
    """What the player is shown before they choose their word."""
    return sha256(secret).hexdigest()


@frozen
class FairSeed:
    """Give it a word: with an empty one, the seed is the first 16 digits of the commitment."""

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
    def seed(self) -> int:
        return int.from_bytes(sha256(self.secret + self.word.encode()).digest()[:8], "big")
