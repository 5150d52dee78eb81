"""Numbers, ranges and policies as people type them."""

import re
import unicodedata
from decimal import Decimal
from inspect import signature
from itertools import product
from math import prod
from pathlib import PurePath
from typing import Any

from twentyone.engine import LimitError, Policy, UsageError
from twentyone.engine.inputs import folded, load_from_file
from twentyone.engine.limits import MAX_CELLS
from twentyone.engine.rules import BASIC, CHASE, HUMAN, OPTIMAL, RANDOM, is_chart_file, named

_NUMBER = re.compile(
    r"""(?P<digits> [+-]?
            ( \d+ (_\d+)* | \d{1,3} (?P<mark>[, ']) \d{3} ((?P=mark)\d{3})* )
            (\.\d+)? (e\+?\d{1,2})? )
        [ ]? (?P<unit>[kmbgt]?)""",
    re.VERBOSE,
)
_UNITS = {"": 0, "k": 3, "m": 6, "b": 9, "g": 9, "t": 12}
_DASH = re.compile(r"(?<=\S) ?(?:[-\u2010-\u2015\u2212]|\.\.| to ) ?")


def tidy(text: str) -> str:
    """The text without wide forms, a byte order mark or space around it.

    Raised, lowered and circled digits stay as they are, since ten to the sixth is not 106.
    """
    plain = (
        c if c.isnumeric() and not c.isdecimal() else unicodedata.normalize("NFKC", c) for c in text
    )
    return unicodedata.normalize("NFC", "".join(plain)).replace("\ufeff", "").strip()


def number(what: str, text: str) -> int:
    """A whole number typed as 1000000, 1_000_000, 1,000,000, 1e6 or 1M."""
    typed = tidy(text).lower()
    if re.fullmatch(r"\d{1,3}\.\d{3}", typed):
        raise UsageError(f"{what} {text!r} could mean two numbers; write it without the dot")
    if len(typed) < 100 and (found := _NUMBER.fullmatch(typed)):
        top, bottom = Decimal(re.sub("[_, ']", "", found["digits"])).as_integer_ratio()
        whole, rest = divmod(top * 10 ** _UNITS[found["unit"]], bottom)
        if not rest:
            return int(whole)
    raise UsageError(f"{what} must be a whole number, such as 17, 1,000 or 1M, not {text!r:.60}")


def optional_number(what: str, text: str | None) -> int | None:
    return None if text is None else number(what, text)


def span(what: str, text: str) -> range:
    """One number, or the numbers A-B."""
    if not all(typed := _DASH.split(tidy(text), maxsplit=1)):
        raise UsageError(f"{what} takes a number, or a range with both its ends, not {text!r:.60}")
    ends = [number(what, end) for end in typed]
    if ends[0] > ends[-1]:
        raise UsageError(f"the range {text!r} of {what} runs backward; write {ends[-1]}-{ends[0]}")
    return range(ends[0], ends[-1] + 1)


def spread(text: str) -> int:
    """The highest stake, typed as 12, 1-12 or 1:12."""
    return number("--bet-spread", re.sub(r"^1 ?(-|:|to) ?", "", folded(tidy(text))))


def risk(text: str) -> float:
    """A chance typed as 5%, 5 or 0.05."""
    if found := re.fullmatch(r"(\d*[.,]?\d+) ?(%?)", tidy(text)):
        typed = float(found[1].replace(",", "."))
        if 0 < (chance := typed / 100 if found[2] or typed >= 1 else typed) < 1:
            return chance
    raise UsageError(f"--risk takes a chance between 0% and 100%, such as 5%, not {text!r:.60}")


def _items(
    what: str, text: str, example: str = "a number, a range such as 15-21, or a list"
) -> list[str]:
    items = [item.strip() for item in re.split("[,;\uff0c]", text) if item.strip()]
    if not items:
        raise UsageError(f"{what} is empty; give {example}")
    return items


def numbers(what: str, text: str) -> list[int]:
    """A list of numbers and ranges, such as 1,11,17-21."""
    parts = [
        part
        for item in _items(what, text)
        for part in _DASH.sub("-", item).replace("/", " ").split()
    ]
    spans = [span(what, part) for part in parts or [text]]
    if sum(part.stop - part.start for part in spans) > MAX_CELLS:
        raise LimitError(f"{what} lists more than {MAX_CELLS:,} values; give a shorter range")
    return [value for part in spans for value in part]


def _parameter_values(name: str, text: str) -> list[Any]:
    """Whole numbers, which may come as ranges, other numbers, truth values or words."""
    values: list[Any] = []
    for word in map(tidy, text.split("/")):
        if not word:
            raise UsageError(f"the parameter {name} lacks a value; write it as {name}=3 or 3/5/8")
        if re.fullmatch(r"[+-]?(\d*\.\d+(e-?\d+)?|\d+e-\d+)", word):
            values.append(float(word))
        elif re.match(r"[+-]?\d", word):
            values += numbers(name, word)
        else:
            values.append({"true": True, "false": False}.get(word.lower(), word))
    return [*dict.fromkeys(values)]


def _functions(text: str) -> list[Policy]:
    """The function of FILE.py:NAME, once for each set of values in any :KEY=VALUES after that."""
    file, mark, rest = text.rpartition(".py:")
    own_name, *typed = rest.split(":") if mark else [rest]
    function = load_from_file(reference := file + mark + own_name)
    if not callable(function):
        raise UsageError(f"{reference} is not a function; a policy maps a state to a move")
    pairs = [part.partition("=") for part in typed]
    values = {key.strip(): _parameter_values(key, value) for key, _, value in pairs}
    if len(values) < len(pairs):
        raise UsageError(f"{text} gives a parameter twice; list its values as 3/5/8")
    if values:
        try:
            signature(function).bind_partial(None, **values)
        except (TypeError, ValueError) as error:
            raise UsageError(f"{reference} does not take these parameters: {error}") from None
    if prod(map(len, values.values())) > MAX_CELLS:
        raise LimitError(f"{text} stands for more than {MAX_CELLS:,} policies; give fewer values")
    start = PurePath(reference).name  # no folder, so that digests are portable
    settings = (dict(zip(values, each, strict=True)) for each in product(*values.values()))
    return [
        named(function, ":".join([start, *(f"{k}={v}" for k, v in each.items())]), each)
        for each in settings
    ]


def policy(what: str, text: str) -> Policy:
    """A threshold, a named policy, a chart's file, or the function that FILE.py:NAME names."""
    if is_chart_file(text.strip()):
        return text.strip()
    if ".py" in text:
        if len(found := _functions(text.strip())) > 1:
            raise UsageError(f"{what} takes one policy here, not {len(found)}; compare with sweep")
        return found[0]
    if (word := tidy(text).lower()) in (OPTIMAL, CHASE, BASIC, RANDOM, HUMAN):
        return word
    try:
        return number(what, text)
    except UsageError:
        raise UsageError(
            f"{what} takes one threshold, optimal, random, chase, basic, FILE.csv or FILE.py:NAME,"
            f" not {text!r:.60}"
        ) from None


def policies(what: str, text: str) -> list[Policy]:
    """A list of policies, in which thresholds may come as ranges."""
    found: list[Policy] = []
    items = _items(what, text)
    for before, item in zip(["", *items], items, strict=False):
        is_file = ".py" in item or is_chart_file(item)
        is_numeric = not is_file and any(letter.isdigit() for letter in item)
        if is_numeric and ".py:" in before and "=" in before.rpartition(".py:")[2]:
            raise UsageError(
                f"in {what}, {item} could be a threshold or one more value of the parameter; write"
                f" {item},{before} or {before}/{item}"
            )
        if ".py" in item and not is_chart_file(item):
            found += _functions(item)
        else:
            found += numbers(what, item) if is_numeric else [policy(what, item)]
    return found


def fields(what: str, text: str) -> list[Any]:
    """A list of fields, in which FILE.py:NAME stands for the reducer that it names."""
    found = []
    for item in _items(what, text, "a field such as player_first"):
        found.append(load_from_file(item) if ".py" in item else tidy(item))
        if ".py" in item and not callable(found[-1]):
            raise UsageError(f"{item} is not a function; a reducer takes a value and an event")
    return found


def faces(text: str, joined: int) -> list[int]:
    """A roll typed as 4, "3 5", 3,5 or 3+5. So many digits may also be joined, as in 35."""
    typed = re.findall(r"[^\s,;+/&]+", re.sub(r"(?<=\d) ?(-|and) ?", " ", text))
    if not typed or not all(re.fullmatch(r"-?\d{1,9}", each) for each in typed):
        raise UsageError(f"{text!r:.20} is no roll; type what each die shows, or q to quit")
    is_joined = joined > 1 and len(typed) == 1 and typed[0].isdigit() and len(typed[0]) == joined
    return [*map(int, typed[0] if is_joined else typed)]


def name(text: str) -> str:
    """A person's name in one spelling, so that their games pool."""
    return unicodedata.normalize("NFC", text).strip()
