"""Plays and replays in a real browser. `make browser` runs this, and `make test` does not."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from web_table import Server

from twentyone.replays import audit, open_log

FLAGS = """headless no-sandbox disable-gpu no-first-run disable-sync
    disable-background-networking disable-component-update"""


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

    def click(self, selector):
        self.leave(self.all(selector)[0].click)

    def start(self, server, game):
        self.leave(lambda: self.driver.get(server.link))
        self.all("[name=name]")[0].send_keys("Ada")
        self.all(f"[value={game}]")[0].click()
        self.click(".big")


@pytest.fixture(params=[(360, 700), (1280, 760)], ids=["phone", "laptop"])
def tab(request):
    assert shutil.which("chromedriver"), "install Chromium and its driver"
    options, (width, height) = ChromeOptions(), request.param
    for flag in FLAGS.split():
        options.add_argument(f"--{flag}")
    with Chrome(options, ChromeService(shutil.which("chromedriver"))) as driver:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        yield Tab(driver)
        assert [entry for entry in driver.get_log("browser") if entry["level"] == "SEVERE"] == []


def test_dice_by_keyboard_then_the_review_and_its_replay(tab):
    with Server("class") as server:
        tab.start(server, "dice")
        tab.press("r")
        tab.leave(tab.driver.back)
        tab.leave(tab.driver.refresh)
        assert len(tab.all(".die")) == 2
        tab.leave(ActionChains(tab.driver).double_click(tab.all("[value=draw]")[0]).perform)
        assert len(tab.all(".die")) == 3 and not tab.all(".notice")
        tab.press("h")
        tab.press(Keys.ENTER)
        assert "round 2" in tab.text("h1")
        tab.click(".foot button")
        log = open_log(next(server.folder.glob("*.t21")))
        assert audit(log) and tab.text("#secret") == log.header.secret.hex()
        tab.leave(tab.driver.find_element(By.LINK_TEXT, "Round 2").click)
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
        tab.leave(lambda: tab.driver.get(server.teachers_link))
        assert tab.text("tr:nth-child(2)").startswith("Ada 6 ") and tab.text(".sound") == "ok"
        tab.click("th a")
        assert len(tab.all(".card")) >= 4
