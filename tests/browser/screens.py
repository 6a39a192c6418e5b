"""A busy table to look at, and what to measure on it."""

from contextlib import ExitStack

from tests.support.browser import TWO_FRAMES, wait_online
from tests.support.seat import Seat, settle

SMALLEST_PHONE = {"width": 360, "height": 740}
SHORTEST_PHONE = {"width": 375, "height": 553}
SMALL_LAPTOP = {"width": 1280, "height": 720}
PLAIN_NAMES = ("Ada", "Ben", "Chidi", "Dara", "Emeka", "Farah", "Gus")
AWKWARD_NAMES = ("W" * 80, "عبد الرحمن بن خالد", "🦇🌙" * 20, "山田太郎" * 10, "שרה 2", "Zoë " * 19 + "Z")

_SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, input, select, textarea, summary")]
  .filter((control) => control.checkVisibility() && !control.matches(".skip, .visually-hidden"))
  // WCAG exempts a link in a sentence.
  .filter((control) => !(control.matches("a") && getComputedStyle(control).display === "inline"
    && control.parentElement.textContent.trim() !== control.textContent.trim()))
  .filter((control) => !control.matches(".mention"))
  // A link stretched over a card has the whole card as its target.
  .filter((control) => !(control.matches("a") && getComputedStyle(control, "::after").position === "absolute"))
  .map((control) => [control, (control.closest("label") ?? control).getBoundingClientRect()])
  // The tools beside a line of writing, and the voices, keep to WCAG's least size.
  .filter(([control, box]) => Math.min(box.width, box.height) < (control.closest(".word-tools, .voices") ? 23.5 : 43.5))
  .map(([control, box]) => `${box.width} x ${box.height}: ${control.outerHTML.slice(0, 120)}`)"""

_SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("#moves, .drawer-body, #log, #side")]
  .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id || "page")"""

_UNCOVERED = """(element) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [top + 2, top + height - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
}"""


def assert_fits_a_phone(page):
    wide, small = page.evaluate(_SIDEWAYS), page.evaluate(_SMALL_TARGETS)
    assert not wide, f"{page.url} scrolls sideways in: {wide}"
    assert not small, f"{page.url} has small targets: {small}"


def laid_out(page):
    """The table fits its parts a frame after their sizes change, and that can change them again."""
    page.evaluate("fontsShown")
    for _ in range(2):
        page.evaluate(TWO_FRAMES)


def in_full_view(locator):
    """Whether it is inside the window from top to bottom, with nothing over it."""
    return locator.evaluate(_UNCOVERED)


class Party(ExitStack):
    """Scripted seats at one table, the first of them its GM, that a browser can sit in for."""

    def __init__(self, url, game, names):
        super().__init__()
        self.gm = Seat.start(url, names[0], game)
        self.seats = [self.gm, *(Seat.join(self.gm.invite, name) for name in names[1:])]
        self.names = dict(zip(self.seats, names, strict=True))
        for seat in self.seats:
            self.callback(seat.close)

    def show(self, page, seat):
        page.context.add_cookies(
            [{"name": name, "value": value, "url": seat.url} for name, value in seat.http.cookies.items()]
        )
        page.goto(seat.url + seat.path)
        wait_online(page)
        return page

    def play_round(self, own_names=False):
        """Each seat presses its first button, if it has one. With `own_names`, characters are named for their seats."""
        for seat in self.seats:
            settle(*self.seats)
            if moves := seat.page.moves():
                seat.play(moves[0] | ({"name": self.names[seat]} if own_names and "name" in moves[0] else {}))
        settle(*self.seats)

    def catch_up(self, page):
        """Until the page has the newest entry that every seat can read."""
        settle(*self.seats)
        page.locator(f"#e{self.seats[-1].page.entries[-1][0]}").wait_for(state="attached")

    @property
    def night(self):
        return int(self.gm.page.text("phases").split()[1])
