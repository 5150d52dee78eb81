"""The review, the replay and a board on small touch screens. `make browser` runs this."""

import shutil

import pytest
from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from selenium.webdriver.support.wait import WebDriverWait
from web_table import Server, Visitor, with_known_secrets

from twentyone.replays import open_log

FLAGS = "headless no-sandbox disable-gpu disable-background-networking disable-component-update"
SCREENS = [(375, 553), (320, 500), (740, 330)]
COOKIE = "0" * 32
OWN_MOVE = ".turns p:first-child > :nth-child(2)"
LATEST_MOVE, HOLD = ".turns p:last-child > :last-child", ".moves button:last-child"


@pytest.fixture
def phone():
    options = ChromeOptions()
    for flag in FLAGS.split():
        options.add_argument(f"--{flag}")
    with Chrome(options, ChromeService(shutil.which("chromedriver"))) as driver:
        driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
        yield driver


def box(phone, selector):
    script = "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()"
    return phone.execute_script(script, selector)


def tap(phone, place):
    """Touches the middle of that box, and waits for the page that follows."""
    phone.execute_script("document.body.isOld = true")
    middle = {"x": place["x"] + place["width"] / 2, "y": place["y"] + place["height"] / 2}
    for kind, points in (("touchStart", [middle]), ("touchEnd", [])):
        phone.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    is_new = "return !document.body.isOld && document.readyState == 'complete'"
    WebDriverWait(phone, 60, 0.02, Exception).until(lambda _: phone.execute_script(is_new))


def test_a_tapped_mistake_is_in_view_and_the_step_buttons_stay_in_place(phone, tmp_path):
    (hidden := tmp_path / "class" / ".table").mkdir(parents=True)
    (hidden / "key").write_bytes(bytes(32))  # with the cookie, nonce and word, it fixes the seed
    with Server("class") as server:
        ada = Visitor(server, f"twentyone={COOKIE}")
        ada.start("blackjack", nonce="1" * 32, word="luck")
        for _ in range(20):
            ada.move(next(m for m in ("hit", "decline", "stand", "deal") if m in ada.page.moves))
        review = server.link.rstrip("/") + ada.end().path
        cookie = {"name": "twentyone", "value": COOKIE, "url": server.link}
        phone.execute_cdp_cmd("Network.setCookie", cookie)
        for width, height in SCREENS:
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
            phone.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            phone.get(review)
            assert phone.execute_script("return document.documentElement.scrollWidth") <= width
            phone.execute_script("document.querySelector('.mistakes').scrollIntoView()")
            tap(phone, box(phone, ".mistakes span"))
            back = box(phone, "[aria-keyshortcuts=ArrowLeft]")
            for part in ("#mistake", ".hands .card"):
                assert box(phone, part)["top"] >= 0 and box(phone, part)["bottom"] <= back["top"]
            for _ in range(3):
                tap(phone, back)
                assert box(phone, "[aria-keyshortcuts=ArrowLeft]") == back
            assert back["bottom"] <= height


def test_pig_is_played_by_touch_with_her_move_first_and_the_latest_beside_the_buttons(phone):
    with Server(
        with_known_secrets("class"), "--game pig --rule goal=50 --rule players=4"
    ) as server:
        ada = Visitor.knowing_the_secrets(server)
        ada.start("pig", nonce="1")
        cookie = {"name": "twentyone", "value": COOKIE, "url": server.link}
        phone.execute_cdp_cmd("Network.setCookie", cookie)
        phone.get(server.link + ada.game[1:])
        taps = 0
        while not phone.find_elements("css selector", "[value=deal]"):
            width, height = SCREENS[taps % len(SCREENS)]
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
            phone.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            phone.execute_async_script("setTimeout(arguments[0], 600)")  # or it is a double tap
            assert phone.execute_script("return document.documentElement.scrollWidth") <= width
            phone.execute_script("scrollTo(0, 0)")
            assert box(phone, OWN_MOVE)["bottom"] <= height
            phone.execute_script(f"document.querySelector('{HOLD}').scrollIntoView(false)")
            button = box(phone, HOLD)
            for part in (LATEST_MOVE, ".board", "#news"):
                assert box(phone, part)["top"] >= 0 and box(phone, part)["bottom"] <= button["top"]
            taps += bool(phone.find_elements("css selector", "[name=move]"))
            tap(phone, button)
        own = [e.move for e in open_log(server.log_of(ada))[1].events if e.seat == 0]
        assert own.count("hold") == taps >= len(SCREENS)
