"""The command behind `scripts/screenshots`. The dice are seeded, so each run shows the same nights."""

from base64 import b64decode, b64encode
from random import Random
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browser.screens import PLAIN_NAMES, Party
from tests.support.browser import DESKTOP, PHONE, Visitors
from tests.support.processes import ROOT, program
from tests.support.seat import settle
from tests.support.server import Server

FOLDER = ROOT / "docs" / "screenshots"
# The campaign's name, a line of table talk, the seed, and how many times play goes round the table first.
SCENES = {
    "nightcrawl": ("Graveyard Shift", "Two blocks out. Nobody touch my story.", 3, 10),
    "nightbeasts": ("Velvet and Bone", "I only meant to frighten him.", 3, 5),
}
PHONES = """<style>
body { display: flex; gap: 48px; justify-content: center; align-items: center; height: 100vh; margin: 0;
  background: linear-gradient(#141033, #5a2350 65%, #d9703c) }
img { width: 360px; border: 8px solid #05050b; border-radius: 32px; box-shadow: 0 0 0 1px #fff3, 0 24px 48px #0008 }
</style>"""


def play(party, seats, whim):
    """Each takes the natural next step, but chooses among its variants, so that the crew does not move as one."""
    for seat in seats:
        settle(*party.seats)
        if moves := seat.page.moves():
            seat.play(whim.choice([move for move in moves if move["move"] == moves[0]["move"]]))


def picture(page):
    page.evaluate("document.fonts.ready")
    page.wait_for_load_state("networkidle")
    return page.screenshot()


def save(page, name):
    picture(page)
    shot = page.context.new_cdp_session(page).send("Page.captureScreenshot", {"format": "webp", "quality": 84})
    path = FOLDER / f"{name}.webp"
    path.write_bytes(b64decode(shot["data"]))
    print(f"{path.relative_to(ROOT)}: {path.stat().st_size // 1000} kB")


def main():
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        visitor = Visitors(playwright.chromium.launch(executable_path=program("chromium")))

        def phone():
            return visitor(PHONE, device_scale_factor=2, reduced_motion="reduce")

        home = phone()
        home.goto(server.url)
        phones = [picture(home)]
        for game, (name, talk, seed, rounds) in SCENES.items():
            server.dice.reseed(seed)
            with Party(server.url, game, PLAIN_NAMES[:6]) as party:
                party.gm.play("rename_campaign", name=name)
                whim = Random(seed)
                for _ in range(rounds - 1):
                    play(party, party.seats, whim)
                play(party, party.seats[:-2], whim)
                party.seats[2].say(talk)
                play(party, party.seats[-2:], whim)
                save(party.show(visitor(DESKTOP, reduced_motion="reduce"), party.seats[-1]), game)
                phones.append(picture(party.show(phone(), party.seats[-1])))
        page = visitor(DESKTOP)
        page.set_content(
            PHONES + "".join(f'<img src="data:image/png;base64,{b64encode(png).decode()}">' for png in phones)
        )
        save(page, "phones")
        visitor.close()


if __name__ == "__main__":
    main()
