"""A GM and two players meet every rule of Nightbeasts in Chromium."""

import re
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.drawers import open_drawer
from tests.rules.nightbeasts.coven import OSRIC, Coven
from tests.rules.playing import GM
from tests.support.browser import (
    DESKTOP,
    assert_accessible,
    log_entries,
    press,
    start_table,
    take_seat,
    your_move,
)
from tests.support.seat import Seat

SMALL_PHONE = {"width": 360, "height": 740}


class Night:
    """Gwen is the GM. Ann, on a phone, plays Ilse, and Ben plays Osric."""

    def __init__(self, server, visitor):
        self.dice = server.dice
        self.questions = []
        # At rest, since axe would take a die in mid-fade for poor contrast.
        self.pages = [visitor(size, reduced_motion="reduce") for size in (DESKTOP, SMALL_PHONE, DESKTOP)]
        self.gm, self.ann, self.ben = self.pages
        link = start_table(self.gm, server.url, "Gwen", "Nightbeasts")
        take_seat(self.ann, link, "Ann")
        take_seat(self.ben, link, "Ben")
        for page in self.pages:
            page.on("dialog", self.agree)

    def agree(self, dialog):
        self.questions.append(dialog.message)
        dialog.accept()

    def play(self, page, button, *dice, told):
        """Press a button with these dice loaded, and see every seat's log say so."""
        self.dice.force(*dice)
        press(page, page.get_by_role("button", name=re.compile(f"^{button}")).first)
        expect(page.locator("#refusal")).to_be_empty()
        entry = log_entries(page).last.get_attribute("id")
        for reader in self.pages:
            expect(reader.locator(f"#{entry}")).to_contain_text(told)

    def audit(self, *pages):
        for page in pages:
            assert_accessible(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    def card(self, name):
        return self.gm.locator(".beast").filter(has=self.gm.get_by_role("heading", name=name))

    def expect_hunger(self, name, hunger):
        expect(self.card(name).get_by_role("img", name=f"Hunger {hunger} of 6")).to_be_visible()


def unfold(page, title):
    summary = page.locator("summary").filter(has_text=title).first
    if summary.evaluate("summary => !summary.parentElement.open"):
        summary.click()


def close_drawer(page):
    page.get_by_role("button", name="Close", exact=True).click()


def make_beasts(night):
    gm, ann, ben = night.pages
    night.audit(gm, ann)
    ann.get_by_label("Beast's name").fill("Ilse")
    ann.get_by_role("radio", name="Rotten").check()
    night.play(ann, "Roll Powers", 3, 6, 3, 6, 5, 4, 1, 1, 6, 6, told="36 is Flight a second time")
    expect(your_move(ann)).to_contain_text("Waiting for the GM")
    ben.get_by_label("Beast's name").fill("Osric")
    ben.get_by_role("radio", name="Mature").check()
    night.play(ben, "Roll Powers", 6, 3, 6, 4, 6, 5, told="Mature beast at Hunger 2, with Telekinesis, Telepathy and")
    night.audit(ann)
    unfold(gm, "Write a scene")
    gm.get_by_label("Opening scene").fill("The morgue, an hour after closing.")
    night.play(gm, "Begin the night", told="Night 1 falls")
    expect(ann.locator(".scene")).to_contain_text("The morgue")
    expect(your_move(ann).get_by_role("img", name="Hunger 3 of 6, minimum 3")).to_be_visible()
    night.audit(gm, ann, ben)


def use_powers_and_feed(night):
    gm, ann, ben = night.pages
    night.play(ann, "Flight", 3, told="Hunger holds at 3")
    night.play(ann, "Scrying", 4, told="Hunger rises to 4")
    night.play(ben, "Feed", 2, told="stunned, and will forget")
    expect(your_move(ann).get_by_role("button").first).to_have_text("Feed 50% to kill")
    ann.get_by_label("Victim").fill("Agnes")
    night.play(ann, "Feed", 3, 1, told="the victim dies. Hunger falls to 3")
    unfold(gm, "Victims: 1 killed")
    expect(night.card("Ilse")).to_contain_text("Agnes dead, night 1")
    assert "will rise" not in gm.content()
    open_drawer(gm, "Secrets")
    expect(gm.get_by_role("heading", name="Agnes will rise")).to_be_visible()
    night.audit(gm, ann)
    night.play(gm, "Reveal", told="Agnes, whom Ilse killed on night 1, has risen")
    close_drawer(gm)


def do_things(night):
    gm, ann, ben = night.pages
    ann.get_by_label("I want to").fill("bar the door")
    night.play(ann, "Human die", told="Ilse wants to bar the door")
    night.play(ben, "Hunger die", told="Osric takes up the Hunger die")
    expect(gm.locator(".stakes")).to_have_count(2)
    gm.locator("#offer-warn-1").get_by_label("Condition").fill("torched")
    night.play(gm, "Warn Ilse", told="warns Ilse of a condition: torched")
    unfold(ben, "How might Ilse fail?")
    ben.get_by_label("How it goes wrong").first.fill("The hinges give.")
    night.play(ben, "Failure die for Ilse", told="Ben takes up the failure die")
    expect(gm.get_by_role("button", name="Failure die for Ilse", include_hidden=True)).to_have_count(0)
    expect(ann.locator(".stakes").first).to_contain_text(re.compile("hinges give.*torched.*42% fail", re.S))
    night.audit(gm, ann, ben)
    night.play(ann, "Roll", 4, 5, told="and fails. The hinges give.")
    night.audit(gm)
    night.play(gm, "Give the condition", told="Ilse takes a condition: torched")

    night.play(ben, "With Telekinesis", told="calling on Telekinesis")
    unfold(gm, "Supernatural threat?")
    night.play(gm, "Osric faces the supernatural", told="the failure die must be rolled")
    night.play(ben, "Roll", 6, 6, told="with something extra: perhaps too much. Hunger rises to 3")
    night.play(ben, "Act: both dice", told="takes up both dice")
    night.play(ben, "Roll", 3, 1, told="at a cost or with a compromise")
    unfold(ben, "Write the cost yourself")
    ben.get_by_role("textbox", name="What does it cost?").fill("The porter sees my face.")
    night.audit(ben)
    night.play(ben, "That is the cost", told="The porter sees my face.")
    night.play(ben, "Act: both dice", told="takes up both dice")
    night.play(ben, "Roll", 5, 1, told="and succeeds.")
    night.play(ben, "Act: both dice", told="takes up both dice")
    night.play(ben, "Back out", told="thinks better")


def quarrel_and_heal(night):
    gm, ann, ben = night.pages
    unfold(ben, "against another beast")
    night.play(ben, "Roll off", 2, 2, 6, 1, told="2 against 2, then 6 against 1")
    night.play(ann, "Heal torched", 4, told="mend a condition: torched. Hunger rises to 4")
    night.play(ben, "Roll off", 5, 5, told="Ilse is the hungrier, and wins")
    open_drawer(ann, "Characters")
    unfold(ann, "Make or change a tie")
    ann.get_by_role("radio", name="Ghoul").check()
    night.audit(ann, ben)
    night.play(ann, "Make the tie", told="a ghoul")
    close_drawer(ann)

    def give_condition():
        unfold(gm, "Warn, or give a condition")
        gm.get_by_role("combobox", name="Beast").select_option(label="Osric")
        night.play(gm, "I warned them", told="Osric takes a condition")

    give_condition()
    give_condition()
    night.audit(ben)
    unfold(gm, "Let them sleep")
    night.play(gm, "Grant sleep", told="Osric sleeps off")
    night.expect_hunger("Osric", 3)
    for _ in range(3):
        give_condition()
    assert night.questions.pop() == "A third condition would remove Osric from play. Go on?"
    expect(night.card("Osric")).to_contain_text("removed from play")
    unfold(ben, "Play Agnes")
    night.audit(ben)
    night.play(ben, "Rise as a Fresh beast", told="Agnes was once Ilse's victim")
    night.expect_hunger("Agnes", 1)


def starve_and_go_on(night):
    gm, ann, _ = night.pages
    night.play(ann, "Flight", 5, told="one from starving")
    expect(your_move(ann)).to_contain_text("A 6 on the Hunger die will kill you")
    night.audit(ann)
    night.play(ann, "Flight", 6, told="Ilse starves to death")
    assert "starves to death" in night.questions.pop()
    expect(ann.get_by_role("button", name="Flight")).to_have_count(0)

    open_drawer(gm, "House rules")
    night.play(gm, "Let players choose Powers", told="from rolled to chosen")
    night.play(gm, "Clear one a sleep", told="to one condition")
    night.audit(gm, ann)
    close_drawer(gm)
    for power in ("Magnetism", "Shadow Walk"):
        your_move(ann).get_by_role("checkbox", name=power).first.check()
    night.play(ann, "Wake the beast", told="with Magnetism and Shadow Walk")
    unfold(gm, "Write a scene")
    night.play(gm, "Set the scene", told="The scene:")
    night.play(gm, "End the night", told="Dawn ends night 1")
    night.audit(gm, ann)
    night.play(gm, "Begin the night", told="Night 2 falls")


def test_a_gm_and_two_players_meet_every_rule(server, visitor):
    night = Night(server, visitor)
    make_beasts(night)
    use_powers_and_feed(night)
    do_things(night)
    quarrel_and_heal(night)
    starve_and_go_on(night)
    assert night.questions == []


def test_every_rule_that_an_offer_links_to_is_on_the_rules_page(server, visitor):
    play = Coven(conditions=["shot"])
    play.act(4, 1)
    play.stake(beast=OSRIC)
    play.roll(4, 1, beast=OSRIC)
    play.stake(beast=OSRIC)
    play.press(GM, "Edit", table="rule-powers")
    anchors = {offer.rule for seat in play.seats for offer in play.offers(seat, in_drawers=True) if offer.rule}
    page = visitor(SMALL_PHONE)
    page.goto(f"{server.url}/rules/nightbeasts/")
    assert anchors == set(page.locator("article section").evaluate_all("parts => parts.map(part => part.id)"))
    assert_accessible(page)


def test_a_tables_rules_page_lists_its_own_powers(server):
    with closing(Seat.start(server.url, "Gwen", "nightbeasts")) as gm:
        gm.play({"move": "set_table", "key": "powers", "lines": "<b>Moth-speech\nRust\nFlight\nSleet\nHush\nMildew"})
        own, public = (gm.get(path).raise_for_status().text for path in (f"{gm.path}rules/", "/rules/nightbeasts/"))
    assert "<b>11–16</b> <bdi>&lt;b&gt;Moth-speech</bdi>" in own and "Scrying" not in own
    assert "Scrying" in public and "Moth-speech" not in public
