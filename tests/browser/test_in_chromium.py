"""Plays and replays in a real browser. `make browser` runs this, and `make test` does not."""

import os
import re
import shutil
import time
from functools import partial
from random import Random

import pytest
from odd_games import ROOT
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from web_table import (
    A_PAIR_AGAINST_AN_ACE,
    THREE_SPLITS_AND_FOUR_HITS,
    TWENTY_AGAINST_A_NATURAL,
    Server,
    Visitor,
    with_known_secrets,
)

from twentyone.replays import audit, open_log

FLAGS = """headless disable-gpu no-first-run disable-sync
    disable-background-networking disable-component-update"""
PHONES = [(740, 330), (568, 320), (375, 553), (320, 500), (360, 640), (390, 750)]
# A card or die counts as in view if its rank or its first pip is, since cards may overlap.
OUT_OF_VIEW = """
    const inPlay = ".far > .hand, .hand.active, .hands > .hand:first-child:not(.several > *)";
    const wanted = `:is(${inPlay}) :is(.card b, .die, .total), .bet, :is(.moves, .quiz) button`;
    return [...document.querySelectorAll(wanted)].filter((it) => {
        const box = it.getBoundingClientRect(), whole = it.closest(".card") || it;
        return [box.top + 2, box.bottom - 2].some((y) =>
            !whole.contains(document.elementFromPoint(box.left + box.width / 2, y)));
    }).map((it) => it.outerHTML);
"""

FINGER = """
    const control = arguments[0];
    control.scrollIntoView({block: "nearest"});
    const box = control.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2;
    return control.contains(document.elementFromPoint(x, y)) && {x, y};
"""
INNER_SCROLL_BOXES = """
    return [...document.querySelectorAll("main *")].filter((it) =>
        /auto|scroll/.test(getComputedStyle(it).overflowY)
        && (it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1)).length;
"""
EXAMPLES = ROOT / "docs/examples"
GAMES = [
    *("dice", "dice --dice 2", "solitaire --lower-bound 17", "blackjack", "pig --rule goal=30"),
    f"{EXAMPLES}/farkle.py:Farkle --rule goal=1500",
    f"{EXAMPLES}/wheel.py:Wheel --seat human --seat human",
    *(
        f"{EXAMPLES}/{name}"
        for name in (
            *("baccarat.py:Baccarat", "matches.py:Matches", "shut_the_box.py:ShutTheBox"),
            *("charlie.py:Charlie", "push_22.py:Push22", "hit_or_stand.py:HitOrStand"),
            *("seven_and_a_half.py:SevenAndAHalf", "pig.py:Pig"),
        )
    ),
]


class Tab:
    def __init__(self, driver):
        self.driver, self.clock = driver, 0

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return " ".join(self.all(selector)[0].get_attribute("textContent").split())

    def leave(self, act):
        """Does something that loads a page, and waits for that page."""
        self.driver.execute_script("document.body.isOld = true")
        act()
        is_new = "return !document.body.isOld && document.readyState == 'complete'"
        WebDriverWait(self.driver, 90, 0.02, Exception).until(lambda d: d.execute_script(is_new))
        assert self.driver.execute_script(
            "return document.documentElement.scrollWidth <= innerWidth"
        )

    def press(self, key):
        self.leave(ActionChains(self.driver).send_keys(key).perform)

    def wait_out_a_double_tap(self):
        self.driver.execute_async_script("setTimeout(arguments[0], 550)")

    def tap(self, selector, place=0):
        """Scrolls to a control, checks that nothing covers it, and touches it."""
        finger = self.driver.execute_script(FINGER, self.all(selector)[place])
        assert finger, f"{selector} is covered"
        self.clock = max(self.clock + 0.6, time.time())  # no tap is the second half of another

        def touch():
            for kind, points in (("touchStart", [finger]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points, "timestamp": self.clock}
                self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", event)

        self.leave(touch)

    def keep_still(self):
        still = {"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", still)

    def bottom_of(self, selector):
        script = "return arguments[0].getBoundingClientRect().bottom + scrollY"
        return self.driver.execute_script(script, self.all(selector)[-1])

    def wait_for(self, selector):
        WebDriverWait(self.driver, 90, 0.1, Exception).until(lambda _: self.all(selector))

    def resize(self, width, height, *, mobile):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": mobile})

    def touch(self, selector, when):
        """`when` is the time at which the screen says that it was touched."""
        box = self.all(selector)[0].rect
        finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [finger]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": when}
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", event)

    def look_at(self, visitor):
        """Opens that visitor's game."""
        name, value = visitor.cookie.split("=")
        cookie = {"name": name, "value": value, "url": visitor.server.link}
        self.driver.execute_cdp_cmd("Network.setCookie", cookie)
        self.leave(lambda: self.driver.get(visitor.server.link + visitor.game[1:]))

    def click(self, selector):
        self.wait_out_a_double_tap()
        self.leave(self.all(selector)[0].click)

    def start(self, server, game):
        self.leave(lambda: self.driver.get(server.link))
        self.all("[name=name]")[0].send_keys("Ada")
        self.all(f".offer:has([value={game}])")[0].click()
        self.click(".big")


@pytest.fixture
def browser():
    assert shutil.which("chromedriver"), "install Chromium and its driver"
    options = ChromeOptions()
    for flag in FLAGS.split():
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it
    with Chrome(options, ChromeService(shutil.which("chromedriver"))) as driver:
        yield Tab(driver)
        assert [entry for entry in driver.get_log("browser") if entry["level"] == "SEVERE"] == []


@pytest.fixture(params=[(360, 700), (1280, 760)], ids=["phone", "laptop"])
def tab(browser, request):
    browser.resize(*request.param, mobile=False)
    return browser


def test_a_double_tap_across_a_page_load_is_one_move(browser):
    browser.resize(375, 667, mobile=True)
    with Server(with_known_secrets("class")) as server:
        (ada := Visitor.knowing_the_secrets(server)).start(nonce="taps", word="x")
        browser.look_at(ada)
        for moves, gap in enumerate((0.15, 0.22, 0.3), 1):
            browser.wait_out_a_double_tap()
            first = time.time()
            browser.leave(partial(browser.touch, "[value=draw]", first))
            browser.driver.execute_script("onclick = (event) => { window.tap = event; }")
            browser.touch("[value=draw]", first + gap)
            browser.wait_out_a_double_tap()
            assert ada.get(ada.game).hidden["turn"] == f"1.{moves}"
            assert browser.driver.execute_script("return tap.pointerType") == "touch"


@pytest.mark.parametrize(
    ("nonce", "moves"),
    [
        (A_PAIR_AGAINST_AN_ACE, "insure split split"),
        (THREE_SPLITS_AND_FOUR_HITS, "split split split hit hit hit hit double stand stand"),
    ],
    ids=["insured", "four hands"],
)
def test_on_a_phone_the_hand_the_up_card_and_the_moves_are_in_view(browser, nonce, moves):
    browser.keep_still()
    with Server(with_known_secrets("class")) as server:
        ada = Visitor.dealt(server, nonce, name="W" * 40, hints="on")
        for move in moves.split():
            browser.look_at(ada)
            for size in PHONES:
                browser.resize(*size, mobile=True)
                browser.driver.execute_script("scrollTo(0, 0)")
                assert browser.driver.execute_script(OUT_OF_VIEW) == [], (size, move)
                assert browser.driver.execute_script("return innerWidth") == size[0]
            assert move in ada.page.moves
            ada.move(move)


def test_dice_by_keyboard_then_the_review_and_its_replay(tab):
    with Server("class") as server:
        tab.start(server, "dice")
        tab.press("r")
        tab.driver.back()
        assert tab.driver.current_url == server.link  # a move has added nothing to the history
        tab.driver.forward()
        tab.leave(tab.driver.refresh)
        assert len(tab.all(".die")) == 2
        tab.wait_out_a_double_tap()
        tab.leave(ActionChains(tab.driver).double_click(tab.all("[value=draw]")[0]).perform)
        assert len(tab.all(".die")) == 3 and not tab.all(".notice")
        tab.press("h")
        tab.press(Keys.ENTER)
        assert "round 2" in tab.text("h1")
        tab.click(".foot .button")
        tab.click(".choices button")
        log = open_log(next(server.folder.glob("*.t21")))
        assert audit(log) and tab.text("#secret") == log.header.secret.hex()
        tab.leave(tab.driver.find_element(By.PARTIAL_LINK_TEXT, "Replay the game").click)
        tab.press("]")
        tab.press("[")
        for _ in log[1].events[1:]:
            tab.press(Keys.ARROW_LEFT)
        assert tab.text("#news").startswith(f"You roll {log[1].events[0].faces[0]}:")
        tab.press(Keys.ARROW_RIGHT)
        assert tab.driver.current_url.endswith("/rounds/1?event=2") and len(tab.all(".die")) == 2


def test_blackjack_by_button_and_the_class_page(tab):
    with Server("class") as server:
        tab.start(server, "blackjack")
        while "round 6" not in tab.text("h1"):
            assert len(tab.all(".card.back")) == (not tab.all("[value=deal]"))
            tab.click(
                "[value=split]"
                if tab.all("[value=split]")
                else "[value=stand], [value=decline], [value=deal]"
            )
        tab.click(".foot .button")
        tab.click(".choices button")
        tab.leave(lambda: tab.driver.get(server.teachers_link))
        assert tab.text(".ranking th[scope=row]") == "done Ada"
        tab.click("th a")
        assert "Audit: ok." in tab.text(".summary")
        tab.leave(tab.driver.find_element(By.PARTIAL_LINK_TEXT, "Replay").click)
        assert len(tab.all(".card")) >= 4


def test_on_a_phone_the_count_is_asked_for_beside_the_last_cards(browser):
    browser.keep_still()
    with Server(with_known_secrets("class"), "--indices illustrious-18") as server:
        ada = Visitor.dealt(server, "1", quiz="on")
        while ada.page.moves:
            ada.move(next(m for m in ("stand", "decline", "deal") if m in ada.page.moves))
        browser.look_at(ada)
        for size in PHONES:
            browser.resize(*size, mobile=True)
            browser.driver.execute_script("scrollTo(0, 0)")
            assert browser.driver.execute_script(OUT_OF_VIEW) == [], size
        assert browser.driver.switch_to.active_element == browser.all("[name=count]")[0]
        browser.all("[name=count]")[0].send_keys("99")
        browser.all("[name=minus]")[0].click()
        browser.click(".quiz button")
        assert browser.text(".answered:not(.right)").endswith("You have 0 of 1 counts right.")


def test_the_browser_makes_up_a_word_even_if_the_player_clears_it(browser):
    browser.resize(360, 640, mobile=True)
    with Server("class") as server:
        browser.leave(lambda: browser.driver.get(server.link))
        shown = browser.all("[name=word]")[0].get_property("value")
        browser.all("[name=name]")[0].send_keys("Ada")
        browser.click(".big")
        browser.leave(lambda: browser.driver.get(server.link))
        browser.all("summary")[0].click()
        browser.all("[name=word]")[0].clear()
        browser.click(".big")
        words = {open_log(log).header.word for log in server.folder.glob("*.t21")}
    assert shown in words and [len(word) for word in words] == [16, 16]


def play_to_the_end(tab, game, width, look=lambda name: None):
    """Plays a round by touch, with seeded whims, and ends the game. `look` sees each page."""
    tab.keep_still()
    tab.resize(width, {320: 568, 390: 750}[width], mobile=True)
    whim = Random(width)
    with Server(with_known_secrets(f"class-{width}"), f"--game {game}") as server:
        tab.look_at(Visitor(server, "twentyone=" + "0" * 32, "/"))
        assert tab.bottom_of(".big") <= 568
        for field, name in zip(
            tab.all("[name=name], [name=partner]"), ("Ada", "Ben"), strict=False
        ):
            field.send_keys(name)
        fix_the_seed = "for (it of arguments[0]) it.value = arguments[1]"
        tab.driver.execute_script(fix_the_seed, tab.all("[name=nonce], [name=word]"), str(width))
        look("start")
        tab.wait_out_a_double_tap()
        tab.tap(".big")
        tab.wait_out_a_double_tap()
        while not tab.all("[value=deal]"):
            look("table")
            assert tab.driver.execute_script(INNER_SCROLL_BOXES) == 0
            buttons = "[name=move], [name=stage]"
            tab.tap(buttons, whim.randrange(len(tab.all(buttons))))
        look("ending")
        assert tab.all(".felt :is(.die, .card, .tile)") and tab.all(".news:is(.win, .tie, .loss)")
        tab.tap(".foot .button")
        tab.wait_out_a_double_tap()
        tab.tap(".choices button")
        look("review")
        assert tab.driver.execute_script(INNER_SCROLL_BOXES) == 0
        assert tab.text(".choices .button") == "Download the log"
        tab.driver.get("about:blank")  # a live page would miss the server


@pytest.mark.parametrize("width", [320, 390])
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.rpartition("/")[2])
def test_every_game_is_played_to_its_end_by_touch(browser, game, width):
    play_to_the_end(browser, game, width)


def test_name_game_and_play_fit_one_screen_and_no_key_both_deals_and_declines(browser):
    browser.resize(320, 500, mobile=True)
    with Server(with_known_secrets("class")) as server:
        browser.leave(lambda: browser.driver.get(server.link))
        assert browser.bottom_of(".big") <= 500
        ada = Visitor.dealt(server, TWENTY_AGAINST_A_NATURAL)
        browser.look_at(ada)
        assert "the count starts again" in browser.text(".felt")
        browser.press("n")
        ActionChains(browser.driver).send_keys("n").perform()
        browser.wait_out_a_double_tap()
        assert ada.get(ada.game).hidden["turn"] == "1.1"


def test_the_button_that_hands_the_phone_over_is_not_where_a_move_was(browser):
    browser.keep_still()
    browser.resize(390, 750, mobile=True)
    with Server(with_known_secrets("class"), "--game pig --seat human --seat human") as server:
        (ada := Visitor.knowing_the_secrets(server)).start("pig", nonce="1", partner="Ben")
        browser.look_at(ada)
        browser.wait_out_a_double_tap()
        while browser.all("[name=stage]"):
            browser.tap("[name=stage]")
        hold = browser.all("[name=move]")[1].rect
        browser.tap("[name=move]", 1)
        assert browser.text("[name=stage]").startswith("Pass to")
        assert browser.bottom_of("[name=stage]") < hold["y"] and not browser.all("[name=move]")


def test_the_board_keeps_itself_current_and_a_class_of_24_fits_a_projector(browser):
    browser.resize(1280, 720, mobile=False)
    with Server(with_known_secrets("class"), "--game dice --no-hints") as server:
        browser.leave(lambda: browser.driver.get(server.teachers_link))
        assert browser.all(".nobody") and browser.all("aside svg path")
        play_a_class(server)
        browser.wait_for(".rankings .scrolls + .scrolls tr:nth-child(13)")
        browser.wait_for("main:not(:has(.unsound))")
        assert max(map(browser.bottom_of, (".ranking tr", ".spread tr", ".counts"))) <= 720
        size = browser.all(".ranking td")[0].value_of_css_property("font-size")
        assert float(size.removesuffix("px")) >= 19
        browser.driver.get("about:blank")


def play_a_class(server):
    """Twenty-four students with their own stopping totals. Two in three end their games."""
    names = """Ada Ben Cy Di Ed Fay Gus Hana Ivo Jo Kim Lea Maximilian Noor Oli Pia Quinn Rosa Sam
        Tariq Uma Vic Wen Zoë"""
    for number, name in enumerate(names.split()):
        student = Visitor(server, f"twentyone={number:032}")
        student.start(name=name, nonce="1", word="x")
        total = (17, 18, 16, 17, 19, 15, 17, 18)[number % 8]
        while student.page.hidden["turn"] != "17.0":
            has = re.search(r"You have (\d+)", student.page.words)
            student.move("deal" if not has else "hold" if int(has[1]) >= total else "draw")
        if number % 3:
            student.end()
