"""What a log says about itself, in a terminal."""

from twentyone.engine.rules import label, policy_words
from twentyone.engine.stats import value_words
from twentyone.engine.text import plural, sentence
from twentyone.replays import Info
from twentyone.replays.format.header import named_policies

from ..terminal import paragraph, say, wrapped


def show_info(info: Info) -> None:
    header = info.header
    settings = (f"{name.replace('_', ' ')} = {value_words(v)}" for name, v in header.rules.items())
    no_seed = "withheld while the game can still go on" if info.seed_withheld else "none"
    seats = ((sentence(name), policy) for name, policy in named_policies(header).items())
    facts = {
        "Game": f"{header.game}, version {header.version} of its rules",
        "Settings": ", ".join(settings),
        **{name: policy_words(label(each)) for name, each in seats if each is not None},
        "Indices": header.indices
        and f"{header.indices}: {plural(len(header.indices.plays), 'play')}",
        "Name": header.name,
        "Hints": header.hints and "were shown",
        "Seed": no_seed if header.seed is None else str(header.seed),
        "Secret": header.secret and header.secret.hex(),
        "Word": header.word,
        "First round": f"{header.first_round:,}",
        "File": f"{info.size:,} bytes, in format {header.format}, drawn by {header.generator}",
        "Digest": info.digest,
    }
    for name, value in facts.items():
        if value:
            for place, line in enumerate(wrapped(str(value), 13)):
                say(f"{'' if place else name:<12} {line}")
    kind = "live game" if header.live else "simulation"
    checked = "No byte of it is damaged" if info.checked else "Only its start and end were read"
    say()
    paragraph(
        f"This is {'a complete' if info.complete else 'an unfinished'} {kind} of"
        f" {plural(info.rounds, 'round')}. {checked}; `twentyone audit` checks every round.",
        bold=True,
    )
