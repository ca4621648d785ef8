"""Drives the viewer's page in headless Chromium."""

import shutil
import sys
import unittest
from importlib.util import find_spec
from urllib.parse import parse_qs, urlsplit

from kodet_testing import SKIPPED
from tiny_detector import TUBE, DetectorTest

if not (shutil.which("chromedriver") and find_spec("selenium")):
    print("needs the packages in scripts/test-packages.txt")
    sys.exit(SKIPPED)

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait


def start_browser(size):
    options = webdriver.ChromeOptions()
    # Chromium's sandbox cannot start as root, as in a container. It resolves no name, to stay on this host.
    for flag in (
        "headless",
        "no-sandbox",
        "disable-gpu",
        "disable-dev-shm-usage",
        f"window-size={size}",
        "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "no-proxy-server",
    ):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class PageTest(DetectorTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser("900,800")
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *options):
        self.link = self.start_viewer("--samples", 1, *options)
        self.browser.get(self.link)
        self.addCleanup(self.browser.get, "about:blank")
        self.seen = self.settled("picture")

    def element(self, name):
        return self.browser.find_element("id", name)

    def wait_for(self, condition):
        WebDriverWait(self.browser, 30, poll_frequency=0.03).until(lambda _: condition())

    def settled(self, canvas):
        self.wait_for(lambda: self.element("picture").get_attribute("aria-busy") == "false")
        return self.browser.execute_script("return arguments[0].toDataURL()", self.element(canvas))

    def assert_picture_changed(self):
        before, self.seen = self.seen, self.settled("picture")
        self.assertFalse(before == self.seen, "the picture is as before")
        self.assertFalse(self.element("problem").is_displayed(), self.element("problem").text)

    def pointer(self):
        return webdriver.ActionChains(self.browser, duration=0).move_to_element(self.element("picture"))

    def requests(self):
        names = self.browser.execute_script(
            "return performance.getEntriesByType('resource').map(e => e.name)"
        )
        return [urlsplit(name) for name in names]

    def test_events_change_and_a_click_names_the_tube(self):
        self.open("--hits", self.hits)
        first, histogram = self.seen, self.settled("histogram")
        self.element("next").click()
        self.assert_picture_changed()
        self.wait_for(lambda: "3 channels hit" in self.element("summary").text)
        self.assertFalse(self.settled("histogram") == histogram)
        self.assertTrue(self.element("color-bar").is_displayed())

        self.pointer().click().perform()
        self.wait_for(lambda: "Channel" in self.element("selection").text)
        facts = [cell.text for cell in self.element("selection").find_elements("tag name", "dd")]
        self.assertEqual(facts[:5], [f"{TUBE} (copy 1, part 0)", "1", "<b>glass", "water", "cathode"])
        self.assertIn("205.00 ns", facts)
        self.assertEqual(self.browser.find_elements("css selector", "img, b"), [])

        self.element("previous").click()
        self.assert_picture_changed()
        self.assertTrue(self.seen == first)
        Select(self.element("color-by")).select_by_value("charge")
        self.assert_picture_changed()
        self.element("until").click()
        self.assert_picture_changed()
        self.assertRegex(self.element("until-text").text, r"Until 10[45]\.\d ns")
        self.assertEqual({request.netloc for request in self.requests()}, {urlsplit(self.link).netloc})

    def test_the_camera_moves_coarsely_and_then_sharpens(self):
        self.open()
        width = self.element("picture").get_property("clientWidth")
        widths = [
            int(parse_qs(r.query)["size"][0].split("x")[0]) for r in self.requests() if r.path == "/frame"
        ]
        self.assertLess(widths[0], width)
        self.assertEqual(widths[-1], width)

        self.pointer().click_and_hold().move_by_offset(60, 20).release().perform()
        self.assert_picture_changed()
        shift = webdriver.Keys.SHIFT
        self.pointer().key_down(shift).click_and_hold().move_by_offset(30, 0).release().key_up(
            shift
        ).perform()
        self.assert_picture_changed()
        wheel = "arguments[0].dispatchEvent(new WheelEvent('wheel', {deltaY: -120}))"
        self.browser.execute_script(wheel, self.element("picture"))
        self.assert_picture_changed()
        Select(self.element("cut")).select_by_value("0,0,1")
        self.assert_picture_changed()

        options = self.element("options").get_property("textContent")
        self.element("inside").click()
        self.wait_for(lambda: self.element("options").get_property("textContent") != options)
        self.assert_picture_changed()
        options = self.element("options").get_property("textContent").split()
        self.assertLess(max(abs(float(mm)) for mm in options[0].removeprefix("--camera=").split(",")), 500)
        self.succeed("render", self.scene, *options, "--size", "40x30", "-o", self.folder / "same.png")


if __name__ == "__main__":
    unittest.main()
