"""The class page in a real browser, at the sizes of phones."""

import shutil

from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from web_table import Server, Visitor

FLAGS = """headless no-sandbox disable-gpu no-first-run disable-sync
    disable-background-networking disable-component-update"""
GRADE_IS_IN_VIEW = """
    const heading = [...document.querySelectorAll("th")].find(th => th.textContent == "Grade");
    return heading.getBoundingClientRect().right
        <= heading.closest(".scrolls").getBoundingClientRect().right"""


def test_the_widest_name_leaves_the_grades_in_view():
    options = ChromeOptions()
    for flag in FLAGS.split():
        options.add_argument(f"--{flag}")
    service = ChromeService(shutil.which("chromedriver"))
    with Server("class") as server, Chrome(options, service) as driver:
        (player := Visitor(server)).start("dice", "W" * 40)
        player.play(1)
        driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
        for width, height in ((375, 553), (320, 500), (740, 330)):
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
            driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            driver.get(server.teachers_link)
            assert driver.current_url == f"{server.link}class"
            assert driver.execute_script(GRADE_IS_IN_VIEW)
            assert driver.execute_script("return document.documentElement.scrollWidth") == width
