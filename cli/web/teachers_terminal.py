"""Notes for whoever started the table."""

from contextlib import suppress

from ..terminal import note


def tell_teacher(text: str) -> None:
    """The table goes on if this fails, as it does when the output goes to the full disk."""
    with suppress(OSError):
        note(text)
