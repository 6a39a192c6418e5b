"""What someone types on a page of the World stays on their device until the server has saved it."""

from itertools import count
from random import Random

import pytest
from playwright.sync_api import expect

from tests.support.browser import wait_online

STEPS = 30


class Clues:
    """A page that Gail shares, which Ann has open for editing on her phone."""

    def __init__(self, page, gail):
        self.page, self.gail = page, gail
        self.path = gail.post(f"{gail.path}world/new/", name="Clues", kind="note", text="A glove", shared="on").url.path
        self.world = page.get_by_role("complementary", name="World")
        self.text, self.button = page.get_by_label("For the table"), page.get_by_role("button", name="Save the page")
        self.held = []
        page.get_by_role("navigation", name="Table").get_by_role("link", name="World").click()
        self.world.get_by_role("link", name="Clues").click()
        self.edit()

    def edit(self):
        edit = self.world.get_by_role("link", name="Edit", exact=True)
        expect(self.text.or_(edit)).to_be_visible()
        if edit.is_visible():
            edit.click()
        expect(self.text).to_be_visible()

    def saved(self):
        form = self.gail.get(f"{self.path}edit/").text
        return form.partition("</textarea>")[0].rpartition(">")[2]

    def another_adds(self, line):
        was = self.saved()
        self.gail.post(f"{self.path}edit/", text=f"{was}\n{line}", text_base=was, shared="on")

    def type(self, words):
        self.text.evaluate("(field) => { field.focus(); field.setSelectionRange(1e9, 1e9); }")
        self.page.keyboard.insert_text(words)

    def save_slowly(self):
        """The request waits until `arrive`."""
        self.page.route(lambda url: url.endswith(("/edit/", "/new/")), lambda route: self.held.append(route), times=1)
        self.button.click()
        while not self.held:
            self.page.evaluate("0")

    def arrive(self, delivered=True, answered=True):
        route = self.held.pop()
        if delivered and answered:
            route.continue_()
        else:
            if delivered:
                route.fetch(max_redirects=0)
            route.abort()
        expect(self.world).not_to_have_attribute("aria-busy", "true")

    def save(self):
        self.button.click()
        expect(self.world.get_by_role("link", name="Edit", exact=True)).to_be_visible()


@pytest.fixture
def clues(page, gail, visitor):
    visitor.expect_errors("net::ERR_")
    return Clues(page, gail)


def test_a_box_that_was_only_clicked_into_loses_no_line_of_anothers_save(clues):
    clues.text.click()
    clues.another_adds("A key")
    clues.type("\nA ticket")
    clues.save()
    assert clues.saved() == "A glove\nA key\nA ticket"
    clues.another_adds("A ring")
    expect(clues.world).to_contain_text("A ring")
    expect(clues.world.get_by_role("status")).to_contain_text("Both sets of changes are kept")


def test_a_new_page_that_is_typed_on_during_a_slow_save_is_made_once_and_whole(page, clues):
    clues.world.get_by_role("link", name="All pages").click()
    clues.world.get_by_role("link", name="New page").click()
    page.get_by_label("Name", exact=True).fill("Sal")
    clues.type("A fence")
    clues.save_slowly()
    clues.type(" who limps")
    clues.arrive()
    expect(clues.text).to_be_focused()
    expect(clues.text).to_have_value("A fence who limps")
    clues.save()
    expect(clues.world.locator(".prose")).to_have_text("A fence who limps")
    assert page.evaluate("localStorage.length") == 0


def test_an_edit_on_a_dead_line_shows_as_unsaved_and_outlives_its_tab(page, clues):
    clues.world.get_by_role("link", name="All pages").click()
    clues.world.get_by_role("link", name="New page").click()
    page.get_by_label("Name", exact=True).fill("Tide")
    page.get_by_label("Other players may edit").check()
    clues.type("Rising")
    clues.save_slowly()
    clues.arrive(delivered=False)
    expect(clues.world.get_by_role("alert")).to_contain_text("did not answer")
    clues.type(" fast")
    address, second = page.url, page.context.new_page()
    page.close()
    second.goto(f"{address}world/")
    expect(second.get_by_text("Not saved yet")).to_contain_text("Tide")
    second.get_by_role("link", name="Tide").click()
    expect(second.get_by_label("For the table")).to_have_value("Rising fast")
    expect(second.get_by_label("Other players may edit")).to_be_checked()
    second.get_by_role("button", name="Save the page").click()
    expect(second.locator(".prose")).to_have_text("Rising fast")
    assert second.evaluate("localStorage.length") == 0


def test_a_second_gm_is_shown_a_secret_edit(page, gail, clues):
    clues.world.get_by_role("link", name="Back").click()
    expect(clues.text).to_be_hidden()
    with page.expect_event("load"):
        gail.play("set_role", seat=2, role="gm")
    expect(clues.world.get_by_role("button", name="Hide")).to_be_visible()
    gail.post(f"{clues.path}edit/", secret="Planted", shared="on")
    page.clock.fast_forward(20_000)
    expect(clues.world).to_contain_text("Planted")


@pytest.mark.parametrize("seed", range(3))
def test_every_line_is_saved_once_however_saves_drops_and_reloads_interleave(page, clues, seed):
    random, lines, numbers = Random(seed), ["A glove"], count()

    def line():
        lines.append(f"w{next(numbers)}x")
        return lines[-1]

    for step in random.choices(("type", "another", "save", "reload"), (4, 2, 5, 1), k=STEPS):
        print(step)
        if step == "type":
            clues.type(f"\n{line()}")
        elif step == "another":
            clues.another_adds(line())
        elif step == "reload" and not clues.held:
            page.reload()
        elif clues.held:
            clues.arrive(*random.choice(((True, True), (True, True), (True, False), (False, False))))
        else:
            clues.save_slowly()
        clues.edit()
    if clues.held:
        clues.arrive()
        clues.edit()
    clues.save()
    wait_online(page)
    assert sorted(clues.saved().splitlines()) == sorted(lines)
    assert page.evaluate("Object.entries(localStorage)") == []
