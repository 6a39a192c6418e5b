"""Playing in Chromium, by the accessible names that people and screen readers use."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 60_000
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
LOG_AT_ITS_END = "() => log.scrollHeight - log.scrollTop - log.clientHeight < 2"

expect.set_options(timeout=PATIENCE_MS)


class Visitors:
    """Call it for a page in a browser profile of its own. What any page logs as an error is kept in `errors`."""

    def __init__(self, browser):
        self.browser = browser
        self.contexts = []
        self.errors = []
        self.expected = []

    def __call__(self, viewport=DESKTOP, **options):
        context = self.browser.new_context(viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._note)
        context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        self.contexts.append(context)
        return context.new_page()

    def _note(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")

    def expect_errors(self, *fragments):
        """Let errors that contain any of these pass: "WebSocket" around a restart, say, or "404"."""
        self.expected += fragments
        if "WebSocket" in fragments:  # Whatever cuts it can cut the scenery, which is fetched once it is online.
            self.expected.append("net::ERR_")

    def close(self):
        unexpected = [error for error in self.errors if not any(fragment in error for fragment in self.expected)]
        for context in self.contexts:
            context.close()
        assert not unexpected, "the browser logged errors:\n" + "\n".join(unexpected)


def wait_online(page):
    """Until the socket is ready and no move of this seat's awaits its answer."""
    page.locator('body[data-connection="online"]:not([data-pending])').wait_for(state="attached")


def start_table(page, url, name="Ada", game="Nightcrawl"):
    """Returns the invite link."""
    page.goto(url)
    # A radio drawn as a card may lie under its own label.
    page.get_by_role("radio", name=game).check(force=True)
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Start a table").click()
    wait_online(page)
    return page.get_by_label("Invite link").first.input_value()


def take_seat(page, invite_link, name):
    page.goto(invite_link)
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Take a seat").click()
    wait_online(page)


def your_move(page):
    return page.get_by_role("region", name="Your move")


def press(page, button):
    """Press a button that makes a move, given as a locator or by its name, and wait for the answer."""
    wait_online(page)
    (page.get_by_role("button", name=button).first if isinstance(button, str) else button).click()
    wait_online(page)


def press_first(page):
    """Press the first button in "Your move" and return its label, or None if this seat is waiting."""
    wait_online(page)
    # Found and pressed in one step, since another seat's move can take the button away in between.
    label = (
        your_move(page)
        .get_by_role("button")
        .evaluate_all("([first]) => { const label = first?.innerText.trim(); first?.click(); return label ?? null }")
    )
    wait_online(page)
    return label


def phase(page):
    return page.locator('[aria-current="step"]').first.text_content().strip()


def log_entries(page):
    return page.get_by_role("log").locator("li")


def say(page, text):
    field = page.get_by_label("Message", exact=True)
    field.fill(text)
    field.press("Enter")
    wait_online(page)


def assert_accessible(page):
    """axe goes in through the debugger, so the page keeps its Content-Security-Policy."""
    axe = Axe(axe_script="null") if page.evaluate("'axe' in window") else Axe()  # Its script is half a megabyte.
    results = axe.run(page, options={"resultTypes": ["violations"], "preload": False})
    assert results.violations_count == 0, results.generate_report()
