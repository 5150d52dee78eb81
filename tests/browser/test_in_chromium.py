"""Plays and replays in a real browser. `make browser` runs this, and `make test` does not."""

import os
import shutil
import time
from functools import partial

import pytest
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from web_table import (
    A_PAIR_AGAINST_AN_ACE,
    THREE_SPLITS_AND_FOUR_HITS,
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
    const inPlay = ".felt > .hand, .hand.active, .hands > .hand:first-child:not(.several > *)";
    const wanted = `:is(${inPlay}) :is(.card b, .die, .total), .bet, :is(.moves, .quiz) button`;
    return [...document.querySelectorAll(wanted)].filter((it) => {
        const box = it.getBoundingClientRect(), whole = it.closest(".card") || it;
        return [box.top + 2, box.bottom - 2].some((y) =>
            !whole.contains(document.elementFromPoint(box.left + box.width / 2, y)));
    }).map((it) => it.outerHTML);
"""


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return " ".join(self.all(selector)[0].get_attribute("textContent").split())

    def leave(self, act):
        """Does something that loads a page, and waits for that page."""
        self.driver.execute_script("window.isOld = true")
        act()
        is_new = "return !window.isOld && document.readyState == 'complete'"
        WebDriverWait(self.driver, 90, 0.02, Exception).until(lambda d: d.execute_script(is_new))
        assert self.driver.execute_script(
            "return document.documentElement.scrollWidth <= innerWidth"
        )

    def press(self, key):
        self.leave(ActionChains(self.driver).send_keys(key).perform)

    def wait_out_a_double_tap(self):
        is_late = "return performance.now() > 550"
        WebDriverWait(self.driver, 90, 0.02).until(lambda d: d.execute_script(is_late))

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
        self.all(f"[value={game}]")[0].click()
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
    still = {"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}
    browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", still)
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
        tab.leave(tab.driver.back)
        tab.leave(tab.driver.refresh)
        assert len(tab.all(".die")) == 2
        tab.wait_out_a_double_tap()
        tab.leave(ActionChains(tab.driver).double_click(tab.all("[value=draw]")[0]).perform)
        assert len(tab.all(".die")) == 3 and not tab.all(".notice")
        tab.press("h")
        tab.press(Keys.ENTER)
        assert "round 2" in tab.text("h1")
        tab.click(".foot button")
        tab.click(".choices button")
        log = open_log(next(server.folder.glob("*.t21")))
        assert audit(log) and tab.text("#secret") == log.header.secret.hex()
        tab.leave(tab.driver.find_element(By.PARTIAL_LINK_TEXT, "Replay the game").click)
        tab.press("]")
        tab.press("[")
        for _ in log[1].events[1:]:
            tab.press(Keys.ARROW_LEFT)
        assert tab.text("#news").startswith(f"Player rolls {log[1].events[0].faces[0]}:")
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
        tab.click(".foot button")
        if tab.all(".choices"):
            tab.click(".choices button")
        tab.leave(lambda: tab.driver.get(server.teachers_link))
        assert tab.text("tr:nth-child(2) th").startswith("Ada #") and tab.text(".sound") == "ok"
        tab.click("th a")
        assert len(tab.all(".card")) >= 4


def test_on_a_phone_the_count_is_asked_for_beside_the_last_cards(browser):
    still = {"features": [{"name": "prefers-reduced-motion", "value": "reduce"}]}
    browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", still)
    with Server(with_known_secrets("class"), "--indices illustrious-18") as server:
        ada = Visitor.dealt(server, "1", quiz="on")
        while ada.page.moves:
            ada.move(next(m for m in ("stand", "decline", "deal") if m in ada.page.moves))
        browser.look_at(ada)
        for size in PHONES:
            browser.resize(*size, mobile=True)
            browser.driver.execute_script("scrollTo(0, 0)")
            assert browser.driver.execute_script(OUT_OF_VIEW) == [], size
        browser.all("[name=count]")[0].send_keys("-99")
        browser.click(".quiz button")
        assert browser.text("[role=status]").endswith("You have 0 of 1 counts right.")


def test_the_browser_makes_up_a_word_even_if_the_player_clears_it(browser):
    browser.resize(360, 640, mobile=True)
    with Server("class") as server:
        browser.leave(lambda: browser.driver.get(server.link))
        shown = browser.all("[name=word]")[0].get_property("value")
        browser.all("[name=name]")[0].send_keys("Ada")
        browser.click(".big")
        browser.leave(lambda: browser.driver.get(server.link))
        browser.all("[name=word]")[0].clear()
        browser.click(".big")
        words = {open_log(log).header.word for log in server.folder.glob("*.t21")}
    assert shown in words and [len(word) for word in words] == [16, 16]
