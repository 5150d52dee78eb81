"""Runs every example in the README and the docs. Lines that install or build are left to CI."""

import doctest
import io
import re
import shlex
import sys
from itertools import islice
from pathlib import Path

import pytest
from odd_games import ROOT

import twentyone.cli
from twentyone import engine
from twentyone.cli.app import main
from twentyone.cli.views.data import round_data
from twentyone.replays import open_log, record

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PACKAGES = (engine, twentyone.events, twentyone.replays, twentyone.cli)
SLOW = ("clusters", "counting", "designing", "experiments", "extending")
MOVES = "r\nh\nn\n" * 9
SCHEDULER = "tcp://127.0.0.1:8786"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def having(language):
    pages = [page for page in PAGES if blocks(page, language)]
    cases = [pytest.param(p, id=p.name, marks=[pytest.mark.slow] * (p.stem in SLOW)) for p in pages]
    return pytest.mark.parametrize("page", cases)


def says(output, excerpt):
    """Whether the output has these words. Three dots stand for any text."""
    parts = (re.escape(" ".join(part.split())) for part in excerpt.split("..."))
    return bool(excerpt.strip(". ") and re.search(".*".join(parts), output))


def script_of(page):
    """The page's shell blocks. A `text` block after one becomes its last command's comment."""
    script = ""
    for language, text in re.findall(
        r"^```(sh|text)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    ):
        script += text if language == "sh" else f"# prints: {' '.join(text.split())}\n"
    return script


@having("sh")
def test_the_commands_print_what_the_page_says(page, cli, request):
    """Under each `twentyone` line, the page quotes its output, or the file that `>` puts it in."""
    Path("docs").symlink_to(ROOT / "docs")
    script = script_of(page)
    if SCHEDULER in script:
        script = script.replace(SCHEDULER, request.getfixturevalue("cluster").scheduler_address)
    for line, excerpt in re.findall(
        r"^(.+)\n(?:# (?:prints|writes): (.*)\n)?", script, re.MULTILINE
    ):
        program, *arguments = shlex.split(line, comments=True) or [line]
        assert program in ("twentyone", "make", "python", "source", "pip", "dask")
        if program == "twentyone":
            assert excerpt, f"put a comment such as `# prints: WORDS` under {line}"
            saved = arguments[-1] if ">" in arguments else None
            ran = cli("", *arguments[: -2 if saved else None], typed=MOVES)
            if saved:
                Path(saved).write_text(ran.out)
            assert ran.code == 0, (line, ran.err)
            assert says(ran.words, excerpt), (line, excerpt, ran.out)


@having("pycon")
def test_the_python_sessions_print_what_they_show(page):
    Path("docs").symlink_to(ROOT / "docs")
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted and not failed


@pytest.mark.parametrize("name", ["extending", "designing"])
def test_the_code_that_a_guide_shows_is_in_an_example(name):
    examples = "".join(path.read_text("utf-8") for path in ROOT.glob("docs/examples/*.py"))
    shown = blocks(ROOT / f"docs/{name}.md", "python")
    assert shown and [code for code in shown if code not in examples] == []


def reference_rows(package):
    """For each row under the package's heading: the names that it is about, and its text."""
    page = (ROOT / "docs/reference.md").read_text("utf-8")
    section = page.split(f"\n## {package.__name__}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", section, re.MULTILINE)
    return [(re.findall(r"`(\w+)", names), text) for names, text in rows]


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_the_reference_lists_just_the_public_names(package):
    listed = [name for names, _ in reference_rows(package) for name in names]
    assert sorted(listed) == sorted(package.__all__)


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.__name__)
def test_the_attributes_in_the_reference_exist(package):
    """They are the names that follow a colon."""
    for names, text in reference_rows(package):
        attributes = set(re.findall(r"`(\w+)", text.partition(": ")[2]))
        for name in names:
            assert attributes <= set(dir(getattr(package, name))), name


def test_the_files_that_the_architecture_page_names_exist():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    paths = re.findall(r"`((?:events|engine|replays|cli|tests)/[\w/.]*)`", page)
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []


def test_the_classroom_table_works(cli, monkeypatch):
    rows = re.findall(r"\| `twentyone (.*?)` \| `(.*?)` \|", PAGES[0].read_text("utf-8"))
    assert len(rows) == 5
    shown, values = [], []
    for line, call in rows:
        shown.append(cli(line, typed=MOVES).words)
        monkeypatch.setattr(sys, "stdin", io.StringIO(MOVES))
        values.append(eval(call, vars(engine) | {"main": main}))
    assert re.search(r"rolls \d: .*Final score", shown[0]) and values[0] == 0
    assert re.search(r"rolls \d\+\d: .*Final score", shown[2]) and values[2] == 0
    for place, rule in ((1, 19), (3, 17)):
        assert all(
            f"The dealer should hold on {rule}." in text for text in (shown[place], values[place])
        )
    wins, losses = map(int, re.search(r"Wins: (\d+) Ties: 0 Losses: (\d+)$", shown[4]).groups())
    assert wins + losses == values[4].wins + values[4].losses == 1000
    assert [wins, values[4].wins] == pytest.approx([716, 716], abs=86)  # six standard errors


def test_the_format_pages_reader_and_generator_agree_with_the_product():
    page = {}
    exec("\n".join(blocks(ROOT / "docs/format.md", "python")), page)
    for game in (engine.Dice(dice=3), engine.Solitaire(17), engine.Dice(target=90)):
        record("run.t21", game, 60, seed=2**63 + 1, first_round=2**32 - 30, force=True)
        rounds = [round_data(each)["events"] for each in open_log("run.t21")]
        for read, events in zip(page["read_rounds"]("run.t21"), rounds, strict=True):
            assert [(e["type"], e.get("card"), tuple(e.get("faces", ()))) for e in read] == [
                (e["type"], e.get("card"), tuple(e.get("faces", ()))) for e in events
            ]
    for number, events in enumerate(rounds, 2**32 - 30):
        for stream, seat in enumerate(("player", "dealer")):
            faces = [e["faces"][0] for e in events if e.get("seat") == seat and "faces" in e]
            assert faces == list(islice(page["one_die"](2**63 + 1, number, stream), len(faces)))


def test_the_format_pages_shoe_deals_the_recorded_cards():
    page, seed, first = {}, 2**63 + 1, 2**32 + 1
    exec("\n".join(blocks(ROOT / "docs/format.md", "python")), page)
    record("run.t21", engine.Blackjack(2), 60, seed=seed, first_round=first)
    shoes = []
    for event in (event for events in page["read_rounds"]("run.t21") for event in events):
        shoes += [[]] * (event["type"] == "shuffled")
        shoes[-1] += [event["card"]] if "card" in event else []
    assert len(shoes) > 3
    for place, cards in enumerate(shoes):
        drawn = islice(page["shoe"](seed, first, place, 2), len(cards))
        assert cards == [str(engine.CardDeck().outcomes[card]) for card in drawn]


def test_the_classroom_pages_check_gives_the_products_seed():
    page, fair = {}, engine.FairSeed(bytes(range(32)), "Glück")
    exec(*blocks(ROOT / "docs/classroom.md", "python"), page)
    assert page["seed_of"](fair.commitment, fair.secret.hex(), fair.word) == fair.seed


def anchor_of(heading):
    """As GitHub makes it: without punctuation, and with dashes for spaces."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / path if path else page).read_text("utf-8", "replace")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert not anchor or anchor in [*map(anchor_of, headings)]
