"""The command behind `scripts/screenshots`. The pictures are of the demo campaigns."""

import os
import re
from base64 import b64decode, b64encode
from datetime import UTC, datetime
from tempfile import TemporaryDirectory

import django
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from rules.registry import GAMES
from tests.browser.screens import laid_out
from tests.support.browser import DESKTOP, PHONE, Visitors, wait_online
from tests.support.processes import ROOT, program
from tests.support.server import Server

FOLDER = ROOT / "docs" / "screenshots"
# Whose screen it is, and words from the first step of the script that is yet to be played.
MOMENTS = {"nightcrawl": ("Malik", "ODILE"), "nightbeasts": ("Ines", "sit with her")}
PHONES = """<style>
body { display: flex; gap: 48px; justify-content: center; align-items: center; height: 100vh; margin: 0;
  background: linear-gradient(#141033, #5a2350 65%, #d9703c) }
img { width: 360px; border: 8px solid #05050b; border-radius: 32px; box-shadow: 0 0 0 1px #fff3, 0 24px 48px #0008 }
</style>"""


def link_in_mid_story(server, game):
    from tables.transfers.demo import script, storing

    story, (player, words) = script.read(game), MOMENTS[game.slug]
    stop = next(place for place, step in enumerate(story.steps) if words in str(step))
    file = storing.as_file(*script.perform(game, replace(story, steps=story.steps[:stop])), datetime.now(UTC))
    return seat_links(server, server.run("import", "-", answer=b"".join(file).decode()), player)[0]


def seat_links(server, printed, player):
    return [server.url + path for path in re.findall(rf"(/seat/\w+/)  {player}", printed.stdout)]


def sit(page, link):
    page.goto(link)
    page.locator("main").get_by_role("button").first.click()
    wait_online(page)
    laid_out(page)
    return page


def open_book(page, chapter):
    page.goto(f"{page.url}history/book/#{chapter}")
    return page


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
    django.setup()
    with TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        visitor = Visitors(playwright.chromium.launch(executable_path=program("chromium")))

        def laptop():
            return visitor(DESKTOP, reduced_motion="reduce")

        def phone():
            return visitor(PHONE, device_scale_factor=2, reduced_motion="reduce")

        links = {slug: link_in_mid_story(server, game) for slug, game in GAMES.items()}
        save(sit(laptop(), links["nightcrawl"]), "table")
        phones = [picture(sit(phone(), link)) for link in links.values()]
        crawl, beasts = seat_links(server, server.run("demo"), "Ines")
        phones.append(picture(open_book(sit(phone(), crawl), "night-2")))
        save(open_book(sit(laptop(), beasts), "night-2"), "book")
        page = laptop()
        page.set_content(
            PHONES + "".join(f'<img src="data:image/png;base64,{b64encode(png).decode()}">' for png in phones)
        )
        save(page, "phones")
        visitor.close()


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    main()
