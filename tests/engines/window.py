"""One person's browser window, in any engine, worked by the names that people and screen readers use."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from selenium.common import exceptions
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.engines.drivers import ENGINES
from tests.support.browser import TWO_FRAMES
from tests.support.processes import PATIENCE

DESKTOP, PHONE = (1440, 900), (390, 844)
# A push or a navigation can replace or cover an element between finding and using it.
_PASSING = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
)
INK_OF_A_FEW_WORDS = 100  # pixels
_CONTROLS = "a, button, input, select, textarea, summary"

_NAMED = """const [selector, name, within] = arguments;
const nameOf = (element) => element.getAttribute("aria-label")
  ?? (document.getElementById(element.getAttribute("aria-labelledby")) ?? element.labels?.[0] ?? element).textContent;
const named = [...(within ?? document).querySelectorAll(selector)].filter((one) => nameOf(one).trim() === name);
return named.find((one) => one.checkVisibility()) ?? null"""

_FIRST_BUTTON = "return [...arguments[0].querySelectorAll('button')].find((one) => one.checkVisibility()) ?? null"

_HOLDS_STILL = f"""const place = () => JSON.stringify(arguments[0].getBoundingClientRect());
const before = place();
return document.fonts.ready.then(() => {TWO_FRAMES}).then(() => place() === before)"""

_LOG = """const log = document.querySelector("[role=log]").cloneNode(true);
for (const tools of log.querySelectorAll(".word-tools")) tools.remove();
return [...log.querySelectorAll("li")].map((entry) => entry.textContent)"""

_INK = """const [screenshot, element] = arguments;
const png = new Blob([Uint8Array.from(atob(screenshot), (byte) => byte.charCodeAt(0))]);
return createImageBitmap(png).then((picture) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  const canvas = new OffscreenCanvas(width - 8, height - 8).getContext("2d");
  canvas.drawImage(picture, -Math.round(left) - 4, -Math.round(top) - 4);
  const { data } = canvas.getImageData(0, 0, width - 8, height - 8);
  const greens = data.filter((_, index) => index % 4 === 1 && data[index + 2]);
  const background = greens.toSorted()[greens.length >> 1];
  return greens.filter((green) => Math.abs(green - background) > 64).length;
})"""


@contextmanager
def open_window(engine, size=DESKTOP):
    """`engine` is "chromium", "firefox" or "webkit". Each window is a new browser, with a profile of its own."""
    with TemporaryDirectory(prefix="smallhours-browser-", ignore_cleanup_errors=True) as folder:
        downloads = Path(folder, "Downloads")
        downloads.mkdir()
        with ENGINES[engine](Path(folder), downloads) as driver:
            window = Window(engine, driver, downloads)
            window.resize(size)
            yield window


class Window:
    """`driver` is Selenium's, for whatever is not here."""

    def __init__(self, engine, driver, downloads):
        self.engine, self.driver, self.downloads = engine, driver, downloads
        self.run = driver.execute_script

    def until(self, condition, what):
        """The condition's first true value."""
        wait = WebDriverWait(self.driver, PATIENCE, poll_frequency=0.05, ignored_exceptions=_PASSING)
        return wait.until(lambda _: condition(), f"{self.engine} gave up waiting for {what}")

    def resize(self, size):
        width, height = size
        if self.engine == "webkit":  # It has no WebDriver BiDi.
            self.driver.set_window_size(width, height + self.run("return outerHeight - innerHeight"))
        else:
            viewport = {"width": width, "height": height}
            self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)
        self.until(lambda: self.run("return innerWidth") == width, f"a width of {width}")
        # WebKit reports the new width before it applies the styles for it.
        self.run(f"return {TWO_FRAMES}")

    def screenshot(self, path):
        Path(path).write_bytes(self.driver.get_screenshot_as_png())

    def ink(self, element):
        """How many pixels of the element's box stand out from its background, in a screenshot of the window."""
        return self.run(_INK, self.driver.get_screenshot_as_base64(), element)

    def wait_drawn(self, element):
        self.until(lambda: self.ink(element) > INK_OF_A_FEW_WORDS, "an element to be drawn")

    # Any page

    def visit(self, url):
        self.driver.get(url)

    def named(self, name, selector=_CONTROLS, within=None):
        """The first control of exactly this name that is shown, or None."""
        return self.run(_NAMED, selector, name, within)

    def find(self, name, selector=_CONTROLS, within=None):
        return self.until(lambda: self.named(name, selector, within), repr(name))

    def value(self, name):
        return self.find(name).get_property("value")

    def click(self, name, within=None):
        self.until(lambda: self._clicked(self.find(name, within=within)), f"{name!r} to take a click")

    def _clicked(self, element):
        # WebDriver would scroll it only to the window's edge, where a phone's dock lies over it.
        self.run("arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })", element)
        # A page that has just loaded takes a few frames to share out its room, and a click meanwhile would miss.
        WebDriverWait(self.driver, PATIENCE, poll_frequency=0.05).until(lambda _: self.run(_HOLDS_STILL, element))
        element.click()
        return True

    def type(self, name, *keys):
        """Type on from what the field holds. For a file field, give the file's path."""
        self.find(name).send_keys(*map(str, keys))

    def paste(self, name):
        self.click(name)
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()

    def downloaded(self, pattern):
        """The path of the download with such a name, once it is whole."""

        def whole():
            files = list(self.downloads.iterdir())
            busy = any(file.suffix in (".part", ".crdownload", ".wkdownload") for file in files)
            return not busy and next((file for file in files if file.match(pattern) and file.stat().st_size), None)

        return self.until(whole, f"a download named {pattern}")

    @property
    def text(self):
        # Firefox answers null to a script that a new page overtakes.
        return self.run("return document.body?.innerText") or ""

    # The table

    def start_table(self, url, name="Ada", game="Nightcrawl"):
        """Returns the invite link."""
        self.visit(url)
        self.click(game)
        self.type("Your name", name)
        self.click("Start a table")
        self.wait_online()
        return self.value("Invite link")

    def take_seat(self, invite_link, name):
        self.visit(invite_link)
        self.type("Your name", name)
        self.click("Take a seat")
        self.wait_online()

    def reload(self):
        self.driver.refresh()
        self.wait_online()

    @property
    def online(self):
        """Whether the socket is ready and no move of this seat's awaits its answer."""
        return self.run("return !!document.querySelector('body[data-connection=online]:not([data-pending])')")

    def wait_online(self):
        self.until(lambda: self.online, "the table to be online")

    def say(self, text):
        self.type("Message", text, Keys.ENTER)
        self.wait_online()

    @property
    def your_move(self):
        return self.find("Your move", "section, [role=region]")

    def press_first(self):
        """Click the first button in "Your move". False if this seat is waiting."""

        def press():
            button = self.run(_FIRST_BUTTON, self.your_move)
            return "pressed" if button and self._clicked(button) else "waiting"

        outcome = self.until(press, "the first button to take a click")
        self.wait_online()
        return outcome == "pressed"

    @property
    def phase(self):
        return self.run("return document.querySelector('[aria-current=step]')?.textContent.trim()")

    @property
    def log(self):
        """The text of each entry, without the tools that differ from seat to seat."""
        return self.run(_LOG)

    def scroll_back_to(self, entries):
        """Scroll the log up until it holds so many entries."""
        script = "log.scrollTop = 0; return entries.children.length"
        self.until(lambda: self.run(script) >= entries, "earlier entries")

    def entry(self, text=""):
        """The newest entry, or the newest that holds this text, once there is one."""
        script = (
            "return [...document.querySelectorAll('[role=log] li')]"
            ".findLast((entry) => entry.textContent.includes(arguments[0]))"
        )
        return self.until(lambda: self.run(script, text), f"{text!r} in the log")
