"""Amounts of money, which are counted in integers."""

TENTHS = 10
"""Every amount is a whole number of tenths of a stake."""


def in_stakes(tenths: int) -> float:
    """The amount in stakes. A whole number stays an `int`, so that it prints as one."""
    return tenths / TENTHS if tenths % TENTHS else tenths // TENTHS
