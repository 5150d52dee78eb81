"""Conditions such as `dealer_draws>=4`. They are parsed, and never run as code."""

import operator
import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from attrs import frozen

from ..errors import UsageError
from .fields import Field

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SIGNS = str.maketrans({"\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u2212": "-"})
QUOTES = "'\"\u2018\u2019\u201c\u201d"
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_CONDITION = re.compile(r"([^<>=!]+?)\s*(==|<>|[<>!]=|[<>=])\s*([^<>=!]+)")
_NUMBER = re.compile(r"[+-]?\d{1,18}(\.\d{1,18}|/[1-9]\d{0,17})?")


@frozen
class Condition:
    field: Field
    sign: str
    wanted: Any

    def holds(self, value: Any) -> bool:
        """Whether a round whose field has this value meets it. `None` meets no condition."""
        try:
            return value is not None and bool(COMPARISONS[self.sign](value, self.wanted))
        except TypeError:
            raise UsageError(f"{self} cannot be tested on the value {value!r:.60}") from None

    def __str__(self) -> str:
        wanted = str(self.wanted).lower() if isinstance(self.wanted, bool) else self.wanted
        return f"{self.field.name} {self.sign} {wanted}"


def _unquoted(text: str) -> str:
    """The text without wide forms, or the quotes that cmd.exe and word processors leave on it."""
    narrow = (unicodedata.normalize("NFKC", c) if c > "\uff00" or c.isspace() else c for c in text)
    return "".join(narrow).strip(f"{QUOTES} \t\r\n\ufeff")


def field_named(name: str, known: Mapping[str, Field]) -> Field:
    """The field of that name, in any letter case and with dashes or spaces for underscores."""
    spelt = re.sub(r"[\s-]+", "_", _unquoted(name))
    if found := known.get(spelt) or known.get(spelt.lower()):
        return found
    raise UsageError(f"there is no field {name.strip()!r:.60}; the fields are {', '.join(known)}")


def _wanted(field: Field, sign: str, text: str) -> object:
    word = text.lower()
    if word in ("null", "none"):
        raise UsageError(
            "a missing value meets no condition; for a seat that never drew, ask for dealer_draws=0"
        )
    if read := TRUTHS.get if field.kind is bool else field.read:
        if (value := read(word)) is not None and sign in ("=", "!="):
            return value
        takes = field.takes or "true or false"
        raise UsageError(f"{field.name} takes = or != with {takes}, not {sign} {text!r:.60}")
    if _NUMBER.fullmatch(text):
        return int(text) if text.lstrip("+-").isdigit() else float(Fraction(text))
    if field.kind is not object:
        raise UsageError(f"{field.name} is a number, so it cannot be compared with {text!r:.60}")
    return {"true": True, "false": False}.get(word, text)


def parse_condition(text: str, known: Mapping[str, Field]) -> Condition:
    """The condition that this text states about one of the known fields."""
    typed = _unquoted(text).translate(SIGNS) if isinstance(text, str) else ""
    if re.fullmatch(r"[\w-]+", typed):
        name = field_named(typed, known).name
        raise UsageError(
            f"the condition {name} has no comparison. A shell takes < and > for itself, so put it"
            f' in quotes, as in --where "{name}>=4"'
        )
    if not (parts := _CONDITION.fullmatch(typed)):
        raise UsageError(
            f"{text!r:.60} is no condition; write a field, one of {' '.join(COMPARISONS)} and a"
            ' value, as in "dealer_draws>=4", and give each condition on its own'
        )
    field, sign = field_named(parts[1], known), {"==": "=", "<>": "!="}.get(parts[2], parts[2])
    return Condition(field, sign, _wanted(field, sign, _unquoted(parts[3])))
