"""Motion, sound, copying, and the weight of a first visit."""

import re

import pytest
from playwright.sync_api import expect

from rules.registry import GAMES
from tests.browser.drawers import open_drawer
from tests.browser.screens import PLAIN_NAMES, Party
from tests.support.browser import log_entries, say, start_table, wait_online
from tests.support.seat import press_first_buttons
from tests.tables.photos import noise

COLD_JOIN_BYTES = 120_000

RECORD = """
window.animated = [];
window.sounded = 0;
const { animate } = Element.prototype, { start } = AudioBufferSourceNode.prototype;
Element.prototype.animate = function (...how) { animated.push(this); return animate.apply(this, how) };
AudioBufferSourceNode.prototype.start = function (...when) { sounded++; start.apply(this, when) };
"""


@pytest.fixture
def party(server):
    with Party(server.url, "nightcrawl", ["Ada", "Ben"]) as party:
        party.gm.say("/roll 3d6")
        yield party


def watching(party, page):
    page.add_init_script(RECORD)
    return party.show(page, party.seats[1])


def moved(page, pieces):
    return page.evaluate("(pieces) => animated.filter((piece) => piece.matches(pieces)).length", pieces)


def deal_the_flop(party, page):
    while not party.gm.page.html("board").count('class="card'):
        party.play_round()
    party.catch_up(page)


def test_anothers_dice_tumble_and_new_cards_flip_but_nothing_old_moves(party, visitor):
    page = watching(party, visitor())
    assert moved(page, "*") == 0
    party.gm.say("/roll 2d6")
    party.catch_up(page)
    assert moved(page, "#log .die") == 2
    deal_the_flop(party, page)
    flipped = moved(page, "#slot-board .card")
    assert flipped > 0
    say(page, "Busy night.")
    assert moved(page, "#slot-board .card") == flipped


def test_nothing_moves_under_reduced_motion(party, visitor):
    page = watching(party, visitor(reduced_motion="reduce"))
    deal_the_flop(party, page)
    assert moved(page, "*") == 0
    assert page.evaluate("document.getAnimations().length") == 0


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_the_sky_follows_the_phase(party, visitor, motion):
    page = watching(party, visitor(reduced_motion=motion))
    sunset = page.locator(".sky").evaluate("(sky) => getComputedStyle(sky).backgroundImage")
    deal_the_flop(party, page)
    expect(page.locator(".sky")).to_have_count(1)
    expect(page.locator(".sky")).not_to_have_css("background-image", sunset)


@pytest.mark.parametrize("line", ["connected", "silent socket"])
def test_fonts_that_miss_the_first_layout_come_with_the_scenery(party, visitor, line):
    page, held = visitor(), []
    page.route("**/fonts/*", lambda route: held.append(route))
    if line == "silent socket":
        page.route_web_socket("**/socket*", lambda socket: None)
    seat = party.seats[1]
    page.context.add_cookies([{"name": name, "value": key, "url": seat.url} for name, key in seat.http.cookies.items()])
    page.goto(seat.url + seat.path, wait_until="commit")
    expect(page.get_by_role("link", name="Small Hours")).to_have_css("background-image", re.compile("icon"))
    for route in held:
        route.continue_()
    page.evaluate("fontsShown")
    fonts = page.evaluate("[...document.fonts].map((font) => `${font.family} ${font.status}`.replaceAll('\"', ''))")
    assert fonts == ["Figtree loaded", "Young Serif loaded"]


def test_sound_is_neither_fetched_nor_played_until_asked_for(party, visitor):
    page = visitor()
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    watching(party, page)
    say(page, "/roll 2d6")
    assert not any("sound" in url for url in fetched)
    assert page.evaluate("sounded") == 0
    open_drawer(page, "Seats")
    with page.expect_response(lambda response: "sound" in response.url):
        page.get_by_role("button", name="Sound").click()
    expect(page.get_by_role("button", name="Sound")).to_have_attribute("aria-pressed", "true")
    for _ in range(50):  # the audio device opens in its own time
        ambience = page.evaluate("sounded")
        say(page, "/roll 2d6")
        if ambience and page.evaluate("sounded") > ambience:
            return
    pytest.fail("The dice made no sound.")


@pytest.mark.parametrize("host", ["127.0.0.1", "table.test"], ids=["secure context", "plain http"])
def test_the_invite_link_is_copied(start_server, visitor, host):
    visitor.expect_errors("Cross-Origin-Opener-Policy")  # which Chromium ignores over plain http
    server = start_server(env={"SMALLHOURS_OTHER_HOSTS": host})
    page = visitor()
    link = start_table(page, f"http://{host}:{server.port}")
    assert page.evaluate("isSecureContext") == (host == "127.0.0.1")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.get_by_label("Message", exact=True).press("ControlOrMeta+V")
    expect(page.get_by_label("Message", exact=True)).to_have_value(link)


@pytest.mark.parametrize("game", GAMES)
def test_a_cold_join_of_a_long_campaign_is_small_and_asks_no_other_host(server, visitor, game):
    with Party(server.url, game, PLAIN_NAMES[:7]) as party:
        press_first_buttons(party.seats, 220)
        for number in re.findall(r'id="face-(\d+)"', party.gm.page.html("faces"))[:6]:
            party.gm.post(
                f"{party.gm.path}history/characters/{number}/picture/", {"picture": ("me.png", noise(96, 96))}
            )
        page = visitor()
        asked, received = [], []
        network = page.context.new_cdp_session(page)
        network.on("Network.requestWillBeSent", lambda event: asked.append(event["request"]["url"]))
        network.on("Network.loadingFinished", lambda event: received.append(event["encodedDataLength"]))
        network.on(
            "Network.webSocketFrameReceived",
            lambda event: received.append(len(event["response"]["payloadData"].encode())),
        )
        network.send("Network.enable")
        page.goto(party.gm.invite, wait_until="networkidle")
        page.get_by_label("Your name").fill("Ivy")
        page.get_by_role("button", name="Take a seat").click()
        wait_online(page)
        page.wait_for_load_state("networkidle")
        expect(log_entries(page).last).to_contain_text("Ivy")
    print(f"{game}: {sum(received):,.0f} bytes")
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
    assert len({url for url in asked if "small.webp" in url}) == 6
    assert 50_000 < sum(received) < COLD_JOIN_BYTES
